/* LLVM gives a read-modify-write instruction neither its ordering nor its scope in PTX. So
 * orderings become fences round a relaxed instruction, as the PTX ISA's memory model has them. */
#include "compiler/back/nvidia/nvidia.h"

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

/* It binds only the compiler, and PTX has no scope so narrow. */
static void replace_signal_fence(LLVMValueRef fence)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(fence);
    wc_build_assembly(builder, "", "~{memory}", wc_void_type(), NULL, 0);
    LLVMInstructionEraseFromParent(fence);
}

/* PTX adds in one instruction, but would subtract in a loop. */
static void add_instead(LLVMValueRef subtraction)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(subtraction);
    LLVMSetOperand(subtraction, 1, LLVMBuildFNeg(builder, LLVMGetOperand(subtraction, 1), ""));
    LLVMSetAtomicRMWBinOp(subtraction, LLVMAtomicRMWBinOpFAdd);
}

void wc_nvidia_lower_atomics(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            if (LLVMIsAFenceInst(instruction) && LLVMIsAtomicSingleThread(instruction)) {
                replace_signal_fence(instruction);
            } else if (LLVMIsAAtomicRMWInst(instruction)) {
                if (LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpFSub)
                    add_instead(instruction);
                if (LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic)
                    fence_ordering(instruction);
            }
        }
}
