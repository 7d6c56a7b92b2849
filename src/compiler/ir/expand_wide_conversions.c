/* LLVM calls a run-time library for conversions between floating point and integers of 65 to 128
 * bits, but expands wider ones inline. So each goes through an integer that is wider still. */
#include "compiler/ir/passes.h"

enum { EXPANDED_BITS = 256 };

static bool is_wide(LLVMTypeRef type)
{
    return wc_int_bits(type) > 64 && wc_int_bits(type) <= 128;
}

/* The expansion knows only these two well. */
static LLVMTypeRef working_type(LLVMTypeRef type)
{
    return wc_is_kind(type, LLVMDoubleTypeKind) ? type : LLVMFloatTypeInContext(wc_context());
}

static void expand(LLVMValueRef conversion, LLVMOpcode opcode)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(conversion);
    LLVMValueRef value = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(conversion), expanded = wc_int_type(EXPANDED_BITS);
    if (is_wide(type)) {
        value = LLVMBuildFPCast(builder, value, working_type(LLVMTypeOf(value)), "");
        value = LLVMBuildTrunc(builder, LLVMBuildFPToSI(builder, value, expanded, ""), type, "");
    } else {
        value = LLVMBuildIntCast2(builder, value, expanded, opcode == LLVMSIToFP, "");
        value = LLVMBuildFPCast(builder, LLVMBuildSIToFP(builder, value, working_type(type), ""),
                                type, "");
    }
    wc_replace(conversion, value);
}

void wc_expand_wide_conversions(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            bool to_wide =
                (opcode == LLVMFPToSI || opcode == LLVMFPToUI) && is_wide(LLVMTypeOf(instruction));
            bool from_wide = (opcode == LLVMSIToFP || opcode == LLVMUIToFP) &&
                             is_wide(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
            if (to_wide || from_wide)
                expand(instruction, opcode);
        }
}
