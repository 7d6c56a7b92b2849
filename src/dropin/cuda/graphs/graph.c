/* The shape of graphs: nodes, edges and clones. What a node does is in graph_nodes.c. */
#include "dropin/cuda/streams/work.h"

static void release_node(void *object)
{
    struct wc_cu_node *node = object;
    wc_work_clear(&node->work);
    free(node->attributes);
    wc_list_clear(&node->dependencies);
    wc_list_clear(&node->dependents);
}

static void release_graph(void *object)
{
    struct wc_cu_graph *graph = object;
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes)
        wc_object_destroy(node);
    wc_list_clear(&graph->nodes);
    wc_list_clear(&graph->order);
    wc_drop_user_objects(graph);
}

struct wc_cu_graph *wc_graph_new(void)
{
    return WC_NEW(graph, NULL, release_graph);
}

static struct wc_cu_node *add_node(struct wc_cu_graph *graph, struct wc_work work)
{
    struct wc_cu_node *node = WC_NEW(node, NULL, release_node);
    node->graph = graph;
    node->work = work;
    wc_list_add(&graph->nodes, node);
    return node;
}

static void add_edge(struct wc_cu_node *from, struct wc_cu_node *to)
{
    wc_list_add(&from->dependents, to);
    wc_list_add(&to->dependencies, from);
}

struct wc_cu_graph *wc_graph_clone(const struct wc_cu_graph *graph)
{
    struct wc_cu_graph *clone = wc_graph_new();
    clone->is_owned = true;
    wc_share_user_objects(clone, graph);
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes) {
        node->mark = clone->nodes.count;
        struct wc_cu_node *copy = add_node(clone, wc_work_clone(&node->work));
        copy->original = node->object.handle;
        if (node->attributes)
            copy->attributes = wc_duplicate(node->attributes, sizeof *node->attributes);
    }
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes)
        WC_EACH_ITEM(struct wc_cu_node, earlier, node->dependencies)
            add_edge(clone->nodes.items[earlier->mark], clone->nodes.items[node->mark]);
    return clone;
}

/* Nodes that were added to the clone later have no original, and come last. */
static int compare_with_original(const void *handle, const void *item)
{
    const uintptr_t original = (uintptr_t)(*(struct wc_cu_node *const *)item)->original;
    return !original || (uintptr_t)handle < original ? -1 : (uintptr_t)handle > original;
}

struct wc_cu_node *wc_graph_find_clone(const struct wc_cu_graph *graph, CUgraphNode original)
{
    if (!original || !graph->nodes.count)
        return NULL;
    void **found = bsearch(original, graph->nodes.items, graph->nodes.count, sizeof(void *),
                           compare_with_original);
    return found ? *found : NULL;
}

static CUresult check_dependencies(CUgraph handle, const CUgraphNode *dependencies, size_t count)
{
    CU_FIND(graph, graph, handle);
    CU_REQUIRE(dependencies || !count);
    for (size_t i = 0; i < count; i++) {
        CU_FIND(node, node, dependencies[i]);
        CU_REQUIRE(node->graph == graph);
        node->mark = 0;
    }
    for (size_t i = 0; i < count; i++) {
        CU_FIND(node, node, dependencies[i]);
        CU_REQUIRE(!node->mark++);
    }
    return CUDA_SUCCESS;
}

CUresult wc_graph_add(CUgraphNode *handle, CUgraph graph, const CUgraphNode *dependencies,
                      size_t count, struct wc_work *work)
{
    if (!handle || check_dependencies(graph, dependencies, count)) {
        wc_work_clear(work);
        return CUDA_ERROR_INVALID_VALUE;
    }
    struct wc_cu_node *node = add_node(wc_object_find(graph, WC_KIND_graph), *work);
    for (size_t i = 0; i < count; i++)
        add_edge(wc_object_find(dependencies[i], WC_KIND_node), node);
    return CU_GIVE(handle, node->object.handle);
}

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
    struct wc_cu_graph *clone = wc_graph_clone(graph);
    clone->is_owned = false;
    return CU_GIVE(clone_handle, clone->object.handle);
}

CUresult wc_cu_graph_node_find_in_clone(CUgraphNode *found, CUgraphNode original, CUgraph handle)
{
    CU_FIND(graph, graph, handle);
    const struct wc_cu_node *node = wc_graph_find_clone(graph, original);
    CU_REQUIRE(node);
    return CU_GIVE(found, node->object.handle);
}

CUresult wc_cu_graph_destroy_node(CUgraphNode handle)
{
    CU_FIND(node, node, handle);
    WC_EACH_ITEM(struct wc_cu_node, earlier, node->dependencies)
        wc_list_remove(&earlier->dependents, node);
    WC_EACH_ITEM(struct wc_cu_node, later, node->dependents)
        wc_list_remove(&later->dependencies, node);
    wc_list_remove(&node->graph->nodes, node);
    wc_object_destroy(node);
    return CUDA_SUCCESS;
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
        CU_REQUIRE(earlier->graph == graph && later->graph == graph && earlier != later);
        CU_REQUIRE(wc_list_has(&later->dependencies, earlier) != adds);
        if (adds) {
            add_edge(earlier, later);
        } else {
            wc_list_remove(&later->dependencies, earlier);
            wc_list_remove(&earlier->dependents, later);
        }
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

/* Queries. Without an array each gives the count; an array is filled, and padded with NULL. */

static CUresult give_nodes(const struct wc_list *nodes, CUgraphNode *handles, CUgraphEdgeData *data,
                           size_t *count)
{
    CU_REQUIRE(count && (handles ? *count > 0 : !data));
    for (size_t i = 0; handles && i < *count; i++)
        handles[i] = i < nodes->count ? ((struct wc_object *)nodes->items[i])->handle : NULL;
    if (data)
        memset(data, 0, *count * sizeof *data);
    if (!handles || nodes->count < *count)
        *count = nodes->count;
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_get_nodes(CUgraph handle, CUgraphNode *nodes, size_t *count)
{
    CU_FIND(graph, graph, handle);
    return give_nodes(&graph->nodes, nodes, NULL, count);
}

CUresult wc_cu_graph_get_root_nodes(CUgraph handle, CUgraphNode *nodes, size_t *count)
{
    CU_FIND(graph, graph, handle);
    struct wc_list roots = {0};
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes)
        if (!node->dependencies.count)
            wc_list_add(&roots, node);
    CUresult result = give_nodes(&roots, nodes, NULL, count);
    wc_list_clear(&roots);
    return result;
}

CUresult wc_cu_graph_get_edges_v2(CUgraph handle, CUgraphNode *from, CUgraphNode *to,
                                  CUgraphEdgeData *data, size_t *count)
{
    CU_FIND(graph, graph, handle);
    CU_REQUIRE(count && !from == !to);
    struct wc_list starts = {0}, ends = {0};
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes) {
        WC_EACH_ITEM(struct wc_cu_node, earlier, node->dependencies) {
            wc_list_add(&starts, earlier);
            wc_list_add(&ends, node);
        }
    }
    give_nodes(&starts, from, NULL, &(size_t){from ? *count : 0});
    CUresult result = give_nodes(&ends, to, data, count);
    wc_list_clear(&starts);
    wc_list_clear(&ends);
    return result;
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

CUresult wc_cu_graph_node_get_type(CUgraphNode handle, CUgraphNodeType *type)
{
    CU_FIND(node, node, handle);
    return CU_GIVE(type, node->work.type);
}
