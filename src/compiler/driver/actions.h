/* What warpc-compiler can be asked to do. Each reads options->sources and writes options->output.
 */
#ifndef WC_COMPILER_ACTIONS_H
#define WC_COMPILER_ACTIONS_H

#include "compiler/front/c/front_end.h"
#include "compiler/options.h"
#include "support/status.h"

/* One C file to an object file. */
wc_status wc_make_object(const struct wc_options *options);
/* The kernels of C files to a bundle. */
wc_status wc_make_bundle(const struct wc_options *options);
/* A bundle's IR to a bundle for other targets. */
wc_status wc_retarget(const struct wc_options *options);
/* A file of objects' bundles to an object with the code of those that need each other. */
wc_status wc_link_objects(const struct wc_options *options);
/* A PTX module to a bundle. */
wc_status wc_make_from_ptx(const struct wc_options *options);
/* Prints the forms of instruction that it takes. */
wc_status wc_list_ptx_coverage(const struct wc_options *options);
/* Passes, on textual IR. */
wc_status wc_run_passes(const struct wc_options *options);

/* With the front end of the options' language. */
wc_status wc_parse_file(const struct wc_options *options, const char *path, wc_source **source);

#endif
