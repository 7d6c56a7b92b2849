/* The assignment step of k-means: each point gets its nearest centre. Points are stored by feature,
 * and centres by rows. */
#include <warpc.h>

WARPC_KERNEL void kmeans(int n, int features, int k, const float *points, const float *centres,
                         int *labels)
{
    int i = warpc_global_id(0);
    if (i >= n)
        return;
    int nearest = 0;
    float least = 1e30f;
    for (int c = 0; c < k; c++) {
        float squares = 0;
        for (int f = 0; f < features; f++) {
            float difference = points[f * n + i] - centres[c * features + f];
            squares += difference * difference;
        }
        if (squares < least) {
            least = squares;
            nearest = c;
        }
    }
    labels[i] = nearest;
}

#ifdef BENCH_WORKLOAD
void kmeans_workload(struct bench_workload *w)
{
    int n = w->gpu ? 4000000 : 500000;
    int features = 12;
    int k = 24;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, features);
    BENCH_SCALAR(w, k);
    const float *points = bench_random_floats(w, (size_t)n * features, -1, 1);
    const float *centres = bench_random_floats(w, (size_t)k * features, -1, 1);
    /* Rounding may settle a near tie either way. */
    int *expected = bench_expect_integers(w, bench_output(w, n, sizeof(int)), 1e-5);
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(256));

#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double least = 0;
        for (int c = 0; c < k; c++) {
            double squares = 0;
            for (int f = 0; f < features; f++) {
                double difference = (double)points[f * n + i] - centres[c * features + f];
                squares += difference * difference;
            }
            if (c == 0 || squares < least) {
                least = squares;
                expected[i] = c;
            }
        }
    }
}
#endif
