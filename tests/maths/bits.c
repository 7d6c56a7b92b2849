/* Prints a checksum of each maths function's results on the device that WARPC_ON names. Compiled
 * with --math=portable, it must print the same on every device and machine.
 *
 *     bits [INPUTS] */
#include "cases.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_INPUTS = 1000000 };

/* Results that devices otherwise may choose: by fusing, or by the sign of a zero. */
/* clang-format off */
#define OPEN_CASES(X, T, f)                                               \
    X(T, multiply_add##f,    3, x * y + u, 0)                             \
    X(T, multiply_complex##f, 4, z * w, 0)                                \
    X(T, extremes##f,        2, PAIR(fmin##f(x, y), fmax##f(x, y)), 0)    \
    X(T, powi##f,            2, __builtin_powi##f(x, SMALL_INT(y) % 64), 0) \
    X(T, reciprocal_root##f, 1, 1 / sqrt##f(x), 0)                        \
    X(T, to_long##f,         1, PAIR(lrint##f(x), llround##f(x)), 0)
/* clang-format on */
OPEN_CASES(KERNEL, float, f)
OPEN_CASES(KERNEL, double, )
static const struct maths_case open_cases[] = {OPEN_CASES(ROW, float, f) OPEN_CASES(ROW, double, )};

static uint64_t mix(uint64_t sum, double value)
{
    uint64_t bits = 1;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    sum = (sum ^ bits) * 0x9e3779b97f4a7c15;
    return sum ^ sum >> 32;
}

struct batch {
    size_t count;
    struct arguments *arguments;
    double complex *results;
};

static void print_checksum(const struct maths_case *which, struct batch batch)
{
    evaluate(which, batch.arguments, batch.results, batch.count);
    uint64_t sum = 0;
    for (size_t i = 0; i < batch.count; i++)
        sum = mix(mix(sum, creal(batch.results[i])), cimag(batch.results[i]));
    printf("%-20s %016" PRIx64 "\n", which->label, sum);
}

/* Cases with the same type and number of arguments share their inputs. */
static void print_alike(const struct maths_case *cases, size_t count, struct maths_case like,
                        struct batch batch)
{
    for (size_t i = 0; i < count; i++)
        if (cases[i].is_float == like.is_float && cases[i].argument_count == like.argument_count)
            print_checksum(&cases[i], batch);
}

int main(int argc, char **argv)
{
    struct batch batch = {.count = argc > 1 ? strtoul(argv[1], NULL, 10) : DEFAULT_INPUTS};
    batch.arguments = calloc(batch.count, sizeof *batch.arguments);
    batch.results = calloc(batch.count, sizeof *batch.results);
    if (!batch.arguments || !batch.results) {
        perror("bits");
        exit(EXIT_FAILURE);
    }
    fprintf(stderr, "%s, %zu inputs a function\n", warpc_device_name(), batch.count);
    for (int shape = 0; shape < 2 * MOST_ARGUMENTS; shape++) {
        struct maths_case like = {.is_float = shape % 2 == 0, .argument_count = shape / 2 + 1};
        for (size_t i = 0; i < batch.count; i++)
            batch.arguments[i] = make_input(&like, i);
        print_alike(maths_cases, maths_case_count, like, batch);
        print_alike(open_cases, sizeof open_cases / sizeof open_cases[0], like, batch);
    }
    free(batch.results);
    free(batch.arguments);
    return EXIT_SUCCESS;
}
