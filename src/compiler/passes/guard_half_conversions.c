/* LLVM 22 has two bugs in converting an integer to a 16-bit float (docs/llvm.md). InstCombine loses
 * the overflow of `half`, and most code generators round twice on the way to `bfloat`. InstCombine
 * also makes such a conversion out of one to `float` or `double` that is narrowed later. Out: IR
 * that converts each wide integer to `float` or `double`, behind a fence, which costs nothing. */
#include "compiler/ir/vectors.h"
#include "compiler/passes/passes.h"

enum { FLOAT_DIGITS = 24 };

static bool is_narrow_float(LLVMTypeRef type)
{
    return wc_is_kind(wc_element_type(type), LLVMHalfTypeKind) ||
           wc_is_kind(wc_element_type(type), LLVMBFloatTypeKind);
}

static unsigned element_bits(LLVMValueRef value)
{
    return wc_int_bits(wc_element_type(LLVMTypeOf(value)));
}

/* Neither bug touches an integer of 16 bits. */
static bool needs_guard(LLVMValueRef instruction)
{
    LLVMUseRef use = LLVMGetFirstUse(instruction);
    return (LLVMIsASIToFPInst(instruction) || LLVMIsAUIToFPInst(instruction)) &&
           element_bits(LLVMGetOperand(instruction, 0)) > 16 && use &&
           (LLVMGetNextUse(use) || !wc_calls_intrinsic(LLVMGetUser(use), "llvm.arithmetic.fence"));
}

static LLVMValueRef number_like(LLVMBuilderRef builder, LLVMValueRef like, unsigned number)
{
    LLVMValueRef scalar = wc_int(element_bits(like), number);
    return wc_is_kind(LLVMTypeOf(like), LLVMVectorTypeKind)
               ? wc_build_splat(builder, scalar, wc_lane_count(like))
               : scalar;
}

/* Keeps the digits that a float holds, and sets the last if any other was set. The result converts
 * exactly, and then rounds to fewer digits as the original would. */
static LLVMValueRef round_to_odd(LLVMBuilderRef b, LLVMValueRef x, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef no = wc_int(1, false);
    LLVMValueRef size =
        is_signed ? wc_build_intrinsic(b, "llvm.abs", WC_TYPES(type), WC_VALUES(x, no)) : x;
    LLVMValueRef zeros =
        wc_build_intrinsic(b, "llvm.ctlz", WC_TYPES(type),
                           WC_VALUES(LLVMBuildOr(b, size, number_like(b, x, 1), ""), no));
    LLVMValueRef lost = LLVMBuildLShr(
        b, LLVMBuildLShr(b, LLVMConstAllOnes(type), number_like(b, x, FLOAT_DIGITS), ""), zeros,
        "");
    LLVMValueRef carry = LLVMBuildAdd(b, LLVMBuildAnd(b, x, lost, ""), lost, "");
    return LLVMBuildAnd(b, LLVMBuildOr(b, x, carry, ""), LLVMBuildNot(b, lost, ""), "");
}

static void guard(LLVMValueRef conversion)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(conversion);
    LLVMValueRef integer = LLVMGetOperand(conversion, 0);
    LLVMTypeRef result = LLVMTypeOf(conversion), wide = result;
    if (is_narrow_float(result)) {
        wide = LLVMFloatTypeInContext(wc_context());
        if (wc_is_kind(result, LLVMVectorTypeKind))
            wide = LLVMVectorType(wide, LLVMGetVectorSize(result));
    }
    /* What a float cannot hold overflows `half` however it is rounded. */
    if (wc_is_kind(wc_element_type(result), LLVMBFloatTypeKind) &&
        element_bits(integer) > FLOAT_DIGITS)
        integer = round_to_odd(builder, integer, LLVMIsASIToFPInst(conversion));
    LLVMValueRef real =
        LLVMBuildCast(builder, LLVMGetInstructionOpcode(conversion), integer, wide, "");
    real = wc_build_intrinsic(builder, "llvm.arithmetic.fence", WC_TYPES(wide), WC_VALUES(real));
    wc_replace(conversion, LLVMBuildFPCast(builder, real, result, ""));
}

bool wc_needs_half_guards(LLVMModuleRef module)
{
    bool has_narrow_float = false, converts = false;
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            has_narrow_float |= is_narrow_float(LLVMTypeOf(instruction));
            converts |= needs_guard(instruction);
        }
    return has_narrow_float && converts;
}

void wc_guard_half_conversions(LLVMModuleRef module)
{
    if (!wc_needs_half_guards(module))
        return;
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (needs_guard(instruction))
                guard(instruction);
}
