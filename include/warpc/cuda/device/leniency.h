/* What the compiler writes into code that nvcc accepts and clang does not, and nvcc's own words. */
#ifndef WARPC_CUDA_DEVICE_LENIENCY_H
#define WARPC_CUDA_DEVICE_LENIENCY_H

#include "libc.h"

#include <stdio.h>
#include <stdlib.h>
#include <type_traits>

/* It stands for a call that this side cannot make. */
template <class Result>
WARPC_ANYWHERE_ Result __warpc_never(const char *rule, const char *file, unsigned line)
{
#ifdef __CUDA_ARCH__
    __assert_fail(rule, file, line, "__host__ __device__");
#else
    fprintf(stderr, "%s:%u: assertion `%s' failed\n", file, line, rule);
    abort();
#endif
}

/* An operand of arithmetic. Only a pointer to void changes its type, and a variable stays one. */
template <class Operand, class Plain = typename std::decay<Operand>::type,
          class Bytes = typename std::conditional<
              __is_same(Plain, void *), char *,
              typename std::conditional<__is_same(Plain, const void *), const char *,
                                        volatile char *>::type>::type,
          class Result = typename std::conditional<
              !std::is_void<typename std::remove_pointer<Plain>::type>::value, Operand &&,
              typename std::conditional<__is_same(Operand, Plain &), Bytes &, Bytes>::type>::type>
WARPC_ANYWHERE_ Result __warpc_in_bytes(Operand &&operand)
{
    return (Result)operand;
}

#ifdef __CUDA_ARCH__
#define WARPC_IF_KERNELS_USE_IT_ inline
#define WARPC_DEVICES_(...) (__VA_ARGS__)
#define WARPC_HOSTS_(...) \
    __warpc_never<decltype(__VA_ARGS__)>("only the host calls " #__VA_ARGS__, __FILE__, __LINE__)
/* The lambda instantiates the callee, and so the kernels that it launches for the host. */
#define WARPC_HOSTS_GENERIC_(...) \
    ((void)[&] __host__() { (void)(__VA_ARGS__); }, WARPC_HOSTS_(__VA_ARGS__))
#else
#define WARPC_IF_KERNELS_USE_IT_
#define WARPC_HOSTS_GENERIC_(...) (__VA_ARGS__)
#define WARPC_HOSTS_(...) (__VA_ARGS__)
#define WARPC_DEVICES_(...) \
    __warpc_never<decltype(__VA_ARGS__)>("only kernels call " #__VA_ARGS__, __FILE__, __LINE__)
#endif

/* A lambda is an ordinary class here, so libraries need none of their ways round nvcc's kinds. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#define __nvvm_get_smem_pointer(pointer) ((unsigned)__cvta_generic_to_shared(pointer))

#endif
