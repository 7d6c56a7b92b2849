/* CUDA's qualifiers, and the macros that nvcc predefines. To a host compiler the qualifiers mean
 * nothing, so that it can read the headers that a program shares with its kernels. */
#ifndef __HOST_DEFINES_H__ /* Thrust tests for this name */
#define __HOST_DEFINES_H__

#ifdef __CUDA__

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, section("warpc.managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) \
    __attribute__((unavailable("warpc does not support clusters of blocks")))

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __NVCC__
#define __NVCC__ 1
#endif
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 8
#define __CUDACC_VER_BUILD__ 0
#endif
/* To clang, any lambda may run on a device, and so may any constexpr function. */
#ifndef __CUDACC_EXTENDED_LAMBDA__
#define __CUDACC_EXTENDED_LAMBDA__ 1
#endif
#ifndef __CUDACC_RELAXED_CONSTEXPR__
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#endif

#else

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)

#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

/* Hints, without which a program means the same. */
#define __device_builtin__
#define __grid_constant__
#define __inline_hint__
#define __maxnreg__(count)

/* For the functions of warpc's headers. They have no lines of their own, so that debuggers and
 * --check name the caller's. */
#ifdef __clang__
#define WARPC_INLINE_ __inline__ __attribute__((always_inline, nodebug))
#else
#define WARPC_INLINE_ __inline__ __attribute__((always_inline))
#endif
#define WARPC_ON_DEVICE_ static __device__ WARPC_INLINE_
#define WARPC_ANYWHERE_ static __host__ __device__ WARPC_INLINE_

#endif
