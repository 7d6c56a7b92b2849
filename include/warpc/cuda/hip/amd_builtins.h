/* Those of clang's builtins for AMD's GPUs that any device can carry out. __has_builtin() denies
 * them, so a program that asks takes its portable path. */
#ifndef WARPC_HIP_AMD_BUILTINS_H
#define WARPC_HIP_AMD_BUILTINS_H

#include "amd_lanes.h"

#define WARPC_BUILTIN_(Result, name, parameters, value)        \
    WARPC_ON_DEVICE_ Result __builtin_amdgcn_##name parameters \
    {                                                          \
        return (Result)(value);                                \
    }

/* clang-format off */
#define WARPC_ALONG_(axis)                                                    \
    WARPC_BUILTIN_(unsigned, workitem_id_##axis, (), threadIdx.axis)          \
    WARPC_BUILTIN_(unsigned, workgroup_id_##axis, (), blockIdx.axis)          \
    WARPC_BUILTIN_(unsigned short, workgroup_size_##axis, (), blockDim.axis)  \
    WARPC_BUILTIN_(unsigned, grid_size_##axis, (), gridDim.axis * blockDim.axis)
WARPC_ALONG_(x)
WARPC_ALONG_(y)
WARPC_ALONG_(z)
#undef WARPC_ALONG_

WARPC_BUILTIN_(void, s_barrier, (), __syncthreads())
WARPC_BUILTIN_(void, s_waitcnt, (int), __threadfence_block())
/* The scopes are "", "agent", and the smaller "workgroup", "wavefront" and "singlethread". */
WARPC_BUILTIN_(void, fence, (int, const char *scope, const char * = "", const char * = ""),
               *scope == 'w' || *scope == 's' ? __threadfence_block()
               : *scope == 'a'                ? __threadfence()
                                              : __threadfence_system())
WARPC_BUILTIN_(unsigned long, s_memtime, (), clock64())

/* Advice to the scheduler. */
WARPC_BUILTIN_(void, s_sleep, (int), 0)
WARPC_BUILTIN_(void, s_setprio, (short), 0)
WARPC_BUILTIN_(void, sched_barrier, (int), 0)
WARPC_BUILTIN_(void, sched_group_barrier, (int, int, int), 0)
WARPC_BUILTIN_(void, iglp_opt, (int), 0)

/* The hardware approximates these. Its logarithm is binary, and its angles are in turns. */
WARPC_BUILTIN_(float, rcpf, (float x), 1 / x)
WARPC_BUILTIN_(double, rcp, (double x), 1 / x)
WARPC_BUILTIN_(float, rsqf, (float x), rsqrtf(x))
WARPC_BUILTIN_(double, rsq, (double x), rsqrt(x))
WARPC_BUILTIN_(float, sqrtf, (float x), sqrtf(x))
WARPC_BUILTIN_(double, sqrt, (double x), sqrt(x))
WARPC_BUILTIN_(float, exp2f, (float x), exp2f(x))
WARPC_BUILTIN_(float, logf, (float x), log2f(x))
WARPC_BUILTIN_(float, sinf, (float x), sinpif(2 * x))
WARPC_BUILTIN_(float, cosf, (float x), cospif(2 * x))

WARPC_BUILTIN_(float, ldexpf, (float x, int exponent), ldexpf(x, exponent))
WARPC_BUILTIN_(float, fractf, (float x), x - floorf(x) == 1 ? 1 - __FLT_EPSILON__ / 2 : x - floorf(x))
WARPC_BUILTIN_(float, fmed3f, (float a, float b, float c),
               a != a || b != b || c != c ? fminf(fminf(a, b), c)
                                          : fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)))

WARPC_BUILTIN_(unsigned, alignbit, (unsigned high, unsigned low, unsigned shift),
               __funnelshift_r(low, high, shift))
WARPC_BUILTIN_(unsigned, alignbyte, (unsigned high, unsigned low, unsigned shift),
               __funnelshift_r(low, high, 8 * shift))
WARPC_BUILTIN_(unsigned, ubfe, (unsigned x, unsigned first, unsigned count),
               x >> first % 32 & ((1U << count % 32) - 1))
WARPC_BUILTIN_(unsigned, sbfe, (int x, unsigned first, unsigned count),
               count % 32 ? (int)((unsigned)(x >> first % 32) << -count % 32) >> -count % 32 : 0)
/* clang-format on */

/* A choice from 8 to 11 repeats the sign of byte 1, 3, 5 or 7. 12 gives zeros, and more gives ones.
 */
WARPC_ON_DEVICE_ unsigned __builtin_amdgcn_perm(unsigned high, unsigned low, unsigned choices)
{
    const unsigned long bytes = (unsigned long)high << 32 | low;
    unsigned result = 0;
#pragma unroll
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const unsigned choice = choices >> shift & 0xff;
        const unsigned char byte = choice < 8    ? bytes >> 8 * choice
                                   : choice < 12 ? -(bytes >> (16 * (choice - 8) + 15) & 1)
                                                 : -(choice > 12);
        result |= (unsigned)byte << shift;
    }
    return result;
}

WARPC_ON_DEVICE_ int __builtin_amdgcn_sdot4(int a, int b, int sum, bool clamps)
{
    return clamps ? __builtin_elementwise_add_sat(__dp4a(a, b, 0), sum) : __dp4a(a, b, sum);
}

WARPC_ON_DEVICE_ unsigned __builtin_amdgcn_udot4(unsigned a, unsigned b, unsigned sum, bool clamps)
{
    return clamps ? __builtin_elementwise_add_sat(__dp4a(a, b, 0U), sum) : __dp4a(a, b, sum);
}

WARPC_ON_DEVICE_ int __builtin_amdgcn_sudot4(bool a_is_signed, int a, bool b_is_signed, int b,
                                             int sum, bool clamps)
{
    if (a_is_signed && b_is_signed)
        return __builtin_amdgcn_sdot4(a, b, sum, clamps);
    int products = 0;
#pragma unroll
    for (unsigned shift = 0; shift < 32; shift += 8)
        products += (a_is_signed ? (signed char)(a >> shift) : a >> shift & 0xff) *
                    (b_is_signed ? (signed char)(b >> shift) : b >> shift & 0xff);
    return clamps ? __builtin_elementwise_add_sat(products, sum) : (int)((unsigned)products + sum);
}

#undef WARPC_BUILTIN_

#endif
