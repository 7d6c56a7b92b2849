/* Escape times of the Mandelbrot set, one pixel a thread. */
#include <warpc.h>

static int escape_time(float cx, float cy, int limit)
{
    float x = 0;
    float y = 0;
    int steps = 0;
    while (steps < limit && x * x + y * y <= 4) {
        float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
        steps++;
    }
    return steps;
}

WARPC_KERNEL void mandelbrot(unsigned width, unsigned height, float left, float top, float step,
                             int limit, int *image)
{
    unsigned x = warpc_block_id(0) * warpc_block_size(0) + warpc_thread_id(0);
    unsigned y = warpc_block_id(1) * warpc_block_size(1) + warpc_thread_id(1);
    if (x < width && y < height)
        image[y * width + x] = escape_time(left + (float)x * step, top + (float)y * step, limit);
}

#ifdef BENCH_WORKLOAD
void mandelbrot_workload(struct bench_workload *w)
{
    unsigned width = bench_size(w, 6144, 1536, 99);
    unsigned height = width / 3 * 2;
    float left = -2;
    float top = -1;
    float step = 3 / (float)width;
    int limit = 256;
    BENCH_SCALAR(w, width);
    BENCH_SCALAR(w, height);
    BENCH_SCALAR(w, left);
    BENCH_SCALAR(w, top);
    BENCH_SCALAR(w, step);
    BENCH_SCALAR(w, limit);
    const int *image = bench_output(w, (size_t)width * height, sizeof(int));
    bench_cover(w, BENCH_SHAPE(width, height), BENCH_SHAPE(16, 16));

    /* Orbits at the edge of the set are chaotic, so fusing a multiply and an add changes some. */
    /* Oclgrind, which runs only the small image, differs on 0.6% of it. */
    int *expected = bench_expect_integers(w, image, w->small ? 0.01 : 0.005);
#pragma omp parallel for schedule(dynamic)
    for (unsigned y = 0; y < height; y++)
        for (unsigned x = 0; x < width; x++)
            expected[y * width + x] =
                escape_time(left + (float)x * step, top + (float)y * step, limit);
}
#endif
