/* The fast tier's loops over a block's threads. Each is inlined with constants for all that
 * describes the kernel. */
#include "devicelib/cpu/region.h"

#include <stdbool.h>
#include <stddef.h>

#define INLINE __attribute__((always_inline))

extern _Thread_local struct wc_cpu_thread *self __asm__("warpc.local.self");

uint32_t sweep(const struct wc_cpu_block *block, const void *in, void *out,
               wc_region_function *whole, wc_region_function *rest, uint32_t lanes,
               uint32_t group_lanes, uint64_t slot_bytes,
               uint32_t flags) __asm__("warpc.cpu.sweep");
uint64_t in_parts(const struct wc_cpu_block *block, uint32_t x, uint32_t y, uint32_t z,
                  uint32_t mask, char *group, uint64_t slot, const void *in, void *out,
                  wc_region_function *partial,
                  uint32_t partial_lanes) __asm__("warpc.cpu.in.parts");
void become(struct wc_cpu_thread *thread, const struct wc_cpu_block *block, uint32_t x, uint32_t y,
            uint32_t z) __asm__("warpc.cpu.become");

void deadlock(const struct wc_cpu_block *block) __asm__("warpc.cpu.deadlock");

static INLINE uint32_t first_lanes(uint32_t count)
{
    return count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

/* Runs the lanes of a mask that is not empty through a narrower version of the region. */
INLINE uint64_t in_parts(const struct wc_cpu_block *block, uint32_t x, uint32_t y, uint32_t z,
                         uint32_t mask, char *group, uint64_t slot, const void *in, void *out,
                         wc_region_function *partial, uint32_t partial_lanes)
{
    uint64_t result = 0;
    do {
        const uint32_t lane = __builtin_ctz(mask) & -partial_lanes;
        const uint32_t part = mask >> lane & first_lanes(partial_lanes);
        const uint64_t some = partial(block, x + lane, y, z, part, group, slot + lane, in, out);
        result |= (some & ~(uint64_t)UINT32_MAX) | (uint32_t)some << lane;
        mask ^= part << lane;
    } while (partial_lanes < 32 && mask);
    return result;
}

struct sweep {
    const struct wc_cpu_block *block;
    const void *in;
    void *out;
    wc_region_function *whole, *rest;
    uint32_t lanes, group_lanes, flags;
    uint64_t slot_bytes;
    char *state;
    uint32_t width, pitch; /* of a row, and the same in whole groups */
    uint64_t stops;
};

/* A vector of threads. `place` counts slots of state from the block's first. */
struct position {
    size_t x, y, z, place;
};

static INLINE bool has_all_threads(const struct sweep *s)
{
    return s->flags & (WC_SWEEP_STARTS | WC_SWEEP_ALL_LIVE);
}

static INLINE bool keeps_masks(const struct sweep *s)
{
    return s->flags & WC_SWEEP_CONTINUES && !(s->flags & WC_SWEEP_ALL_LIVE);
}

static INLINE uint32_t live_lanes(const struct sweep *s, struct position at)
{
    uint32_t mask = 0;
    if (!has_all_threads(s))
        __builtin_memcpy(&mask, s->state + (at.place / 8), s->lanes / 8);
    else if (at.x < s->width)
        mask = first_lanes(s->width - at.x) & first_lanes(s->lanes);
    return mask;
}

static INLINE bool is_full(const struct sweep *s, struct position at)
{
    return has_all_threads(s) ? at.x + s->lanes <= s->width
                              : live_lanes(s, at) == first_lanes(s->lanes);
}

static INLINE uint64_t run(const struct sweep *s, wc_region_function *region, struct position at,
                           uint32_t mask)
{
    const size_t slot = at.place % s->group_lanes & -(size_t)s->lanes;
    char *group = s->state + WC_LIVE_MASK_BYTES + ((at.place - slot) * s->slot_bytes);
    /* Saying that x is aligned lets LLVM fold many guards. */
    return region(s->block, at.x & -s->lanes, at.y, at.z, mask, group, slot, s->in, s->out);
}

static INLINE void record(struct sweep *s, struct position at, uint32_t mask, uint64_t result)
{
    const uint32_t live = (uint32_t)result;
    if (keeps_masks(s) && (s->flags & WC_SWEEP_STARTS || live != mask))
        __builtin_memcpy(s->state + (at.place / 8), &live, s->lanes / 8);
    if (s->flags & WC_SWEEP_CONTINUES)
        s->stops = keeps_masks(s) ? s->stops | result : result;
}

/* Returns false at the end of the row or column. */
static INLINE bool advance(const struct sweep *s, struct position *at, size_t end)
{
    if (s->flags & WC_SWEEP_BY_COLUMNS) {
        at->place += s->pitch;
        return ++at->y < end;
    }
    at->place += s->lanes;
    return (at->x += s->lanes) < end;
}

/* Full vectors in a row have a loop to themselves, out of which LLVM lifts what they share.
 * Returns false at the end of the line. */
static INLINE bool run_while_full(struct sweep *s, struct position *at, size_t end)
{
    do {
        const uint64_t result = run(s, s->whole, *at, first_lanes(s->lanes));
        if (__builtin_expect(result == WC_REGION_RETREATS, 0))
            return true;
        record(s, *at, first_lanes(s->lanes), result);
        if (result & WC_REGION_IDLES || !advance(s, at, end))
            return false;
    } while (__builtin_expect(is_full(s, *at), 1));
    return true;
}

static INLINE void sweep_line(struct sweep *s, struct position at, size_t end)
{
    do {
        if (s->whole && __builtin_expect(is_full(s, at), 1) && !run_while_full(s, &at, end))
            return;
        const uint32_t mask = live_lanes(s, at);
        record(s, at, mask, mask || s->flags & WC_SWEEP_ALL_LIVE ? run(s, s->rest, at, mask) : 0);
    } while (advance(s, &at, end));
}

/* Runs a region for all live threads, and returns the barrier at which they wait, or 0 if they have
 * all returned. `whole` takes only full masks and may be NULL; `rest` takes any. */
INLINE uint32_t sweep(const struct wc_cpu_block *block, const void *in, void *out,
                      wc_region_function *whole, wc_region_function *rest, uint32_t lanes,
                      uint32_t group_lanes, uint64_t slot_bytes, uint32_t flags)
{
    const bool is_linear = flags & WC_SWEEP_LINEAR;
    const uint32_t height = is_linear ? 1 : block->size[1], depth = is_linear ? 1 : block->size[2];
    const uint32_t width = block->width * (is_linear ? block->size[1] * block->size[2] : 1);
    const uint32_t pitch = (width + group_lanes - 1) & -group_lanes;
    struct sweep s = {block, in,         out,          whole, rest,  lanes, group_lanes,
                      flags, slot_bytes, block->state, width, pitch, 0};
    /* Another region may take wider steps, so the first writes the masks of whole groups. */
    const size_t end = flags & WC_SWEEP_STARTS && keeps_masks(&s) ? pitch : width;
    struct position at = {0};
    do {
        at.place = (((at.z * height) + at.y) * pitch) + at.x;
        sweep_line(&s, at, flags & WC_SWEEP_BY_COLUMNS ? height : end);
        if (flags & WC_SWEEP_BY_COLUMNS ? (at.x += lanes) >= end : ++at.y >= height)
            at = (struct position){.z = at.z + 1};
    } while (at.z < depth);

    if (!keeps_masks(&s) || !(s.stops >> 32 & s.stops >> 48))
        return s.stops >> 32 & WC_BARRIER_MASK;
    if (!(flags & WC_SWEEP_MAY_PART))
        block->services->fail(NULL, "the block's threads wait at different barriers");
    return WC_BARRIERS_DIFFER;
}

/* Prepares a call of the reference tier's code. */
INLINE void become(struct wc_cpu_thread *thread, const struct wc_cpu_block *block, uint32_t x,
                   uint32_t y, uint32_t z)
{
    uint32_t linear = (((z * block->size[1]) + y) * block->size[0]) + x;
    *thread = (struct wc_cpu_thread){block, {x, y, z}, linear % WC_CPU_WARP_LANES, 0};
    self = thread;
}

void deadlock(const struct wc_cpu_block *block)
{
    block->services->fail(NULL, "deadlock: lanes of a warp wait for each other in different "
                                "operations; --check names them");
}
