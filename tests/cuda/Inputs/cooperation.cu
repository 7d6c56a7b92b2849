/* What threads do together: warp operations, barriers, atomics and cooperative groups. */
#include "cases.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

/* clang-format off */
#define SHUFFLES(X, name, source) \
    X(name(~0U, i, source)) X(name(~0U, x, source, 8)) X(name(~0U, ul, 3, 16)) \
    X(name(~0U, f, source, 1))
#define WHOLE_WARP(X) \
    SHUFFLES(X, __shfl_sync, j) SHUFFLES(X, __shfl_up_sync, v % 40) \
    SHUFFLES(X, __shfl_down_sync, v % 40) SHUFFLES(X, __shfl_xor_sync, v % 40) \
    X(__shfl_xor_sync(~0U, __half(f), 1)) \
    X(__shfl_down_sync(~0U, __floats2bfloat162_rn(f, g), 2)) X(__shfl_sync(~0U, (short)i, 5)) \
    X(__activemask()) X(__syncthreads_count(u & 1)) X(__syncthreads_and(id % 1000)) \
    X(__syncthreads_or(id % 1000 == 0))
/* clang-format on */
GROUP(whole_warp, WHOLE_WARP)

/* clang-format off */
#define SOME_LANES(X) \
    X(mask) X(__shfl_sync(mask, l, __ffs(mask) - 1)) X(__ballot_sync(mask, v & 1)) \
    X(__any_sync(mask, v % 16 == 1)) X(__all_sync(mask, v % 16)) X(__uni_sync(mask, v % 16)) \
    X(__match_any_sync(mask, v % 4)) X(__match_any_sync(mask, ul >> 62 << 62)) \
    X(__match_any_sync(mask, copysignf(0, j))) X(__match_all_sync(mask, v % 16 != 1, &agree)) \
    X(agree) X(__reduce_add_sync(mask, j)) X(__reduce_min_sync(mask, j)) \
    X(__reduce_max_sync(mask, v)) X(__reduce_and_sync(mask, v | w | u)) \
    X(__reduce_or_sync(mask, v & w & u)) X(__reduce_xor_sync(mask, v))
/* clang-format on */
GROUP(some_lanes, SOME_LANES, int agree; const unsigned mask = __ballot_sync(~0U, u % 3);
      if (u % 3 == 0) return; __syncwarp(mask))

/* Each thread applies `update` to its block's cell. No result depends on their order. */
template <class Value, class Update> __device__ Value after_all(Value first, Update update)
{
    __shared__ uint64_t cell;
    __syncthreads();
    if (threadIdx.x == 0)
        *(Value *)&cell = first;
    __syncthreads();
    update((Value *)&cell);
    __syncthreads();
    return *(Value *)&cell;
}
__device__ int through_shared_address(int value)
{
    __shared__ int words[64];
    words[threadIdx.x] = value;
    __syncthreads();
    const unsigned address = __cvta_generic_to_shared(&words[threadIdx.x ^ 1]);
    asm volatile("ld.shared.s32 %0, [%1];" : "=r"(value) : "r"(address) : "memory");
    return value ^ *(int *)__cvta_shared_to_generic(address - 4 * (threadIdx.x ^ 1));
}

#define ALL(first, ...) after_all(first, [=](auto *p) { __VA_ARGS__; })
/* clang-format off */
#define ATOMICS(X) \
    X(ALL(1, atomicAdd(p, i))) X(ALL(1U, atomicSub(p, u))) X(ALL(1ULL, atomicAdd_block(p, ul))) \
    X(ALL(1.0F, atomicAdd(p, i % 99))) X(ALL(1.0, atomicAdd_system(p, i))) \
    X(ALL(0, atomicMin(p, i / 3))) X(ALL(0U, atomicMax(p, u / 3))) \
    X(ALL(0LL, atomicMin(p, l / 3))) X(ALL(0ULL, atomicMax_block(p, ul / 3))) \
    X(ALL(-1, atomicAnd(p, ~(1 << rank % 7)))) X(ALL(0U, atomicOr_system(p, 1 << rank % 9))) \
    X(ALL(0ULL, atomicXor(p, ul))) X(ALL(99U, atomicInc(p, 10 + blockIdx.x))) \
    X(ALL(99U, atomicDec(p, 10 + blockIdx.x))) X(ALL(__half(1), atomicAdd(p, __half(i % 9)))) \
    X(ALL(__nv_bfloat16(1), atomicAdd(p, __nv_bfloat16(i % 3)))) \
    X(ALL(__half2(1, 2), atomicAdd(p, __half2(i % 9, j % 9)))) X(atomicExch((float *)own, f)) \
    X(atomicExch((unsigned long long *)own, ul)) X(atomicCAS((int *)own, (int)ul + (k & 1), j)) \
    X(atomicCAS((unsigned short *)own, (unsigned short)j, 7)) \
    X(__nv_atomic_fetch_add((unsigned *)own, 3, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE)) \
    X(__nv_atomic_load_n(own, __NV_ATOMIC_RELAXED)) X(through_shared_address(i)) X(__ldg(&o.f)) \
    X(__ldcg(&o.x)) X(__ldcs(&o.u)) X(__ldcv((const float2 *)&o.f)) \
    X((__stcg((float2 *)own, make_float2(f, g)), *(volatile uint64_t *)own))
/* clang-format on */
__device__ uint64_t cells[THREADS];
GROUP(atomics, ATOMICS, uint64_t *own = cells + id)

__device__ unsigned describe(cg::thread_group group)
{
    group.sync();
    return group.size() * 1000 + group.thread_rank();
}

/* clang-format off */
#define ON_LANES(X, g) \
    X(describe(g)) X(g.shfl(i, v % g.size())) X(g.shfl_up(x, 2)) X(g.shfl_down(ul, 3)) \
    X(g.any(v % 8 == 1)) X(g.all(v % 8)) X(g.ballot(v & 1)) X(g.match_any(v % 3)) \
    X(cg::reduce(g, v, cg::plus<unsigned>())) X(cg::reduce(g, m, cg::less<long long>())) \
    X(cg::inclusive_scan(g, v)) \
    X(cg::exclusive_scan(g, j, cg::greater<int>()) * !!g.thread_rank())
#define PLACE(X, g) X(g.meta_group_size() * 1000 + g.meta_group_rank())
#define TILES(X) \
    X(describe(block)) X(block.group_index().x) X(block.thread_index().z) \
    X(block.dim_threads().y) X(grid.thread_rank()) X(grid.size()) X(grid.block_rank()) \
    X(grid.num_blocks()) ON_LANES(X, warp) PLACE(X, warp) ON_LANES(X, eight) PLACE(X, eight) \
    X(eight.shfl_xor(f, 5)) X(cg::reduce(warp, (float)j, cg::plus<float>())) \
    X(eight.shfl(make_float2(f, g), 1)) X(cg::exclusive_scan(eight, v)) \
    X(describe(cg::this_thread())) X(describe(cg::tiled_partition(block, 4)))
/* clang-format on */
GROUP(tiles, TILES, cg::grid_group grid = cg::this_grid();
      cg::thread_block block = cg::this_thread_block();
      cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
      auto eight = cg::tiled_partition<8>(warp); cg::sync(block))

/* clang-format off */
#define PARTS(X) \
    ON_LANES(X, labelled) PLACE(X, labelled) X(describe(side)) PLACE(X, side) \
    X(describe(cg::tiled_partition(side, 4))) PLACE(X, cg::tiled_partition(side, 4)) X(active)
/* clang-format on */
GROUP(parts, PARTS, auto warp = cg::tiled_partition<32>(cg::this_thread_block());
      unsigned active = 0; if (u & 1) active = describe(cg::coalesced_threads());
      cg::coalesced_group labelled = cg::labeled_partition(warp, w % 3);
      cg::coalesced_group side = cg::binary_partition(warp, w % 32 != 5))

int main(int argc, char **argv)
{
    start(argc, argv);
    RUN(whole_warp, 64);
    RUN(some_lanes, 64);
    RUN(atomics, 64);
    RUN(tiles, 4, 8, 4);
    RUN(parts, 64);
}
