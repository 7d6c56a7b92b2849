/* The cheapest path down a grid to each column. Blocks overlap by as much as a path can wander. */
#include <warpc.h>

#define BLOCK 256
#define ROWS 16
#define OWN (BLOCK - 2 * ROWS)
#define FAR 1000000

static int least(int a, int b)
{
    return a < b ? a : b;
}

WARPC_KERNEL void pathfinder(int width, const int *tolls, int *totals)
{
    WARPC_SHARED int costs[BLOCK];
    int t = warpc_thread_id(0);
    int x = (int)warpc_block_id(0) * OWN - ROWS + t;
    int is_inside = x >= 0 && x < width;
    int cost = is_inside ? 0 : FAR;
    for (int row = 0; row < ROWS; row++) {
        costs[t] = cost;
        warpc_barrier();
        if (is_inside && t > row && t < BLOCK - 1 - row)
            cost = least(least(costs[t - 1], costs[t + 1]), cost) + tolls[row * width + x];
        warpc_barrier();
    }
    if (is_inside && t >= ROWS && t < BLOCK - ROWS)
        totals[x] = cost;
}

#ifdef BENCH_WORKLOAD
void pathfinder_workload(struct bench_workload *w)
{
    int width = bench_size(w, 4000000, 1000000, 1000);
    BENCH_SCALAR(w, width);
    int *tolls = bench_array(w, (size_t)ROWS * width, sizeof(int));
    int *expected = bench_expect_integers(w, bench_output(w, width, sizeof(int)), 0);
    bench_grid(w, BENCH_SHAPE((width + OWN - 1) / OWN), BENCH_SHAPE(BLOCK));

    for (int row = 0; row < ROWS; row++)
        for (int x = 0, left = FAR; x < width; x++) {
            int above = expected[x];
            tolls[row * width + x] = (int)(bench_random(w) >> 28);
            expected[x] = least(least(left, above), x + 1 < width ? expected[x + 1] : FAR) +
                          tolls[row * width + x];
            left = above;
        }
}
#endif
