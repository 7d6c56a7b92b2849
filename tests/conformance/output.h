/* For tests of what kernels print. */
#ifndef CONFORMANCE_OUTPUT_H
#define CONFORMANCE_OUTPUT_H

#include "check.h"

#include <unistd.h>

struct capture {
    FILE *file;
    int descriptor, saved;
};

static inline struct capture start_capture(int descriptor)
{
    fflush(NULL);
    const struct capture capture = {tmpfile(), descriptor, dup(descriptor)};
    CHECK(capture.file && capture.saved >= 0);
    CHECK(dup2(fileno(capture.file), descriptor) >= 0);
    return capture;
}

/* Returns what was written to the descriptor since start_capture(). */
static inline char *end_capture(struct capture capture)
{
    fflush(NULL);
    const off_t bytes = lseek(capture.descriptor, 0, SEEK_END);
    CHECK(dup2(capture.saved, capture.descriptor) >= 0 && bytes >= 0);
    close(capture.saved);
    char *text = on_host((size_t)bytes + 1);
    CHECK(fseek(capture.file, 0, SEEK_SET) == 0);
    CHECK(fread(text, 1, (size_t)bytes, capture.file) == (size_t)bytes);
    fclose(capture.file);
    return text;
}

static inline char *output_of(void (*kernel)(int), warpc_config config, int n)
{
    const struct capture capture = start_capture(STDOUT_FILENO);
    const bool failed = warpc_launch(kernel, config, n) || warpc_sync();
    char *text = end_capture(capture);
    MUST(failed);
    return text;
}

/* PRINTS_AS_HOST(name) { body } is a test. The body has an `int n`, which is 42, and must print the
 * same in a kernel as on the host. */
#define PRINTS_AS_HOST(name)                                                                     \
    static void name(int n);                                                                     \
    WARPC_KERNEL static void name##_kernel(int n)                                                \
    {                                                                                            \
        name(n);                                                                                 \
    }                                                                                            \
    TEST(name)                                                                                   \
    {                                                                                            \
        const char *got = output_of(name##_kernel, WARPC_CONFIG(.grid = {1}, .block = {1}), 42); \
        const struct capture capture = start_capture(STDOUT_FILENO);                             \
        name(42);                                                                                \
        const char *want = end_capture(capture);                                                 \
        if (strcmp(got, want) != 0)                                                              \
            fail("the kernel printed\n%s\nand the host\n%s", got, want);                         \
    }                                                                                            \
    static void name(int n)

#endif
