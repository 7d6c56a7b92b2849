/* The largest of each 3 by 3 window, two pixels apart, and where it is: one output a thread. */
#include <warpc.h>

WARPC_KERNEL void max_pool(int count, int side, const float *in, float *out, int *places)
{
    int i = warpc_global_id(0);
    if (i >= count)
        return;
    int pooled = side / 2;
    int left = i % pooled * 2 - 1;
    int top = i / pooled % pooled * 2 - 1;
    int plane = i / pooled / pooled;
    float best = -1;
    int place = -1;
    for (int y = top < 0 ? 0 : top; y < top + 3; y++)
        for (int x = left < 0 ? 0 : left; x < left + 3; x++) {
            float value = in[(plane * side + y) * side + x];
            if (value > best) {
                best = value;
                place = y * side + x;
            }
        }
    out[i] = best;
    places[i] = place;
}

#ifdef BENCH_WORKLOAD
void max_pool_workload(struct bench_workload *w)
{
    int side = 112;
    int planes = bench_size(w, 4096, 512, 1);
    int count = planes * side * side / 4;
    BENCH_SCALAR(w, count);
    BENCH_SCALAR(w, side);
    const float *in = bench_random_floats(w, 4 * (size_t)count, 0.5f, 1);
    float *best = bench_expect_floats(w, bench_output(w, count, sizeof(float)), 0);
    int *places = bench_expect_integers(w, bench_output(w, count, sizeof(int)), 0);
    bench_cover(w, BENCH_SHAPE(count), BENCH_SHAPE(256));

    /* Each pixel goes to the windows that hold it. */
    for (int p = 0; p < 4 * count; p++) {
        int place = p % (side * side);
        int y = place / side;
        int x = place % side;
        for (int v = y / 2; v <= (y + 1) / 2 && v < side / 2; v++)
            for (int u = x / 2; u <= (x + 1) / 2 && u < side / 2; u++) {
                int i = (p - place) / 4 + v * side / 2 + u;
                places[i] = in[p] > best[i] ? place : places[i];
                best[i] = in[p] > best[i] ? in[p] : best[i];
            }
    }
}
#endif
