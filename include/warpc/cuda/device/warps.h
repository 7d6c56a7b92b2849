/* What the lanes of a warp do together: shuffles, votes, matches and reductions. */
#ifndef WARPC_CUDA_DEVICE_WARPS_H
#define WARPC_CUDA_DEVICE_WARPS_H

#include "operations.h"

#ifdef __HIPCC__
#include "../hip/lane_checks.h"
#endif

namespace __warpc
{

/* The lane that a shuffle reads. `width` cuts the warp into groups. A lane that would read past its
 * group's end reads itself, but exclusive or may reach into an earlier group. */

WARPC_ON_DEVICE_ unsigned lane_at(unsigned index, int width)
{
    return (__warpc_lane_id() & -width) | (index & (width - 1));
}

WARPC_ON_DEVICE_ unsigned lane_below(unsigned distance, int width)
{
    unsigned own = __warpc_lane_id();
    return (own & (width - 1)) >= distance % 32 ? own - (distance % 32) : own;
}

WARPC_ON_DEVICE_ unsigned lane_above(unsigned distance, int width)
{
    unsigned own = __warpc_lane_id(), other = own + (distance % 32);
    return other <= (own | (width - 1)) ? other : own;
}

WARPC_ON_DEVICE_ unsigned lane_across(unsigned bits, int width)
{
    unsigned own = __warpc_lane_id(), other = own ^ (bits % 32);
    return other <= (own | (width - 1)) ? other : own;
}

template <class Value>
WARPC_ON_DEVICE_ Value from_lane(unsigned members, Value value, unsigned lane)
{
    unsigned words[(sizeof value + 3) / 4] = {};
    __builtin_memcpy(words, (const void *)&value, sizeof value);
#pragma unroll
    for (unsigned i = 0; i < sizeof words / 4; i++)
        words[i] = __warpc_shuffle_among(words[i], lane, members);
    __builtin_memcpy((void *)&value, words, sizeof value);
    return value;
}

/* One ballot for each bit narrows down the lanes that agree. */
template <class Value> WARPC_ON_DEVICE_ unsigned lanes_alike(unsigned members, Value value)
{
    static_assert(sizeof value <= sizeof(long long), "a match compares at most 64 bits");
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    unsigned alike = __warpc_ballot_among(true, members);
#pragma nounroll
    for (unsigned i = 0; i < 8 * sizeof value; i++) {
        bool bit = bits >> i & 1;
        alike &= __warpc_ballot_among(bit, members) ^ (bit ? 0 : ~0U);
    }
    return alike;
}

/* After each step, a lane has the result for its aligned group, and takes that of the next group
 * from any member of it. Lower lanes are always on the left. */
template <class Value, class Combine>
WARPC_ON_DEVICE_ Value reduce_lanes(unsigned members, Value total, Combine combine)
{
    const unsigned own = __warpc_lane_id(), present = __warpc_ballot_among(true, members);
#pragma unroll
    for (unsigned count = 1; count < 32; count *= 2) {
        unsigned start = (own ^ count) & -count, others = present >> start & ((1U << count) - 1);
        Value other = from_lane(members, total, others ? start + __builtin_ctz(others) : own);
        if (others)
            total = own & count ? combine(other, total) : combine(total, other);
    }
    return total;
}

} // namespace __warpc

#ifdef __HIPCC__
#define WARPC_SHUFFLE_OF_(name, Value, Source, lane, reach)                                 \
    WARPC_ON_DEVICE_ Value name(unsigned members, Value value, Source source,               \
                                int width = __warpc::whole_warp, __warpc::caller from = {}) \
    {                                                                                       \
        width = __warpc::checked_width(width, reach, "a shuffle", from);                    \
        return __warpc::from_lane(members, value, __warpc::lane(source, width));            \
    }
#else
#define WARPC_SHUFFLE_OF_(name, Value, Source, lane, reach)                                   \
    WARPC_ON_DEVICE_ Value name(unsigned members, Value value, Source source, int width = 32) \
    {                                                                                         \
        return __warpc::from_lane(members, value, __warpc::lane(source, width));              \
    }
#endif

/* cuda_fp16.h and cuda_bf16.h use this too. */
#define WARPC_SHUFFLES_(Value)                                               \
    WARPC_SHUFFLE_OF_(__shfl_sync, Value, int, lane_at, 0)                   \
    WARPC_SHUFFLE_OF_(__shfl_up_sync, Value, unsigned, lane_below, source)   \
    WARPC_SHUFFLE_OF_(__shfl_down_sync, Value, unsigned, lane_above, source) \
    WARPC_SHUFFLE_OF_(__shfl_xor_sync, Value, int, lane_across, source)

#define WARPC_EXCHANGES_(Value)                                                               \
    WARPC_SHUFFLES_(Value)                                                                    \
    WARPC_ON_DEVICE_ unsigned __match_any_sync(unsigned members, Value value)                 \
    {                                                                                         \
        return __warpc::lanes_alike(members, value);                                          \
    }                                                                                         \
    WARPC_ON_DEVICE_ unsigned __match_all_sync(unsigned members, Value value, int *all_agree) \
    {                                                                                         \
        unsigned alike = __warpc::lanes_alike(members, value);                                \
        *all_agree = alike == __warpc_ballot_among(true, members);                            \
        return *all_agree ? alike : 0;                                                        \
    }
WARPC_EXCHANGES_(int)
WARPC_EXCHANGES_(unsigned)
WARPC_EXCHANGES_(long)
WARPC_EXCHANGES_(unsigned long)
WARPC_EXCHANGES_(long long)
WARPC_EXCHANGES_(unsigned long long)
WARPC_EXCHANGES_(float)
WARPC_EXCHANGES_(double)
#undef WARPC_EXCHANGES_

WARPC_ON_DEVICE_ unsigned __activemask()
{
    return __warpc_active_lanes();
}

WARPC_ON_DEVICE_ unsigned __ballot_sync(unsigned members, int predicate)
{
    return __warpc_ballot_among(predicate, members);
}

WARPC_ON_DEVICE_ int __any_sync(unsigned members, int predicate)
{
    return __warpc_ballot_among(predicate, members) != 0;
}

WARPC_ON_DEVICE_ int __all_sync(unsigned members, int predicate)
{
    return !__warpc_ballot_among(!predicate, members);
}

WARPC_ON_DEVICE_ int __uni_sync(unsigned members, int predicate)
{
    return __all_sync(members, predicate) | __all_sync(members, !predicate);
}

#define WARPC_REDUCE_WORDS_(name, Value, result)                                               \
    WARPC_ON_DEVICE_ Value __reduce_##name##_sync(unsigned members, Value value)               \
    {                                                                                          \
        return __warpc::reduce_lanes(members, value, [](Value a, Value b) { return result; }); \
    }
WARPC_REDUCE_WORDS_(add, int, (int)((unsigned)a + b))
WARPC_REDUCE_WORDS_(min, int, a < b ? a : b)
WARPC_REDUCE_WORDS_(max, int, a < b ? b : a)
WARPC_REDUCE_WORDS_(add, unsigned, a + b)
WARPC_REDUCE_WORDS_(min, unsigned, a < b ? a : b)
WARPC_REDUCE_WORDS_(max, unsigned, a < b ? b : a)
WARPC_REDUCE_WORDS_(and, unsigned, (a & b))
WARPC_REDUCE_WORDS_(or, unsigned, a | b)
WARPC_REDUCE_WORDS_(xor, unsigned, a ^ b)
#undef WARPC_REDUCE_WORDS_

#endif
