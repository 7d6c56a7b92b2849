/* What the runtime's tests add to cmocka. */
#ifndef WC_TESTS_RUNTIME_CHECK_H
#define WC_TESTS_RUNTIME_CHECK_H

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <warpc.h>

#include <cmocka.h>

enum { SKIPPED = 77, TIMEOUT_SECONDS = 120 };

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define assert_ok(status) check_status(status, WARPC_SUCCESS, NULL, __FILE__, __LINE__)
#define assert_refused(status, expected, text) \
    check_status(status, expected, text, __FILE__, __LINE__)
#define assert_contains(whole, part) check_contains(whole, part, __FILE__, __LINE__)

static inline void check_contains(const char *whole, const char *part, const char *file, int line)
{
    if (strstr(whole, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", whole, part);
    _fail(file, line);
}

static inline void check_status(warpc_status status, warpc_status expected, const char *text,
                                const char *file, int line)
{
    if (status != expected) {
        print_error("status %d, not %d: %s\n", status, expected, warpc_last_error());
        _fail(file, line);
    }
    if (text)
        check_contains(warpc_last_error(), text, file, line);
}

struct outcome {
    int exit_code; /* or minus the signal */
    char output[8192];
};

/* Runs a function in a child, which then exits as a program does. */
static inline struct outcome run_in_child(void (*function)(void))
{
    FILE *output = tmpfile();
    if (!output)
        abort();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* Takes away cmocka's handlers, and has its assertions end the child. */
        const int caught[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS};
        for (size_t i = 0; i < COUNT(caught); i++)
            signal(caught[i], SIG_DFL);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        setvbuf(stdout, NULL, _IONBF, 0);
        alarm(TIMEOUT_SECONDS);
        function();
        exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    struct outcome outcome = {.exit_code =
                                  WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)};
    assert_true(pread(fileno(output), outcome.output, sizeof outcome.output - 1, 0) >= 0);
    fclose(output);
    return outcome;
}

static inline void run_here(void **function)
{
    ((void (*)(void))*function)();
}

static inline void run_isolated(void **function)
{
    struct outcome outcome = run_in_child((void (*)(void))*function);
    if (outcome.exit_code == SKIPPED)
        skip();
    else if (outcome.exit_code)
        fail_msg("the child ended with %d:\n%.900s", outcome.exit_code, outcome.output);
}

#define TEST(function) {#function, run_here, NULL, NULL, (void *)(function)}
/* For a test that needs a fresh process, or spoils one. Its parent must not have used warpc. */
#define ISOLATED(function) {#function, run_isolated, NULL, NULL, (void *)(function)}

#endif
