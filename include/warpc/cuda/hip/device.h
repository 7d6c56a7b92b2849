/* What HIP's kernels have beyond CUDA's. */
#ifndef WARPC_HIP_DEVICE_H
#define WARPC_HIP_DEVICE_H

#include "../device_functions.h"
#include "hip_vector_types.h"

#ifdef __CUDA__

#include "amd_builtins.h"

#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ 1
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ 1
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ 1
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ 1
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ 1
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ 1
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ 1
#define __HIP_ARCH_HAS_DOUBLES__ 1
#define __HIP_ARCH_HAS_WARP_VOTE__ 1
#define __HIP_ARCH_HAS_WARP_BALLOT__ 1
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ 1
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ 1
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ 1
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ 1
#define __HIP_ARCH_HAS_3DGRID__ 1
#endif

#define __AMDGCN_WAVEFRONT_SIZE 32
#define __AMDGCN_WAVEFRONT_SIZE__ 32

/* For clang's __hip_atomic_load() and its kin. */
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

#define hipThreadIdx_x (::threadIdx.x)
#define hipThreadIdx_y (::threadIdx.y)
#define hipThreadIdx_z (::threadIdx.z)
#define hipBlockIdx_x (::blockIdx.x)
#define hipBlockIdx_y (::blockIdx.y)
#define hipBlockIdx_z (::blockIdx.z)
#define hipBlockDim_x (::blockDim.x)
#define hipBlockDim_y (::blockDim.y)
#define hipBlockDim_z (::blockDim.z)
#define hipGridDim_x (::gridDim.x)
#define hipGridDim_y (::gridDim.y)
#define hipGridDim_z (::gridDim.z)

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

/* A warp operation with no mask is among the lanes that have come to it together. Programs often
 * define some of the functions below themselves, and a template gives way to those. */

#define WARPC_UNMASKED_(name, Source, reach)                                                \
    template <class Value>                                                                  \
    WARPC_ON_DEVICE_ auto name(Value value, Source source, int width = __warpc::whole_warp, \
                               __warpc::caller from = {})                                   \
        -> decltype(name##_sync(0U, value, source))                                         \
    {                                                                                       \
        width = __warpc::checked_width(width, reach, "a shuffle", from);                    \
        return name##_sync(__activemask(), value, source, width);                           \
    }
WARPC_UNMASKED_(__shfl, int, 0)
WARPC_UNMASKED_(__shfl_up, unsigned, source)
WARPC_UNMASKED_(__shfl_down, unsigned, source)
WARPC_UNMASKED_(__shfl_xor, int, source)
#undef WARPC_UNMASKED_

template <int = 0> WARPC_ON_DEVICE_ unsigned long long __ballot(int predicate)
{
    return __ballot_sync(__activemask(), predicate);
}

template <int = 0> WARPC_ON_DEVICE_ int __any(int predicate)
{
    return __any_sync(__activemask(), predicate);
}

template <int = 0> WARPC_ON_DEVICE_ int __all(int predicate)
{
    return __all_sync(__activemask(), predicate);
}

template <class Value> WARPC_ON_DEVICE_ unsigned long long __match_any(Value value)
{
    return __match_any_sync(__activemask(), value);
}

template <class Value> WARPC_ON_DEVICE_ unsigned long long __match_all(Value value, int *all_agree)
{
    return __match_all_sync(__activemask(), value, all_agree);
}

template <int = 0> WARPC_ON_DEVICE_ unsigned __lane_id()
{
    return __warpc_lane_id();
}

#define __hip_ds_bpermute __builtin_amdgcn_ds_bpermute
#define __hip_ds_permute __builtin_amdgcn_ds_permute
#define __hip_ds_swizzle __builtin_amdgcn_ds_swizzle
#define __hip_move_dpp __builtin_amdgcn_mov_dpp
#define __hip_ds_bpermutef(source, value) \
    __int_as_float(__hip_ds_bpermute(source, __float_as_int(value)))
#define __hip_ds_permutef(destination, value) \
    __int_as_float(__hip_ds_permute(destination, __float_as_int(value)))
#define __hip_ds_swizzlef(value, pattern) \
    __int_as_float(__hip_ds_swizzle(__float_as_int(value), pattern))

WARPC_ON_DEVICE_ __attribute__((noreturn)) void abort() noexcept
{
    __trap();
}

#define WARPC_BITS_(Result, name, parameters, value)           \
    template <int = 0> WARPC_ON_DEVICE_ Result name parameters \
    {                                                          \
        return value;                                          \
    }
/* clang-format off */
WARPC_BITS_(unsigned long, __lanemask_eq, (), 1U << __warpc_lane_id())
WARPC_BITS_(unsigned long, __lanemask_lt, (), (1U << __warpc_lane_id()) - 1)
WARPC_BITS_(unsigned long, __lanemask_gt, (), ~1U << __warpc_lane_id())

#define WARPC_FIELDS_(bits, Word)                                                                  \
    WARPC_BITS_(Word, __bitextract_u##bits, (Word word, unsigned first, unsigned count),           \
                word >> first % bits & (((Word)1 << count % bits) - 1))                            \
    WARPC_BITS_(Word, __bitinsert_u##bits, (Word word, Word field, unsigned first, unsigned count), \
                word ^ __bitextract_u##bits(word >> first % bits ^ field, 0, count) << first % bits)
WARPC_FIELDS_(32, unsigned)
WARPC_FIELDS_(64, unsigned long)
/* clang-format on */
#undef WARPC_FIELDS_
#undef WARPC_BITS_

#define WARPC_UPDATE_(name, Value, builtin)                                       \
    template <int = 0> WARPC_ON_DEVICE_ Value name(Value *address, Value operand) \
    {                                                                             \
        return __atomic_##builtin(address, operand, __ATOMIC_RELAXED);            \
    }

#define WARPC_ON_NUMBER_(Value)                                                          \
    WARPC_UPDATE_(atomicSub, Value, fetch_sub)                                           \
    WARPC_UPDATE_(atomicMin, Value, fetch_min)                                           \
    WARPC_UPDATE_(atomicMax, Value, fetch_max)                                           \
    template <int = 0> WARPC_ON_DEVICE_ Value atomicExch(Value *address, Value operand)  \
    {                                                                                    \
        Value old;                                                                       \
        __atomic_exchange(address, &operand, &old, __ATOMIC_RELAXED);                    \
        return old;                                                                      \
    }                                                                                    \
    template <int = 0>                                                                   \
    WARPC_ON_DEVICE_ Value atomicCAS(Value *address, Value expected, Value desired)      \
    {                                                                                    \
        __atomic_compare_exchange(address, &expected, &desired, false, __ATOMIC_RELAXED, \
                                  __ATOMIC_RELAXED);                                     \
        return expected;                                                                 \
    }
WARPC_ON_NUMBER_(float)
WARPC_ON_NUMBER_(double)
WARPC_ON_NUMBER_(unsigned long)
WARPC_UPDATE_(atomicAdd, unsigned long, fetch_add)
WARPC_UPDATE_(atomicAnd, unsigned long, fetch_and)
WARPC_UPDATE_(atomicOr, unsigned long, fetch_or)
WARPC_UPDATE_(atomicXor, unsigned long, fetch_xor)
WARPC_UPDATE_(atomicSub, unsigned long long, fetch_sub)
#undef WARPC_ON_NUMBER_
#undef WARPC_UPDATE_

#define WARPC_OTHER_ADD_(name)                                                               \
    template <class Value>                                                                   \
    WARPC_ON_DEVICE_ Value name(Value *address, typename __warpc::same<Value>::type operand) \
    {                                                                                        \
        return atomicAdd(address, operand);                                                  \
    }
WARPC_OTHER_ADD_(safeAtomicAdd)
WARPC_OTHER_ADD_(unsafeAtomicAdd)
WARPC_OTHER_ADD_(atomicAddNoRet)
#undef WARPC_OTHER_ADD_

#endif

#endif
