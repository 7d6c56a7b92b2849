/* Warp reductions and scans. They cover the lanes of the group that exist and have not returned. */
#include "blocks.h"

/* In block 0 every thread stays. */
static bool leaves(unsigned block, unsigned thread)
{
    return block == 1 ? token(block, thread) % 3 == 0 : block == 2 && thread % 32 >= 21;
}

/* Small enough that sums are exact in any order and any type. Half are below zero. */
static int64_t value_of(unsigned block, unsigned thread, int64_t scale)
{
    return ((int64_t)(token(block, thread) % 2001) - 1000) * scale;
}

#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((b) > (a) ? (b) : (a))

/* The arguments after `width` are passed on to each operation. */
#define COMBINES(name, type, scale, width, ...)                                                 \
    WARPC_KERNEL static void name##_kernel(uint64_t *out)                                       \
    {                                                                                           \
        const struct place at = here();                                                         \
        if (leaves(at.block, at.thread))                                                        \
            return;                                                                             \
        const type v = (type)value_of(at.block, at.thread, scale);                              \
        out[slot_of(at)] = FOLD(                                                                \
            BITS(warpc_reduce_add(v, ##__VA_ARGS__)), BITS(warpc_reduce_min(v, ##__VA_ARGS__)), \
            BITS(warpc_reduce_max(v, ##__VA_ARGS__)), BITS(warpc_scan_add(v, ##__VA_ARGS__)),   \
            BITS(warpc_scan_min(v, ##__VA_ARGS__)), BITS(warpc_scan_max(v, ##__VA_ARGS__)),     \
            BITS(warpc_scan_exclusive_add(v, ##__VA_ARGS__)));                                  \
    }                                                                                           \
    EXPECTED(name)                                                                              \
    {                                                                                           \
        const type own = (type)value_of(at.block, at.thread, scale);                            \
        __typeof__(+own) sum = 0, least = own, most = own;                                      \
        __typeof__(+own) sum_below = 0, least_so_far = own, most_so_far = own;                  \
        const unsigned first = at.thread - at.thread % (width);                                 \
        for (unsigned t = first; t < first + (width) && t < at.threads; t++) {                  \
            const type v = (type)value_of(at.block, t, scale);                                  \
            if (leaves(at.block, t))                                                            \
                continue;                                                                       \
            if (t == at.thread)                                                                 \
                sum_below = sum, least_so_far = least, most_so_far = most;                      \
            sum += v, least = MIN(least, v), most = MAX(most, v);                               \
        }                                                                                       \
        return leaves(at.block, at.thread)                                                      \
                   ? 0                                                                          \
                   : FOLD(BITS(sum), BITS(least), BITS(most), BITS(sum_below + own),            \
                          BITS(least_so_far), BITS(most_so_far), BITS(sum_below));              \
    }

#define OVER_WARP(name, type, scale) COMBINES(name, type, scale, at.warp_size)
#define OVER_GROUPS(name, type, scale, width) COMBINES(name, type, scale, width, width)

OVER_WARP(ints, int, 1)
OVER_WARP(unsigned_ints, unsigned, 1)
OVER_WARP(longs, long, 0x100000001)
OVER_WARP(floats, float, 1)
OVER_WARP(doubles, double, 0x100000001)
OVER_GROUPS(shorts_are_promoted, short, 30, 16)
OVER_GROUPS(unsigned_long_longs_in_fours, unsigned long long, 0x100000001, 4)
OVER_GROUPS(floats_alone, float, 1, 1)
OVER_GROUPS(a_width_known_at_run_time, int, 1, 2U << at.block)

static uint64_t mask_of(unsigned block, unsigned thread)
{
    return ~(UINT64_C(1) << token(block, thread) % 64);
}

WARPC_KERNEL static void bitwise_kernel(uint64_t *out)
{
    const struct place at = here();
    if (leaves(at.block, at.thread))
        return;
    const uint64_t v = mask_of(at.block, at.thread);
    out[slot_of(at)] = FOLD(warpc_reduce_and(v), warpc_reduce_or(~v), warpc_reduce_xor(v),
                            warpc_reduce_and((int)v), warpc_reduce_xor((unsigned)v, 8));
}
EXPECTED(bitwise)
{
    uint64_t all = UINT64_MAX, odd = 0, odd_of_eight = 0;
    for (unsigned t = 0; t < at.threads; t++) {
        if (leaves(at.block, t) || t / at.warp_size != at.thread / at.warp_size)
            continue;
        all &= mask_of(at.block, t);
        odd ^= mask_of(at.block, t);
        odd_of_eight ^= t / 8 == at.thread / 8 ? mask_of(at.block, t) : 0;
    }
    return leaves(at.block, at.thread) ? 0 : FOLD(all, ~all, odd, (int)all, (unsigned)odd_of_eight);
}

/* The order of the additions is the device's, but it is one order. */
ON_DEVICE(every_lane_gets_the_same_rounded_sum)
{
    const float sum = warpc_reduce_add(1 / (float)(token(at.block, at.thread) % 1000 + 1));
    return sum > 0 && sum == warpc_shuffle(sum, 0);
}
EXPECTED(every_lane_gets_the_same_rounded_sum)
{
    return at.threads > 0;
}

ON_DEVICE(a_scan_of_the_whole_block)
{
    WARPC_SHARED uint32_t totals[MOST_THREADS / 32];
    const unsigned warp = at.thread / at.warp_size;
    const uint32_t value = token(at.block, at.thread), total = warpc_reduce_add(value);
    if (warpc_lane_id() == 0)
        totals[warp] = total;
    warpc_barrier();
    const uint32_t before = warpc_lane_id() < warp ? totals[warpc_lane_id()] : 0;
    uint32_t sum = warpc_scan_add(value) + warpc_reduce_add(before);
    /* A last, partial warp has too few lanes to fetch every total. */
    for (unsigned w = at.threads - warp * at.warp_size; w < warp; w++)
        sum += totals[w];
    return sum;
}
EXPECTED(a_scan_of_the_whole_block)
{
    uint32_t sum = 0;
    for (unsigned t = 0; t <= at.thread; t++)
        sum += token(at.block, t);
    return sum;
}
