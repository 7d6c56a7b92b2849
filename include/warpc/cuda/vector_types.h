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

/* HIP's vectors have constructors, and one number fills every element. They stay trivial to copy,
 * so they are passed as CUDA's are. */
#if defined __cplusplus && (defined __HIPCC__ || defined __HIP_PLATFORM_AMD__)
#define WARPC_CONSTRUCTOR_(name, parameters, ...)                             \
    __host__ __device__ WARPC_INLINE_ constexpr name parameters : __VA_ARGS__ \
    {                                                                         \
    }
#define WARPC_ONE_(name, type) \
    name() = default;          \
    WARPC_CONSTRUCTOR_(name, (type a), x(a))
#define WARPC_TWO_(name, type)                              \
    name() = default;                                       \
    explicit WARPC_CONSTRUCTOR_(name, (type a), x(a), y(a)) \
        WARPC_CONSTRUCTOR_(name, (type a, type b), x(a), y(b))
#define WARPC_THREE_(name, type)                                  \
    name() = default;                                             \
    explicit WARPC_CONSTRUCTOR_(name, (type a), x(a), y(a), z(a)) \
        WARPC_CONSTRUCTOR_(name, (type a, type b, type c = 0), x(a), y(b), z(c))
#define WARPC_FOUR_(name, type)                                         \
    name() = default;                                                   \
    explicit WARPC_CONSTRUCTOR_(name, (type a), x(a), y(a), z(a), w(a)) \
        WARPC_CONSTRUCTOR_(name, (type a, type b, type c = 0, type d = 0), x(a), y(b), z(c), w(d))
#define WARPC_CONSTRUCTORS_(length, name, type) length(name, type)
#else
#define WARPC_CONSTRUCTORS_(length, name, type)
#endif

#define WARPC_VECTOR_(name, alignment, length, type, ...) \
    typedef struct __align__(alignment) name {            \
        type __VA_ARGS__;                                 \
        WARPC_CONSTRUCTORS_(length, name, type)           \
    } name;

#define WARPC_VECTORS_(name, type)                                    \
    WARPC_VECTOR_(name##1, sizeof(type), WARPC_ONE_, type, x)         \
    WARPC_VECTOR_(name##2, 2 * sizeof(type), WARPC_TWO_, type, x, y)  \
    WARPC_VECTOR_(name##3, sizeof(type), WARPC_THREE_, type, x, y, z) \
    WARPC_VECTOR_(name##4, sizeof(type) < 4 ? 4 * sizeof(type) : 16, WARPC_FOUR_, type, x, y, z, w)
WARPC_EACH_VECTOR_(WARPC_VECTORS_)
#undef WARPC_VECTORS_

#define WARPC_VECTORS_(name, type)                                \
    WARPC_VECTOR_(name##4_16a, 16, WARPC_FOUR_, type, x, y, z, w) \
    WARPC_VECTOR_(name##4_32a, 32, WARPC_FOUR_, type, x, y, z, w)
WARPC_EACH_WIDE_VECTOR_(WARPC_VECTORS_)
#undef WARPC_VECTORS_
#undef WARPC_VECTOR_
#undef WARPC_CONSTRUCTORS_
#undef WARPC_FOUR_
#undef WARPC_THREE_
#undef WARPC_TWO_
#undef WARPC_ONE_
#undef WARPC_CONSTRUCTOR_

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
