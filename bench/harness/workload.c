/* Builds a workload's arguments on the host. Any misuse ends the program with a message. */
#include "workload.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

void bench_fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *bench_allocate(size_t bytes)
{
    void *memory = aligned_alloc(PAGE_BYTES, (bytes / PAGE_BYTES + 1) * PAGE_BYTES);
    if (!memory)
        bench_fail("cannot allocate %zu bytes", bytes);
    return memset(memory, 0, bytes);
}

static struct bench_shape complete(struct bench_shape shape)
{
    return (struct bench_shape){shape.x, shape.y ? shape.y : 1, shape.z ? shape.z : 1};
}

void bench_grid(struct bench_workload *w, struct bench_shape grid, struct bench_shape block)
{
    w->grid = complete(grid);
    w->block = complete(block);
}

void bench_cover(struct bench_workload *w, struct bench_shape threads, struct bench_shape block)
{
    bench_grid(w, threads, block);
    w->grid.x = (w->grid.x + w->block.x - 1) / w->block.x;
    w->grid.y = (w->grid.y + w->block.y - 1) / w->block.y;
    w->grid.z = (w->grid.z + w->block.z - 1) / w->block.z;
}

static void *add_argument(struct bench_workload *w, struct bench_argument argument)
{
    if (w->argument_count == BENCH_MAX_ARGUMENTS)
        bench_fail("a workload has at most %d arguments", BENCH_MAX_ARGUMENTS);
    argument.host = bench_allocate(argument.bytes);
    w->arguments[w->argument_count++] = argument;
    return argument.host;
}

void bench_scalar(struct bench_workload *w, const void *value, size_t bytes)
{
    memcpy(add_argument(w, (struct bench_argument){.bytes = bytes}), value, bytes);
}

void *bench_array(struct bench_workload *w, size_t count, size_t element_bytes)
{
    struct bench_argument array = {
        .bytes = count * element_bytes, .is_array = true, .element_bytes = element_bytes};
    return add_argument(w, array);
}

void *bench_output(struct bench_workload *w, size_t count, size_t element_bytes)
{
    return memset(bench_array(w, count, element_bytes), 0xff, count * element_bytes);
}

/* The upper half of Knuth's MMIX generator. */
uint32_t bench_random(struct bench_workload *w)
{
    w->random_state = w->random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(w->random_state >> 32);
}

float *bench_random_floats(struct bench_workload *w, size_t count, float low, float high)
{
    float *values = bench_array(w, count, sizeof(float));
    for (size_t i = 0; i < count; i++)
        values[i] = low + (high - low) * (float)(bench_random(w) >> 8) * 0x1p-24f;
    return values;
}

static void *expect(struct bench_workload *w, const void *array, enum bench_element element,
                    double tolerance)
{
    for (unsigned i = 0; i < w->argument_count; i++) {
        struct bench_argument *argument = &w->arguments[i];
        if (argument->host == array && !argument->expected) {
            argument->element = element;
            argument->tolerance = tolerance;
            argument->expected = bench_allocate(argument->bytes);
            return argument->expected;
        }
    }
    bench_fail("a result must be one of the workload's arrays, and be named once");
}

float *bench_expect_floats(struct bench_workload *w, const void *array, double tolerance)
{
    return expect(w, array, BENCH_FLOAT, tolerance);
}

double *bench_expect_doubles(struct bench_workload *w, const void *array, double tolerance)
{
    return expect(w, array, BENCH_DOUBLE, tolerance);
}

void *bench_expect_integers(struct bench_workload *w, const void *array, double outliers)
{
    return expect(w, array, BENCH_INTEGER, outliers);
}

const void *bench_argument(const struct bench_workload *w, unsigned index, size_t bytes)
{
    const struct bench_argument *argument = &w->arguments[index];
    if (index >= w->argument_count ||
        bytes != (argument->is_array ? sizeof(void *) : argument->bytes))
        bench_fail("the workload's argument %u does not fit the kernel's parameter", index + 1);
    return argument->is_array ? (const void *)&argument->device : argument->host;
}

void bench_release(struct bench_workload *w)
{
    for (unsigned i = 0; i < w->argument_count; i++) {
        free(w->arguments[i].host);
        free(w->arguments[i].expected);
    }
    w->argument_count = 0;
}
