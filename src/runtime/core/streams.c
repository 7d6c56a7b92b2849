/* The API for streams, events and waits. Every wait ends by asking what kernels had to report. */
#include "runtime/core/streams.h"

#include "runtime/core/devices.h"
#include "runtime/core/profile.h"

const struct wc_sharing *_Atomic wc_sharing;
atomic_uint wc_capture_count;

static warpc_status enter_with(void **handle, enum wc_use use, struct wc_context **context)
{
    WC_TRY(wc_enter(context));
    return wc_share(*context, handle, use);
}

warpc_status wc_finish_wait(struct wc_context *context)
{
    /* The program may go on to destroy the context, and the profile's events with it. */
    if (wc_profiling)
        wc_profile_collect(false);
    return context->backend->report(context);
}

warpc_status warpc_sync(void)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    WC_TRY(context->backend->sync(context));
    return wc_finish_wait(context);
}

warpc_status warpc_stream_create(warpc_stream *stream)
{
    struct wc_context *context;
    WC_REQUIRE(stream);
    *stream = NULL;
    WC_TRY(wc_enter(&context));
    return context->backend->stream_create(context, stream);
}

void warpc_stream_destroy(warpc_stream stream)
{
    struct wc_context *context;
    if (stream && !enter_with(&stream, WC_USE_TO_DESTROY, &context) && stream)
        context->backend->stream_destroy(context, stream);
}

warpc_status warpc_stream_sync(warpc_stream stream)
{
    struct wc_context *context;
    WC_TRY(enter_with(&stream, WC_USE_TO_WAIT, &context));
    WC_TRY(context->backend->stream_sync(context, stream));
    return wc_finish_wait(context);
}

warpc_status warpc_stream_query(warpc_stream stream)
{
    struct wc_context *context;
    WC_TRY(enter_with(&stream, WC_USE_TO_WAIT, &context));
    WC_TRY(context->backend->stream_query(context, stream));
    return wc_finish_wait(context);
}

warpc_status warpc_stream_wait(warpc_stream stream, warpc_event event)
{
    struct wc_context *context;
    WC_REQUIRE(event);
    WC_TRY(wc_enter(&context));
    WC_RETURN_IF_CAPTURED(context, WC_REQUEST_WAIT, stream, .event = event);
    WC_TRY(wc_share(context, &stream, WC_USE_TO_QUEUE));
    WC_TRY(wc_share(context, &event, WC_USE_TO_READ_EVENT));
    return context->backend->stream_wait(context, stream, event);
}

warpc_status warpc_stream_call(warpc_stream stream, void (*function)(void *), void *data)
{
    struct wc_context *context;
    WC_REQUIRE(function);
    WC_TRY(wc_enter(&context));
    WC_RETURN_IF_CAPTURED(context, WC_REQUEST_CALL, stream, .function = function, data);
    WC_TRY(wc_share(context, &stream, WC_USE_TO_QUEUE));
    return context->backend->stream_call(context, stream, function, data);
}

warpc_status warpc_event_create(warpc_event *event)
{
    struct wc_context *context;
    WC_REQUIRE(event);
    *event = NULL;
    WC_TRY(wc_enter(&context));
    return context->backend->event_create(context, event);
}

void warpc_event_destroy(warpc_event event)
{
    struct wc_context *context;
    if (event && !enter_with(&event, WC_USE_TO_DESTROY, &context) && event)
        context->backend->event_destroy(context, event);
}

warpc_status warpc_event_record(warpc_event event, warpc_stream stream)
{
    struct wc_context *context;
    WC_REQUIRE(event);
    WC_TRY(wc_enter(&context));
    WC_RETURN_IF_CAPTURED(context, WC_REQUEST_RECORD, stream, .event = event);
    WC_TRY(wc_share(context, &stream, WC_USE_TO_QUEUE));
    WC_TRY(wc_share(context, &event, WC_USE_TO_RECORD_EVENT));
    return context->backend->event_record(context, event, stream);
}

warpc_status warpc_event_sync(warpc_event event)
{
    struct wc_context *context;
    WC_REQUIRE(event);
    WC_TRY(enter_with(&event, WC_USE_TO_READ_EVENT, &context));
    WC_TRY(context->backend->event_sync(context, event));
    return wc_finish_wait(context);
}

warpc_status warpc_event_query(warpc_event event)
{
    struct wc_context *context;
    WC_REQUIRE(event);
    WC_TRY(enter_with(&event, WC_USE_TO_READ_EVENT, &context));
    WC_TRY(context->backend->event_query(context, event));
    return wc_finish_wait(context);
}

warpc_status warpc_event_elapsed(warpc_event start, warpc_event stop, double *milliseconds)
{
    struct wc_context *context;
    WC_REQUIRE(milliseconds);
    WC_TRY(warpc_event_sync(stop));
    WC_TRY(warpc_event_sync(start));
    WC_TRY(enter_with(&start, WC_USE_TO_READ_EVENT, &context));
    WC_TRY(wc_share(context, &stop, WC_USE_TO_READ_EVENT));
    return context->backend->event_elapsed(context, start, stop, milliseconds);
}
