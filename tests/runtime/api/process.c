/* Threads, exit, fork and failures. Each test has a process of its own, as a fault spoils a GPU's
 * context for good. */
#include "api.h"

#include <assert.h>
#include <pthread.h>

static int *value;

static void *add_on_own_stream(void *total)
{
    warpc_stream stream;
    int *own = warpc_alloc(sizeof *own);
    bool failed = !own || warpc_stream_create(&stream) || warpc_fill(own, 0, sizeof *own);
    for (int i = 0; i < 100 && !failed; i++)
        failed = warpc_launch(add, WARPC_CONFIG(.threads = {1}, .stream = stream), own, 1, 1);
    if (failed || warpc_copy(total, own, sizeof *own))
        return NULL;
    warpc_stream_destroy(stream);
    warpc_free(own);
    return NULL;
}

static void threads_race_to_the_first_call(void)
{
    pthread_t threads[16];
    int totals[COUNT(threads)] = {0};
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, add_on_own_stream, &totals[i]), 0);
    for (size_t i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(totals[i], 100);
    }
    assert_string_equal(warpc_last_error(), "");
}

static void add_and_print(void)
{
    assert_ok(warpc_launch(add, warpc_cover(1), value, 1, 1));
    printf("[%d]", read_int(value));
}

static void register_handlers_around_the_first_call(void)
{
    atexit(add_and_print);
    value = zeroed_ints(1);
    atexit(add_and_print);
}

static void exit_handlers_may_launch(void)
{
    assert_string_equal(run_in_child(register_handlers_around_the_first_call).output, "[1][2]");
}

static void print_refusal_or_add(void)
{
    if (warpc_sync())
        fputs(warpc_last_error(), stdout);
    else
        add_and_print();
}

static void sleep_a_while(void *unused)
{
    (void)unused;
    usleep(500000);
}

static void a_forked_child_works_or_is_told_why_not(void)
{
    value = zeroed_ints(1);
    assert_ok(warpc_launch(add, warpc_cover(100000), value, 1, 1));
    assert_ok(warpc_sync());
    assert_contains(run_in_child(print_refusal_or_add).output, on_cpu() ? "[2]" : "fork()");
    assert_ok(warpc_stream_call(NULL, sleep_a_while, NULL));
    assert_contains(run_in_child(print_refusal_or_add).output, "fork()");
    assert_int_equal(read_int(value), 1);
}

WARPC_KERNEL static void store_in_block_two(int *pointer)
{
    if (warpc_block_id(0) == 2)
        *pointer = 1; // NOLINT(clang-analyzer-core.NullDereference): the fault to report
}

WARPC_KERNEL static void insist(unsigned wrong)
{
    assert(warpc_global_id(0) != wrong);
}

static void a_fault_is_reported_at_the_next_wait(void)
{
    int host;
    value = zeroed_ints(1);
    assert_ok(warpc_launch(store_in_block_two, WARPC_CONFIG(.grid = {4}, .block = {1}), NULL));
    assert_refused(warpc_copy(&host, value, sizeof host), WARPC_ERROR_KERNEL, "illegal memory");
    if (!on_cpu())
        return;
    assert_contains(warpc_last_error(), "the kernel 'store_in_block_two' failed in block (");
    assert_int_equal(read_int(value), 0);
}

static void a_failed_assertion_is_reported_at_the_next_wait(void)
{
    assert_ok(warpc_launch(insist, WARPC_CONFIG(.grid = {4}, .block = {64}), 256));
    assert_ok(warpc_sync());
    assert_ok(warpc_launch(insist, WARPC_CONFIG(.grid = {4}, .block = {64}), 130));
    assert_refused(warpc_sync(), WARPC_ERROR_KERNEL, "ssert");
    if (on_cpu())
        assert_contains(warpc_last_error(), "block (2, 0, 0), thread (2, 0, 0)");
}

static void call_a_kernel(void)
{
    void (*volatile kernel)(unsigned) = insist;
    kernel(0);
}

static void ask_for_a_lane(void)
{
    printf("%d %u %g ", warpc_target() == WARPC_TARGET_HOST, warpc_arch(), warpc_rsqrt(4));
    warpc_lane_id();
}

static void the_host_cannot_act_as_a_kernel(void)
{
    struct outcome outcome = run_in_child(call_a_kernel);
    assert_int_equal(outcome.exit_code, -SIGABRT);
    assert_contains(outcome.output, "'insist' was called like a function");
    outcome = run_in_child(ask_for_a_lane);
    assert_int_equal(outcome.exit_code, -SIGABRT);
    assert_contains(outcome.output, "1 0 0.5 warpc: error: warpc_lane_id was");
}

int test_process(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED(threads_race_to_the_first_call),
        TEST(exit_handlers_may_launch),
        ISOLATED(a_forked_child_works_or_is_told_why_not),
        ISOLATED(a_fault_is_reported_at_the_next_wait),
        ISOLATED(a_failed_assertion_is_reported_at_the_next_wait),
        TEST(the_host_cannot_act_as_a_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
