/* A magnetic resonance image from its samples: each voxel sums one complex wave for each. */
#include <math.h>
#include <warpc.h>

WARPC_KERNEL void mri(int n, int samples, const float *places, const float *waves, float *image)
{
    int i = warpc_global_id(0);
    if (i >= n)
        return;
    float real = 0;
    float imaginary = 0;
    for (int k = 0; k < samples; k++) {
        float phase = 6.2831853f * (waves[4 * k] * places[i] + waves[4 * k + 1] * places[n + i] +
                                    waves[4 * k + 2] * places[2 * n + i]);
        real += waves[4 * k + 3] * cosf(phase);
        imaginary += waves[4 * k + 3] * sinf(phase);
    }
    image[i] = real;
    image[n + i] = imaginary;
}

#ifdef BENCH_WORKLOAD
void mri_workload(struct bench_workload *w)
{
    int n = bench_size(w, 500000, 60000, 300);
    int samples = 256;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, samples);
    const float *places = bench_random_floats(w, 3 * (size_t)n, -2, 2);
    const float *waves = bench_random_floats(w, 4 * (size_t)samples, -2, 2);
    float *expected = bench_expect_floats(w, bench_output(w, 2 * (size_t)n, sizeof(float)), 1e-3);
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(256));

#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int k = 0; k < samples; k++) {
            float turns = 0;
            for (int axis = 0; axis < 3; axis++)
                turns += waves[4 * k + axis] * places[axis * n + i];
            expected[i] += waves[4 * k + 3] * cosf(6.2831853f * turns);
            expected[n + i] += waves[4 * k + 3] * sinf(6.2831853f * turns);
        }
}
#endif
