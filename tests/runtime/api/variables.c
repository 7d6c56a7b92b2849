/* Device and constant variables, which the host names by their shadows. */
#include "api.h"

WARPC_DEVICE static int totals[4] = {1, 2, 3, 4};
WARPC_DEVICE static int left[16], right[16];
WARPC_CONSTANT static int weights[2] = {10, 20};
WARPC_DEVICE static const int fixed[2] = {7, 8};

static int weigh(int value)
{
    return value * weights[0] + weights[1];
}

WARPC_KERNEL static void weigh_totals(void)
{
    totals[0] = weigh(totals[1]) + fixed[totals[1] % 2];
}

WARPC_KERNEL static void measure(const int *begin, const int *end)
{
    totals[0] = (int)(end - begin);
}

static int weighed(void)
{
    assert_ok(warpc_launch(weigh_totals, WARPC_CONFIG(.grid = {1}, .block = {1})));
    return read_int(totals);
}

static void they_start_initialised_and_keep_what_is_written(void)
{
    assert_int_equal(read_int(&totals[3]), 4);
    assert_int_equal(weighed(), 2 * 10 + 20 + 7);
    assert_ok(warpc_copy(&totals[1], &(int){5}, sizeof(int)));
    assert_ok(warpc_fill(&weights[1], 0, sizeof(int)));
    assert_int_equal(weighed(), 5 * 10 + 8);
    assert_int_equal(weigh(5), 5 * 10);
}

static void the_host_sees_a_constant_wherever_it_came_from(void)
{
    assert_ok(warpc_copy(weights, (int[]){3, 1}, sizeof weights));
    assert_int_equal(weigh(100), 301);
    assert_ok(warpc_copy_async(weights, &totals[2], sizeof weights, NULL));
    assert_int_equal(weigh(100), 304);
}

static void a_pointer_argument_reaches_the_device_copy(void)
{
    assert_ok(warpc_launch(add, warpc_cover(1), &totals[3], 1, 100));
    assert_int_equal(read_int(&totals[3]), 104);
    assert_int_equal(read_int(warpc_variable_address(&totals[3])), 104);
    assert_ok(warpc_launch(measure, warpc_cover(1), totals + 1, totals + 4));
    assert_int_equal(read_int(totals), 3);
}

static void the_end_of_one_variable_is_not_the_start_of_the_next(void)
{
    for (size_t i = 0; i < 2; i++) {
        const int *begin = i ? left : right;
        assert_ok(warpc_launch(measure, warpc_cover(1), begin, begin + COUNT(left)));
        assert_int_equal(read_int(totals), COUNT(left));
    }
    assert_true(left + COUNT(left) != (int *volatile){right});
    assert_true(right + COUNT(right) != (int *volatile){left});
}

struct __attribute__((packed)) ragged {
    char tag;
    int *pointer;
};

struct holder {
    unsigned flag : 3;
    struct {
        int *begin, *end;
    } spans[2][2];
    struct ragged ragged;
    union {
        int *ints;
        const float *floats;
    };
    _Atomic(int *) atomic;
    uintptr_t number;
    int *ordinary, rest[];
};

WARPC_KERNEL static void add_through_members(char unused, struct ragged first, struct holder holder)
{
    (void)unused;
    *first.pointer += 1;
    *holder.ragged.pointer += 20;
    *holder.ints += 300;
    *holder.atomic += *holder.spans[0][1].begin;
    *holder.spans[1][1].begin += (int)(holder.spans[1][1].end - holder.spans[1][1].begin);
    memcpy(holder.ordinary, &holder.number, sizeof holder.number);
}

static void pointers_within_an_argument_reach_the_device_copy(void)
{
    int got[COUNT(left)], *ordinary = zeroed_ints(2);
    uintptr_t number;
    assert_ok(warpc_copy(left, (int[]){1000, 2000, 3000, 4000, 5000}, 5 * sizeof(int)));
    const struct holder holder = {.spans[0][1].begin = (int *)&fixed[1],
                                  .spans[1][1] = {&left[4], left + COUNT(left)},
                                  .ragged.pointer = &left[1],
                                  .ints = &left[2],
                                  .atomic = &left[3],
                                  .number = (uintptr_t)left,
                                  .ordinary = ordinary};
    assert_ok(warpc_launch(add_through_members, WARPC_CONFIG(.grid = {1}, .block = {1}), 0,
                           (struct ragged){.pointer = left}, holder));
    assert_ok(warpc_copy(got, left, sizeof got));
    assert_memory_equal(got, ((int[]){1001, 2020, 3300, 4008, 5012}), 5 * sizeof(int));
    assert_ok(warpc_copy(&number, ordinary, sizeof number));
    assert_int_equal(number, (uintptr_t)left);
    warpc_free(ordinary);
}

union either {
    long number;
    int *pointer;
};

WARPC_KERNEL static void take_either(union either either, bool is_pointer)
{
    totals[0] = is_pointer ? *either.pointer : (int)either.number;
}

static void a_union_that_may_hold_a_number_is_never_changed(void)
{
    const warpc_config one = WARPC_CONFIG(.grid = {1}, .block = {1});
    assert_ok(warpc_launch(take_either, one, (union either){.number = 77}, false));
    assert_int_equal(read_int(totals), 77);
    assert_ok(warpc_copy(right, &(int){5}, sizeof(int)));
    assert_refused(warpc_launch(take_either, one, (union either){.pointer = right}, true),
                   WARPC_ERROR_INVALID, "the union at offset 0 of the argument 'either'");
    assert_ok(warpc_launch(take_either, one,
                           (union either){.pointer = warpc_variable_address(right)}, true));
    assert_int_equal(read_int(totals), 5);
}

static void mistakes_name_the_variable(void)
{
    int host[4] = {0};
    assert_refused(warpc_copy(host, &totals[1], sizeof host), WARPC_ERROR_INVALID,
                   "16 bytes at offset 4 run past the end of 'totals', which has 16");
    assert_refused(warpc_fill((void *)fixed, 0, 1), WARPC_ERROR_INVALID, "'fixed' is const");
    assert_int_equal(read_int(&fixed[1]), 8);
    assert_null(warpc_variable_address(host));
    assert_contains(warpc_last_error(), "not in a WARPC_DEVICE");
}

int test_variables(void)
{
    const struct CMUnitTest tests[] = {
        TEST(they_start_initialised_and_keep_what_is_written),
        TEST(the_host_sees_a_constant_wherever_it_came_from),
        TEST(a_pointer_argument_reaches_the_device_copy),
        TEST(the_end_of_one_variable_is_not_the_start_of_the_next),
        TEST(pointers_within_an_argument_reach_the_device_copy),
        TEST(a_union_that_may_hold_a_number_is_never_changed),
        TEST(mistakes_name_the_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
