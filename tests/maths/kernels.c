/* A kernel for each case, and the way to run one. */
#include "cases.h"

#include <stdio.h>
#include <stdlib.h>

/* C23 has these, but glibc only from 2.41. */
float cospif(float x);
float sinpif(float x);
double cospi(double x);
double sinpi(double x);

#define EXACT_KERNEL(...) KERNEL(__VA_ARGS__, 0)
ALL_CASES(KERNEL, EXACT_KERNEL, KERNEL, KERNEL)

const struct maths_case maths_cases[] = {ALL_CASES(ROW, ROW, ROW, ROW)};
const size_t maths_case_count = sizeof maths_cases / sizeof maths_cases[0];

void evaluate(const struct maths_case *which, const struct arguments *arguments,
              double complex *results, size_t count)
{
    struct arguments *device_arguments = warpc_alloc(count * sizeof *arguments);
    double complex *device_results = warpc_alloc(count * sizeof *results);
    if (!device_arguments || !device_results ||
        warpc_copy(device_arguments, arguments, count * sizeof *arguments) ||
        warpc_launch(which->kernel, warpc_cover(count), device_arguments, device_results, count) ||
        warpc_copy(results, device_results, count * sizeof *results)) {
        fprintf(stderr, "%s: %s\n", which->label, warpc_last_error());
        exit(EXIT_FAILURE);
    }
    warpc_free(device_results);
    warpc_free(device_arguments);
}
