/* The functions of <warpc/kernel.h>, in terms of the vocabulary. */
#include "devicelib/common/bytes.h"
#include "devicelib/common/library.h"
#include "devicelib/common/vocabulary.h"

#include <warpc/kernel.h>

WC_DEFINE(int, warpc_target, void)
{
    return wc_target();
}
WC_DEFINE(unsigned, warpc_arch, void)
{
    return wc_arch();
}

/* The vocabulary takes only constant dimensions. There is one thread along any past the third. */
#define DEFINE_BY_DIMENSION(type, name, beyond)                                                  \
    WC_DEFINE(type, warpc_##name, unsigned d)                                                    \
    {                                                                                            \
        return d == 0 ? wc_##name(0) : d == 1 ? wc_##name(1) : d == 2 ? wc_##name(2) : (beyond); \
    }
DEFINE_BY_DIMENSION(unsigned, thread_id, 0)
DEFINE_BY_DIMENSION(unsigned, block_id, 0)
DEFINE_BY_DIMENSION(unsigned, block_size, 1)
DEFINE_BY_DIMENSION(unsigned, grid_size, 1)
DEFINE_BY_DIMENSION(size_t, global_id, 0)
DEFINE_BY_DIMENSION(size_t, global_size, 1)

WC_DEFINE(unsigned, warpc_lane_id, void)
{
    return wc_lane_id();
}
WC_DEFINE(unsigned, warpc_warp_size, void)
{
    return wc_warp_size();
}
WC_DEFINE(void *, warpc_dynamic_shared, void)
{
    return wc_dynamic_shared();
}
WC_DEFINE(void, warpc_barrier, void)
{
    wc_barrier();
}
WC_DEFINE(void, warpc_warp_barrier, void)
{
    wc_warp_barrier();
}
WC_DEFINE(void, warpc_grid_barrier, void)
{
    wc_barrier();
    if (!(wc_thread_id(0) | wc_thread_id(1) | wc_thread_id(2)))
        wc_grid_wait();
    wc_barrier();
}
WC_DEFINE(void, warpc_fence_block, void)
{
    wc_fence(WC_SCOPE_BLOCK);
}
WC_DEFINE(void, warpc_fence, void)
{
    wc_fence(WC_SCOPE_DEVICE);
}
WC_DEFINE(void, warpc_fence_system, void)
{
    wc_fence(WC_SCOPE_SYSTEM);
}

#define DEFINE_ON_BYTES(type, name)                               \
    type wc_default_##name(uint32_t a, uint32_t b, type c)        \
    {                                                             \
        return wc_##name(a, b, c);                                \
    }                                                             \
    WC_DEFINE(type, warpc_##name, uint32_t a, uint32_t b, type c) \
    {                                                             \
        return wc_default_##name(a, b, c);                        \
    }
DEFINE_ON_BYTES(int32_t, dot4)
DEFINE_ON_BYTES(uint32_t, dot4_unsigned)
DEFINE_ON_BYTES(uint32_t, byte_permute)

#define INLINE static inline __attribute__((always_inline))

WC_DEFINE(unsigned, warpc_width_, unsigned width, const char *file, unsigned line)
{
    if (width & (width - 1))
        wc_assert_fail("the width of a group of lanes is a power of two", file, line,
                       "a warp operation");
    return width;
}

INLINE unsigned group_width(unsigned width)
{
    return width && width < wc_warp_size() ? width : wc_warp_size();
}

INLINE void shuffle(void *value, size_t bytes, int from, unsigned source, unsigned width)
{
    for (size_t done = 0; done < bytes; done += sizeof(uint32_t)) {
        size_t count = bytes - done < sizeof(uint32_t) ? bytes - done : sizeof(uint32_t);
        uint32_t word = 0;
        __builtin_memcpy(&word, (char *)value + done, count);
        word = wc_shuffle(word, from, source, width);
        __builtin_memcpy((char *)value + done, &word, count);
    }
}

WC_DEFINE(void *, warpc_shuffle_, void *value, size_t bytes, int from, unsigned source,
          unsigned width)
{
    width = group_width(width);
    unsigned own = from == WARPC_FROM_LANE_ ? wc_lane_id() & (width - 1) : 0;
    shuffle(value, bytes, from, source < width ? source : own, width);
    return value;
}

WC_DEFINE(uint64_t, warpc_ballot_, int predicate, unsigned width)
{
    return wc_ballot(predicate, group_width(width));
}

WC_DEFINE(uint32_t, warpc_active_lanes, void)
{
    return wc_active_lanes();
}

WC_DEFINE(void, warpc_barrier_among, uint32_t lanes)
{
    wc_fence(WC_SCOPE_BLOCK);
    wc_ballot_among(true, lanes);
    wc_fence(WC_SCOPE_BLOCK);
}

WC_DEFINE(void *, warpc_shuffle_among_, void *value, size_t bytes, unsigned lane, uint32_t lanes)
{
    for (size_t done = 0; done < bytes; done += sizeof(uint32_t)) {
        size_t count = bytes - done < sizeof(uint32_t) ? bytes - done : sizeof(uint32_t);
        uint32_t word = 0;
        __builtin_memcpy(&word, (char *)value + done, count);
        word = wc_shuffle_among(word, lane < wc_warp_size() ? lane : wc_lane_id(), lanes);
        __builtin_memcpy((char *)value + done, &word, count);
    }
    return value;
}

WC_DEFINE(uint32_t, warpc_ballot_among_, int predicate, uint32_t lanes)
{
    return wc_ballot_among(predicate, lanes);
}

#define SHUFFLED(v, from, source, width)                  \
    ({                                                    \
        __typeof__(v) copy = (v);                         \
        shuffle(&copy, sizeof copy, from, source, width); \
        copy;                                             \
    })

#define APPLY_INTEGER(type, unsigned_type, operation, a, b)                        \
    ((operation) == WARPC_ADD_   ? (type)((unsigned_type)(a) + (unsigned_type)(b)) \
     : (operation) == WARPC_MIN_ ? __builtin_elementwise_min(a, b)                 \
     : (operation) == WARPC_MAX_ ? __builtin_elementwise_max(a, b)                 \
     : (operation) == WARPC_AND_ ? (a) & (b)                                       \
     : (operation) == WARPC_OR_  ? (a) | (b)                                       \
                                 : (a) ^ (b))
#define APPLY_FLOAT(type, unused, operation, a, b)                    \
    ((operation) == WARPC_ADD_   ? (a) + (b)                          \
     : (operation) == WARPC_MIN_ ? __builtin_elementwise_minnum(a, b) \
                                 : __builtin_elementwise_maxnum(a, b))

/* A whole group combines as a tree. One that has lost lanes goes through the rest in turn. */
#define DEFINE_COMBINE(name, type, APPLY, unsigned_type)                                         \
    INLINE type combine_##name(type v, int how, int operation, unsigned width)                   \
    {                                                                                            \
        unsigned own = wc_lane_id() & (width - 1);                                               \
        uint64_t present = wc_ballot(true, width);                                               \
        if (__builtin_expect(present != UINT64_MAX >> (64 - width), 0)) {                        \
            unsigned end = how == WARPC_REDUCE_ ? width : own + (how == WARPC_SCAN_);            \
            type total = 0;                                                                      \
            _Pragma("nounroll") for (bool first = true; present;                                 \
                                     present &= present - 1, first = false)                      \
            {                                                                                    \
                unsigned lane = __builtin_ctzll(present);                                        \
                type next = SHUFFLED(v, WARPC_FROM_LANE_, lane, width);                          \
                if (lane < end)                                                                  \
                    total = first ? next : APPLY(type, unsigned_type, operation, total, next);   \
            }                                                                                    \
            return total;                                                                        \
        }                                                                                        \
        for (unsigned step = 1; step < width; step *= 2) {                                       \
            type other = SHUFFLED(v, how == WARPC_REDUCE_ ? WARPC_FROM_XOR_ : WARPC_FROM_BELOW_, \
                                  step, width);                                                  \
            if (how == WARPC_REDUCE_ || own >= step)                                             \
                v = APPLY(type, unsigned_type, operation, other, v);                             \
        }                                                                                        \
        if (how != WARPC_SCAN_EXCLUSIVE_)                                                        \
            return v;                                                                            \
        v = SHUFFLED(v, WARPC_FROM_BELOW_, width > 1, width);                                    \
        return own ? v : 0;                                                                      \
    }

#define DEFINE_WIDE(name, type, ...)                                                         \
    DEFINE_COMBINE(name, type, __VA_ARGS__)                                                  \
    WC_DEFINE(type, warpc_combine_##name##_, type v, int how, int operation, unsigned width) \
    {                                                                                        \
        return combine_##name(v, how, operation, group_width(width));                        \
    }

/* A GPU may reduce a whole warp's words in one instruction. */
#define DEFINE_WORD(name, type)                                                              \
    DEFINE_COMBINE(name, type, APPLY_INTEGER, unsigned)                                      \
    type wc_default_reduce_##name(type v, int operation)                                     \
    {                                                                                        \
        return combine_##name(v, WARPC_REDUCE_, operation, wc_warp_size());                  \
    }                                                                                        \
    WC_DEFINE(type, warpc_combine_##name##_, type v, int how, int operation, unsigned width) \
    {                                                                                        \
        width = group_width(width);                                                          \
        if (how == WARPC_REDUCE_ && width == wc_warp_size())                                 \
            return wc_default_reduce_##name(v, operation);                                   \
        return combine_##name(v, how, operation, width);                                     \
    }

DEFINE_WORD(int, int)
DEFINE_WORD(uint, unsigned)
DEFINE_WIDE(long, long, APPLY_INTEGER, unsigned long)
DEFINE_WIDE(ulong, unsigned long, APPLY_INTEGER, unsigned long)
DEFINE_WIDE(llong, long long, APPLY_INTEGER, unsigned long long)
DEFINE_WIDE(ullong, unsigned long long, APPLY_INTEGER, unsigned long long)
DEFINE_WIDE(float, float, APPLY_FLOAT, void)
DEFINE_WIDE(double, double, APPLY_FLOAT, void)
