/* What the larger examples share: giving up on an error, and a clock. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <warpc.h>

__attribute__((noreturn)) static inline void die(const char *subject, const char *problem)
{
    fprintf(stderr, "%s: %s\n", subject, problem);
    exit(2);
}

static inline void must(warpc_status status)
{
    if (status)
        die("warpc", warpc_last_error());
}

/* Zeroed memory on the host. */
static inline void *host_alloc(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        die("calloc", "out of memory");
    return memory;
}

/* Device memory that holds a copy of `contents`, or zeros if that is NULL. */
static inline void *device_alloc(const void *contents, size_t bytes)
{
    void *memory = warpc_alloc(bytes);
    if (!memory)
        die("warpc", warpc_last_error());
    must(contents ? warpc_copy(memory, contents, bytes) : warpc_fill(memory, 0, bytes));
    return memory;
}

/* A number from 1 to `most` from the command line, or `otherwise` if there are too few words. */
static inline unsigned count_argument(int argc, char **argv, int position, unsigned otherwise,
                                      unsigned most)
{
    if (position >= argc)
        return otherwise;
    char *end;
    const long count = strtol(argv[position], &end, 10);
    if (*end || count < 1 || count > most) {
        fprintf(stderr, "%s: expected a number from 1 to %u\n", argv[position], most);
        exit(2);
    }
    return (unsigned)count;
}

static inline double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* A repeatable stream of random numbers (a linear congruential generator with its bits mixed), for
 * the host and for kernels. */
static inline unsigned random_bits(unsigned *state)
{
    *state = *state * 1664525u + 1013904223u;
    const unsigned bits = (*state ^ *state >> 16) * 0x9e3779b1u;
    return bits ^ bits >> 15;
}

/* From 0 up to, but not including, 1. */
static inline float random_unit(unsigned *state)
{
    return (float)(random_bits(state) >> 8) * 0x1p-24f;
}

#endif
