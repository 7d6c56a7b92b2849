/* Grid barriers, tiles of several warps, asynchronous copies, pipelines and address spaces. Each
 * kernel prints a digest of its results. async.expected comes from a sequential model of the
 * kernels that shares no code with warpc. The program also builds under `nvcc -arch=sm_90`. */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <stdio.h>

namespace cg = cooperative_groups;

enum { BLOCKS = 2, THREADS = 128, STEPS = 5, COUNT = BLOCKS * THREADS * STEPS };

__host__ __device__ unsigned mix(unsigned digest, unsigned value)
{
    digest = (digest ^ value) * 0x9e3779b1;
    return (digest ^ digest >> 15) + 1;
}

#define KERNEL(name) __global__ void name(const unsigned *in, unsigned *out)
#define OWN (blockIdx.x * THREADS + threadIdx.x)
#define NOTE(value) (out[OWN] = mix(out[OWN], value))
#define ROW(step) (in + (blockIdx.x * STEPS + (step)) * THREADS)
#define MIRROR (THREADS - 1 - threadIdx.x)

KERNEL(whole_grid)
{
    cg::grid_group grid = cg::this_grid();
    NOTE(grid.is_valid() + in[OWN]);
    for (int step = 0; step < STEPS && grid.is_valid(); step++) {
        grid.sync();
        const unsigned seen = out[grid.size() - 1 - grid.thread_rank()];
        grid.barrier_wait(grid.barrier_arrive());
        NOTE(seen + step);
    }
}

KERNEL(large_tiles)
{
    __shared__ cg::block_tile_memory<THREADS> scratch;
    auto whole = cg::tiled_partition<THREADS>(cg::this_thread_block(scratch));
    auto half = cg::tiled_partition<64>(whole);
    const unsigned value = in[OWN];
    NOTE(cg::reduce(whole, value, cg::plus<unsigned>()));
    NOTE(cg::inclusive_scan(whole, value));
    NOTE(half.meta_group_rank() * 1000 + half.meta_group_size() * 100 + half.thread_rank());
    if (half.meta_group_rank() == blockIdx.x) {
        NOTE(cg::reduce(half, (double)value, cg::greater<double>()));
        NOTE(cg::exclusive_scan(half, value));
        NOTE(half.shfl(value, 37));
        NOTE(half.any(threadIdx.x == 70) + 2 * half.all(threadIdx.x != 40));
    }
    NOTE(cg::invoke_one_broadcast(
        cg::tiled_partition<8>(half), [](unsigned x) { return x; }, value));
}

KERNEL(group_copies)
{
    __shared__ __align__(16) unsigned rows[2][THREADS];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, rows[0], ROW(0), sizeof rows[0]);
    cg::memcpy_async(block, rows[1], THREADS, ROW(1), 2 * THREADS);
    cg::wait_prior<1>(block);
    NOTE(rows[0][MIRROR]);
    cg::wait(block);
    cg::memcpy_async(block, (char *)rows[0] + 1, (const char *)ROW(2) + 2, 101);
    cg::wait(block);
    NOTE(rows[0][MIRROR] + rows[1][MIRROR]);
}

KERNEL(primitives)
{
    __shared__ uint4 cells[THREADS];
    __shared__ __mbarrier_t barrier;
    if (threadIdx.x == 0)
        __mbarrier_init(&barrier, THREADS);
    __pipeline_memcpy_async(&cells[threadIdx.x], in + 4 * OWN, 16, threadIdx.x % 2 * 6);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    NOTE(cells[threadIdx.x].z + cells[threadIdx.x].w);
    __syncthreads();
    __pipeline_memcpy_async(&cells[threadIdx.x], ROW(1) + 2 * threadIdx.x, 8);
    __pipeline_arrive_on(&barrier);
    const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    NOTE(cells[MIRROR].y);
}

KERNEL(thread_pipeline)
{
    __shared__ unsigned rows[3][THREADS];
    auto pipe = cuda::make_pipeline();
    for (int step = 0, fetched = 0; step < STEPS; step++) {
        for (; fetched < STEPS && fetched < step + 3; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&rows[fetched % 3][threadIdx.x], ROW(fetched) + MIRROR,
                               cuda::aligned_size_t<4>(4), pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        NOTE(rows[step % 3][threadIdx.x]);
        pipe.consumer_release();
    }
}

/* The roles part in the middle of a warp. */
KERNEL(block_pipeline)
{
    __shared__ unsigned rows[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const bool produces = threadIdx.x < 48;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state,
                                    produces ? cuda::pipeline_role::producer
                                             : cuda::pipeline_role::consumer);
    for (int step = 0; step < STEPS; step++) {
        if (produces) {
            pipe.producer_acquire();
            cuda::memcpy_async(&rows[step % 2][2 * threadIdx.x], ROW(step) + threadIdx.x, 8, pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            NOTE(rows[step % 2][MIRROR]);
            pipe.consumer_release();
        }
    }
}

KERNEL(barriers)
{
    __shared__ __align__(16) unsigned row[THREADS];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    cg::thread_block block = cg::this_thread_block();
    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    block.sync();
    cuda::memcpy_async(block, row, ROW(0), sizeof row, barrier);
    barrier.arrive_and_wait();
    for (int step = 0; step < STEPS; step++) {
        const unsigned seen = row[MIRROR];
        NOTE(seen);
        if (threadIdx.x % 7 == step)
            return barrier.arrive_and_drop();
        auto token = barrier.arrive();
        NOTE(step);
        barrier.wait(std::move(token));
        row[threadIdx.x] = seen + step;
        barrier.arrive_and_wait();
    }
}

KERNEL(inline_ptx)
{
    __shared__ __align__(16) unsigned words[4 * THREADS];
    const unsigned address = __cvta_generic_to_shared(&words[4 * threadIdx.x]);
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2, %3;" ::"r"(address), "l"(in + 4 * OWN),
                 "n"(16), "r"(threadIdx.x % 2 ? 16 : 8));
    asm volatile("cp.async.commit_group;\ncp.async.wait_group %0;" ::"n"(0) : "memory");
    unsigned a[4];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(address)
                 : "memory");
    int d[4] = {1, 2, 3, 4};
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, "
                 "{%8,%9}, {%0,%1,%2,%3};"
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(in[OWN]), "r"(a[1]));
    for (int sum : d)
        NOTE(sum);
}

__constant__ unsigned table[4];
__device__ float4 totals[BLOCKS];

__device__ __noinline__ unsigned space_of(const unsigned *p)
{
    return __isGlobal(p) + 2 * __isShared(p) + 4 * __isLocal(p) + 8 * __isConstant(p);
}

KERNEL(spaces)
{
    __shared__ unsigned cell;
    unsigned own[2] = {in[0], in[1]};
    const unsigned *places[] = {in, &cell, own + threadIdx.x % 2, table + 3, (unsigned *)totals};
    NOTE(space_of(places[threadIdx.x % 5]));
    NOTE(__ldg((const uint4 *)in + OWN).w + __ldcs(in + OWN) + __ldlu((const char *)in + OWN));
    atomicAdd(&totals[blockIdx.x], make_float4(1, 2, 3, threadIdx.x));
    __syncthreads();
    __stcs(&out[OWN], mix(out[OWN], totals[blockIdx.x].y + totals[blockIdx.x].w));
}

static void run(const char *name, void (*kernel)(const unsigned *, unsigned *),
                bool is_cooperative = false)
{
    static unsigned words[COUNT], *in, *out;
    if (!in) {
        for (int i = 0; i < COUNT; i++)
            words[i] = mix(i, 1);
        cudaMalloc(&in, sizeof words);
        cudaMalloc(&out, sizeof words);
        cudaMemcpy(in, words, sizeof words, cudaMemcpyHostToDevice);
    }
    cudaMemset(out, 0, sizeof words);
    void *arguments[] = {&in, &out};
    if (is_cooperative)
        cudaLaunchCooperativeKernel((void *)kernel, BLOCKS, THREADS, arguments);
    else
        kernel<<<BLOCKS, THREADS>>>(in, out);
    cudaMemcpy(words, out, sizeof words, cudaMemcpyDeviceToHost);
    unsigned digest = 0;
    for (unsigned word : words)
        digest = mix(digest, word);
    printf("%s: error %d, %08x\n", name, cudaGetLastError(), digest);
}

#define RUN(...) run(#__VA_ARGS__, __VA_ARGS__)

int main()
{
    RUN(whole_grid);
    RUN(whole_grid, true);
    RUN(large_tiles);
    RUN(group_copies);
    RUN(primitives);
    RUN(thread_pipeline);
    RUN(block_pipeline);
    RUN(barriers);
    RUN(inline_ptx);
    RUN(spaces);
}
