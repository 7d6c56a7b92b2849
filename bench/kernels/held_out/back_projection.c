/* Tomography: each pixel sums what the ray through it saw in each view, between two detectors. */
#include <warpc.h>

WARPC_KERNEL void back_projection(int side, int views, const float *directions, const float *seen,
                                  float *image)
{
    int x = warpc_global_id(0);
    int y = warpc_global_id(1);
    if (x >= side || y >= side)
        return;
    float middle = (float)side / 2;
    float sum = 0;
    for (int view = 0; view < views; view++) {
        float place = ((float)x - middle) * directions[2 * view] +
                      ((float)y - middle) * directions[2 * view + 1] + (float)side;
        int at = view * 2 * side + (int)place;
        float part = place - (float)(int)place;
        sum += seen[at] + part * (seen[at + 1] - seen[at]);
    }
    image[y * side + x] = sum;
}

#ifdef BENCH_WORKLOAD
void back_projection_workload(struct bench_workload *w)
{
    int side = bench_size(w, 2000, 500, 20);
    int views = 90;
    BENCH_SCALAR(w, side);
    BENCH_SCALAR(w, views);
    const float *directions = bench_random_floats(w, 2 * (size_t)views, -0.7f, 0.7f);
    const float *seen = bench_random_floats(w, 2 * (size_t)side * views, 0, 1);
    float *expected =
        bench_expect_floats(w, bench_output(w, (size_t)side * side, sizeof(float)), 1e-4);
    bench_cover(w, BENCH_SHAPE(side, side), BENCH_SHAPE(16, 16));

#pragma omp parallel for
    for (int y = 0; y < side; y++)
        for (int view = 0; view < views; view++)
            for (int x = 0; x < side; x++) {
                double place = (x - side / 2.0) * directions[2 * view] +
                               (y - side / 2.0) * directions[2 * view + 1] + side;
                const float *pair = &seen[view * 2 * side + (int)place];
                double part = place - (int)place;
                expected[y * side + x] += (float)((1 - part) * pair[0] + part * pair[1]);
            }
}
#endif
