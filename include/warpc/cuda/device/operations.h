/* The operations of the device IR that CUDA's functions are written with. Their names and types
 * are those of src/devicelib/common/operations.def. */
#ifndef WARPC_CUDA_DEVICE_OPERATIONS_H
#define WARPC_CUDA_DEVICE_OPERATIONS_H

#include "../host_defines.h"

extern "C" {
enum { __warpc_nvidia_target = 2 };
__device__ int __warpc_target() noexcept __asm__("warpc.target");
__device__ unsigned __warpc_arch() noexcept __asm__("warpc.arch");
/* As warpc_asm() in <warpc/kernel.h>. Unlike an `asm` statement, only one target has to take it. */
__device__ void __warpc_asm(const char *text, ...) noexcept __asm__("warpc.asm");

__device__ unsigned __warpc_thread_id(unsigned dimension) noexcept __asm__("warpc.thread.id");
__device__ unsigned __warpc_block_id(unsigned dimension) noexcept __asm__("warpc.block.id");
__device__ unsigned __warpc_block_size(unsigned dimension) noexcept __asm__("warpc.block.size");
__device__ unsigned __warpc_grid_size(unsigned dimension) noexcept __asm__("warpc.grid.size");
__device__ unsigned __warpc_lane_id() noexcept __asm__("warpc.lane.id");
__device__ char *__warpc_shared_start() noexcept __asm__("warpc.shared.start");
__device__ bool __warpc_is_shared(const void *address) noexcept __asm__("warpc.is.shared");
__device__ bool __warpc_is_private(const void *address) noexcept __asm__("warpc.is.private");
__device__ bool __warpc_is_constant(const void *address) noexcept __asm__("warpc.is.constant");

__device__ void __warpc_barrier() noexcept __asm__("warpc.barrier");
__device__ void __warpc_warp_barrier() noexcept __asm__("warpc.warp.barrier");
__device__ void __warpc_grid_wait() noexcept __asm__("warpc.grid.wait");
__device__ bool __warpc_is_cooperative() noexcept __asm__("warpc.is.cooperative");
enum { __warpc_block_scope, __warpc_device_scope, __warpc_system_scope };
__device__ void __warpc_fence(int scope) noexcept __asm__("warpc.fence");

__device__ unsigned __warpc_shuffle_among(unsigned value, unsigned lane, unsigned members) noexcept
    __asm__("warpc.shuffle.among");
__device__ unsigned __warpc_ballot_among(bool predicate, unsigned members) noexcept
    __asm__("warpc.ballot.among");
__device__ unsigned __warpc_active_lanes() noexcept __asm__("warpc.active.lanes");
}

/* Whether the device is an NVIDIA GPU of at least this architecture. It folds before any check. */
#define WARPC_HAS_SM_(arch) (__warpc_target() == __warpc_nvidia_target && __warpc_arch() >= (arch))

#endif
