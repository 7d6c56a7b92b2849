/* Compares every element of a result with what plain C computed. A NaN never passes. */
#include "workload.h"

#include <math.h>
#include <string.h>

static double number(enum bench_element element, const void *array, size_t index)
{
    return element == BENCH_FLOAT ? ((const float *)array)[index] : ((const double *)array)[index];
}

static void check_numbers(const struct bench_argument *argument, const void *actual)
{
    enum bench_element element = argument->element;
    size_t count = argument->bytes / (element == BENCH_FLOAT ? sizeof(float) : sizeof(double));
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += fabs(number(element, argument->expected, i));
    double mean = total / (double)count;

    for (size_t i = 0; i < count; i++) {
        double want = number(element, argument->expected, i);
        double got = number(element, actual, i);
        if (!(fabs(got - want) <= argument->tolerance * (fabs(want) + mean)))
            bench_fail("wrong result: element %zu is %.9g, not %.9g", i, got, want);
    }
}

static void check_integers(const struct bench_argument *argument, const char *actual)
{
    const char *expected = argument->expected;
    size_t step = argument->element_bytes;
    size_t count = argument->bytes / step;
    size_t wrong = 0;
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        if (memcmp(actual + i * step, expected + i * step, step) != 0) {
            wrong++;
            last = i;
        }
    }
    if ((double)wrong > argument->tolerance * (double)count)
        bench_fail("wrong result: %zu of %zu elements differ, the last at %zu", wrong, count, last);
}

void bench_check(const struct bench_argument *argument, const void *actual)
{
    if (argument->element == BENCH_INTEGER)
        check_integers(argument, actual);
    else
        check_numbers(argument, actual);
}
