/* y = A x for a sparse matrix in compressed rows, one row a thread. */
#include <warpc.h>

WARPC_KERNEL void spmv(int rows, const int *restrict starts, const int *restrict columns,
                       const float *restrict values, const float *restrict x, float *restrict y)
{
    int row = warpc_block_id(0) * warpc_block_size(0) + warpc_thread_id(0);
    if (row < rows) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}

#ifdef BENCH_WORKLOAD
/* Rows have 4 to 28 entries, scattered over a band around the diagonal. */
void spmv_workload(struct bench_workload *w)
{
    int rows = bench_size(w, 2000003, 500009, 5009);
    int band = 4096;
    BENCH_SCALAR(w, rows);
    int *starts = bench_array(w, rows + 1, sizeof(int));
    for (int row = 0; row < rows; row++)
        starts[row + 1] = starts[row] + 4 + (int)(bench_random(w) % 25);
    int *columns = bench_array(w, starts[rows], sizeof(int));
    const float *values = bench_random_floats(w, starts[rows], -1, 1);
    const float *x = bench_random_floats(w, rows, -1, 1);
    float *expected = bench_expect_floats(w, bench_output(w, rows, sizeof(float)), 1e-5);
    bench_cover(w, BENCH_SHAPE(rows), BENCH_SHAPE(256));

    for (int row = 0; row < rows; row++) {
        for (int k = starts[row]; k < starts[row + 1]; k++) {
            columns[k] = (row + rows - band / 2 + (int)(bench_random(w) % band)) % rows;
            expected[row] += values[k] * x[columns[k]];
        }
    }
}
#endif
