/* Checks that go on after a failure, so that one run on a GPU shows every difference. Each test has
 * a process of its own, and so a driver that nothing has touched. */
#ifndef WC_TESTS_DROPIN_EXPECT_H
#define WC_TESTS_DROPIN_EXPECT_H

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { TIMEOUT_SECONDS = 120 };
static _Atomic bool has_failed;

static inline void expect_equal(long long actual, long long expected, const char *text,
                                const char *file, int line)
{
    if (actual == expected)
        return;
    fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", basename(file), line, text, actual, expected);
    has_failed = true;
}

#define EQUAL(actual, expected) \
    expect_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define HOLDS(condition) expect_equal(!!(condition), true, #condition, __FILE__, __LINE__)
#define OK(call) expect_equal(call, 0, #call, __FILE__, __LINE__)

static inline void run_in_child(void **function)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); /* in place of cmocka's */
        alarm(TIMEOUT_SECONDS);
        ((void (*)(void))*function)();
        exit(has_failed);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

#define TEST(function) {#function, run_in_child, NULL, NULL, (void *)(function)}
#define MAIN(...)                                         \
    int main(void)                                        \
    {                                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

#endif
