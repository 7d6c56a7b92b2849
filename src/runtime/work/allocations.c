/* The table of allocations, and the memory that waits to be freed. */
#include "runtime/work/allocations.h"

#include "runtime/core/streams.h"
#include "runtime/work/pools.h"

#include <search.h>
#include <sys/mman.h>

enum { MAX_RETIRED_COUNT = 4096, RETIRED_SHARE = 16 };

static void *allocations; /* a tree, in which ranges that overlap are equal */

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
                                             [WC_MEMORY_MANAGED] = WC_ORIGIN_MANAGED,
                                             [WC_MEMORY_REGISTERED] = WC_ORIGIN_REGISTERED};
    const struct wc_work_home *home = wc_home();
    const struct wc_backend *backend = home->device->backend;
    void *start;
    size_t bytes;
    enum wc_memory_kind kind;
    if (!wc_sharing || !backend->find_allocation ||
        !backend->find_allocation((void *)address, &start, &bytes, &kind) ||
        wc_list_has(&home->retired, start) || wc_list_has(&home->unregistered, start))
        return NULL;
    return wc_record_allocation(NULL, origins[kind], start, bytes);
}

struct wc_allocation *wc_allocation_of(uintptr_t start, size_t size_bytes)
{
    struct wc_allocation *found = wc_allocation_across(start, 1);
    found = found ? found : adopt(start);
    if (!found || found->is_spare || found->home->device->backend != wc_self.device->backend)
        return NULL;
    return size_bytes <= found->size_bytes - (start - found->start) ? found : NULL;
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
    struct wc_work_home *home = allocation->home;
    tdelete(allocation, &allocations, compare_ranges);
    wc_list_clear(&allocation->freeing_graphs);
    wc_leave_pool(allocation);
    if (allocation->origin == WC_ORIGIN_GRAPH)
        home->graph_bytes -= allocation->held_bytes;
    if (allocation->origin <= WC_ORIGIN_GRAPH)
        home->device_bytes -= allocation->held_bytes;
    if (allocation->origin == WC_ORIGIN_REGISTERED)
        wc_list_add(&home->unregistered, (void *)allocation->start);
    if (allocation->origin <= WC_ORIGIN_PINNED) {
        wc_list_add(&home->retired, (void *)allocation->start);
        home->retired_bytes += allocation->held_bytes;
    }
}

static warpc_status free_after_wait(struct wc_list *memory, struct wc_list *registered)
{
    warpc_status status = warpc_sync();
    WC_EACH_ITEM(void, start, *memory)
        warpc_free(start);
    WC_EACH_ITEM(void, start, *registered)
        status = status ? status : warpc_unregister(start);
    wc_list_clear(memory);
    wc_list_clear(registered);
    return status;
}

warpc_status wc_drain(void)
{
    struct wc_work_home *home = wc_home();
    struct wc_list memory = home->retired, registered = home->unregistered;
    home->retired = home->unregistered = (struct wc_list){0};
    home->retired_bytes = 0;
    return WC_WITHOUT_LOCK(free_after_wait(&memory, &registered));
}

warpc_status wc_synchronize(void)
{
    WC_EACH_ITEM(struct wc_pool, pool, wc_home()->pools)
        wc_trim_pool(pool, pool->release_threshold);
    return wc_drain();
}

warpc_status wc_reclaim(void)
{
    WC_EACH_ITEM(struct wc_pool, pool, wc_home()->pools)
        wc_trim_pool(pool, 0);
    return wc_drain();
}

struct wc_allocation *wc_record_allocation(struct wc_api_context *context, enum wc_origin origin,
                                           void *start, size_t size_bytes)
{
    if (!size_bytes || wc_allocation_across((uintptr_t)start, size_bytes))
        return NULL;
    struct wc_allocation *allocation = WC_NEW(allocation, context, release);
    struct wc_work_home *home = allocation->home = wc_home();
    allocation->start = allocation->device_start = (uintptr_t)start;
    allocation->size_bytes = allocation->held_bytes = size_bytes;
    allocation->origin = origin;
    allocation->access = origin == WC_ORIGIN_MAPPED ? PROT_NONE : PROT_READ | PROT_WRITE;
    allocation->is_managed = origin == WC_ORIGIN_MANAGED;
    allocation->syncs_copies = origin == WC_ORIGIN_DEVICE;
    home->device_bytes += origin <= WC_ORIGIN_GRAPH ? size_bytes : 0;
    home->graph_bytes += origin == WC_ORIGIN_GRAPH ? size_bytes : 0;
    if (home->graph_bytes > home->most_graph_bytes)
        home->most_graph_bytes = home->graph_bytes;
    tsearch(allocation, &allocations, compare_ranges);
    return allocation;
}

/* The host counts only pages that were touched, so the free amount is reckoned here: it falls by
 * each allocation, as programs expect. */
warpc_status wc_set_api_heap_size(size_t size_bytes)
{
    WC_TRY(wc_drain());
    return warpc_set_heap_size(size_bytes);
}

size_t wc_free_device_bytes(void)
{
    struct wc_work_home *home = wc_home();
    const size_t total_bytes = home->device->info.memory_bytes;
    if (!home->budget_bytes &&
        (warpc_memory_available(&home->budget_bytes) || home->budget_bytes > total_bytes))
        home->budget_bytes = total_bytes;
    return home->budget_bytes > home->device_bytes ? home->budget_bytes - home->device_bytes : 0;
}

void wc_count_device_bytes(ptrdiff_t change)
{
    wc_home()->device_bytes += (size_t)change;
}

struct wc_allocation *wc_allocate(struct wc_api_context *context, enum wc_origin origin,
                                  size_t size_bytes)
{
    /* Only the vendors' APIs report that reckoning, so only they are held to it. */
    if (origin <= WC_ORIGIN_GRAPH && wc_self.device == wc_api_device &&
        size_bytes > wc_free_device_bytes())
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
        struct wc_work_home *home = stale->home;
        wc_object_destroy(stale);
        wc_list_remove(&home->retired, freed);
        wc_list_remove(&home->unregistered, freed);
    }
    return wc_record_allocation(context, origin, start, size_bytes);
}

warpc_status wc_register(struct wc_api_context *context, void *start, size_t size_bytes,
                         struct wc_allocation **allocation)
{
    const struct wc_allocation *known = wc_allocation_across((uintptr_t)start, size_bytes);
    WC_DEMAND(!known || known->origin == WC_ORIGIN_REGISTERED, INVALID_VALUE,
              "the memory is the device's");
    WC_DEMAND(!known, ALREADY_REGISTERED, "the memory is registered already");
    void *address = warpc_register(start, size_bytes);
    if (!address)
        return wc_last_cause() == WC_CAUSE_OUT_OF_MEMORY ? WARPC_ERROR_OUT_OF_MEMORY
                                                         : WARPC_ERROR_INVALID;
    *allocation = wc_record_allocation(context, WC_ORIGIN_REGISTERED, start, size_bytes);
    (*allocation)->device_start = (uintptr_t)address;
    return WARPC_SUCCESS;
}

/* The checker can tell of a use after free only once the back end has had the memory back. */
bool wc_has_retired_enough(void)
{
    const struct wc_work_home *home = wc_home();
    return wc_checking || home->retired.count > MAX_RETIRED_COUNT ||
           home->retired_bytes > home->device->info.memory_bytes / RETIRED_SHARE;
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
    return waits || wc_has_retired_enough() ? wc_drain() : WARPC_SUCCESS;
}
