/* Launches: who each thread is, what a configuration covers, and where the code runs. */
#include "blocks.h"

struct identity {
    unsigned thread[3], block[3], block_size[3], grid_size[3];
    size_t global[3], global_size[3];
    unsigned visits;
};

WARPC_KERNEL static void identify(struct identity *all)
{
    const size_t row = warpc_global_id(1) + warpc_global_size(1) * warpc_global_id(2);
    struct identity *me = &all[warpc_global_id(0) + warpc_global_size(0) * row];
    for (unsigned d = 0; d < 3; d++) {
        me->thread[d] = warpc_thread_id(d);
        me->block[d] = warpc_block_id(d);
        me->block_size[d] = warpc_block_size(d);
        me->grid_size[d] = warpc_grid_size(d);
        me->global[d] = warpc_global_id(d);
        me->global_size[d] = warpc_global_size(d);
    }
    me->visits++;
}

static void check_identities(warpc_config config, const size_t grid[3], const size_t block[3])
{
    const size_t size[3] = {grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]};
    const size_t count = size[0] * size[1] * size[2];
    struct identity *all = NEW(struct identity, count);
    LAUNCH(identify, config, all);
    const struct identity *got = FETCH(all, count);
    for (size_t d = 0, stride = 1; d < 3; stride *= size[d++]) {
        CHECK_EACH(i, count, got[i].global[d], i / stride % size[d]);
        CHECK_EACH(i, count, got[i].thread[d], i / stride % size[d] % block[d]);
        CHECK_EACH(i, count, got[i].block[d], i / stride % size[d] / block[d]);
        CHECK_EACH(i, count, got[i].block_size[d], block[d]);
        CHECK_EACH(i, count, got[i].grid_size[d], grid[d]);
        CHECK_EACH(i, count, got[i].global_size[d], size[d]);
    }
    CHECK_EACH(i, count, got[i].visits, 1);
}

TEST(every_thread_knows_its_place)
{
    for (size_t s = 0; s < COUNT_OF(SHAPES); s++) {
        const size_t *b = SHAPES[s];
        check_identities(WARPC_CONFIG(.grid = {3, 2, 2}, .block = {b[0], b[1], b[2]}),
                         (size_t[]){3, 2, 2}, b);
    }
}

TEST(a_dimension_left_out_is_one)
{
    check_identities(WARPC_CONFIG(.grid = {5}, .block = {9}), (size_t[]){5, 1, 1},
                     (size_t[]){9, 1, 1});
}

TEST(a_grid_may_be_long)
{
    check_identities(WARPC_CONFIG(.grid = {70000}, .block = {1}), (size_t[]){70000, 1, 1},
                     (size_t[]){1, 1, 1});
}

TEST(threads_round_up_to_whole_blocks)
{
    check_identities(WARPC_CONFIG(.threads = {33, 8, 3}, .block = {16, 4, 2}), (size_t[]){3, 2, 2},
                     (size_t[]){16, 4, 2});
}

WARPC_KERNEL static void visit(unsigned *visits, size_t width, size_t height)
{
    const size_t x = warpc_global_id(0), y = warpc_global_id(1);
    if (x < width && y < height)
        visits[y * width + x]++;
}

TEST(a_block_is_chosen_if_none_is_named)
{
    static const size_t SIZES[][2] = {{1, 1}, {1000, 1}, {100003, 1}, {77, 130}, {1, 500}};
    for (size_t s = 0; s < COUNT_OF(SIZES); s++) {
        const size_t width = SIZES[s][0], height = SIZES[s][1];
        unsigned *visits = NEW(unsigned, width *height);
        LAUNCH(visit, WARPC_CONFIG(.threads = {width, height}), visits, width, height);
        const unsigned *got = FETCH(visits, width * height);
        CHECK_EACH(i, width * height, got[i], 1);
    }
}

TEST(an_empty_grid_runs_nothing)
{
    unsigned *visits = NEW(unsigned, 1);
    LAUNCH(visit, WARPC_CONFIG(.grid = {0}, .block = {32}), visits, 1, 1);
    LAUNCH(visit, warpc_cover(0), visits, 1, 1);
    CHECK_EQUAL(*FETCH(visits, 1), 0);
}

TEST(a_refused_launch_leaves_the_device_usable)
{
    unsigned *visits = NEW(unsigned, 1);
    CHECK(warpc_launch(visit, WARPC_CONFIG(.grid = {1}, .block = {33, 32}), visits, 1, 1));
    CHECK(strstr(warpc_last_error(), "1024"));
    LAUNCH(visit, warpc_cover(1), visits, 1, 1);
    CHECK_EQUAL(*FETCH(visits, 1), 1);
}

WARPC_KERNEL static void add(int *value, int operand)
{
    *value += operand;
}

WARPC_KERNEL void multiply(int *value, int operand)
{
    *value *= operand;
}

TEST(launches_run_in_order_through_function_pointers)
{
    void (*const steps[])(int *, int) = {add, multiply, add, add, multiply};
    int *value = NEW(int, 1);
    for (int i = 0; i < 5; i++)
        LAUNCH(steps[i], WARPC_CONFIG(.grid = {1}, .block = {1}), value, i + 2);
    CHECK_EQUAL(*FETCH(value, 1), (2 * 3 + 4 + 5) * 6);
}

static int launch_and_give(int *value, int result)
{
    LAUNCH(add, WARPC_CONFIG(.grid = {1}, .block = {1}), value, 5);
    return result;
}

TEST(an_argument_is_evaluated_once_and_may_itself_launch)
{
    int *value = NEW(int, 1);
    LAUNCH(multiply, WARPC_CONFIG(.grid = {1}, .block = {1}), value, launch_and_give(value, 7));
    CHECK_EQUAL(*FETCH(value, 1), 35);
}

WARPC_KERNEL static void do_nothing(void)
{
}

TEST(a_kernel_may_have_no_parameters)
{
    LAUNCH(do_nothing, warpc_cover(100));
}

WARPC_KERNEL WARPC_LAUNCH_BOUNDS(64, 2) static void bounded(unsigned *sizes)
{
    sizes[warpc_thread_id(0)] = warpc_block_size(0);
}

TEST(launch_bounds_limit_the_block)
{
    unsigned *sizes = NEW(unsigned, 65);
    CHECK(warpc_launch(bounded, WARPC_CONFIG(.grid = {1}, .block = {65}), sizes));
    LAUNCH(bounded, WARPC_CONFIG(.grid = {1}, .block = {64}), sizes);
    CHECK_EQUAL(FETCH(sizes, 64)[63], 64);
    LAUNCH(bounded, warpc_cover(1000), sizes);
    CHECK(*FETCH(sizes, 1) <= 64);
}

ON_DEVICE(warps_are_consecutive_threads)
{
    return FOLD(at.block, warpc_lane_id());
}
EXPECTED(warps_are_consecutive_threads)
{
    return FOLD(at.block, at.thread % at.warp_size);
}

/* The branch that is not taken is dropped before any check, so it may call the host's library. */
static unsigned describe_target(void)
{
    if (warpc_target() == WARPC_TARGET_HOST)
        return getenv("PATH") ? WARPC_TARGET_HOST : 0;
    return warpc_target();
}

WARPC_KERNEL static void report_target(unsigned *out)
{
    out[0] = describe_target();
    out[1] = warpc_arch();
    out[2] = warpc_warp_size();
}

TEST(code_knows_its_target)
{
    CHECK(describe_target() == WARPC_TARGET_HOST && warpc_arch() == 0);
    unsigned *out = NEW(unsigned, 3);
    LAUNCH(report_target, WARPC_CONFIG(.grid = {1}, .block = {1}), out);
    const unsigned *got = FETCH(out, 3), target = got[0], arch = got[1], lanes = got[2];

    const char *asked = getenv("WARPC_ON");
    static const char *const NAMES[] = {
        [WARPC_TARGET_CPU] = "cpu", [WARPC_TARGET_NVIDIA] = "nvidia", [WARPC_TARGET_AMD] = "amd"};
    CHECK(target != WARPC_TARGET_HOST && target < COUNT_OF(NAMES));
    CHECK(!asked || strstr(asked, NAMES[target]));
    CHECK(target != WARPC_TARGET_CPU || (arch == 0 && lanes == 32));
    CHECK(target != WARPC_TARGET_NVIDIA || (arch >= 75 && lanes == 32));
    CHECK(target != WARPC_TARGET_AMD || (arch >= 0x900 && (lanes == 32 || lanes == 64)));
}
