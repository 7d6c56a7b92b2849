/* How the CPU back end uses the host's instructions. The file named after the architecture
 * defines it. */
#ifndef WC_COMPILER_CPU_MACHINE_H
#define WC_COMPILER_CPU_MACHINE_H

#include "abi/cpu.h"
#include "compiler/ir/module.h"
#include "compiler/passes/pipeline.h"

LLVMTargetMachineRef wc_cpu_machine(enum wc_cpu_variant variant, LLVMCodeGenOptLevel level);
/* The variant that a compilation's target names. For the reference tier it is the oldest. */
enum wc_cpu_variant wc_variant_of(const struct wc_compilation *compilation);
/* Sets the module's target, and lets its functions use the variant's widest registers. */
wc_compilation_pass wc_choose_cpu_machine;

/* Folds what the maths library asks about the variant. */
wc_compilation_pass wc_answer_machine_questions;
/* What the maths library may call, on one float or, with a suffix, on a vector of them. */
#define WC_CPU_RSQRT_ESTIMATE "warpc.cpu.rsqrt.estimate"
/* Replaces those calls by the variant's instruction. */
wc_compilation_pass wc_lower_estimates;

/* Gives each of a warp's 32 words from the lane that `sources` names. */
LLVMValueRef wc_build_warp_permutation(LLVMBuilderRef builder, const struct wc_cpu_traits *traits,
                                       LLVMValueRef words, LLVMValueRef sources);

#endif
