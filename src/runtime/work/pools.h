/* Memory pools, which allocate and free in a stream's order. The vendors' APIs agree on the numbers
 * of a pool's attributes.
 *
 * Each block is an allocation of the back end's own, so the CPU's guards and the driver's checks
 * hold for it. Sizes are rounded up to a few classes, and a freed block waits as a spare for the
 * next request of its class. */
#ifndef WC_RUNTIME_WORK_POOLS_H
#define WC_RUNTIME_WORK_POOLS_H

#include "runtime/work/streams.h"

enum { WC_CLASSES_A_DOUBLING = 8, WC_SIZE_CLASSES = 64 * WC_CLASSES_A_DOUBLING };

struct wc_pool {
    struct wc_object object;
    struct wc_work_home *home;
    uint64_t max_bytes, release_threshold;
    uint64_t used_bytes, most_used_bytes, held_bytes, most_held_bytes;
    bool forbids_reuse[4];                  /* by the API's attribute */
    struct wc_list spares[WC_SIZE_CLASSES]; /* allocations, the oldest first */
};

/* 0 bytes stand for no limit. */
struct wc_pool *wc_pool_new(size_t max_bytes);
/* These three give handles. The first takes a limit as the vendors do. */
void *wc_vendor_pool_new(size_t max_bytes);
void *wc_default_pool(void);
void *wc_current_pool(void);

warpc_status wc_read_pool_attribute(const struct wc_pool *pool, int attribute, void *value);
warpc_status wc_write_pool_attribute(struct wc_pool *pool, int attribute, const void *value);
/* The same for the memory of the device's graphs. Only the greatest amounts can be reset, to 0. */
warpc_status wc_read_graph_memory_attribute(int attribute, void *value);
warpc_status wc_write_graph_memory_attribute(int attribute, const void *value);

/* Each adds a node instead if the stream is capturing, and may let go of the lock. */
warpc_status wc_pool_allocate(struct wc_pool *pool, struct wc_api_stream *stream, size_t bytes,
                              uintptr_t *start);
/* Takes the device's memory of any origin. */
warpc_status wc_pool_free(struct wc_allocation *allocation, struct wc_api_stream *stream);

/* Destroys spares, whose memory the next drain frees. */
void wc_trim_pool(struct wc_pool *pool, size_t kept_bytes);
/* For an allocation that is about to go. */
void wc_leave_pool(struct wc_allocation *allocation);

#endif
