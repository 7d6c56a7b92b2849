#include "compiler/ir/opaque.h"

#include <string.h>

enum { MAX_STEPS = 6 }; /* as far as the code generators' own searches go */

static LLVMTypeRef with_element(LLVMTypeRef shape, LLVMTypeRef element)
{
    return wc_is_kind(shape, LLVMVectorTypeKind) ? LLVMVectorType(element, LLVMGetVectorSize(shape))
                                                 : element;
}

LLVMValueRef wc_build_opaque_zero(LLVMBuilderRef builder, LLVMTypeRef type)
{
    static const char constraints[] = "=r,0";
    LLVMTypeRef element = wc_element_type(type);
    LLVMTypeRef word = wc_int_type(wc_int_bits(element) > 32 ? 64 : 32);
    LLVMTypeRef signature = LLVMFunctionType(word, &word, 1, false);
    LLVMValueRef assembly = LLVMGetInlineAsm(signature, "", 0, constraints, strlen(constraints),
                                             false, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call =
        LLVMBuildCall2(builder, signature, assembly, (LLVMValueRef[]){LLVMConstNull(word)}, 1, "");
    /* So that it leaves loops, and a function needs only one. */
    wc_add_attribute(call, WC_FUNCTION_INDEX, "memory", 0);
    wc_add_attribute(call, WC_FUNCTION_INDEX, "nounwind", 0);
    wc_add_attribute(call, WC_FUNCTION_INDEX, "willreturn", 0);
    LLVMValueRef zero = LLVMBuildTruncOrBitCast(builder, call, element, "");
    if (type == element)
        return zero;
    LLVMValueRef first =
        LLVMBuildInsertElement(builder, LLVMGetPoison(type), zero, wc_int(32, 0), "");
    return LLVMBuildShuffleVector(builder, first, LLVMGetPoison(type),
                                  LLVMConstNull(with_element(type, wc_int_type(32))), "");
}

static LLVMValueRef build_hidden(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(wc_builder_module(builder));
    LLVMTypeRef bits = with_element(
        type, wc_int_type((unsigned)LLVMSizeOfTypeInBits(layout, wc_element_type(type))));
    LLVMValueRef hidden = LLVMBuildXor(builder, LLVMBuildBitCast(builder, value, bits, ""),
                                       wc_build_opaque_zero(builder, bits), "");
    return LLVMBuildBitCast(builder, hidden, type, "");
}

void wc_hide_operand(LLVMValueRef instruction, unsigned index)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    LLVMSetOperand(instruction, index, build_hidden(builder, LLVMGetOperand(instruction, index)));
}

void wc_hide_result(LLVMValueRef instruction)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilder(builder, copy);
    wc_replace(instruction, build_hidden(builder, copy));
}

static bool flows_to(LLVMValueRef value, bool (*is_step)(LLVMValueRef),
                     bool (*is_goal)(LLVMValueRef), unsigned steps_left)
{
    WC_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_goal(user) ||
            (steps_left && is_step(user) && flows_to(user, is_step, is_goal, steps_left - 1)))
            return true;
    }
    return false;
}

bool wc_flows_to(LLVMValueRef value, bool (*is_step)(LLVMValueRef), bool (*is_goal)(LLVMValueRef))
{
    return flows_to(value, is_step, is_goal, MAX_STEPS);
}
