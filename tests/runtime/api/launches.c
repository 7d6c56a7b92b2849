/* Shapes, limits and arguments of launches. */
#include "api.h"

struct shape {
    unsigned grid[3], block[3];
};

static struct shape *seen;

WARPC_KERNEL static void note_shape(struct shape *shape)
{
    if (warpc_global_id(0) + warpc_global_id(1) + warpc_global_id(2) != 0)
        return;
    for (unsigned axis = 0; axis < 3; axis++) {
        shape->grid[axis] = warpc_grid_size(axis);
        shape->block[axis] = warpc_block_size(axis);
    }
}

WARPC_KERNEL WARPC_LAUNCH_BOUNDS(64) static void note_block(struct shape *shape)
{
    shape->block[0] = warpc_block_size(0);
}

WARPC_KERNEL static void nothing(void)
{
}

static const char *shape_of(warpc_config config)
{
    static char text[128];
    *seen = (struct shape){0};
    assert_ok(warpc_launch(note_shape, config, seen));
    assert_ok(warpc_sync());
    snprintf(text, sizeof text, "%ux%ux%u of %ux%ux%u", seen->grid[0], seen->grid[1], seen->grid[2],
             seen->block[0], seen->block[1], seen->block[2]);
    return text;
}

static void threads_are_covered_by_a_good_block(void)
{
    assert_string_equal(shape_of(warpc_cover(1000)), "4x1x1 of 256x1x1");
    assert_string_equal(shape_of(WARPC_CONFIG(.threads = {100, 100})), "4x13x1 of 32x8x1");
    assert_string_equal(shape_of(WARPC_CONFIG(.threads = {40, 9, 9})), "2x3x5 of 32x4x2");
    assert_string_equal(shape_of(WARPC_CONFIG(.threads = {3, 500})), "1x8x1 of 4x64x1");
    assert_string_equal(shape_of(WARPC_CONFIG(.threads = {32, 600000})), "2x37500x1 of 16x16x1");
    assert_string_equal(shape_of(WARPC_CONFIG(.threads = {10, 7}, .block = {3})), "4x7x1 of 3x1x1");
    shape_of(warpc_cover(1));
    assert_int_equal(seen->block[0], warpc_current_device()->warp_size);

    assert_ok(warpc_launch(note_block, warpc_cover(1000), seen));
    assert_ok(warpc_sync());
    assert_int_equal(seen->block[0], 64);
}

static void an_empty_launch_runs_nothing(void)
{
    assert_string_equal(shape_of(warpc_cover(0)), "0x0x0 of 0x0x0");
    assert_string_equal(shape_of(WARPC_CONFIG(.grid = {0, 5}, .block = {8})), "0x0x0 of 0x0x0");
    assert_string_equal(shape_of(WARPC_CONFIG(.grid = {0}, .block = {8})), "0x0x0 of 0x0x0");
}

static void a_refusal_names_the_limit_and_leaves_the_device_usable(void)
{
    const warpc_device *device = warpc_current_device();
    const struct {
        warpc_config config;
        warpc_status status;
        const char *text;
    } cases[] = {
        {{.grid = {1}, .block = {32, 33}},
         WARPC_ERROR_LIMIT,
         "cannot launch 'nothing': a block of 32 x 33 x 1 threads is over the device's limit of "
         "1024"},
        {{.grid = {1}, .block = {1UL << 32, 1UL << 32}}, WARPC_ERROR_LIMIT, "1024"},
        {{.grid = {1, device->max_grid[1] + 1}, .block = {1}}, WARPC_ERROR_LIMIT, "along y"},
        {{.grid = {(1UL << 32) + 1}, .block = {1}}, WARPC_ERROR_LIMIT, "4294967297 blocks along x"},
        {warpc_cover(-1), WARPC_ERROR_LIMIT, "blocks along x"},
        {{.threads = {1}, .shared = device->max_shared_bytes + 1}, WARPC_ERROR_LIMIT, "shared"},
        {{.threads = {1}, .shared = SIZE_MAX}, WARPC_ERROR_LIMIT, "shared"},
        {{.grid = {1}}, WARPC_ERROR_INVALID, "set .block"},
        {{.grid = {1}, .threads = {1}}, WARPC_ERROR_INVALID, "both .grid and .threads"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(warpc_launch(nothing, cases[i].config), cases[i].status, cases[i].text);
    assert_refused(warpc_launch(note_block, WARPC_CONFIG(.grid = {1}, .block = {65}), seen),
                   WARPC_ERROR_LIMIT, "WARPC_LAUNCH_BOUNDS of 64");
    assert_string_equal(shape_of(WARPC_CONFIG(.grid = {2}, .block = {1024})), "2x1x1 of 1024x1x1");
}

WARPC_KERNEL static void sum_shared(int *sum, unsigned count)
{
    WARPC_SHARED int first[256];
    int *rest = warpc_dynamic_shared();
    const unsigned self = warpc_thread_id(0);
    first[self] = 1;
    for (unsigned i = self; i < count; i += 256)
        rest[i] = 2;
    warpc_barrier();
    int mine = first[255 - self];
    for (unsigned i = 255 - self; i < count; i += 256)
        mine += rest[i];
    warpc_atomic_add(sum, mine);
}

static void all_shared_memory_needs_no_opt_in(void)
{
    const size_t bytes = warpc_current_device()->max_shared_bytes - sizeof(int[256]);
    const unsigned count = (unsigned)(bytes / sizeof(int));
    int *sum = zeroed_ints(1);
    assert_ok(warpc_launch(sum_shared, WARPC_CONFIG(.grid = {3}, .block = {256}, .shared = bytes),
                           sum, count));
    assert_int_equal(read_int(sum), 3 * (256 + 2 * count));
    warpc_free(sum);
}

static int plain_calls;

static void plain_function(void)
{
    plain_calls++;
}

static void only_kernels_launch(void)
{
    void (*const kernels[])(void) = {nothing, plain_function, NULL};
    assert_ok(warpc_launch(kernels[0], warpc_cover(1)));
    assert_refused(warpc_launch(kernels[1], warpc_cover(1)), WARPC_ERROR_INVALID, "not a kernel");
    assert_refused(warpc_launch(kernels[2], warpc_cover(1)), WARPC_ERROR_INVALID, "NULL");
    assert_int_equal(plain_calls, 0);
}

static int add_one_then_give_ten(int *values)
{
    assert_ok(warpc_launch(add, warpc_cover(1), values, 1, 1));
    return 10;
}

static void an_argument_may_itself_launch(void)
{
    int *values = zeroed_ints(100);
    assert_ok(warpc_launch(add, warpc_cover(100), values, 100, add_one_then_give_ten(values)));
    assert_int_equal(read_int(values), 11);
    assert_int_equal(read_int(values + 99), 10);
    warpc_free(values);
}

static void the_device_is_among_those_listed(void)
{
    const warpc_device *current = warpc_current_device();
    int matches = 0;
    for (int i = 0; i < warpc_device_count(); i++)
        matches += warpc_device_at(i) == current;
    assert_int_equal(matches, 1);
    assert_null(warpc_device_at(-1));
    assert_null(warpc_device_at(warpc_device_count()));
    assert_refused(warpc_select_device("gpu"), WARPC_ERROR_INVALID, "'gpu' is not a device");
    assert_ptr_equal(warpc_current_device(), current);
    assert_ok(warpc_select_device("cpu"));
    assert_true(on_cpu());
    assert_ok(warpc_select_device(NULL));
    assert_string_equal(warpc_device_name(), current->name);
}

int test_launches(void)
{
    seen = warpc_alloc_pinned(sizeof *seen);
    const struct CMUnitTest tests[] = {
        TEST(threads_are_covered_by_a_good_block),
        TEST(an_empty_launch_runs_nothing),
        TEST(a_refusal_names_the_limit_and_leaves_the_device_usable),
        TEST(all_shared_memory_needs_no_opt_in),
        TEST(only_kernels_launch),
        TEST(an_argument_may_itself_launch),
        TEST(the_device_is_among_those_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
