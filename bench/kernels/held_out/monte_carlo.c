/* Integrates sqrt(1 - x^2) from 0 to 1 in double precision, at points from an integer hash. Each
 * thread leaves its own estimate. */
#include <math.h>
#include <warpc.h>

/* A step of a linear congruential generator, and the output permutation of PCG. */
static unsigned pcg_hash(unsigned value)
{
    unsigned state = value * 747796405u + 2891336453u;
    unsigned word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return (word >> 22) ^ word;
}

WARPC_KERNEL void monte_carlo(unsigned n, int samples, double *estimates)
{
    unsigned i = warpc_global_id(0);
    if (i >= n)
        return;
    unsigned seed = i;
    double sum = 0;
    for (int s = 0; s < samples; s++) {
        seed = pcg_hash(seed);
        double x = seed / 4294967296.0;
        sum += sqrt(1 - x * x);
    }
    estimates[i] = sum / samples;
}

#ifdef BENCH_WORKLOAD
void monte_carlo_workload(struct bench_workload *w)
{
    unsigned n = w->gpu ? 1000000 : 100000;
    int samples = 200;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, samples);
    double *expected = bench_expect_doubles(w, bench_output(w, n, sizeof(double)), 1e-12);
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(128));

#pragma omp parallel for
    for (unsigned i = 0; i < n; i++) {
        unsigned seed = i;
        for (int s = 0; s < samples; s++) {
            seed = pcg_hash(seed);
            double x = seed * 0x1p-32;
            expected[i] += sqrt((1 - x) * (1 + x)) / samples;
        }
    }
}
#endif
