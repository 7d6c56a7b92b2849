/* Measures the maths functions' errors on the device that WARPC_ON names, and fails if one is over
 * its bound.
 *
 *     accuracy [INPUTS [STRIDE [LABEL...]]]
 *
 * Each function gets its special values and INPUTS random ones. The most used float functions also
 * get every STRIDEth float: 1 is exhaustive. */
#include "reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_INPUTS = 4000, DEFAULT_STRIDE = 40009, BATCH = 1 << 16 };

static struct arguments arguments[BATCH];
static double complex results[BATCH];

struct worst {
    double ulps;
    struct arguments arguments;
    double complex result;
    long double complex expected;
};

static void compare(const struct maths_case *which, size_t i, long double complex expected,
                    struct worst *worst)
{
    double ulps = error_ulps(which, arguments[i], results[i], expected);
    if (ulps > worst->ulps)
        *worst = (struct worst){ulps, arguments[i], results[i], expected};
}

static void sample(const struct maths_case *which, size_t random_inputs, struct worst *worst)
{
    size_t total = special_input_count(which) + random_inputs;
    for (size_t next = 0; next < total;) {
        size_t count = 0;
        while (count < BATCH && next < total)
            arguments[count++] = make_input(which, next++);
        evaluate(which, arguments, results, count);
        for (size_t i = 0; i < count; i++) {
            long double complex expected;
            if (references[which - maths_cases].compute(arguments[i], &expected))
                compare(which, i, expected, worst);
        }
    }
}

/* MPFR is too slow for this, and the host's double is accurate enough to judge a float. */
static void sweep(const struct maths_case *which, double (*in_double)(double), uint64_t stride,
                  struct worst *worst)
{
    for (uint64_t next = 0; next <= UINT32_MAX;) {
        size_t count = 0;
        for (; count < BATCH && next <= UINT32_MAX; next += stride) {
            float x;
            memcpy(&x, &(uint32_t){next}, sizeof x);
            arguments[count++].value[0] = x;
        }
        evaluate(which, arguments, results, count);
        for (size_t i = 0; i < count; i++) {
            double expected = in_double(arguments[i].value[0]);
            if (results[i] != (float)expected)
                compare(which, i, expected, worst);
        }
    }
}

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

static struct worst measure(const struct maths_case *which, size_t inputs, uint64_t stride)
{
    static const struct {
        const char *label;
        double (*in_double)(double);
    } swept[] = {{"atanf", atan},   {"cosf", cos},
                 {"erfcf", erfc},   {"erff", erf},
                 {"exp2f", exp2},   {"expf", exp},
                 {"expm1f", expm1}, {"log1pf", log1p},
                 {"log2f", log2},   {"logf", log},
                 {"sinf", sin},     {"tanf", tan},
                 {"tanhf", tanh},   {"warpc_rsqrtf", reciprocal_root}};
    struct worst worst = {.ulps = -1};
    sample(which, inputs, &worst);
    for (size_t i = 0; i < sizeof swept / sizeof swept[0]; i++)
        if (!strcmp(which->label, swept[i].label))
            sweep(which, swept[i].in_double, stride, &worst);
    return worst;
}

static bool report(const struct maths_case *which, struct worst worst)
{
    double bound = references[which - maths_cases].bound_ulps;
    bool passed = worst.ulps >= 0 && worst.ulps <= bound;
    printf("%-20s %6.3g ulp, bound %g", which->label, worst.ulps, bound);
    if (!passed) {
        printf("  FAILED at");
        for (int i = 0; i < which->argument_count; i++)
            printf(" %a", worst.arguments.value[i]);
        printf(": (%a, %a) for (%a, %a)", creal(worst.result), cimag(worst.result),
               (double)creall(worst.expected), (double)cimagl(worst.expected));
    }
    putchar('\n');
    return passed;
}

static bool is_among(const char *label, char **labels, int count)
{
    for (int i = 0; i < count; i++)
        if (!strcmp(label, labels[i]))
            return true;
    return false;
}

int main(int argc, char **argv)
{
    size_t inputs = argc > 1 ? strtoul(argv[1], NULL, 10) : DEFAULT_INPUTS;
    uint64_t stride = argc > 2 ? strtoul(argv[2], NULL, 10) : DEFAULT_STRIDE;
    if (inputs == 0 || stride == 0) {
        fputs("usage: accuracy [INPUTS [STRIDE [LABEL...]]]\n", stderr);
        return EXIT_FAILURE;
    }
    int measured = 0, failed = 0;
    printf("%s, %zu random inputs a function\n", warpc_device_name(), inputs);
    for (size_t i = 0; i < maths_case_count; i++) {
        if (argc > 3 && !is_among(maths_cases[i].label, argv + 3, argc - 3))
            continue;
        measured++;
        failed += !report(&maths_cases[i], measure(&maths_cases[i], inputs, stride));
    }
    printf("%d measured, %d over their bounds\n", measured, failed);
    return measured > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
