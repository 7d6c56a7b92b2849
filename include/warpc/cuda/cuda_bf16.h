/* __nv_bfloat16, which is the upper half of a float, and __nv_bfloat162, a pair of them. */
#ifndef WARPC_CUDA_BF16_H
#define WARPC_CUDA_BF16_H

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) __nv_bfloat162_raw {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus

#define WARPC_SMALL_ __nv_bfloat16
#define WARPC_SMALL_RAW_ __nv_bfloat16_raw
#define WARPC_PAIR_ __nv_bfloat162
#define WARPC_PAIR_RAW_ __nv_bfloat162_raw
#define WARPC_NAMED_(before, after) before##bfloat16##after
#define WARPC_NATIVE_ __bf16
#define WARPC_FRACTION_BITS_ 7
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define WARPC_WITH_CONVERSIONS_
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define WARPC_WITH_OPERATORS_
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define WARPC_WITH_PAIR_OPERATORS_
#endif
#include "small_floats/format.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif

#endif
