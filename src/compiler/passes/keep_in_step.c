/* Lanes that pass values through volatile memory must run each such access together. But LLVM
 * copies a short block that lies between two tests of one condition, and each side of the branch
 * then has an access of its own. It never copies what is convergent. Out: IR with a convergent
 * mark, of which no code comes, beside each instruction that needs its lanes in step, and beside
 * the atomics of the same function. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <string.h>

static bool needs_lockstep(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_needs_lockstep(instruction))
            return true;
    return false;
}

/* The bundle says that it may read any memory, as the other lanes do here. So a plain store before
 * it stays, even if this lane soon overwrites it. */
static void build_mark(LLVMValueRef before)
{
    static const char tag[] = "deopt";
    g_auto(LLVMBuilderRef) builder = wc_builder_before(before);
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        wc_builder_module(builder), LLVMLookupIntrinsicID(WC_STEP_MARK, strlen(WC_STEP_MARK)), NULL,
        0);
    LLVMOperandBundleRef bundle = LLVMCreateOperandBundle(tag, strlen(tag), NULL, 0);
    LLVMValueRef mark = LLVMBuildCallWithOperandBundles(builder, LLVMGlobalGetValueType(callee),
                                                        callee, NULL, 0, &bundle, 1, "");
    LLVMDisposeOperandBundle(bundle);
    wc_add_attribute(mark, WC_FUNCTION_INDEX, "convergent", 0);
}

void wc_keep_in_step(LLVMValueRef function)
{
    if (!needs_lockstep(function))
        return;
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_needs_lockstep(instruction) || LLVMIsAtomic(instruction))
            build_mark(instruction);
}

void wc_drop_step_marks(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_calls_intrinsic(instruction, WC_STEP_MARK))
            LLVMInstructionEraseFromParent(instruction);
}
