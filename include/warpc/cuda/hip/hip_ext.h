/* AMD's launch that records events around a kernel. */
#ifndef WARPC_HIP_EXT_H
#define WARPC_HIP_EXT_H

#include "hip_runtime.h"

/* It allows a launch to overtake others in its stream, which none does here. */
#define hipExtAnyOrderLaunch 0x01

WARPC_HIP_ hipExtLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                              size_t shared_bytes, cudaStream_t stream, cudaEvent_t start,
                              cudaEvent_t stop, int flags)
{
    cudaError_t error = start ? cudaEventRecord(start, stream) : cudaSuccess;
    (void)flags;
    if (!error)
        error = cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
    return error || !stop ? error : cudaEventRecord(stop, stream);
}

#ifdef __CUDACC__
template <class... Parameters, class... Arguments>
inline void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                  unsigned shared_bytes, cudaStream_t stream, cudaEvent_t start,
                                  cudaEvent_t stop, unsigned flags, Arguments... arguments)
{
    [&](Parameters... converted) {
        void *addresses[] = {(void *)__builtin_addressof(converted)..., nullptr};
        (void)hipExtLaunchKernel((const void *)kernel, grid, block, addresses, shared_bytes, stream,
                                 start, stop, (int)flags);
    }(arguments...);
}
#endif

#endif
