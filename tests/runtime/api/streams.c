/* Order and asynchrony. A gate is a host function that holds up its stream until it is opened. */
#include "api.h"

#include <stdatomic.h>

static warpc_stream first, second;
static warpc_event event;
static atomic_bool is_open;
static int *pinned;

/* It gives way in the end, so that a failed test cannot leave a GPU waiting. */
static void wait_until_open(void *unused)
{
    (void)unused;
    for (int i = 0; i < 10000 && !is_open; i++)
        usleep(1000);
}

static void close_gate(warpc_stream stream)
{
    assert_ok(warpc_sync());
    *pinned = 0;
    is_open = false;
    assert_ok(warpc_stream_call(stream, wait_until_open, NULL));
}

WARPC_KERNEL static void append_digit(int *number, int digit)
{
    *number = 10 * *number + digit;
}

static void append(warpc_stream stream, int digit)
{
    assert_ok(warpc_launch(append_digit, WARPC_CONFIG(.grid = {1}, .block = {1}, .stream = stream),
                           pinned, digit));
}

static void assert_appended(int number)
{
    usleep(20000);
    assert_int_equal(*pinned, 0);
    is_open = true;
    assert_ok(warpc_sync());
    assert_int_equal(*pinned, number);
}

static void launches_return_before_they_run(void)
{
    close_gate(first);
    append(first, 1);
    append(first, 2);
    assert_ok(warpc_event_record(event, first));
    assert_int_equal(warpc_stream_query(first), WARPC_NOT_READY);
    assert_int_equal(warpc_event_query(event), WARPC_NOT_READY);
    assert_appended(12);
    assert_ok(warpc_stream_query(first));
    assert_ok(warpc_event_query(event));
}

static void work_proceeds_without_a_wait(void)
{
    append(NULL, 0);
    while (warpc_stream_query(NULL) == WARPC_NOT_READY)
        usleep(100);
    assert_ok(warpc_stream_query(NULL));
}

static void one_stream_does_not_hold_up_another(void)
{
    close_gate(first);
    append(second, 1);
    assert_ok(warpc_stream_sync(second));
    assert_int_equal(*pinned, 1);
    assert_int_equal(warpc_stream_query(first), WARPC_NOT_READY);
    is_open = true;
}

static void the_default_stream_follows_and_leads_the_others(void)
{
    close_gate(first);
    append(first, 1);
    append(NULL, 2);
    append(second, 3);
    assert_appended(123);
}

static void a_stream_waits_for_what_the_event_had_recorded(void)
{
    close_gate(first);
    append(first, 1);
    assert_ok(warpc_event_record(event, first));
    assert_ok(warpc_stream_wait(second, event));
    append(second, 2);
    assert_ok(warpc_event_record(event, second));
    assert_appended(12);
}

static void queued_work_outlives_its_stream(void)
{
    warpc_stream stream;
    assert_ok(warpc_stream_create(&stream));
    close_gate(stream);
    append(stream, 1);
    warpc_stream_destroy(stream);
    if (on_cpu())
        assert_refused(warpc_stream_sync(stream), WARPC_ERROR_INVALID, "was destroyed");
    assert_appended(1);
}

static void copies_of_pinned_memory_are_asynchronous(void)
{
    int *device = zeroed_ints(1);
    close_gate(first);
    assert_ok(warpc_fill_async(device, 1, 1, first));
    assert_ok(warpc_copy_async(pinned, device, sizeof *device, first));
    append(first, 2);
    assert_appended(12);
    warpc_free(device);
}

static void ordinary_memory_may_be_reused_at_once(void)
{
    int *device = zeroed_ints(100);
    for (int i = 0, value; i < 100; i++) {
        value = i;
        assert_ok(warpc_copy_async(device + i, &value, sizeof value, first));
        value = -1;
        assert_ok(
            warpc_launch(add, WARPC_CONFIG(.threads = {1}, .stream = first), device + i, 1, 5));
        assert_ok(warpc_copy_async(&value, device + i, sizeof value, first));
        assert_int_equal(value, i + 5);
    }
    warpc_free(device);
}

static void pause_20_ms(void *unused)
{
    (void)unused;
    usleep(20000);
}

static void events_time_what_lies_between_them(void)
{
    warpc_event stop;
    double milliseconds;
    assert_ok(warpc_event_create(&stop));
    assert_ok(warpc_event_record(event, first));
    assert_ok(warpc_event_sync(stop));
    assert_refused(warpc_event_elapsed(event, stop, &milliseconds), WARPC_ERROR_INVALID,
                   "never recorded");
    assert_ok(warpc_stream_call(first, pause_20_ms, NULL));
    assert_ok(warpc_event_record(stop, first));
    assert_ok(warpc_event_elapsed(event, stop, &milliseconds));
    assert_true(milliseconds >= 19 && milliseconds < 10000);
    warpc_event_destroy(stop);
}

int test_streams(void)
{
    pinned = warpc_alloc_pinned(sizeof *pinned);
    if (!pinned || warpc_stream_create(&first) || warpc_stream_create(&second) ||
        warpc_event_create(&event))
        return 1;
    *pinned = 0;
    const struct CMUnitTest tests[] = {
        TEST(work_proceeds_without_a_wait), /* first, as loading code may wait for the device */
        TEST(launches_return_before_they_run),
        TEST(one_stream_does_not_hold_up_another),
        TEST(the_default_stream_follows_and_leads_the_others),
        TEST(a_stream_waits_for_what_the_event_had_recorded),
        TEST(queued_work_outlives_its_stream),
        TEST(copies_of_pinned_memory_are_asynchronous),
        TEST(ordinary_memory_may_be_reused_at_once),
        TEST(events_time_what_lies_between_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
