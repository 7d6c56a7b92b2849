/* Counts bytes: a grid-stride loop into bins in shared memory, which are then added up. */
#include <warpc.h>

#define BINS 256

WARPC_KERNEL void histogram(size_t n, const unsigned char *data, unsigned *counts)
{
    WARPC_SHARED unsigned bins[BINS];
    for (unsigned bin = warpc_thread_id(0); bin < BINS; bin += warpc_block_size(0))
        bins[bin] = 0;
    warpc_barrier();

    for (size_t i = warpc_global_id(0); i < n; i += warpc_global_size(0))
        warpc_atomic_add(&bins[data[i]], 1u);
    warpc_barrier();

    for (unsigned bin = warpc_thread_id(0); bin < BINS; bin += warpc_block_size(0))
        warpc_atomic_add(&counts[bin], bins[bin]);
}

#ifdef BENCH_WORKLOAD
void histogram_workload(struct bench_workload *w)
{
    size_t n = bench_size(w, 128000003, 8000003, 100003);
    BENCH_SCALAR(w, n);
    unsigned char *data = bench_array(w, n, 1);
    const unsigned *counts = bench_array(w, BINS, sizeof(unsigned));
    bench_grid(w, BENCH_SHAPE(bench_size(w, 1000, 1000, 40)), BENCH_SHAPE(256));

    unsigned *expected = bench_expect_integers(w, counts, 0);
    for (size_t i = 0; i < n; i++) {
        data[i] = (unsigned char)(bench_random(w) >> 24);
        expected[data[i]]++;
    }
}
#endif
