/* A GPU's streams and events are the driver's own, made with its default flags. */
#include "runtime/gpu/driver.h"

#include "runtime/core/thread.h"

warpc_status wc_gpu_sync(struct wc_context *context)
{
    return WC_GPU_CALL(context, sync());
}

warpc_status wc_gpu_stream_create(struct wc_context *context, warpc_stream *stream)
{
    return WC_GPU_CALL(context, stream_create(stream, 0));
}

warpc_status wc_gpu_stream_destroy(struct wc_context *context, warpc_stream stream)
{
    WC_TRY(wc_gpu_check_handle(stream));
    return WC_GPU_CALL(context, stream_destroy(stream));
}

warpc_status wc_gpu_stream_sync(struct wc_context *context, warpc_stream stream)
{
    WC_TRY(wc_gpu_check_handle(stream));
    return WC_GPU_CALL(context, stream_sync(stream));
}

warpc_status wc_gpu_stream_query(struct wc_context *context, warpc_stream stream)
{
    WC_TRY(wc_gpu_check_handle(stream));
    return WC_GPU_CALL(context, stream_query(stream));
}

warpc_status wc_gpu_stream_wait(struct wc_context *context, warpc_stream stream, warpc_event event)
{
    WC_TRY(wc_gpu_check_handle(stream));
    WC_TRY(wc_gpu_check_handle(event));
    return WC_GPU_CALL(context, stream_wait(stream, event, 0));
}

warpc_status wc_gpu_stream_call(struct wc_context *context, warpc_stream stream,
                                void (*function)(void *), void *data)
{
    WC_TRY(wc_gpu_check_handle(stream));
    return WC_GPU_CALL(context, stream_call(stream, function, data));
}

/* The legacy stream gives an error while a capture forbids its use. */
bool wc_gpu_stream_is_captured(struct wc_context *context, warpc_stream stream)
{
    wc_gpu_capture_status status;
    return wc_gpu_check_handle(stream) ||
           wc_gpu_of(context)->calls.capture_status(stream, &status) || status;
}

warpc_status wc_gpu_event_peek(struct wc_context *context, warpc_event event, bool waits)
{
    wc_gpu_capture_mode mode = WC_GPU_CAPTURE_RELAXED;
    WC_TRY(WC_GPU_CALL(context, swap_capture_mode(&mode)));
    warpc_status status = (waits ? wc_gpu_event_sync : wc_gpu_event_query)(context, event);
    wc_gpu_of(context)->calls.swap_capture_mode(&mode);
    return status;
}

warpc_status wc_gpu_event_create(struct wc_context *context, warpc_event *event)
{
    return WC_GPU_CALL(context, event_create(event, 0));
}

warpc_status wc_gpu_event_destroy(struct wc_context *context, warpc_event event)
{
    WC_TRY(wc_gpu_check_handle(event));
    return WC_GPU_CALL(context, event_destroy(event));
}

warpc_status wc_gpu_event_record(struct wc_context *context, warpc_event event, warpc_stream stream)
{
    WC_TRY(wc_gpu_check_handle(event));
    WC_TRY(wc_gpu_check_handle(stream));
    return WC_GPU_CALL(context, event_record(event, stream));
}

warpc_status wc_gpu_event_sync(struct wc_context *context, warpc_event event)
{
    WC_TRY(wc_gpu_check_handle(event));
    return WC_GPU_CALL(context, event_sync(event));
}

warpc_status wc_gpu_event_query(struct wc_context *context, warpc_event event)
{
    WC_TRY(wc_gpu_check_handle(event));
    return WC_GPU_CALL(context, event_query(event));
}

warpc_status wc_gpu_event_elapsed(struct wc_context *context, warpc_event start, warpc_event stop,
                                  double *milliseconds)
{
    const struct wc_gpu *gpu = wc_gpu_of(context);
    float elapsed = 0;
    wc_gpu_result result = gpu->calls.event_elapsed(&elapsed, start, stop);
    if (result == WC_GPU_INVALID_HANDLE)
        return wc_error(WARPC_ERROR_INVALID,
                        "cannot time an event that was never recorded, or that keeps no time");
    *milliseconds = elapsed;
    return wc_gpu_check(gpu, result);
}
