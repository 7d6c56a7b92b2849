/* The driver API's names for what cuda_profiler_api.h has. */
#ifndef WARPC_CUDA_PROFILER_H
#define WARPC_CUDA_PROFILER_H

#include "cuda.h"

/* warpc's profiler records everything, so these only need a context. */
static __inline__ CUresult cuProfilerStart(void)
{
    CUdevice device;
    return cuCtxGetDevice(&device);
}

static __inline__ CUresult cuProfilerStop(void)
{
    return cuProfilerStart();
}

#endif
