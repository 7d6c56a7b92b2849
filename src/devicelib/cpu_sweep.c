/* The fast tier's loops over a block's threads. Each is inlined with constants for all that
 * describes the kernel. */
#include "devicelib/cpu_region.h"

#include <stdbool.h>
#include <stddef.h>

#define INLINE __attribute__((always_inline))

extern _Thread_local struct wc_cpu_thread *self __asm__("warpc.local.self");

uint32_t sweep(const struct wc_cpu_block *block, const void *in, void *out, wc_region *whole,
               uint32_t whole_lanes, wc_region *partial, uint32_t partial_lanes,
               uint32_t group_lanes, uint64_t slot_bytes,
               uint32_t flags) __asm__("warpc.cpu.sweep");
void become(struct wc_cpu_thread *thread, const struct wc_cpu_block *block, uint32_t x, uint32_t y,
            uint32_t z) __asm__("warpc.cpu.become");

static INLINE uint32_t first_lanes(uint32_t count)
{
    return count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

/* Runs a region for all live threads, and returns the barrier at which they wait, or 0 if they
 * have all returned. `whole` may be NULL; it takes only full masks. */
INLINE uint32_t sweep(const struct wc_cpu_block *block, const void *in, void *out, wc_region *whole,
                      uint32_t whole_lanes, wc_region *partial, uint32_t partial_lanes,
                      uint32_t group_lanes, uint64_t slot_bytes, uint32_t flags)
{
    const uint32_t height = block->size[1], all_rows = height * block->size[2];
    const uint32_t rows = flags & WC_SWEEP_LINEAR ? 1 : all_rows;
    const uint32_t width = flags & WC_SWEEP_LINEAR ? block->width * all_rows : block->width;
    const uint32_t pitch = (width + group_lanes - 1) & -group_lanes;
    /* Another region may take wider steps, so the first writes the masks of whole groups. */
    const uint32_t end = flags & WC_SWEEP_STARTS && flags & WC_SWEEP_CONTINUES ? pitch : width;
    uint8_t *live = block->state;
    char *row_state = (char *)block->state + WC_LIVE_MASK_BYTES;
    uint64_t stops = 0;
    uint32_t row = 0, y = 0, z = 0;
    do {
        size_t step = 0;
        do {
            const uint32_t x = step * whole_lanes, slot = x % group_lanes;
            char *group = row_state + ((x - slot) * slot_bytes);
            uint8_t *bits = live + (step * (whole_lanes / 8));
            uint32_t mask = 0;
            if (!(flags & WC_SWEEP_STARTS))
                __builtin_memcpy(&mask, bits, whole_lanes / 8);
            else if (__builtin_expect(x + whole_lanes <= width, 1))
                mask = first_lanes(whole_lanes);
            else if (x < width)
                mask = (1U << (width - x)) - 1;

            uint64_t result = WC_REGION_RETREATS;
            if (whole && __builtin_expect(mask == first_lanes(whole_lanes), 1))
                result = whole(block, x, y, z, mask, group, slot, in, out);
            if (result == WC_REGION_RETREATS) {
                result = 0;
                for (uint32_t lane = 0; lane < whole_lanes; lane += partial_lanes) {
                    const uint32_t part = mask >> lane & first_lanes(partial_lanes);
                    const uint64_t some =
                        part ? partial(block, x + lane, y, z, part, group, slot + lane, in, out)
                             : 0;
                    result |= (some & ~(uint64_t)UINT32_MAX) | (uint32_t)some << lane;
                }
            }
            if (flags & WC_SWEEP_CONTINUES) {
                mask = (uint32_t)result;
                __builtin_memcpy(bits, &mask, whole_lanes / 8);
                stops |= result;
            }
        } while (++step * whole_lanes < end);
        live += pitch / 8;
        row_state += pitch * slot_bytes;
        y = y + 1 == height ? 0 : y + 1;
        z += y == 0;
    } while (++row < rows);

    if (stops >> 32 & stops >> 48)
        block->services->fail(NULL, "the block's threads wait at different barriers");
    return stops >> 32 & 0xffff;
}

/* Prepares a call of the reference tier's code. */
INLINE void become(struct wc_cpu_thread *thread, const struct wc_cpu_block *block, uint32_t x,
                   uint32_t y, uint32_t z)
{
    uint32_t linear = (((z * block->size[1]) + y) * block->size[0]) + x;
    *thread = (struct wc_cpu_thread){block, {x, y, z}, linear % WC_CPU_WARP_LANES};
    self = thread;
}
