/* Each block sums twice its size in elements, by a tree in shared memory. */
#include <warpc.h>

#define BLOCK 256

WARPC_KERNEL void reduction(unsigned n, const float *in, float *sums)
{
    WARPC_SHARED float partial[BLOCK];
    unsigned t = warpc_thread_id(0);
    unsigned i = warpc_block_id(0) * warpc_block_size(0) * 2 + t;

    float sum = i < n ? in[i] : 0;
    if (i + warpc_block_size(0) < n)
        sum += in[i + warpc_block_size(0)];
    partial[t] = sum;
    warpc_barrier();

    for (unsigned stride = warpc_block_size(0) / 2; stride > 0; stride >>= 1) {
        if (t < stride)
            partial[t] += partial[t + stride];
        warpc_barrier();
    }
    if (t == 0)
        sums[warpc_block_id(0)] = partial[0];
}

#ifdef BENCH_WORKLOAD
void reduction_workload(struct bench_workload *w)
{
    unsigned n = bench_size(w, 64000003, 16000003, 30003);
    unsigned blocks = (n + 2 * BLOCK - 1) / (2 * BLOCK);
    BENCH_SCALAR(w, n);
    const float *in = bench_random_floats(w, n, 0, 1);
    const float *sums = bench_output(w, blocks, sizeof(float));
    bench_grid(w, BENCH_SHAPE(blocks), BENCH_SHAPE(BLOCK));

    float *expected = bench_expect_floats(w, sums, 1e-5);
    for (unsigned i = 0; i < n; i++)
        expected[i / (2 * BLOCK)] += in[i];
}
#endif
