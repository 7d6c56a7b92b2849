/* Executable graphs. Each is a private clone, whose nodes are queued on the launch's stream one
 * after another, in an order that keeps every edge. */
#include "dropin/cuda/streams/work.h"

struct wc_cu_executable {
    struct wc_object object;
    struct wc_cu_graph *graph;
    cuuint64_t flags;
    warpc_event finished; /* its launches never overlap, whatever their streams */
};

CUresult wc_graph_sort(struct wc_cu_graph *graph)
{
    graph->order.count = 0;
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes) {
        if (node->work.type == CU_GRAPH_NODE_TYPE_GRAPH)
            CU_TRY(wc_graph_sort(node->work.child));
        node->mark = node->dependencies.count;
        if (!node->mark)
            wc_list_add(&graph->order, node);
    }
    for (size_t i = 0; i < graph->order.count; i++) {
        const struct wc_cu_node *node = graph->order.items[i];
        WC_EACH_ITEM(struct wc_cu_node, later, node->dependents)
            if (--later->mark == 0)
                wc_list_add(&graph->order, later);
    }
    CU_REQUIRE(graph->order.count == graph->nodes.count);
    return CUDA_SUCCESS;
}

CUresult wc_run_graph(const struct wc_cu_graph *graph, warpc_stream queue)
{
    WC_EACH_ITEM(struct wc_cu_node, node, graph->order)
        if (!node->is_disabled)
            CU_TRY(wc_run_work(&node->work, queue));
    return CUDA_SUCCESS;
}

static void release(void *object)
{
    struct wc_cu_executable *executable = object;
    wc_object_destroy(executable->graph);
    warpc_event_destroy(executable->finished);
}

CUresult wc_cu_graph_instantiate_with_flags(CUgraphExec *handle, CUgraph graph_handle,
                                            unsigned long long flags)
{
    CU_CURRENT(context);
    CU_FIND(graph, graph, graph_handle);
    CU_REQUIRE(handle && flags < 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY);
    CU_REQUIRE_ELSE(!(flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH), CUDA_ERROR_NOT_SUPPORTED);
    struct wc_cu_executable *executable = WC_NEW(executable, context, release);
    executable->graph = wc_graph_clone(graph);
    executable->flags = flags & ~(cuuint64_t)CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
    CUresult result = wc_graph_sort(executable->graph);
    if (!result)
        result = wc_result_of(warpc_event_create(&executable->finished));
    if (!result)
        return CU_GIVE(handle, executable->object.handle);
    wc_object_destroy(executable);
    return result;
}

CUresult wc_cu_graph_instantiate_v2(CUgraphExec *handle, CUgraph graph, CUgraphNode *error_node,
                                    char *log, size_t log_bytes)
{
    CU_OFFER(error_node, NULL);
    if (log && log_bytes)
        *log = '\0';
    return wc_cu_graph_instantiate_with_flags(handle, graph, 0);
}
WC_SAME_AS(wc_cu_graph_instantiate, wc_cu_graph_instantiate_v2);

CUresult wc_cu_graph_instantiate_with_params(CUgraphExec *handle, CUgraph graph,
                                             CUDA_GRAPH_INSTANTIATE_PARAMS *options)
{
    CU_REQUIRE(options);
    CUresult result = wc_cu_graph_instantiate_with_flags(handle, graph, options->flags);
    options->hErrNode_out = NULL;
    options->result_out = result ? CUDA_GRAPH_INSTANTIATE_ERROR : CUDA_GRAPH_INSTANTIATE_SUCCESS;
    return result;
}

CUresult wc_cu_graph_exec_destroy(CUgraphExec handle)
{
    CU_FIND(executable, executable, handle);
    wc_object_destroy(executable);
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_exec_get_flags(CUgraphExec handle, cuuint64_t *flags)
{
    CU_FIND(executable, executable, handle);
    return CU_GIVE(flags, executable->flags);
}

/* There is nothing to move to the device. */
CUresult wc_cu_graph_upload(CUgraphExec handle, CUstream stream_handle)
{
    CU_FIND(executable, executable, handle);
    CU_STREAM(stream, stream_handle);
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_launch(CUgraphExec handle, CUstream stream_handle)
{
    CU_FIND(executable, executable, handle);
    CU_STREAM(stream, stream_handle);
    CU_TRY(wc_refuse_in_capture(stream));
    CU_REQUIRE((executable->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) ||
               !wc_graph_has_live_memory(executable->graph));
    CU_TRY(wc_prepare_stream(stream));
    CU_TRY(wc_result_of(warpc_stream_wait(stream->queue, executable->finished)));
    CU_TRY(wc_run_graph(executable->graph, stream->queue));
    return wc_result_of(warpc_event_record(executable->finished, stream->queue));
}

/* Changes */

CUresult wc_executable_node(CUgraphExec handle, CUgraphNode node, struct wc_cu_node **copy)
{
    CU_FIND(executable, executable, handle);
    *copy = wc_graph_find_clone(executable->graph, node);
    return *copy ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult find_switchable(CUgraphExec handle, CUgraphNode node, struct wc_cu_node **copy)
{
    CU_TRY(wc_executable_node(handle, node, copy));
    const CUgraphNodeType type = (*copy)->work.type;
    CU_REQUIRE(type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_MEMCPY ||
               type == CU_GRAPH_NODE_TYPE_MEMSET);
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_node_set_enabled(CUgraphExec handle, CUgraphNode node, unsigned is_enabled)
{
    struct wc_cu_node *copy;
    CU_TRY(find_switchable(handle, node, &copy));
    copy->is_disabled = !is_enabled;
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_node_get_enabled(CUgraphExec handle, CUgraphNode node, unsigned *is_enabled)
{
    struct wc_cu_node *copy;
    CU_TRY(find_switchable(handle, node, &copy));
    return CU_GIVE(is_enabled, !copy->is_disabled);
}

/* Nodes are paired in the order of their creation, and edges in the order of each node's. */
static CUgraphExecUpdateResult compare(const struct wc_cu_graph *old, const struct wc_cu_graph *new,
                                       CUgraphNode *culprit)
{
    if (old->nodes.count != new->nodes.count)
        return CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
    for (size_t i = 0; i < new->nodes.count; i++)
        ((struct wc_cu_node *)new->nodes.items[i])->mark = i;
    WC_EACH_ITEM(struct wc_cu_node, node, new->nodes) {
        const struct wc_cu_node *twin = old->nodes.items[node->mark];
        *culprit = node->object.handle;
        if (twin->dependencies.count != node->dependencies.count)
            return CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
        for (size_t i = 0; i < node->dependencies.count; i++) {
            const struct wc_cu_node *earlier = node->dependencies.items[i];
            if (twin->dependencies.items[i] != old->nodes.items[earlier->mark])
                return CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
        }
        if (twin->work.type != node->work.type)
            return CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED;
        if (node->work.type != CU_GRAPH_NODE_TYPE_GRAPH)
            continue;
        CUgraphExecUpdateResult result = compare(twin->work.child, node->work.child, culprit);
        if (result)
            return result;
    }
    *culprit = NULL;
    return CU_GRAPH_EXEC_UPDATE_SUCCESS;
}

CUresult wc_cu_graph_exec_update_v2(CUgraphExec handle, CUgraph graph_handle,
                                    CUgraphExecUpdateResultInfo *outcome)
{
    CU_FIND(executable, executable, handle);
    CU_FIND(graph, graph, graph_handle);
    CUgraphExecUpdateResultInfo unwanted;
    outcome = outcome ? outcome : &unwanted;
    *outcome = (CUgraphExecUpdateResultInfo){0};
    outcome->result = compare(executable->graph, graph, &outcome->errorNode);
    CU_REQUIRE_ELSE(!outcome->result, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        struct wc_cu_node *copy = executable->graph->nodes.items[i];
        wc_work_clear(&copy->work);
        copy->work = wc_work_clone(&((struct wc_cu_node *)graph->nodes.items[i])->work);
    }
    wc_drop_user_objects(executable->graph);
    wc_share_user_objects(executable->graph, graph);
    return wc_graph_sort(executable->graph);
}

CUresult wc_cu_graph_exec_update(CUgraphExec handle, CUgraph graph, CUgraphNode *error_node,
                                 CUgraphExecUpdateResult *update_result)
{
    CUgraphExecUpdateResultInfo outcome = {.result = CU_GRAPH_EXEC_UPDATE_ERROR};
    CUresult result = wc_cu_graph_exec_update_v2(handle, graph, &outcome);
    CU_OFFER(error_node, outcome.errorNode);
    CU_OFFER(update_result, outcome.result);
    return result;
}
