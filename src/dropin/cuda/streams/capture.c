/* The calls that begin, end and describe a stream's capture. */
#include "dropin/cuda/streams/stream.h"

_Static_assert((CUstreamCaptureMode)WC_CAPTURE_THREAD_LOCAL ==
                       CU_STREAM_CAPTURE_MODE_THREAD_LOCAL &&
                   (CUstreamCaptureMode)WC_CAPTURE_RELAXED == CU_STREAM_CAPTURE_MODE_RELAXED,
               "modes are cast");

CUresult wc_cu_stream_thread_exchange_stream_capture_mode(CUstreamCaptureMode *mode)
{
    CU_REQUIRE(mode && *mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    const CUstreamCaptureMode earlier = (CUstreamCaptureMode)wc_caller.capture_mode;
    wc_caller.capture_mode = (enum wc_capture_mode) * mode;
    return CU_GIVE(mode, earlier);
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
    CU_STREAM(stream, handle);
    CU_REQUIRE(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    CU_CALL(wc_begin_capture(stream, (enum wc_capture_mode)mode, graph));
    wc_change_frontier(stream, (void *const *)frontier, count, true);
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

CUresult wc_cu_stream_end_capture(CUstream handle, CUgraph *graph)
{
    CU_STREAM(stream, handle);
    CU_OFFER(graph, NULL);
    return wc_result_of(wc_end_capture(stream, (void **)graph));
}

/* Queries */

CUresult wc_cu_stream_get_capture_info_v3(CUstream handle, CUstreamCaptureStatus *status,
                                          cuuint64_t *id, CUgraph *graph,
                                          const CUgraphNode **frontier,
                                          const CUgraphEdgeData **data, size_t *count)
{
    CU_STREAM(stream, handle);
    const struct wc_api_context *context = stream->object.context;
    const struct wc_capture *capture = stream->capture;
    CU_REQUIRE_ELSE(stream != context->legacy_stream || !wc_captures_blocking_stream(context),
                    CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!capture || capture->is_spoilt)
        return CU_GIVE(status, capture ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                       : CU_STREAM_CAPTURE_STATUS_NONE);
    CU_OFFER(id, capture->id);
    CU_OFFER(graph, capture->graph);
    CU_OFFER(frontier, (const CUgraphNode *)stream->frontier.items);
    CU_OFFER(data, wc_zeros(stream->frontier.count * sizeof **data));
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
    wc_change_frontier(stream, (void **)nodes, count, flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    return CUDA_SUCCESS;
}

CUresult wc_cu_stream_update_capture_dependencies(CUstream stream, CUgraphNode *nodes, size_t count,
                                                  unsigned flags)
{
    return wc_cu_stream_update_capture_dependencies_v2(stream, nodes, NULL, count, flags);
}
