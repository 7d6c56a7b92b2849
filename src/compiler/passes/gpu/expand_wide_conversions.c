/* LLVM calls a run-time library, which GPUs lack, for conversions between floating point and
 * integers of more than 64 bits. Out: the same conversions, by way of 64-bit integers. */
#include "compiler/passes/passes.h"

enum { FRACTION_BITS = 52, EXPONENT_MASK = 0x7ff, EXPONENT_BIAS = 1023 };

static LLVMValueRef build_binary(LLVMBuilderRef builder, const char *intrinsic, LLVMValueRef a,
                                 LLVMValueRef b)
{
    return wc_build_intrinsic(builder, intrinsic, WC_TYPES(LLVMTypeOf(a)), WC_VALUES(a, b));
}

static LLVMValueRef is_negative(LLVMBuilderRef builder, LLVMValueRef number)
{
    return LLVMBuildICmp(builder, LLVMIntSLT, number, LLVMConstNull(LLVMTypeOf(number)), "");
}

/* The top 64 bits round as the whole number does, if their last says whether any below is set. */
static LLVMValueRef from_unsigned(LLVMBuilderRef b, LLVMValueRef number, LLVMTypeRef type)
{
    unsigned bits = wc_int_bits(LLVMTypeOf(number));
    LLVMTypeRef word = wc_int_type(64), real = LLVMDoubleTypeInContext(wc_context());
    LLVMValueRef shift = build_binary(b, "llvm.usub.sat", wc_int(bits, bits - 64),
                                      build_binary(b, "llvm.ctlz", number, wc_int(1, false)));
    LLVMValueRef top = LLVMBuildLShr(b, number, shift, "");
    LLVMValueRef is_inexact =
        LLVMBuildICmp(b, LLVMIntNE, LLVMBuildShl(b, top, shift, ""), number, "");
    top = LLVMBuildOr(b, LLVMBuildTrunc(b, top, word, ""), LLVMBuildZExt(b, is_inexact, word, ""),
                      "");
    LLVMValueRef exponent = build_binary(
        b, "llvm.umin", wc_int(64, EXPONENT_MASK),
        LLVMBuildAdd(b, LLVMBuildTrunc(b, shift, word, ""), wc_int(64, EXPONENT_BIAS), ""));
    LLVMValueRef scale =
        LLVMBuildBitCast(b, LLVMBuildShl(b, exponent, wc_int(64, FRACTION_BITS), ""), real, "");
    LLVMValueRef rounded = LLVMBuildFPCast(b, LLVMBuildUIToFP(b, top, type, ""), real, "");
    return LLVMBuildFPCast(b, LLVMBuildFMul(b, rounded, scale, ""), type, "");
}

static LLVMValueRef from_signed(LLVMBuilderRef b, LLVMValueRef number, LLVMTypeRef type)
{
    LLVMValueRef size =
        from_unsigned(b, build_binary(b, "llvm.abs", number, wc_int(1, false)), type);
    return LLVMBuildSelect(b, is_negative(b, number), LLVMBuildFNeg(b, size, ""), size, "");
}

static LLVMValueRef to_integer(LLVMBuilderRef b, LLVMValueRef value, LLVMTypeRef type)
{
    const uint64_t leading_one = UINT64_C(1) << FRACTION_BITS;
    LLVMValueRef bits =
        LLVMBuildBitCast(b, LLVMBuildFPCast(b, value, LLVMDoubleTypeInContext(wc_context()), ""),
                         wc_int_type(64), "");
    LLVMValueRef exponent = LLVMBuildAnd(b, LLVMBuildLShr(b, bits, wc_int(64, FRACTION_BITS), ""),
                                         wc_int(64, EXPONENT_MASK), "");
    LLVMValueRef digits = LLVMBuildOr(b, LLVMBuildAnd(b, bits, wc_int(64, leading_one - 1), ""),
                                      wc_int(64, leading_one), "");
    LLVMValueRef whole = wc_int(64, EXPONENT_BIAS + FRACTION_BITS);
    LLVMValueRef down = build_binary(b, "llvm.umin", wc_int(64, 63),
                                     build_binary(b, "llvm.usub.sat", whole, exponent));
    LLVMValueRef up = build_binary(b, "llvm.usub.sat", exponent, whole);
    LLVMValueRef size =
        LLVMBuildShl(b, LLVMBuildZExt(b, LLVMBuildLShr(b, digits, down, ""), type, ""),
                     LLVMBuildZExt(b, up, type, ""), "");
    return LLVMBuildSelect(b, is_negative(b, bits), LLVMBuildNeg(b, size, ""), size, "");
}

typedef LLVMValueRef converter(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type);

static void expand(LLVMValueRef conversion, converter *convert)
{
    LLVMValueRef value = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(conversion), element = wc_element_type(type);
    if (MAX(wc_int_bits(element), wc_int_bits(wc_element_type(LLVMTypeOf(value)))) <= 64)
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(conversion);
    LLVMValueRef result = type == element ? convert(builder, value, type) : LLVMGetPoison(type);
    for (unsigned i = 0; type != element && i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane = LLVMBuildExtractElement(builder, value, wc_int(32, i), "");
        result = LLVMBuildInsertElement(builder, result, convert(builder, lane, element),
                                        wc_int(32, i), "");
    }
    wc_replace(conversion, result);
}

void wc_expand_wide_conversions(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
                expand(instruction, to_integer);
            else if (opcode == LLVMSIToFP || opcode == LLVMUIToFP)
                expand(instruction, opcode == LLVMSIToFP ? from_signed : from_unsigned);
        }
}
