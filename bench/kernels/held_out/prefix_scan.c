/* The first step of a scan: each block's running sums by Hillis and Steele, and its total. */
#include <warpc.h>

#define BLOCK 256

WARPC_KERNEL void prefix_scan(int n, const int *in, int *out, int *totals)
{
    WARPC_SHARED int sums[BLOCK];
    int t = warpc_thread_id(0);
    int i = warpc_block_id(0) * BLOCK + t;
    sums[t] = i < n ? in[i] : 0;
    warpc_barrier();

    for (int offset = 1; offset < BLOCK; offset *= 2) {
        int earlier = t >= offset ? sums[t - offset] : 0;
        warpc_barrier();
        sums[t] += earlier;
        warpc_barrier();
    }
    if (i < n)
        out[i] = sums[t];
    if (t == BLOCK - 1)
        totals[warpc_block_id(0)] = sums[t];
}

#ifdef BENCH_WORKLOAD
void prefix_scan_workload(struct bench_workload *w)
{
    int n = w->gpu ? 40000003 : 8000003;
    int blocks = (n + BLOCK - 1) / BLOCK;
    BENCH_SCALAR(w, n);
    int *in = bench_array(w, n, sizeof(int));
    int *expected = bench_expect_integers(w, bench_output(w, n, sizeof(int)), 0);
    int *totals = bench_expect_integers(w, bench_output(w, blocks, sizeof(int)), 0);
    bench_grid(w, BENCH_SHAPE(blocks), BENCH_SHAPE(BLOCK));

    for (int i = 0; i < n; i++) {
        in[i] = (int)(bench_random(w) >> 22);
        totals[i / BLOCK] += in[i];
        expected[i] = totals[i / BLOCK];
    }
}
#endif
