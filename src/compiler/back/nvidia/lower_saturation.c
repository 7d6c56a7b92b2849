/* LLVM guards a saturating conversion with three tests, though PTX's cvt saturates by itself. Every
 * cast from floating point in CUDA source is such a conversion. In: optimised IR. Out: the bare
 * instruction, for integers of 32 and 64 bits. */
#include "compiler/back/nvidia/nvidia.h"

static void lower(LLVMValueRef call, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    const unsigned bits = wc_int_bits(type);
    LLVMValueRef x = LLVMGetOperand(call, 0);
    const bool is_double = wc_is_kind(LLVMTypeOf(x), LLVMDoubleTypeKind);
    if ((bits != 32 && bits != 64) || !(is_double || wc_is_kind(LLVMTypeOf(x), LLVMFloatTypeKind)))
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    g_autofree char *name = g_strdup_printf("llvm.nvvm.%c2%s%s.rz", is_double ? 'd' : 'f',
                                            is_signed ? "" : "u", bits == 64 ? "ll" : "i");
    LLVMValueRef result = wc_build_intrinsic(builder, name, NULL, 0, WC_VALUES(x));
    /* With 64 bits on either side, cvt gives a NaN the top bit alone. */
    if (is_double || bits == 64)
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, x, x, ""),
                                 LLVMConstNull(type), result, "");
    wc_replace(call, result);
}

void wc_nvidia_lower_saturation(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            const bool is_signed = wc_calls_intrinsic(instruction, "llvm.fptosi.sat");
            if (is_signed || wc_calls_intrinsic(instruction, "llvm.fptoui.sat"))
                lower(instruction, is_signed);
        }
}
