/* One generation of Conway's Game of Life, on a board whose edges wrap round. */
#include <warpc.h>

WARPC_KERNEL void life(int width, int height, const int *in, int *out)
{
    int x = warpc_global_id(0);
    int y = warpc_global_id(1);
    if (x >= width || y >= height)
        return;
    int left = (x + width - 1) % width;
    int right = (x + 1) % width;
    int above = (y + height - 1) % height * width;
    int row = y * width;
    int below = (y + 1) % height * width;
    int neighbours = in[above + left] + in[above + x] + in[above + right] + in[row + left] +
                     in[row + right] + in[below + left] + in[below + x] + in[below + right];
    out[row + x] = neighbours == 3 || (neighbours == 2 && in[row + x]);
}

#ifdef BENCH_WORKLOAD
void life_workload(struct bench_workload *w)
{
    int width = w->gpu ? 8000 : 3000;
    int height = w->gpu ? 5000 : 2000;
    size_t cells = (size_t)width * height;
    BENCH_SCALAR(w, width);
    BENCH_SCALAR(w, height);
    int *in = bench_array(w, cells, sizeof(int));
    int *expected = bench_expect_integers(w, bench_output(w, cells, sizeof(int)), 0);
    bench_cover(w, BENCH_SHAPE(width, height), BENCH_SHAPE(32, 8));

    for (size_t i = 0; i < cells; i++)
        in[i] = (int)(bench_random(w) >> 31);
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int alive = 0;
            for (int j = y + height - 1; j <= y + height + 1; j++)
                for (int i = x + width - 1; i <= x + width + 1; i++)
                    alive += in[j % height * width + i % width];
            expected[y * width + x] = alive == 3 || (alive == 4 && in[y * width + x]);
        }
}
#endif
