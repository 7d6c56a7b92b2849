/* GPU code generators move constants out of an index and into the address. In LLVM 22 they do so
 * even if the sum may wrap before it is widened, as in table[(int8_t)(i + 100)]. Out: IR in which a
 * `freeze`, which they do not look through, hides each such sum. */
#include "compiler/passes/passes.h"

static bool may_wrap(LLVMValueRef extension)
{
    LLVMValueRef narrow = LLVMGetOperand(extension, 0);
    if (LLVMIsATruncInst(narrow))
        return LLVMIsABinaryOperator(LLVMGetOperand(narrow, 0));
    return LLVMIsASExtInst(extension) && LLVMIsABinaryOperator(narrow) &&
           LLVMGetInstructionOpcode(narrow) == LLVMAdd && !LLVMGetNSW(narrow) &&
           LLVMIsAConstant(LLVMGetOperand(narrow, 1));
}

void wc_keep_index_wraps(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if ((LLVMIsASExtInst(instruction) || LLVMIsAZExtInst(instruction)) &&
                may_wrap(instruction)) {
                g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
                LLVMSetOperand(instruction, 0,
                               LLVMBuildFreeze(builder, LLVMGetOperand(instruction, 0), ""));
            }
}
