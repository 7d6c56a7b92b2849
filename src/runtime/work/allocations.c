/* The table of allocations, and the memory that waits to be freed. */
#include "runtime/work/allocations.h"

#include "runtime/core/streams.h"

#include <search.h>
#include <sys/mman.h>

enum { MAX_RETIRED_COUNT = 4096, RETIRED_SHARE = 16 };

static void *allocations; /* a tree, in which ranges that overlap are equal */
static size_t device_bytes;

/* Memory that the program has given up. A back end frees only after a wait for the device, so it
 * is kept until there is one anyway. */
static struct wc_list retired;
static size_t retired_bytes;

static int compare_ranges(const void *left, const void *right)
{
    const struct wc_allocation *a = left, *b = right;
    if (a->start < b->start)
        return b->start - a->start >= a->size_bytes ? -1 : 0;
    return a->start - b->start >= b->size_bytes;
}

struct wc_allocation *wc_allocation_across(uintptr_t start, size_t size_bytes)
{
    const struct wc_allocation key = {.start = start, .size_bytes = size_bytes};
    void **found = tfind(&key, &allocations, compare_ranges);
    return found ? *found : NULL;
}

/* Memory from <warpc.h> becomes known when it is first used, provided that its end will be too. */
static struct wc_allocation *adopt(uintptr_t address)
{
    static const enum wc_origin origins[] = {[WC_MEMORY_DEVICE] = WC_ORIGIN_DEVICE,
                                             [WC_MEMORY_PINNED] = WC_ORIGIN_PINNED,
                                             [WC_MEMORY_MANAGED] = WC_ORIGIN_MANAGED};
    const struct wc_backend *backend = wc_api_device->backend;
    void *start;
    size_t bytes;
    enum wc_memory_kind kind;
    if (!wc_sharing || !backend->find_allocation ||
        !backend->find_allocation((void *)address, &start, &bytes, &kind) ||
        wc_list_has(&retired, start))
        return NULL;
    return wc_record_allocation(NULL, origins[kind], start, bytes);
}

struct wc_allocation *wc_allocation_of(uintptr_t start, size_t size_bytes)
{
    struct wc_allocation *found = wc_allocation_across(start, 1);
    found = found ? found : adopt(start);
    return found && size_bytes <= found->size_bytes - (start - found->start) ? found : NULL;
}

bool wc_is_accessible(uintptr_t start, size_t bytes, int access)
{
    for (bool is_first = true;; is_first = false) {
        const struct wc_allocation *found = wc_allocation_of(start, 1);
        if (!found || (found->access & access) != access || (!is_first && !found->physical))
            return false;
        const size_t room = found->start + found->size_bytes - start;
        if (bytes <= room || !found->physical)
            return bytes <= room;
        start += room;
        bytes -= room;
    }
}

static void release(void *object)
{
    struct wc_allocation *allocation = object;
    tdelete(allocation, &allocations, compare_ranges);
    wc_list_clear(&allocation->freeing_graphs);
    struct wc_pool *pool = wc_object_find(allocation->pool, WC_KIND_pool);
    if (pool)
        pool->used_bytes -= allocation->size_bytes;
    if (allocation->origin <= WC_ORIGIN_GRAPH)
        device_bytes -= allocation->size_bytes;
    if (allocation->origin <= WC_ORIGIN_PINNED) {
        wc_list_add(&retired, (void *)allocation->start);
        retired_bytes += allocation->size_bytes;
    }
}

static warpc_status free_after_wait(struct wc_list *memory)
{
    warpc_status status = warpc_sync();
    WC_EACH_ITEM(void, start, *memory)
        warpc_free(start);
    wc_list_clear(memory);
    return status;
}

warpc_status wc_drain(void)
{
    struct wc_list memory = retired;
    retired = (struct wc_list){0};
    retired_bytes = 0;
    return WC_WITHOUT_LOCK(free_after_wait(&memory));
}

struct wc_allocation *wc_record_allocation(struct wc_api_context *context, enum wc_origin origin,
                                           void *start, size_t size_bytes)
{
    if (!size_bytes || wc_allocation_across((uintptr_t)start, size_bytes))
        return NULL;
    struct wc_allocation *allocation = WC_NEW(allocation, context, release);
    allocation->start = (uintptr_t)start;
    allocation->size_bytes = size_bytes;
    allocation->origin = origin;
    allocation->access = origin == WC_ORIGIN_MAPPED ? PROT_NONE : PROT_READ | PROT_WRITE;
    allocation->is_managed = origin == WC_ORIGIN_MANAGED;
    allocation->syncs_copies = origin == WC_ORIGIN_DEVICE;
    device_bytes += origin <= WC_ORIGIN_GRAPH ? size_bytes : 0;
    tsearch(allocation, &allocations, compare_ranges);
    return allocation;
}

/* The host counts only pages that were touched, so the free amount is reckoned here: it falls by
 * each allocation, as programs expect. */
size_t wc_free_device_bytes(void)
{
    static size_t budget_bytes;
    if (!budget_bytes &&
        (warpc_memory_available(&budget_bytes) || budget_bytes > wc_api_device->info.memory_bytes))
        budget_bytes = wc_api_device->info.memory_bytes;
    return budget_bytes > device_bytes ? budget_bytes - device_bytes : 0;
}

void wc_count_device_bytes(ptrdiff_t change)
{
    device_bytes += (size_t)change;
}

struct wc_allocation *wc_allocate(struct wc_api_context *context, enum wc_origin origin,
                                  size_t size_bytes)
{
    if (origin <= WC_ORIGIN_GRAPH && size_bytes > wc_free_device_bytes())
        return NULL;
    void *start = origin == WC_ORIGIN_PINNED    ? warpc_alloc_pinned(size_bytes)
                  : origin == WC_ORIGIN_MANAGED ? warpc_alloc_managed(size_bytes)
                                                : warpc_alloc(size_bytes);
    if (!start)
        return NULL;
    /* What overlaps has been freed already: while it was registered, or just as it was adopted. */
    struct wc_allocation *stale;
    while ((stale = wc_allocation_across((uintptr_t)start, size_bytes))) {
        const void *freed = (void *)stale->start;
        wc_object_destroy(stale);
        wc_list_remove(&retired, freed);
    }
    return wc_record_allocation(context, origin, start, size_bytes);
}

/* The checker can tell of a use after free only once the back end has had the memory back. */
static bool has_retired_enough(void)
{
    return wc_checking || retired.count > MAX_RETIRED_COUNT ||
           retired_bytes > wc_api_device->info.memory_bytes / RETIRED_SHARE;
}

void wc_destroy_if_unused(struct wc_allocation *allocation)
{
    if (!allocation->node_count && !allocation->is_live)
        wc_object_destroy(allocation);
}

warpc_status wc_free_allocation(struct wc_allocation *allocation, bool waits)
{
    WC_DEMAND(allocation->origin != WC_ORIGIN_GRAPH || allocation->is_live, INVALID_VALUE,
              "no launch of a graph has allocated the memory");
    allocation->is_live = false;
    wc_destroy_if_unused(allocation);
    return waits || has_retired_enough() ? wc_drain() : WARPC_SUCCESS;
}
