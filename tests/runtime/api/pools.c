/* Pools, and memory that the program registers. */
#include "api.h"

#include <stdatomic.h>

static warpc_stream stream, other;

static int create_streams(void **state)
{
    (void)state;
    return warpc_stream_create(&stream) || warpc_stream_create(&other);
}

static size_t held_by(warpc_pool pool)
{
    size_t bytes;
    assert_ok(warpc_pool_usage(pool, NULL, &bytes));
    return bytes;
}

static void a_stream_gets_back_what_it_freed(void **state)
{
    (void)state;
    enum { COUNT = 1000, ROUNDS = 50 };
    int *results = warpc_alloc_pinned(ROUNDS * sizeof *results);
    for (int i = 0; i < ROUNDS; i++) {
        warpc_stream queue = i < ROUNDS / 2 ? stream : NULL;
        int *values = warpc_alloc_async((COUNT + (i % 5)) * sizeof *values, queue);
        assert_ok(warpc_fill_async(values, 0, COUNT * sizeof *values, queue));
        assert_ok(
            warpc_launch(add, WARPC_CONFIG(.threads = {COUNT}, .stream = queue), values, COUNT, i));
        assert_ok(warpc_copy_async(&results[i], &values[COUNT - 1], sizeof *results, queue));
        assert_ok(warpc_free_async(values, queue));
    }
    assert_ok(warpc_sync());
    for (int i = 0; i < ROUNDS; i++)
        assert_int_equal(results[i], i);
    assert_in_range(held_by(NULL), is_checked() ? 0 : COUNT * sizeof(int), 2 * 4096);
    assert_ok(warpc_pool_trim(NULL, 0));
    assert_int_equal(held_by(NULL), 0);
    warpc_free(results);
}

static void hold(void *is_released)
{
    while (!*(atomic_bool *)is_released)
        usleep(100);
}

static void another_stream_gets_it_only_when_the_first_is_done(void **state)
{
    (void)state;
    if (!can_hold_streams() || is_checked())
        skip();
    atomic_bool is_released = false;
    void *first = warpc_alloc_async(64, stream);
    assert_ok(warpc_stream_call(stream, hold, &is_released));
    assert_ok(warpc_free_async(first, stream));
    void *second = warpc_alloc_async(64, other);
    is_released = true;
    assert_ptr_not_equal(second, first);
    assert_ok(warpc_stream_sync(stream));
    assert_ptr_equal(warpc_alloc_async(64, other), first);
    warpc_free(first);
    warpc_free(second);
    assert_int_equal(held_by(NULL), 0);
}

static void a_pool_has_a_limit_and_its_memory_outlives_it(void **state)
{
    (void)state;
    warpc_pool pool;
    size_t used_bytes;
    assert_ok(warpc_pool_create(&pool, 1000));
    int *values = warpc_pool_alloc(pool, 600, stream);
    assert_null(warpc_pool_alloc(pool, 600, stream));
    assert_contains(warpc_last_error(), "cannot allocate 600 bytes from a pool: the pool has no");
    assert_ok(warpc_pool_usage(pool, &used_bytes, NULL));
    assert_int_equal(used_bytes, 600);
    warpc_pool_destroy(pool);
    assert_refused(warpc_pool_trim(pool, 0), WARPC_ERROR_INVALID, "the pool was destroyed");
    assert_ok(warpc_fill_async(values, 1, 600, stream));
    assert_int_equal(read_int(values), 0x01010101);
    assert_ok(warpc_free_async(values, stream));
}

static void only_a_pools_live_memory_is_freed_in_order(void **state)
{
    (void)state;
    char *plain = warpc_alloc(8), *pooled = warpc_alloc_async(8, stream);
    assert_refused(warpc_free_async(plain, stream), WARPC_ERROR_INVALID, "from a pool");
    assert_refused(warpc_free_async(pooled + 1, stream), WARPC_ERROR_INVALID, "not the start");
    assert_ok(warpc_free_async(pooled, stream));
    assert_refused(warpc_free_async(pooled, stream), WARPC_ERROR_INVALID, "live allocation");
    assert_ok(warpc_free_async(NULL, stream));
    assert_null(warpc_alloc_async(SIZE_MAX, stream));
    warpc_free(plain);
}

static void kernels_use_registered_memory(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    int *values = malloc(COUNT * sizeof *values);
    for (int i = 0; i < COUNT; i++)
        values[i] = i;
    for (int round = 1; round <= 2; round++) {
        int *on_device = warpc_register(values, COUNT * sizeof *values);
        assert_non_null(on_device);
        assert_null(warpc_register(values + 1, 4));
        assert_ok(warpc_launch(add, warpc_cover(COUNT), on_device, COUNT, 7));
        assert_ok(warpc_unregister(values));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(values[i], i + (7 * round));
    }
    assert_refused(warpc_unregister(values), WARPC_ERROR_INVALID, "cannot unregister");
    assert_null(warpc_register(NULL, 4));
    free(values);
}

int test_pools(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_gets_back_what_it_freed),
        cmocka_unit_test(another_stream_gets_it_only_when_the_first_is_done),
        cmocka_unit_test(a_pool_has_a_limit_and_its_memory_outlives_it),
        cmocka_unit_test(only_a_pools_live_memory_is_freed_in_order),
        cmocka_unit_test(kernels_use_registered_memory),
    };
    return cmocka_run_group_tests_name("pools", tests, create_streams, NULL);
}
