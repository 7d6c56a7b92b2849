/* --math=fast keeps the functions near their values, and the special cases that programs lean on.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <warpc.h>

enum { COUNT = 18 };

static void compute(float x, float zero, float *out)
{
    float sine, cosine;
    sincosf(x, &sine, &cosine);
    const float results[COUNT] = {sinf(x),
                                  cosf(x),
                                  tanf(x),
                                  sine,
                                  cosine,
                                  tanhf(x),
                                  expf(x),
                                  exp2f(x),
                                  exp10f(x),
                                  logf(x),
                                  log2f(x),
                                  log10f(x),
                                  powf(x, 1.5f),
                                  powf(-x, 3 + zero),
                                  powf(-x, 4 + zero),
                                  powf(zero, zero),
                                  powf(zero, x),
                                  logf(zero)};
    for (int i = 0; i < COUNT; i++)
        out[i] = results[i];
}

WARPC_KERNEL void compute_on_device(float x, float zero, float *out)
{
    compute(x, zero, out);
}

int main(void)
{
    float *device = warpc_alloc(sizeof(float[COUNT]));
    int wrong = 0;
    for (int step = 1; step <= 20; step++) {
        float x = step / 16.0f, got[COUNT], expected[COUNT];
        if (!device || warpc_launch(compute_on_device, warpc_cover(1), x, 0, device) ||
            warpc_copy(got, device, sizeof got)) {
            fprintf(stderr, "%s\n", warpc_last_error());
            return EXIT_FAILURE;
        }
        compute(x, 0, expected);
        for (int i = 0; i < COUNT; i++) {
            if (got[i] == expected[i] ||
                fabsf(got[i] - expected[i]) < 2e-5f * fabsf(expected[i]) + 1e-6f)
                continue;
            printf("result %d of %g is %g, not %g\n", i, x, got[i], expected[i]);
            wrong++;
        }
    }
    warpc_free(device);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
