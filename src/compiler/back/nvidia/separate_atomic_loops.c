/* ptxas turns an atomic operation that the chip lacks into a compare-and-swap loop. If that is the
 * first thing in another loop, the two get one header, and the warp's lanes do not come together
 * again before the next barrier. So an instruction that does nothing, but stays, goes before it. */
#include "compiler/back/nvidia/nvidia.h"

static bool may_become_loop(LLVMValueRef instruction)
{
    enum { GLOBAL_SPACE = 1 };
    if (!LLVMIsAAtomicRMWInst(instruction) && !LLVMIsAAtomicCmpXchgInst(instruction))
        return false;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 1));
    LLVMModuleRef module = LLVMGetGlobalParent(wc_function_of(instruction));
    if (wc_size_bytes(module, type) < sizeof(uint32_t))
        return true;
    return LLVMIsAAtomicRMWInst(instruction) && wc_int_bits(type) != 32 &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, 0))) != GLOBAL_SPACE;
}

void wc_nvidia_separate_atomic_loops(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (may_become_loop(instruction)) {
            g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
            wc_build_assembly(builder, "pmevent.mask 0;", "", wc_void_type(), NULL, 0);
        }
}
