/* The AMD back end: device IR to a code object of version 5. It needs nothing of ROCm. */
#ifndef WC_COMPILER_AMD_AMD_H
#define WC_COMPILER_AMD_AMD_H

#include "compiler/passes/regroup_lanes.h"
#include "compiler/target.h"

/* Changes compilation->module, and LLVM's options for the whole process. */
wc_status wc_emit_amdgcn(struct wc_compilation *compilation, const char *output);

/* chips.c. A target's name is a processor and its features, as "gfx90a:sramecc+:xnack-". */
void wc_amd_list(GPtrArray *names);
bool wc_amd_recognise(struct wc_target *target);
unsigned wc_amd_wave_lanes(const struct wc_target *target);
bool wc_amd_has_dot_products(const struct wc_target *target);
/* As LLVM spells them. The caller frees both. */
void wc_amd_split_name(const struct wc_target *target, char **processor, char **features);

/* pipeline.c: from checked device IR to what LLVM's code generator gets. */
extern const struct wc_pipeline wc_amd_pipeline;

/* Its passes that have a file of their own. */
wc_status wc_amd_pair_warps(struct wc_compilation *compilation);
wc_status wc_amd_regroup_lanes(struct wc_compilation *compilation);
wc_status wc_amd_lay_out_shared(struct wc_compilation *compilation);
wc_status wc_amd_lower_log_calls(struct wc_compilation *compilation);
void wc_amd_define_log(LLVMModuleRef module);
wc_status wc_amd_adapt_entries(struct wc_compilation *compilation);
void wc_amd_place_locals(LLVMModuleRef module);
wc_status wc_amd_guard_stack(struct wc_compilation *compilation);
void wc_amd_pin_loop_results(LLVMValueRef function);
wc_status wc_amd_avoid_wrong_folds(struct wc_compilation *compilation);
void wc_amd_pin_phi_operands(LLVMModuleRef module);

/* pair_warps.c: the lanes of a warp as the program sees it, which is a wave or half of one. */
unsigned wc_amd_warp_lanes(const struct wc_compilation *compilation);

/* attendance.c. The first adds a check before a meeting, and the second completes all of them. */
void wc_amd_note_attendance(const struct wc_lockstep *wave, LLVMValueRef meeting);
void wc_amd_pass_attendance(LLVMModuleRef module);

/* stack.c. It consumes its argument, and the caller owns its result. */
GBytes *wc_amd_keep_large_stacks(GBytes *code_object);

#endif
