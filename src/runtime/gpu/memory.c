/* A GPU's memory. Nothing is recorded here: the driver is asked what a pointer is, so that the
 * vendor's allocations and ours are interchangeable. */
#include "runtime/gpu/driver.h"

#include "runtime/core/thread.h"
#include "runtime/os/limits.h"

#include <string.h>

warpc_status wc_gpu_available(struct wc_context *context, size_t *bytes)
{
    size_t total_bytes;
    return WC_GPU_CALL(context, memory_info(bytes, &total_bytes));
}

static warpc_status refuse_for_lack_of_memory(struct wc_context *context)
{
    size_t free_bytes;
    WC_TRY(wc_gpu_available(context, &free_bytes));
    return wc_error(WARPC_ERROR_OUT_OF_MEMORY, "out of memory: %s has %zu bytes free of %zu",
                    context->device->id, free_bytes, context->device->info.memory_bytes);
}

/* A driver would grant more than is free, and can then hang the GPU in paging it. */
static warpc_status alloc_managed(struct wc_context *context, size_t bytes, void **pointer)
{
    size_t free_bytes;
    WC_TRY(wc_gpu_available(context, &free_bytes));
    if (bytes > free_bytes)
        return refuse_for_lack_of_memory(context);
    return WC_GPU_CALL(context, alloc_managed(pointer, bytes, WC_GPU_MANAGED_GLOBAL));
}

/* Pinning more than is free would have the kernel kill something. */
static warpc_status alloc_pinned(struct wc_context *context, size_t bytes, void **pointer)
{
    enum { SMALL_BYTES = 16 << 20 };
    size_t free_bytes = bytes > SMALL_BYTES ? wc_available_host_memory_bytes() : SMALL_BYTES;
    if (bytes > free_bytes)
        return wc_error(WARPC_ERROR_OUT_OF_MEMORY, "out of memory: the host has %zu bytes free",
                        free_bytes);
    return WC_GPU_CALL(context,
                       alloc_pinned(pointer, bytes, WC_GPU_PINNED_PORTABLE | WC_GPU_PINNED_MAPPED));
}

warpc_status wc_gpu_alloc(struct wc_context *context, enum wc_memory_kind kind, size_t bytes,
                          void **pointer)
{
    if (kind == WC_MEMORY_MANAGED)
        return alloc_managed(context, bytes, pointer);
    if (kind == WC_MEMORY_PINNED)
        return alloc_pinned(context, bytes, pointer);
    if (bytes > context->device->info.memory_bytes)
        return refuse_for_lack_of_memory(context);
    warpc_status status = WC_GPU_CALL(context, alloc(pointer, bytes));
    return status == WARPC_ERROR_OUT_OF_MEMORY ? refuse_for_lack_of_memory(context) : status;
}

bool wc_gpu_free(struct wc_gpu *gpu, void *pointer)
{
    if (!gpu->is_open || gpu->is_inherited)
        return false;
    enum wc_gpu_memory memory = gpu->classify(pointer);
    if (memory == WC_GPU_ORDINARY)
        return false;
    /* Freeing is only said to wait in most cases. After a fault both calls fail, and the next wait
     * will too. */
    gpu->calls.sync();
    wc_gpu_result result =
        (memory == WC_GPU_PINNED ? gpu->calls.free_pinned : gpu->calls.free)(pointer);
    return result != WC_GPU_INVALID_VALUE;
}

warpc_status wc_gpu_pin(struct wc_context *context, void *start, size_t bytes, void **address)
{
    WC_TRY(
        WC_GPU_CALL(context, pin(start, bytes, WC_GPU_REGISTER_PORTABLE | WC_GPU_REGISTER_MAPPED)));
    const warpc_status status = WC_GPU_CALL(context, pinned_address(address, start, 0));
    if (status)
        wc_gpu_of(context)->calls.unpin(start);
    return status;
}

warpc_status wc_gpu_unpin(struct wc_context *context, void *start)
{
    WC_TRY(wc_gpu_sync(context));
    return WC_GPU_CALL(context, unpin(start));
}

bool wc_gpu_is_ordinary(struct wc_context *context, const void *pointer)
{
    return wc_gpu_of(context)->classify(pointer) == WC_GPU_ORDINARY;
}

static warpc_status check_range(const struct wc_gpu *gpu, wc_gpu_result result)
{
    warpc_status status = wc_gpu_check(gpu, result);
    if (result == WC_GPU_INVALID_VALUE)
        return wc_error(status, "%s, as when the range runs past the end of an allocation",
                        warpc_last_error());
    return status;
}

static warpc_status fill(struct wc_context *context, const struct wc_transfer *transfer)
{
    const struct wc_gpu *gpu = wc_gpu_of(context);
    enum wc_gpu_memory memory = transfer->to_variable ? WC_GPU_DEVICE : gpu->classify(transfer->to);
    if (memory == WC_GPU_ORDINARY) {
        WC_TRY(wc_gpu_stream_sync(context, transfer->stream));
        memset(transfer->to, transfer->byte, transfer->row_bytes);
        return WARPC_SUCCESS;
    }
    WC_TRY(check_range(
        gpu, gpu->calls.fill(transfer->to, transfer->byte, transfer->row_bytes, transfer->stream)));
    /* The host cannot tell when device memory is filled. */
    if (transfer->blocking && memory != WC_GPU_DEVICE)
        return wc_gpu_stream_sync(context, NULL);
    return WARPC_SUCCESS;
}

warpc_status wc_gpu_transfer(struct wc_context *context, const struct wc_transfer *transfer)
{
    const struct wc_gpu *gpu = wc_gpu_of(context);
    WC_TRY(wc_gpu_check_handle(transfer->stream));
    if (!transfer->from)
        return fill(context, transfer);
    WC_TRY(check_range(gpu, gpu->copy(transfer)));
    /* Even a driver's synchronous copy returns early between device or managed memory. */
    if (transfer->blocking || (!transfer->to_variable && wc_gpu_is_ordinary(context, transfer->to)))
        return wc_gpu_stream_sync(context, transfer->stream);
    return WARPC_SUCCESS;
}
