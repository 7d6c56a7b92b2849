/* The pull of all bodies on each, through tiles in shared memory. n is a multiple of BLOCK. */
#include <math.h>
#include <warpc.h>

#define BLOCK 256

struct body {
    float x, y, z, mass;
} __attribute__((aligned(16)));

WARPC_KERNEL void nbody(int n, float softening, const struct body *bodies, float *acceleration)
{
    WARPC_SHARED struct body tile[BLOCK];
    int t = warpc_thread_id(0);
    int i = warpc_block_id(0) * warpc_block_size(0) + t;
    struct body self = bodies[i];

    float ax = 0;
    float ay = 0;
    float az = 0;
    for (int start = 0; start < n; start += BLOCK) {
        tile[t] = bodies[start + t];
        warpc_barrier();
        for (int j = 0; j < BLOCK; j++) {
            float dx = tile[j].x - self.x;
            float dy = tile[j].y - self.y;
            float dz = tile[j].z - self.z;
            float inverse = warpc_rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            float pull = tile[j].mass * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        warpc_barrier();
    }
    acceleration[i] = ax;
    acceleration[n + i] = ay;
    acceleration[2 * n + i] = az;
}

#ifdef BENCH_WORKLOAD
void nbody_workload(struct bench_workload *w)
{
    int n = bench_size(w, 65536, 8192, 512);
    float softening = 0.01f;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, softening);
    const struct body *bodies = (struct body *)bench_random_floats(w, (size_t)4 * n, 0, 1);
    const float *acceleration = bench_output(w, (size_t)3 * n, sizeof(float));
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(BLOCK));

    float *expected = bench_expect_floats(w, acceleration, 1e-4);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
        for (int j = 0; j < n; j++) {
            float dx = bodies[j].x - bodies[i].x;
            float dy = bodies[j].y - bodies[i].y;
            float dz = bodies[j].z - bodies[i].z;
            float square = dx * dx + dy * dy + dz * dz + softening;
            float pull = bodies[j].mass / (square * sqrtf(square));
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        expected[i] = ax;
        expected[n + i] = ay;
        expected[2 * n + i] = az;
    }
}
#endif
