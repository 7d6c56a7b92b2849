/* Control flow in which neighbouring threads go different ways. */
#include "check.h"

SAME_AS_HOST(loops_of_different_lengths)
{
    unsigned steps = 0;
    for (uint64_t n = x % 1000 + 1; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

/* The counter is the same for all threads that are still in the loop, but not after it. */
SAME_AS_HOST(a_counter_outlives_its_loop)
{
    unsigned i = 0, square = 0;
    for (; i < 40; i++) {
        square = i * i;
        if ((x >> i & 7) == 5)
            break;
    }
    return FOLD(i, square);
}

SAME_AS_HOST(break_continue_and_return_in_nested_loops)
{
    uint64_t digest = 0;
    for (unsigned i = 0; i < 6; i++) {
        if (x >> i & 1)
            continue;
        unsigned j = 0;
        do {
            digest = fold(digest, i * 8 + j);
            if (digest % 23 == x % 23)
                return digest;
            if (digest % 5 == 0)
                break;
            if (digest % 29 == 0)
                goto done;
        } while (++j < x % 7);
        digest += j;
    }
done:
    return ~digest;
}

SAME_AS_HOST(switches)
{
    uint64_t result = 1;
    switch (x % 11) {
    case 0:
        result += 5;
        __attribute__((fallthrough));
    case 1:
    case 2:
        result *= x;
        break;
    default:
        result = 99;
        __attribute__((fallthrough));
    case 7 ... 9:
        result ^= x >> 3;
    }
    switch (x) {
    case UINT64_MAX:
        return 1;
    case UINT64_C(1) << 32:
        return 2;
    case 0:
        return 3;
    default:
        return result;
    }
}

/* An optimiser turns this into a table of pointers. */
static const char *name_of(unsigned digit)
{
    switch (digit) {
    case 0:
        return "zero";
    case 1:
        return "one";
    case 2:
        return "two";
    case 3:
        return "three";
    case 4:
        return "four";
    default:
        return "many";
    }
}

SAME_AS_HOST(a_switch_that_is_a_table)
{
    return (uint64_t)name_of(x % 7)[x % 3];
}

SAME_AS_HOST(a_loop_with_two_entries)
{
    unsigned left = x % 13;
    if (x & 16)
        goto second;
first:
    x = x * 3 + 1;
second:
    x ^= x >> 7;
    if (left--)
        goto first;
    return x;
}

SAME_AS_HOST(duffs_device)
{
    const unsigned count = x % 17 + 1;
    unsigned rounds = (count + 2) / 3;
    switch (count % 3) {
    default:
        do {
            x = fold(x, 0);
            __attribute__((fallthrough));
        case 2:
            x = fold(x, 2);
            __attribute__((fallthrough));
        case 1:
            x = fold(x, 1);
        } while (--rounds);
    }
    return x;
}

SAME_AS_HOST(a_state_machine_of_gotos)
{
    uint64_t input = x, digest = 0;
idle:
    digest = fold(digest, 1);
    if (!input)
        return digest;
    input >>= 1;
    if (input & 1)
        goto running;
waiting:
    digest = fold(digest, 2);
    input >>= 2;
    if (input % 3 == 0)
        goto idle;
running:
    digest = fold(digest, 3);
    input >>= 1;
    if (input & 2)
        goto waiting;
    goto idle;
}

static bool note(uint64_t *trace, unsigned step, bool result)
{
    *trace = *trace * 8 + step;
    return result;
}

/* One branch leads to two of the loop's three entries, each of which merges values. */
SAME_AS_HOST(a_branch_to_two_entries_of_a_loop)
{
    uint64_t digest = x;
    int fuel = (int)(x % 17);
    if (x & 32)
        goto green;
    if (x & 64)
        goto amber;
red:
    digest = fold(digest, 1);
    if (--fuel < 0)
        return digest;
    if (digest & 1)
        goto amber;
green:
    digest = fold(digest, 2);
    if (--fuel < 0)
        return ~digest;
    if (digest & 2)
        goto red;
amber:
    digest += fuel;
    if (--fuel < 0)
        return digest * 3;
    if (digest & 4)
        goto green;
    goto red;
}

SAME_AS_HOST(tangled_loops_inside_each_other)
{
    unsigned a = (unsigned)x, b = 7, fuel = x % 23;
#define STEP(label, update, test, taken, otherwise) \
    label:                                          \
    update;                                         \
    if (!fuel--)                                    \
        return FOLD(a, b, __LINE__);                \
    if (test)                                       \
        goto taken;                                 \
    goto otherwise
    STEP(one, a += b, x & 8, two, four);
    STEP(two, b ^= a >> 3, a & 1, three, five);
    STEP(three, a *= 5, b & 2, two, four);
    STEP(four, b += 11, a & 4, three, five);
    STEP(five, a ^= b << 2, b & 8, six, four);
    STEP(six, b -= a, a & 16, five, one);
#undef STEP
}

SAME_AS_HOST(short_circuits)
{
    uint64_t trace = 0;
    const bool result =
        (note(&trace, 1, x & 1) && note(&trace, 2, x & 2)) ||
        (note(&trace, 3, x & 4) ? note(&trace, 4, x & 8) : !note(&trace, 5, x & 16));
    return FOLD(trace, result);
}

WARPC_KERNEL static void follow(const int *const *pointers, const int *never, int *out)
{
    const unsigned t = warpc_thread_id(0);
    if (t > 1000)
        out[t] = *never;
    else if (pointers[t])
        out[t] = *pointers[t];
}

TEST(an_idle_thread_follows_no_pointer)
{
    const int *value = to_device(&(int){7}, sizeof(int)), *pointers[70];
    for (int i = 0; i < 70; i++)
        pointers[i] = i % 3 ? NULL : value;
    int *out = NEW(int, 70);
    LAUNCH(follow, WARPC_CONFIG(.grid = {1}, .block = {70}),
           (const int **)to_device((const void *)pointers, sizeof pointers), NULL, out);
    const int *got = FETCH(out, 70);
    CHECK_EACH(i, 70, got[i], i % 3 ? 0 : 7);
}

/* Two paths lead to the default case, whose value needs no instruction. */
NOINLINE static uint32_t pick(uint32_t *out, uint64_t x, uint64_t y, unsigned choice)
{
    uint32_t value;
    switch (choice) {
    case 1:
        value = (uint32_t)y;
        out[0] = (uint32_t)(x >> 40);
        break;
    case 3:
        value = 3;
        out[1] *= 3;
        break;
    default:
        value = (uint32_t)x;
        out[2] = (uint32_t)(y >> 33);
    }
    return value;
}

SAME_AS_HOST(a_truncation_in_a_default_case)
{
    uint32_t out[3] = {1, 2, 3};
    const uint32_t value = pick(out, fold(x, 1), fold(x, 2), x % 6);
    return FOLD(value, out[0], out[1], out[2]);
}
