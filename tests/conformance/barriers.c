/* Barriers: in loops, in callees, under conditions and after some threads have returned. */
#include "blocks.h"

/* Gives each thread the value of the next of the first `count` threads. */
static uint32_t pass_round(uint32_t value, unsigned count)
{
    WARPC_SHARED uint32_t ring[MOST_THREADS];
    const unsigned t = here().thread;
    ring[t] = value;
    warpc_barrier();
    value = ring[(t + 1) % count];
    warpc_barrier();
    return value;
}

static uint32_t token_ahead(struct place at, unsigned steps)
{
    return token(at.block, (at.thread + steps) % at.threads);
}

ON_DEVICE(in_a_callee_in_nested_loops)
{
    uint32_t value = token(at.block, at.thread);
    for (unsigned i = 0; i <= at.block; i++)
        for (unsigned j = 0; j < 3; j++)
            value = pass_round(value, at.threads);
    return value;
}
EXPECTED(in_a_callee_in_nested_loops)
{
    return token_ahead(at, 3 * (at.block + 1));
}

ON_DEVICE(under_a_condition_that_the_block_shares)
{
    const uint32_t value = token(at.block, at.thread);
    switch (at.block) {
    case 0:
        return pass_round(value, at.threads);
    case 1:
        return value;
    default:
        return pass_round(pass_round(value, at.threads), at.threads);
    }
}
EXPECTED(under_a_condition_that_the_block_shares)
{
    return token_ahead(at, (unsigned[]){1, 0, 2}[at.block]);
}

/* Only at run time is the condition seen to be the same for all. */
ON_DEVICE(in_a_loop_that_shared_memory_ends)
{
    WARPC_SHARED unsigned remaining[MOST_THREADS];
    remaining[at.thread] = at.block + 2;
    uint32_t value = token(at.block, at.thread);
    while (remaining[at.thread]--)
        value = pass_round(value, at.threads);
    return value;
}
EXPECTED(in_a_loop_that_shared_memory_ends)
{
    return token_ahead(at, at.block + 2);
}

ON_DEVICE(after_a_float_atomic_that_starts_a_loop)
{
    WARPC_SHARED float sums[2];
    if (at.thread == 0)
        sums[0] = sums[1] = 0;
    warpc_barrier();
    float *own = &sums[at.thread / 8 % 2];
    unsigned seen = 0;
#pragma nounroll
    for (unsigned trip = 0; trip < at.block + 2; trip++) {
        warpc_atomic_add(own, 1.0F);
        warpc_barrier();
        seen += (unsigned)(sums[0] + sums[1]);
        warpc_barrier();
    }
    return seen;
}
EXPECTED(after_a_float_atomic_that_starts_a_loop)
{
    return at.threads * (at.block + 2) * (at.block + 3) / 2;
}

static uint32_t wander(uint32_t value, unsigned rounds)
{
#pragma nounroll
    for (unsigned round = 0; round < rounds; round++) {
        int fuel = (int)(value % 16);
        if (value & 32)
            goto second;
    first:
        value = value * 3 + 29 + round;
        if (--fuel < 0)
            continue;
    second:
        value ^= value >> 7;
        if (--fuel >= 0 && value & 4)
            goto first;
    }
    return value;
}

ON_DEVICE(a_counter_around_a_loop_with_two_entries)
{
    return wander(token(at.block, at.thread), at.block + 2);
}
EXPECTED(a_counter_around_a_loop_with_two_entries)
{
    return wander(token(at.block, at.thread), at.block + 2);
}

/* Unrolling makes a copy of the barrier for each trip. */
ON_DEVICE(lanes_arrive_on_different_trips)
{
    WARPC_SHARED unsigned arrived;
    if (at.thread == 0)
        arrived = 0;
    warpc_barrier();
    unsigned seen = 0;
    for (unsigned trip = 0; trip < 3; trip++) {
        seen = seen * 3 + 1;
        if (trip == at.thread % 3) {
            warpc_atomic_add(&arrived, 1);
            warpc_barrier();
            seen += arrived;
        }
    }
    return seen;
}
EXPECTED(lanes_arrive_on_different_trips)
{
    return 13 + at.threads * (unsigned[]){9, 3, 1}[at.thread % 3];
}

/* An optimiser that threads the first test into the second would make two barriers of one. */
ON_DEVICE(between_two_tests_of_one_condition)
{
    WARPC_SHARED uint32_t value;
    const bool last = at.thread == at.threads - 1;
    if (last)
        value = token(at.block, 0);
    warpc_barrier();
    if (last)
        return 1;
    return value;
}
EXPECTED(between_two_tests_of_one_condition)
{
    return at.thread == at.threads - 1 ? 1 : token(at.block, 0);
}

static unsigned survivors(struct place at)
{
    return at.threads * (at.block + 1) / 4 + 1;
}

WARPC_KERNEL static void after_the_last_threads_return_kernel(uint64_t *out)
{
    const struct place at = here();
    if (at.thread >= survivors(at))
        return;
    out[slot_of(at)] = pass_round(token(at.block, at.thread), survivors(at));
}
EXPECTED(after_the_last_threads_return)
{
    return at.thread < survivors(at) ? token(at.block, (at.thread + 1) % survivors(at)) : 0;
}

/* A tree reduction in which each thread leaves as soon as its work is done. */
WARPC_KERNEL static void as_threads_return_round_by_round_kernel(uint64_t *out)
{
    WARPC_SHARED uint64_t sums[MOST_THREADS];
    const struct place at = here();
    sums[at.thread] = token(at.block, at.thread);
    for (unsigned step = 1; step < at.threads; step *= 2) {
        warpc_barrier();
        if (at.thread % (2 * step))
            return;
        if (at.thread + step < at.threads)
            sums[at.thread] += sums[at.thread + step];
    }
    out[slot_of(at)] = sums[0];
}
EXPECTED(as_threads_return_round_by_round)
{
    uint64_t sum = 0;
    for (unsigned t = 0; at.thread == 0 && t < at.threads; t++)
        sum += token(at.block, t);
    return sum;
}

/* Threads run out of work at different times, and return. */
WARPC_KERNEL static void in_a_loop_of_uneven_length_kernel(uint64_t *out)
{
    WARPC_SHARED unsigned round;
    const struct place at = here();
    for (unsigned i = at.thread; i < 2 * at.threads + 5; i += at.threads) {
        if (at.thread == 0)
            round = i + 1;
        warpc_barrier();
        out[slot_of(at)] += round;
        warpc_barrier();
    }
}
EXPECTED(in_a_loop_of_uneven_length)
{
    uint64_t sum = 0;
    for (unsigned i = at.thread; i < 2 * at.threads + 5; i += at.threads)
        sum += i - at.thread + 1;
    return sum;
}

static uint64_t keep_values(struct place at, void (*pause)(void))
{
    const uint32_t seed = token(at.block, at.thread);
    const bool flag = seed & 1;
    const double real = seed * 0.5;
    const unsigned __int128 wide = (unsigned __int128)seed << 60;
    uint8_t bytes[5] = {1, 2, 3, 4, 5}, *chosen = &bytes[seed % 5];
    unsigned steps = 0;
    while (seed >> steps > 1000)
        steps++;
    pause();
    *chosen += (uint8_t)steps;
    pause();
    return FOLD(flag, BITS(real), (uint64_t)(wide >> 50), bytes[seed % 3], steps);
}

static void wait_for_block(void)
{
    warpc_barrier();
}

static void carry_on(void)
{
}

ON_DEVICE(values_live_across_it)
{
    return keep_values(at, wait_for_block);
}
EXPECTED(values_live_across_it)
{
    return keep_values(at, carry_on);
}

ON_DEVICE(a_value_loaded_before_it_is_not_loaded_again)
{
    WARPC_SHARED unsigned cell;
    if (at.thread == 0)
        cell = 1;
    warpc_barrier();
    const unsigned before = cell;
    warpc_barrier();
    if (at.thread == at.threads - 1)
        cell = 2;
    warpc_barrier();
    return before * 10 + cell + at.block;
}
EXPECTED(a_value_loaded_before_it_is_not_loaded_again)
{
    return 12 + at.block;
}

WARPC_KERNEL static void it_orders_global_memory_kernel(uint64_t *restrict out)
{
    const struct place at = here();
    out[slot_of(at)] = token(at.block, at.thread);
    warpc_barrier();
    const uint64_t next = out[at.block * at.threads + (at.thread + 1) % at.threads];
    warpc_barrier();
    out[slot_of(at)] = next;
}
EXPECTED(it_orders_global_memory)
{
    return token_ahead(at, 1);
}

static uint32_t pass_recursively(uint32_t value, unsigned count, unsigned depth)
{
    if (!depth)
        return value;
    return pass_round(pass_recursively(value, count, depth - 1), count);
}

ON_DEVICE(in_a_recursive_function)
{
    return pass_recursively(token(at.block, at.thread), at.threads, at.block + 1);
}
EXPECTED(in_a_recursive_function)
{
    return token_ahead(at, at.block + 1);
}

static uint32_t keep(uint32_t value, unsigned count)
{
    return count ? value : 0;
}

ON_DEVICE(behind_a_function_pointer)
{
    static uint32_t (*const STEPS[])(uint32_t, unsigned) = {pass_round, keep};
    return STEPS[at.block % 2](token(at.block, at.thread), at.threads);
}
EXPECTED(behind_a_function_pointer)
{
    return token_ahead(at, at.block % 2 == 0);
}

static unsigned partner(struct place at)
{
    return (at.thread ^ 5) < at.threads ? at.thread ^ 5 : at.thread;
}

/* Each warp goes round a different number of times. */
ON_DEVICE(a_warp_barrier_waits_only_for_the_warp)
{
    WARPC_SHARED uint32_t cells[MOST_THREADS];
    uint32_t value = token(at.block, at.thread);
    for (unsigned i = 0; i <= at.thread / at.warp_size % 3; i++) {
        cells[at.thread] = value;
        warpc_warp_barrier();
        value = cells[partner(at)] + 1;
        warpc_warp_barrier();
    }
    return value;
}
EXPECTED(a_warp_barrier_waits_only_for_the_warp)
{
    const unsigned rounds = at.thread / at.warp_size % 3 + 1;
    return token(at.block, rounds % 2 ? partner(at) : at.thread) + rounds;
}

/* A CPU may skip the rest of a block once a test of the id has failed, but only if it stays so. */
static void count_if_in_bounds(uint32_t *own, unsigned t, unsigned k)
{
#define STEP(condition, bit)                 \
    if (condition)                           \
        *own = *own * 3 + (bit);             \
    if (warpc_target() != WARPC_TARGET_HOST) \
    warpc_barrier()
    STEP(t < k, 1);
    STEP(t == k, 2);
    STEP(t > k, 3);
    STEP((int)t * 2 - 70 <= (int)k, 4);
    STEP(t - 70 < k, 5);
    STEP((uint8_t)(t + 200) < k, 6);
    STEP(t * 0x2000000U < k << 24, 7);
    STEP(t < k || t == k + 100, 8);
    STEP((size_t)(t - 64) < k, 9);
#undef STEP
}

WARPC_KERNEL static void count_for_each_bound(unsigned most, uint32_t *out)
{
    const unsigned t = warpc_thread_id(0);
    for (unsigned k = most; k; k /= 2)
        count_if_in_bounds(&out[t], t, k);
}

TEST(tests_of_the_id_between_barriers)
{
    enum { THREADS = 300, MOST = 200 };
    uint32_t *out = NEW(uint32_t, THREADS), want[THREADS] = {0};
    LAUNCH(count_for_each_bound, WARPC_CONFIG(.grid = {1}, .block = {THREADS}), MOST, out);
    for (unsigned t = 0; t < THREADS; t++)
        for (unsigned k = MOST; k; k /= 2)
            count_if_in_bounds(&want[t], t, k);
    const uint32_t *got = FETCH(out, THREADS);
    CHECK_EACH(t, THREADS, got[t], want[t]);
}

static bool leaves_in_round(unsigned thread, unsigned round)
{
    return thread % 7 == round;
}

/* Lanes leave in different rounds, and the others read what they wrote on the way out. */
WARPC_KERNEL static void a_warp_barrier_waits_for_lanes_that_are_returning_kernel(uint64_t *out)
{
    const struct place at = here();
    WARPC_SHARED uint32_t cells[MOST_THREADS];
    uint64_t digest = 0;
    cells[at.thread] = 0;
    for (unsigned round = 0; round < 2 + at.block; round++) {
        warpc_warp_barrier();
        if (leaves_in_round(at.thread, round)) {
            cells[at.thread] = token(at.block, at.thread);
            return;
        }
        warpc_warp_barrier();
        out[slot_of(at)] = digest = fold(digest, cells[partner(at)]);
    }
}
EXPECTED(a_warp_barrier_waits_for_lanes_that_are_returning)
{
    uint64_t digest = 0;
    for (unsigned round = 0; round < 2 + at.block && !leaves_in_round(at.thread, round); round++)
        digest = fold(digest, partner(at) % 7 <= round ? token(at.block, partner(at)) : 0);
    return digest;
}
