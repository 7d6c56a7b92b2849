/* A chunk's size follows the time that the last one took, since blocks cost anything from
 * nanoseconds to seconds. */
#include "runtime/cpu/ranges.h"

#include "runtime/cpu/queue.h"
#include "runtime/cpu/system.h"

enum {
    CHUNK_NS = 50 * 1000,     /* hides the claim and lets prefetchers settle, yet evens out */
    SHORTEST_CHUNK_NS = 1000, /* a shorter one costs more than it can even out */
    MAX_GROWTH = 8,
};

void wc_cpu_split(struct wc_cpu_range *ranges, unsigned range_count, uint64_t blocks)
{
    uint64_t next = 0;
    for (unsigned i = 0; i < range_count; i++) {
        atomic_init(&ranges[i].has_owner, false);
        atomic_init(&ranges[i].next, next);
        next += blocks / range_count + (i < blocks % range_count);
        ranges[i].end = next;
    }
}

struct wc_cpu_claims wc_cpu_begin_claims(struct wc_cpu_range *ranges, unsigned range_count,
                                         unsigned *usual_range)
{
    unsigned own = *usual_range % range_count;
    if (range_count > 1) {
        for (unsigned i = 0; i < range_count && atomic_exchange(&ranges[own].has_owner, true); i++)
            own = (own + 1) % range_count;
        if (range_count == wc_cpu_queue_threads())
            *usual_range = own;
    }
    return (struct wc_cpu_claims){
        .ranges = ranges, .range_count = range_count, .current = own, .ranges_left = range_count};
}

/* Aims at CHUNK_NS, but takes no large share of what is left, which may be the costly part. */
static uint64_t chunk_size(struct wc_cpu_claims *claims, uint64_t blocks_left)
{
    if (blocks_left == 1 || claims->takes_one)
        return 1;
    const uint64_t last = claims->count, then_ns = claims->claimed_ns;
    claims->claimed_ns = wc_now_ns();
    if (!then_ns)
        return 1;

    const uint64_t took_ns = claims->claimed_ns - then_ns;
    uint64_t size = took_ns * MAX_GROWTH > CHUNK_NS ? last * CHUNK_NS / took_ns : last * MAX_GROWTH;
    uint64_t share = blocks_left / (2 * wc_cpu_queue_threads() / claims->range_count + 1);
    if (took_ns < SHORTEST_CHUNK_NS && share < last)
        share = last;
    size = size < share ? size : share;
    return size ? size : 1;
}

bool wc_cpu_claim(struct wc_cpu_claims *claims)
{
    for (; claims->ranges_left; claims->ranges_left--) {
        struct wc_cpu_range *range = &claims->ranges[claims->current];
        uint64_t next = atomic_load_explicit(&range->next, memory_order_relaxed);
        if (next < range->end) {
            uint64_t size = chunk_size(claims, range->end - next);
            next = atomic_fetch_add_explicit(&range->next, size, memory_order_relaxed);
            if (next < range->end) {
                claims->first = next;
                claims->count = size < range->end - next ? size : range->end - next;
                return true;
            }
        }
        /* Another range's blocks may cost anything, so start small again. */
        claims->current = (claims->current + 1) % claims->range_count;
        claims->claimed_ns = 0;
    }
    return false;
}
