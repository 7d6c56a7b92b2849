/* Turns the work of capturing streams into nodes, and refuses what a capture forbids. */
#include "runtime/core/streams.h"
#include "runtime/work/graph.h"

static struct wc_list captures;

#define SPOIL(capture, cause, why) ((capture)->is_spoilt = true, wc_refuse(cause, why))

static warpc_status check_unspoilt(const struct wc_capture *capture)
{
    return capture->is_spoilt ? wc_refuse(CAPTURE_SPOILT, "an earlier mistake spoilt the capture")
                              : WARPC_SUCCESS;
}

static struct wc_capture *capture_of(const struct wc_api_event *event)
{
    WC_EACH_ITEM(struct wc_capture, capture, captures)
        if (capture->id == event->capture_id)
            return capture;
    return NULL;
}

static void add_all(struct wc_list *frontier, void *const *handles, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!wc_list_has(frontier, handles[i]))
            wc_list_add(frontier, handles[i]);
}

void wc_change_frontier(struct wc_api_stream *stream, void *const *nodes, size_t count,
                        bool replaces)
{
    struct wc_list changed = {0};
    add_all(&changed, stream->frontier.items, replaces ? 0 : stream->frontier.count);
    add_all(&changed, nodes, count);
    wc_list_clear(&stream->frontier);
    stream->frontier = changed;
}

static void join(struct wc_capture *capture, struct wc_api_stream *stream)
{
    stream->capture = capture;
    wc_list_add(&capture->streams, stream);
}

static void finish(struct wc_capture *capture, bool keeps_graph)
{
    WC_EACH_ITEM(struct wc_api_stream, stream, capture->streams) {
        stream->capture = NULL;
        wc_list_clear(&stream->frontier);
    }
    struct wc_work_graph *graph = wc_object_find(capture->graph, WC_KIND_graph);
    if (graph && capture->owns_graph) {
        graph->is_owned = false;
        if (!keeps_graph)
            wc_object_destroy(graph);
    }
    wc_list_remove(&captures, capture);
    wc_capture_count--;
    wc_list_clear(&capture->streams);
    free(capture);
}

void wc_leave_capture(struct wc_api_stream *stream)
{
    struct wc_capture *capture = stream->capture;
    if (capture && capture->streams.items[0] == stream)
        finish(capture, false);
    else if (capture)
        wc_list_remove(&capture->streams, stream);
    wc_list_clear(&stream->frontier);
}

/* What a capture forbids */

warpc_status wc_refuse_in_capture(struct wc_api_stream *stream)
{
    return stream->capture ? SPOIL(stream->capture, CAPTURE_FORBIDS, "the call cannot be captured")
                           : WARPC_SUCCESS;
}

warpc_status wc_refuse_captured_event(const struct wc_api_event *event)
{
    struct wc_capture *capture = capture_of(event);
    if (capture)
        return SPOIL(capture, CAPTURED_EVENT, "the event was recorded in a capture");
    return event->capture_id ? wc_refuse(INVALID_VALUE, "the event's capture has ended")
                             : WARPC_SUCCESS;
}

/* Whether any of the context's streams, or of its blocking ones, is capturing. */
static bool find_captures(const struct wc_api_context *context, bool only_blocking, bool spoils)
{
    bool is_found = false;
    WC_EACH_ITEM(struct wc_capture, capture, captures) {
        WC_EACH_ITEM(struct wc_api_stream, stream, capture->streams) {
            const bool counts =
                stream->object.context == context && !(only_blocking && stream->is_non_blocking);
            capture->is_spoilt |= counts && spoils;
            is_found |= counts;
        }
    }
    return is_found;
}

bool wc_captures_blocking_stream(const struct wc_api_context *context)
{
    return find_captures(context, true, false);
}

warpc_status wc_refuse_context_use(struct wc_api_context *context)
{
    WC_DEMAND(!find_captures(context, false, true), CAPTURE_FORBIDS,
              "the call would wait for a capture");
    return WARPC_SUCCESS;
}

warpc_status wc_refuse_legacy_use(struct wc_api_context *context)
{
    WC_DEMAND(!find_captures(context, true, true), CAPTURE_MEETS_LEGACY,
              "the legacy stream would wait for a capture");
    return WARPC_SUCCESS;
}

warpc_status wc_refuse_unsafe_call(void)
{
    const enum wc_capture_mode mode = wc_caller.capture_mode;
    WC_EACH_ITEM(struct wc_capture, capture, captures) {
        bool is_strict = mode != WC_CAPTURE_RELAXED && capture->mode != WC_CAPTURE_RELAXED;
        bool is_global = mode == WC_CAPTURE_GLOBAL && capture->mode == mode;
        if (capture->thread == wc_caller.id ? is_strict : is_global)
            return SPOIL(capture, CAPTURE_FORBIDS, "the call is unsafe during a capture");
    }
    return WARPC_SUCCESS;
}

/* What is captured */

warpc_status wc_capture_work(struct wc_api_stream *stream, struct wc_work *work)
{
    struct wc_list *frontier = &stream->frontier;
    if (stream->capture->is_spoilt) {
        wc_work_clear(work);
        return check_unspoilt(stream->capture);
    }
    void *node;
    WC_TRY(wc_graph_add(stream->capture->graph, frontier->items, frontier->count, work, &node));
    frontier->count = 0;
    wc_list_add(frontier, node);
    return WARPC_SUCCESS;
}

warpc_status wc_capture_record(struct wc_api_stream *stream, struct wc_api_event *event)
{
    WC_TRY(check_unspoilt(stream->capture));
    event->capture_id = stream->capture->id;
    event->frontier.count = 0;
    add_all(&event->frontier, stream->frontier.items, stream->frontier.count);
    return WARPC_SUCCESS;
}

warpc_status wc_capture_wait(struct wc_api_stream *stream, const struct wc_api_event *event)
{
    struct wc_capture *capture = capture_of(event);
    if (!event->capture_id)
        return event->was_recorded ? SPOIL(stream->capture, CAPTURE_ISOLATION,
                                           "a capture cannot wait for other work")
                                   : WARPC_SUCCESS;
    WC_DEMAND(capture, INVALID_VALUE, "the event's capture has ended");
    WC_TRY(check_unspoilt(capture));
    if (stream == stream->object.context->legacy_stream)
        return SPOIL(capture, CAPTURE_MEETS_LEGACY, "the legacy stream cannot join a capture");
    if (stream->capture && stream->capture != capture) {
        stream->capture->is_spoilt = true;
        return SPOIL(capture, CAPTURE_MERGE, "two captures cannot merge");
    }
    if (!stream->capture)
        join(capture, stream);
    add_all(&stream->frontier, event->frontier.items, event->frontier.count);
    return WARPC_SUCCESS;
}

/* Beginning and ending */

warpc_status wc_begin_capture(struct wc_api_stream *stream, enum wc_capture_mode mode, void *graph)
{
    static unsigned long long last_id;
    WC_DEMAND(stream != stream->object.context->legacy_stream, CAPTURE_FORBIDS,
              "the legacy stream cannot be captured");
    WC_DEMAND(!stream->capture, WRONG_STATE, "the stream is capturing already");
    struct wc_capture *capture = wc_new(sizeof *capture);
    *capture = (struct wc_capture){++last_id, wc_caller.id, mode, graph, .owns_graph = !graph};
    if (!graph) {
        struct wc_work_graph *own = wc_graph_new();
        own->is_owned = true;
        capture->graph = own->object.handle;
    }
    wc_list_add(&captures, capture);
    wc_capture_count++;
    join(capture, stream);
    return WARPC_SUCCESS;
}

/* Marks the nodes that the stream's next work would follow, however distantly. */
static void mark_past(const struct wc_work_graph *graph, const struct wc_api_stream *stream)
{
    struct wc_list pending = {0};
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        node->mark = wc_list_has(&stream->frontier, node->object.handle);
        if (node->mark)
            wc_list_add(&pending, node);
    }
    while (pending.count) {
        const struct wc_work_node *node = pending.items[--pending.count];
        WC_EACH_ITEM(struct wc_work_node, earlier, node->dependencies)
            if (!earlier->mark++)
                wc_list_add(&pending, earlier);
    }
    wc_list_clear(&pending);
}

static warpc_status check_ending(const struct wc_capture *capture)
{
    WC_DEMAND(capture->thread == wc_caller.id || capture->mode == WC_CAPTURE_RELAXED,
              CAPTURE_WRONG_THREAD, "another thread began the capture");
    WC_TRY(check_unspoilt(capture));
    const struct wc_work_graph *graph = wc_object_find(capture->graph, WC_KIND_graph);
    WC_DEMAND(graph, INVALID_VALUE, "the capture's graph was destroyed");
    mark_past(graph, capture->streams.items[0]);
    WC_EACH_ITEM(struct wc_api_stream, stream, capture->streams) {
        WC_EACH_ITEM(void, handle, stream->frontier) {
            const struct wc_work_node *node = wc_object_find(handle, WC_KIND_node);
            WC_DEMAND(node, INVALID_VALUE, "a captured node was destroyed");
            WC_DEMAND(node->mark, CAPTURE_UNJOINED,
                      "a stream has not come back to the capture's first");
        }
    }
    return WARPC_SUCCESS;
}

warpc_status wc_end_capture(struct wc_api_stream *stream, void **graph)
{
    struct wc_capture *capture = stream->capture;
    WC_DEMAND(capture, WRONG_STATE, "the stream is not capturing");
    if (capture->streams.items[0] != stream)
        return SPOIL(capture, CAPTURE_UNMATCHED, "a capture ends in the stream where it began");
    const warpc_status status = check_ending(capture);
    if (graph && !status)
        *graph = capture->graph;
    finish(capture, graph && !status);
    return status;
}
