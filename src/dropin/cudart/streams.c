/* Streams, and the host functions that they call. */
#include "dropin/cudart/nvidia.h"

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
    const struct wc_device *device = found->object.context->home->device;
    return device == wc_self.device ? cudaSuccess : wc_rt_go_to(wc_rt_number_of(device));
}

static int clamp_priority(int priority)
{
    priority = priority > WC_LEAST_PRIORITY ? WC_LEAST_PRIORITY : priority;
    return priority < WC_GREATEST_PRIORITY ? WC_GREATEST_PRIORITY : priority;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *handle, unsigned flags, int priority)
{
    RT_ENTER;
    RT_REQUIRE(handle && flags <= cudaStreamNonBlocking);
    priority = clamp_priority(priority);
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

cudaError_t cudaStreamGetDevice(cudaStream_t handle, int *device)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    return RT_GIVE(device, wc_rt_number_of(stream->object.context->home->device));
}

/* Attributes. They never change a result, and only NVIDIA's driver hears them. */

static const cudaStreamAttrID attribute_ids[] = {
    cudaStreamAttributeAccessPolicyWindow, cudaStreamAttributeSynchronizationPolicy,
    cudaStreamAttributePriority, cudaStreamAttributeMemSyncDomainMap,
    cudaStreamAttributeMemSyncDomain};

/* NULL if a stream has no such attribute. */
static cudaStreamAttrValue *find_attribute(struct wc_api_stream *stream, cudaStreamAttrID id)
{
    cudaStreamAttrValue *values = wc_stream_hints(stream);
    values[cudaStreamAttributePriority].priority = stream->priority;
    for (size_t i = 0; i < WC_COUNT(attribute_ids); i++)
        if (attribute_ids[i] == id)
            return &values[id];
    return NULL;
}

static cudaError_t set_attribute(struct wc_api_stream *stream, cudaStreamAttrID id,
                                 const cudaStreamAttrValue *value)
{
    cudaStreamAttrValue *kept = find_attribute(stream, id);
    RT_REQUIRE(kept && value);
    const struct cudaAccessPolicyWindow *window = &value->accessPolicyWindow;
    RT_REQUIRE(id != cudaStreamAttributeAccessPolicyWindow ||
               (window->hitRatio >= 0 && window->hitRatio <= 1 &&
                window->missProp != cudaAccessPropertyPersisting));
    RT_NVIDIA(cuStreamSetAttribute(stream->queue, (int)id, value));
    if (id == cudaStreamAttributePriority)
        stream->priority = clamp_priority(value->priority);
    *kept = *value;
    return cudaSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID id,
                                   cudaStreamAttrValue *value)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    const cudaStreamAttrValue *kept = find_attribute(stream, id);
    RT_REQUIRE(kept);
    return RT_GIVE(value, *kept);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID id,
                                   const cudaStreamAttrValue *value)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    return set_attribute(stream, id, value);
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to_handle, cudaStream_t from_handle)
{
    RT_ENTER;
    RT_STREAM(to, to_handle);
    RT_STREAM(from, from_handle);
    RT_REQUIRE(to->object.context == from->object.context);
    for (size_t i = 0; i < WC_COUNT(attribute_ids); i++) {
        const cudaStreamAttrValue value = *find_attribute(from, attribute_ids[i]);
        if (memcmp(value.pad, find_attribute(to, attribute_ids[i])->pad, sizeof value.pad) != 0)
            RT_TRY(set_attribute(to, attribute_ids[i], &value));
    }
    return cudaSuccess;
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
