/* A kernel that does nothing, to time the launch itself. */
#include <warpc.h>

WARPC_KERNEL void empty(int n, const float *data)
{
    (void)n;
    (void)data;
}

#ifdef BENCH_WORKLOAD
void empty_workload(struct bench_workload *w)
{
    int n = 32;
    BENCH_SCALAR(w, n);
    bench_array(w, n, sizeof(float));
    bench_grid(w, BENCH_SHAPE(1), BENCH_SHAPE(n));
}
#endif
