/* Streams, the host functions that they call, and their capture. */
#include "dropin/cudart/nvidia.h"

_Static_assert(WC_CAPTURE_THREAD_LOCAL == 1 && WC_CAPTURE_RELAXED == 2, "modes are cast");

cudaError_t wc_rt_use_stream(cudaStream_t handle, struct wc_api_stream **stream)
{
    if (!handle)
        handle = wc_rt_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
    if (handle == cudaStreamLegacy)
        return wc_rt_result(wc_legacy_stream(wc_rt_context, stream));
    if (handle == cudaStreamPerThread)
        return wc_rt_result(wc_threads_stream(wc_rt_context, stream));
    RT_FIND(stream, found, handle);
    *stream = found;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *handle, unsigned flags, int priority)
{
    RT_ENTER;
    RT_REQUIRE(handle && flags <= cudaStreamNonBlocking);
    priority = priority > WC_LEAST_PRIORITY ? WC_LEAST_PRIORITY : priority;
    priority = priority < WC_GREATEST_PRIORITY ? WC_GREATEST_PRIORITY : priority;
    warpc_stream queue = NULL;
    RT_NVIDIA(cuStreamCreateWithPriority(&queue, 0, priority));
    if (!queue)
        RT_CALL(warpc_stream_create(&queue));
    struct wc_api_stream *stream = wc_stream_new(wc_rt_context, queue);
    stream->is_non_blocking = flags;
    stream->priority = priority;
    *handle = stream->object.handle;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return cudaStreamCreateWithPriority(stream, flags, WC_LEAST_PRIORITY);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle)
{
    RT_ENTER;
    RT_FIND(stream, stream, handle);
    return wc_rt_result(wc_stream_destroy(stream));
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    return RT_GIVE(flags, stream->is_non_blocking ? cudaStreamNonBlocking : cudaStreamDefault);
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    return RT_GIVE(priority, stream->priority);
}

cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long *id)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    return RT_GIVE(id, wc_object_id(stream));
}

/* Waits */

static cudaError_t wait_for(cudaStream_t handle, warpc_status (*how)(warpc_stream),
                            bool is_asked_for)
{
    RT_STREAM(stream, handle);
    RT_CALL(wc_prepare_wait(stream));
    if (is_asked_for)
        RT_CALL(wc_refuse_unsafe_call());
    warpc_stream queue = stream->queue;
    return wc_rt_end_wait(WC_WITHOUT_LOCK(how(queue)));
}

cudaError_t wc_rt_wait_for_default(void)
{
    return wait_for(NULL, warpc_stream_sync, false);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    RT_ENTER;
    return wait_for(stream, warpc_stream_sync, true);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    RT_ENTER;
    return wait_for(stream, warpc_stream_query, true);
}

/* Host functions */

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void *data)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_REQUIRE(function);
    return wc_rt_result(
        wc_submit(stream, &(struct wc_work){WC_WORK_HOST_CALL, .host = {function, .data = data}}));
}

struct stream_callback {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *data;
};

static void call_back(void *data)
{
    const struct stream_callback *callback = data;
    callback->function(callback->stream, (cudaError_t)wc_api_device->fault, callback->data);
    free(data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t function, void *data,
                                  unsigned flags)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_REQUIRE(function && flags == 0);
    RT_CALL(wc_refuse_in_capture(stream));
    const struct stream_callback callback = {function, handle, data};
    void *kept = wc_duplicate(&callback, sizeof callback);
    struct wc_work call = {WC_WORK_HOST_CALL, .host = {call_back, kept, .runs_after_fault = true}};
    const warpc_status status = wc_submit(stream, &call);
    if (status)
        free(kept);
    return wc_rt_result(status);
}

/* Capture */

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, enum cudaStreamCaptureMode mode)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_REQUIRE(mode <= cudaStreamCaptureModeRelaxed);
    return wc_rt_result(wc_begin_capture(stream, (enum wc_capture_mode)mode, NULL));
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_OFFER(graph, NULL);
    return wc_rt_result(wc_end_capture(stream, (void **)graph));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **frontier, size_t *count)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    const struct wc_capture *capture = stream->capture;
    RT_REQUIRE_ELSE(stream != wc_rt_context->legacy_stream ||
                        !wc_captures_blocking_stream(wc_rt_context),
                    cudaErrorStreamCaptureImplicit);
    if (!capture || capture->is_spoilt)
        return RT_GIVE(status,
                       capture ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusNone);
    RT_OFFER(id, capture->id);
    RT_OFFER(graph, capture->graph);
    RT_OFFER(frontier, (const cudaGraphNode_t *)stream->frontier.items);
    RT_OFFER(count, stream->frontier.count);
    return RT_GIVE(status, cudaStreamCaptureStatusActive);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    RT_REQUIRE(mode && *mode <= cudaStreamCaptureModeRelaxed);
    const enum wc_capture_mode earlier = wc_caller.capture_mode;
    wc_caller.capture_mode = (enum wc_capture_mode)(*mode);
    *mode = (enum cudaStreamCaptureMode)earlier;
    return cudaSuccess;
}
