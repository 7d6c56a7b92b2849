/* The NVIDIA back end: device IR to PTX, and PTX to a cubin where ptxas is installed. */
#ifndef WC_COMPILER_NVIDIA_NVIDIA_H
#define WC_COMPILER_NVIDIA_NVIDIA_H

#include "compiler/target.h"

/* Changes compilation->module, and LLVM's options for the whole process. */
wc_status wc_emit_ptx(struct wc_compilation *compilation, const char *output);
wc_status wc_generate_ptx(struct wc_compilation *compilation, GString *ptx);
/* Leaves no cubin, and does not fail, if there is no ptxas that knows the chip. */
wc_status wc_assemble_ptx(const struct wc_compilation *compilation, const char *ptx_path,
                          const char *cubin_path);

/* Times ten. */
unsigned wc_oldest_ptx_version(const struct wc_target *target);

/* pipeline.c: from checked device IR to what LLVM's code generator gets. */
extern const struct wc_pipeline wc_nvidia_pipeline;

/* The passes that have a file of their own. */
wc_status wc_nvidia_lower_printf(struct wc_compilation *compilation);
void wc_nvidia_lower_atomics(LLVMModuleRef module);
void wc_nvidia_guard_private_atomics(LLVMModuleRef module);
void wc_nvidia_separate_atomic_loops(LLVMValueRef function);
void wc_nvidia_doubt_recursion(LLVMModuleRef module);
void wc_nvidia_lower_streaming(LLVMModuleRef module);
void wc_nvidia_lower_saturation(LLVMModuleRef module);
void wc_nvidia_break_cycles(LLVMModuleRef module);

/* Edits of the PTX. The first completes wc_nvidia_break_cycles(). */
void wc_nvidia_declare_ahead(GString *ptx, LLVMModuleRef module);
void wc_nvidia_narrow_stores(GString *ptx);

#endif
