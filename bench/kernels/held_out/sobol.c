/* Quasi-random points: a coordinate is the xor of the directions that its Gray code's bits pick. */
#include <warpc.h>

#define BITS 32

WARPC_KERNEL void sobol(unsigned n, const unsigned *directions, float *points)
{
    WARPC_SHARED unsigned own[BITS];
    unsigned dimension = warpc_block_id(1);
    if (warpc_thread_id(0) < BITS)
        own[warpc_thread_id(0)] = directions[dimension * BITS + warpc_thread_id(0)];
    warpc_barrier();

    for (unsigned i = warpc_global_id(0); i < n; i += (unsigned)warpc_global_size(0)) {
        unsigned bits = 0;
        for (unsigned code = i ^ i >> 1, k = 0; code; code >>= 1, k++)
            if (code & 1)
                bits ^= own[k];
        points[dimension * n + i] = (float)(bits >> 8) * 0x1p-24f;
    }
}

#ifdef BENCH_WORKLOAD
void sobol_workload(struct bench_workload *w)
{
    unsigned n = bench_size(w, 1000000, 200000, 1000);
    unsigned dimensions = bench_size(w, 32, 32, 2);
    BENCH_SCALAR(w, n);
    unsigned *directions = bench_array(w, (size_t)dimensions * BITS, sizeof(unsigned));
    float *expected =
        bench_expect_floats(w, bench_output(w, (size_t)dimensions * n, sizeof(float)), 0);
    bench_grid(w, BENCH_SHAPE(bench_size(w, 128, 128, 4), dimensions), BENCH_SHAPE(64));

    for (unsigned d = 0; d < dimensions; d++) {
        for (unsigned k = 0; k < BITS; k++)
            directions[d * BITS + k] = (bench_random(w) | 1) << (BITS - 1 - k);
        for (unsigned i = 1, bits = 0; i < n; i++) {
            bits ^= directions[d * BITS + __builtin_ctz(i)];
            expected[d * n + i] = (float)(bits >> 8) * 0x1p-24f;
        }
    }
}
#endif
