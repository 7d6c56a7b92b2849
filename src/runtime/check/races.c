/* Finds data races. Each unit of memory remembers one access, which is all that most ever need. For
 * those that nothing orders with it, there is room for the two of each kind whose threads lie
 * farthest apart: whichever barrier orders both before a later access also orders the others. */
#include "runtime/check/state.h"
#include "runtime/cpu/system.h"

#include <stdlib.h>

enum {
    WIDEST_UNIT_SHIFT = 3,
    RECORDS_A_PAGE = WC_PAGE_BYTES / sizeof(uint64_t),
    FREE_SPARE_PAGES = 64,
};

#define KIND(name) (1U << WC_##name)
#define WRITES (KIND(WRITE) | KIND(FIRST_WRITE) | KIND(VOLATILE_WRITE) | KIND(ATOMIC_WRITE))

/* For each kind, a bit for each earlier one that must be ordered before it. */
static const unsigned conflicts[WC_ACCESS_KINDS] = {
    [WC_WRITE] = (1U << WC_ACCESS_KINDS) - 1,
    [WC_READ] = WRITES,
    [WC_FIRST_WRITE] = KIND(WRITE) | KIND(READ) | KIND(VOLATILE_READ) | KIND(ATOMIC_READ),
    [WC_VOLATILE_WRITE] = KIND(WRITE) | KIND(READ) | KIND(VOLATILE_READ),
    [WC_VOLATILE_READ] = KIND(WRITE) | KIND(FIRST_WRITE) | KIND(VOLATILE_WRITE),
    [WC_ATOMIC_WRITE] = KIND(WRITE) | KIND(FIRST_WRITE) | KIND(READ),
    [WC_ATOMIC_READ] = KIND(WRITE) | KIND(FIRST_WRITE),
};

/* Order */

/* A shuffle or a vote waits for its lanes, but a compiler may move a plain write past it. */
static inline bool met_in_warp(uint64_t record, bool is_write)
{
    const uint32_t self = wc_checker.thread->index, other = wc_record_thread(record);
    const uint64_t time = wc_record_time(record);
    if (time >= wc_checker.warp_time || (self ^ other) >= WC_CPU_WARP_LANES)
        return false;
    if (is_write)
        return time < wc_checker.warp_barrier_times[self / WC_CPU_WARP_LANES];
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
    return time < wc_checker.block.time || wc_record_thread(record) == wc_checker.thread->index ||
           met_in_warp(record, wc_record_kind(record) == WC_WRITE);
}

static const char *suggest_remedy(const struct wc_checked_access *access, uint64_t record)
{
    const uint64_t time = wc_record_time(record);
    if (time >= wc_checker.block_time && met_in_warp(record, false))
        return "a shuffle or a vote does not order a write: add warpc_warp_barrier()";
    if (wc_release_covers(wc_checker.thread->knowledge.seen, record))
        return "a relaxed atomic read does not order what follows it: add warpc_fence() after it";
    if (wc_record_kind(record) == WC_FIRST_WRITE)
        return "until then nothing had written it";
    if (((1U << access->kind) | (1U << wc_record_kind(record))) ==
        (KIND(READ) | KIND(ATOMIC_WRITE)))
        return "if a stale value will do for a test, read it through a volatile pointer";
    return NULL;
}

/* Returns only if a stream or a release orders the record before the access. */
__attribute__((noinline)) static void require_order(const struct wc_checked_access *access,
                                                    uint64_t record)
{
    const struct wc_knowledge *knowledge = &wc_checker.thread->knowledge;
    const uint64_t time = wc_record_time(record);
    /* Another line might set another field, and then either store could undo the other. */
    if (access->repeats_bit_field && wc_record_kind(record) == WC_WRITE &&
        record % WC_CHECK_MAX_SITES == access->record % WC_CHECK_MAX_SITES)
        return;
    if (time < wc_checker.command->start_time) {
        if (!wc_command_precedes(time))
            wc_report_race(access, record, NULL);
        return;
    }
    const bool was_seen = knowledge->signal == access->address && time < knowledge->signal_time &&
                          wc_record_kind(record) > WC_READ;
    /* What bypasses a GPU's first cache needs no fence of its own to see what was released. */
    if (!was_seen && !wc_release_covers(knowledge->acquired, record) &&
        !(access->kind > WC_READ && wc_release_covers(knowledge->seen, record)))
        wc_report_race(access, record, suggest_remedy(access, record));
}

/* Planes */

static size_t unit_count(const struct wc_checked_object *object)
{
    return (object->size_bytes >> object->unit_shift) + 1;
}

static void drop_spares(struct wc_checked_object *object)
{
    for (unsigned plane = 1; plane < WC_PLANES; plane++) {
        free(object->planes[plane]);
        object->planes[plane] = NULL;
    }
    free(object->spare_pages);
    object->spare_pages = NULL;
    object->spare_mask = 0;
    object->spare_page_count = 0;
}

void wc_drop_records(struct wc_checked_object *object)
{
    drop_spares(object);
    free(object->planes[0]);
    object->planes[0] = NULL;
    object->kinds = 0;
}

/* That loses nothing if plain accesses are all that the object has had, and nothing can order two
 * blocks: what races with an ended block's spare record then races with the unit's first too. */
void wc_thin_records(void)
{
    if (wc_checker.crowded)
        drop_spares(wc_checker.crowded);
    wc_checker.crowded = NULL;
}

/* Only the pages that are written take memory. All planes get 8.25 bytes for each of the object's.
 */
static void count_spare_page(struct wc_checked_object *object, unsigned plane, size_t unit)
{
    if (!object->spare_pages)
        object->spare_pages =
            wc_check_calloc((object->size_bytes / RECORDS_A_PAGE) + 1, sizeof *object->spare_pages);
    uint16_t *planes = &object->spare_pages[unit / RECORDS_A_PAGE];
    if (*planes >> plane & 1)
        return;
    *planes |= (uint16_t)(1U << plane);
    const size_t quarters = 33 - (32 >> object->unit_shift);
    if (++object->spare_page_count >
        FREE_SPARE_PAGES + (object->size_bytes / WC_PAGE_BYTES * quarters / 4))
        wc_checker.crowded = object;
}

/* `which` is 0 or 1. */
static inline uint64_t *provide_spare(struct wc_checked_object *object, enum wc_access_kind kind,
                                      unsigned which, size_t unit)
{
    const unsigned plane = 1 + (2 * kind) + which;
    if (__builtin_expect(!object->planes[plane], 0)) {
        object->planes[plane] = wc_check_calloc(unit_count(object), sizeof(uint64_t));
        object->spare_mask |= (uint16_t)(1U << plane);
    }
    if (object->space != WC_SPACE_SHARED)
        count_spare_page(object, plane, unit);
    return &object->planes[plane][unit];
}

/* Units are as wide as all accesses so far allow. */
__attribute__((noinline)) static void narrow_units(struct wc_checked_object *object, unsigned shift)
{
    const unsigned split = object->unit_shift - shift;
    object->unit_shift = (uint8_t)shift;
    if (!object->planes[0]) {
        object->planes[0] = wc_check_calloc(unit_count(object), sizeof(uint64_t));
        return;
    }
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

/* For a record that does not make the unit's others needless. */
static inline void remember_beside(struct wc_checked_object *object, size_t unit, uint64_t record,
                                   uint64_t horizon)
{
    const enum wc_access_kind kind = wc_record_kind(record);
    uint64_t *first = &object->planes[0][unit];
    if (wc_record_time(*first) >= horizon && wc_record_kind(*first) != kind)
        first = provide_spare(object, kind, 0, unit);
    if (is_plainly_before(*first, horizon)) {
        *first = record;
        return;
    }
    /* Only a release can order an earlier block before anything in this launch. */
    const uint64_t time = wc_record_time(*first);
    const bool is_elsewhere = time < wc_checker.block_time;
    if (is_elsewhere && time >= wc_checker.command->start_time && !wc_checker.release_count)
        return;
    uint64_t *second = provide_spare(object, kind, 1, unit);
    if (is_elsewhere || distance(*first, record) >= distance(*first, *second) ||
        is_plainly_before(*second, horizon))
        *second = record;
}

/* Returns whether the record is known to be ordered before the access. */
static inline bool compare(const struct wc_checked_access *access, uint64_t record, unsigned kinds,
                           uint64_t horizon)
{
    if (!(kinds >> wc_record_kind(record) & 1))
        return access->kind == WC_WRITE && is_plainly_before(record, horizon);
    if (!is_plainly_before(record, horizon))
        require_order(access, record);
    return true;
}

static inline void check_unit(struct wc_checked_object *object, size_t unit,
                              const struct wc_checked_access *access, unsigned kinds)
{
    /* Shared memory is one block's, so nothing before its last barrier matters. */
    const uint64_t horizon =
        object->space == WC_SPACE_SHARED ? wc_checker.barrier_time : wc_checker.horizon;
    const uint64_t record = access->record | (uint64_t)access->kind << WC_KIND_SHIFT;
    const bool follows_first = compare(access, object->planes[0][unit], kinds, horizon);
    for (unsigned rest = object->spare_mask; rest; rest &= rest - 1) {
        const unsigned plane = (unsigned)__builtin_ctz(rest);
        if (!(kinds >> (plane - 1) / 2 & 1))
            continue;
        uint64_t *spare = &object->planes[plane][unit];
        if (*spare && compare(access, *spare, kinds, horizon) && access->kind == WC_WRITE)
            *spare = 0;
    }
    if (access->kind == WC_WRITE && follows_first)
        object->planes[0][unit] = record;
    else
        remember_beside(object, unit, record, horizon);
}

void wc_check_races(struct wc_checked_object *object, const struct wc_checked_access *access,
                    unsigned harmless_kinds)
{
    const size_t offset = (uintptr_t)access->address - (uintptr_t)object->start;
    const unsigned shift =
        (unsigned)__builtin_ctzl(offset | access->size_bytes | 1U << WIDEST_UNIT_SHIFT);
    if (!object->kinds || shift < object->unit_shift)
        narrow_units(object, shift);
    object->kinds |= (uint8_t)(1U << access->kind);
    const unsigned kinds = conflicts[access->kind] & ~harmless_kinds;
    const size_t end = (offset + access->size_bytes) >> object->unit_shift;
    for (size_t unit = offset >> object->unit_shift; unit < end; unit++)
        check_unit(object, unit, access, kinds);
}
