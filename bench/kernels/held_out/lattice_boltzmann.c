/* One step of a two-dimensional fluid: each cell pulls nine populations, and relaxes them. */
#include <warpc.h>

#define WAYS 9

static const int way_x[WAYS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int way_y[WAYS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};

static float equilibrium(int way, float density, float ux, float uy)
{
    float weight = way == 0 ? 4.0f / 9 : way < 5 ? 1.0f / 9 : 1.0f / 36;
    float along = (float)way_x[way] * ux + (float)way_y[way] * uy;
    return weight * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (ux * ux + uy * uy));
}

WARPC_KERNEL void lattice_boltzmann(int side, float rate, const float *in, float *out)
{
    int x = warpc_global_id(0);
    int y = warpc_global_id(1);
    if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1)
        return;
    float f[WAYS];
    float density = 0;
    float px = 0;
    float py = 0;
    for (int way = 0; way < WAYS; way++) {
        f[way] = in[(way * side + y - way_y[way]) * side + x - way_x[way]];
        density += f[way];
        px += (float)way_x[way] * f[way];
        py += (float)way_y[way] * f[way];
    }
    for (int way = 0; way < WAYS; way++)
        out[(way * side + y) * side + x] =
            f[way] + rate * (equilibrium(way, density, px / density, py / density) - f[way]);
}

#ifdef BENCH_WORKLOAD
void lattice_boltzmann_workload(struct bench_workload *w)
{
    int side = bench_size(w, 2000, 1000, 50);
    float rate = 1.2f;
    size_t cells = (size_t)side * side;
    BENCH_SCALAR(w, side);
    BENCH_SCALAR(w, rate);
    const float *in = bench_random_floats(w, WAYS * cells, 0.1f, 0.2f);
    float *expected = bench_expect_floats(w, bench_array(w, WAYS * cells, sizeof(float)), 1e-5);
    bench_cover(w, BENCH_SHAPE(side, side), BENCH_SHAPE(32, 4));

    for (int y = 1; y < side - 1; y++)
        for (int x = 1; x < side - 1; x++) {
            float f[WAYS];
            double sums[3] = {0};
            for (int way = 0; way < WAYS; way++) {
                f[way] = in[way * cells + (size_t)(y - way_y[way]) * side + x - way_x[way]];
                sums[0] += f[way];
                sums[1] += way_x[way] * (double)f[way];
                sums[2] += way_y[way] * (double)f[way];
            }
            for (int way = 0; way < WAYS; way++)
                expected[way * cells + (size_t)y * side + x] =
                    (1 - rate) * f[way] + rate * equilibrium(way, (float)sums[0],
                                                             (float)(sums[1] / sums[0]),
                                                             (float)(sums[2] / sums[0]));
        }
}
#endif
