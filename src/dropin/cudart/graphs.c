/* Graphs, their nodes, and the executable graphs that are made of them. */
#include "dropin/cudart/code.h"

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    RT_ENTER;
    RT_REQUIRE(flags == 0);
    return RT_GIVE(graph, wc_graph_new()->object.handle);
}

cudaError_t cudaGraphDestroy(cudaGraph_t handle)
{
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    RT_REQUIRE(!graph->is_owned);
    wc_object_destroy(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone_handle, cudaGraph_t handle)
{
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    RT_REQUIRE(clone_handle);
    RT_CALL(wc_refuse_graph_with_memory(graph));
    struct wc_work_graph *clone = wc_graph_clone(graph);
    clone->is_owned = false;
    *clone_handle = clone->object.handle;
    return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    return wc_rt_result(wc_graph_remove(node));
}

/* Edges */

static cudaError_t change_edges(cudaGraph_t handle, const cudaGraphNode_t *from,
                                const cudaGraphNode_t *to, size_t count, bool adds)
{
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    RT_REQUIRE(!count || (from && to));
    for (size_t i = 0; i < count; i++) {
        RT_FIND(node, earlier, from[i]);
        RT_FIND(node, later, to[i]);
        RT_REQUIRE(earlier->graph == graph && later->graph == graph);
        RT_CALL((adds ? wc_graph_link : wc_graph_unlink)(earlier, later));
    }
    return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count)
{
    return change_edges(graph, from, to, count, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count)
{
    return change_edges(graph, from, to, count, false);
}

/* Queries. Without an array each gives the count; an array is filled, and padded with NULL. */

static cudaError_t list_nodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count,
                              bool only_roots)
{
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    RT_REQUIRE(count && (!nodes || *count));
    size_t found = 0;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        if ((only_roots && node->dependencies.count) || (nodes && found == *count))
            continue;
        if (nodes)
            nodes[found] = node->object.handle;
        found++;
    }
    for (size_t i = found; nodes && i < *count; i++)
        nodes[i] = NULL;
    *count = found;
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return list_nodes(graph, nodes, count, false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return list_nodes(graph, nodes, count, true);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t handle, enum cudaGraphNodeType *type)
{
#define TYPE(kind, name) [WC_WORK_##kind] = cudaGraphNodeType##name
    static const enum cudaGraphNodeType types[] = {TYPE(EMPTY, Empty),        TYPE(KERNEL, Kernel),
                                                   TYPE(COPY, Memcpy),        TYPE(FILL, Memset),
                                                   TYPE(HOST_CALL, Host),     TYPE(CHILD, Graph),
                                                   TYPE(RECORD, EventRecord), TYPE(WAIT, WaitEvent),
                                                   TYPE(ALLOCATE, MemAlloc),  TYPE(FREE, MemFree)};
    RT_ENTER;
    RT_FIND(node, node, handle);
    return RT_GIVE(type, types[node->work.kind]);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle,
                                         struct cudaKernelNodeParams *description)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    struct wc_kernel_work *kernel = &node->work.kernel;
    RT_REQUIRE(description && node->work.kind == WC_WORK_KERNEL &&
               wc_object_exists(kernel->function));
    const struct wc_launch *launch = &kernel->launch;
    const struct wc_manifest *manifest = &launch->function->image->program->manifest;
    const struct wc_manifest_kernel *listed = &launch->function->kernel;
    if (!kernel->parameters)
        kernel->parameters = wc_new(listed->parameter_count * sizeof(void *));
    for (uint32_t i = 0; i < listed->parameter_count; i++)
        kernel->parameters[i] =
            (char *)launch->arguments +
            wc_manifest_parameter_at(manifest, listed->first_parameter + i).offset_bytes;
    *description =
        (struct cudaKernelNodeParams){kernel->function,
                                      {launch->grid[0], launch->grid[1], launch->grid[2]},
                                      {launch->block[0], launch->block[1], launch->block[2]},
                                      launch->shared_bytes,
                                      .kernelParams = kernel->parameters};
    return cudaSuccess;
}

/* Nodes. Each type has a function that makes work of its description, and from that come the calls
 * that add such a node, change it, and change its copy in an executable graph. */

static cudaError_t host_work(const struct cudaHostNodeParams *host, struct wc_work *work)
{
    RT_REQUIRE(host && host->fn);
    *work = (struct wc_work){WC_WORK_HOST_CALL, .host = {host->fn, .data = host->userData}};
    return cudaSuccess;
}

static cudaError_t child_work(cudaGraph_t handle, struct wc_work *work)
{
    RT_FIND(graph, graph, handle);
    RT_CALL(wc_refuse_graph_with_memory(graph));
    *work = (struct wc_work){WC_WORK_CHILD, .child = wc_graph_clone(graph)};
    return cudaSuccess;
}

static cudaError_t record_work(cudaEvent_t event, struct wc_work *work)
{
    RT_REQUIRE(wc_rt_find(event, WC_KIND_event));
    *work = (struct wc_work){WC_WORK_RECORD, .event = event};
    return cudaSuccess;
}

static cudaError_t wait_work(cudaEvent_t event, struct wc_work *work)
{
    RT_TRY(record_work(event, work));
    work->kind = WC_WORK_WAIT;
    return cudaSuccess;
}

static cudaError_t add(WARPC_NEW_NODE_, struct wc_work *work)
{
    return wc_rt_result(
        wc_graph_add(node ? graph : NULL, (void *const *)dependencies, count, work, (void **)node));
}

#define DEFINE_ADD(Type, Description, make)                                        \
    cudaError_t cudaGraphAdd##Type##Node(WARPC_NEW_NODE_, Description description) \
    {                                                                              \
        RT_ENTER;                                                                  \
        struct wc_work work;                                                       \
        RT_TRY(make(description, &work));                                          \
        return add(node, graph, dependencies, count, &work);                       \
    }
#define DEFINE_NODE(Type, Description, make)                                                      \
    DEFINE_ADD(Type, Description, make)                                                           \
    cudaError_t cudaGraph##Type##NodeSetParams(cudaGraphNode_t handle, Description description)   \
    {                                                                                             \
        RT_ENTER;                                                                                 \
        RT_FIND(node, node, handle);                                                              \
        struct wc_work work;                                                                      \
        RT_TRY(make(description, &work));                                                         \
        return wc_rt_result(wc_replace_work(NULL, node, &work));                                  \
    }                                                                                             \
    cudaError_t cudaGraphExec##Type##NodeSetParams(cudaGraphExec_t owner, cudaGraphNode_t handle, \
                                                   Description description)                       \
    {                                                                                             \
        RT_ENTER;                                                                                 \
        RT_FIND(executable, executable, owner);                                                   \
        RT_FIND(node, node, handle);                                                              \
        struct wc_work work;                                                                      \
        RT_TRY(make(description, &work));                                                         \
        return wc_rt_result(wc_replace_work(executable, node, &work));                            \
    }

DEFINE_NODE(Kernel, const struct cudaKernelNodeParams *, wc_rt_kernel_work)
DEFINE_NODE(Memcpy, const struct cudaMemcpy3DParms *, wc_rt_copy_work)
DEFINE_NODE(Memset, const struct cudaMemsetParams *, wc_rt_fill_work)
DEFINE_NODE(Host, const struct cudaHostNodeParams *, host_work)
DEFINE_ADD(ChildGraph, cudaGraph_t, child_work)
DEFINE_ADD(EventRecord, cudaEvent_t, record_work)
DEFINE_ADD(EventWait, cudaEvent_t, wait_work)

cudaError_t cudaGraphAddEmptyNode(WARPC_NEW_NODE_)
{
    RT_ENTER;
    return add(node, graph, dependencies, count, &(struct wc_work){.kind = WC_WORK_EMPTY});
}

cudaError_t cudaGraphAddMemcpyNode1D(WARPC_NEW_NODE_, void *to, const void *from, size_t bytes,
                                     enum cudaMemcpyKind kind)
{
    const struct cudaMemcpy3DParms copy = wc_rt_copy_of_bytes(to, from, bytes, kind);
    return cudaGraphAddMemcpyNode(node, graph, dependencies, count, &copy);
}

/* Executable graphs */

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
    *handle = executable->object.handle;
    return cudaSuccess;
}
WC_SAME_AS(cudaGraphInstantiate, cudaGraphInstantiateWithFlags);

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle)
{
    RT_ENTER;
    RT_FIND(executable, executable, handle);
    wc_object_destroy(executable);
    return cudaSuccess;
}

/* There is nothing to move to the device. */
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
