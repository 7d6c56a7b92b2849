/* warpc's kernel dialect in CUDA, spelt as a CUDA programmer would. */
#include <stddef.h>
#include <stdint.h>

#define WARPC_KERNEL extern "C" __global__
#define WARPC_SHARED __shared__
#define WARPC_LAUNCH_BOUNDS(...) __launch_bounds__(__VA_ARGS__)
#define restrict __restrict__

#define AXIS(vector, d) ((d) == 0 ? vector.x : (d) == 1 ? vector.y : vector.z)
#define warpc_thread_id(d) AXIS(threadIdx, d)
#define warpc_block_id(d) AXIS(blockIdx, d)
#define warpc_block_size(d) AXIS(blockDim, d)
#define warpc_grid_size(d) AXIS(gridDim, d)
#define warpc_global_id(d) ((size_t)warpc_block_id(d) * warpc_block_size(d) + warpc_thread_id(d))
#define warpc_global_size(d) ((size_t)warpc_grid_size(d) * warpc_block_size(d))

#define warpc_barrier __syncthreads
#define warpc_rsqrtf rsqrtf
#define warpc_rsqrt rsqrt

#define warpc_atomic_add atomicAdd
#define warpc_atomic_sub atomicSub
#define warpc_atomic_min atomicMin
#define warpc_atomic_max atomicMax
#define warpc_atomic_and atomicAnd
#define warpc_atomic_or atomicOr
#define warpc_atomic_xor atomicXor
#define warpc_atomic_exchange atomicExch
#define warpc_atomic_compare_exchange atomicCAS
