/* The functions that AMD's transcendental unit approximates. It flushes subnormal numbers. */
#include "maths.h"

float gcn_cos(float turns) __asm__("llvm.amdgcn.cos.f32");
float gcn_sin(float turns) __asm__("llvm.amdgcn.sin.f32");
float gcn_exp2(float) __asm__("llvm.amdgcn.exp2.f32");
float gcn_log2(float) __asm__("llvm.amdgcn.log.f32");
float gcn_reciprocal(float) __asm__("llvm.amdgcn.rcp.f32");
float gcn_rsqrt(float) __asm__("llvm.amdgcn.rsq.f32");
float gcn_sqrt(float) __asm__("llvm.amdgcn.sqrt.f32");

FORWARD(wc_warpc_fast_exp2f, gcn_exp2)
FORWARD(wc_warpc_fast_log2f, gcn_log2)
FORWARD(wc_warpc_fast_rsqrtf, gcn_rsqrt)
FORWARD(wc_warpc_fast_sqrtf, gcn_sqrt)

float wc_warpc_fast_cosf(float x)
{
    return gcn_cos(x * (float)(0.5 / PI));
}

float wc_warpc_fast_sinf(float x)
{
    return gcn_sin(x * (float)(0.5 / PI));
}

float wc_warpc_fast_divf(float x, float y)
{
    return x * gcn_reciprocal(y);
}

float wc_warpc_rsqrtf(float x)
{
    bool is_tiny = x < FLT_MIN;
    return gcn_rsqrt(x * (is_tiny ? 0x1p24f : 1)) * (is_tiny ? 0x1p12f : 1);
}
