/* Allocations, copies and fills. */
#include "api.h"

static void *(*const allocators[])(size_t) = {warpc_alloc, warpc_alloc_pinned, warpc_alloc_managed,
                                              malloc};
enum { WARPC_KINDS = 3 };

static void release(size_t kind, void *pointer)
{
    (kind < WARPC_KINDS ? warpc_free : free)(pointer);
}

static void kernels_reach_every_kind(void)
{
    for (size_t kind = 0; kind < WARPC_KINDS; kind++) {
        int *values = allocators[kind](100 * sizeof *values);
        assert_int_equal((uintptr_t)values % 256, 0);
        assert_ok(warpc_fill(values, 1, 100 * sizeof *values));
        if (kind > 0)
            assert_int_equal(values[99], 0x01010101);
        assert_ok(warpc_launch(add, warpc_cover(100), values, 100, 1));
        assert_int_equal(read_int(values + 99), 0x01010102);
        warpc_free(values);

        void *empty = allocators[kind](0);
        assert_non_null(empty);
        warpc_free(empty);
    }
    warpc_free(NULL);
}

static void copies_go_in_any_direction(void)
{
    enum { BYTES = 600001 };
    static char pattern[BYTES], result[BYTES];
    for (size_t from_kind = 0; from_kind < COUNT(allocators); from_kind++) {
        for (size_t to_kind = 0; to_kind < COUNT(allocators); to_kind++) {
            char *from = allocators[from_kind](BYTES), *to = allocators[to_kind](BYTES + 3);
            for (size_t i = 0; i < BYTES; i++)
                pattern[i] = (char)(i % 251 + 4 * from_kind + to_kind);
            assert_ok(warpc_copy(from, pattern, BYTES));
            assert_ok(warpc_copy(to + 3, from, BYTES));
            if (to_kind > 0)
                assert_memory_equal(to + 3, pattern, BYTES);
            assert_ok(warpc_fill(to + 3, pattern[0] = 0x55, 1));
            assert_ok(warpc_copy(result, to + 3, BYTES));
            assert_memory_equal(result, pattern, BYTES);
            release(from_kind, from);
            release(to_kind, to);
        }
    }
}

static void pitched_copies_touch_only_their_rows(void)
{
    size_t pitch;
    char *image = warpc_alloc_pitched(5, 3, &pitch), *tight = warpc_alloc(9);
    char result[] = "###############", tight_result[10] = "";
    assert_true(image && pitch >= 5 && pitch % 256 == 0);
    assert_ok(warpc_fill(image, '.', 3 * pitch));
    assert_ok(warpc_copy_2d(image + pitch + 1, pitch, "abc-def", 4, 3, 2));
    assert_ok(warpc_copy_2d_async(result, 5, image, pitch, 4, 3, NULL));
    assert_ok(warpc_sync());
    assert_string_equal(result, "....#.abc#.def#");
    assert_ok(warpc_copy_2d_async(tight, 3, image + 1, pitch, 3, 3, NULL));
    assert_ok(warpc_copy(tight_result, tight, 9));
    assert_string_equal(tight_result, "...abcdef");
    assert_refused(warpc_copy_2d(image, pitch, result, 2, 3, 2), WARPC_ERROR_INVALID, "pitch of 2");
    warpc_free(image);
    warpc_free(tight);
}

static void bad_transfers_are_refused(void)
{
    char host[1024] = "", *device = warpc_alloc(512);
    assert_refused(warpc_copy(device + 1, host, 512), WARPC_ERROR_INVALID, "past the end");
    assert_refused(warpc_copy(host, device, 513), WARPC_ERROR_INVALID, "cannot copy 513 bytes");
    assert_refused(warpc_fill(device, 0, 1024), WARPC_ERROR_INVALID, "past the end");
    assert_refused(warpc_copy(device, host, SIZE_MAX), WARPC_ERROR_INVALID, "past the end");
    assert_refused(warpc_copy(NULL, host, 1), WARPC_ERROR_INVALID, "the destination is NULL");
    assert_refused(warpc_copy(device, NULL, 1), WARPC_ERROR_INVALID, "the source is NULL");
    assert_ok(warpc_copy(NULL, NULL, 0));
    warpc_free(host);
    assert_contains(warpc_last_error(), "cannot free");
    assert_ok(warpc_copy(device, host, 512));
    warpc_free(device);
}

/* Managed memory is left out: the mock driver shows that too much of it is refused. */
static void too_much_is_refused(void)
{
    size_t available, pitch;
    assert_ok(warpc_memory_available(&available));
    assert_in_range(available, 1, warpc_current_device()->memory_bytes);
    assert_null(warpc_alloc(1UL << 50));
    assert_contains(warpc_last_error(), "1125899906842624 bytes of device memory: out of memory");
    assert_null(warpc_alloc(SIZE_MAX));
    assert_null(warpc_alloc_pinned(SIZE_MAX));
    assert_null(warpc_alloc_pitched(1UL << 32, 1UL << 32, &pitch));
    assert_contains(warpc_last_error(), "overflows");
    warpc_free(zeroed_ints(1));
}

int test_memory(void)
{
    const struct CMUnitTest tests[] = {
        TEST(kernels_reach_every_kind),
        TEST(copies_go_in_any_direction),
        TEST(pitched_copies_touch_only_their_rows),
        TEST(bad_transfers_are_refused),
        TEST(too_much_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
