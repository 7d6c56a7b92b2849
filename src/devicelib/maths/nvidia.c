/* The functions that NVIDIA's special function unit approximates. */
#include "maths.h"

#define INSTRUCTION(name, intrinsic)                         \
    float ptx_##name(float) __asm__("llvm.nvvm." intrinsic); \
    float wc_##name(float x)                                 \
    {                                                        \
        return ptx_##name(x);                                \
    }
INSTRUCTION(warpc_fast_cosf, "cos.approx.f")
INSTRUCTION(warpc_fast_exp2f, "ex2.approx.f32")
INSTRUCTION(warpc_fast_log2f, "lg2.approx.f")
INSTRUCTION(warpc_fast_rsqrtf, "rsqrt.approx.ftz.f")
INSTRUCTION(warpc_fast_sinf, "sin.approx.f")
INSTRUCTION(warpc_fast_sqrtf, "sqrt.approx.f")
INSTRUCTION(warpc_rsqrtf, "rsqrt.approx.f")

float ptx_divide(float, float) __asm__("llvm.nvvm.div.approx.f");

float wc_warpc_fast_divf(float x, float y)
{
    return ptx_divide(x, y);
}
