/* clang saturates a cast from floating point at the limits of its own type. nvcc's code saturates
 * at 32 bits and keeps the low ones, so (unsigned char)300.0f is 44, as on the host. In: the
 * device's side. Out: nvcc's casts. */
#include "compiler/front/cuda/steps.h"

static void widen(LLVMValueRef call, const char *intrinsic)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMValueRef word = wc_build_intrinsic(builder, intrinsic,
                                           WC_TYPES(wc_int_type(32), LLVMTypeOf(x)), WC_VALUES(x));
    wc_replace(call, LLVMBuildTrunc(builder, word, LLVMTypeOf(call), ""));
}

void wc_wrap_narrow_casts(LLVMModuleRef module)
{
    static const char *const casts[] = {"llvm.fptosi.sat", "llvm.fptoui.sat"};
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            const unsigned bits = wc_int_bits(LLVMTypeOf(instruction));
            const char *cast = casts[wc_calls_intrinsic(instruction, casts[1])];
            if (bits && bits < 32 && wc_calls_intrinsic(instruction, cast))
                widen(instruction, cast);
        }
}
