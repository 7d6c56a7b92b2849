/* The softmax of each row of a matrix, one row a block, with reductions in shared memory. */
#include <math.h>
#include <warpc.h>

#define BLOCK 128

WARPC_KERNEL void softmax(int columns, const float *in, float *out)
{
    WARPC_SHARED float partial[BLOCK];
    int t = warpc_thread_id(0);
    int row = warpc_block_id(0) * columns;

    float greatest = -1e30f;
    for (int c = t; c < columns; c += BLOCK)
        greatest = fmaxf(greatest, in[row + c]);
    partial[t] = greatest;
    warpc_barrier();
    for (int step = BLOCK / 2; step > 0; step /= 2) {
        if (t < step)
            partial[t] = fmaxf(partial[t], partial[t + step]);
        warpc_barrier();
    }
    greatest = partial[0];
    warpc_barrier();

    float sum = 0;
    for (int c = t; c < columns; c += BLOCK) {
        float power = expf(in[row + c] - greatest);
        out[row + c] = power;
        sum += power;
    }
    partial[t] = sum;
    warpc_barrier();
    for (int step = BLOCK / 2; step > 0; step /= 2) {
        if (t < step)
            partial[t] += partial[t + step];
        warpc_barrier();
    }

    float scale = 1.0f / partial[0];
    for (int c = t; c < columns; c += BLOCK)
        out[row + c] *= scale;
}

#ifdef BENCH_WORKLOAD
void softmax_workload(struct bench_workload *w)
{
    size_t rows = w->gpu ? 40000 : 8000;
    int columns = 1000;
    BENCH_SCALAR(w, columns);
    const float *in = bench_random_floats(w, rows * columns, -8, 8);
    float *expected = bench_expect_floats(w, bench_output(w, rows * columns, sizeof(float)), 1e-5);
    bench_grid(w, BENCH_SHAPE(rows), BENCH_SHAPE(BLOCK));

#pragma omp parallel for
    for (size_t row = 0; row < rows * columns; row += columns) {
        double sum = 0;
        for (int c = 0; c < columns; c++)
            sum += exp((double)in[row + c]);
        for (int c = 0; c < columns; c++)
            expected[row + c] = (float)(exp((double)in[row + c]) / sum);
    }
}
#endif
