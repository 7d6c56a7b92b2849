/* What a command line needs beyond C's when it builds CUDA or HIP: warpc's headers and runtime in
 * place of a vendor's, and flags that suit each source's language. */
#ifndef WC_CLI_CUDA_LINE_H
#define WC_CLI_CUDA_LINE_H

#include "cli/build/cc_line.h"

#define WC_CUDA_HEADERS "include/warpc/cuda"
/* Has the layout of a toolkit, for build systems that look for one. */
#define WC_CUDA_ROOT "lib/warpc/cuda"
#define WC_CUDA_LIBRARIES WC_CUDA_ROOT "/lib64"
#define WC_CUDA_RUNTIME WC_CUDA_LIBRARIES "/libwarpc-cudart.so"
/* Is missing if warpc was built without NVIDIA's header. */
#define WC_CUDA_DRIVER WC_CUDA_LIBRARIES "/libwarpc-cuda.so"

/* Whether it is a line of nvcc's or hipcc's, or has a source in their languages. */
bool wc_uses_cuda(const wc_cc_line *line);
/* What warpc-compiler's --language calls that of a source which may hold kernels. */
const char *wc_kernel_language(const struct wc_argument *source);

/* If the line uses CUDA: puts a vendor's headers last, drops its runtime, and, if the line `links`,
 * refuses the libraries that need that runtime. */
wc_status wc_replace_toolkit(wc_cc_line *line, bool links);

/* Such a line may have both C and C++, and clang refuses a -std that is the other language's. */
bool wc_is_other_standard(const wc_cc_line *line, const struct wc_argument *flag,
                          const struct wc_argument *source);
/* Appends those of the line's flags for compiling that are meant for `source`. */
void wc_copy_source_flags(const wc_cc_line *line, const struct wc_argument *source,
                          GPtrArray *command);

#endif
