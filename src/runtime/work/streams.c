/* Each stream, the legacy one too, is an ordinary stream of the back end. The legacy stream's order
 * with the blocking ones is added here with events, which leaves the non-blocking ones and other
 * contexts free of it. */
#include "runtime/work/streams.h"

static bool blocks_with_legacy(const struct wc_api_stream *stream)
{
    return !stream->is_non_blocking && stream != stream->object.context->legacy_stream;
}

static warpc_status follow(const struct wc_api_stream *later, const struct wc_api_stream *earlier)
{
    warpc_event *link = &later->object.context->home->link;
    if (!*link)
        WC_TRY(warpc_event_create(link));
    WC_TRY(warpc_event_record(*link, earlier->queue));
    return warpc_stream_wait(later->queue, *link);
}

static warpc_status catch_up(struct wc_api_stream *legacy)
{
    WC_TRY(wc_refuse_legacy_use(legacy->object.context));
    WC_EACH_ITEM(struct wc_api_stream, stream, legacy->object.context->streams) {
        if (stream->is_ahead_of_legacy)
            WC_TRY(follow(legacy, stream));
        stream->is_ahead_of_legacy &= stream->is_shared;
    }
    return WARPC_SUCCESS;
}

warpc_status wc_prepare_stream(struct wc_api_stream *stream)
{
    struct wc_api_context *context = stream->object.context;
    if (stream == context->legacy_stream) {
        context->legacy_work_count++;
        return catch_up(stream);
    }
    if (!blocks_with_legacy(stream))
        return WARPC_SUCCESS;
    if (context->legacy_stream && stream->legacy_work_count != context->legacy_work_count)
        WC_TRY(follow(stream, context->legacy_stream));
    stream->legacy_work_count = context->legacy_work_count;
    stream->is_ahead_of_legacy = true;
    return WARPC_SUCCESS;
}

warpc_status wc_prepare_wait(struct wc_api_stream *stream)
{
    WC_TRY(wc_refuse_in_capture(stream));
    return stream == stream->object.context->legacy_stream ? catch_up(stream) : WARPC_SUCCESS;
}

static warpc_status run_now(struct wc_api_stream *stream, const struct wc_work *work)
{
    WC_TRY(wc_prepare_stream(stream));
    warpc_stream queue = stream->queue;
    if (work->kind != WC_WORK_COPY)
        return wc_run_work(work, queue);
    const bool is_pinned =
        work->copy.to.memory != WC_END_PAGEABLE && work->copy.from.memory != WC_END_PAGEABLE;
    void *handle = stream->object.handle;
    WC_TRY(WC_WITHOUT_LOCK(wc_run_copy(&work->copy, is_pinned, queue)));
    /* Another thread may have caught up with the stream before the copy was in it. */
    if (wc_object_exists(handle) && (stream = wc_object_find(handle, WC_KIND_stream))) {
        struct wc_api_context *context = stream->object.context;
        context->legacy_work_count += stream == context->legacy_stream;
        stream->is_ahead_of_legacy |= blocks_with_legacy(stream);
    }
    return WARPC_SUCCESS;
}

warpc_status wc_submit(struct wc_api_stream *stream, struct wc_work *work)
{
    if (stream->capture)
        return wc_capture_work(stream, work);
    const warpc_status status = run_now(stream, work);
    wc_work_clear(work);
    return status;
}

static void release(void *object)
{
    struct wc_api_stream *stream = object;
    wc_leave_capture(stream);
    wc_list_remove(&stream->object.context->streams, stream);
    if (stream->queue != stream->object.handle)
        warpc_stream_destroy(stream->queue);
    free(stream->hints);
}

struct wc_api_stream *wc_stream_new(struct wc_api_context *context, warpc_stream queue)
{
    struct wc_api_stream *stream = WC_NEW(stream, context, release);
    stream->queue = queue;
    wc_list_add(&context->streams, stream);
    return stream;
}

warpc_status wc_stream_create(struct wc_api_context *context, struct wc_api_stream **stream)
{
    warpc_stream queue;
    WC_TRY(warpc_stream_create(&queue));
    *stream = wc_stream_new(context, queue);
    return WARPC_SUCCESS;
}

static bool legacy_is_vendors;

void wc_use_vendors_legacy_stream(void)
{
    legacy_is_vendors = true;
    WC_EACH_ITEM(struct wc_api_context, context, wc_api_contexts) {
        /* The old one stays, as another thread may be waiting for it. */
        if (context->legacy_stream)
            context->legacy_stream->queue = NULL;
    }
}

warpc_status wc_legacy_stream(struct wc_api_context *context, struct wc_api_stream **stream)
{
    if (!context->legacy_stream && legacy_is_vendors)
        context->legacy_stream = wc_stream_new(context, NULL);
    if (!context->legacy_stream)
        WC_TRY(wc_stream_create(context, &context->legacy_stream));
    *stream = context->legacy_stream;
    return WARPC_SUCCESS;
}

static struct wc_api_stream *stream_of(const struct wc_api_context *context,
                                       unsigned long long thread)
{
    WC_EACH_ITEM(struct wc_api_stream, stream, context->streams)
        if (stream->thread == thread)
            return stream;
    return NULL;
}

warpc_status wc_threads_stream(struct wc_api_context *context, struct wc_api_stream **stream)
{
    if ((*stream = stream_of(context, wc_caller.id)))
        return WARPC_SUCCESS;
    WC_TRY(wc_stream_create(context, stream));
    (*stream)->thread = wc_caller.id;
    wc_caller.has_own_stream = true;
    return WARPC_SUCCESS;
}

warpc_status wc_stream_destroy(struct wc_api_stream *stream)
{
    struct wc_api_stream *legacy;
    warpc_status status = WARPC_SUCCESS;
    if (stream->is_ahead_of_legacy && !(status = wc_legacy_stream(stream->object.context, &legacy)))
        status = follow(legacy, stream);
    if (stream->queue == stream->object.handle)
        warpc_stream_destroy(stream->queue);
    wc_object_destroy(stream);
    return status;
}

void wc_destroy_threads_streams(unsigned long long thread)
{
    WC_EACH_ITEM(struct wc_api_context, context, wc_api_contexts) {
        struct wc_api_stream *stream = stream_of(context, thread);
        if (stream && !wc_go_to(context->home))
            wc_stream_destroy(stream);
    }
}

static void release_event(void *object)
{
    struct wc_api_event *event = object;
    wc_list_clear(&event->frontier);
    if (event->event != event->object.handle)
        warpc_event_destroy(event->event);
}

struct wc_api_event *wc_event_new(struct wc_api_context *context, warpc_event event)
{
    struct wc_api_event *made = WC_NEW(event, context, release_event);
    made->event = event;
    return made;
}

void wc_event_destroy(struct wc_api_event *event)
{
    if (event->event == event->object.handle)
        warpc_event_destroy(event->event);
    wc_object_destroy(event);
}

warpc_status wc_event_create(struct wc_api_context *context, struct wc_api_event **event)
{
    warpc_event created;
    WC_TRY(warpc_event_create(&created));
    *event = wc_event_new(context, created);
    return WARPC_SUCCESS;
}
