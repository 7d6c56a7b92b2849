/* Compilers copy an operation, such as a loop's step, into both sides of a branch. Where threads
 * part there, the phi of the copies would seem to differ between them. Here it becomes the
 * operation. */
#include "compiler/front/ptx/translate.h"

static bool are_alike(LLVMValueRef a, LLVMValueRef b)
{
    bool alike = LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b);
    for (int i = 0; alike && i < LLVMGetNumOperands(a); i++)
        alike = LLVMGetOperand(a, i) == LLVMGetOperand(b, i);
    return alike;
}

/* The copy is made where the phi is, which a step that feeds itself round a loop must not be. */
static bool can_move_to(LLVMValueRef operation, LLVMBasicBlockRef block)
{
    if (!LLVMIsABinaryOperator(operation) && !LLVMIsACastInst(operation))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(operation); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(operation, i));
        if (operand && LLVMGetInstructionParent(operand) == block)
            return false;
    }
    return !LLVMCanValueUseFastMathFlags(operation);
}

static void merge(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    LLVMValueRef first = LLVMGetIncomingValue(phi, 0);
    bool is_one = can_move_to(first, block);
    for (unsigned i = 1; is_one && i < LLVMCountIncoming(phi); i++)
        is_one = are_alike(first, LLVMGetIncomingValue(phi, i));
    if (!is_one)
        return;
    /* Built anew, since the copies may differ in what they promise about overflow. */
    g_auto(LLVMBuilderRef) builder = wc_builder_before(wc_first_non_phi(block));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(first);
    LLVMValueRef operand = LLVMGetOperand(first, 0);
    wc_replace(phi, LLVMIsACastInst(first)
                        ? LLVMBuildCast(builder, opcode, operand, LLVMTypeOf(phi), "")
                        : LLVMBuildBinOp(builder, opcode, operand, LLVMGetOperand(first, 1), ""));
}

void wc_ptx_merge_duplicates(LLVMValueRef function)
{
    WC_EACH_BLOCK(block, function)
        WC_EACH_PHI(phi, block)
            merge(phi, block);
}
