/* atomicAdd and its kin, each also with the suffixes _block and _system. None of them orders other
 * accesses to memory. */
#ifndef WARPC_CUDA_DEVICE_ATOMICS_H
#define WARPC_CUDA_DEVICE_ATOMICS_H

#include "../host_defines.h"

#define WARPC_UPDATE_(name, Value, builtin, scope)                                   \
    WARPC_ON_DEVICE_ Value name(Value *address, Value operand)                       \
    {                                                                                \
        return __scoped_atomic_##builtin(address, operand, __ATOMIC_RELAXED, scope); \
    }

#define WARPC_COMPARE_AND_SWAP_(name, Value, scope)                                              \
    WARPC_ON_DEVICE_ Value name(Value *address, Value expected, Value desired)                   \
    {                                                                                            \
        __scoped_atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED, \
                                           __ATOMIC_RELAXED, scope);                             \
        return expected;                                                                         \
    }

#define WARPC_COUNTER_(name, next, scope)                                                        \
    WARPC_ON_DEVICE_ unsigned name(unsigned *address, unsigned limit)                            \
    {                                                                                            \
        unsigned old = __scoped_atomic_load_n(address, __ATOMIC_RELAXED, scope);                 \
        while (!__scoped_atomic_compare_exchange_n(address, &old, next, false, __ATOMIC_RELAXED, \
                                                   __ATOMIC_RELAXED, scope)) {                   \
        }                                                                                        \
        return old;                                                                              \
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
    WARPC_COUNTER_(atomicInc##suffix, old >= limit ? 0 : old + 1, scope)                  \
    WARPC_COUNTER_(atomicDec##suffix, !old || old > limit ? limit : old - 1, scope)       \
    WARPC_ON_DEVICE_ float atomicExch##suffix(float *address, float operand)              \
    {                                                                                     \
        return __builtin_bit_cast(                                                        \
            float, atomicExch##suffix((int *)address, __builtin_bit_cast(int, operand))); \
    }

WARPC_ATOMICS_(, __MEMORY_SCOPE_DEVICE)
WARPC_ATOMICS_(_block, __MEMORY_SCOPE_WRKGRP)
WARPC_ATOMICS_(_system, __MEMORY_SCOPE_SYSTEM)
WARPC_COMPARE_AND_SWAP_(atomicCAS, unsigned short, __MEMORY_SCOPE_DEVICE)

#undef WARPC_ATOMICS_
#undef WARPC_ON_INTEGER_
#undef WARPC_ON_BITS_
#undef WARPC_COUNTER_
#undef WARPC_COMPARE_AND_SWAP_
#undef WARPC_UPDATE_

#endif
