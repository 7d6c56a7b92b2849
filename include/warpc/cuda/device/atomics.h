/* atomicAdd and its kin, each also with the suffixes _block and _system. None of them orders other
 * accesses to memory. */
#ifndef WARPC_CUDA_DEVICE_ATOMICS_H
#define WARPC_CUDA_DEVICE_ATOMICS_H

#include "../vector_functions.h"

/* clang's own scopes are lost on the way to the device IR. As in <warpc/kernel.h>, an address
 * that passes through this call has the device's scope, and any other has the system's. */
extern "C" __device__ void *warpc_device_scope_(volatile void *address) noexcept;
#define WARPC_FOR_DEVICE_(address) ((decltype(address))warpc_device_scope_(address))
#define WARPC_FOR_SYSTEM_(address) (address)

#define WARPC_UPDATE_(name, Value, builtin, scope)                            \
    WARPC_ON_DEVICE_ Value name(Value *address, Value operand)                \
    {                                                                         \
        return __atomic_##builtin(scope(address), operand, __ATOMIC_RELAXED); \
    }

#define WARPC_COMPARE_AND_SWAP_(name, Value, scope)                                              \
    WARPC_ON_DEVICE_ Value name(Value *address, Value expected, Value desired)                   \
    {                                                                                            \
        __atomic_compare_exchange_n(scope(address), &expected, desired, false, __ATOMIC_RELAXED, \
                                    __ATOMIC_RELAXED);                                           \
        return expected;                                                                         \
    }

#define WARPC_ON_BITS_(suffix, Value, scope)                  \
    WARPC_UPDATE_(atomicMin##suffix, Value, fetch_min, scope) \
    WARPC_UPDATE_(atomicMax##suffix, Value, fetch_max, scope) \
    WARPC_UPDATE_(atomicAnd##suffix, Value, fetch_and, scope) \
    WARPC_UPDATE_(atomicOr##suffix, Value, fetch_or, scope)   \
    WARPC_UPDATE_(atomicXor##suffix, Value, fetch_xor, scope)

#define WARPC_ON_INTEGER_(suffix, Value, scope)                 \
    WARPC_ON_BITS_(suffix, Value, scope)                        \
    WARPC_UPDATE_(atomicAdd##suffix, Value, fetch_add, scope)   \
    WARPC_UPDATE_(atomicExch##suffix, Value, exchange_n, scope) \
    WARPC_COMPARE_AND_SWAP_(atomicCAS##suffix, Value, scope)

/* Only CUDA's own overloads, since programs define the missing ones themselves. */
#define WARPC_ATOMICS_(suffix, scope)                                                     \
    WARPC_ON_INTEGER_(suffix, int, scope)                                                 \
    WARPC_ON_INTEGER_(suffix, unsigned, scope)                                            \
    WARPC_ON_INTEGER_(suffix, unsigned long long, scope)                                  \
    WARPC_ON_BITS_(suffix, long long, scope)                                              \
    WARPC_UPDATE_(atomicSub##suffix, int, fetch_sub, scope)                               \
    WARPC_UPDATE_(atomicSub##suffix, unsigned, fetch_sub, scope)                          \
    WARPC_UPDATE_(atomicAdd##suffix, float, fetch_add, scope)                             \
    WARPC_UPDATE_(atomicAdd##suffix, double, fetch_add, scope)                            \
    WARPC_UPDATE_(atomicInc##suffix, unsigned, fetch_uinc, scope)                         \
    WARPC_UPDATE_(atomicDec##suffix, unsigned, fetch_udec, scope)                         \
    WARPC_ON_DEVICE_ float atomicExch##suffix(float *address, float operand)              \
    {                                                                                     \
        return __builtin_bit_cast(                                                        \
            float, atomicExch##suffix((int *)address, __builtin_bit_cast(int, operand))); \
    }

WARPC_ATOMICS_(, WARPC_FOR_DEVICE_)
WARPC_ATOMICS_(_block, WARPC_FOR_DEVICE_)
WARPC_ATOMICS_(_system, WARPC_FOR_SYSTEM_)
WARPC_COMPARE_AND_SWAP_(atomicCAS, unsigned short, WARPC_FOR_DEVICE_)

/* Each element is atomic by itself. They are templates, so that they give way to a program's own.
 */
#define WARPC_ON_VECTORS_(name)                                                         \
    template <int = 0> WARPC_ON_DEVICE_ float2 name(float2 *address, float2 operand)    \
    {                                                                                   \
        return make_float2(name(&address->x, operand.x), name(&address->y, operand.y)); \
    }                                                                                   \
    template <int = 0> WARPC_ON_DEVICE_ float4 name(float4 *address, float4 operand)    \
    {                                                                                   \
        return make_float4(name(&address->x, operand.x), name(&address->y, operand.y),  \
                           name(&address->z, operand.z), name(&address->w, operand.w)); \
    }
WARPC_ON_VECTORS_(atomicAdd)
WARPC_ON_VECTORS_(atomicAdd_block)
WARPC_ON_VECTORS_(atomicAdd_system)

#undef WARPC_ON_VECTORS_
#undef WARPC_ATOMICS_
#undef WARPC_ON_INTEGER_
#undef WARPC_ON_BITS_
#undef WARPC_COMPARE_AND_SWAP_
#undef WARPC_UPDATE_
#undef WARPC_FOR_SYSTEM_
#undef WARPC_FOR_DEVICE_

/* The built-in functions with an order and a scope. The system's scope serves for any. */
enum {
    __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};
#define __nv_atomic_load_n(p, order, ...) __atomic_load_n(p, order)
#define __nv_atomic_load(p, to, order, ...) __atomic_load(p, to, order)
#define __nv_atomic_store_n(p, value, order, ...) __atomic_store_n(p, value, order)
#define __nv_atomic_store(p, from, order, ...) __atomic_store(p, from, order)
#define __nv_atomic_exchange_n(p, value, order, ...) __atomic_exchange_n(p, value, order)
#define __nv_atomic_exchange(p, from, to, order, ...) __atomic_exchange(p, from, to, order)
#define __nv_atomic_compare_exchange_n(p, expected, desired, weak, success, failure, ...) \
    __atomic_compare_exchange_n(p, expected, desired, weak, success, failure)
#define __nv_atomic_compare_exchange(p, expected, desired, weak, success, failure, ...) \
    __atomic_compare_exchange(p, expected, desired, weak, success, failure)
#define __nv_atomic_fetch_add(p, value, order, ...) __atomic_fetch_add(p, value, order)
#define __nv_atomic_fetch_sub(p, value, order, ...) __atomic_fetch_sub(p, value, order)
#define __nv_atomic_fetch_and(p, value, order, ...) __atomic_fetch_and(p, value, order)
#define __nv_atomic_fetch_or(p, value, order, ...) __atomic_fetch_or(p, value, order)
#define __nv_atomic_fetch_xor(p, value, order, ...) __atomic_fetch_xor(p, value, order)
#define __nv_atomic_fetch_min(p, value, order, ...) __atomic_fetch_min(p, value, order)
#define __nv_atomic_fetch_max(p, value, order, ...) __atomic_fetch_max(p, value, order)
#define __nv_atomic_thread_fence(order, ...) __atomic_thread_fence(order)

#endif
