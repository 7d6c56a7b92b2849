/* Makes, launches and updates executable graphs. */
#include "runtime/work/graph.h"

warpc_status wc_graph_sort(struct wc_work_graph *graph)
{
    graph->order.count = 0;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        if (node->work.kind == WC_WORK_CHILD)
            WC_TRY(wc_graph_sort(node->work.child));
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

static void release(void *object)
{
    struct wc_executable *executable = object;
    wc_object_destroy(executable->graph);
    warpc_event_destroy(executable->finished);
}

warpc_status wc_instantiate(struct wc_api_context *context, struct wc_work_graph *graph,
                            struct wc_executable **executable)
{
    *executable = WC_NEW(executable, context, release);
    (*executable)->graph = wc_graph_clone(graph);
    warpc_status status = wc_graph_sort((*executable)->graph);
    if (status || (status = warpc_event_create(&(*executable)->finished)))
        wc_object_destroy(*executable);
    return status;
}

warpc_status wc_launch_graph(struct wc_executable *executable, struct wc_api_stream *stream)
{
    WC_TRY(wc_refuse_in_capture(stream));
    WC_EACH_ITEM(struct wc_work_node, node, executable->graph->nodes)
        WC_DEMAND(node->work.kind != WC_WORK_ALLOCATE || !node->work.memory->is_live ||
                      executable->frees_on_launch,
                  INVALID_VALUE, "memory from the graph's last launch has not been freed");
    WC_TRY(wc_prepare_stream(stream));
    WC_TRY(warpc_stream_wait(stream->queue, executable->finished));
    WC_TRY(wc_run_graph(executable->graph, stream->queue));
    return warpc_event_record(executable->finished, stream->queue);
}

/* Nodes are paired in the order of their creation, and edges in the order of each node's. */
static enum wc_graph_change compare(const struct wc_work_graph *old,
                                    const struct wc_work_graph *new, void **culprit)
{
    if (old->nodes.count != new->nodes.count)
        return WC_CHANGE_OF_SHAPE;
    for (size_t i = 0; i < new->nodes.count; i++)
        ((struct wc_work_node *)new->nodes.items[i])->mark = i;
    WC_EACH_ITEM(struct wc_work_node, node, new->nodes) {
        const struct wc_work_node *twin = old->nodes.items[node->mark];
        *culprit = node->object.handle;
        if (twin->dependencies.count != node->dependencies.count)
            return WC_CHANGE_OF_SHAPE;
        for (size_t i = 0; i < node->dependencies.count; i++) {
            const struct wc_work_node *earlier = node->dependencies.items[i];
            if (twin->dependencies.items[i] != old->nodes.items[earlier->mark])
                return WC_CHANGE_OF_SHAPE;
        }
        if (twin->work.kind != node->work.kind)
            return WC_CHANGE_OF_KIND;
        if (node->work.kind != WC_WORK_CHILD)
            continue;
        enum wc_graph_change result = compare(twin->work.child, node->work.child, culprit);
        if (result)
            return result;
    }
    *culprit = NULL;
    return WC_CHANGE_ALLOWED;
}

struct wc_graph_difference wc_update_executable(struct wc_executable *executable,
                                                const struct wc_work_graph *graph)
{
    struct wc_graph_difference difference = {0};
    difference.change = compare(executable->graph, graph, &difference.node);
    if (difference.change)
        return difference;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        struct wc_work_node *copy = executable->graph->nodes.items[i];
        wc_work_clear(&copy->work);
        copy->work = wc_work_clone(&((struct wc_work_node *)graph->nodes.items[i])->work);
    }
    wc_drop_user_objects(executable->graph);
    wc_share_user_objects(executable->graph, graph);
    wc_graph_sort(executable->graph);
    return difference;
}
