/* Allocation in stream order. Memory comes at once, and a pool only counts it. */
#include "runtime/work/pools.h"

/* NVIDIA's pools grow by this much at a time, so their greatest size is rounded up to it. */
enum { POOL_STEP_BYTES = 32 << 20 };

enum { FIRST_REUSE = 1, LAST_REUSE = 3 };
enum { RELEASE_THRESHOLD = 4, RESERVED, MOST_RESERVED, USED, MOST_USED };

void *wc_chosen_pool;

void *wc_pool_new(size_t max_bytes)
{
    struct wc_pool *pool = WC_NEW(pool, NULL, NULL);
    pool->max_bytes = (max_bytes - 1) | (POOL_STEP_BYTES - 1);
    pool->max_bytes += pool->max_bytes < SIZE_MAX;
    return pool->object.handle;
}

void *wc_default_pool(void)
{
    static void *handle;
    return handle ? handle : (handle = wc_pool_new(0));
}

void *wc_current_pool(void)
{
    return wc_object_find(wc_chosen_pool, WC_KIND_pool) ? wc_chosen_pool : wc_default_pool();
}

warpc_status wc_read_pool_attribute(const struct wc_pool *pool, int attribute, void *value)
{
    WC_DEMAND(value && attribute >= FIRST_REUSE && attribute <= MOST_USED, INVALID_VALUE,
              "a pool has no such attribute");
    if (attribute <= LAST_REUSE)
        *(int *)value = !pool->forbids_reuse[attribute];
    else if (attribute == RELEASE_THRESHOLD)
        *(uint64_t *)value = pool->release_threshold;
    else if (attribute == RESERVED || attribute == USED)
        *(uint64_t *)value = pool->used_bytes;
    else
        *(uint64_t *)value = pool->most_used_bytes;
    return WARPC_SUCCESS;
}

warpc_status wc_write_pool_attribute(struct wc_pool *pool, int attribute, const void *value)
{
    WC_DEMAND(value, INVALID_VALUE, "the attribute has no value");
    if (attribute >= FIRST_REUSE && attribute <= LAST_REUSE)
        pool->forbids_reuse[attribute] = *(const int *)value == 0;
    else if (attribute == RELEASE_THRESHOLD)
        pool->release_threshold = *(const uint64_t *)value;
    else if ((attribute == MOST_RESERVED || attribute == MOST_USED) && !*(const uint64_t *)value)
        pool->most_used_bytes = pool->used_bytes;
    else
        return wc_refuse(INVALID_VALUE, "the pool's attribute cannot have that value");
    return WARPC_SUCCESS;
}

warpc_status wc_pool_allocate(struct wc_pool *pool, struct wc_api_stream *stream, size_t bytes,
                              uintptr_t *start)
{
    *start = 0;
    if (bytes == 0)
        return WARPC_SUCCESS;
    if (stream->capture) {
        struct wc_work work;
        WC_TRY(wc_allocation_work(bytes, &work));
        *start = work.memory->start;
        return wc_submit(stream, &work);
    }
    WC_TRY(wc_refuse_unsafe_call());
    WC_DEMAND(bytes <= pool->max_bytes - pool->used_bytes, OUT_OF_MEMORY, "the pool is full");
    /* A pool belongs to the device, so its memory outlives the context. */
    struct wc_allocation *allocation = wc_allocate(NULL, WC_ORIGIN_DEVICE, bytes);
    WC_DEMAND(allocation, OUT_OF_MEMORY, "the device is out of memory");
    allocation->pool = pool->object.handle;
    pool->used_bytes += bytes;
    if (pool->used_bytes > pool->most_used_bytes)
        pool->most_used_bytes = pool->used_bytes;
    *start = allocation->start;
    return WARPC_SUCCESS;
}
