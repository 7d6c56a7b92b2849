/* The integer intrinsics. */
#ifndef WARPC_CUDA_DEVICE_INTEGERS_H
#define WARPC_CUDA_DEVICE_INTEGERS_H

#include "../vector_types.h"

extern "C" {
__device__ int __warpc_dot4(unsigned a, unsigned b, int sum) noexcept __asm__("warpc_dot4");
__device__ unsigned __warpc_dot4_unsigned(unsigned a, unsigned b, unsigned sum) noexcept
    __asm__("warpc_dot4_unsigned");
__device__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) noexcept
    __asm__("warpc_byte_permute");
}

#define WARPC_INTEGER_(Result, name, parameters, value) \
    WARPC_ON_DEVICE_ Result name parameters             \
    {                                                   \
        return (Result)(value);                         \
    }

/* clang-format off */
WARPC_INTEGER_(unsigned, __brev, (unsigned x), __builtin_bitreverse32(x))
WARPC_INTEGER_(unsigned long long, __brevll, (unsigned long long x), __builtin_bitreverse64(x))
WARPC_INTEGER_(int, __clz, (int x), __builtin_clzg((unsigned)x, 32))
WARPC_INTEGER_(int, __clzll, (long long x), __builtin_clzg((unsigned long long)x, 64))
WARPC_INTEGER_(int, __ffs, (int x), __builtin_ffs(x))
WARPC_INTEGER_(int, __ffsll, (long long x), __builtin_ffsll(x))
WARPC_INTEGER_(int, __popc, (unsigned x), __builtin_popcount(x))
WARPC_INTEGER_(int, __popcll, (unsigned long long x), __builtin_popcountll(x))
WARPC_INTEGER_(unsigned short, __nv_bswap16, (unsigned short x), __builtin_bswap16(x))
WARPC_INTEGER_(unsigned, __nv_bswap32, (unsigned x), __builtin_bswap32(x))
WARPC_INTEGER_(unsigned long long, __nv_bswap64, (unsigned long long x), __builtin_bswap64(x))

WARPC_INTEGER_(int, __mul24, (int a, int b),
               (long)((int)((unsigned)a << 8) >> 8) * ((int)((unsigned)b << 8) >> 8))
WARPC_INTEGER_(unsigned, __umul24, (unsigned a, unsigned b), (a & 0xffffff) * (b & 0xffffff))
WARPC_INTEGER_(int, __mulhi, (int a, int b), (long)a * b >> 32)
WARPC_INTEGER_(unsigned, __umulhi, (unsigned a, unsigned b), (unsigned long)a * b >> 32)
WARPC_INTEGER_(long long, __mul64hi, (long long a, long long b), (__int128_t)a * b >> 64)
WARPC_INTEGER_(unsigned long long, __umul64hi, (unsigned long long a, unsigned long long b),
               (__uint128_t)a * b >> 64)

WARPC_INTEGER_(int, __hadd, (int a, int b), ((long)a + b) >> 1)
WARPC_INTEGER_(int, __rhadd, (int a, int b), ((long)a + b + 1) >> 1)
WARPC_INTEGER_(unsigned, __uhadd, (unsigned a, unsigned b), ((long)a + b) >> 1)
WARPC_INTEGER_(unsigned, __urhadd, (unsigned a, unsigned b), ((long)a + b + 1) >> 1)
WARPC_INTEGER_(unsigned, __sad, (int a, int b, unsigned sum), a < b ? sum + b - a : sum + a - b)
WARPC_INTEGER_(unsigned, __usad, (unsigned a, unsigned b, unsigned sum),
               a < b ? sum + b - a : sum + a - b)

WARPC_INTEGER_(unsigned, __funnelshift_l, (unsigned low, unsigned high, unsigned shift),
               __builtin_elementwise_fshl(high, low, shift))
WARPC_INTEGER_(unsigned, __funnelshift_r, (unsigned low, unsigned high, unsigned shift),
               __builtin_elementwise_fshr(high, low, shift))
WARPC_INTEGER_(unsigned, __funnelshift_lc, (unsigned low, unsigned high, unsigned shift),
               shift < 32 ? __funnelshift_l(low, high, shift) : low)
WARPC_INTEGER_(unsigned, __funnelshift_rc, (unsigned low, unsigned high, unsigned shift),
               shift < 32 ? __funnelshift_r(low, high, shift) : high)

WARPC_INTEGER_(int, __dp4a, (int a, int b, int sum), __warpc_dot4(a, b, sum))
WARPC_INTEGER_(unsigned, __dp4a, (unsigned a, unsigned b, unsigned sum),
               __warpc_dot4_unsigned(a, b, sum))
WARPC_INTEGER_(int, __dp4a, (char4 a, char4 b, int sum),
               __dp4a(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), sum))
WARPC_INTEGER_(unsigned, __dp4a, (uchar4 a, uchar4 b, unsigned sum),
               __dp4a(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), sum))

#define WARPC_DOT2_(name, first, second, Word, Halves, Bytes)                               \
    WARPC_INTEGER_(Word, name, (Halves a, Bytes b, Word sum),                               \
                   (unsigned)sum + (a.x * b.first) + (a.y * b.second))                      \
    WARPC_INTEGER_(Word, name, (Word a, Word b, Word sum),                                  \
                   name(__builtin_bit_cast(Halves, a), __builtin_bit_cast(Bytes, b), sum))
WARPC_DOT2_(__dp2a_lo, x, y, int, short2, char4)
WARPC_DOT2_(__dp2a_hi, z, w, int, short2, char4)
WARPC_DOT2_(__dp2a_lo, x, y, unsigned, ushort2, uchar4)
WARPC_DOT2_(__dp2a_hi, z, w, unsigned, ushort2, uchar4)
/* clang-format on */

#undef WARPC_DOT2_
#undef WARPC_INTEGER_

/* The position of the nth set bit from `base`, upwards or, for a negative n, downwards. */
WARPC_ON_DEVICE_ unsigned __fns(unsigned bits, unsigned base, int nth)
{
    if (!nth)
        return base < 32 && bits >> base & 1 ? base : ~0U;
    const int step = nth < 0 ? -1 : 1;
    for (unsigned at = base; at < 32; at += step)
        if (bits >> at & 1 && !(nth -= step))
            return at;
    return ~0U;
}

#endif
