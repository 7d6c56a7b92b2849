/* Barriers and fences. */
#ifndef WARPC_CUDA_DEVICE_BARRIERS_H
#define WARPC_CUDA_DEVICE_BARRIERS_H

#include "operations.h"

/* clang has a built-in function of this name, which only NVIDIA's GPUs could run. */
#define __syncthreads __warpc_barrier

WARPC_ON_DEVICE_ int __syncthreads_count(int predicate)
{
    __shared__ int __warpc_votes;
    __warpc_barrier(); /* the last count has been read */
    __atomic_store_n(&__warpc_votes, 0, __ATOMIC_RELAXED);
    __warpc_barrier();
    __atomic_fetch_add(&__warpc_votes, predicate != 0, __ATOMIC_RELAXED);
    __warpc_barrier();
    return __warpc_votes;
}

/* A kernel never starts before its stream's last one has ended, so these have nothing to do. */
WARPC_ON_DEVICE_ void cudaGridDependencySynchronize()
{
}
WARPC_ON_DEVICE_ void cudaTriggerProgrammaticLaunchCompletion()
{
}

WARPC_ON_DEVICE_ int __syncthreads_and(int predicate)
{
    return !__syncthreads_count(!predicate);
}

WARPC_ON_DEVICE_ int __syncthreads_or(int predicate)
{
    return __syncthreads_count(predicate) != 0;
}

WARPC_ON_DEVICE_ void __syncwarp(unsigned members = ~0U)
{
    if (members == ~0U)
        return __warpc_warp_barrier();
    __warpc_fence(__warpc_block_scope);
    __warpc_ballot_among(true, members);
    __warpc_fence(__warpc_block_scope);
}

WARPC_ON_DEVICE_ void __threadfence_block()
{
    __warpc_fence(__warpc_block_scope);
}

WARPC_ON_DEVICE_ void __threadfence()
{
    __warpc_fence(__warpc_device_scope);
}

WARPC_ON_DEVICE_ void __threadfence_system()
{
    __warpc_fence(__warpc_system_scope);
}

#endif
