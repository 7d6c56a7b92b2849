/* Lanes that come to a barrier or a warp operation by different ways, or never, and lanes that
 * count on running in step. */
#include "blocks.h"

static unsigned lane_of(struct place at)
{
    return at.thread % at.warp_size;
}

static bool exists(struct place at, unsigned thread)
{
    return thread < at.threads;
}

/* Odd lanes skip the warp barrier and write after the branch. It waits until they have returned. */
ON_DEVICE(a_warp_barrier_waits_for_lanes_that_skip_it)
{
    WARPC_SHARED uint32_t cells[MOST_THREADS + 1];
    uint32_t seen = 0;
    cells[at.thread] = 0;
    warpc_barrier();
    if (at.thread % 2 == 0) {
        warpc_warp_barrier();
        seen = exists(at, at.thread + 1) ? cells[at.thread + 1] : 0;
    }
    if (at.thread % 2)
        cells[at.thread] = token(at.block, at.thread);
    return seen;
}
EXPECTED(a_warp_barrier_waits_for_lanes_that_skip_it)
{
    return at.thread % 2 == 0 && exists(at, at.thread + 1) ? token(at.block, at.thread + 1) : 0;
}

ON_DEVICE(warp_barriers_on_two_sides_of_a_branch_meet)
{
    WARPC_SHARED uint32_t cells[MOST_THREADS];
    const unsigned other = exists(at, at.thread ^ 1) ? at.thread ^ 1 : at.thread;
    if (at.thread % 2) {
        cells[at.thread] = token(at.block, at.thread);
        warpc_warp_barrier();
        return fold(1, cells[other]);
    }
    cells[at.thread] = ~token(at.block, at.thread);
    warpc_warp_barrier();
    return cells[other] * 3ULL;
}
EXPECTED(warp_barriers_on_two_sides_of_a_branch_meet)
{
    const unsigned other = exists(at, at.thread ^ 1) ? at.thread ^ 1 : at.thread;
    const uint32_t cell = other % 2 ? token(at.block, other) : ~token(at.block, other);
    return at.thread % 2 ? fold(1, cell) : cell * 3ULL;
}

/* Each lane makes the call twice, on trips of its own. */
static bool calls_on(unsigned trip, unsigned thread)
{
    return trip == thread % 3 || trip == 3 + (thread / 2 % 4);
}

static uint32_t offered_on(unsigned trip, unsigned block, unsigned thread)
{
    return token(block, thread) + (trip * 1000);
}

ON_DEVICE(shuffles_on_different_trips_meet)
{
    const unsigned other = exists(at, at.thread ^ 1) ? lane_of(at) ^ 1 : lane_of(at);
    uint64_t digest = 0;
    for (unsigned trip = 0; trip < 7 + (at.threads > MOST_THREADS); trip++) {
        if (calls_on(trip, at.thread))
            digest = fold(digest, warpc_shuffle(offered_on(trip, at.block, at.thread), other));
        digest = fold(digest, trip);
    }
    return digest;
}
EXPECTED(shuffles_on_different_trips_meet)
{
    const unsigned other = exists(at, at.thread ^ 1) ? at.thread ^ 1 : at.thread;
    uint64_t digest = 0;
    for (unsigned trip = 0, others_trip = 0; trip < 7; trip++) {
        if (calls_on(trip, at.thread)) {
            while (!calls_on(others_trip, other))
                others_trip++;
            digest = fold(digest, offered_on(others_trip++, at.block, other));
        }
        digest = fold(digest, trip);
    }
    return digest;
}

/* Groups of eight make different numbers of sums, each lane on its own trips, with a barrier in
 * between. */
static unsigned sums_of(unsigned thread)
{
    return 1 + (thread / 8 % 3);
}

ON_DEVICE(groups_meet_at_their_own_pace)
{
    uint64_t digest = 0;
    for (unsigned round = 0; round < 2; round++) {
        for (unsigned trip = 0, done = 0; done < sums_of(at.thread); trip++)
            if (trip % (1 + (at.thread % 4)) == 0)
                digest = fold(digest, warpc_reduce_add(at.thread + round + done++, 8));
        warpc_barrier();
    }
    return digest;
}
EXPECTED(groups_meet_at_their_own_pace)
{
    uint64_t digest = 0;
    for (unsigned round = 0; round < 2; round++)
        for (unsigned done = 0; done < sums_of(at.thread); done++) {
            unsigned sum = 0;
            for (unsigned t = at.thread & ~7U; t <= (at.thread | 7) && exists(at, t); t++)
                sum += t + round + done;
            digest = fold(digest, sum);
        }
    return digest;
}

/* On each round a quarter of the threads write and return, and the rest read that. */
WARPC_KERNEL static void a_barrier_shows_the_writes_of_lanes_that_return_kernel(uint64_t *out)
{
    WARPC_SHARED uint32_t cells[MOST_THREADS];
    const struct place at = here();
    cells[at.thread] = 0;
    for (unsigned round = 0; round < 3 + (at.threads > MOST_THREADS); round++) {
        warpc_barrier();
        if (at.thread % 4 == round + 1) {
            cells[at.thread] = token(at.block, at.thread);
            return;
        }
        warpc_barrier();
        if (at.thread % 4 == 0 && exists(at, at.thread + round + 1))
            out[slot_of(at)] += cells[at.thread + round + 1];
    }
}
EXPECTED(a_barrier_shows_the_writes_of_lanes_that_return)
{
    uint64_t sum = 0;
    for (unsigned t = at.thread + 1; at.thread % 4 == 0 && t % 4 && exists(at, t); t++)
        sum += token(at.block, t);
    return sum;
}

/* The reduction and the scan of code from before warp barriers, within runs of 32 threads. */
static NOINLINE void add_down(volatile uint32_t *own)
{
    own[0] += own[16];
    own[0] += own[8];
    own[0] += own[4];
    own[0] += own[2];
    own[0] += own[1];
}

ON_DEVICE(a_sum_through_volatile_memory)
{
    WARPC_SHARED uint32_t cells[2 * MOST_THREADS];
    for (unsigned i = at.thread; i < COUNT_OF(cells); i += at.threads)
        cells[i] = 0;
    warpc_barrier();
    volatile uint32_t *first = &cells[2 * (at.thread & ~31U)];
    first[at.thread % 32] = token(at.block, at.thread);
    if (at.thread % 32 >= 16)
        return 0;
    add_down(&first[at.thread % 32]);
    return *first;
}
EXPECTED(a_sum_through_volatile_memory)
{
    uint32_t sum = 0;
    for (unsigned t = at.thread & ~31U; t <= (at.thread | 31) && exists(at, t); t++)
        sum += token(at.block, t);
    return at.thread % 32 < 16 ? sum : 0;
}

ON_DEVICE(a_scan_through_volatile_memory)
{
    WARPC_SHARED volatile uint32_t cells[MOST_THREADS];
    cells[at.thread] = token(at.block, at.thread);
    for (unsigned step = 1; step < 32; step *= 2)
        if (at.thread % 32 >= step)
            cells[at.thread] += cells[at.thread - step];
    return cells[at.thread];
}
EXPECTED(a_scan_through_volatile_memory)
{
    uint32_t sum = 0;
    for (unsigned t = at.thread & ~31U; t <= at.thread; t++)
        sum += token(at.block, t);
    return sum;
}

/* The read lies between two tests of one condition, where an optimiser would copy it. */
ON_DEVICE(one_lane_tells_the_others_through_volatile_memory)
{
    WARPC_SHARED volatile uint32_t news[MOST_THREADS / 32], sums[MOST_THREADS];
    const bool leads = at.thread % 32 == 0;
    const unsigned rounds = 10 + (at.threads > MOST_THREADS);
    sums[at.thread] = 0;
    unsigned round = 0;
    do {
        if (leads)
            news[at.thread / 32] = round;
        sums[at.thread] += news[at.thread / 32];
        if (leads)
            news[at.thread / 32] = 1000;
    } while (++round < rounds);
    return sums[at.thread];
}
EXPECTED(one_lane_tells_the_others_through_volatile_memory)
{
    (void)at;
    return 45;
}

/* Lanes trade cells twice. Only the reads are volatile, and the second write replaces the first. */
ON_DEVICE(plain_writes_and_volatile_reads)
{
    WARPC_SHARED uint32_t cells[MOST_THREADS];
    const volatile uint32_t *view = cells;
    if (!exists(at, at.thread | 3))
        return 0;
    cells[at.thread] = token(at.block, at.thread);
    cells[at.thread] = view[at.thread ^ 1] + 1;
    return view[at.thread ^ 2];
}
EXPECTED(plain_writes_and_volatile_reads)
{
    return exists(at, at.thread | 3) ? token(at.block, at.thread ^ 3) + 1 : 0;
}

ON_DEVICE(atomics_between_volatile_accesses)
{
    WARPC_SHARED uint32_t counts[MOST_THREADS / 32];
    volatile uint32_t *count = &counts[at.thread / 32];
    if (at.thread % 32 == 0)
        *count = 100;
    warpc_atomic_add(&counts[at.thread / 32], 1);
    return *count;
}
EXPECTED(atomics_between_volatile_accesses)
{
    return 100 + (exists(at, at.thread | 31) ? 32 : at.threads % 32);
}

WARPC_KERNEL static void count_alone(volatile uint32_t *cells, unsigned trips)
{
    const unsigned thread = warpc_thread_id(0);
    for (unsigned trip = 0; thread == 3 && trip < trips; trip++)
        cells[32] += 1;
    cells[thread] = cells[32];
}

TEST(lanes_wait_for_one_that_has_long_work)
{
    uint32_t *cells = NEW(uint32_t, 33);
    LAUNCH(count_alone, WARPC_CONFIG(.grid = {1}, .block = {32}), cells, 20000);
    const uint32_t *got = FETCH(cells, 32);
    CHECK_EACH(i, 32, got[i], 20000);
}

ON_DEVICE(structs_through_volatile_memory)
{
    struct triple {
        uint32_t first, second, third;
    };
    WARPC_SHARED volatile struct triple cells[MOST_THREADS];
    if (!exists(at, at.thread | 3))
        return 0;
    struct triple own = {1, token(at.block, at.thread), 3};
    cells[at.thread] = own;
    own = cells[at.thread ^ 1];
    cells[at.thread] = own;
    own = cells[at.thread ^ 2];
    return own.second;
}
EXPECTED(structs_through_volatile_memory)
{
    return exists(at, at.thread | 3) ? token(at.block, at.thread ^ 3) : 0;
}

/* The same age of code may put a fence where a warp barrier belongs. */
ON_DEVICE(a_neighbours_value_after_a_fence)
{
    WARPC_SHARED uint32_t cells[MOST_THREADS];
    cells[at.thread] = 0;
    warpc_barrier();
    cells[at.thread] = token(at.block, at.thread);
    warpc_fence();
    return exists(at, at.thread ^ 31) ? cells[at.thread ^ 31] : 0;
}
EXPECTED(a_neighbours_value_after_a_fence)
{
    return exists(at, at.thread ^ 31) ? token(at.block, at.thread ^ 31) : 0;
}
