/* All that the CPU back end knows of x86-64. Another architecture needs another machine.c. */
#ifndef WC_COMPILER_CPU_MACHINE_H
#define WC_COMPILER_CPU_MACHINE_H

#include "abi/cpu.h"
#include "compiler/ir/module.h"

struct wc_cpu_traits {
    const char *name;
    unsigned register_bits, register_count;
    unsigned least_masked_bytes; /* the smallest element that it loads and stores under a mask */
    bool has_fma, gathers;
    bool converts_longs; /* vectors of 64-bit integers, to and from doubles */
};

const struct wc_cpu_traits *wc_cpu_traits(enum wc_cpu_variant variant);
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
