/* Tests of the public API with real kernels, on the device that WARPC_ON names. Each file of this
 * folder gives one group, which main.c runs in a process of its own. */
#ifndef WC_TESTS_RUNTIME_API_H
#define WC_TESTS_RUNTIME_API_H

#include "../check.h"

/* A build may leave groups out. */
#define GROUP __attribute__((weak))
GROUP int test_launches(void);
GROUP int test_memory(void);
GROUP int test_streams(void);
GROUP int test_variables(void);
GROUP int test_modules(void);
GROUP int test_process(void);
GROUP int test_cuda(void);
GROUP int test_graphs(void);
GROUP int test_pools(void);

#define ONE_THREAD(queue) WARPC_CONFIG(.grid = {1}, .block = {1}, .stream = (queue))

/* Of a file beside the test's program. Valid until the next call. */
const char *path_of(const char *name);

static inline bool on_cpu(void)
{
    return strcmp(warpc_current_device()->kind, "cpu") == 0;
}

/* The checker never uses memory again. A run under it sets this variable. */
static inline bool is_checked(void)
{
    return getenv("WARPC_CHECK");
}

/* AMD's interpreter calls a host function at once. */
static inline bool can_hold_streams(void)
{
    return !strstr(warpc_device_name(), "interpreted");
}

static inline int read_int(const int *on_device)
{
    int value;
    assert_ok(warpc_copy(&value, on_device, sizeof value));
    return value;
}

static inline int *zeroed_ints(size_t count)
{
    int *ints = warpc_alloc(count * sizeof *ints);
    assert_non_null(ints);
    assert_ok(warpc_fill(ints, 0, count * sizeof *ints));
    return ints;
}

/* A kernel of main.c: adds `amount` to each of the `count` values. */
WARPC_KERNEL void add(int *values, size_t count, int amount);

#endif
