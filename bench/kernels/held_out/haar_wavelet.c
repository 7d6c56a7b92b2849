/* The whole Haar transform of each block's signal: each level keeps the means, and emits details.
 */
#include <warpc.h>

#define BLOCK 256
#define LENGTH (2 * BLOCK)
#define SCALE 0.70710678f

WARPC_KERNEL void haar_wavelet(const float *in, float *out)
{
    WARPC_SHARED float means[LENGTH];
    unsigned t = warpc_thread_id(0);
    unsigned first = warpc_block_id(0) * LENGTH;
    means[t] = in[first + t];
    means[BLOCK + t] = in[first + BLOCK + t];
    float mean = 0;
    for (unsigned pairs = BLOCK; pairs > 0; pairs /= 2) {
        warpc_barrier();
        if (t < pairs) {
            mean = (means[2 * t] + means[2 * t + 1]) * SCALE;
            out[first + pairs + t] = (means[2 * t] - means[2 * t + 1]) * SCALE;
        }
        warpc_barrier();
        if (t < pairs)
            means[t] = mean;
    }
    if (t == 0)
        out[first] = mean;
}

#ifdef BENCH_WORKLOAD
void haar_wavelet_workload(struct bench_workload *w)
{
    size_t signals = bench_size(w, 100000, 20000, 4);
    size_t length = (size_t)LENGTH;
    const float *in = bench_random_floats(w, signals * length, -1, 1);
    float *expected =
        bench_expect_floats(w, bench_output(w, signals * length, sizeof(float)), 1e-5);
    bench_grid(w, BENCH_SHAPE(signals), BENCH_SHAPE(BLOCK));

    for (size_t s = 0; s < signals; s++) {
        float means[LENGTH];
        const float *level = &in[s * length];
        for (size_t pairs = BLOCK; pairs > 0; pairs /= 2, level = means)
            for (size_t i = 0; i < pairs; i++) {
                expected[s * length + pairs + i] = (level[2 * i] - level[2 * i + 1]) * SCALE;
                means[i] = (level[2 * i] + level[2 * i + 1]) * SCALE;
            }
        expected[s * length] = means[0];
    }
}
#endif
