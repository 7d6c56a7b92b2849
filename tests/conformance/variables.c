/* Objects of static storage: constant tables, which need no mark, and device variables. */
#include "check.h"

#include <uchar.h>
#include <wchar.h>

static const uint8_t BYTES[] = {3, 1, 4, 1, 5, 9, 2, 6, 255};
static const double GRID[3][4] = {{1.5, -2}, {[3] = 1e300}, {0.1, 0.2, 0.3, 0.4}};
const short EXTERNAL[5] = {-1, -2, -3};
static const int MOSTLY_ZERO[5000] = {7, [17] = 8};

SAME_AS_HOST(constant_tables)
{
    static const __int128 WIDE[] = {1, (__int128)5 << 100, -1};
    return FOLD(BYTES[x % 9], BITS(GRID[x % 3][x % 4]), EXTERNAL[x % 5], MOSTLY_ZERO[x % 5000],
                (uint64_t)(WIDE[x % 3] >> 60));
}

static const struct entry {
    char tag;
    __int128 wide;
    unsigned field : 3;
    union {
        char c;
        double d;
    } either;
    _Float16 half;
} ENTRIES[] = {{'a', -5, 5, {.c = 1}, 0.5}, {'b', 9, 2, {.d = 2.5}, 3}, {0}};

SAME_AS_HOST(a_table_of_padded_structs)
{
    const struct entry entry = ENTRIES[x % 3];
    return FOLD(entry.tag, (uint64_t)(entry.wide >> 1), entry.field, entry.either.c,
                BITS(entry.half));
}

SAME_AS_HOST(string_literals)
{
    static const char *const WORDS[] = {"zero", "one\0hidden", "d\xc3\xa9j\xc3\xa0", __func__};
    char copy[8] = "abc";
    copy[x % 8] += 1;
    return FOLD(WORDS[x % 4][x % 5], "0123456789abcdef"[x % 16], L"wide\u20ac"[x % 6],
                u"\u00e9t\u00e9"[x % 4], copy[x / 8 % 8]);
}

struct node {
    int value;
    const struct node *next;
    const uint8_t *inside;
};

static const struct node SECOND;
static const struct node THIRD = {3, &SECOND, BYTES + 8};
static const struct node SECOND = {2, &THIRD, &BYTES[2]};
static const struct node FIRST = {1, &SECOND, (const uint8_t[]){42}};

SAME_AS_HOST(constants_that_point_to_each_other)
{
    const struct node *node = &FIRST;
    for (unsigned i = 0; i < x % 6; i++)
        node = node->next;
    return FOLD(node->value, *node->inside, node == &THIRD);
}

SAME_AS_HOST(a_pointer_at_an_odd_offset_in_a_constant)
{
    static const struct __attribute__((packed)) {
        char tag;
        const char *text;
    } NAMES[] = {{1, "left"}, {2, "right"}};
    return FOLD(NAMES[x % 2].tag, NAMES[x % 2].text[x % 5]);
}

/* Device variables */

WARPC_DEVICE int counter = 40;
WARPC_DEVICE static double zeroed[1000];
WARPC_CONSTANT struct {
    char unit;
    float weights[5];
} filter = {'m', {1, 2, 3, 4, 5}};

WARPC_KERNEL static void count(void)
{
    warpc_atomic_add(&counter, 1);
}

TEST(a_device_variable_keeps_its_value_between_launches)
{
    CHECK_EQUAL(*FETCH(&counter, 1), 40);
    LAUNCH(count, WARPC_CONFIG(.grid = {2}, .block = {50}));
    LAUNCH(count, WARPC_CONFIG(.grid = {1}, .block = {2}));
    CHECK_EQUAL(*FETCH(&counter, 1), 142);
    MUST(warpc_copy(&counter, &(int){-7}, sizeof(int)));
    LAUNCH(count, WARPC_CONFIG(.grid = {1}, .block = {7}));
    CHECK_EQUAL(*FETCH(&counter, 1), 0);
}

WARPC_KERNEL static void add_weights(void)
{
    zeroed[warpc_global_id(0)] += filter.weights[warpc_global_id(0) % 5] + (float)filter.unit;
}

TEST(the_host_writes_part_of_a_constant)
{
    LAUNCH(add_weights, WARPC_CONFIG(.grid = {10}, .block = {100}));
    MUST(warpc_copy(&filter.weights[2], &(float){30}, sizeof(float)));
    LAUNCH(add_weights, WARPC_CONFIG(.grid = {10}, .block = {100}));
    const double *got = FETCH(&zeroed[500], 500);
    CHECK_EACH(i, 500, got[i], 2 * 'm' + (i % 5 == 2 ? 33 : 2 * (i % 5 + 1)));
}

WARPC_DEVICE int pool[4] = {10, 20, 30, 40};
WARPC_DEVICE int *cursor = &pool[1];
WARPC_CONSTANT int *destination;

WARPC_KERNEL static void take_from_pool(void)
{
    WARPC_DEVICE static int taken;
    destination[taken++] = *cursor++;
}

TEST(device_variables_hold_pointers)
{
    int *out = NEW(int, 3);
    MUST(warpc_copy((void *)&destination, (const void *)&out, sizeof out));
    for (int i = 0; i < 3; i++)
        LAUNCH(take_from_pool, WARPC_CONFIG(.grid = {1}, .block = {1}));
    CHECK_EACH(i, 3, FETCH(out, 3)[i], 20 + 10 * i);
}

WARPC_DEVICE static unsigned unused_by_kernels[3] = {1, 2, 3};

TEST(a_variable_that_no_kernel_uses_still_exists)
{
    MUST(warpc_fill(&unused_by_kernels[1], 0xff, sizeof(unsigned)));
    const unsigned want[] = {1, ~0U, 3}, *got = FETCH(&unused_by_kernels[0], 3);
    CHECK_EACH(i, 3, got[i], want[i]);
}
