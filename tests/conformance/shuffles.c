/* Shuffles and ballots, over whole warps and over groups of lanes. */
#include "blocks.h"

/* What a lane gets from lane `source` of its group. A source that the block lacks gives no defined
 * value, so both sides put 0 for it. */
static bool is_missing(struct place at, long source, unsigned width)
{
    return source >= 0 && source < width && at.thread / width * width + source >= at.threads;
}

static uint32_t from_lane(struct place at, long source, unsigned width)
{
    if (is_missing(at, source, width))
        return 0;
    const bool inside = source >= 0 && source < width;
    return token(at.block, inside ? at.thread / width * width + (unsigned)source : at.thread);
}

static uint64_t expect_shuffles(struct place at, unsigned n, unsigned width)
{
    const long lane = at.thread % width;
    return FOLD(from_lane(at, n, width), from_lane(at, lane + n, width),
                from_lane(at, lane - n, width), from_lane(at, lane ^ n, width));
}

static uint64_t digest_shuffles(struct place at, unsigned n, unsigned width, const uint32_t got[4])
{
    const long lane = at.thread % width;
    return FOLD(is_missing(at, n, width) ? 0 : got[0], is_missing(at, lane + n, width) ? 0 : got[1],
                got[2], is_missing(at, lane ^ n, width) ? 0 : got[3]);
}

static uint64_t shuffle_warp(struct place at, unsigned n)
{
    const uint32_t v = token(at.block, at.thread);
    const uint32_t got[] = {warpc_shuffle(v, n), warpc_shuffle_down(v, n), warpc_shuffle_up(v, n),
                            warpc_shuffle_xor(v, n)};
    return digest_shuffles(at, n, at.warp_size, got);
}

static uint64_t shuffle_group(struct place at, unsigned n, unsigned width)
{
    const uint32_t v = token(at.block, at.thread);
    const uint32_t got[] = {warpc_shuffle(v, n, width), warpc_shuffle_down(v, n, width),
                            warpc_shuffle_up(v, n, width), warpc_shuffle_xor(v, n, width)};
    return digest_shuffles(at, n, width, got);
}

ON_DEVICE(constant_distances)
{
    const uint64_t near = shuffle_warp(at, 1), far = shuffle_warp(at, 19);
    return FOLD(near, far, shuffle_group(at, 3, 8));
}
EXPECTED(constant_distances)
{
    return FOLD(expect_shuffles(at, 1, at.warp_size), expect_shuffles(at, 19, at.warp_size),
                expect_shuffles(at, 3, 8));
}

/* A source outside the group gives the lane's own value, where CUDA's would wrap round. */
static const unsigned DISTANCES[] = {0, 2, 7, 16, 31, 32, 33, 64, 257, 0x80000001, 0xffffffff};

ON_DEVICE(every_width_and_sources_outside_the_group)
{
    uint64_t digest = 0;
    for (unsigned width = 1; width <= at.warp_size; width *= 2)
        for (unsigned i = 0; i < COUNT_OF(DISTANCES); i++)
            digest = fold(digest, shuffle_group(at, DISTANCES[i], width));
    return digest;
}
EXPECTED(every_width_and_sources_outside_the_group)
{
    uint64_t digest = 0;
    for (unsigned width = 1; width <= at.warp_size; width *= 2)
        for (unsigned i = 0; i < COUNT_OF(DISTANCES); i++)
            digest = fold(digest, expect_shuffles(at, DISTANCES[i], width));
    return digest;
}

ON_DEVICE(each_lane_names_its_own_source)
{
    return shuffle_warp(at, token(at.block, at.thread) % 40);
}
EXPECTED(each_lane_names_its_own_source)
{
    return expect_shuffles(at, token(at.block, at.thread) % 40, at.warp_size);
}

ON_DEVICE(groups_go_their_own_ways)
{
    uint64_t digest = 0;
    for (unsigned i = 0; i < at.thread / 8 % 3; i++)
        digest = fold(digest, shuffle_group(at, i + 1, 8));
    return at.thread / 4 % 2 ? digest : fold(digest, shuffle_group(at, 1, 4));
}
EXPECTED(groups_go_their_own_ways)
{
    uint64_t digest = 0;
    for (unsigned i = 0; i < at.thread / 8 % 3; i++)
        digest = fold(digest, expect_shuffles(at, i + 1, 8));
    return at.thread / 4 % 2 ? digest : fold(digest, expect_shuffles(at, 1, 4));
}

struct odd {
    char bytes[7];
};

#define ANY_TYPE(seed, MOVE)                                                             \
    FOLD(MOVE((bool)((seed) & 1)), MOVE((signed char)(seed)), MOVE((short)(seed)),       \
         MOVE((uint64_t)(seed) << 20), BITS(MOVE((_Float16)((seed) % 99))),              \
         BITS(MOVE((float)(seed))), BITS(MOVE((seed) * 0.25)),                           \
         (uint64_t)(MOVE((__int128)(seed) << 50) >> 40), *MOVE(&"pointers"[(seed) % 8]), \
         MOVE(((struct odd){{[6] = (char)(seed)}})).bytes[6],                            \
         BITS(__imag__ MOVE(__builtin_complex(1.0, (double)(seed)))))

ON_DEVICE(values_of_any_type)
{
    const uint32_t seed = token(at.block, at.thread);
#define FROM_BELOW(value) warpc_shuffle_up(value, 1)
    return ANY_TYPE(seed, FROM_BELOW);
}
EXPECTED(values_of_any_type)
{
    const uint32_t seed = token(at.block, at.thread - (at.thread % at.warp_size != 0));
    return ANY_TYPE(seed, );
}

ON_DEVICE(arguments_are_evaluated_once)
{
    unsigned value = at.thread, source = 0;
    const unsigned first = warpc_shuffle(value++, source++);
    return FOLD(first, value, source);
}
EXPECTED(arguments_are_evaluated_once)
{
    return FOLD(at.thread / at.warp_size * at.warp_size, at.thread + 1, 1);
}

/* Ballots */

static bool votes(unsigned block, unsigned thread)
{
    return block == 2 || token(block, thread) % 3;
}

static bool leaves(unsigned block, unsigned thread)
{
    return token(block, thread) % 7 < 2;
}

static uint64_t expect_votes(struct place at, unsigned width, bool some_leave)
{
    uint64_t ayes = 0, noes = 0;
    const unsigned first = at.thread / width * width;
    for (unsigned t = first; t < first + width && t < at.threads; t++)
        if (!some_leave || !leaves(at.block, t))
            *(votes(at.block, t) ? &ayes : &noes) |= UINT64_C(1) << (t - first);
    return FOLD(ayes, ayes != 0, noes == 0);
}

ON_DEVICE(ballots_of_the_warp)
{
    /* A predicate is any scalar, and is not cut down to an int. */
    const uint64_t vote = (uint64_t)votes(at.block, at.thread) << 40;
    return FOLD(warpc_ballot(vote), warpc_any(vote), warpc_all(vote));
}
EXPECTED(ballots_of_the_warp)
{
    return expect_votes(at, at.warp_size, false);
}

WARPC_KERNEL static void ballots_of_groups_after_returns_kernel(uint64_t *out)
{
    const struct place at = here();
    if (leaves(at.block, at.thread))
        return;
    const bool vote = votes(at.block, at.thread);
    for (unsigned width = 1; width <= at.warp_size; width *= 2)
        out[slot_of(at)] +=
            width * FOLD(warpc_ballot(vote, width), warpc_any(vote, width), warpc_all(vote, width));
}
EXPECTED(ballots_of_groups_after_returns)
{
    uint64_t sum = 0;
    for (unsigned width = 1; width <= at.warp_size; width *= 2)
        sum += width * expect_votes(at, width, true);
    return leaves(at.block, at.thread) ? 0 : sum;
}

ON_DEVICE(a_loop_that_runs_until_the_warp_is_done)
{
    unsigned work = token(at.block, at.thread) % 50, rounds = 0;
    for (; warpc_any(work); rounds++)
        if (work)
            work--;
    return rounds;
}
EXPECTED(a_loop_that_runs_until_the_warp_is_done)
{
    unsigned most = 0;
    for (unsigned t = 0; t < at.threads; t++)
        if (t / at.warp_size == at.thread / at.warp_size && token(at.block, t) % 50 > most)
            most = token(at.block, t) % 50;
    return most;
}
