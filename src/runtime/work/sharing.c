/* Lets <warpc.h> use the streams, events and memory of this folder, and lets the vendors' APIs use
 * those of <warpc.h>.
 *
 * A handle of an API stands for one of the back end, which <warpc.h> asks for here. A handle from
 * <warpc.h> is the back end's own, and gets an object when it is first seen. An API sees that only
 * for the CPU, which can tell its handles from wild ones. */
#include "runtime/core/program.h"
#include "runtime/core/streams.h"
#include "runtime/work/pools.h"

/* The thread's current context, or else any that is active. */
static struct wc_api_context *adopting_context(void)
{
    const struct wc_list *stack = &wc_caller.contexts;
    struct wc_api_context *found = NULL;
    WC_EACH_ITEM(struct wc_api_context, context, wc_api_contexts)
        if (context->is_active && context->home->device == wc_self.device &&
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

void wc_forget_borrowed(void *handle)
{
    wc_lock_objects();
    wc_object_destroy(wc_object_find(handle, WC_KIND_stream));
    wc_object_destroy(wc_object_find(handle, WC_KIND_event));
    wc_unlock_objects();
}

static warpc_status query(void *handle, unsigned kind)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    const struct wc_backend *backend = context->backend;
    return (kind == WC_KIND_stream ? backend->stream_query : backend->event_query)(context, handle);
}

void *wc_adopt(void *handle, unsigned kind)
{
    struct wc_api_context *owner = wc_is_numbered_handle(handle) ? adopting_context() : NULL;
    if (!owner || (kind != WC_KIND_stream && kind != WC_KIND_event))
        return NULL;
    return query(handle, kind) == WARPC_ERROR_INVALID ? NULL : wc_borrow(owner, handle, kind);
}

/* The back end itself orders its default stream with all others. */
static struct wc_api_stream *default_stream(void)
{
    struct wc_work_home *home = wc_home();
    struct wc_api_stream *stream = wc_object_find(home->default_stream, WC_KIND_stream);
    if (!stream) {
        stream = wc_stream_new(wc_primary_context(), NULL);
        stream->is_non_blocking = true;
        home->default_stream = stream->object.handle;
    }
    return stream;
}

warpc_status wc_find_shared(void *handle, unsigned kind, void *object)
{
    void *found = handle ? wc_object_find(handle, kind) : default_stream();
    if (!found) {
        WC_DEMAND(!wc_is_object_number(handle) && !wc_object_exists(handle), INVALID_HANDLE,
                  "the handle was destroyed, or is of another kind");
        const warpc_status status = query(handle, kind);
        WC_TRY(status == WARPC_NOT_READY ? WARPC_SUCCESS : status);
        found = wc_borrow(wc_primary_context(), handle, kind);
    }
    WC_DEMAND(((struct wc_object *)found)->context->home->device->backend ==
                  wc_self.device->backend,
              INVALID_HANDLE, "the handle is another device's");
    memcpy(object, (const void *)&found, sizeof found);
    return WARPC_SUCCESS;
}

void wc_begin_shared_call(void)
{
    wc_lock_objects();
    wc_self.device = wc_self.context->device;
    wc_self.is_visiting = true;
}

void wc_end_shared_call(void)
{
    wc_self.is_visiting = false;
    wc_unlock_objects();
}

/* Handles */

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
    wc_begin_shared_call();
    const bool is_event = use == WC_USE_TO_READ_EVENT || use == WC_USE_TO_RECORD_EVENT;
    struct wc_api_stream *stream = is_event ? NULL : wc_object_find(*handle, WC_KIND_stream);
    struct wc_api_event *event = is_event || (!stream && use == WC_USE_TO_DESTROY)
                                     ? wc_object_find(*handle, WC_KIND_event)
                                     : NULL;
    const warpc_status status = stream  ? resolve_stream(stream, handle, use)
                                : event ? resolve_event(event, handle, use)
                                        : WARPC_SUCCESS;
    wc_end_shared_call();
    return status;
}

/* Capture */

static struct wc_work kernel_work(const struct wc_launch *launch)
{
    struct wc_function *function = launch->function;
    if (!function->captured_as)
        function->captured_as = WC_NEW(captured_kernel, NULL, NULL)->handle;
    struct wc_work work = {WC_WORK_KERNEL,
                           .kernel = {*launch, function->kernel.argument_bytes,
                                      .function = function->captured_as,
                                      .context = wc_primary_context()->object.handle}};
    work.kernel.launch.arguments = wc_duplicate(launch->arguments, work.kernel.argument_bytes);
    work.kernel.launch.stream = NULL;
    return work;
}

static void forget_kernel(void *handle)
{
    wc_lock_objects();
    wc_object_destroy(wc_object_find(handle, WC_KIND_captured_kernel));
    wc_unlock_objects();
}

static struct wc_copy_end end_at(const void *start, size_t pitch_bytes)
{
    struct wc_copy_end end = {(uintptr_t)start, .pitch_bytes = pitch_bytes};
    const struct wc_allocation *allocation = wc_allocation_of(end.base, 1);
    if (allocation)
        end.memory = wc_is_host_memory(allocation) ? WC_END_HOST : WC_END_DEVICE;
    return end;
}

static warpc_status capture_transfer(struct wc_api_stream *stream,
                                     const struct wc_transfer *transfer)
{
    const struct wc_copy_end to = end_at(transfer->to, transfer->to_pitch_bytes);
    struct wc_work work = {WC_WORK_FILL,
                           .fill = {to.base, to.pitch_bytes, transfer->row_bytes, 1, transfer->byte,
                                    1, .is_unlisted = to.memory == WC_END_PAGEABLE}};
    if (transfer->from)
        work = (struct wc_work){WC_WORK_COPY,
                                .copy = {to, end_at(transfer->from, transfer->from_pitch_bytes),
                                         transfer->row_bytes, transfer->rows, .slices = 1}};
    if (wc_check_work(&work))
        return wc_refuse(INVALID_VALUE, "it runs past the end of an allocation");
    return wc_capture_work(stream, &work);
}

static warpc_status capture_request(const struct wc_request *request)
{
    struct wc_api_stream *stream;
    struct wc_api_event *event;
    WC_TRY(wc_find_shared(request->stream, WC_KIND_stream, &stream));
    if (request->kind == WC_REQUEST_TRANSFER)
        return capture_transfer(stream, request->transfer);
    if (!request->event) {
        struct wc_work work = {WC_WORK_HOST_CALL,
                               .host = {request->function, .data = request->data}};
        if (request->kind == WC_REQUEST_LAUNCH)
            work = kernel_work(request->launch);
        return wc_capture_work(stream, &work);
    }
    WC_TRY(wc_find_shared(request->event, WC_KIND_event, &event));
    if (request->kind == WC_REQUEST_RECORD)
        return wc_capture_record(stream, event);
    WC_DEMAND(request->stream, CAPTURE_MEETS_LEGACY, "the default stream cannot join a capture");
    return wc_capture_wait(stream, event);
}

static bool capture(const struct wc_request *request, warpc_status *status)
{
    wc_begin_shared_call();
    const struct wc_api_stream *stream = wc_object_find(request->stream, WC_KIND_stream);
    const struct wc_api_event *awaited =
        request->kind == WC_REQUEST_WAIT ? wc_object_find(request->event, WC_KIND_event) : NULL;
    const bool is_captured = (stream && stream->capture) || (awaited && awaited->capture_id);
    if (is_captured)
        *status = capture_request(request);
    wc_end_shared_call();
    return is_captured;
}

/* Memory */

/* The memory may be that of a device other than the thread's. */
static void release_at_home(struct wc_allocation *allocation)
{
    const struct wc_visit visit = wc_begin_visit(allocation->home->device);
    const struct wc_work_home *current = wc_home();
    if (!wc_go_to(allocation->home))
        wc_free_allocation(allocation, true);
    wc_go_to(current);
    wc_end_visit(&visit);
}

static bool release(void *pointer, bool is_registered)
{
    wc_lock_objects();
    struct wc_allocation *allocation = wc_allocation_across((uintptr_t)pointer, 1);
    const bool is_known = allocation && allocation->start == (uintptr_t)pointer &&
                          (is_registered ? allocation->origin == WC_ORIGIN_REGISTERED
                                         : allocation->origin <= WC_ORIGIN_PINNED);
    if (is_known && allocation->is_spare)
        wc_record_error("cannot free %p: it was freed already", pointer);
    else if (is_known)
        release_at_home(allocation);
    wc_unlock_objects();
    return is_known;
}

static bool reclaim(void)
{
    wc_begin_shared_call();
    bool has_any = wc_home()->retired.count;
    WC_EACH_ITEM(struct wc_pool, pool, wc_home()->pools)
        has_any |= pool->held_bytes > 0;
    has_any = has_any && !wc_reclaim();
    wc_end_shared_call();
    return has_any;
}

/* Starting */

void wc_start_sharing(struct wc_device *device)
{
    static const struct wc_sharing sharing = {resolve, capture, release, reclaim, forget_kernel};
    wc_sharing = &sharing;
    device->is_shared = true;
}

/* What <warpc.h> queued while there was no context is on unknown streams. Everything that follows
 * work on the back end's default stream follows that too. */
void wc_follow_unknown_work(void)
{
    struct wc_context *context;
    warpc_event barrier;
    if (adopting_context() || wc_enter(&context) || !context->backend->is_host ||
        !context->backend->stream_query(context, NULL) || warpc_event_create(&barrier))
        return;
    context->backend->event_record(context, barrier, NULL);
    warpc_event_destroy(barrier);
}
