/* For a vector of (short)((long)a * b >> 29), where a and b are short, the x86 code generator takes
 * the high half of a 32-bit product and shifts zeros into it. Out: IR in which each wide product
 * that may be narrowed in this way is hidden from its shift. */
#include "compiler/back/cpu/cpu.h"
#include "compiler/ir/opaque.h"

static unsigned element_bits(LLVMValueRef value)
{
    return wc_int_bits(wc_element_type(LLVMTypeOf(value)));
}

/* The code generator moves a truncation up through these. */
static bool may_be_narrowed(LLVMValueRef user)
{
    return LLVMIsABinaryOperator(user) || LLVMIsATruncInst(user) || LLVMIsASelectInst(user) ||
           LLVMIsAFreezeInst(user) || LLVMIsAShuffleVectorInst(user);
}

static bool is_narrowing(LLVMValueRef user)
{
    return LLVMIsATruncInst(user) && element_bits(user) <= 16 && element_bits(user) > 1;
}

static bool shifts_wide_product(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return (opcode == LLVMLShr || opcode == LLVMAShr) &&
           wc_is_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind) &&
           element_bits(instruction) > 32 && element_bits(instruction) <= 64 &&
           LLVMIsAConstant(LLVMGetOperand(instruction, 1)) &&
           LLVMGetInstructionOpcode(LLVMGetOperand(instruction, 0)) == LLVMMul;
}

void wc_keep_product_signs(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (shifts_wide_product(instruction) &&
                wc_flows_to(instruction, may_be_narrowed, is_narrowing))
                wc_hide_operand(instruction, 0);
}
