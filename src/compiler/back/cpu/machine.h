/* How the CPU back end uses the host's instructions. The file named after the architecture
 * defines it. */
#ifndef WC_COMPILER_CPU_MACHINE_H
#define WC_COMPILER_CPU_MACHINE_H

#include "abi/cpu.h"
#include "compiler/ir/module.h"

LLVMTargetMachineRef wc_cpu_machine(enum wc_cpu_variant variant, LLVMCodeGenOptLevel level);
/* Sets the module's target, and lets its functions use the variant's widest registers. */
void wc_use_cpu_machine(LLVMModuleRef module, enum wc_cpu_variant variant,
                        LLVMTargetMachineRef machine);

/* Folds what the maths library asks about the variant. */
void wc_answer_machine_questions(LLVMModuleRef module, enum wc_cpu_variant variant);
/* What the maths library may call, on one float or, with a suffix, on a vector of them. */
#define WC_CPU_RSQRT_ESTIMATE "warpc.cpu.rsqrt.estimate"
/* Replaces those calls by the variant's instruction. */
void wc_lower_estimates(LLVMModuleRef module, enum wc_cpu_variant variant);

/* Gives each of a warp's 32 words from the lane that `sources` names. */
LLVMValueRef wc_build_warp_permutation(LLVMBuilderRef builder, const struct wc_cpu_traits *traits,
                                       LLVMValueRef words, LLVMValueRef sources);

#endif
