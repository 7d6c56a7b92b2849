/* LLVM gives a read-modify-write instruction neither its ordering nor its scope in PTX. So
 * orderings become fences round a relaxed instruction, as the PTX ISA's memory model has them. */
#include "compiler/nvidia/nvidia.h"

static void fence_ordering(LLVMValueRef instruction)
{
    LLVMAtomicOrdering ordering = LLVMGetOrdering(instruction);
    unsigned scope = LLVMGetAtomicSyncScopeID(instruction);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    if (ordering >= LLVMAtomicOrderingRelease)
        LLVMBuildFenceSyncScope(builder, MAX(ordering, LLVMAtomicOrderingAcquireRelease), scope,
                                "");
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(instruction));
    if (ordering != LLVMAtomicOrderingRelease)
        LLVMBuildFenceSyncScope(builder, LLVMAtomicOrderingAcquireRelease, scope, "");
    LLVMSetOrdering(instruction, LLVMAtomicOrderingMonotonic);
}

void wc_nvidia_lower_atomics(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsAAtomicRMWInst(instruction) &&
                LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic)
                fence_ordering(instruction);
}
