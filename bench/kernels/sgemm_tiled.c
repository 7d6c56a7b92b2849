/* c = a b through tiles in shared memory, one element of c a thread. n is a multiple of TILE. */
#include <warpc.h>

#define TILE 16

WARPC_KERNEL void sgemm_tiled(int n, const float *a, const float *b, float *c)
{
    WARPC_SHARED float a_tile[TILE][TILE];
    WARPC_SHARED float b_tile[TILE][TILE];
    int tx = warpc_thread_id(0);
    int ty = warpc_thread_id(1);
    int column = warpc_block_id(0) * TILE + tx;
    int row = warpc_block_id(1) * TILE + ty;

    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[ty][tx] = a[row * n + start + tx];
        b_tile[ty][tx] = b[(start + ty) * n + column];
        warpc_barrier();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[ty][k] * b_tile[k][tx];
        warpc_barrier();
    }
    c[row * n + column] = sum;
}

#ifdef BENCH_WORKLOAD
#include "sgemm_workload.h"

void sgemm_tiled_workload(struct bench_workload *w)
{
    int n = bench_size(w, 2048, 640, 64);
    sgemm_workload(w, n);
    bench_cover(w, BENCH_SHAPE(n, n), BENCH_SHAPE(TILE, TILE));
}
#endif
