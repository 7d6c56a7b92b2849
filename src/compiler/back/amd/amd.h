/* The AMD back end: device IR to a code object of version 5. It needs nothing of ROCm. */
#ifndef WC_COMPILER_AMD_AMD_H
#define WC_COMPILER_AMD_AMD_H

#include "compiler/target.h"

#include <llvm-c/TargetMachine.h>

/* Changes compilation->module, and LLVM's options for the whole process. */
wc_status wc_emit_amdgcn(struct wc_compilation *compilation, const char *output);

/* chips.c. A target's name is a processor and its features, as "gfx90a:sramecc+:xnack-". */
void wc_amd_list(GPtrArray *names);
bool wc_amd_recognise(struct wc_target *target);
unsigned wc_amd_warp_size(const struct wc_target *target);
bool wc_amd_has_dot_products(const struct wc_target *target);
/* As LLVM spells them. The caller frees both. */
void wc_amd_split_name(const struct wc_target *target, char **processor, char **features);

/* The steps that have a file of their own. The last two need the target's data layout. */
void wc_amd_regroup_lanes(LLVMModuleRef module, unsigned lanes);
wc_status wc_amd_lower_log_calls(LLVMModuleRef module);
void wc_amd_define_log(LLVMModuleRef module);
void wc_amd_adapt_entries(const struct wc_compilation *compilation);
void wc_amd_place_locals(LLVMModuleRef module);
/* Last before the code generator. */
void wc_amd_pin_loop_results(LLVMValueRef function);
void wc_amd_avoid_wrong_folds(LLVMModuleRef module, LLVMTargetMachineRef machine);

/* stack.c. The first runs on optimised code, before wc_amd_define_log(). The second consumes its
 * argument, and the caller owns its result. */
wc_status wc_amd_guard_stack(LLVMModuleRef module, const struct wc_target *target);
GBytes *wc_amd_keep_large_stacks(GBytes *code_object);

#endif
