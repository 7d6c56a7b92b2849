/* LLVM 22 takes a conversion for exact if the integer has few significant bits, and then widens
 * `(_Float16)(x << 27)` to a finite float. Clamping changes no result, since 65535 already rounds
 * to infinity, and it leaves no such integer out of range. */
#include "compiler/ir/vectors.h"
#include "compiler/passes/passes.h"

enum { LIMIT = 65535 };

static void clamp(LLVMValueRef conversion, const char *intrinsic, int64_t limit)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(conversion);
    LLVMValueRef value = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef bound =
        LLVMBuildIntCast2(builder, wc_int(64, limit), wc_element_type(type), true, "");
    if (wc_is_kind(type, LLVMVectorTypeKind))
        bound = wc_build_splat(builder, bound, wc_lane_count(value));
    LLVMSetOperand(conversion, 0,
                   wc_build_intrinsic(builder, intrinsic, WC_TYPES(type), WC_VALUES(value, bound)));
}

void wc_clamp_half_conversions(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            bool is_signed = LLVMIsASIToFPInst(instruction);
            if ((!is_signed && !LLVMIsAUIToFPInst(instruction)) ||
                !wc_is_kind(wc_element_type(LLVMTypeOf(instruction)), LLVMHalfTypeKind) ||
                wc_int_bits(wc_element_type(LLVMTypeOf(LLVMGetOperand(instruction, 0)))) <= 16)
                continue;
            clamp(instruction, is_signed ? "llvm.smin" : "llvm.umin", LIMIT);
            if (is_signed)
                clamp(instruction, "llvm.smax", -LIMIT);
        }
}
