/* Runs a block whose threads wait at different barriers, which count as one on a GPU. An unrolled
 * loop makes that of a single barrier. The threads of each barrier get a sweep of their own, and
 * none goes on from the next barrier until all have had theirs. */
#include "devicelib/cpu/region.h"

#include <stddef.h>

uint32_t next_region(const struct wc_cpu_block *block, struct wc_parting *parting, uint32_t stop,
                     uint64_t awaited_offset, uint32_t group_lanes, uint64_t slot_bytes,
                     uint32_t flags) __asm__("warpc.cpu.next.region");

struct layout {
    const struct wc_cpu_block *block;
    uint64_t awaited_offset, slot_bytes;
    uint32_t group_lanes, flags;
};

static uint32_t awaited_by(const struct layout *layout, size_t place)
{
    const size_t slot = place % layout->group_lanes;
    const char *group = (const char *)layout->block->state + WC_LIVE_MASK_BYTES +
                        ((place - slot) * layout->slot_bytes);
    return ((const uint32_t *)(group + layout->awaited_offset))[slot];
}

static size_t count_places(const struct layout *layout)
{
    const struct wc_cpu_block *block = layout->block;
    const uint32_t rows = block->size[1] * block->size[2], lanes = layout->group_lanes;
    return layout->flags & WC_SWEEP_LINEAR ? ((block->width * rows) + lanes - 1) & -lanes
                                           : (size_t)((block->width + lanes - 1) & -lanes) * rows;
}

static bool has(const uint8_t *mask, size_t place)
{
    return mask[place / 8] >> (place % 8) & 1;
}

/* Makes the waiting threads of one barrier the live ones, and returns it, or 0 if none wait. */
static uint32_t pick(const struct layout *layout, uint8_t *waiting, size_t places)
{
    uint8_t *live = layout->block->state;
    uint32_t barrier = 0;
    __builtin_memset(live, 0, places / 8);
    for (size_t place = 0; place < places; place++) {
        if (!has(waiting, place) || (barrier && awaited_by(layout, place) != barrier))
            continue;
        barrier = awaited_by(layout, place);
        live[place / 8] |= 1 << (place % 8);
        waiting[place / 8] ^= 1 << (place % 8);
    }
    /* A warp operation would take the lanes that are left behind for lanes that have returned. */
    for (size_t i = 0; layout->flags & WC_SWEEP_WHOLE_WARPS && i < places / 32; i++)
        if (((const uint32_t *)live)[i] && ((const uint32_t *)waiting)[i])
            layout->block->services->fail(NULL, "a warp's lanes wait at different barriers");
    return barrier;
}

static bool is_empty(const uint8_t *mask, size_t bytes)
{
    return !mask[0] && !__builtin_memcmp(mask, mask + 1, bytes - 1);
}

__attribute__((noinline, cold)) static uint32_t
take_turns(struct layout layout, struct wc_parting *parting, uint32_t stop)
{
    const uint8_t *live = layout.block->state;
    const size_t places = count_places(&layout), bytes = places / 8;
    if (!parting->is_parted) {
        __builtin_memset(parting->waiting, 0, bytes);
        __builtin_memset(parting->arrived, 0, bytes);
    }
    for (size_t i = 0; stop && i < bytes; i++)
        parting->arrived[i] |= live[i];
    const bool all_arrived = is_empty(parting->waiting, bytes);
    if (all_arrived) {
        __builtin_memcpy(parting->waiting, parting->arrived, bytes);
        __builtin_memset(parting->arrived, 0, bytes);
    }
    const uint32_t barrier = pick(&layout, parting->waiting, places);
    parting->is_parted = !all_arrived || !is_empty(parting->waiting, bytes);
    return barrier;
}

/* Given what a sweep returned, chooses the region for the next one, or 0 if all have returned. */
__attribute__((always_inline)) uint32_t next_region(const struct wc_cpu_block *block,
                                                    struct wc_parting *parting, uint32_t stop,
                                                    uint64_t awaited_offset, uint32_t group_lanes,
                                                    uint64_t slot_bytes, uint32_t flags)
{
    if (__builtin_expect(stop != WC_BARRIERS_DIFFER && !parting->is_parted, 1))
        return stop;
    return take_turns((struct layout){block, awaited_offset, slot_bytes, group_lanes, flags},
                      parting, stop);
}
