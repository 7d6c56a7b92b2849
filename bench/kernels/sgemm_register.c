/* c = a b, with an 8 by 8 patch of c in each thread's registers. n is a multiple of TILE. */
#include <warpc.h>

#define TILE 128
#define DEPTH 8
#define PATCH 8
#define SIDE (TILE / PATCH)
#define THREADS (SIDE * SIDE)

WARPC_KERNEL void sgemm_register(int n, const float *restrict a, const float *restrict b,
                                 float *restrict c)
{
    WARPC_SHARED float a_tile[DEPTH][TILE];
    WARPC_SHARED float b_tile[DEPTH][TILE];
    int tx = warpc_thread_id(0);
    int ty = warpc_thread_id(1);
    int t = ty * SIDE + tx;
    int top = warpc_block_id(1) * TILE;
    int left = warpc_block_id(0) * TILE;

    float sum[PATCH][PATCH] = {{0}};
    for (int start = 0; start < n; start += DEPTH) {
        for (int part = 0; part < TILE * DEPTH / THREADS; part++) {
            int i = part * THREADS + t;
            a_tile[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
            b_tile[i / TILE][i % TILE] = b[(start + i / TILE) * n + left + i % TILE];
        }
        warpc_barrier();
        for (int k = 0; k < DEPTH; k++) {
            float a_part[PATCH];
            float b_part[PATCH];
            for (int i = 0; i < PATCH; i++) {
                a_part[i] = a_tile[k][ty + i * SIDE];
                b_part[i] = b_tile[k][tx + i * SIDE];
            }
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sum[i][j] += a_part[i] * b_part[j];
        }
        warpc_barrier();
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            c[(top + ty + i * SIDE) * n + left + tx + j * SIDE] = sum[i][j];
}

#ifdef BENCH_WORKLOAD
#include "sgemm_workload.h"

void sgemm_register_workload(struct bench_workload *w)
{
    int n = bench_size(w, 2048, 768, 128);
    sgemm_workload(w, n);
    bench_grid(w, BENCH_SHAPE(n / TILE, n / TILE), BENCH_SHAPE(SIDE, SIDE));
}
#endif
