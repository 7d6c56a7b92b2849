/* The calls on executable graphs. */
#include "dropin/cudart/call.h"

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *handle, cudaGraph_t graph_handle,
                                          unsigned long long flags)
{
    RT_ENTER;
    RT_FIND(graph, graph, graph_handle);
    RT_REQUIRE(handle && flags / 2 < cudaGraphInstantiateFlagUseNodePriority);
    if (flags & cudaGraphInstantiateFlagDeviceLaunch) {
        wc_rt_say("launching graphs from kernels is not supported");
        return wc_rt_fail(cudaErrorNotSupported);
    }
    struct wc_executable *executable;
    RT_CALL(wc_instantiate(wc_rt_context, graph, &executable));
    executable->frees_on_launch = flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;
    executable->uses_priorities = flags & cudaGraphInstantiateFlagUseNodePriority;
    *handle = executable->object.handle;
    return cudaSuccess;
}
WC_SAME_AS(cudaGraphInstantiate, cudaGraphInstantiateWithFlags);

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *handle, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *options)
{
    RT_REQUIRE(options);
    const cudaError_t error = cudaGraphInstantiateWithFlags(handle, graph, options->flags);
    options->errNode_out = NULL;
    options->result_out = error ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
    if (error && wc_last_cause() == WC_CAUSE_INVALID_VALUE)
        options->result_out = cudaGraphInstantiateInvalidStructure;
    return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t handle, unsigned long long *flags)
{
    RT_ENTER;
    RT_FIND(executable, executable, handle);
    return RT_GIVE(flags,
                   (executable->frees_on_launch ? cudaGraphInstantiateFlagAutoFreeOnLaunch : 0) |
                       (executable->uses_priorities ? cudaGraphInstantiateFlagUseNodePriority : 0));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle)
{
    RT_ENTER;
    RT_FIND(executable, executable, handle);
    wc_object_destroy(executable);
    return cudaSuccess;
}

/* The first launch does what there is to do. */
cudaError_t cudaGraphUpload(cudaGraphExec_t handle, cudaStream_t stream_handle)
{
    RT_ENTER;
    RT_FIND(executable, executable, handle);
    RT_STREAM(stream, stream_handle);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream_handle)
{
    RT_ENTER;
    RT_FIND(executable, executable, handle);
    RT_STREAM(stream, stream_handle);
    return wc_rt_result(wc_launch_graph(executable, stream));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph_handle,
                                cudaGraphExecUpdateResultInfo *outcome)
{
    static const enum cudaGraphExecUpdateResult results[] = {
        [WC_CHANGE_OF_SHAPE] = cudaGraphExecUpdateErrorTopologyChanged,
        [WC_CHANGE_OF_KIND] = cudaGraphExecUpdateErrorNodeTypeChanged,
        [WC_CHANGE_OF_CONTEXT] = cudaGraphExecUpdateErrorUnsupportedFunctionChange,
        [WC_CHANGE_OF_LAUNCH] = cudaGraphExecUpdateErrorAttributesChanged,
        [WC_CHANGE_OF_TRANSFER] = cudaGraphExecUpdateErrorParametersChanged,
        [WC_CHANGE_OF_ALLOCATION] = cudaGraphExecUpdateError,
    };
    RT_OFFER(outcome, (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError});
    RT_ENTER;
    RT_FIND(executable, executable, handle);
    RT_FIND(graph, graph, graph_handle);
    const struct wc_graph_difference found = wc_update_executable(executable, graph);
    RT_OFFER(outcome, ((cudaGraphExecUpdateResultInfo){results[found.change], found.node,
                                                       found.dependency}));
    return found.change ? wc_rt_fail(cudaErrorGraphExecUpdateFailure) : cudaSuccess;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t owner, cudaGraphNode_t handle,
                                    unsigned is_enabled)
{
    RT_ENTER;
    RT_FIND(executable, executable, owner);
    RT_FIND(node, node, handle);
    return wc_rt_result(wc_enable_node(executable, node, is_enabled));
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t owner, cudaGraphNode_t handle,
                                    unsigned *is_enabled)
{
    RT_ENTER;
    RT_FIND(executable, executable, owner);
    RT_FIND(node, node, handle);
    return wc_rt_result(wc_node_is_enabled(executable, node, is_enabled));
}
