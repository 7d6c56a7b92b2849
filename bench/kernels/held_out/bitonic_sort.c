/* Sorts each block's keys in shared memory with a bitonic network, one key a thread. */
#include <warpc.h>

#define BLOCK 256

WARPC_KERNEL void bitonic_sort(const unsigned *in, unsigned *out)
{
    WARPC_SHARED unsigned keys[BLOCK];
    unsigned t = warpc_thread_id(0);
    keys[t] = in[warpc_global_id(0)];
    warpc_barrier();

    for (unsigned size = 2; size <= BLOCK; size *= 2)
        for (unsigned step = size / 2; step > 0; step /= 2) {
            unsigned partner = t ^ step;
            if (partner > t) {
                unsigned a = keys[t];
                unsigned b = keys[partner];
                if ((a > b) == ((t & size) == 0)) {
                    keys[t] = b;
                    keys[partner] = a;
                }
            }
            warpc_barrier();
        }
    out[warpc_global_id(0)] = keys[t];
}

#ifdef BENCH_WORKLOAD
#include <stdlib.h>

static int compare_keys(const void *left, const void *right)
{
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

void bitonic_sort_workload(struct bench_workload *w)
{
    size_t blocks = w->gpu ? 65536 : 4096;
    size_t n = blocks * BLOCK;
    unsigned *in = bench_array(w, n, sizeof(unsigned));
    unsigned *expected = bench_expect_integers(w, bench_output(w, n, sizeof(unsigned)), 0);
    bench_grid(w, BENCH_SHAPE(blocks), BENCH_SHAPE(BLOCK));

    for (size_t i = 0; i < n; i++)
        expected[i] = in[i] = bench_random(w);
#pragma omp parallel for
    for (size_t i = 0; i < n; i += BLOCK)
        qsort(expected + i, BLOCK, sizeof(unsigned), compare_keys);
}
#endif
