/* threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#ifndef WARPC_CUDA_DEVICE_LAUNCH_PARAMETERS_H
#define WARPC_CUDA_DEVICE_LAUNCH_PARAMETERS_H

#include "vector_types.h"

#ifdef __CUDA__

#include "device/operations.h"

/* Programs name variables of their own blockDim and gridDim, so these cannot be macros. Each is an
 * empty object whose members are calls. */
#define WARPC_COORDINATE_(member, call)        \
    WARPC_ON_DEVICE_ unsigned __get_##member() \
    {                                          \
        return call;                           \
    }                                          \
    __declspec(property(get = __get_##member)) unsigned member;

#define WARPC_COORDINATES_(name, operation)             \
    struct __warpc_##name {                             \
        WARPC_COORDINATE_(x, operation(0))              \
        WARPC_COORDINATE_(y, operation(1))              \
        WARPC_COORDINATE_(z, operation(2))              \
        __device__ WARPC_INLINE_ operator uint3() const \
        {                                               \
            return uint3{x, y, z};                      \
        }                                               \
        __device__ WARPC_INLINE_ operator dim3() const  \
        {                                               \
            return dim3(x, y, z);                       \
        }                                               \
        void operator&() const = delete;                \
    };                                                  \
    constexpr __warpc_##name name = {};

WARPC_COORDINATES_(threadIdx, __warpc_thread_id)
WARPC_COORDINATES_(blockIdx, __warpc_block_id)
WARPC_COORDINATES_(blockDim, __warpc_block_size)
WARPC_COORDINATES_(gridDim, __warpc_grid_size)
#undef WARPC_COORDINATES_
#undef WARPC_COORDINATE_

constexpr int warpSize = 32;

#else

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

#endif

#endif
