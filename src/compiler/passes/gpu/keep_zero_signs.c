/* GPU code generators turn `x < 0 ? x : 0` into a minimum, which gives -0 where C gives +0. They
 * leave the same choice alone if its comparison includes equality. Out: IR in which each such
 * choice is written the other way round, as `!(x < 0) ? 0 : x`. */
#include "compiler/passes/passes.h"

static bool is_zero(LLVMValueRef value)
{
    if (!LLVMIsAConstant(value))
        return false;
    /* Any lane of a vector counts. */
    LLVMTypeRef type = LLVMTypeOf(value);
    if (wc_is_kind(type, LLVMVectorTypeKind)) {
        for (unsigned lane = 0; lane < LLVMGetVectorSize(type); lane++) {
            LLVMValueRef element = LLVMGetAggregateElement(value, lane);
            if (element && is_zero(element))
                return true;
        }
        return false;
    }
    LLVMBool is_inexact;
    return LLVMIsAConstantFP(value) && LLVMConstRealGetDouble(value, &is_inexact) == 0;
}

static bool is_strict(LLVMRealPredicate predicate)
{
    return predicate == LLVMRealOLT || predicate == LLVMRealOGT || predicate == LLVMRealULT ||
           predicate == LLVMRealUGT;
}

static void keep_sign(LLVMValueRef choice)
{
    LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(choice, 0));
    if (!test || !is_strict(LLVMGetFCmpPredicate(test)) || !is_zero(LLVMGetOperand(test, 1)) ||
        LLVMGetFastMathFlags(test) & LLVMFastMathNoSignedZeros)
        return;
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(test);
    LLVMValueRef x = LLVMGetOperand(test, 0), zero = LLVMGetOperand(test, 1);
    LLVMValueRef if_true = LLVMGetOperand(choice, 1), if_false = LLVMGetOperand(choice, 2);
    if (!(if_true == x && is_zero(if_false)) && !(if_false == x && is_zero(if_true)))
        return;
    /* The common `x > 0 ? x : 0` is a maximum, which prefers +0 too. */
    if (predicate == LLVMRealOGT && if_true == x && LLVMIsNull(if_false) && LLVMIsNull(zero))
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(choice);
    LLVMRealPredicate opposite = predicate ^ LLVMRealPredicateTrue;
    LLVMSetOperand(choice, 0, LLVMBuildFCmp(builder, opposite, x, zero, ""));
    LLVMSetOperand(choice, 1, if_false);
    LLVMSetOperand(choice, 2, if_true);
}

void wc_keep_zero_signs(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsASelectInst(instruction))
                keep_sign(instruction);
}
