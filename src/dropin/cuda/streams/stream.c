/* Streams, and the host functions that they call. */
#include "dropin/cuda/streams/stream.h"

CUresult wc_use_stream(CUstream handle, struct wc_api_stream **stream)
{
    if (!handle)
        handle = wc_caller.is_per_thread_variant ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    if (handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD) {
        CU_CURRENT(context);
        return wc_result_of(
            (handle == CU_STREAM_LEGACY ? wc_legacy_stream : wc_threads_stream)(context, stream));
    }
    CU_FIND(stream, found, handle);
    *stream = found;
    return wc_fault;
}

CUresult wc_cu_stream_create_with_priority(CUstream *handle, unsigned flags, int priority)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle && flags <= CU_STREAM_NON_BLOCKING);
    struct wc_api_stream *stream;
    CU_CALL(wc_stream_create(context, &stream));
    stream->is_non_blocking = flags;
    stream->priority = priority > WC_LEAST_PRIORITY      ? WC_LEAST_PRIORITY
                       : priority < WC_GREATEST_PRIORITY ? WC_GREATEST_PRIORITY
                                                         : priority;
    return CU_GIVE(handle, stream->object.handle);
}

CUresult wc_cu_stream_create(CUstream *handle, unsigned flags)
{
    return wc_cu_stream_create_with_priority(handle, flags, WC_LEAST_PRIORITY);
}

CUresult wc_cu_stream_destroy_v2(CUstream handle)
{
    CU_FIND(stream, stream, handle);
    CU_CALL(wc_stream_destroy(stream));
    return wc_fault;
}
WC_SAME_AS(wc_cu_stream_destroy, wc_cu_stream_destroy_v2);

/* Waits */

CUresult wc_end_wait(CUresult result, CUcontext context)
{
    struct wc_api_context *unspoilt;
    return result ? result : wc_use_context(context, &unspoilt);
}

static CUresult wait(CUstream handle, warpc_status (*how)(warpc_stream), bool is_asked_for)
{
    CU_STREAM(stream, handle);
    CU_CALL(wc_prepare_wait(stream));
    if (is_asked_for)
        CU_CALL(wc_refuse_unsafe_call());
    warpc_stream queue = stream->queue;
    CUcontext context = stream->object.context->object.handle;
    return wc_end_wait(WC_UNLOCKED(how(queue)), context);
}

CUresult wc_then_wait(CUresult result)
{
    return result ? result : wait(NULL, warpc_stream_sync, false);
}

CUresult wc_cu_stream_synchronize(CUstream handle)
{
    return wait(handle, warpc_stream_sync, true);
}

CUresult wc_cu_stream_query(CUstream handle)
{
    return wait(handle, warpc_stream_query, true);
}

CUresult wc_cu_function_launch_host_func(CUstream handle, CUhostFn function, void *data)
{
    CU_STREAM(stream, handle);
    CU_REQUIRE(function);
    return wc_result_of(
        wc_submit(stream, &(struct wc_work){WC_WORK_HOST_CALL, .host = {function, .data = data}}));
}

struct callback {
    CUstreamCallback function;
    CUstream stream;
    void *data;
};

static void call_back(void *data)
{
    const struct callback *callback = data;
    callback->function(callback->stream, (CUresult)wc_api_device->fault, callback->data);
    free(data);
}

CUresult wc_cu_stream_add_callback(CUstream handle, CUstreamCallback function, void *data,
                                   unsigned flags)
{
    CU_STREAM(stream, handle);
    CU_REQUIRE(function && flags == 0);
    CU_CALL(wc_refuse_in_capture(stream));
    void *callback =
        wc_duplicate(&(struct callback){function, handle, data}, sizeof(struct callback));
    struct wc_work call = {WC_WORK_HOST_CALL,
                           .host = {call_back, callback, .runs_after_fault = true}};
    const CUresult result = wc_result_of(wc_submit(stream, &call));
    if (result)
        free(callback);
    return result;
}

/* Queries and settings */

CUresult wc_cu_stream_get_flags(CUstream handle, unsigned *flags)
{
    CU_STREAM(stream, handle);
    CU_CALL(wc_refuse_in_capture(stream));
    return CU_GIVE(flags, stream->is_non_blocking ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT);
}

CUresult wc_cu_stream_get_priority(CUstream handle, int *priority)
{
    CU_STREAM(stream, handle);
    return CU_GIVE(priority, stream->priority);
}

CUresult wc_cu_stream_get_id(CUstream handle, unsigned long long *id)
{
    CU_STREAM(stream, handle);
    return CU_GIVE(id, wc_object_id(stream));
}

CUresult wc_cu_stream_get_device(CUstream handle, CUdevice *device)
{
    CU_STREAM(stream, handle);
    return CU_GIVE(device, 0);
}

CUresult wc_cu_stream_get_ctx(CUstream handle, CUcontext *context)
{
    CU_STREAM(stream, handle);
    return CU_GIVE(context, stream->object.context->object.handle);
}

CUresult wc_cu_stream_get_ctx_v2(CUstream handle, CUcontext *context, CUgreenCtx *green_context)
{
    CU_OFFER(green_context, NULL);
    return wc_cu_stream_get_ctx(handle, context || !green_context ? context : &(CUcontext){NULL});
}

CUresult wc_cu_stream_get_green_ctx(CUstream handle, CUgreenCtx *green_context)
{
    CU_STREAM(stream, handle);
    return CU_GIVE(green_context, NULL);
}

static CUstreamAttrValue *hint_of(struct wc_api_stream *stream, CUstreamAttrID attribute)
{
    return (CUstreamAttrValue *)wc_stream_hints(stream) + attribute;
}

CUresult wc_cu_stream_get_attribute(CUstream handle, CUstreamAttrID attribute,
                                    CUstreamAttrValue *value)
{
    CU_STREAM(stream, handle);
    CU_REQUIRE(value);
    if (attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY)
        value->priority = stream->priority;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY)
        value->syncPolicy = hint_of(stream, attribute)->syncPolicy;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        value->accessPolicyWindow = hint_of(stream, attribute)->accessPolicyWindow;
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

CUresult wc_cu_stream_set_attribute(CUstream handle, CUstreamAttrID attribute,
                                    const CUstreamAttrValue *value)
{
    CU_STREAM(stream, handle);
    CU_REQUIRE(value);
    if (attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY)
        stream->priority = value->priority;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY)
        hint_of(stream, attribute)->syncPolicy = value->syncPolicy;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        hint_of(stream, attribute)->accessPolicyWindow = value->accessPolicyWindow;
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

CUresult wc_cu_stream_copy_attributes(CUstream to_handle, CUstream from_handle)
{
    CU_STREAM(to, to_handle);
    CU_STREAM(from, from_handle);
    to->priority = from->priority;
    for (CUstreamAttrID i = 0; i <= CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY; i++)
        *hint_of(to, i) = *hint_of(from, i);
    return CUDA_SUCCESS;
}
