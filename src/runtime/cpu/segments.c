/* Linux promises any amount of memory, and kills the process that touches too much of it. So the
 * pages of segments that nothing has touched yet are counted here as taken. */
#include "runtime/cpu/segments.h"

#include "runtime/core/thread.h"
#include "runtime/cpu/extents.h"
#include "runtime/cpu/machine.h"
#include "runtime/cpu/system.h"
#include "runtime/os/limits.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <utlist.h>

/* An index of 32 bits into elements of 16 bytes stays within this of its array. */
static const size_t margin_bytes = 64UL << 30, reserved_bytes = 256UL << 30;

enum {
    MAX_SPARE_BYTES = 64 << 20, /* of closed segments, which keep their pages for the next */
    HEADROOM_BYTES = 4 << 20,   /* for threads' stacks and the like */
    PAGE_TABLE_SHARE = 256,
};

/* Addresses that fault, but for the segments in them. */
struct address_reserve {
    void *start;
    size_t size_bytes;
};

static struct wc_extent_pool addresses;
static struct wc_segment *open_segments, *spare_segments;
static size_t spare_bytes;
static size_t untouched_bytes; /* or fewer, since they are counted only when it matters */

/* Addresses */

static void *map_nothing(void *start, size_t size_bytes)
{
    assert(size_bytes);
    void *mapped = mmap(start, size_bytes, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | (start ? MAP_FIXED : 0), -1, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

static void release(struct address_reserve *reservation)
{
    if (reservation && reservation->start)
        munmap(reservation->start, reservation->size_bytes);
    free(reservation);
}

static bool reserve(size_t size_bytes, size_t margin)
{
    struct address_reserve *reservation = malloc(sizeof *reservation);
    if (!reservation)
        return false;
    reservation->size_bytes = size_bytes + (2 * margin);
    reservation->start = map_nothing(NULL, reservation->size_bytes);
    uintptr_t start = ((uintptr_t)reservation->start + margin) & -(uintptr_t)WC_HUGE_PAGE_BYTES;
    if (reservation->start && wc_extents_add(&addresses, (char *)start, size_bytes, reservation))
        return true;
    release(reservation);
    return false;
}

/* Under a limit on its addresses, such as `ulimit -v`, the program needs them for itself. */
static bool reserve_more(size_t size_bytes)
{
    struct rlimit limit;
    return (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY &&
            reserve(MAX(size_bytes, reserved_bytes), margin_bytes)) ||
           reserve(size_bytes, WC_HUGE_PAGE_BYTES);
}

static void unmap(struct wc_segment *segment)
{
    if (segment->place) {
        map_nothing(segment->start, segment->size_bytes);
        release(wc_extents_give_back(&addresses, segment->place));
    }
    free(segment);
}

static struct wc_segment *map(size_t size_bytes, bool has_huge_pages)
{
    const size_t guarded_bytes = wc_round_up(size_bytes + WC_PAGE_BYTES, WC_HUGE_PAGE_BYTES);
    struct wc_segment *segment = calloc(1, sizeof *segment);
    if (!segment)
        return NULL;
    segment->place = wc_extents_take(&addresses, guarded_bytes, 1);
    if (!segment->place && reserve_more(guarded_bytes))
        segment->place = wc_extents_take(&addresses, guarded_bytes, 1);
    segment->start = segment->place ? segment->place->start : NULL;
    segment->size_bytes = size_bytes;
    segment->has_huge_pages = has_huge_pages;
    if (!segment->start || mprotect(segment->start, size_bytes, PROT_READ | PROT_WRITE) != 0) {
        unmap(segment);
        return NULL;
    }
    if (has_huge_pages)
        madvise(segment->start, size_bytes, MADV_HUGEPAGE);
    return segment;
}

/* Spares */

static void remove_spare(struct wc_segment *segment)
{
    DL_DELETE(spare_segments, segment);
    spare_bytes -= segment->size_bytes;
}

static struct wc_segment *take_spare(size_t size_bytes, bool has_huge_pages)
{
    for (struct wc_segment *segment = spare_segments; segment; segment = segment->next)
        if (segment->has_huge_pages == has_huge_pages && segment->size_bytes >= size_bytes &&
            segment->size_bytes - size_bytes <= size_bytes / 2) {
            remove_spare(segment);
            return segment;
        }
    return NULL;
}

/* The oldest go first. */
static void limit_spares(size_t size_bytes)
{
    while (spare_segments && spare_bytes > size_bytes) {
        struct wc_segment *oldest = spare_segments;
        remove_spare(oldest);
        unmap(oldest);
    }
}

/* Room */

static size_t count_untouched_bytes(const struct wc_segment *segment)
{
    unsigned char resident[4096];
    const size_t pages = segment->size_bytes / WC_PAGE_BYTES;
    size_t touched = 0;
    for (size_t first = 0; first < pages; first += sizeof resident) {
        const size_t count = MIN(pages - first, sizeof resident);
        if (mincore(segment->start + (first * WC_PAGE_BYTES), count * WC_PAGE_BYTES, resident) == 0)
            for (size_t i = 0; i < count; i++)
                touched += resident[i] & 1;
    }
    return (pages - touched) * WC_PAGE_BYTES;
}

static void recount(void)
{
    limit_spares(0);
    untouched_bytes = 0;
    for (const struct wc_segment *segment = open_segments; segment; segment = segment->next)
        untouched_bytes += count_untouched_bytes(segment);
}

static size_t room_bytes(size_t headroom_bytes)
{
    const size_t available = wc_available_host_memory_bytes();
    const size_t taken = untouched_bytes + (available / PAGE_TABLE_SHARE) + headroom_bytes;
    return available > taken ? available - taken : 0;
}

/* The larger headroom lets a program allocate all that it is told of. */
size_t wc_segments_available_bytes(void)
{
    recount();
    return room_bytes(2UL * HEADROOM_BYTES);
}

static warpc_status make_room(size_t size_bytes)
{
    if (size_bytes <= room_bytes(HEADROOM_BYTES))
        return WARPC_SUCCESS;
    recount();
    const size_t room = room_bytes(HEADROOM_BYTES);
    if (size_bytes <= room)
        return WARPC_SUCCESS;
    return wc_error(WARPC_ERROR_OUT_OF_MEMORY,
                    "out of memory: %zu bytes are left of the %zu that this process may use", room,
                    wc_host_memory_bytes());
}

warpc_status wc_segment_open(size_t size_bytes, bool has_huge_pages, struct wc_segment **segment)
{
    *segment = take_spare(size_bytes, has_huge_pages);
    if (!*segment) {
        WC_TRY(make_room(size_bytes));
        size_bytes = wc_round_up(size_bytes, WC_PAGE_BYTES);
        *segment = map(size_bytes, has_huge_pages);
        if (!*segment) {
            limit_spares(0);
            *segment = map(size_bytes, has_huge_pages);
        }
        if (!*segment)
            return wc_error(WARPC_ERROR_OUT_OF_MEMORY,
                            "out of memory: the system refuses to map it");
        untouched_bytes += size_bytes;
    }
    DL_PREPEND(open_segments, *segment);
    return WARPC_SUCCESS;
}

void wc_segment_close(struct wc_segment *segment)
{
    DL_DELETE(open_segments, segment);
    if (segment->size_bytes > MAX_SPARE_BYTES) {
        unmap(segment);
        return;
    }
    DL_APPEND(spare_segments, segment);
    spare_bytes += segment->size_bytes;
    limit_spares(MAX_SPARE_BYTES);
}
