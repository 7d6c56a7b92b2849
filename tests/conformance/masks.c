/* Warp operations among the lanes of a mask. They give this file warps of 32 on every device. */
#include "check.h"

enum { LANES = 32, THREADS = 96 };

struct results {
    uint64_t warp_size, active, sibling, votes, any, all, through_memory;
};

static uint32_t lanes_with_remainder(unsigned remainder)
{
    return 0x49249249U << remainder;
}

static unsigned next_sibling(unsigned lane)
{
    return lane + 3 < LANES ? lane + 3 : lane % 3;
}

/* Three sets of lanes act at once, and one of them at a place of its own. */
WARPC_KERNEL static void act_in_thirds(struct results *out)
{
    WARPC_SHARED uint64_t cells[THREADS];
    const unsigned thread = warpc_thread_id(0), lane = warpc_lane_id();
    const uint32_t lanes = lanes_with_remainder(lane % 3);
    struct results *own = &out[thread];
    own->warp_size = warpc_warp_size();
    if (lane % 3 == 1) {
        own->active = warpc_active_lanes();
        own->sibling = warpc_shuffle_among(lanes, fold(1, thread), next_sibling(lane));
    } else {
        own->sibling = warpc_shuffle_among(lanes, fold(0, thread), next_sibling(lane));
    }
    own->votes = warpc_ballot_among(lanes, thread % 5);
    own->any = warpc_any_among(lanes, thread == 40);
    own->all = warpc_all_among(lanes, thread != 70);
    cells[thread] = thread;
    warpc_barrier_among(lanes);
    own->through_memory = cells[thread - lane + next_sibling(lane)];
}

static uint32_t ballot_of_warp(unsigned first_thread)
{
    uint32_t votes = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        votes |= (uint32_t)((first_thread + lane) % 5 != 0) << lane;
    return votes;
}

static bool are_siblings(unsigned a, unsigned b)
{
    return a / LANES == b / LANES && a % LANES % 3 == b % LANES % 3;
}

TEST(lanes_act_only_with_those_of_their_mask)
{
    struct results *out = NEW(struct results, THREADS);
    LAUNCH(act_in_thirds, WARPC_CONFIG(.grid = {1}, .block = {THREADS}), out);
    const struct results *got = FETCH(out, THREADS);
    for (unsigned t = 0; t < THREADS; t++) {
        const unsigned lane = t % LANES, sibling = t - lane + next_sibling(lane);
        const uint32_t lanes = lanes_with_remainder(lane % 3);
        CHECK_EQUAL(got[t].warp_size, LANES);
        CHECK(lane % 3 != 1 || (got[t].active >> lane & 1 && !(got[t].active & ~lanes)));
        CHECK_EQUAL(got[t].sibling, fold(lane % 3 == 1, sibling));
        CHECK_EQUAL(got[t].votes, ballot_of_warp(t - lane) & lanes);
        CHECK_EQUAL(got[t].any, are_siblings(t, 40));
        CHECK_EQUAL(got[t].all, !are_siblings(t, 70));
        CHECK_EQUAL(got[t].through_memory, sibling);
    }
}
