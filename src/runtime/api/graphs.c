/* The API for graphs. A warpc_graph is an executable graph. */
#include "runtime/api/call.h"
#include "runtime/work/graph.h"

static warpc_status begin(warpc_stream handle)
{
    WC_API_ENTER;
    WC_DEMAND(handle, CAPTURE_FORBIDS, "the default stream cannot be captured");
    WC_API_STREAM(stream, handle);
    return wc_begin_capture(stream, WC_CAPTURE_RELAXED, NULL);
}

warpc_status warpc_capture_begin(warpc_stream stream)
{
    return wc_tried("begin a capture", begin(stream));
}

static warpc_status end(warpc_stream handle, warpc_graph *result)
{
    WC_API_ENTER;
    WC_API_STREAM(stream, handle);
    void *captured;
    WC_TRY(wc_end_capture(stream, &captured));
    struct wc_work_graph *graph = wc_object_find(captured, WC_KIND_graph);
    struct wc_executable *executable;
    const warpc_status status = wc_instantiate(NULL, graph, &executable);
    wc_object_destroy(graph);
    if (!status)
        *result = executable->object.handle;
    return status;
}

warpc_status warpc_capture_end(warpc_stream stream, warpc_graph *graph)
{
    WC_REQUIRE(graph);
    *graph = NULL;
    return wc_tried("end the capture", end(stream, graph));
}

static warpc_status launch(warpc_graph graph, warpc_stream handle)
{
    WC_API_ENTER;
    struct wc_executable *executable = wc_object_find(graph, WC_KIND_executable);
    WC_DEMAND(executable, INVALID_VALUE, "it was destroyed, or is no graph");
    WC_API_STREAM(stream, handle);
    return wc_launch_graph(executable, stream);
}

warpc_status warpc_graph_launch(warpc_graph graph, warpc_stream stream)
{
    return wc_tried("launch the graph", launch(graph, stream));
}

static warpc_status destroy(warpc_graph graph)
{
    WC_API_ENTER;
    struct wc_executable *executable = wc_object_find(graph, WC_KIND_executable);
    WC_DEMAND(executable && executable->home == wc_home(), INVALID_VALUE,
              "it was destroyed, or is no graph of this device");
    wc_object_destroy(executable);
    return WARPC_SUCCESS;
}

void warpc_graph_destroy(warpc_graph graph)
{
    if (graph)
        wc_tried("destroy the graph", destroy(graph));
}
