/* A 5 by 5 Gaussian blur of a grey image of bytes. Coordinates are clamped at the edges. */
#include <warpc.h>

#define RADIUS 2

static const int binomial[2 * RADIUS + 1] = {1, 4, 6, 4, 1};

static int clamp_index(int i, int count)
{
    if (i < 0)
        return 0;
    return i < count ? i : count - 1;
}

WARPC_KERNEL void blur(int width, int height, const unsigned char *in, unsigned char *out)
{
    int x = warpc_global_id(0);
    int y = warpc_global_id(1);
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            sum += binomial[dy + RADIUS] * binomial[dx + RADIUS] *
                   in[clamp_index(y + dy, height) * width + clamp_index(x + dx, width)];
    out[y * width + x] = (unsigned char)((sum + 128) / 256);
}

#ifdef BENCH_WORKLOAD
void blur_workload(struct bench_workload *w)
{
    int width = w->gpu ? 7680 : 2560;
    int height = w->gpu ? 4320 : 1440;
    size_t pixels = (size_t)width * height;
    BENCH_SCALAR(w, width);
    BENCH_SCALAR(w, height);
    unsigned char *in = bench_array(w, pixels, 1);
    unsigned char *expected = bench_expect_integers(w, bench_output(w, pixels, 1), 0);
    bench_cover(w, BENCH_SHAPE(width, height), BENCH_SHAPE(16, 16));

    for (size_t i = 0; i < pixels; i++)
        in[i] = (unsigned char)(bench_random(w) >> 24);
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int sum = 128;
            for (int j = 0; j <= 2 * RADIUS; j++) {
                int row = clamp_index(y + j - RADIUS, height) * width;
                for (int i = 0; i <= 2 * RADIUS; i++)
                    sum += binomial[j] * binomial[i] * in[row + clamp_index(x + i - RADIUS, width)];
            }
            expected[y * width + x] = (unsigned char)(sum >> 8);
        }
}
#endif
