/* Makes and launches executable graphs. */
#include "runtime/work/graph.h"

/* Sets `order` in the graph and its children. */
static warpc_status sort(struct wc_work_graph *graph)
{
    graph->order.count = 0;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        if (node->work.kind == WC_WORK_CHILD)
            WC_TRY(sort(node->work.child));
        node->mark = node->dependencies.count;
        if (!node->mark)
            wc_list_add(&graph->order, node);
    }
    for (size_t i = 0; i < graph->order.count; i++) {
        const struct wc_work_node *node = graph->order.items[i];
        WC_EACH_ITEM(struct wc_work_node, later, node->dependents)
            if (--later->mark == 0)
                wc_list_add(&graph->order, later);
    }
    WC_DEMAND(graph->order.count == graph->nodes.count, INVALID_VALUE, "the graph has a cycle");
    return WARPC_SUCCESS;
}

warpc_status wc_run_graph(const struct wc_work_graph *graph, warpc_stream queue)
{
    WC_EACH_ITEM(struct wc_work_node, node, graph->order)
        if (!node->is_disabled)
            WC_TRY(wc_run_work(&node->work, queue));
    return WARPC_SUCCESS;
}

static void release(void *executable)
{
    wc_object_destroy(((struct wc_executable *)executable)->graph);
}

warpc_status wc_instantiate(struct wc_api_context *context, struct wc_work_graph *graph,
                            struct wc_executable **executable)
{
    WC_DEMAND(!graph->was_moved, NOT_SUPPORTED, "the graph was moved into another");
    WC_DEMAND(!graph->has_memory || !wc_object_exists(graph->executable), NOT_SUPPORTED,
              "a graph that allocates or frees has one executable graph at a time");
    *executable = WC_NEW(executable, context, release);
    (*executable)->graph = wc_graph_clone(graph);
    graph->executable = (*executable)->object.handle;
    warpc_status status = sort((*executable)->graph);
    if (status || (status = warpc_event_create(&(*executable)->graph->finished)))
        wc_object_destroy(*executable);
    return status;
}

static bool has_live_memory(const struct wc_work_graph *graph)
{
    if (!graph->has_memory)
        return false;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes)
        if ((node->work.kind == WC_WORK_ALLOCATE && node->work.memory->is_live) ||
            (node->work.kind == WC_WORK_CHILD && has_live_memory(node->work.child)))
            return true;
    return false;
}

warpc_status wc_launch_graph(struct wc_executable *executable, struct wc_api_stream *stream)
{
    WC_TRY(wc_refuse_in_capture(stream));
    WC_DEMAND(executable->frees_on_launch || !has_live_memory(executable->graph), INVALID_VALUE,
              "memory from the graph's last launch has not been freed");
    WC_TRY(wc_prepare_stream(stream));
    WC_TRY(warpc_stream_wait(stream->queue, executable->graph->finished));
    WC_TRY(wc_run_graph(executable->graph, stream->queue));
    return warpc_event_record(executable->graph->finished, stream->queue);
}

struct wc_work_node *wc_executable_node(const struct wc_executable *executable,
                                        const struct wc_work_node *node)
{
    struct wc_work_node *copy = wc_graph_find_clone(executable->graph, node->object.handle);
    if (copy || !node->graph->parent)
        return copy;
    copy = wc_executable_node(executable, node->graph->parent);
    return copy ? wc_graph_find_clone(copy->work.child, node->object.handle) : NULL;
}
