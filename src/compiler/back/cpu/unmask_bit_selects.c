/* With AVX-512, `if (c) x = (x & M) | (y & ~M)` becomes one masked `vpternlog`, to which the x86
 * code generator may give the wrong truth table. Out: IR in which the `x` that such a select keeps
 * is hidden, so that the instruction gets no mask. */
#include "compiler/back/cpu/cpu.h"
#include "compiler/back/cpu/machine.h"
#include "compiler/ir/opaque.h"

static LLVMValueRef unfrozen(LLVMValueRef value)
{
    return LLVMIsAFreezeInst(value) ? LLVMGetOperand(value, 0) : value;
}

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

static LLVMValueRef operand(LLVMValueRef instruction, unsigned index)
{
    return unfrozen(LLVMGetOperand(instruction, index));
}

/* Whether `value` is `x & M` or `(x ^ y) & M`, for a constant M. */
static bool takes_bits_of(LLVMValueRef value, LLVMValueRef x)
{
    if (!has_opcode(value, LLVMAnd) || !LLVMIsAConstant(operand(value, 1)))
        return false;
    LLVMValueRef bits = operand(value, 0);
    return bits == x ||
           (has_opcode(bits, LLVMXor) && (operand(bits, 0) == x || operand(bits, 1) == x));
}

static bool is_bit_select_of(LLVMValueRef value, LLVMValueRef x)
{
    return (has_opcode(value, LLVMOr) || has_opcode(value, LLVMXor) ||
            has_opcode(value, LLVMAdd)) &&
           (takes_bits_of(operand(value, 0), x) || takes_bits_of(operand(value, 1), x));
}

static void unmask(LLVMValueRef select)
{
    for (unsigned kept = 1; kept <= 2; kept++)
        if (is_bit_select_of(operand(select, 3 - kept), operand(select, kept)) &&
            wc_int_bits(wc_element_type(LLVMTypeOf(select))) <= 64)
            wc_hide_operand(select, kept);
}

wc_status wc_unmask_bit_selects(struct wc_compilation *compilation)
{
    if (wc_cpu_traits(wc_variant_of(compilation))->register_bits < 512)
        return WC_OK;
    WC_EACH_FUNCTION(function, compilation->module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsASelectInst(instruction) &&
                wc_is_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind))
                unmask(instruction);
    return WC_OK;
}
