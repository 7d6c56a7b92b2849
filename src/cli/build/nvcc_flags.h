/* Translates a command line of nvcc's or hipcc's into one of `warpc cc`'s. */
#ifndef WC_CLI_NVCC_FLAGS_H
#define WC_CLI_NVCC_FLAGS_H

#include "cli/build/cc_line.h"

/* The flags that `warpc cc` has no word for stay on the line with WC_ROLE_STEP, under these names.
 */
#define WC_NVCC_ARCHIVE "--lib"
#define WC_NVCC_MODULE "-cubin"
#define WC_NVCC_DEVICE_LINK "--device-link"
#define WC_NVCC_RUN "--run"
#define WC_NVCC_RUN_ARGUMENT "--run-args" /* once for each */
#define WC_NVCC_VERBOSE "--verbose"
#define WC_NVCC_VERSION "--version"
#define WC_NVCC_LIST_CHIPS "--list-gpu-code" /* its value is the prefix of their names */

/* The release of CUDA whose interface warpc's headers have. */
#define WC_CUDA_MAJOR "12"
#define WC_CUDA_MINOR "8"
#define WC_CUDA_RELEASE WC_CUDA_MAJOR "." WC_CUDA_MINOR

/* Fills an empty line, whose dialect is set, from `words` and the flags in the environment. */
wc_status wc_read_nvcc_line(wc_cc_line *line, char *const *words);

#endif
