/* Casts a ray from the origin through each pixel, and finds the nearest sphere that it hits. */
#include <math.h>
#include <warpc.h>

struct sphere {
    float x, y, z, radius;
};

WARPC_KERNEL void ray_spheres(int width, int height, int count, const struct sphere *spheres,
                              int *hits)
{
    int x = warpc_global_id(0);
    int y = warpc_global_id(1);
    if (x >= width || y >= height)
        return;
    float u = ((float)x - 0.5f * (float)width) / (float)height;
    float v = ((float)y - 0.5f * (float)height) / (float)height;
    float dz = 1.0f / sqrtf(u * u + v * v + 1.0f);
    float dx = u * dz;
    float dy = v * dz;

    int hit = 0;
    float nearest = 1e30f;
    for (int i = 0; i < count; i++) {
        struct sphere s = spheres[i];
        float along = s.x * dx + s.y * dy + s.z * dz;
        float inside = s.radius * s.radius - (s.x * s.x + s.y * s.y + s.z * s.z - along * along);
        if (inside < 0)
            continue;
        float t = along - sqrtf(inside);
        if (t > 0 && t < nearest) {
            nearest = t;
            hit = i + 1;
        }
    }
    hits[y * width + x] = hit;
}

#ifdef BENCH_WORKLOAD
/* The sphere's number from 1, or 0. The ray goes through (u, v, 1). */
static int first_hit(const struct sphere *spheres, int count, double u, double v)
{
    int hit = 0;
    double nearest = INFINITY;
    for (int i = 0; i < count; i++) {
        double x = spheres[i].x, y = spheres[i].y, z = spheres[i].z, r = spheres[i].radius;
        double a = u * u + v * v + 1, b = x * u + y * v + z, c = x * x + y * y + z * z - r * r;
        double t = b * b < a * c ? 0 : (b - sqrt(b * b - a * c)) / a;
        if (t > 0 && t < nearest) {
            nearest = t;
            hit = i + 1;
        }
    }
    return hit;
}

void ray_spheres_workload(struct bench_workload *w)
{
    int width = w->gpu ? 3840 : 1280;
    int height = w->gpu ? 2160 : 720;
    int count = 64;
    BENCH_SCALAR(w, width);
    BENCH_SCALAR(w, height);
    BENCH_SCALAR(w, count);
    struct sphere *spheres = (struct sphere *)bench_random_floats(w, (size_t)count * 4, -1, 1);
    const int *hits = bench_output(w, (size_t)width * height, sizeof(int));
    /* Rounding decides the pixels at a sphere's very edge. */
    int *expected = bench_expect_integers(w, hits, 1e-4);
    bench_cover(w, BENCH_SHAPE(width, height), BENCH_SHAPE(8, 8));

    for (struct sphere *s = spheres; s < spheres + count; s++)
        *s = (struct sphere){8 * s->x, 4 * s->y, 10 + 3 * s->z, 0.6f + 0.3f * s->radius};
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            expected[y * width + x] =
                first_hit(spheres, count, (x - 0.5 * width) / height, (y - 0.5 * height) / height);
}
#endif
