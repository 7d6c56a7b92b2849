/* All that the CPU back end knows of x86-64. Another architecture needs another machine.c. */
#ifndef WC_COMPILER_CPU_MACHINE_H
#define WC_COMPILER_CPU_MACHINE_H

#include "abi/cpu.h"
#include "compiler/ir/module.h"

struct wc_cpu_traits {
    const char *name;
    unsigned register_bits;
    unsigned register_count;
    bool has_fma;
    bool has_masks; /* masked loads, stores and scatters of any element are cheap */
};

const struct wc_cpu_traits *wc_cpu_traits(enum wc_cpu_variant variant);
LLVMTargetMachineRef wc_cpu_machine(enum wc_cpu_variant variant, LLVMCodeGenOptLevel level);
/* Sets the module's target, and lets its functions use the variant's widest registers. */
void wc_use_cpu_machine(LLVMModuleRef module, enum wc_cpu_variant variant,
                        LLVMTargetMachineRef machine);

/* What the CPU's maths library may call, on one float or a vector of them. */
#define WC_CPU_RSQRT_ESTIMATE "warpc.cpu.rsqrt.estimate"
#define WC_CPU_RECIPROCAL_ESTIMATE "warpc.cpu.reciprocal.estimate"
/* Replaces calls of the two by the variant's instructions. */
void wc_lower_estimates(LLVMModuleRef module, enum wc_cpu_variant variant);

#endif
