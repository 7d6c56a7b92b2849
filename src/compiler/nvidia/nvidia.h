/* The NVIDIA back end: device IR to PTX, and PTX to a cubin where ptxas is installed. */
#ifndef WC_COMPILER_NVIDIA_NVIDIA_H
#define WC_COMPILER_NVIDIA_NVIDIA_H

#include "compiler/target.h"

/* Changes compilation->module, and LLVM's options for the whole process. */
wc_status wc_emit_ptx(struct wc_compilation *compilation, const char *output);

/* The steps of it that have a file of their own. */
wc_status wc_nvidia_lower_printf(LLVMModuleRef module);
void wc_nvidia_lower_atomics(LLVMModuleRef module);

#endif
