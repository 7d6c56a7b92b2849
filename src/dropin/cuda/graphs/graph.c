/* The shape of graphs: nodes, edges and clones. What a node does is in graph_nodes.c. */
#include "dropin/cuda/streams/stream.h"

CUresult wc_cu_graph_create(CUgraph *handle, unsigned flags)
{
    CU_REQUIRE(flags == 0);
    return CU_GIVE(handle, wc_graph_new()->object.handle);
}

CUresult wc_cu_graph_destroy(CUgraph handle)
{
    CU_FIND(graph, graph, handle);
    CU_REQUIRE(!graph->is_owned);
    wc_object_destroy(graph);
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_clone(CUgraph *clone_handle, CUgraph handle)
{
    CU_FIND(graph, graph, handle);
    CU_REQUIRE(clone_handle);
    CU_CALL(wc_refuse_graph_with_memory(graph));
    struct wc_work_graph *clone = wc_graph_clone(graph);
    clone->is_owned = false;
    return CU_GIVE(clone_handle, clone->object.handle);
}

CUresult wc_cu_graph_node_find_in_clone(CUgraphNode *found, CUgraphNode original, CUgraph handle)
{
    CU_FIND(graph, graph, handle);
    const struct wc_work_node *node = wc_graph_find_clone(graph, original);
    CU_REQUIRE(node);
    return CU_GIVE(found, node->object.handle);
}

CUresult wc_cu_graph_destroy_node(CUgraphNode handle)
{
    CU_FIND(node, node, handle);
    return wc_result_of(wc_graph_remove(node));
}

/* Edges */

CUresult wc_check_edge_data(const CUgraphEdgeData *data, size_t count)
{
    for (size_t i = 0; data && i < count; i++)
        CU_REQUIRE_ELSE(!data[i].type && !data[i].from_port && !data[i].to_port,
                        CUDA_ERROR_NOT_SUPPORTED);
    return CUDA_SUCCESS;
}

static CUresult change_edges(CUgraph handle, const CUgraphNode *from, const CUgraphNode *to,
                             const CUgraphEdgeData *data, size_t count, bool adds)
{
    CU_FIND(graph, graph, handle);
    CU_REQUIRE(!count || (from && to));
    CU_TRY(wc_check_edge_data(data, count));
    for (size_t i = 0; i < count; i++) {
        CU_FIND(node, earlier, from[i]);
        CU_FIND(node, later, to[i]);
        CU_REQUIRE(earlier->graph == graph && later->graph == graph);
        CU_CALL((adds ? wc_graph_link : wc_graph_unlink)(earlier, later));
    }
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_add_dependencies_v2(CUgraph graph, const CUgraphNode *from,
                                         const CUgraphNode *to, const CUgraphEdgeData *data,
                                         size_t count)
{
    return change_edges(graph, from, to, data, count, true);
}

CUresult wc_cu_graph_add_dependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      size_t count)
{
    return change_edges(graph, from, to, NULL, count, true);
}

CUresult wc_cu_graph_remove_dependencies_v2(CUgraph graph, const CUgraphNode *from,
                                            const CUgraphNode *to, const CUgraphEdgeData *data,
                                            size_t count)
{
    return change_edges(graph, from, to, data, count, false);
}

CUresult wc_cu_graph_remove_dependencies(CUgraph graph, const CUgraphNode *from,
                                         const CUgraphNode *to, size_t count)
{
    return change_edges(graph, from, to, NULL, count, false);
}

/* Queries */

/* Every edge is of the default kind. */
static CUresult give_edge_data(const void *handles, CUgraphEdgeData *data, const size_t *count)
{
    CU_REQUIRE(count && (handles || !data));
    if (data)
        memset(data, 0, *count * sizeof *data);
    return CUDA_SUCCESS;
}

static CUresult give_nodes(const struct wc_list *nodes, CUgraphNode *handles, CUgraphEdgeData *data,
                           size_t *count)
{
    CU_TRY(give_edge_data(handles, data, count));
    return wc_result_of(wc_give_nodes(nodes, (void **)handles, count));
}

CUresult wc_cu_graph_get_nodes(CUgraph handle, CUgraphNode *nodes, size_t *count)
{
    CU_FIND(graph, graph, handle);
    return give_nodes(&graph->nodes, nodes, NULL, count);
}

CUresult wc_cu_graph_get_root_nodes(CUgraph handle, CUgraphNode *nodes, size_t *count)
{
    CU_FIND(graph, graph, handle);
    return wc_result_of(wc_give_roots(graph, (void **)nodes, count));
}

CUresult wc_cu_graph_get_edges_v2(CUgraph handle, CUgraphNode *from, CUgraphNode *to,
                                  CUgraphEdgeData *data, size_t *count)
{
    CU_FIND(graph, graph, handle);
    CU_TRY(give_edge_data(to, data, count));
    return wc_result_of(wc_give_edges(graph, (void **)from, (void **)to, count));
}

CUresult wc_cu_graph_get_edges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
    return wc_cu_graph_get_edges_v2(graph, from, to, NULL, count);
}

CUresult wc_cu_graph_node_get_dependencies_v2(CUgraphNode handle, CUgraphNode *nodes,
                                              CUgraphEdgeData *data, size_t *count)
{
    CU_FIND(node, node, handle);
    return give_nodes(&node->dependencies, nodes, data, count);
}

CUresult wc_cu_graph_node_get_dependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return wc_cu_graph_node_get_dependencies_v2(node, nodes, NULL, count);
}

CUresult wc_cu_graph_node_get_dependent_nodes_v2(CUgraphNode handle, CUgraphNode *nodes,
                                                 CUgraphEdgeData *data, size_t *count)
{
    CU_FIND(node, node, handle);
    return give_nodes(&node->dependents, nodes, data, count);
}

CUresult wc_cu_graph_node_get_dependent_nodes(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return wc_cu_graph_node_get_dependent_nodes_v2(node, nodes, NULL, count);
}

/* The flags ask for details, and there are none to add. */
CUresult wc_cu_graph_debug_dot_print(CUgraph handle, const char *path, unsigned flags)
{
    (void)flags;
    CU_FIND(graph, graph, handle);
    return wc_result_of(wc_write_graph(graph, path));
}
