/* Kernels cannot launch kernels. Thrust and CUB hold code that would, but need not use it. */
#ifndef WARPC_CUDA_DEVICE_LAUNCHES_H
#define WARPC_CUDA_DEVICE_LAUNCHES_H

#include "../driver_types.h"
#include "../vector_types.h"

/* These keep CUB from it with -rdc, before its version 2 and since. */
#if defined(__CUDACC_RDC__) && defined(__CUDA_ARCH__) && !defined(CUB_RUNTIME_FUNCTION)
#define CUB_RUNTIME_FUNCTION __host__
#endif
#ifndef CUB_DISABLE_CDP
#define CUB_DISABLE_CDP
#endif

/* Nothing defines these. The front end refuses a kernel that reaches one. */
extern "C" {
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned shared_bytes, cudaStream_t stream);
__host__ __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
/* Helpers for checking errors often have a __device__ twin that nothing calls. */
__device__ const char *cudaGetErrorString(cudaError_t error);
__device__ const char *cudaGetErrorName(cudaError_t error);
}

#endif
