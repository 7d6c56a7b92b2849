/* Sixteen threads at once, on the CPU and the mock driver. It is built under each sanitizer.
 * Without one, it also shows that a million launches leave the heap as it was. */
#include "check.h"
#include "handmade.h"
#include "mock_cuda.h"

#include <malloc.h>

enum { THREADS = 16, ROUNDS = 100, ITEMS = 200 };

static void add_value(struct wc_cpu_thread *self)
{
    const struct handmade_arguments *arguments = arguments_of(self->block);
    size_t i = self->block->id[0] * self->block->size[0] + self->id[0];
    if (arguments->data)
        ((int *)arguments->data)[i] += arguments->value;
}

static void add_value_after_barrier(struct wc_cpu_thread *self)
{
    self->block->services->barrier(self);
    add_value(self);
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

/* cmocka's assertions are for one thread only. */
#define REQUIRE(condition) require(condition, __LINE__)

static void require(bool holds, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n", line, warpc_last_error());
    abort();
}

static void run_round(int round, bool runs_kernels)
{
    warpc_stream stream = NULL;
    warpc_event event = NULL;
    int host[ITEMS], calls = 0, *device = warpc_alloc(sizeof host);
    REQUIRE(device && !warpc_event_create(&event));
    REQUIRE(round % 2 || !warpc_stream_create(&stream));
    const warpc_config config = WARPC_CONFIG(.grid = {ITEMS / 10}, .block = {10}, .stream = stream);

    REQUIRE(!warpc_fill_async(device, 0, sizeof host, stream));
    REQUIRE(!warpc_launch(handmade, config, device, round));
    REQUIRE(!warpc_launch(handmade, config, device, 1));
    REQUIRE(!warpc_stream_call(stream, count_call, &calls));
    REQUIRE(!warpc_event_record(event, stream) && !warpc_stream_wait(NULL, event));
    REQUIRE(warpc_launch(handmade, WARPC_CONFIG(.grid = {1}, .block = {2000}), device, 0));
    REQUIRE(warpc_variable_address(counter));
    warpc_event_destroy(event);
    warpc_stream_destroy(stream);
    REQUIRE(!warpc_copy(host, device, sizeof host) && calls == 1);
    for (int i = 0; i < ITEMS; i++)
        REQUIRE(host[i] == (runs_kernels ? round + 1 : 0));
    warpc_free(device);
}

static void *run_rounds(void *id)
{
    REQUIRE(!warpc_select_device(id));
    for (int round = 0; round < ROUNDS; round++)
        run_round(round, strcmp(id, "cpu") == 0);
    return NULL;
}

static void use_kernel(void (*run_thread)(struct wc_cpu_thread *), uint64_t flags)
{
    register_handmade((struct handmade){
        .kernel = {.run_thread = run_thread, .flags = flags},
        .entries = (struct built_entry[]){{WC_ENTRY_NVIDIA "sm_75", "ptx", 0}, {0}}});
}

static void run_threads(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_rounds, i % 4 ? "cpu" : "nvidia"),
                         0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(mock.allocations, 0);
}

static void threads_launch_allocate_and_free_at_once(void)
{
    use_kernel(add_value, 0);
    run_threads();
    assert_int_equal(mock.loads, 1);
    use_kernel(add_value_after_barrier, WC_CPU_COOPERATES);
    run_threads();
    assert_int_equal(mock.loads, 2);
}

static size_t heap_bytes_after(int launches)
{
    for (int i = 0; i < launches; i++)
        assert_ok(warpc_launch(handmade, WARPC_CONFIG(.grid = {1}, .block = {1}), NULL, 0));
    size_t while_queued = mallinfo2().uordblks;
    assert_ok(warpc_sync());
    assert_in_range(while_queued, 0, 4 << 20);
    return mallinfo2().uordblks;
}

static void a_million_launches_leak_nothing(void)
{
    enum { THREAD_CACHE_BYTES = 64 << 10 };
    use_kernel(add_value, 0);
    for (int i = 0; i < 2; i++) {
        assert_ok(warpc_select_device(i ? "cpu" : "nvidia"));
        size_t before = heap_bytes_after(1000);
        assert_in_range(heap_bytes_after(1000000), 0, before + THREAD_CACHE_BYTES);
    }
}

int main(int count, char **arguments)
{
    setenv("WARPC_THREADS", "4", 1);
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        TEST(threads_launch_allocate_and_free_at_once),
        TEST(a_million_launches_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
