/* Code whose meaning depends on other threads, which an optimiser for one thread would change. */
#include "blocks.h"

#include <stdatomic.h>

typedef uint16_t short4 __attribute__((vector_size(8)));
typedef uint8_t byte8 __attribute__((ext_vector_type(8)));

static uint64_t sum_of_tokens(unsigned block, unsigned end)
{
    uint64_t sum = 0;
    for (unsigned thread = 0; thread < end; thread++)
        sum += token(block, thread);
    return sum;
}

/* `restrict` speaks of other pointers, not of other threads. */

static inline __attribute__((always_inline)) void scan(uint64_t *x, struct place at)
{
    x[at.thread] = token(at.block, at.thread);
    warpc_barrier();
#pragma unroll
    for (unsigned step = 1; step < MOST_THREADS; step *= 2) {
        const uint64_t before = at.thread >= step ? x[at.thread - step] : 0;
        warpc_barrier();
        x[at.thread] += before;
        warpc_barrier();
    }
}

WARPC_KERNEL static void restrict_parameter_kernel(uint64_t *restrict out)
{
    const struct place at = here();
    scan(out + at.block * at.threads, at);
}
EXPECTED(restrict_parameter)
{
    return sum_of_tokens(at.block, at.thread + 1);
}

WARPC_KERNEL static void overwritten_store_kernel(uint64_t *restrict out)
{
    const struct place at = here();
    out[slot_of(at)] = at.thread;
    warpc_barrier();
    const uint64_t mirrored = out[at.block * at.threads + (at.threads - 1 - at.thread)];
    warpc_barrier();
    out[slot_of(at)] = mirrored;
    warpc_barrier();
    const uint64_t first = out[at.block * at.threads];
    warpc_barrier();
    if (at.thread == 0)
        out[at.block * at.threads] = 0;
    warpc_barrier();
    const uint64_t cleared = out[at.block * at.threads];
    warpc_barrier();
    out[slot_of(at)] = FOLD(mirrored, first, cleared);
}
EXPECTED(overwritten_store)
{
    return FOLD(at.threads - 1 - at.thread, at.threads - 1, 0);
}

static uint64_t change_across_barriers(const uint64_t *restrict seen, uint64_t *own)
{
    const uint64_t before = *seen;
    warpc_barrier();
    *own += 5;
    warpc_barrier();
    return *seen - before;
}

ON_DEVICE(restrict_helper)
{
    uint64_t *cells = warpc_dynamic_shared(), spare = 0;
    cells[at.thread] = at.thread;
    warpc_barrier();
    /* Even threads watch a cell that the next thread changes. */
    const bool watches = at.thread % 2 == 0 && at.thread + 1 < at.threads;
    static const uint64_t fixed = 0;
    return change_across_barriers(watches ? &cells[at.thread + 1] : &fixed,
                                  at.thread % 2 ? &cells[at.thread] : &spare);
}
EXPECTED(restrict_helper)
{
    return at.thread % 2 == 0 && at.thread + 1 < at.threads ? 5 : 0;
}

/* A lane may pass a value that it has not set, if no lane reads that value. */

#pragma clang diagnostic ignored "-Wsometimes-uninitialized"

struct ticket {
    bool is_odd;
    double number;
};

NOINLINE static unsigned from_first_lane(unsigned value)
{
    return warpc_shuffle(value, 0);
}

ON_DEVICE(set_by_one_lane)
{
    WARPC_SHARED unsigned counts[3];
    if (at.thread == 0)
        counts[0] = counts[1] = counts[2] = 0;
    warpc_barrier();
    unsigned word;
    if (warpc_lane_id() == 0)
        word = warpc_atomic_add(&counts[0], 1) * 0 + at.thread;
    word = from_first_lane(word); /* NOLINT(clang-analyzer-core.CallAndMessage): on purpose */
    bool flag;
    if (warpc_lane_id() == 0)
        flag = warpc_atomic_add(&counts[1], 1) < MOST_THREADS;
    flag = warpc_shuffle(flag, 0);
    struct ticket ticket;
    if (warpc_lane_id() == 0)
        ticket = (struct ticket){warpc_atomic_add(&counts[2], 1) < MOST_THREADS, at.thread};
    ticket = warpc_shuffle(ticket, 0);
    warpc_barrier();
    return FOLD(word, flag, ticket.is_odd, (uint64_t)ticket.number, counts[0], counts[1],
                counts[2]);
}
EXPECTED(set_by_one_lane)
{
    const unsigned first = at.thread - at.thread % at.warp_size;
    const unsigned warps = (at.threads + at.warp_size - 1) / at.warp_size;
    return FOLD(first, true, true, first, warps, warps, warps);
}

WARPC_KERNEL static void take_tickets(unsigned *count, unsigned *tickets)
{
    unsigned first;
    if (warpc_lane_id() == 0)
        first = warpc_atomic_add(count, warpc_warp_size());
    tickets[warpc_thread_id(0)] = warpc_shuffle(first, 0) + warpc_lane_id();
}

TEST(one_lane_takes_the_tickets_of_its_warp)
{
    unsigned *count = NEW(unsigned, 1), *tickets = NEW(unsigned, 128);
    LAUNCH(take_tickets, WARPC_CONFIG(.grid = {1}, .block = {128}), count, tickets);
    CHECK_EQUAL(*FETCH(count, 1), 128);
}

/* Here the value is the same whichever lane computes it. */
WARPC_KERNEL static void share_address(unsigned *count, unsigned *seen)
{
    unsigned *address;
    if (warpc_lane_id() == 3) {
        warpc_atomic_add(count, 1);
        address = count + 9;
    }
    seen[warpc_thread_id(0)] = (unsigned)(warpc_shuffle(address, 3) - count);
}

TEST(one_lane_shares_a_uniform_value)
{
    unsigned *count = NEW(unsigned, 10);
    unsigned *seen = NEW(unsigned, 128);
    LAUNCH(share_address, WARPC_CONFIG(.grid = {1}, .block = {128}), count, seen);
    const unsigned *got = FETCH(seen, 128);
    CHECK_EACH(i, 128, got[i], 9);
}

/* Each element of a vector is a location of its own. */

typedef int int8 __attribute__((vector_size(32)));

WARPC_KERNEL static void number_elements(int8 *v)
{
    (*v)[warpc_thread_id(0)] = (int)warpc_thread_id(0) + 1;
}

TEST(one_vector_has_many_writers)
{
    int *numbers = NEW(int, 8);
    LAUNCH(number_elements, WARPC_CONFIG(.grid = {1}, .block = {8}), (int8 *)numbers);
    const int *got = FETCH(numbers, 8);
    CHECK_EACH(i, 8, got[i], i + 1);
}

ON_DEVICE(elements_by_index)
{
    short4 *vectors = warpc_dynamic_shared();
    vectors[at.thread / 4][at.thread % 4] = (uint16_t)at.thread;
    vectors[at.thread / 4][at.thread % 4] += 7;
    warpc_barrier();
    const unsigned other = at.threads - 1 - at.thread;
    return vectors[other / 4][other % 4];
}
EXPECTED(elements_by_index)
{
    return at.threads - 1 - at.thread + 7;
}

ON_DEVICE(elements_by_name)
{
    WARPC_SHARED byte8 v;
    if (at.thread == 0)
        v = 9;
    warpc_barrier();
    if (at.thread == 0)
        v.s0 = 1;
    if (at.thread == at.threads / 2)
        v.s62 = (byte8){2, 3}.xy;
    if (at.thread == at.threads - 1)
        v.hi.odd = 4;
    warpc_barrier();
    return BITS(v);
}
EXPECTED(elements_by_name)
{
    (void)at;
    return 0x0402040909030901;
}

/* A function that only waits touches none of the data that it waits for. */

NOINLINE static void wait_for(atomic_uint *flag)
{
    while (!atomic_load_explicit(flag, memory_order_acquire)) {
    }
}

NOINLINE static void announce(atomic_uint *flag)
{
    atomic_store_explicit(flag, 1, memory_order_release);
}

ON_DEVICE(waiting_in_a_function)
{
    WARPC_SHARED atomic_uint flags[2];
    WARPC_SHARED unsigned letter;
    if (at.thread == 0)
        flags[0] = flags[1] = 0;
    warpc_barrier();
    if (at.thread == 0 && at.threads > at.warp_size) {
        letter = 3;
        announce(&flags[0]);
        wait_for(&flags[1]);
        return letter;
    }
    if (at.thread == at.warp_size) {
        wait_for(&flags[0]);
        letter *= 5;
        announce(&flags[1]);
    }
    return 0;
}
EXPECTED(waiting_in_a_function)
{
    return at.thread == 0 && at.threads > at.warp_size ? 15 : 0;
}
