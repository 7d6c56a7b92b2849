/* y = a x + y, one element a thread. */
#include <warpc.h>

WARPC_KERNEL void saxpy(size_t n, float a, const float *x, float *y)
{
    size_t i = warpc_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

#ifdef BENCH_WORKLOAD
void saxpy_workload(struct bench_workload *w)
{
    size_t n = bench_size(w, 40000003, 16000003, 100003);
    float a = 1.5f;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, a);
    const float *x = bench_random_floats(w, n, -1, 1);
    const float *y = bench_random_floats(w, n, -1, 1);
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(256));

    float *expected = bench_expect_floats(w, y, 1e-6);
    for (size_t i = 0; i < n; i++)
        expected[i] = a * x[i] + y[i];
}
#endif
