/* Erodes an image of bytes by a disc, through a tile with a border in shared memory. */
#include <warpc.h>

#define RADIUS 3
#define WIDE 32
#define HIGH 8

WARPC_KERNEL void erosion(int width, int height, const unsigned char *in, unsigned char *out)
{
    WARPC_SHARED unsigned char tile[HIGH + 2 * RADIUS][WIDE + 2 * RADIUS];
    int tx = warpc_thread_id(0);
    int ty = warpc_thread_id(1);
    int left = (int)warpc_block_id(0) * WIDE;
    int top = (int)warpc_block_id(1) * HIGH;
    for (int j = ty; j < HIGH + 2 * RADIUS; j += HIGH)
        for (int i = tx; i < WIDE + 2 * RADIUS; i += WIDE) {
            int x = left + i - RADIUS;
            int y = top + j - RADIUS;
            tile[j][i] = x >= 0 && y >= 0 && x < width && y < height ? in[y * width + x] : 255;
        }
    warpc_barrier();

    unsigned char least = 255;
    for (int j = -RADIUS; j <= RADIUS; j++)
        for (int i = -RADIUS; i <= RADIUS; i++) {
            /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the block is WIDE by HIGH. */
            unsigned char value = tile[ty + RADIUS + j][tx + RADIUS + i];
            if (i * i + j * j <= RADIUS * RADIUS && value < least)
                least = value;
        }
    if (left + tx < width && top + ty < height)
        out[(top + ty) * width + left + tx] = least;
}

#ifdef BENCH_WORKLOAD
void erosion_workload(struct bench_workload *w)
{
    int width = bench_size(w, 8000, 4000, 70);
    int height = bench_size(w, 5000, 3000, 20);
    BENCH_SCALAR(w, width);
    BENCH_SCALAR(w, height);
    unsigned char *in = bench_array(w, (size_t)width * height, 1);
    unsigned char *expected =
        bench_expect_integers(w, bench_output(w, (size_t)width * height, 1), 0);
    bench_cover(w, BENCH_SHAPE(width, height), BENCH_SHAPE(WIDE, HIGH));

    for (int i = 0; i < width * height; i++)
        expected[i] = in[i] = (unsigned char)(bench_random(w) >> 24);
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        for (int v = y < RADIUS ? 0 : y - RADIUS; v <= y + RADIUS && v < height; v++)
            for (int x = 0; x < width; x++)
                for (int u = x < RADIUS ? 0 : x - RADIUS; u <= x + RADIUS && u < width; u++)
                    if ((u - x) * (u - x) + (v - y) * (v - y) <= RADIUS * RADIUS &&
                        in[v * width + u] < expected[y * width + x])
                        expected[y * width + x] = in[v * width + u];
}
#endif
