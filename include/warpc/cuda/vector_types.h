/* CUDA's short vectors, such as float4, and dim3. */
#ifndef WARPC_CUDA_VECTOR_TYPES_H
#define WARPC_CUDA_VECTOR_TYPES_H

#include "host_defines.h"

#define WARPC_EACH_VECTOR_(X)        \
    X(char, signed char)             \
    X(uchar, unsigned char)          \
    X(short, short)                  \
    X(ushort, unsigned short)        \
    X(int, int)                      \
    X(uint, unsigned)                \
    X(long, long)                    \
    X(ulong, unsigned long)          \
    X(longlong, long long)           \
    X(ulonglong, unsigned long long) \
    X(float, float)                  \
    X(double, double)

/* These also come in fours whose names give their alignment, such as double4_32a. */
#define WARPC_EACH_WIDE_VECTOR_(X)   \
    X(long, long)                    \
    X(ulong, unsigned long)          \
    X(longlong, long long)           \
    X(ulonglong, unsigned long long) \
    X(double, double)

#define WARPC_VECTOR_(name, alignment, ...)    \
    typedef struct __align__(alignment) name { \
        __VA_ARGS__;                           \
    } name;

#define WARPC_VECTORS_(name, type)                      \
    WARPC_VECTOR_(name##1, sizeof(type), type x)        \
    WARPC_VECTOR_(name##2, 2 * sizeof(type), type x, y) \
    WARPC_VECTOR_(name##3, sizeof(type), type x, y, z)  \
    WARPC_VECTOR_(name##4, sizeof(type) < 4 ? 4 * sizeof(type) : 16, type x, y, z, w)
WARPC_EACH_VECTOR_(WARPC_VECTORS_)
#undef WARPC_VECTORS_

#define WARPC_VECTORS_(name, type)                  \
    WARPC_VECTOR_(name##4_16a, 16, type x, y, z, w) \
    WARPC_VECTOR_(name##4_32a, 32, type x, y, z, w)
WARPC_EACH_WIDE_VECTOR_(WARPC_VECTORS_)
#undef WARPC_VECTORS_
#undef WARPC_VECTOR_

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    __host__ __device__ constexpr dim3(unsigned along_x = 1, unsigned along_y = 1,
                                       unsigned along_z = 1)
        : x(along_x), y(along_y), z(along_z)
    {
    }
    __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z)
    {
    }
    __host__ __device__ constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
#endif
} dim3;

#endif
