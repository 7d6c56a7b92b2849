/* Lets <warpc.h> and the vendors' APIs use each other's streams, events and memory on one device.
 *
 * A handle of an API stands for one of the back end, which <warpc.h> asks for here. A handle from
 * <warpc.h> is the back end's own, and gets an object when it is first seen. That works only for
 * the CPU, which can tell its handles from wild ones. */
#include "runtime/core/streams.h"
#include "runtime/work/streams.h"

/* The thread's current context, or else any that is active. */
static struct wc_api_context *adopting_context(void)
{
    const struct wc_list *stack = &wc_caller.contexts;
    struct wc_api_context *found = NULL;
    WC_EACH_ITEM(struct wc_api_context, context, wc_api_contexts)
        if (context->is_active &&
            (!found || (stack->count && stack->items[stack->count - 1] == context->object.handle)))
            found = context;
    return found;
}

void *wc_borrow(struct wc_api_context *owner, void *handle, unsigned kind)
{
    if (kind == WC_KIND_stream) {
        struct wc_api_stream *stream = wc_stream_new(owner, handle);
        stream->is_shared = stream->is_ahead_of_legacy = true;
        wc_object_rename(&stream->object, handle);
        return stream;
    }
    if (kind == WC_KIND_event) {
        struct wc_api_event *event = wc_event_new(owner, handle);
        event->was_recorded = true;
        wc_object_rename(&event->object, handle);
        return event;
    }
    return NULL;
}

void *wc_adopt(void *handle, unsigned kind)
{
    struct wc_api_context *owner = wc_is_numbered_handle(handle) ? adopting_context() : NULL;
    struct wc_context *context;
    if (!owner || (kind != WC_KIND_stream && kind != WC_KIND_event) || wc_enter(&context))
        return NULL;
    const struct wc_backend *backend = context->backend;
    const warpc_status status =
        (kind == WC_KIND_stream ? backend->stream_query : backend->event_query)(context, handle);
    return status == WARPC_ERROR_INVALID ? NULL : wc_borrow(owner, handle, kind);
}

static warpc_status resolve_stream(struct wc_api_stream *stream, void **handle, enum wc_use use)
{
    *handle = use == WC_USE_TO_DESTROY ? NULL : stream->queue;
    if (use != WC_USE_TO_QUEUE)
        return (use == WC_USE_TO_WAIT ? wc_prepare_wait : wc_stream_destroy)(stream);
    WC_TRY(wc_refuse_in_capture(stream));
    stream->is_shared = true;
    return wc_prepare_stream(stream);
}

static warpc_status resolve_event(struct wc_api_event *event, void **handle, enum wc_use use)
{
    *handle = use == WC_USE_TO_DESTROY ? NULL : event->event;
    if (use == WC_USE_TO_READ_EVENT)
        return wc_refuse_captured_event(event);
    event->was_recorded = true;
    event->capture_id = 0;
    if (use == WC_USE_TO_DESTROY)
        wc_event_destroy(event);
    return WARPC_SUCCESS;
}

/* Leaves an unknown handle for the back end to refuse. */
static warpc_status resolve(void **handle, enum wc_use use)
{
    wc_lock_objects();
    wc_self.is_visiting = true;
    const bool is_event = use == WC_USE_TO_READ_EVENT || use == WC_USE_TO_RECORD_EVENT;
    struct wc_api_stream *stream = is_event ? NULL : wc_object_find(*handle, WC_KIND_stream);
    struct wc_api_event *event = is_event || (!stream && use == WC_USE_TO_DESTROY)
                                     ? wc_object_find(*handle, WC_KIND_event)
                                     : NULL;
    const warpc_status status = stream  ? resolve_stream(stream, handle, use)
                                : event ? resolve_event(event, handle, use)
                                        : WARPC_SUCCESS;
    wc_self.is_visiting = false;
    wc_unlock_objects();
    return status;
}

static bool free_known(void *pointer)
{
    const struct wc_visit visit = wc_begin_visit(wc_api_device);
    wc_lock_objects();
    struct wc_allocation *allocation = wc_allocation_across((uintptr_t)pointer, 1);
    const bool is_known = allocation && allocation->start == (uintptr_t)pointer &&
                          allocation->origin <= WC_ORIGIN_PINNED;
    if (is_known)
        wc_free_allocation(allocation, true);
    wc_unlock_objects();
    wc_end_visit(&visit);
    return is_known;
}

void wc_start_sharing(void)
{
    static struct wc_sharing sharing = {.resolve = resolve, .free = free_known};
    if (!sharing.device)
        sharing.device = wc_api_device;
    wc_api_device->stops_at_fault = true;
    wc_sharing = &sharing;
    /* What <warpc.h> queued while there was no context is on unknown streams. Everything that
     * follows work on the back end's default stream follows that too. */
    struct wc_context *context;
    warpc_event barrier;
    if (adopting_context() || wc_enter(&context) || !context->backend->is_host ||
        !context->backend->stream_query(context, NULL) || warpc_event_create(&barrier))
        return;
    context->backend->event_record(context, barrier, NULL);
    warpc_event_destroy(barrier);
}
