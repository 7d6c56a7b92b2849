/* C++ leaves a shift by the whole width undefined, but NVIDIA's GPUs shift every bit out, and
 * programs count on it in masks such as `~0U >> (32 - lane)`. In: the device's side. Out: shifts
 * that do so on every device. LLVM drops the guards where it can, and on NVIDIA most others. */
#include "compiler/front/cuda/steps.h"

static void guard(LLVMValueRef shift, unsigned bits)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(shift);
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(shift);
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULT, count, wc_int(bits, bits), "");
    if (opcode == LLVMAShr) {
        LLVMSetOperand(shift, 1, LLVMBuildSelect(builder, fits, count, wc_int(bits, bits - 1), ""));
        return;
    }
    LLVMValueRef shifted = LLVMBuildBinOp(builder, opcode, LLVMGetOperand(shift, 0), count, "");
    wc_replace(shift, LLVMBuildSelect(builder, fits, shifted, wc_int(bits, 0), ""));
}

void wc_define_long_shifts(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            const unsigned bits = wc_int_bits(LLVMTypeOf(instruction));
            if ((opcode != LLVMShl && opcode != LLVMLShr && opcode != LLVMAShr) ||
                (bits != 32 && bits != 64))
                continue;
            int64_t count;
            if (!wc_is_int(LLVMGetOperand(instruction, 1), &count) || (uint64_t)count >= bits)
                guard(instruction, bits);
        }
}
