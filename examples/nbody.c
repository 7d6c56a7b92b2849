/* Moves a cloud of bodies under their own gravity, and prints a hash of where they end.
 *
 *     warpc run -O2 examples/nbody.c -- [STEPS [BODIES]]
 *
 * Orbits are chaotic, so a difference in one last bit soon changes the hash: equal hashes show that
 * two devices computed the very same numbers. The first step is checked against plain C. */
#include "example.h"

#include <inttypes.h>
#include <math.h>

enum { TILE = 128 };
static const float TIME_STEP = 0.01f, SOFTENING = 0.01f;

struct body {
    float position[3], velocity[3], mass;
};

/* A block loads a tile of bodies at a time, and each of its threads then reads them all. */
WARPC_KERNEL static void advance(const struct body *old, struct body *new, unsigned count)
{
    WARPC_SHARED struct body tile[TILE];
    const size_t i = warpc_global_id(0);
    const unsigned t = warpc_thread_id(0);
    struct body me = old[i < count ? i : 0];
    float pull[3] = {0};

    for (unsigned first = 0; first < count; first += TILE) {
        tile[t] = first + t < count ? old[first + t] : (struct body){.mass = 0};
        warpc_barrier();
        for (int j = 0; j < TILE; j++) {
            float offset[3], square = SOFTENING;
            for (int d = 0; d < 3; d++) {
                offset[d] = tile[j].position[d] - me.position[d];
                square += offset[d] * offset[d];
            }
            const float strength = tile[j].mass / (square * sqrtf(square));
            for (int d = 0; d < 3; d++)
                pull[d] += strength * offset[d];
        }
        warpc_barrier();
    }

    for (int d = 0; d < 3; d++) {
        me.velocity[d] += TIME_STEP * pull[d];
        me.position[d] += TIME_STEP * me.velocity[d];
    }
    if (i < count)
        new[i] = me;
}

/* How far a body's pull, as its change of velocity shows it, is from the sum in double precision.
 */
static double error_of(const struct body *old, const struct body *new, unsigned count, unsigned i)
{
    double error[3];
    for (int d = 0; d < 3; d++)
        error[d] = ((double)new[i].velocity[d] - old[i].velocity[d]) / TIME_STEP;
    for (unsigned j = 0; j < count; j++) {
        const float *from = old[i].position, *to = old[j].position;
        const double distance =
            hypot(hypot((double)to[0] - from[0], (double)to[1] - from[1]), (double)to[2] - from[2]);
        for (int d = 0; d < 3; d++)
            error[d] -= old[j].mass * ((double)to[d] - from[d]) *
                        pow(distance * distance + SOFTENING, -1.5);
    }
    return hypot(hypot(error[0], error[1]), error[2]);
}

/* FNV-1a */
static uint64_t hash(const void *data, size_t bytes)
{
    uint64_t value = 0xcbf29ce484222325;
    for (size_t i = 0; i < bytes; i++)
        value = (value ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
    return value;
}

int main(int argc, char **argv)
{
    const unsigned steps = count_argument(argc, argv, 1, 100, 100000000);
    const unsigned count = count_argument(argc, argv, 2, 2000, 1000000);
    const size_t bytes = count * sizeof(struct body);
    struct body *start = host_alloc(bytes), *end = host_alloc(bytes);
    for (unsigned i = 0, seed = 1; i < count; i++) {
        for (int d = 0; d < 3; d++)
            start[i].position[d] = 2 * random_unit(&seed) - 1;
        start[i].velocity[0] = -start[i].position[1] / 2;
        start[i].velocity[1] = start[i].position[0] / 2;
        start[i].mass = 1 / (float)count;
    }

    struct body *states[2] = {device_alloc(start, bytes), device_alloc(NULL, bytes)};
    for (unsigned step = 0; step < steps; step++) {
        must(warpc_launch(advance, WARPC_CONFIG(.threads = {count}, .block = {TILE}),
                          states[step % 2], states[1 - step % 2], count));
        if (step > 0)
            continue;
        must(warpc_copy(end, states[1], bytes));
        for (unsigned i = 0; i < count; i += 1 + count / 200)
            if (!(error_of(start, end, count, i) < 1e-3))
                die(warpc_device_name(), "the first step differs from plain C");
    }
    must(warpc_copy(end, states[steps % 2], bytes));

    printf("%016" PRIx64 " after %u steps of %u bodies on %s\n", hash(end, bytes), steps, count,
           warpc_device_name());
    warpc_free(states[1]);
    warpc_free(states[0]);
    free(end);
    free(start);
    return 0;
}
