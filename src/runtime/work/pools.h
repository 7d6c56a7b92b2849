/* The memory pools of the vendors' APIs, which agree on the numbers of a pool's attributes. */
#ifndef WC_RUNTIME_WORK_POOLS_H
#define WC_RUNTIME_WORK_POOLS_H

#include "runtime/work/streams.h"

/* The handle of the device's current pool, for as long as that exists. */
extern void *wc_chosen_pool;

/* These three give handles. 0 bytes stand for no limit. */
void *wc_pool_new(size_t max_bytes);
void *wc_default_pool(void);
void *wc_current_pool(void);

warpc_status wc_read_pool_attribute(const struct wc_pool *pool, int attribute, void *value);
warpc_status wc_write_pool_attribute(struct wc_pool *pool, int attribute, const void *value);
/* Allocates, or adds a node that will if the stream is capturing. */
warpc_status wc_pool_allocate(struct wc_pool *pool, struct wc_api_stream *stream, size_t bytes,
                              uintptr_t *start);

#endif
