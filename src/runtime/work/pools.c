/* Hands out a pool's spares where the streams' order makes that safe, and else new memory. */
#include "runtime/work/pools.h"

/* NVIDIA's pools grow by this much at a time, so their greatest size is rounded up to it. */
enum { POOL_STEP_BYTES = 32 << 20 };
enum { LEAST_BLOCK_BYTES = 512, MOST_QUERIES = 4 };

enum { FIRST_REUSE = 1, OPPORTUNISTIC_REUSE, LAST_REUSE };
enum { RELEASE_THRESHOLD = 4, RESERVED, MOST_RESERVED, USED, MOST_USED };
enum { GRAPHS_USE, GRAPHS_USED_MOST, GRAPHS_RESERVE, GRAPHS_RESERVED_MOST };

/* Pools */

static void release(void *object)
{
    struct wc_pool *pool = object;
    wc_trim_pool(pool, 0);
    for (size_t i = 0; i < WC_SIZE_CLASSES; i++)
        wc_list_clear(&pool->spares[i]);
    wc_list_remove(&pool->home->pools, pool);
}

struct wc_pool *wc_pool_new(size_t max_bytes)
{
    struct wc_pool *pool = WC_NEW(pool, NULL, release);
    pool->home = wc_home();
    pool->max_bytes = max_bytes ? max_bytes : SIZE_MAX;
    wc_list_add(&pool->home->pools, pool);
    return pool;
}

void *wc_vendor_pool_new(size_t max_bytes)
{
    return wc_pool_new(((max_bytes - 1) | (POOL_STEP_BYTES - 1)) + 1)->object.handle;
}

void *wc_default_pool(void)
{
    struct wc_work_home *home = wc_home();
    return home->default_pool ? home->default_pool : (home->default_pool = wc_vendor_pool_new(0));
}

void *wc_current_pool(void)
{
    void *chosen = wc_home()->chosen_pool;
    return wc_object_find(chosen, WC_KIND_pool) ? chosen : wc_default_pool();
}

/* Attributes */

warpc_status wc_read_pool_attribute(const struct wc_pool *pool, int attribute, void *value)
{
    const uint64_t amounts[] = {[RELEASE_THRESHOLD] = pool->release_threshold,
                                [RESERVED] = pool->held_bytes,
                                [MOST_RESERVED] = pool->most_held_bytes,
                                [USED] = pool->used_bytes,
                                [MOST_USED] = pool->most_used_bytes};
    WC_DEMAND(value && attribute >= FIRST_REUSE && attribute <= MOST_USED, INVALID_VALUE,
              "a pool has no such attribute");
    if (attribute <= LAST_REUSE)
        *(int *)value = !pool->forbids_reuse[attribute];
    else
        *(uint64_t *)value = amounts[attribute];
    return WARPC_SUCCESS;
}

warpc_status wc_write_pool_attribute(struct wc_pool *pool, int attribute, const void *value)
{
    WC_DEMAND(value, INVALID_VALUE, "the attribute has no value");
    if (attribute >= FIRST_REUSE && attribute <= LAST_REUSE)
        pool->forbids_reuse[attribute] = *(const int *)value == 0;
    else if (attribute == RELEASE_THRESHOLD)
        pool->release_threshold = *(const uint64_t *)value;
    else if (attribute == MOST_RESERVED && !*(const uint64_t *)value)
        pool->most_held_bytes = pool->held_bytes;
    else if (attribute == MOST_USED && !*(const uint64_t *)value)
        pool->most_used_bytes = pool->used_bytes;
    else
        return wc_refuse(INVALID_VALUE, "the pool's attribute cannot have that value");
    return WARPC_SUCCESS;
}

static bool is_greatest_amount(int attribute)
{
    return attribute == GRAPHS_USED_MOST || attribute == GRAPHS_RESERVED_MOST;
}

warpc_status wc_read_graph_memory_attribute(int attribute, void *value)
{
    WC_DEMAND(value && attribute >= GRAPHS_USE && attribute <= GRAPHS_RESERVED_MOST, INVALID_VALUE,
              "the memory of graphs has no such attribute");
    const struct wc_work_home *home = wc_home();
    *(uint64_t *)value = is_greatest_amount(attribute) ? home->most_graph_bytes : home->graph_bytes;
    return WARPC_SUCCESS;
}

warpc_status wc_write_graph_memory_attribute(int attribute, const void *value)
{
    WC_DEMAND(value && is_greatest_amount(attribute) && !*(const uint64_t *)value, INVALID_VALUE,
              "the attribute cannot have that value");
    wc_home()->most_graph_bytes = wc_home()->graph_bytes;
    return WARPC_SUCCESS;
}

/* Spares */

/* Rounds *bytes up to the greatest size of its class, which wastes at most an eighth. */
static size_t class_of(size_t *bytes)
{
    const size_t last = (*bytes > LEAST_BLOCK_BYTES ? *bytes : LEAST_BLOCK_BYTES) - 1;
    const size_t doublings = 63 - (size_t)__builtin_clzl(last);
    const size_t step = ((size_t)1 << doublings) / WC_CLASSES_A_DOUBLING;
    *bytes = (last | (step - 1)) + 1;
    return (doublings * WC_CLASSES_A_DOUBLING) + (last / step % WC_CLASSES_A_DOUBLING);
}

void wc_trim_pool(struct wc_pool *pool, size_t kept_bytes)
{
    for (size_t i = WC_SIZE_CLASSES; pool->held_bytes > kept_bytes && i-- > 0;) {
        struct wc_list *spares = &pool->spares[i];
        while (spares->count && pool->held_bytes > kept_bytes) {
            struct wc_allocation *spare = spares->items[--spares->count];
            pool->held_bytes -= spare->held_bytes;
            wc_object_destroy(spare);
        }
    }
}

void wc_leave_pool(struct wc_allocation *allocation)
{
    warpc_event_destroy(allocation->freed);
    struct wc_pool *pool = wc_object_find(allocation->pool, WC_KIND_pool);
    if (pool && !allocation->is_spare) {
        pool->used_bytes -= allocation->size_bytes;
        pool->held_bytes -= allocation->held_bytes;
    }
}

/* A spare that the stream's later work can have without waiting for another stream; else NULL. */
static struct wc_allocation *find_spare(const struct wc_pool *pool, const struct wc_list *spares,
                                        const struct wc_api_stream *stream)
{
    for (size_t i = spares->count; i-- > 0;) {
        struct wc_allocation *spare = spares->items[i];
        if (spare->freeing_stream != stream->object.handle)
            continue;
        /* A driver's handle may by now be that of a new stream. */
        return stream->is_shared && warpc_stream_wait(stream->queue, spare->freed) ? NULL : spare;
    }
    const size_t tries = pool->forbids_reuse[OPPORTUNISTIC_REUSE] ? 0 : MOST_QUERIES;
    struct wc_context *context = wc_self.context;
    for (size_t i = 0; i < tries && i < spares->count; i++) {
        struct wc_allocation *spare = spares->items[i];
        if (context->backend->event_query(context, spare->freed) == WARPC_SUCCESS)
            return spare;
    }
    return NULL;
}

/* Allocating and freeing */

static warpc_status grow(void *pool_handle, size_t block_bytes, struct wc_allocation **block)
{
    /* A pool belongs to the device, so its memory outlives the context. */
    *block = wc_allocate(NULL, WC_ORIGIN_DEVICE, block_bytes);
    if (!*block) {
        WC_TRY(wc_reclaim());
        WC_DEMAND(wc_object_exists(pool_handle), INVALID_VALUE, "the pool was destroyed");
        *block = wc_allocate(NULL, WC_ORIGIN_DEVICE, block_bytes);
    }
    return *block ? WARPC_SUCCESS
                  : wc_error_because(WARPC_ERROR_OUT_OF_MEMORY, WC_CAUSE_OUT_OF_MEMORY,
                                     "the device is out of memory");
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

warpc_status wc_pool_allocate(struct wc_pool *pool, struct wc_api_stream *stream, size_t bytes,
                              uintptr_t *start)
{
    *start = 0;
    if (bytes == 0)
        return WARPC_SUCCESS;
    if (stream->capture) {
        struct wc_work work;
        WC_TRY(wc_allocation_work(bytes, start, &work));
        return wc_submit(stream, &work);
    }
    WC_TRY(wc_refuse_unsafe_call());
    WC_TRY(wc_go_to(pool->home));
    if (bytes > pool->max_bytes - pool->used_bytes || bytes > pool->home->device->info.memory_bytes)
        return wc_error_because(WARPC_ERROR_OUT_OF_MEMORY, WC_CAUSE_OUT_OF_MEMORY,
                                "the pool has no room for that much");
    size_t block_bytes = bytes;
    struct wc_list *spares = &pool->spares[class_of(&block_bytes)];
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    struct wc_allocation *block = find_spare(pool, spares, stream);
    if (block) {
        wc_list_remove(spares, block);
    } else {
        /* Spares of sizes that nobody asks for any more must not pile up. */
        wc_trim_pool(pool,
                     larger(pool->release_threshold, 2 * pool->most_used_bytes + POOL_STEP_BYTES));
        /* The checker should see each access past the end, and each after the free. */
        WC_TRY(grow(pool->object.handle, wc_checking ? bytes : block_bytes, &block));
        block->pool = pool->object.handle;
        pool->held_bytes += block->held_bytes;
    }
    block->is_spare = false;
    block->size_bytes = bytes;
    pool->used_bytes += bytes;
    pool->most_used_bytes = larger(pool->most_used_bytes, pool->used_bytes);
    pool->most_held_bytes = larger(pool->most_held_bytes, pool->held_bytes);
    *start = block->start;
    return WARPC_SUCCESS;
}

warpc_status wc_pool_free(struct wc_allocation *allocation, struct wc_api_stream *stream)
{
    if (stream->capture) {
        struct wc_work work;
        WC_TRY(wc_freeing_work(allocation->start, &work));
        return wc_submit(stream, &work);
    }
    struct wc_pool *pool = wc_object_find(allocation->pool, WC_KIND_pool);
    if (!pool || wc_checking || pool->home != stream->object.context->home)
        return wc_free_allocation(allocation, false);

    WC_TRY(wc_prepare_stream(stream));
    if (!allocation->freed)
        WC_TRY(warpc_event_create(&allocation->freed));
    WC_TRY(warpc_event_record(allocation->freed, stream->queue));
    allocation->is_spare = true;
    allocation->freeing_stream = stream->object.handle;
    pool->used_bytes -= allocation->size_bytes;
    allocation->size_bytes = allocation->held_bytes;
    wc_list_add(&pool->spares[class_of(&allocation->size_bytes)], allocation);
    wc_loss_count++;
    return wc_has_retired_enough() ? wc_drain() : WARPC_SUCCESS;
}
