/* Streams. Each, the legacy one too, is an ordinary stream of the runtime. The legacy stream's
 * order with the blocking ones is added here with events, which leaves the non-blocking ones and
 * other contexts free of it. */
#include "dropin/cuda/streams/work.h"

static bool blocks_with_legacy(const struct wc_cu_stream *stream)
{
    return !(stream->flags & CU_STREAM_NON_BLOCKING) &&
           stream != stream->object.context->legacy_stream;
}

static CUresult follow(const struct wc_cu_stream *later, const struct wc_cu_stream *earlier)
{
    static warpc_event link;
    if (!link)
        CU_TRY(wc_result_of(warpc_event_create(&link)));
    CU_TRY(wc_result_of(warpc_event_record(link, earlier->queue)));
    return wc_result_of(warpc_stream_wait(later->queue, link));
}

static CUresult catch_up(struct wc_cu_stream *legacy)
{
    CU_TRY(wc_refuse_legacy_use(legacy->object.context));
    WC_EACH_ITEM(struct wc_cu_stream, stream, legacy->object.context->streams) {
        if (stream->is_ahead_of_legacy)
            CU_TRY(follow(legacy, stream));
        stream->is_ahead_of_legacy = false;
    }
    return CUDA_SUCCESS;
}

CUresult wc_prepare_stream(struct wc_cu_stream *stream)
{
    struct wc_cu_context *context = stream->object.context;
    if (stream == context->legacy_stream) {
        context->legacy_work_count++;
        return catch_up(stream);
    }
    if (!blocks_with_legacy(stream))
        return CUDA_SUCCESS;
    if (context->legacy_stream && stream->legacy_work_count != context->legacy_work_count)
        CU_TRY(follow(stream, context->legacy_stream));
    stream->legacy_work_count = context->legacy_work_count;
    stream->is_ahead_of_legacy = true;
    return CUDA_SUCCESS;
}

static void release(void *object)
{
    struct wc_cu_stream *stream = object;
    wc_leave_capture(stream);
    wc_list_remove(&stream->object.context->streams, stream);
    warpc_stream_destroy(stream->queue);
}

static CUresult create(struct wc_cu_context *context, struct wc_cu_stream **stream)
{
    warpc_stream queue;
    CU_TRY(wc_result_of(warpc_stream_create(&queue)));
    *stream = WC_NEW(stream, context, release);
    (*stream)->queue = queue;
    (*stream)->policy = CU_SYNC_POLICY_AUTO;
    wc_list_add(&context->streams, *stream);
    return CUDA_SUCCESS;
}

static CUresult use_legacy(struct wc_cu_context *context, struct wc_cu_stream **stream)
{
    if (!context->legacy_stream)
        CU_TRY(create(context, &context->legacy_stream));
    return CU_GIVE(stream, context->legacy_stream);
}

static struct wc_cu_stream *stream_of(const struct wc_cu_context *context,
                                      unsigned long long thread)
{
    WC_EACH_ITEM(struct wc_cu_stream, stream, context->streams)
        if (stream->thread == thread)
            return stream;
    return NULL;
}

static CUresult use_threads_own(struct wc_cu_context *context, struct wc_cu_stream **stream)
{
    if ((*stream = stream_of(context, wc_caller.id)))
        return CUDA_SUCCESS;
    CU_TRY(create(context, stream));
    (*stream)->thread = wc_caller.id;
    wc_caller.has_own_stream = true;
    return CUDA_SUCCESS;
}

void wc_destroy_threads_stream(struct wc_cu_context *context, unsigned long long thread)
{
    const struct wc_cu_stream *stream = stream_of(context, thread);
    if (stream)
        wc_cu_stream_destroy_v2(stream->object.handle);
}

CUresult wc_use_stream(CUstream handle, struct wc_cu_stream **stream)
{
    if (!handle)
        handle = wc_caller.is_per_thread_variant ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    if (handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD) {
        CU_CURRENT(context);
        return (handle == CU_STREAM_LEGACY ? use_legacy : use_threads_own)(context, stream);
    }
    CU_FIND(stream, found, handle);
    *stream = found;
    return wc_fault;
}

CUresult wc_cu_stream_create_with_priority(CUstream *handle, unsigned flags, int priority)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle && flags <= CU_STREAM_NON_BLOCKING);
    struct wc_cu_stream *stream;
    CU_TRY(create(context, &stream));
    stream->flags = flags;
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
    struct wc_cu_context *context = stream->object.context;
    struct wc_cu_stream *legacy;
    if (stream->is_ahead_of_legacy && !wc_fault) {
        CU_TRY(use_legacy(context, &legacy));
        CU_TRY(follow(legacy, stream));
    }
    wc_object_destroy(stream);
    return wc_fault;
}
WC_SAME_AS(wc_cu_stream_destroy, wc_cu_stream_destroy_v2);

/* Waits */

CUresult wc_end_wait(CUresult result, CUcontext context)
{
    struct wc_cu_context *unspoilt;
    return result ? result : wc_use_context(context, &unspoilt);
}

static CUresult wait(CUstream handle, warpc_status (*how)(warpc_stream), bool is_asked_for)
{
    CU_STREAM(stream, handle);
    CU_TRY(wc_refuse_in_capture(stream));
    if (stream == stream->object.context->legacy_stream)
        CU_TRY(catch_up(stream));
    if (is_asked_for)
        CU_TRY(wc_refuse_unsafe_call());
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

struct callback {
    CUstreamCallback function;
    CUstream stream;
    void *data;
};

static void call_back(void *data)
{
    const struct callback *callback = data;
    callback->function(callback->stream, CUDA_SUCCESS, callback->data);
    free(data);
}

CUresult wc_cu_stream_add_callback(CUstream handle, CUstreamCallback function, void *data,
                                   unsigned flags)
{
    CU_STREAM(stream, handle);
    CU_REQUIRE(function && flags == 0);
    CU_TRY(wc_refuse_in_capture(stream));
    void *callback =
        wc_duplicate(&(struct callback){function, handle, data}, sizeof(struct callback));
    CUresult result = wc_cu_function_launch_host_func(handle, call_back, callback);
    if (result)
        free(callback);
    return result;
}

/* Queries and settings */

CUresult wc_cu_stream_get_flags(CUstream handle, unsigned *flags)
{
    CU_STREAM(stream, handle);
    CU_TRY(wc_refuse_in_capture(stream));
    return CU_GIVE(flags, stream->flags);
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

CUresult wc_cu_stream_get_attribute(CUstream handle, CUstreamAttrID attribute,
                                    CUstreamAttrValue *value)
{
    CU_STREAM(stream, handle);
    CU_REQUIRE(value);
    if (attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY)
        value->priority = stream->priority;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY)
        value->syncPolicy = stream->policy;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        value->accessPolicyWindow = stream->window;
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
        stream->policy = value->syncPolicy;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        stream->window = value->accessPolicyWindow;
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

CUresult wc_cu_stream_copy_attributes(CUstream to_handle, CUstream from_handle)
{
    CU_STREAM(to, to_handle);
    CU_STREAM(from, from_handle);
    to->priority = from->priority;
    to->policy = from->policy;
    to->window = from->window;
    return CUDA_SUCCESS;
}
