/* What kernels may use of the C library, besides maths. These declarations come before the host's
 * headers, so that <cstdlib> and its kin bring them into std too. */
#ifndef WARPC_CUDA_DEVICE_LIBC_H
#define WARPC_CUDA_DEVICE_LIBC_H

#include "operations.h"

#include <stddef.h>

extern "C" {
__device__ int printf(const char *format, ...);
__device__ void __assert_fail(const char *message, const char *file, unsigned line,
                              const char *function) noexcept __attribute__((noreturn));
__device__ void *malloc(size_t bytes) noexcept;
__device__ void free(void *memory) noexcept;
}

WARPC_ON_DEVICE_ void *memcpy(void *to, const void *from, size_t bytes) noexcept
{
    return __builtin_memcpy(to, from, bytes);
}

WARPC_ON_DEVICE_ void *memset(void *to, int byte, size_t bytes) noexcept
{
    return __builtin_memset(to, byte, bytes);
}

WARPC_ON_DEVICE_ long long clock64()
{
    return (long long)__builtin_readcyclecounter();
}

WARPC_ON_DEVICE_ long clock() noexcept
{
    return clock64();
}

/* CUDA allows any delay from none to twice the argument. */
WARPC_ON_DEVICE_ void __nanosleep(unsigned)
{
}

WARPC_ON_DEVICE_ __attribute__((noreturn)) void __trap()
{
    __builtin_trap();
}

/* With no debugger to stop in, it fails the kernel too. */
WARPC_ON_DEVICE_ void __brkpt()
{
    __builtin_trap();
}

/* It counts an event that only NVIDIA's old profilers read. */
WARPC_ON_DEVICE_ void __prof_trigger(int)
{
}

#endif
