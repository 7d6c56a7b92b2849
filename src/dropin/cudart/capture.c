/* The calls that begin, steer, end and describe a stream's capture. */
#include "dropin/cudart/call.h"

_Static_assert(WC_CAPTURE_THREAD_LOCAL == 1 && WC_CAPTURE_RELAXED == 2, "modes are cast");

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, enum cudaStreamCaptureMode mode)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_REQUIRE(mode <= cudaStreamCaptureModeRelaxed);
    return wc_rt_result(wc_begin_capture(stream, (enum wc_capture_mode)mode, NULL));
}

static cudaError_t check_nodes(const void *graph, const cudaGraphNode_t *handles,
                               const cudaGraphEdgeData *data, size_t count)
{
    RT_REQUIRE(handles || !count);
    for (size_t i = 0; i < count; i++) {
        RT_FIND(node, node, handles[i]);
        RT_REQUIRE(node->graph->object.handle == graph);
    }
    return wc_rt_check_edges(data, count);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t handle, cudaGraph_t graph_handle,
                                          const cudaGraphNode_t *frontier,
                                          const cudaGraphEdgeData *data, size_t count,
                                          enum cudaStreamCaptureMode mode)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_FIND(graph, graph, graph_handle);
    RT_REQUIRE(mode <= cudaStreamCaptureModeRelaxed);
    RT_TRY(check_nodes(graph_handle, frontier, data, count));
    RT_CALL(wc_begin_capture(stream, (enum wc_capture_mode)mode, graph_handle));
    wc_change_frontier(stream, (void *const *)frontier, count, true);
    return cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t handle, cudaGraphNode_t *nodes,
                                                   const cudaGraphEdgeData *data, size_t count,
                                                   unsigned flags)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_REQUIRE_ELSE(stream->capture, cudaErrorIllegalState);
    RT_REQUIRE(flags <= cudaStreamSetCaptureDependencies);
    RT_TRY(check_nodes(stream->capture->graph, nodes, data, count));
    wc_change_frontier(stream, (void **)nodes, count, flags == cudaStreamSetCaptureDependencies);
    return cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *nodes,
                                                size_t count, unsigned flags)
{
    return cudaStreamUpdateCaptureDependencies_v2(stream, nodes, NULL, count, flags);
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_OFFER(graph, NULL);
    return wc_rt_result(wc_end_capture(stream, (void **)graph));
}

cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t handle, enum cudaStreamCaptureStatus *status,
                                        unsigned long long *id, cudaGraph_t *graph,
                                        const cudaGraphNode_t **frontier,
                                        const cudaGraphEdgeData **data, size_t *count)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    const struct wc_capture *capture = stream->capture;
    RT_REQUIRE_ELSE(stream != wc_rt_context->legacy_stream ||
                        !wc_captures_blocking_stream(wc_rt_context),
                    cudaErrorStreamCaptureImplicit);
    if (!capture || capture->is_spoilt)
        return RT_GIVE(status,
                       capture ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusNone);
    RT_OFFER(id, capture->id);
    RT_OFFER(graph, capture->graph);
    RT_OFFER(frontier, (const cudaGraphNode_t *)stream->frontier.items);
    RT_OFFER(data, wc_zeros(stream->frontier.count * sizeof **data));
    RT_OFFER(count, stream->frontier.count);
    return RT_GIVE(status, cudaStreamCaptureStatusActive);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **frontier, size_t *count)
{
    return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, frontier, NULL, count);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    RT_REQUIRE(mode && *mode <= cudaStreamCaptureModeRelaxed);
    const enum wc_capture_mode earlier = wc_caller.capture_mode;
    wc_caller.capture_mode = (enum wc_capture_mode)(*mode);
    *mode = (enum cudaStreamCaptureMode)earlier;
    return cudaSuccess;
}
