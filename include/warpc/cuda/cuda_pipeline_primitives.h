/* One thread's asynchronous copies to shared memory, as plain functions. */
#ifndef WARPC_CUDA_PIPELINE_PRIMITIVES_H
#define WARPC_CUDA_PIPELINE_PRIMITIVES_H

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__

/* `bytes` is 4, 8 or 16, and the alignment too. The last `zeros` of them are not read. */
WARPC_ON_DEVICE_ void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                              size_t zeros = 0)
{
    if (!zeros)
        return __warpc_load_async_(to, from, bytes, bytes);
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = i < bytes - zeros ? ((const char *)from)[i] : 0;
}

WARPC_ON_DEVICE_ void __pipeline_commit()
{
    __warpc_commit_loads();
}

WARPC_ON_DEVICE_ void __pipeline_wait_prior(size_t pending)
{
    __warpc_wait_loads(pending);
}

WARPC_ON_DEVICE_ void __pipeline_arrive_on(__mbarrier_t *barrier)
{
    __warpc_phase_await_loads(barrier);
}

#endif

#endif
