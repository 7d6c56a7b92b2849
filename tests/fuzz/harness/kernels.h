/* What generated kernels may use. With -DON_HOST they are plain C that needs nothing of warpc. */
#ifndef FUZZ_KERNELS_H
#define FUZZ_KERNELS_H

#include "memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

typedef __int128 i128;
typedef unsigned __int128 u128;
typedef _Float16 f16;

/* gcc 12 has no __bf16 and no _BitInt, so the judge computes their values in wider types. */
#ifdef ON_HOST
#include "judge.h"
#define BF16(x) judge_round_to_bf16(x)
#define BITS(count, x) ((u128)(x) << (128 - (count)) >> (128 - (count)))
#define SIGNED_BITS(count, x) ((i128)((u128)(x) << (128 - (count))) >> (128 - (count)))
#define STEP() judge_step()
#else
#include <warpc.h>
#define BF16(x) ((__bf16)(x))
#define BITS(count, x) ((unsigned _BitInt(count))(x))
#define SIGNED_BITS(count, x) ((_BitInt(count))(x))
#define STEP() ((void)0)
#endif

#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define TABLE(type) ((const type *)noise)
#define GUARDED(table, size, index) ((u64)(index) < (size) ? (table)[index] : 0)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* An id or a size over all three dimensions. */
#define LINEAR(id, size) (id(0) + size(0) * (id(1) + size(1) * id(2)))
#define VOLUME(size) (size(0) * size(1) * size(2))

/* Whether a shuffle from this lane of the group has a defined result. */
#define HAS_SOURCE(lane, width) \
    ((warpc_ballot(1, width) >> ((lane) & 63) & 1) | ((u64)(lane) >= (width)))

static inline u32 from_u64(u64 x)
{
    return (u32)x + (u32)(x >> 32) * 3;
}

static inline u32 from_u128(u128 x)
{
    return from_u64((u64)x + (u64)(x >> 64) * 5);
}

/* Devices may differ in a NaN's bits. */
static inline u32 from_f32(f32 x)
{
    const union {
        f32 real;
        u32 bits;
    } both = {x};
    return isnan(x) ? 1 : both.bits;
}

static inline u32 from_f64(f64 x)
{
    u64 bits;
    memcpy(&bits, &x, sizeof bits);
    return isnan(x) ? 1 : from_u64(bits);
}

static inline i32 to_i32(f64 x)
{
    return fabs(x) < 2e9 ? (i32)x : -1;
}

static inline u32 to_u32(f64 x)
{
    return x > -1 && x < 4e9 ? (u32)x : 1;
}

static inline i64 to_i64(f64 x)
{
    return fabs(x) < 9e18 ? (i64)x : -1;
}

static inline u64 to_u64(f64 x)
{
    return x > -1 && x < 18e18 ? (u64)x : 1;
}

static inline u32 scramble(u32 x)
{
    return (x ^ x >> 3) * x;
}

#endif
