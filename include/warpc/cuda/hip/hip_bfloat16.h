/* hip_bfloat16, HIP's older type for the upper half of a float. It is a number only by way of
 * float. */
#ifndef WARPC_HIP_BFLOAT16_H
#define WARPC_HIP_BFLOAT16_H

#include "../cuda_bf16.h"

struct hip_bfloat16 {
    unsigned short data;

#ifdef __cplusplus
    enum truncate_t { truncate };

    hip_bfloat16() = default;

    __host__ __device__ explicit hip_bfloat16(float x) : data(__float2bfloat16(x).__bits)
    {
    }

    __host__ __device__ hip_bfloat16(float x, truncate_t) : data(__float2bfloat16_rz(x).__bits)
    {
    }

    __host__ __device__ hip_bfloat16 &operator=(float x)
    {
        return *this = hip_bfloat16(x);
    }

    __host__ __device__ operator float() const
    {
        return __bfloat162float(__ushort_as_bfloat16(data));
    }

    WARPC_ANYWHERE_ hip_bfloat16 round_to_bfloat16(float x)
    {
        return hip_bfloat16(x);
    }

#define WARPC_OPERATOR_(symbol)                                                             \
    friend __host__ __device__ hip_bfloat16 operator symbol(hip_bfloat16 a, hip_bfloat16 b) \
    {                                                                                       \
        return hip_bfloat16((float)a symbol(float) b);                                      \
    }                                                                                       \
    friend __host__ __device__ hip_bfloat16 &operator symbol## =                            \
        (hip_bfloat16 & a, hip_bfloat16 b)                                                  \
    {                                                                                       \
        return a = a symbol b;                                                              \
    }
    WARPC_OPERATOR_(+)
    WARPC_OPERATOR_(-)
    WARPC_OPERATOR_(*)
    WARPC_OPERATOR_(/)
#undef WARPC_OPERATOR_

    __host__ __device__ hip_bfloat16 operator-() const
    {
        return hip_bfloat16(-(float)*this);
    }
#endif
};

#endif
