/* How a kernel's file describes its workload: the arguments in the kernel's order, the shape of
 * the launch, and the results that plain C expects after one launch. Every runner shares it.
 * The workload owns each array that these functions return. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BENCH_MAX_ARGUMENTS = 16 };

/* A y or z left at 0 is 1. */
struct bench_shape {
    size_t x, y, z;
};
#define BENCH_SHAPE(...) ((struct bench_shape){.x = __VA_ARGS__})

enum bench_element { BENCH_FLOAT, BENCH_DOUBLE, BENCH_INTEGER };

struct bench_argument {
    void *host;   /* a scalar's value, or an array's contents before the launch */
    size_t bytes; /* of `host` */
    bool is_array;
    void *device;   /* the runner's copy of an array */
    void *expected; /* NULL unless the array is a result */
    enum bench_element element;
    size_t element_bytes;
    double tolerance;
};

struct bench_workload {
    bool gpu, small; /* ask for a larger size than the CPU's, or a much smaller */
    struct bench_shape grid, block;
    struct bench_argument arguments[BENCH_MAX_ARGUMENTS];
    unsigned argument_count;
    uint64_t random_state;
};

/* Chooses a size. The small one is for checkers, some of which interpret the kernel. */
static inline int bench_size(const struct bench_workload *w, int gpu, int cpu, int small)
{
    return w->gpu ? gpu : w->small ? small : cpu;
}

/* The shape of the launch, by its blocks or by the threads that it must cover. */
void bench_grid(struct bench_workload *w, struct bench_shape grid, struct bench_shape block);
void bench_cover(struct bench_workload *w, struct bench_shape threads, struct bench_shape block);

/* Each of these adds the kernel's next argument. */
#define BENCH_SCALAR(w, variable) bench_scalar(w, &(variable), sizeof(variable))
void bench_scalar(struct bench_workload *w, const void *value, size_t bytes);
/* Zeros, for the caller to fill. */
void *bench_array(struct bench_workload *w, size_t count, size_t element_bytes);
float *bench_random_floats(struct bench_workload *w, size_t count, float low, float high);
/* All bits set, so that an element which the kernel skips fails the check. */
void *bench_output(struct bench_workload *w, size_t count, size_t element_bytes);

/* The same sequence in every runner. */
uint32_t bench_random(struct bench_workload *w);

/* Each of these marks `array` as a result, and returns zeros for the caller to replace with what
 * it expects there. A number may be off by `tolerance` times the sum of its expected magnitude and
 * the array's mean magnitude. Of integers, only the fraction `outliers` may differ at all. */
float *bench_expect_floats(struct bench_workload *w, const void *array, double tolerance);
double *bench_expect_doubles(struct bench_workload *w, const void *array, double tolerance);
void *bench_expect_integers(struct bench_workload *w, const void *array, double outliers);

/* For the harness and the runners. */

/* Ends the program with a message unless `actual` is what the argument expects. */
void bench_check(const struct bench_argument *argument, const void *actual);
void bench_release(struct bench_workload *w);
__attribute__((noreturn, format(printf, 1, 2))) void bench_fail(const char *format, ...);
/* Zeroed and page-aligned; the caller frees it. */
void *bench_allocate(size_t bytes);

/* An argument's value, as the kernel's parameter of that type takes it. */
#define BENCH_ARGUMENT(w, index, type) (*(type const *)bench_argument(w, index, sizeof(type)))
const void *bench_argument(const struct bench_workload *w, unsigned index, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
