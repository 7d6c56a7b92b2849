/* The force on each atom from a list of its neighbours, of which those within a cut-off count. */
#include <warpc.h>

struct atom {
    float x, y, z, unused;
} __attribute__((aligned(16)));

static float strength(float squared)
{
    float inverse = 1 / squared;
    float sixth = inverse * inverse * inverse;
    return inverse * sixth * (1.5f * sixth - 2);
}

WARPC_KERNEL void lennard_jones(int n, int count, float cut_off, const struct atom *atoms,
                                const int *neighbours, float *forces)
{
    int i = warpc_global_id(0);
    if (i >= n)
        return;
    struct atom self = atoms[i];
    float fx = 0;
    float fy = 0;
    float fz = 0;
    for (int j = 0; j < count; j++) {
        struct atom other = atoms[neighbours[j * n + i]];
        float dx = self.x - other.x;
        float dy = self.y - other.y;
        float dz = self.z - other.z;
        float squared = dx * dx + dy * dy + dz * dz;
        if (squared < cut_off) {
            float force = strength(squared);
            fx += dx * force;
            fy += dy * force;
            fz += dz * force;
        }
    }
    forces[i] = fx;
    forces[n + i] = fy;
    forces[2 * n + i] = fz;
}

#ifdef BENCH_WORKLOAD
void lennard_jones_workload(struct bench_workload *w)
{
    int n = bench_size(w, 1000000, 100000, 500);
    int count = 64;
    float cut_off = 40.1f;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, count);
    BENCH_SCALAR(w, cut_off);
    struct atom *atoms = bench_array(w, n, sizeof *atoms);
    int *neighbours = bench_array(w, (size_t)n * count, sizeof(int));
    float *expected = bench_expect_floats(w, bench_output(w, 3 * (size_t)n, sizeof(float)), 1e-4);
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(128));

    /* On a lattice, no distance is near the cut-off. */
    for (int i = 0; i < n; i++)
        atoms[i] = (struct atom){(float)(i % 8), (float)(i >> 3 & 7), (float)(i >> 6), 0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < count; j++) {
            int k = neighbours[j * n + i] = (i + 1 + (int)(bench_random(w) >> 24)) % n;
            float d[] = {atoms[i].x - atoms[k].x, atoms[i].y - atoms[k].y, atoms[i].z - atoms[k].z};
            float squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
            for (int axis = 0; squared < cut_off && axis < 3; axis++)
                expected[axis * n + i] += d[axis] * strength(squared);
        }
}
#endif
