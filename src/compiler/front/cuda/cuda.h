/* The front end for CUDA and HIP. clang parses a file twice against warpc's own headers. The
 * device's side becomes a program in device IR, by way of the C front end's steps. The host's side
 * registers the same `struct wc_unit` as a C file does, so all that follows is shared with C. */
#ifndef WC_COMPILER_CUDA_CUDA_H
#define WC_COMPILER_CUDA_CUDA_H

#include "compiler/front/c/front_end.h"

/* As wc_parse_source() and wc_compile_host(). */
wc_status wc_parse_cuda(const struct wc_options *options, const char *path, wc_source **source);
wc_status wc_compile_cuda_host(wc_source *source, const char *output);

/* Runs clang alone on the host's side of the source. The dependency flags say what for, as -E does.
 */
wc_status wc_preprocess_cuda(const struct wc_options *options);

#endif
