/* The API for pools, and for memory that is allocated and freed in a stream's order. */
#include "runtime/work/pools.h"
#include "runtime/api/call.h"

static warpc_status find_pool(warpc_pool handle, struct wc_pool **pool)
{
    *pool = wc_object_find(handle ? handle : wc_current_pool(), WC_KIND_pool);
    WC_DEMAND(*pool && (*pool)->home == wc_home(), INVALID_VALUE,
              "the pool was destroyed, or is not this device's");
    return WARPC_SUCCESS;
}

#define POOL(variable, handle) \
    struct wc_pool *variable;  \
    WC_TRY(find_pool(handle, &variable))

/* A graph of the driver's would keep memory that the pool has taken back. */
static warpc_status refuse_drivers_capture(const struct wc_api_stream *stream)
{
    struct wc_context *context = wc_self.context;
    WC_DEMAND(!context->backend->stream_is_captured ||
                  !context->backend->stream_is_captured(context, stream->queue),
              CAPTURE_FORBIDS, "the vendor's runtime is capturing the stream");
    return WARPC_SUCCESS;
}

static warpc_status allocate(warpc_pool pool_handle, size_t bytes, warpc_stream handle,
                             uintptr_t *start)
{
    WC_API_ENTER;
    POOL(pool, pool_handle);
    WC_API_STREAM(stream, handle);
    WC_TRY(refuse_drivers_capture(stream));
    return wc_pool_allocate(pool, stream, bytes ? bytes : 1, start);
}

void *warpc_pool_alloc(warpc_pool pool, size_t bytes, warpc_stream stream)
{
    uintptr_t start;
    if (!allocate(pool, bytes, stream, &start))
        return (void *)start;
    wc_record_error("cannot allocate %zu bytes from a pool: %s", bytes, warpc_last_error());
    return NULL;
}

void *warpc_alloc_async(size_t bytes, warpc_stream stream)
{
    return warpc_pool_alloc(NULL, bytes, stream);
}

static warpc_status free_in_order(void *pointer, warpc_stream handle)
{
    WC_API_ENTER;
    WC_API_STREAM(stream, handle);
    WC_TRY(refuse_drivers_capture(stream));
    struct wc_allocation *allocation = wc_allocation_of((uintptr_t)pointer, 1);
    WC_DEMAND(allocation && allocation->start == (uintptr_t)pointer &&
                  (allocation->pool || allocation->origin == WC_ORIGIN_GRAPH),
              INVALID_VALUE, "it is not the start of a live allocation from a pool or a graph");
    return wc_pool_free(allocation, stream);
}

warpc_status warpc_free_async(void *pointer, warpc_stream stream)
{
    const warpc_status status = pointer ? free_in_order(pointer, stream) : WARPC_SUCCESS;
    return status ? wc_explain(status, "cannot free %p: %s", pointer, warpc_last_error())
                  : WARPC_SUCCESS;
}

warpc_status warpc_pool_create(warpc_pool *pool, size_t max_bytes)
{
    WC_REQUIRE(pool);
    *pool = NULL;
    WC_API_ENTER;
    *pool = wc_pool_new(max_bytes)->object.handle;
    return WARPC_SUCCESS;
}

static warpc_status destroy(warpc_pool handle)
{
    WC_API_ENTER;
    POOL(pool, handle);
    WC_DEMAND(handle != wc_default_pool(), INVALID_VALUE, "it is the device's own");
    const bool holds_memory = pool->held_bytes;
    wc_object_destroy(pool);
    return holds_memory && wc_has_retired_enough() ? wc_drain() : WARPC_SUCCESS;
}

void warpc_pool_destroy(warpc_pool pool)
{
    if (pool)
        wc_tried("destroy the pool", destroy(pool));
}

warpc_status warpc_pool_trim(warpc_pool handle, size_t kept_bytes)
{
    WC_API_ENTER;
    POOL(pool, handle);
    wc_trim_pool(pool, kept_bytes);
    return wc_drain();
}

warpc_status warpc_pool_usage(warpc_pool handle, size_t *used_bytes, size_t *held_bytes)
{
    WC_API_ENTER;
    POOL(pool, handle);
    if (used_bytes)
        *used_bytes = pool->used_bytes;
    if (held_bytes)
        *held_bytes = pool->held_bytes;
    return WARPC_SUCCESS;
}
