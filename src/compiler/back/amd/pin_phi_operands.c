/* LLVM 22's StructurizeCFG hoists a phi's operand out of an "else" block if it costs nothing, and
 * then loses it unless the blocks form a plain if-else (docs/llvm.md). Out: IR in which each
 * operand at risk goes through a select, which has a cost. Its condition stays opaque until
 * instruction selection, where it is true, so no code comes of it. */
#include "compiler/back/amd/amd.h"

/* The block that alone branches to this one, else NULL. */
static LLVMBasicBlockRef only_predecessor(LLVMBasicBlockRef block)
{
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return use && !LLVMGetNextUse(use) ? LLVMGetInstructionParent(LLVMGetUser(use)) : NULL;
}

static bool ends_plain_if(LLVMValueRef phi)
{
    if (LLVMCountIncoming(phi) != 2)
        return false;
    LLVMBasicBlockRef a = LLVMGetIncomingBlock(phi, 0), b = LLVMGetIncomingBlock(phi, 1);
    LLVMBasicBlockRef above_a = only_predecessor(a), above_b = only_predecessor(b);
    LLVMBasicBlockRef top = above_a == b         ? b
                            : above_b == a       ? a
                            : above_a == above_b ? above_a
                                                 : NULL;
    return top && LLVMIsABranchInst(LLVMGetBasicBlockTerminator(top));
}

/* The code generator's own passes turn arguments, loads, divisions and vector phis into casts and
 * extractions, and sink those into the block that uses them. */
static bool may_become_free(LLVMValueRef value)
{
    if (LLVMIsAConstant(value))
        return false;
    if (wc_is_kind(LLVMTypeOf(value), LLVMVectorTypeKind))
        return true;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return true;
    case LLVMPHI:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
        return false;
    default:
        return !LLVMIsABinaryOperator(value);
    }
}

static void pin(LLVMValueRef phi, unsigned operand, LLVMValueRef branch)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(branch);
    LLVMValueRef no_text = LLVMConstNull(wc_pointer_type());
    LLVMValueRef yes =
        wc_build_intrinsic(builder, "llvm.annotation", WC_TYPES(wc_int_type(1), wc_pointer_type()),
                           WC_VALUES(wc_int(1, true), no_text, no_text, wc_int(32, 0)));
    LLVMSetOperand(phi, operand,
                   LLVMBuildSelect(builder, yes, LLVMGetOperand(phi, operand),
                                   LLVMConstNull(LLVMTypeOf(phi)), ""));
}

void wc_amd_pin_phi_operands(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_BLOCK(block, function)
            WC_EACH_PHI(phi, block)
                for (unsigned i = 0; i < LLVMCountIncoming(phi) && !ends_plain_if(phi); i++) {
                    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i));
                    if (LLVMGetNumSuccessors(branch) == 1 &&
                        may_become_free(LLVMGetOperand(phi, i)))
                        pin(phi, i, branch);
                }
}
