/* The functions that NVIDIA's special function unit approximates. */
#include "maths.h"

float ptx_cos(float) __asm__("llvm.nvvm.cos.approx.f");
float ptx_sin(float) __asm__("llvm.nvvm.sin.approx.f");
float ptx_divide(float, float) __asm__("llvm.nvvm.div.approx.f");
float ptx_exp2(float) __asm__("llvm.nvvm.ex2.approx.f32");
float ptx_log2(float) __asm__("llvm.nvvm.lg2.approx.f");
float ptx_rsqrt(float) __asm__("llvm.nvvm.rsqrt.approx.f");
float ptx_rsqrt_flushing(float) __asm__("llvm.nvvm.rsqrt.approx.ftz.f");
float ptx_sqrt(float) __asm__("llvm.nvvm.sqrt.approx.f");

FORWARD(wc_exp2f, ptx_exp2)
FORWARD(wc_warpc_fast_cosf, ptx_cos)
FORWARD(wc_warpc_fast_exp2f, ptx_exp2)
FORWARD(wc_warpc_fast_log2f, ptx_log2)
FORWARD(wc_warpc_fast_rsqrtf, ptx_rsqrt_flushing)
FORWARD(wc_warpc_fast_sinf, ptx_sin)
FORWARD(wc_warpc_fast_sqrtf, ptx_sqrt)
FORWARD(wc_warpc_rsqrtf, ptx_rsqrt)

float wc_warpc_fast_divf(float x, float y)
{
    return ptx_divide(x, y);
}
