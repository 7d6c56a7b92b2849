/* The calls on executable graphs. */
#include "dropin/cuda/streams/stream.h"

CUresult wc_cu_graph_instantiate_with_flags(CUgraphExec *handle, CUgraph graph_handle,
                                            unsigned long long flags)
{
    CU_CURRENT(context);
    CU_FIND(graph, graph, graph_handle);
    CU_REQUIRE(handle && flags < 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY);
    CU_REQUIRE_ELSE(!(flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH), CUDA_ERROR_NOT_SUPPORTED);
    struct wc_executable *executable;
    CU_CALL(wc_instantiate(context, graph, &executable));
    executable->frees_on_launch = flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    executable->uses_priorities = flags & CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY;
    return CU_GIVE(handle, executable->object.handle);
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
    options->result_out = !result ? CUDA_GRAPH_INSTANTIATE_SUCCESS
                          : wc_last_cause() == WC_CAUSE_INVALID_VALUE
                              ? CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE
                              : CUDA_GRAPH_INSTANTIATE_ERROR;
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
    return CU_GIVE(
        flags,
        (executable->frees_on_launch ? CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH : 0) |
            (executable->uses_priorities ? CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY : 0));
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
    return wc_result_of(wc_launch_graph(executable, stream));
}

/* Changes */

CUresult wc_cu_graph_node_set_enabled(CUgraphExec owner, CUgraphNode handle, unsigned is_enabled)
{
    CU_FIND(executable, executable, owner);
    CU_FIND(node, node, handle);
    return wc_result_of(wc_enable_node(executable, node, is_enabled));
}

CUresult wc_cu_graph_node_get_enabled(CUgraphExec owner, CUgraphNode handle, unsigned *is_enabled)
{
    CU_FIND(executable, executable, owner);
    CU_FIND(node, node, handle);
    return wc_result_of(wc_node_is_enabled(executable, node, is_enabled));
}

CUresult wc_cu_graph_exec_update_v2(CUgraphExec handle, CUgraph graph_handle,
                                    CUgraphExecUpdateResultInfo *outcome)
{
    CU_OFFER(outcome, (CUgraphExecUpdateResultInfo){.result = CU_GRAPH_EXEC_UPDATE_ERROR});
    CU_FIND(executable, executable, handle);
    CU_FIND(graph, graph, graph_handle);
    static const CUgraphExecUpdateResult results[] = {
        [WC_CHANGE_OF_SHAPE] = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED,
        [WC_CHANGE_OF_KIND] = CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED,
        [WC_CHANGE_OF_CONTEXT] = CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE,
        [WC_CHANGE_OF_LAUNCH] = CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED,
        [WC_CHANGE_OF_TRANSFER] = CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED,
        [WC_CHANGE_OF_ALLOCATION] = CU_GRAPH_EXEC_UPDATE_ERROR,
    };
    const struct wc_graph_difference found = wc_update_executable(executable, graph);
    CU_OFFER(outcome,
             ((CUgraphExecUpdateResultInfo){results[found.change], found.node, found.dependency}));
    return found.change ? CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE : CUDA_SUCCESS;
}

CUresult wc_cu_graph_exec_update(CUgraphExec handle, CUgraph graph, CUgraphNode *error_node,
                                 CUgraphExecUpdateResult *update_result)
{
    CUgraphExecUpdateResultInfo outcome;
    CUresult result = wc_cu_graph_exec_update_v2(handle, graph, &outcome);
    CU_OFFER(error_node, outcome.errorNode);
    CU_OFFER(update_result, outcome.result);
    return result;
}
