/* Transposes a matrix through padded tiles in shared memory, four elements a thread. */
#include <warpc.h>

#define TILE 32
#define ROWS 8

WARPC_KERNEL void transpose(int width, int height, const float *in, float *out)
{
    WARPC_SHARED float tile[TILE][TILE + 1];
    int tx = warpc_thread_id(0);
    int ty = warpc_thread_id(1);

    int x = warpc_block_id(0) * TILE + tx;
    int y = warpc_block_id(1) * TILE + ty;
    for (int j = 0; j < TILE; j += ROWS)
        if (x < width && y + j < height)
            tile[ty + j][tx] = in[(y + j) * width + x];
    warpc_barrier();

    x = warpc_block_id(1) * TILE + tx;
    y = warpc_block_id(0) * TILE + ty;
    for (int j = 0; j < TILE; j += ROWS)
        if (x < height && y + j < width)
            out[(y + j) * height + x] = tile[tx][ty + j];
}

#ifdef BENCH_WORKLOAD
void transpose_workload(struct bench_workload *w)
{
    int width = bench_size(w, 8000, 3200, 208);
    int height = bench_size(w, 5008, 2000, 176);
    BENCH_SCALAR(w, width);
    BENCH_SCALAR(w, height);
    const float *in = bench_random_floats(w, (size_t)width * height, -1, 1);
    const float *out = bench_output(w, (size_t)width * height, sizeof(float));
    bench_grid(w, BENCH_SHAPE((width + TILE - 1) / TILE, (height + TILE - 1) / TILE),
               BENCH_SHAPE(TILE, ROWS));

    float *expected = bench_expect_floats(w, out, 0);
#pragma omp parallel for
    for (int x = 0; x < width; x++)
        for (int y = 0; y < height; y++)
            expected[x * height + y] = in[y * width + x];
}
#endif
