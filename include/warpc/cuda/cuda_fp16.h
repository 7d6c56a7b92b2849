/* __half, IEEE 754's 16-bit format, and __half2, a pair of them. */
#ifndef WARPC_CUDA_FP16_H
#define WARPC_CUDA_FP16_H

#include "vector_types.h"

typedef struct __align__(2) __half_raw {
    unsigned short x;
} __half_raw;

typedef struct __align__(4) __half2_raw {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

#define WARPC_SMALL_ __half
#define WARPC_SMALL_RAW_ __half_raw
#define WARPC_PAIR_ __half2
#define WARPC_PAIR_RAW_ __half2_raw
#define WARPC_NAMED_(before, after) before##half##after
#define WARPC_NATIVE_ _Float16
#define WARPC_FRACTION_BITS_ 10
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define WARPC_WITH_CONVERSIONS_
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define WARPC_WITH_OPERATORS_
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define WARPC_WITH_PAIR_OPERATORS_
#endif
#include "small_floats/format.h"

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif

#endif
