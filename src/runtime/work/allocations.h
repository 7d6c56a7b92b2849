/* Every range of memory that the vendors' APIs know, so that a wild or freed pointer is an error.
 */
#ifndef WC_RUNTIME_WORK_ALLOCATIONS_H
#define WC_RUNTIME_WORK_ALLOCATIONS_H

#include "runtime/work/objects.h"

/* The first two count as the device's memory, and the first four come from its back end. */
enum wc_origin {
    WC_ORIGIN_DEVICE,
    WC_ORIGIN_GRAPH,
    WC_ORIGIN_MANAGED,
    WC_ORIGIN_PINNED,
    WC_ORIGIN_REGISTERED, /* the program owns it */
    WC_ORIGIN_VARIABLE,   /* a module owns it */
    WC_ORIGIN_MAPPED,     /* a view of physical memory */
};

struct wc_allocation {
    struct wc_object object;
    uintptr_t start;
    size_t size_bytes;
    size_t held_bytes; /* what the back end gave, which is more if it is to be used again */
    enum wc_origin origin;
    struct wc_work_home *home;
    uintptr_t device_start; /* where kernels reach it; differs only for registered memory */
    int access;             /* as for mprotect() */
    unsigned host_flags;
    bool is_managed, syncs_copies;
    void *pool;                    /* a handle, or NULL */
    void *physical;                /* NULL unless it is mapped */
    size_t node_count;             /* that name a graph's memory */
    bool is_live;                  /* a graph has allocated it, and nothing has freed it since */
    void *allocating_graph;        /* a handle */
    struct wc_list freeing_graphs; /* handles */
    void *freeing_node; /* a handle, if that graph frees it and does not allocate it again */

    /* A pool keeps it for the next allocation, and to the program it is freed. */
    bool is_spare;
    void *freeing_stream; /* a handle */
    warpc_event freed;    /* owned; NULL before its first time as a spare */
};

/* NULL if the range overlaps a known one. */
struct wc_allocation *wc_record_allocation(struct wc_api_context *context, enum wc_origin origin,
                                           void *start, size_t size_bytes);
/* The one that holds all of the range, or any of it; else NULL. */
struct wc_allocation *wc_allocation_of(uintptr_t start, size_t size_bytes);
struct wc_allocation *wc_allocation_across(uintptr_t start, size_t size_bytes);
/* Whether the range lies in one allocation or in a run of mappings, which allow `access`. */
bool wc_is_accessible(uintptr_t start, size_t bytes, int access);

/* NULL if there is no memory. */
struct wc_allocation *wc_allocate(struct wc_api_context *context, enum wc_origin origin,
                                  size_t size_bytes);
/* Pins the program's memory. Destroying the allocation and draining undo that. */
warpc_status wc_register(struct wc_api_context *context, void *start, size_t size_bytes,
                         struct wc_allocation **allocation);
/* Queued work may go on using the memory. May let go of the lock. */
warpc_status wc_free_allocation(struct wc_allocation *allocation, bool waits);
/* Destroys a graph's memory if no node names it and the program does not have it. */
void wc_destroy_if_unused(struct wc_allocation *allocation);
/* Waits for the device without the lock, as must precede the end of what its work may use. Then
 * frees the memory of the allocations that were destroyed before. */
warpc_status wc_drain(void);
/* Whether so much memory waits to be freed that a drain is due. */
bool wc_has_retired_enough(void);
/* A drain that the program asked a vendor's API for. Pools keep only their release thresholds. */
warpc_status wc_synchronize(void);
/* A drain, after emptying the device's pools. For an allocation that has failed. */
warpc_status wc_reclaim(void);

/* warpc_set_heap_size(), whose wait is without the lock. */
warpc_status wc_set_api_heap_size(size_t size_bytes);

size_t wc_free_device_bytes(void);
void wc_count_device_bytes(ptrdiff_t change);

static inline bool wc_is_host_memory(const struct wc_allocation *allocation)
{
    return allocation->origin == WC_ORIGIN_PINNED || allocation->origin == WC_ORIGIN_REGISTERED;
}

#endif
