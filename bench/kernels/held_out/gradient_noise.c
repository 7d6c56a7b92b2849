/* Four octaves of Perlin's gradient noise, hashed through a table. */
#include <math.h>
#include <warpc.h>

static float slope(int hash, float x, float y)
{
    switch (hash & 3) {
    case 0:
        return x + y;
    case 1:
        return y - x;
    case 2:
        return x - y;
    default:
        return -x - y;
    }
}

static float blend(float t, float a, float b)
{
    return a + t * t * t * (t * (t * 6 - 15) + 10) * (b - a);
}

WARPC_KERNEL void gradient_noise(int width, int height, const int *table, float *image)
{
    int column = warpc_global_id(0);
    int row = warpc_global_id(1);
    if (column >= width || row >= height)
        return;
    float sum = 0;
    for (int octave = 0; octave < 4; octave++) {
        float scale = (float)(1 << octave);
        float x = (float)column * scale / 64;
        float y = (float)row * scale / 64;
        int left = table[(int)x & 255] + (int)y;
        int right = table[((int)x + 1) & 255] + (int)y;
        x -= floorf(x);
        y -= floorf(y);
        float top = blend(x, slope(table[left & 255], x, y), slope(table[right & 255], x - 1, y));
        float bottom = blend(x, slope(table[(left + 1) & 255], x, y - 1),
                             slope(table[(right + 1) & 255], x - 1, y - 1));
        sum += blend(y, top, bottom) / scale;
    }
    image[row * width + column] = sum;
}

#ifdef BENCH_WORKLOAD
static float noise_at(const int *table, float x, float y)
{
    float corners[2][2];
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            corners[j][i] = slope(table[(table[((int)x + i) % 256] + (int)y + j) % 256],
                                  x - floorf(x) - (float)i, y - floorf(y) - (float)j);
    return blend(y - floorf(y), blend(x - floorf(x), corners[0][0], corners[0][1]),
                 blend(x - floorf(x), corners[1][0], corners[1][1]));
}

void gradient_noise_workload(struct bench_workload *w)
{
    int width = bench_size(w, 6000, 1500, 50);
    int height = bench_size(w, 4000, 1000, 20);
    BENCH_SCALAR(w, width);
    BENCH_SCALAR(w, height);
    int *table = bench_array(w, 256, sizeof(int));
    float *expected =
        bench_expect_floats(w, bench_output(w, (size_t)width * height, sizeof(float)), 1e-4);
    bench_cover(w, BENCH_SHAPE(width, height), BENCH_SHAPE(16, 16));

    for (int i = 0; i < 256; i++)
        table[i] = (int)(bench_random(w) >> 24);
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int scale = 1; scale <= 8; scale *= 2)
                expected[y * width + x] +=
                    noise_at(table, (float)(x * scale) / 64, (float)(y * scale) / 64) /
                    (float)scale;
}
#endif
