/* The price of an American put by a binomial tree, one option a block, from the leaves back. */
#include <math.h>
#include <warpc.h>

#define STEPS 512
#define BLOCK 128
#define RISE 0.02f

static float payoff(float price, int step, int rises)
{
    return fmaxf(1 - price * expf(RISE * (float)(2 * rises - step)), 0.0f);
}

WARPC_KERNEL void binomial_tree(float up, float down, const float *prices, float *values)
{
    WARPC_SHARED float worth[2][STEPS + 1];
    int t = warpc_thread_id(0);
    float price = prices[warpc_block_id(0)];
    for (int j = t; j <= STEPS; j += BLOCK)
        worth[STEPS % 2][j] = payoff(price, STEPS, j);
    for (int step = STEPS - 1; step >= 0; step--) {
        int later = (step + 1) % 2;
        warpc_barrier();
        for (int j = t; j <= step; j += BLOCK)
            worth[step % 2][j] =
                fmaxf(up * worth[later][j + 1] + down * worth[later][j], payoff(price, step, j));
    }
    if (t == 0)
        values[warpc_block_id(0)] = worth[0][0];
}

#ifdef BENCH_WORKLOAD
void binomial_tree_workload(struct bench_workload *w)
{
    int n = bench_size(w, 4096, 256, 1);
    float up = 0.4975f;
    float down = 0.5024f;
    BENCH_SCALAR(w, up);
    BENCH_SCALAR(w, down);
    const float *prices = bench_random_floats(w, n, 0.7f, 1.3f);
    float *expected = bench_expect_floats(w, bench_output(w, n, sizeof(float)), 1e-4);
    bench_grid(w, BENCH_SHAPE(n), BENCH_SHAPE(BLOCK));

#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float worth[STEPS + 2] = {0};
        for (int step = STEPS; step >= 0; step--)
            for (int j = 0; j <= step; j++)
                worth[j] = fmaxf(up * worth[j + 1] + down * worth[j], payoff(prices[i], step, j));
        expected[i] = worth[0];
    }
}
#endif
