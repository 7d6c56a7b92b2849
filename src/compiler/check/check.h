/* --check: makes the CPU's kernels tell the runtime's checker what they do, as abi/check.h says. */
#ifndef WC_COMPILER_CHECK_CHECK_H
#define WC_COMPILER_CHECK_CHECK_H

#include "compiler/target.h"

/* Replaces the compilation's module by one that only the reference tier may compile. */
wc_status wc_instrument(struct wc_compilation *compilation);

/* From the value of a `struct wc_cpu_code`, that of a `struct wc_checked_code` if the module was
 * instrumented. Otherwise it returns `code`. */
LLVMValueRef wc_extend_checked_code(LLVMModuleRef module, LLVMValueRef code);

#endif
