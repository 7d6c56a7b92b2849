/* Passes over device IR that several back ends share. Each is in the file of its name, and those
 * that are only for GPUs are in gpu/. pipeline.h says how they run. */
#ifndef WC_COMPILER_IR_PASSES_H
#define WC_COMPILER_IR_PASSES_H

#include "compiler/passes/pipeline.h"

/* The first runs once on a program's module, and the second on each target's copy of it. */
extern const struct wc_pipeline wc_neutral_pipeline, wc_target_pipeline;

/* Replaces what depends on the data layout by byte offsets and sized storage. */
void wc_freeze_layout(LLVMModuleRef module);

/* Keeps LLVM from losing the overflow or the rounding of an integer that becomes a 16-bit float. It
 * serves the host's code too. */
void wc_guard_half_conversions(LLVMModuleRef module);
bool wc_needs_half_guards(LLVMModuleRef module);

/* Makes an assignment to an element of a vector store that element alone. */
void wc_narrow_element_stores(LLVMModuleRef module);

/* For GPUs: keeps LLVM from moving accesses across a call of a function that orders memory. */
void wc_expose_ordering(LLVMModuleRef module);

/* Takes off the host's attributes and those that forbid a value to be unset, and marks what may
 * wait for other threads as convergent. */
void wc_reset_attributes(LLVMModuleRef module);

/* Checks each operation's type, convergence and effects against its row. */
wc_status wc_verify_operations(struct wc_compilation *compilation);

/* Gives each variadic function of the user's a last parameter that points to a va_list. */
void wc_lower_variadics(LLVMModuleRef module);

/* In specialise.c: makes warpc.is.constant compare its address with each constant variable. */
void wc_find_constant_addresses(LLVMModuleRef module);

/* Drops `restrict` where it would let memory accesses move across a barrier. */
void wc_limit_restrict(LLVMModuleRef module);

/* Keeps LLVM from giving each side of a branch its own copy of a volatile access. */
#define WC_STEP_MARK "llvm.sideeffect"
void wc_keep_in_step(LLVMValueRef function);
void wc_drop_step_marks(LLVMValueRef function);

/* Folds warpc_target() and warpc_arch(), and drops what is then unreachable. */
void wc_specialise(LLVMModuleRef module, unsigned target_kind, unsigned arch);

/* Whether -fsanitize=address or -fsanitize=undefined covers the module. */
bool wc_is_sanitized(LLVMModuleRef module);
/* Whether wc_specialise(), or the check that follows it, may differ between targets. */
bool wc_depends_on_target(LLVMModuleRef module);

/* Reports all that the kind of target cannot do. */
wc_status wc_check_device_code(LLVMModuleRef module, unsigned target);
/* Fills in what each kernel needs of shared memory and stack, and reports what exceeds a limit. */
wc_status wc_measure_memory(const struct wc_compilation *compilation);

/* Marks the functions that wait for other threads as always-inline. Returns whether any do. */
bool wc_inline_cooperation(LLVMModuleRef module);

/* Makes WARPC_DEVICE functions local, as each back end does first. */
void wc_keep_only_entries(LLVMModuleRef module);

/* Turns the intrinsics that a back end cannot be trusted with into maths library calls, and applies
 * the module's --math mode. wc_link_device_library() with a maths library follows. */
void wc_route_maths(LLVMModuleRef module);

/* Replaces each shared variable by the address that `place` builds, once in each function that uses
 * it. Constant tables that hold such an address become local arrays, which is all that
 * happens if `place` is NULL. */
typedef LLVMValueRef wc_shared_placer(LLVMBuilderRef builder, LLVMValueRef variable, void *data);
void wc_place_shared(LLVMModuleRef module, wc_shared_placer *place, void *data);
/* The same for any variables, whose addresses only constant tables may hold. */
void wc_compute_addresses(LLVMModuleRef module, bool (*is_placed)(LLVMValueRef variable),
                          wc_shared_placer *place, void *data);
void wc_unfold_shared_tables(LLVMModuleRef module); /* the case of no `place` */

/* For GPUs: keeps only the line tables of debug information, and those only under -g. */
wc_status wc_keep_line_tables(struct wc_compilation *compilation);

/* For GPUs: gives each variable its address space, which LLVM numbers alike for both vendors. */
enum { WC_GLOBAL_SPACE = 1, WC_SHARED_SPACE = 3, WC_CONSTANT_SPACE = 4 };
void wc_place_variables(LLVMModuleRef module);

/* For GPUs, once their library is linked: defines where blocks meet at a grid barrier. */
void wc_define_grid_state(LLVMModuleRef module);

/* For GPUs: puts a kernel's pointers in the global space, and its `byval` parameters in this one.
 */
void wc_make_parameters_global(LLVMModuleRef module, unsigned aggregate_space);

/* For GPUs: leaves no `byval` parameter but a kernel's. */
void wc_copy_arguments(LLVMModuleRef module);

/* For GPUs: turns copies and fills of a known size into the widest accesses that their alignment
 * allows. It runs after the optimiser, and leaves always-inline functions. */
void wc_expand_copies(LLVMModuleRef module);
/* The same for one instruction, if it is such a call. */
void wc_expand_copy(LLVMValueRef call);

/* For GPUs, which have no run-time library: expands conversions between floating point and integers
 * of more than 64 bits. */
void wc_expand_wide_conversions(LLVMModuleRef module);

/* For GPUs, last before the code generator, which would lose the wrap of a narrow index. */
void wc_keep_index_wraps(LLVMModuleRef module);

/* For GPUs, last before the code generator, which would lose the sign of a zero that is chosen. */
void wc_keep_zero_signs(LLVMModuleRef module);

#endif
