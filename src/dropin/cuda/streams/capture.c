/* Stream capture. A capture begins in one stream, spreads to those that wait for its events, and
 * must have come back to the first when it ends. A forbidden call spoils it. */
#include "dropin/cuda/streams/work.h"

struct wc_capture {
    unsigned long long id, thread;
    CUstreamCaptureMode mode;
    CUgraph graph;
    bool owns_graph, is_spoilt;
    struct wc_list streams; /* the first is its origin */
};

static struct wc_list captures;

static CUresult spoil(struct wc_capture *capture, CUresult error)
{
    capture->is_spoilt = true;
    return error;
}

static CUresult check_unspoilt(const struct wc_capture *capture)
{
    return capture->is_spoilt ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

static struct wc_capture *capture_of(const struct wc_cu_event *event)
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

static void join(struct wc_capture *capture, struct wc_cu_stream *stream)
{
    stream->capture = capture;
    wc_list_add(&capture->streams, stream);
}

static void finish(struct wc_capture *capture, bool keeps_graph)
{
    WC_EACH_ITEM(struct wc_cu_stream, stream, capture->streams) {
        stream->capture = NULL;
        wc_list_clear(&stream->frontier);
    }
    struct wc_cu_graph *graph = wc_object_find(capture->graph, WC_KIND_graph);
    if (graph && capture->owns_graph) {
        graph->is_owned = false;
        if (!keeps_graph)
            wc_object_destroy(graph);
    }
    wc_list_remove(&captures, capture);
    wc_list_clear(&capture->streams);
    free(capture);
}

void wc_leave_capture(struct wc_cu_stream *stream)
{
    struct wc_capture *capture = stream->capture;
    if (capture && capture->streams.items[0] == stream)
        finish(capture, false);
    else if (capture)
        wc_list_remove(&capture->streams, stream);
    wc_list_clear(&stream->frontier);
}

/* What a capture forbids */

CUresult wc_refuse_in_capture(struct wc_cu_stream *stream)
{
    return stream->capture ? spoil(stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)
                           : CUDA_SUCCESS;
}

CUresult wc_refuse_captured_event(const struct wc_cu_event *event)
{
    struct wc_capture *capture = capture_of(event);
    if (capture)
        return spoil(capture, CUDA_ERROR_CAPTURED_EVENT);
    return event->capture_id ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

static struct wc_capture *capture_in_blocking_stream(const struct wc_cu_context *context)
{
    WC_EACH_ITEM(struct wc_capture, capture, captures)
        WC_EACH_ITEM(struct wc_cu_stream, stream, capture->streams)
            if (stream->object.context == context && !(stream->flags & CU_STREAM_NON_BLOCKING))
                return capture;
    return NULL;
}

CUresult wc_refuse_legacy_use(struct wc_cu_context *context)
{
    struct wc_capture *capture = capture_in_blocking_stream(context);
    return capture ? spoil(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) : CUDA_SUCCESS;
}

CUresult wc_refuse_unsafe_call(void)
{
    const CUstreamCaptureMode mode = wc_caller.capture_mode;
    WC_EACH_ITEM(struct wc_capture, capture, captures) {
        bool is_strict = mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
                         capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED;
        bool is_global = mode == CU_STREAM_CAPTURE_MODE_GLOBAL && capture->mode == mode;
        if (capture->thread == wc_caller.id ? is_strict : is_global)
            return spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
    return CUDA_SUCCESS;
}

CUresult wc_cu_stream_thread_exchange_stream_capture_mode(CUstreamCaptureMode *mode)
{
    CU_REQUIRE(mode && *mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    const CUstreamCaptureMode earlier = wc_caller.capture_mode;
    wc_caller.capture_mode = *mode;
    return CU_GIVE(mode, earlier);
}

/* What is captured */

CUresult wc_capture_work(struct wc_cu_stream *stream, struct wc_work *work)
{
    struct wc_list *frontier = &stream->frontier;
    if (stream->capture->is_spoilt) {
        wc_work_clear(work);
        return check_unspoilt(stream->capture);
    }
    CUgraphNode node;
    CU_TRY(wc_graph_add(&node, stream->capture->graph, (CUgraphNode *)frontier->items,
                        frontier->count, work));
    frontier->count = 0;
    wc_list_add(frontier, node);
    return CUDA_SUCCESS;
}

CUresult wc_capture_record(struct wc_cu_stream *stream, struct wc_cu_event *event)
{
    CU_TRY(check_unspoilt(stream->capture));
    event->capture_id = stream->capture->id;
    event->frontier.count = 0;
    add_all(&event->frontier, stream->frontier.items, stream->frontier.count);
    return CUDA_SUCCESS;
}

CUresult wc_capture_wait(struct wc_cu_stream *stream, const struct wc_cu_event *event)
{
    struct wc_capture *capture = capture_of(event);
    if (!event->capture_id)
        return event->was_recorded ? spoil(stream->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION)
                                   : CUDA_SUCCESS;
    CU_REQUIRE(capture);
    CU_TRY(check_unspoilt(capture));
    if (stream == stream->object.context->legacy_stream)
        return spoil(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (stream->capture && stream->capture != capture)
        return spoil(stream->capture, spoil(capture, CUDA_ERROR_STREAM_CAPTURE_MERGE));
    if (!stream->capture)
        join(capture, stream);
    add_all(&stream->frontier, event->frontier.items, event->frontier.count);
    return CUDA_SUCCESS;
}

/* Beginning and ending */

static CUresult check_nodes(CUgraph graph, const CUgraphNode *handles, const CUgraphEdgeData *data,
                            size_t count)
{
    CU_REQUIRE(handles || !count);
    for (size_t i = 0; i < count; i++) {
        CU_FIND(node, node, handles[i]);
        CU_REQUIRE(node->graph->object.handle == graph);
    }
    return wc_check_edge_data(data, count);
}

/* Makes a graph if `graph` is NULL. */
static CUresult begin(CUstream handle, CUstreamCaptureMode mode, CUgraph graph,
                      const CUgraphNode *frontier, size_t count)
{
    static unsigned long long last_id;
    CU_STREAM(stream, handle);
    CU_REQUIRE(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    CU_REQUIRE_ELSE(stream != stream->object.context->legacy_stream,
                    CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    CU_REQUIRE_ELSE(!stream->capture, CUDA_ERROR_ILLEGAL_STATE);
    struct wc_capture *capture = wc_new(sizeof *capture);
    *capture = (struct wc_capture){++last_id, wc_caller.id, mode, graph, .owns_graph = !graph};
    if (!graph) {
        struct wc_cu_graph *own = wc_graph_new();
        own->is_owned = true;
        capture->graph = own->object.handle;
    }
    wc_list_add(&captures, capture);
    join(capture, stream);
    add_all(&stream->frontier, (void *const *)frontier, count);
    return CUDA_SUCCESS;
}

CUresult wc_cu_stream_begin_capture_v2(CUstream stream, CUstreamCaptureMode mode)
{
    return begin(stream, mode, NULL, NULL, 0);
}

CUresult wc_cu_stream_begin_capture(CUstream stream)
{
    return wc_cu_stream_begin_capture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

CUresult wc_cu_stream_begin_capture_to_graph(CUstream stream, CUgraph handle,
                                             const CUgraphNode *frontier,
                                             const CUgraphEdgeData *data, size_t count,
                                             CUstreamCaptureMode mode)
{
    CU_FIND(graph, graph, handle);
    CU_TRY(check_nodes(handle, frontier, data, count));
    return begin(stream, mode, handle, frontier, count);
}

/* Marks the nodes that the stream's next work would follow, however distantly. */
static void mark_past(const struct wc_cu_graph *graph, const struct wc_cu_stream *stream)
{
    struct wc_list pending = {0};
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes) {
        node->mark = wc_list_has(&stream->frontier, node->object.handle);
        if (node->mark)
            wc_list_add(&pending, node);
    }
    while (pending.count) {
        const struct wc_cu_node *node = pending.items[--pending.count];
        WC_EACH_ITEM(struct wc_cu_node, earlier, node->dependencies)
            if (!earlier->mark++)
                wc_list_add(&pending, earlier);
    }
    wc_list_clear(&pending);
}

static CUresult check_ending(const struct wc_capture *capture)
{
    CU_REQUIRE_ELSE(capture->thread == wc_caller.id ||
                        capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED,
                    CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    CU_TRY(check_unspoilt(capture));
    CU_FIND(graph, graph, capture->graph);
    mark_past(graph, capture->streams.items[0]);
    WC_EACH_ITEM(struct wc_cu_stream, stream, capture->streams) {
        WC_EACH_ITEM(void, handle, stream->frontier) {
            CU_FIND(node, node, handle);
            CU_REQUIRE_ELSE(node->mark, CUDA_ERROR_STREAM_CAPTURE_UNJOINED);
        }
    }
    return CUDA_SUCCESS;
}

CUresult wc_cu_stream_end_capture(CUstream handle, CUgraph *graph)
{
    CU_STREAM(stream, handle);
    struct wc_capture *capture = stream->capture;
    CU_OFFER(graph, NULL);
    CU_REQUIRE_ELSE(capture, CUDA_ERROR_ILLEGAL_STATE);
    if (capture->streams.items[0] != stream)
        return spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
    CUresult result = check_ending(capture);
    CU_OFFER(graph, result ? NULL : capture->graph);
    finish(capture, graph && !result);
    return result;
}

/* Queries */

CUresult wc_cu_stream_get_capture_info_v3(CUstream handle, CUstreamCaptureStatus *status,
                                          cuuint64_t *id, CUgraph *graph,
                                          const CUgraphNode **frontier,
                                          const CUgraphEdgeData **data, size_t *count)
{
    static CUgraphEdgeData *default_edges;
    static size_t default_edge_count;
    CU_STREAM(stream, handle);
    const struct wc_cu_context *context = stream->object.context;
    const struct wc_capture *capture = stream->capture;
    CU_REQUIRE_ELSE(stream != context->legacy_stream || !capture_in_blocking_stream(context),
                    CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!capture || capture->is_spoilt)
        return CU_GIVE(status, capture ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                       : CU_STREAM_CAPTURE_STATUS_NONE);
    /* A shorter array stays, as another stream's caller may still be reading it. */
    if (data && default_edge_count < stream->frontier.count) {
        default_edge_count = 2 * stream->frontier.count;
        default_edges = wc_new(default_edge_count * sizeof *default_edges);
    }
    CU_OFFER(id, capture->id);
    CU_OFFER(graph, capture->graph);
    CU_OFFER(frontier, (const CUgraphNode *)stream->frontier.items);
    CU_OFFER(data, default_edges);
    CU_OFFER(count, stream->frontier.count);
    return CU_GIVE(status, CU_STREAM_CAPTURE_STATUS_ACTIVE);
}

CUresult wc_cu_stream_get_capture_info_v2(CUstream stream, CUstreamCaptureStatus *status,
                                          cuuint64_t *id, CUgraph *graph,
                                          const CUgraphNode **frontier, size_t *count)
{
    return wc_cu_stream_get_capture_info_v3(stream, status, id, graph, frontier, NULL, count);
}

CUresult wc_cu_stream_get_capture_info(CUstream stream, CUstreamCaptureStatus *status,
                                       cuuint64_t *id)
{
    return wc_cu_stream_get_capture_info_v2(stream, status, id, NULL, NULL, NULL);
}

CUresult wc_cu_stream_is_capturing(CUstream stream, CUstreamCaptureStatus *status)
{
    return wc_cu_stream_get_capture_info(stream, status, NULL);
}

CUresult wc_cu_stream_update_capture_dependencies_v2(CUstream handle, CUgraphNode *nodes,
                                                     const CUgraphEdgeData *data, size_t count,
                                                     unsigned flags)
{
    CU_STREAM(stream, handle);
    CU_REQUIRE_ELSE(stream->capture, CUDA_ERROR_ILLEGAL_STATE);
    CU_REQUIRE(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    CU_TRY(check_nodes(stream->capture->graph, nodes, data, count));
    /* `nodes` may be the frontier itself, as a query gave it. */
    struct wc_list updated = {0};
    if (flags == CU_STREAM_ADD_CAPTURE_DEPENDENCIES)
        add_all(&updated, stream->frontier.items, stream->frontier.count);
    add_all(&updated, (void **)nodes, count);
    wc_list_clear(&stream->frontier);
    stream->frontier = updated;
    return CUDA_SUCCESS;
}

CUresult wc_cu_stream_update_capture_dependencies(CUstream stream, CUgraphNode *nodes, size_t count,
                                                  unsigned flags)
{
    return wc_cu_stream_update_capture_dependencies_v2(stream, nodes, NULL, count, flags);
}
