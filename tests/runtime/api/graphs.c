/* Capture and replay. */
#include "api.h"

#include <stdatomic.h>

WARPC_CONSTANT int graph_digit;

/* Each appends a digit, so the result tells the order. */
WARPC_KERNEL void append(int *value, int digit)
{
    *value = (*value * 10) + digit;
}

WARPC_KERNEL void append_constant(int *value)
{
    *value = (*value * 10) + graph_digit;
}

WARPC_KERNEL void sum_two(int *sum, const int *a, const int *b)
{
    *sum = *a + *b;
}

static warpc_stream stream, other;

static int create_streams(void **state)
{
    (void)state;
    return warpc_stream_create(&stream) || warpc_stream_create(&other);
}

static void count_call(void *count)
{
    ++*(int *)count;
}

static void captured_work_runs_at_each_launch_and_not_before(void **state)
{
    (void)state;
    int *value = zeroed_ints(1), *seen = warpc_alloc_pinned(sizeof *seen), calls = 0;
    warpc_graph graph;
    assert_ok(warpc_capture_begin(stream));
    assert_ok(warpc_launch(append, ONE_THREAD(stream), value, 1));
    assert_ok(warpc_stream_call(stream, count_call, &calls));
    assert_ok(warpc_launch(append, ONE_THREAD(stream), value, 2));
    assert_ok(warpc_copy_async(seen, value, sizeof *seen, stream));
    assert_ok(warpc_capture_end(stream, &graph));
    assert_int_equal(read_int(value), 0);

    assert_ok(warpc_graph_launch(graph, stream));
    assert_ok(warpc_graph_launch(graph, other));
    assert_ok(warpc_graph_launch(graph, NULL));
    warpc_graph_destroy(graph);
    assert_ok(warpc_sync());
    assert_int_equal(*seen, 121212);
    assert_int_equal(calls, 3);
    assert_refused(warpc_graph_launch(graph, stream), WARPC_ERROR_INVALID, "it was destroyed");
    warpc_free(value);
    warpc_free(seen);
}

static void events_fork_and_join_a_capture(void **state)
{
    (void)state;
    int *values = zeroed_ints(3);
    warpc_event forked, joined;
    warpc_graph graph;
    assert_ok(warpc_event_create(&forked));
    assert_ok(warpc_event_create(&joined));
    assert_ok(warpc_capture_begin(stream));
    assert_ok(warpc_fill_async(values, 0, 3 * sizeof *values, stream));
    assert_ok(warpc_event_record(forked, stream));
    assert_ok(warpc_stream_wait(other, forked));
    assert_ok(warpc_launch(append, ONE_THREAD(stream), values, 3));
    assert_ok(warpc_launch(append, ONE_THREAD(other), values + 1, 4));
    assert_ok(warpc_event_record(joined, other));
    assert_ok(warpc_stream_wait(stream, joined));
    assert_ok(warpc_launch(sum_two, ONE_THREAD(stream), values + 2, values, values + 1));
    assert_ok(warpc_capture_end(stream, &graph));
    for (int i = 0; i < 4; i++)
        assert_ok(warpc_graph_launch(graph, stream));
    assert_int_equal(read_int(values + 2), 7);

    assert_ok(warpc_capture_begin(stream));
    assert_ok(warpc_event_record(forked, stream));
    assert_ok(warpc_stream_wait(other, forked));
    assert_ok(warpc_launch(append, ONE_THREAD(other), values, 1));
    warpc_graph_destroy(graph);
    assert_refused(warpc_capture_end(stream, &graph), WARPC_ERROR_INVALID, "has not come back");
    assert_null(graph);
    warpc_event_destroy(forked);
    warpc_event_destroy(joined);
    warpc_free(values);
}

static void a_copy_reads_its_memory_when_the_graph_runs(void **state)
{
    (void)state;
    int *value = zeroed_ints(1), digit = 0;
    warpc_graph graph;
    assert_ok(warpc_capture_begin(stream));
    assert_ok(warpc_copy_async(&graph_digit, &digit, sizeof digit, stream));
    assert_ok(warpc_launch(append_constant, ONE_THREAD(stream), value));
    assert_ok(warpc_capture_end(stream, &graph));
    for (digit = 5; digit < 8; digit++) {
        assert_ok(warpc_graph_launch(graph, stream));
        assert_ok(warpc_stream_sync(stream));
    }
    assert_int_equal(read_int(value), 567);
    warpc_graph_destroy(graph);
    warpc_free(value);
}

static void a_graph_allocates_and_frees(void **state)
{
    (void)state;
    int *value = zeroed_ints(1), *scratch[2];
    warpc_graph graph;
    assert_ok(warpc_capture_begin(stream));
    for (int i = 0; i < 2; i++) {
        assert_non_null(scratch[i] = warpc_alloc_async(1 << 16, stream));
        assert_ok(warpc_fill_async(scratch[i], 0, sizeof(int), stream));
        assert_ok(warpc_launch(append, ONE_THREAD(stream), scratch[i], i + 1));
        assert_ok(warpc_launch(sum_two, ONE_THREAD(stream), value, value, scratch[i]));
        assert_ok(warpc_free_async(scratch[i], stream));
    }
    assert_ok(warpc_capture_end(stream, &graph));
    assert_true(scratch[0] == scratch[1] || is_checked());
    for (int i = 0; i < 4; i++)
        assert_ok(warpc_graph_launch(graph, stream));
    assert_int_equal(read_int(value), 12);
    warpc_graph_destroy(graph);
    warpc_free(value);
}

static void run_graph_that_allocates(size_t bytes)
{
    warpc_graph graph;
    assert_ok(warpc_capture_begin(stream));
    void *scratch = warpc_alloc_async(bytes, stream);
    assert_ok(warpc_free_async(scratch, stream));
    assert_ok(warpc_capture_end(stream, &graph));
    assert_non_null(scratch);
    assert_ok(warpc_graph_launch(graph, stream));
    warpc_graph_destroy(graph);
}

static void a_graph_gets_the_unused_memory_of_pools_and_of_destroyed_graphs(void **state)
{
    (void)state;
    enum { SHARES = 8, BLOCKS = 2 * SHARES };
    if (!on_cpu() || is_checked())
        skip(); /* elsewhere, even memory that is never touched is denied to other tests */
    size_t available_bytes;
    void *blocks[BLOCKS];
    assert_ok(warpc_memory_available(&available_bytes));
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = warpc_alloc_async(available_bytes / SHARES, stream);
    for (int i = 0; i < BLOCKS; i++)
        assert_ok(warpc_free_async(blocks[i], stream));
    for (int i = 0; i < BLOCKS; i++)
        run_graph_that_allocates(2 * available_bytes / SHARES);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    warpc_graph graph;
    assert_refused(warpc_capture_begin(NULL), WARPC_ERROR_INVALID, "the default stream");
    assert_refused(warpc_capture_end(stream, &graph), WARPC_ERROR_INVALID, "is not capturing");
    assert_ok(warpc_capture_begin(stream));
    assert_refused(warpc_capture_begin(stream), WARPC_ERROR_INVALID, "capturing already");
    assert_refused(warpc_stream_sync(stream), WARPC_ERROR_INVALID, "cannot be captured");
    assert_refused(warpc_capture_end(stream, &graph), WARPC_ERROR_INVALID, "an earlier mistake");
    assert_ok(warpc_stream_sync(stream));

    int *freed = warpc_alloc_async(sizeof *freed, stream);
    assert_ok(warpc_capture_begin(stream));
    assert_ok(warpc_fill_async(freed, 0, sizeof *freed, stream));
    assert_ok(warpc_capture_end(stream, &graph));
    assert_ok(warpc_free_async(freed, stream));
    assert_refused(warpc_graph_launch(graph, stream), WARPC_ERROR_INVALID, "memory was freed");
    warpc_graph_destroy(graph);
}

static void a_kernel_that_was_unloaded_does_not_run(void **state)
{
    (void)state;
    warpc_module *module;
    warpc_graph graph;
    int *values = zeroed_ints(1);
    const char step = 1;
    const warpc_argument arguments[] = {WARPC_ARGUMENT(values), WARPC_ARGUMENT(step)};
    assert_ok(warpc_module_load(&module, path_of("plugin.hipfb")));
    assert_ok(warpc_capture_begin(stream));
    assert_ok(warpc_module_launch(module, "count_into", ONE_THREAD(stream), arguments, 2));
    assert_ok(warpc_capture_end(stream, &graph));
    assert_ok(warpc_graph_launch(graph, stream));
    warpc_module_unload(module);
    assert_refused(warpc_graph_launch(graph, stream), WARPC_ERROR_INVALID, "was unloaded");
    warpc_graph_destroy(graph);
    warpc_free(values);
}

static void hold(void *is_released)
{
    while (!*(atomic_bool *)is_released)
        usleep(100);
}

static void a_long_graph_is_queued_while_its_stream_waits_for_the_caller(void **state)
{
    (void)state;
    enum { NODES = 5000 };
    if (!can_hold_streams())
        skip();
    int *value = zeroed_ints(1);
    warpc_graph graph;
    atomic_bool is_released = false;
    assert_ok(warpc_capture_begin(stream));
    for (int i = 0; i < NODES; i++)
        assert_ok(warpc_launch(add, ONE_THREAD(stream), value, 1, 1));
    assert_ok(warpc_capture_end(stream, &graph));
    assert_ok(warpc_graph_launch(graph, stream)); /* a driver may wait while it uploads one */
    assert_ok(warpc_stream_sync(stream));
    assert_ok(warpc_stream_call(stream, hold, &is_released));
    assert_ok(warpc_graph_launch(graph, stream));
    assert_ok(warpc_launch(add, ONE_THREAD(stream), value, 1, 1));
    is_released = true;
    assert_int_equal(read_int(value), (2 * NODES) + 1);
    warpc_graph_destroy(graph);
    warpc_free(value);
}

int test_graphs(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(captured_work_runs_at_each_launch_and_not_before),
        cmocka_unit_test(events_fork_and_join_a_capture),
        cmocka_unit_test(a_copy_reads_its_memory_when_the_graph_runs),
        cmocka_unit_test(a_graph_allocates_and_frees),
        cmocka_unit_test(a_graph_gets_the_unused_memory_of_pools_and_of_destroyed_graphs),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(a_kernel_that_was_unloaded_does_not_run),
        cmocka_unit_test(a_long_graph_is_queued_while_its_stream_waits_for_the_caller),
    };
    return cmocka_run_group_tests_name("graphs", tests, create_streams, NULL);
}
