/* Finds data races. Each unit of memory remembers its last plain write, and of each other kind of
 * access the two whose threads lie farthest apart: whichever barrier or warp operation orders both
 * of those before a later access also orders the ones that were dropped. */
#include "runtime/check/state.h"

#include <stdlib.h>

enum { WIDEST_UNIT_SHIFT = 3 };

/* For a kind other than WC_WRITE, the second plane follows the first. */
static unsigned first_plane(enum wc_access_kind kind)
{
    return kind == WC_WRITE ? 0 : (2 * kind) - 1;
}

static enum wc_access_kind kind_in(unsigned plane)
{
    return (plane + 1) / 2;
}

/* For each kind, a bit for each plane that it conflicts with. */
static const unsigned conflicts[WC_ACCESS_KINDS] = {
    [WC_WRITE] = (1U << WC_PLANES) - 1,
    [WC_READ] = 1U | (3U << ((2 * WC_ATOMIC_WRITE) - 1)),
    [WC_ATOMIC_WRITE] = 1U | (3U << ((2 * WC_READ) - 1)),
    [WC_ATOMIC_READ] = 1U,
};

/* Order */

static inline bool met_in_warp(uint32_t other, uint64_t time)
{
    const uint32_t self = wc_checker.thread->index;
    if (time >= wc_checker.warp_time || (self ^ other) >= WC_CPU_WARP_LANES)
        return false;
    const struct wc_group *groups = wc_checker.warps[self / WC_CPU_WARP_LANES];
    const unsigned levels_up = 32 - (unsigned)__builtin_clz(self ^ other);
    for (uint32_t i = (WC_CPU_WARP_LANES + (self % WC_CPU_WARP_LANES)) >> levels_up; i; i /= 2)
        if (time < groups[i].time)
            return true;
    return false;
}

/* Before the present by the program's order, a barrier or a warp operation; or before the horizon,
 * as an empty record is. */
static inline bool is_plainly_before(uint64_t record, uint64_t horizon)
{
    const uint64_t time = wc_record_time(record);
    if (time < wc_checker.block_time)
        return time < horizon;
    const uint32_t other = wc_record_thread(record);
    return time < wc_checker.block.time || other == wc_checker.thread->index ||
           met_in_warp(other, time);
}

__attribute__((noinline)) static bool is_otherwise_before(uint64_t record)
{
    const uint64_t time = wc_record_time(record);
    return time < wc_checker.command->start_time ? wc_command_precedes(time)
                                                 : wc_has_acquired(record);
}

/* Planes */

static size_t unit_count(const struct wc_object *object)
{
    return (object->size_bytes >> object->unit_shift) + 1;
}

static inline uint64_t *provide_plane(struct wc_object *object, unsigned plane)
{
    if (__builtin_expect(!object->planes[plane], 0)) {
        object->planes[plane] = wc_check_calloc(unit_count(object), sizeof(uint64_t));
        object->plane_mask |= 1U << plane;
    }
    return object->planes[plane];
}

void wc_drop_records(struct wc_object *object)
{
    for (unsigned plane = 0; plane < WC_PLANES; plane++) {
        free(object->planes[plane]);
        object->planes[plane] = NULL;
    }
    object->plane_mask = 0;
}

/* Units are as wide as all accesses so far allow. */
__attribute__((noinline)) static void narrow_units(struct wc_object *object, unsigned shift)
{
    const unsigned split = object->unit_shift - shift;
    object->unit_shift = (uint8_t)shift;
    for (unsigned plane = 0; plane < WC_PLANES; plane++) {
        uint64_t *wide = object->planes[plane];
        if (!wide)
            continue;
        uint64_t *narrow = wc_check_calloc(unit_count(object), sizeof *narrow);
        for (size_t unit = 0; unit < unit_count(object); unit++)
            if (wide[unit >> split])
                narrow[unit] = wide[unit >> split];
        free(wide);
        object->planes[plane] = narrow;
    }
}

/* Accesses */

/* Where the first is by this block. Greater is farther. */
static uint32_t distance(uint64_t first, uint64_t second)
{
    return wc_record_thread(first) ^ wc_record_thread(second);
}

static inline void remember_beside(struct wc_object *object, unsigned plane, size_t unit,
                                   uint64_t record, uint64_t horizon)
{
    uint64_t *first = &provide_plane(object, plane)[unit];
    if (is_plainly_before(*first, horizon)) {
        *first = record;
        return;
    }
    /* Only a release can order an earlier block before anything in this launch. */
    const uint64_t time = wc_record_time(*first);
    const bool is_elsewhere = time < wc_checker.block_time;
    if (is_elsewhere && time >= wc_checker.command->start_time && !wc_checker.release_count)
        return;
    uint64_t *second = &provide_plane(object, plane + 1)[unit];
    if (is_elsewhere || distance(*first, record) >= distance(*first, *second) ||
        is_plainly_before(*second, horizon))
        *second = record;
}

static inline void check_unit(struct wc_object *object, size_t unit,
                              const struct wc_checked_access *access, bool changes_nothing)
{
    const uint64_t horizon =
        object->space == WC_SPACE_SHARED ? wc_checker.block_time : wc_checker.horizon;
    for (unsigned rest = object->plane_mask & conflicts[access->kind]; rest; rest &= rest - 1) {
        const unsigned plane = (unsigned)__builtin_ctz(rest);
        uint64_t *record = &object->planes[plane][unit];
        if (!is_plainly_before(*record, horizon) && !(changes_nothing && plane == 0) &&
            !is_otherwise_before(*record))
            wc_report_race(access, kind_in(plane), *record);
        if (access->kind == WC_WRITE && *record)
            *record = 0;
    }
    if (access->kind == WC_WRITE)
        provide_plane(object, 0)[unit] = access->record;
    else
        remember_beside(object, first_plane(access->kind), unit, access->record, horizon);
}

void wc_check_races(struct wc_object *object, const struct wc_checked_access *access,
                    bool changes_nothing)
{
    const size_t offset = (uintptr_t)access->address - (uintptr_t)object->start;
    const unsigned shift =
        (unsigned)__builtin_ctzl(offset | access->size_bytes | 1U << WIDEST_UNIT_SHIFT);
    if (!object->plane_mask)
        object->unit_shift = (uint8_t)shift;
    else if (shift < object->unit_shift)
        narrow_units(object, shift);
    const size_t end = (offset + access->size_bytes) >> object->unit_shift;
    for (size_t unit = offset >> object->unit_shift; unit < end; unit++)
        check_unit(object, unit, access, changes_nothing);
}
