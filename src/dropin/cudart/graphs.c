/* The shape of graphs, and the objects that they hold. What a node does is in nodes.c. */
#include "dropin/cudart/call.h"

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

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t original,
                                     cudaGraph_t handle)
{
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    const struct wc_work_node *node = wc_graph_find_clone(graph, original);
    RT_REQUIRE(node);
    return RT_GIVE(found, node->object.handle);
}

/* The flags ask for details, and there are none to add. */
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t handle, const char *path, unsigned flags)
{
    (void)flags;
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    return wc_rt_result(wc_write_graph(graph, path));
}

/* Edges */

cudaError_t wc_rt_check_edges(const cudaGraphEdgeData *data, size_t count)
{
    for (size_t i = 0; data && i < count; i++) {
        if (data[i].type || data[i].from_port || data[i].to_port) {
            wc_rt_say("edges that let kernels overlap are not supported");
            return wc_rt_fail(cudaErrorNotSupported);
        }
    }
    return cudaSuccess;
}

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

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *data,
                                        size_t count)
{
    RT_TRY(wc_rt_check_edges(data, count));
    return cudaGraphAddDependencies(graph, from, to, count);
}

cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                           const cudaGraphNode_t *to, const cudaGraphEdgeData *data,
                                           size_t count)
{
    RT_TRY(wc_rt_check_edges(data, count));
    return cudaGraphRemoveDependencies(graph, from, to, count);
}

/* Queries */

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count)
{
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    return wc_rt_result(wc_give_nodes(&graph->nodes, (void **)nodes, count));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count)
{
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    return wc_rt_result(wc_give_roots(graph, (void **)nodes, count));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t handle, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count)
{
    RT_ENTER;
    RT_FIND(graph, graph, handle);
    return wc_rt_result(wc_give_edges(graph, (void **)from, (void **)to, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t handle, cudaGraphNode_t *nodes,
                                         size_t *count)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    return wc_rt_result(wc_give_nodes(&node->dependencies, (void **)nodes, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t handle, cudaGraphNode_t *nodes,
                                           size_t *count)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    return wc_rt_result(wc_give_nodes(&node->dependents, (void **)nodes, count));
}

/* Every edge is of the default kind. */
static cudaError_t give_edge_data(const void *nodes, cudaGraphEdgeData *data, const size_t *count)
{
    RT_REQUIRE(count && (nodes || !data));
    if (data)
        memset(data, 0, *count * sizeof *data);
    return cudaSuccess;
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                 cudaGraphEdgeData *data, size_t *count)
{
    RT_TRY(give_edge_data(to, data, count));
    return cudaGraphGetEdges(graph, from, to, count);
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                            cudaGraphEdgeData *data, size_t *count)
{
    RT_TRY(give_edge_data(nodes, data, count));
    return cudaGraphNodeGetDependencies(node, nodes, count);
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                              cudaGraphEdgeData *data, size_t *count)
{
    RT_TRY(give_edge_data(nodes, data, count));
    return cudaGraphNodeGetDependentNodes(node, nodes, count);
}

/* User objects */

static bool is_count(unsigned count)
{
    return count > 0 && count <= INT_MAX;
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *handle, void *data, cudaHostFn_t destructor,
                                 unsigned count, unsigned flags)
{
    RT_ENTER;
    RT_REQUIRE(handle && destructor && is_count(count) && flags == cudaUserObjectNoDestructorSync);
    return wc_rt_result(wc_user_object_new(destructor, data, count, (void **)handle));
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t handle, unsigned count)
{
    RT_ENTER;
    RT_FIND(user_object, object, handle);
    RT_REQUIRE(is_count(count));
    object->program_count += count;
    return cudaSuccess;
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t handle, unsigned count)
{
    RT_ENTER;
    RT_FIND(user_object, object, handle);
    RT_REQUIRE(is_count(count));
    return wc_rt_result(wc_release_user_object(NULL, object, count));
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph_handle, cudaUserObject_t handle,
                                      unsigned count, unsigned flags)
{
    RT_ENTER;
    RT_FIND(graph, graph, graph_handle);
    RT_FIND(user_object, object, handle);
    const unsigned moved = flags ? count : 0;
    RT_REQUIRE(is_count(count) && flags <= cudaGraphUserObjectMove &&
               moved <= object->program_count);
    object->program_count -= moved;
    wc_hold_user_object(graph, object, count);
    return cudaSuccess;
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph_handle, cudaUserObject_t handle,
                                       unsigned count)
{
    RT_ENTER;
    RT_FIND(graph, graph, graph_handle);
    RT_FIND(user_object, object, handle);
    RT_REQUIRE(is_count(count));
    return wc_rt_result(wc_release_user_object(graph, object, count));
}
