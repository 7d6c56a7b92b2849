/* The barriers of a block (9.7.13.1). Any that waits for all its threads is as good as another.
 * One that is given a number of threads counts warps in shared memory, and the waiting ones poll.
 */
#include "devicelib/ptx/library.h"

#include <warpc/kernel.h>

#define SHARED __attribute__((section("warpc.shared"), loader_uninitialized))

enum { LANES = 32, BARRIER_COUNT = 16 };

/* One word, so that it changes at once. */
union counted_barrier {
    uint64_t word;
    struct {
        uint16_t phase, arrivals, votes, last_votes;
    };
};

PTX_INLINE uint64_t *counted_barrier(unsigned number)
{
    static uint64_t words[BARRIER_COUNT] SHARED;
    return &words[number % BARRIER_COUNT];
}

/* The front end calls this at the start of a kernel that needs it. */
PTX_INSTRUCTION(start_counting)
{
    if (!(wc_thread_id(0) | wc_thread_id(1) | wc_thread_id(2)))
        for (unsigned i = 0; i < BARRIER_COUNT; i++)
            *counted_barrier(i) = 0;
    wc_barrier();
}

/* For a warp, which counts as all its lanes. Returns the phase that it has joined. */
PTX_INLINE uint16_t arrive(uint64_t *barrier, uint32_t threads, uint16_t votes)
{
    union counted_barrier old = {__atomic_load_n(barrier, __ATOMIC_RELAXED)}, new;
    do {
        new = old;
        new.arrivals += LANES;
        new.votes += votes;
        if (new.arrivals >= threads)
            new = (union counted_barrier){.phase = old.phase + 1, .last_votes = new.votes};
    } while (!__atomic_compare_exchange_n(barrier, &old.word, new.word, false, __ATOMIC_ACQ_REL,
                                          __ATOMIC_RELAXED));
    return old.phase;
}

/* If it waits, it returns the number of threads that voted. */
PTX_INLINE uint32_t count_warp(uint32_t number, uint32_t threads, bool vote, bool waits)
{
    uint64_t *barrier = counted_barrier(number);
    wc_warp_barrier();
    uint32_t votes = __builtin_popcountll(wc_ballot(vote, LANES));
    uint32_t leader = __builtin_ctzll(wc_ballot(true, LANES));
    uint32_t phase = wc_lane_id() == leader ? arrive(barrier, threads, votes) : 0;
    phase = wc_shuffle(phase, WARPC_FROM_LANE_, leader, LANES);
    union counted_barrier now = {.phase = phase};
    while (waits && now.phase == phase)
        now.word = __atomic_load_n(barrier, __ATOMIC_ACQUIRE);
    return now.last_votes;
}

PTX_INSTRUCTION(bar)
{
    if (in[1] == PTX_ABSENT)
        wc_barrier();
    else
        count_warp(in[0], in[1], false, true);
}

PTX_INSTRUCTION(bar_arrive)
{
    count_warp(in[0], in[1], false, false);
}

PTX_INLINE uint32_t count_block(bool vote)
{
    static uint32_t votes SHARED;
    wc_barrier();
    __atomic_store_n(&votes, 0, __ATOMIC_RELAXED);
    wc_barrier();
    __atomic_fetch_add(&votes, vote, __ATOMIC_RELAXED);
    wc_barrier();
    return votes;
}

PTX_INSTRUCTION(bar_red)
{
    bool vote = HAS(AND) ? !in[2] : in[2];
    uint32_t votes = in[1] == PTX_ABSENT ? count_block(vote) : count_warp(in[0], in[1], vote, true);
    out[0] = HAS(AND) ? !votes : HAS(OR) ? votes != 0 : votes;
}
