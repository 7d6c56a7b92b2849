/* The arguments and the expected result of c = a b, for square matrices stored by rows. */
#include "../harness/workload.h"

static inline void sgemm_workload(struct bench_workload *w, int n)
{
    size_t elements = (size_t)n * n;
    BENCH_SCALAR(w, n);
    const float *a = bench_random_floats(w, elements, -1, 1);
    const float *b = bench_random_floats(w, elements, -1, 1);
    float *expected = bench_expect_floats(w, bench_output(w, elements, sizeof(float)), 1e-4);
#pragma omp parallel for
    for (int row = 0; row < n; row++)
        for (int k = 0; k < n; k++)
            for (int column = 0; column < n; column++)
                expected[row * n + column] += a[row * n + k] * b[k * n + column];
}
