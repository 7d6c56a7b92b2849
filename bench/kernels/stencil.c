/* A seven-point stencil over a 3-D grid, one cell a thread. Cells on the faces are copied. */
#include <warpc.h>

WARPC_KERNEL void stencil(int nx, int ny, int nz, float centre, float side,
                          const float *restrict in, float *restrict out)
{
    int x = warpc_global_id(0);
    int y = warpc_global_id(1);
    int z = warpc_global_id(2);
    if (x >= nx || y >= ny || z >= nz)
        return;
    int i = (z * ny + y) * nx + x;
    if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1)
        out[i] = in[i];
    else
        out[i] = centre * in[i] + side * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] +
                                          in[i - nx * ny] + in[i + nx * ny]);
}

#ifdef BENCH_WORKLOAD
void stencil_workload(struct bench_workload *w)
{
    int nx = bench_size(w, 512, 256, 45);
    int ny = bench_size(w, 300, 200, 25);
    int nz = bench_size(w, 200, 200, 31);
    float centre = 0.4f;
    float side = 0.1f;
    size_t cells = (size_t)nx * ny * nz;
    BENCH_SCALAR(w, nx);
    BENCH_SCALAR(w, ny);
    BENCH_SCALAR(w, nz);
    BENCH_SCALAR(w, centre);
    BENCH_SCALAR(w, side);
    const float *in = bench_random_floats(w, cells, 0, 1);
    float *expected = bench_expect_floats(w, bench_output(w, cells, sizeof(float)), 1e-6);
    bench_cover(w, BENCH_SHAPE(nx, ny, nz), BENCH_SHAPE(32, 4, 2));

    for (size_t i = 0; i < cells; i++)
        expected[i] = in[i];
    int plane = nx * ny;
    for (int z = 1; z < nz - 1; z++)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1, i = z * plane + y * nx + 1; x < nx - 1; x++, i++)
                expected[i] = centre * in[i] + side * (in[i - plane] + in[i - nx] + in[i - 1] +
                                                       in[i + 1] + in[i + nx] + in[i + plane]);
}
#endif
