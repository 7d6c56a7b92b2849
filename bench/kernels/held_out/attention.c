/* Attention, one query a block: threads score a key each, and then sum one column of the values. */
#include <math.h>
#include <warpc.h>

#define WIDTH 64

WARPC_KERNEL void attention(int length, const float *queries, const float *keys,
                            const float *values, float *out)
{
    WARPC_SHARED float query[WIDTH];
    WARPC_SHARED float weights[WIDTH];
    int t = warpc_thread_id(0);
    query[t] = queries[warpc_global_id(0)];
    float sum = 0;
    float total = 0;
    for (int start = 0; start < length; start += WIDTH) {
        warpc_barrier();
        float score = 0;
        for (int d = 0; d < WIDTH; d++)
            score += query[d] * keys[(start + t) * WIDTH + d];
        weights[t] = expf(score / 8);
        warpc_barrier();
        for (int k = 0; k < WIDTH; k++) {
            sum += weights[k] * values[(start + k) * WIDTH + t];
            total += weights[k];
        }
    }
    out[warpc_global_id(0)] = sum / total;
}

#ifdef BENCH_WORKLOAD
void attention_workload(struct bench_workload *w)
{
    int length = bench_size(w, 2048, 512, 128);
    int count = bench_size(w, 2048, 1024, 4);
    BENCH_SCALAR(w, length);
    const float *queries = bench_random_floats(w, (size_t)count * WIDTH, -2, 2);
    const float *keys = bench_random_floats(w, (size_t)length * WIDTH, -2, 2);
    const float *values = bench_random_floats(w, (size_t)length * WIDTH, -1, 1);
    float *expected =
        bench_expect_floats(w, bench_output(w, (size_t)count * WIDTH, sizeof(float)), 1e-4);
    bench_grid(w, BENCH_SHAPE(count), BENCH_SHAPE(WIDTH));

#pragma omp parallel for
    for (int q = 0; q < count; q++) {
        double sums[WIDTH] = {0};
        double total = 0;
        for (int k = 0; k < length; k++) {
            double score = 0;
            for (int d = 0; d < WIDTH; d++)
                score += (double)queries[q * WIDTH + d] * keys[k * WIDTH + d];
            double weight = exp(score / 8);
            total += weight;
            for (int d = 0; d < WIDTH; d++)
                sums[d] += weight * values[k * WIDTH + d];
        }
        for (int d = 0; d < WIDTH; d++)
            expected[q * WIDTH + d] = (float)(sums[d] / total);
    }
}
#endif
