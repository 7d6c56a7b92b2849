/* Every range of memory that the driver knows, so that a wild or freed pointer is an error. */
#ifndef WC_DROPIN_MEMORY_H
#define WC_DROPIN_MEMORY_H

#include "dropin/cuda/core/driver.h"

#include <stddef.h>

/* cuMemFree() takes the first three, and the first two count as the device's. The first four
 * come from the runtime. */
enum wc_origin {
    WC_ORIGIN_DEVICE,
    WC_ORIGIN_GRAPH,
    WC_ORIGIN_MANAGED,
    WC_ORIGIN_PINNED,
    WC_ORIGIN_REGISTERED, /* the program owns it */
    WC_ORIGIN_VARIABLE,   /* a module owns it */
    WC_ORIGIN_MAPPED,     /* a view of physical memory */
};

struct wc_cu_allocation {
    struct wc_object object;
    CUdeviceptr start;
    size_t size_bytes;
    enum wc_origin origin;
    unsigned host_flags;
    bool is_managed, syncs_copies;
    CUmemoryPool pool;
    size_t node_count;               /* that name a graph's memory */
    bool is_live;                    /* a graph has allocated it, and nothing has freed it since */
    struct wc_cu_physical *physical; /* NULL unless it is mapped */
    CUmemAccess_flags access;        /* of a mapping */
};

/* NULL if the range overlaps a known one. */
struct wc_cu_allocation *wc_record_allocation(struct wc_cu_context *context, enum wc_origin origin,
                                              void *start, size_t size_bytes);
/* The one that holds all of the range, or NULL. */
struct wc_cu_allocation *wc_allocation_of(CUdeviceptr start, size_t size_bytes);
CUresult wc_allocate(struct wc_cu_context *context, enum wc_origin origin, size_t size_bytes,
                     struct wc_cu_allocation **allocation);
/* Frees device or managed memory. Queued work may go on using it, and need not be waited for. */
CUresult wc_free_device_memory(CUdeviceptr start, bool waits);
CUresult wc_free_graph_memory(struct wc_cu_allocation *allocation);
size_t wc_free_device_bytes(void);
void wc_count_device_bytes(ptrdiff_t change);
CUresult wc_check_place(const CUmemLocation *location, CUmemAllocationType type);
CUresult wc_check_pool_properties(const CUmemPoolProps *properties);
void wc_pool_take_back(const struct wc_cu_allocation *allocation);

bool wc_has_virtual_memory(void);
bool wc_is_reserved(CUdeviceptr address);
/* Whether mappings cover the range, and each allows `access`. */
bool wc_is_mapped(CUdeviceptr start, size_t bytes, CUmemAccess_flags access);

static inline bool wc_is_host_memory(const struct wc_cu_allocation *allocation)
{
    return allocation->origin == WC_ORIGIN_PINNED || allocation->origin == WC_ORIGIN_REGISTERED;
}

#endif
