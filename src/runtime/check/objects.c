/* Allocations, and which of an object's bytes have been written.
 *
 * Allocations lie far apart in a stretch of addresses that all fault, so an index out of bounds
 * still names its allocation. Addresses are not used again until all others have been. */
#include "abi/kernel_heap.h"
#include "runtime/check/state.h"
#include "runtime/core/thread.h"
#include "runtime/cpu/faults.h"
#include "runtime/cpu/kernel_heap.h"
#include "runtime/os/lock.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    GRANULE_SHIFT = 22,
    MOST_GRANULES = 1 << 22, /* 16 TiB */
    SMALL_HEAP_BYTES = 1 << 16,
    MARGIN_SHARE = 1 << 13, /* of the granules ahead: early allocations get 2 GiB on each side */
};

static struct {
    char *start;
    size_t granule_count, next_granule;
    struct wc_checked_object **owners; /* of each granule */
    uint64_t allocation_count;
} arena;

WC_DEFINE_LOCK(arena_lock, (void)0)

void *wc_check_calloc(size_t count, size_t size_bytes)
{
    void *memory = calloc(count ? count : 1, size_bytes);
    if (!memory)
        wc_abort("--check is out of memory");
    return memory;
}

void *wc_check_grow(void *array, size_t count, size_t *capacity, size_t size_bytes)
{
    if (count < *capacity)
        return array;
    *capacity = (2 * count) + 4;
    array = reallocarray(array, *capacity, size_bytes);
    if (!array)
        wc_abort("--check is out of memory");
    return array;
}

/* Allocations */

static void *map(void *address, size_t size_bytes, int protection)
{
    void *start =
        mmap(address, size_bytes, protection,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* As much as the process's limits allow. */
static bool reserve_arena(void)
{
    for (size_t count = MOST_GRANULES; count && !arena.start; count /= 4) {
        arena.start = map(NULL, count << GRANULE_SHIFT, PROT_NONE);
        if (arena.start) {
            arena.owners = (struct wc_checked_object **)wc_check_calloc(count, sizeof(void *));
            __atomic_store_n(&arena.granule_count, count, __ATOMIC_RELEASE);
        }
    }
    return arena.start;
}

struct wc_checked_object *wc_allocation_at(const void *address)
{
    size_t count = __atomic_load_n(&arena.granule_count, __ATOMIC_ACQUIRE);
    size_t granule = ((uintptr_t)address - (uintptr_t)arena.start) >> GRANULE_SHIFT;
    return granule < count ? arena.owners[granule] : NULL;
}

bool wc_is_in_arena(const void *address)
{
    return ((uintptr_t)address - (uintptr_t)arena.start) >> GRANULE_SHIFT <
           __atomic_load_n(&arena.granule_count, __ATOMIC_ACQUIRE);
}

/* Finds free granules in a row, and leaves next_granule after them. */
static bool find_granules(size_t count)
{
    size_t found = 0;
    for (size_t tried = 0; found < count && tried < arena.granule_count + count; tried++) {
        if (arena.next_granule == arena.granule_count)
            found = arena.next_granule = 0;
        const struct wc_checked_object *owner = arena.owners[arena.next_granule++];
        found = owner && !owner->is_freed ? 0 : found + 1;
    }
    return found == count;
}

/* A freed object goes with the last of its granules. */
static void take_granule(size_t granule, struct wc_checked_object *object)
{
    struct wc_checked_object *old = arena.owners[granule];
    arena.owners[granule] = object;
    if (old && --old->granule_count == 0)
        free(old);
}

static bool place(struct wc_checked_object *object)
{
    WC_HOLD(&arena_lock);
    if (!reserve_arena())
        return false;
    /* Kernels make many small allocations, so theirs have half a granule on each side. */
    const size_t granules = 1 + ((arena.granule_count - arena.next_granule) / MARGIN_SHARE);
    const size_t margin_bytes =
        object->space == WC_SPACE_HEAP ? 1 << (GRANULE_SHIFT - 1) : granules << GRANULE_SHIFT;
    const size_t count = ((object->size_bytes + (2 * margin_bytes)) >> GRANULE_SHIFT) +
                         (object->space != WC_SPACE_HEAP || object->size_bytes > SMALL_HEAP_BYTES);
    if (!find_granules(count))
        return false;
    size_t first = arena.next_granule - count;
    object->start = arena.start + (first << GRANULE_SHIFT) + margin_bytes;
    object->number = ++arena.allocation_count;
    object->granule_count = count;
    for (size_t granule = first; granule < arena.next_granule; granule++)
        take_granule(granule, object);
    return true;
}

static void release(struct wc_checked_object *object)
{
    if (object->data == object->start)
        map(object->start, object->size_bytes, PROT_NONE);
    wc_heap_free(&object->storage);
    wc_drop_records(object);
    free(object->written);
    object->written = NULL;
    WC_HOLD(&arena_lock);
    object->is_freed = true;
}

/* What the host may touch needs a mapping at its own address. Its storage then only stands for it
 * in the count of the memory that is taken. */
warpc_status wc_check_alloc(enum wc_memory_kind kind, size_t size_bytes, void **start)
{
    static const enum wc_space spaces[] = {[WC_MEMORY_DEVICE] = WC_SPACE_DEVICE,
                                           [WC_MEMORY_PINNED] = WC_SPACE_PINNED,
                                           [WC_MEMORY_MANAGED] = WC_SPACE_MANAGED};
    struct wc_heap_block storage;
    WC_TRY(wc_heap_alloc(size_bytes, &storage));
    wc_cpu_catch_faults();
    struct wc_checked_object *object = wc_check_calloc(1, sizeof *object);
    *object = (struct wc_checked_object){
        .storage = storage, .size_bytes = size_bytes, .space = spaces[kind]};
    if (!place(object)) {
        wc_heap_free(&storage);
        free(object);
        return wc_out_of_host_memory();
    }
    *start = object->start;
    /* The host's writes are not seen, so what it can reach counts as written. */
    if (kind == WC_MEMORY_DEVICE)
        wc_set_unwritten(object);
    object->data =
        kind == WC_MEMORY_DEVICE ? storage.start : map(*start, size_bytes, PROT_READ | PROT_WRITE);
    object->listed =
        (struct wc_heap_block){.start = object->start, .size_bytes = size_bytes, .kind = kind};
    if (object->data && wc_cpu_remember(&object->listed))
        return WARPC_SUCCESS;
    release(object);
    return wc_out_of_host_memory();
}

bool wc_check_free(void *start)
{
    if (!wc_cpu_forget(start)) {
        wc_check_stray_free(start);
        return false;
    }
    wc_check_order(NULL, NULL);
    if (!wc_cpu_wait(wc_cpu_end_of(0)))
        release(wc_allocation_at(start));
    return true;
}

/* Of the heap's units, as the CPU would count them. */
static uint64_t taken_units;

void *wc_check_kernel_malloc(uint64_t size_bytes)
{
    const uint64_t units = wc_heap_units_for(size_bytes);
    if (units > (wc_cpu_fix_heap_size() / WC_HEAP_UNIT_BYTES) - taken_units)
        return NULL;
    struct wc_checked_object *object = wc_check_calloc(1, sizeof *object);
    *object = (struct wc_checked_object){.size_bytes = size_bytes, .space = WC_SPACE_HEAP};
    if (!place(object))
        wc_abort("--check has no addresses left for kernels' allocations");
    object->data = wc_check_calloc(size_bytes, 1);
    wc_set_unwritten(object);
    taken_units += units;
    return object->start;
}

void wc_check_kernel_free(struct wc_checked_object *object)
{
    taken_units -= wc_heap_units_for(object->size_bytes);
    if (wc_checker.crowded == object)
        wc_checker.crowded = NULL;
    free(object->data);
    object->data = NULL;
    release(object);
}

/* Written bytes */

void wc_set_unwritten(struct wc_checked_object *object)
{
    free(object->written);
    object->written = wc_check_calloc((object->size_bytes / 8) + 1, 1);
    object->alignment = 0;
}

/* The bits of the byte of the map that has `offset`, as far as `end`. */
static uint8_t bits_within(size_t offset, size_t end)
{
    size_t count = end - offset < 8 ? end - offset : 8;
    return (uint8_t)(((1U << count) - 1) << offset % 8);
}

void wc_set_written(struct wc_checked_object *object, size_t offset, size_t size_bytes)
{
    if (size_bytes == object->size_bytes) {
        free(object->written);
        object->written = NULL;
    }
    if (!object->written)
        return;
    for (size_t end = offset + size_bytes; offset < end; offset = (offset | 7) + 1)
        object->written[offset / 8] |= bits_within(offset, end);
}

bool wc_is_any_written(const struct wc_checked_object *object, size_t offset, size_t size_bytes)
{
    if (!object->written)
        return true;
    for (size_t end = offset + size_bytes; offset < end; offset = (offset | 7) + 1)
        if (object->written[offset / 8] & bits_within(offset, end))
            return true;
    return false;
}

uint64_t wc_gaps(const struct wc_checked_object *object, size_t offset, size_t size_bytes)
{
    uint64_t gaps = 0;
    const size_t start = offset, end = offset + (size_bytes < 64 ? size_bytes : 64);
    for (; object->written && offset < end; offset = (offset | 7) + 1)
        gaps |= (uint64_t)((~object->written[offset / 8] & bits_within(offset, end)) >> offset % 8)
                << (offset - start);
    return gaps;
}

/* Padding follows a member that starts on a boundary of the struct's alignment, or of a lesser. */
bool wc_may_be_padding(const struct wc_checked_object *object, size_t offset)
{
    for (size_t alignment = 2; alignment <= object->alignment; alignment *= 2)
        if (wc_is_any_written(object, offset & -alignment, 1))
            return true;
    return false;
}

void wc_copy_written(struct wc_checked_object *to, size_t to_offset,
                     const struct wc_checked_object *from, size_t from_offset, size_t size_bytes)
{
    if (!from || !from->written) {
        wc_set_written(to, to_offset, size_bytes);
        return;
    }
    if (to->alignment < from->alignment)
        to->alignment = from->alignment;
    for (size_t done = 0; to->written && done < size_bytes; done += 64) {
        const size_t count = size_bytes - done < 64 ? size_bytes - done : 64;
        const uint64_t gaps = wc_gaps(from, from_offset + done, count);
        if (!gaps)
            wc_set_written(to, to_offset + done, count);
        for (size_t i = 0; gaps && i < count; i++)
            if (!(gaps >> i & 1))
                wc_set_written(to, to_offset + done + i, 1);
    }
}
