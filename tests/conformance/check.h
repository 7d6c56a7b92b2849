/* What the conformance programs share: tests, checks, buffers and main().
 *
 * A program runs its tests, or those named on its command line, on the current device. It exits
 * with 0 if all pass. With --device it only names the device, or says why there is none. */
#ifndef CONFORMANCE_CHECK_H
#define CONFORMANCE_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpc.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define NOINLINE __attribute__((noinline))

/* Tests */

static struct {
    struct {
        const char *label;
        void (*run)(void);
    } tests[256];
    size_t test_count;
    void *device_buffers[256], *host_buffers[256]; /* freed when a test ends */
    size_t device_buffer_count, host_buffer_count;
    jmp_buf failed;
} suite;

#define TEST(name)                                            \
    static void test_##name(void);                            \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        suite.tests[suite.test_count].label = #name;          \
        suite.tests[suite.test_count++].run = test_##name;    \
    }                                                         \
    static void test_##name(void)

/* Checks. The first to fail ends its test. */

__attribute__((format(printf, 1, 2), noreturn)) static inline void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    longjmp(suite.failed, 1);
}

#define FAIL(format, ...) fail("%s:%d: " format, __FILE_NAME__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))
#define MUST(status) ((status) ? FAIL("%s", warpc_last_error()) : (void)0)
#define LAUNCH(...) MUST(warpc_launch(__VA_ARGS__))

/* Compares two integers for each i below `count`. */
#define CHECK_EACH(i, count, got, want)                                                  \
    for (size_t i = 0; i < (size_t)(count); i++) {                                       \
        const uint64_t got_ = (uint64_t)(got), want_ = (uint64_t)(want);                 \
        if (got_ != want_)                                                               \
            FAIL("%s is %#lx, not %#lx, at %s = %zu", #got, got_, want_, #i, (size_t)i); \
    }
#define CHECK_EQUAL(got, want) CHECK_EACH(only, 1, got, want)

/* Buffers, which last until the test ends */

static inline void *on_host(size_t bytes)
{
    CHECK(suite.host_buffer_count < COUNT_OF(suite.host_buffers));
    void *buffer = suite.host_buffers[suite.host_buffer_count++] = calloc(1, bytes);
    CHECK(buffer);
    return buffer;
}

static inline void *on_device(size_t bytes)
{
    CHECK(suite.device_buffer_count < COUNT_OF(suite.device_buffers));
    void *buffer = suite.device_buffers[suite.device_buffer_count++] = warpc_alloc(bytes);
    MUST(!buffer || warpc_fill(buffer, 0, bytes));
    return buffer;
}

static inline void *to_device(const void *from, size_t bytes)
{
    void *buffer = on_device(bytes);
    MUST(warpc_copy(buffer, from, bytes));
    return buffer;
}

static inline void *to_host(const void *from, size_t bytes)
{
    void *buffer = on_host(bytes);
    MUST(warpc_copy(buffer, from, bytes));
    return buffer;
}

/* Zeroed device memory for `count` objects, and a host copy of such memory. */
#define NEW(type, count) ((type *)on_device(sizeof(type) * (count)))
#define FETCH(pointer, count) ((__typeof__(pointer))to_host(pointer, sizeof *(pointer) * (count)))

/* Digests, for host and device alike */

/* One-to-one in each argument, so that no wrong value is lost. */
static inline uint64_t fold(uint64_t digest, uint64_t value)
{
    digest = (digest ^ value) * 0x9e3779b97f4a7c15U;
    return (digest ^ (digest >> 29)) + 1;
}

static inline uint64_t fold_all(const uint64_t *values, size_t count)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++)
        digest = fold(digest, values[i]);
    return digest;
}

#define FOLD(...) fold_all((uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

/* The representation of a value of at most eight bytes. */
#define BITS(value)                                \
    __extension__({                                \
        __auto_type value_ = (value);              \
        uint64_t bits_ = 0;                        \
        _Static_assert(sizeof value_ <= 8, "big"); \
        memcpy(&bits_, &value_, sizeof value_);    \
        bits_;                                     \
    })

/* SAME_AS_HOST(name) { body } is a test. The body is a function from `uint64_t x` to uint64_t. Each
 * thread of a kernel calls it with a different x, and must get what the host gets. */

enum { SAMPLE_COUNT = 500 };

/* Small numbers, then the neighbours of powers of two and their negatives, then noise. */
static inline uint64_t sample(size_t i)
{
    static const unsigned POWERS[] = {7, 8, 15, 16, 24, 31, 32, 53, 63, 0};
    if (i < 70)
        return i;
    if (i >= 70 + 6 * COUNT_OF(POWERS))
        return fold(fold(0, i), i) >> (i % 4 ? 0 : i % 61);
    i -= 70;
    const uint64_t near = (UINT64_C(1) << POWERS[i / 6]) + i % 3 - 1;
    return i % 6 < 3 ? near : -near;
}

static inline void check_same_as_host(void (*kernel)(uint64_t *), uint64_t (*function)(uint64_t))
{
    uint64_t samples[SAMPLE_COUNT];
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        samples[i] = sample(i);
    uint64_t *values = to_device(samples, sizeof samples);
    LAUNCH(kernel, WARPC_CONFIG(.threads = {SAMPLE_COUNT}, .block = {96}), values);
    const uint64_t *got = FETCH(values, SAMPLE_COUNT);
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        if (got[i] != function(samples[i]))
            fail("x = %#lx (thread %zu) gives %#lx, but %#lx on the host", samples[i], i, got[i],
                 function(samples[i]));
}

#define SAME_AS_HOST(name)                                   \
    static uint64_t name(uint64_t x);                        \
    WARPC_KERNEL static void name##_kernel(uint64_t *values) \
    {                                                        \
        const size_t i = warpc_global_id(0);                 \
        if (i < SAMPLE_COUNT)                                \
            values[i] = name(values[i]);                     \
    }                                                        \
    TEST(name)                                               \
    {                                                        \
        check_same_as_host(name##_kernel, name);             \
    }                                                        \
    static uint64_t name(uint64_t x)

/* The program */

static bool passes(void (*test)(void))
{
    if (setjmp(suite.failed))
        return false;
    test();
    MUST(warpc_sync());
    return true;
}

static void free_buffers(void)
{
    while (suite.device_buffer_count)
        warpc_free(suite.device_buffers[--suite.device_buffer_count]);
    while (suite.host_buffer_count)
        free(suite.host_buffers[--suite.host_buffer_count]);
}

static int name_device(void)
{
    const warpc_device *device = warpc_current_device();
    puts(device ? device->name : warpc_last_error());
    return !device;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--device") == 0)
        return name_device();

    unsigned run = 0, passed = 0;
    for (size_t i = 0; i < suite.test_count; i++) {
        bool wanted = argc == 1;
        for (int a = 1; a < argc; a++)
            wanted |= strcmp(argv[a], suite.tests[i].label) == 0;
        if (!wanted)
            continue;
        run++;
        if (passes(suite.tests[i].run))
            passed++;
        else
            fprintf(stderr, "FAILED: %s\n", suite.tests[i].label);
        free_buffers();
    }
    printf("%u of %u passed\n", passed, run);
    return run == 0 || passed != run;
}

#endif
