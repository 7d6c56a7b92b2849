/* The shape of graphs: nodes, edges and clones. */
#include "runtime/work/graph.h"

static unsigned long long exit_clock;

static void release_node(void *object)
{
    struct wc_work_node *node = object;
    wc_work_clear(&node->work);
    free(node->hints);
    wc_list_clear(&node->dependencies);
    wc_list_clear(&node->dependents);
}

static void release_graph(void *object)
{
    struct wc_work_graph *graph = object;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes)
        wc_object_destroy(node);
    wc_list_clear(&graph->nodes);
    wc_list_clear(&graph->order);
    wc_drop_user_objects(graph);
    warpc_event_destroy(graph->finished);
}

struct wc_work_graph *wc_graph_new(void)
{
    return WC_NEW(graph, NULL, release_graph);
}

const struct wc_work_graph *wc_graph_root(const struct wc_work_graph *graph)
{
    return graph->parent ? wc_graph_root(graph->parent->graph) : graph;
}

static struct wc_work_node *add_node(struct wc_work_graph *graph, struct wc_work work)
{
    struct wc_work_node *node = WC_NEW(node, NULL, release_node);
    node->graph = graph;
    node->work = work;
    node->exit_time = ++exit_clock;
    wc_list_add(&graph->nodes, node);
    graph->has_memory |= wc_names_memory(&work);
    if (work.kind == WC_WORK_CHILD) {
        work.child->parent = node;
        work.child->was_moved = !work.child->is_owned;
        work.child->is_owned = true;
        graph->has_memory |= work.child->has_memory;
    }
    return node;
}

static void add_edge(struct wc_work_node *from, struct wc_work_node *to)
{
    wc_list_add(&from->dependents, to);
    wc_list_add(&to->dependencies, from);
}

struct wc_work_graph *wc_graph_clone(const struct wc_work_graph *graph)
{
    struct wc_work_graph *clone = wc_graph_new();
    clone->is_owned = true;
    wc_share_user_objects(clone, graph);
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        node->mark = clone->nodes.count;
        struct wc_work_node *copy = add_node(clone, wc_work_clone(&node->work));
        copy->original = node->object.handle;
        copy->exit_time = node->exit_time;
        copy->hints = node->hints ? wc_duplicate(node->hints, node->hint_bytes) : NULL;
        copy->hint_bytes = node->hint_bytes;
    }
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes)
        WC_EACH_ITEM(struct wc_work_node, earlier, node->dependencies)
            add_edge(clone->nodes.items[earlier->mark], clone->nodes.items[node->mark]);
    return clone;
}

/* Nodes that were added to the clone later have no original, and come last. */
static int compare_with_original(const void *handle, const void *item)
{
    const uintptr_t original = (uintptr_t)(*(struct wc_work_node *const *)item)->original;
    return !original || (uintptr_t)handle < original ? -1 : (uintptr_t)handle > original;
}

struct wc_work_node *wc_graph_find_clone(const struct wc_work_graph *graph, const void *original)
{
    if (!original || !graph->nodes.count)
        return NULL;
    void **found = bsearch(original, graph->nodes.items, graph->nodes.count, sizeof(void *),
                           compare_with_original);
    return found ? *found : NULL;
}

warpc_status wc_refuse_graph_with_memory(const struct wc_work_graph *graph)
{
    WC_DEMAND(!graph->has_memory, NOT_SUPPORTED,
              "a graph that allocates or frees can be neither copied nor cut");
    return WARPC_SUCCESS;
}

/* The smallest memory that the graph allocates and has surely freed before a node with these
 * dependencies, if that is large enough; else NULL. No edge of such a graph is ever removed. */
static struct wc_allocation *find_freed_memory(const struct wc_work_graph *graph,
                                               void *const *dependencies, size_t count,
                                               size_t size_bytes)
{
    struct wc_list pending = {0};
    struct wc_allocation *best = NULL;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes)
        node->mark = false;
    for (size_t i = 0; i < count; i++)
        wc_list_add(&pending, wc_object_find(dependencies[i], WC_KIND_node));
    while (pending.count) {
        const struct wc_work_node *node = pending.items[--pending.count];
        struct wc_allocation *memory = node->work.kind == WC_WORK_FREE ? node->work.memory : NULL;
        if (memory && memory->freeing_node == node->object.handle &&
            memory->size_bytes >= size_bytes && (!best || memory->size_bytes < best->size_bytes))
            best = memory;
        WC_EACH_ITEM(struct wc_work_node, earlier, node->dependencies)
            if (!earlier->mark++)
                wc_list_add(&pending, earlier);
    }
    wc_list_clear(&pending);
    return best;
}

/* The checker knows an allocation's size, so it gets new memory each time. */
static warpc_status place_memory(const struct wc_work_graph *graph, void *const *dependencies,
                                 size_t count, struct wc_work *work)
{
    struct wc_allocation *memory =
        graph->has_memory && !wc_checking
            ? find_freed_memory(graph, dependencies, count, work->memory_bytes)
            : NULL;
    if (!memory)
        memory = wc_allocate(NULL, WC_ORIGIN_GRAPH, work->memory_bytes);
    WC_DEMAND(memory, OUT_OF_MEMORY, "the device is out of memory");
    memory->node_count++;
    memory->allocating_graph = graph->object.handle;
    memory->freeing_node = NULL;
    wc_list_clear(&memory->freeing_graphs);
    memcpy(work->start_output, &memory->start, sizeof memory->start);
    work->memory = memory;
    return WARPC_SUCCESS;
}

/* Memory is freed either by the graph that allocates it or by others, and once in each. */
static warpc_status claim_memory(const struct wc_work_graph *graph, const struct wc_work *work)
{
    struct wc_allocation *memory = work->memory;
    struct wc_list *freeing = &memory->freeing_graphs;
    const bool is_taken = memory->allocating_graph == graph->object.handle
                              ? freeing->count > 0
                              : wc_list_has(freeing, graph->object.handle) ||
                                    wc_list_has(freeing, memory->allocating_graph);
    WC_DEMAND(!is_taken, INVALID_VALUE, "another node frees the memory");
    wc_list_add(freeing, graph->object.handle);
    return WARPC_SUCCESS;
}

static warpc_status check_work(const struct wc_work_graph *graph, const struct wc_work *work)
{
    const struct wc_work_graph *child = work->kind == WC_WORK_CHILD ? work->child : NULL;
    WC_DEMAND(child != wc_graph_root(graph), INVALID_VALUE, "a graph cannot be moved into itself");
    WC_DEMAND(!graph->parent || !(wc_names_memory(work) || (child && child->has_memory)),
              NOT_SUPPORTED, "a child graph cannot be given nodes that allocate or free");
    return work->kind == WC_WORK_FREE ? claim_memory(graph, work) : WARPC_SUCCESS;
}

static warpc_status check_addition(const struct wc_work_graph *graph, void *const *dependencies,
                                   size_t count)
{
    WC_DEMAND(graph && (dependencies || !count), INVALID_VALUE,
              "the graph or the dependencies are missing");
    for (size_t i = 0; i < count; i++) {
        struct wc_work_node *node = wc_object_find(dependencies[i], WC_KIND_node);
        WC_DEMAND(node && node->graph == graph, INVALID_VALUE, "a dependency is not in the graph");
        node->mark = i;
    }
    for (size_t i = 0; i < count; i++) {
        const struct wc_work_node *node = wc_object_find(dependencies[i], WC_KIND_node);
        WC_DEMAND(node->mark == i, INVALID_VALUE, "a dependency is listed twice");
    }
    return WARPC_SUCCESS;
}

static warpc_status prepare_addition(void *graph, void *const *dependencies, size_t count,
                                     struct wc_work *work)
{
    const struct wc_work_graph *found = wc_object_find(graph, WC_KIND_graph);
    WC_TRY(check_addition(found, dependencies, count));
    WC_TRY(check_work(found, work));
    return work->kind == WC_WORK_ALLOCATE ? place_memory(found, dependencies, count, work)
                                          : WARPC_SUCCESS;
}

warpc_status wc_graph_add(void *graph, void *const *dependencies, size_t count,
                          struct wc_work *work, void **node)
{
    warpc_status status = prepare_addition(graph, dependencies, count, work);
    /* Reclaiming lets go of the lock, so everything is checked again. */
    if (status && wc_last_cause() == WC_CAUSE_OUT_OF_MEMORY && !(status = wc_reclaim()))
        status = prepare_addition(graph, dependencies, count, work);
    if (status) {
        wc_work_clear(work);
        return status;
    }
    struct wc_work_node *added = add_node(wc_object_find(graph, WC_KIND_graph), *work);
    for (size_t i = 0; i < count; i++)
        add_edge(wc_object_find(dependencies[i], WC_KIND_node), added);
    *node = added->object.handle;
    if (work->kind == WC_WORK_FREE && work->memory->allocating_graph == graph)
        work->memory->freeing_node = *node;
    return WARPC_SUCCESS;
}

static void remove_dependent(struct wc_work_node *earlier, const struct wc_work_node *later)
{
    wc_list_remove(&earlier->dependents, later);
    earlier->exit_time = ++exit_clock;
}

warpc_status wc_graph_remove(struct wc_work_node *node)
{
    WC_TRY(wc_refuse_graph_with_memory(node->graph));
    WC_EACH_ITEM(struct wc_work_node, earlier, node->dependencies)
        remove_dependent(earlier, node);
    WC_EACH_ITEM(struct wc_work_node, later, node->dependents)
        wc_list_remove(&later->dependencies, node);
    wc_list_remove(&node->graph->nodes, node);
    wc_object_destroy(node);
    return WARPC_SUCCESS;
}

warpc_status wc_graph_link(struct wc_work_node *earlier, struct wc_work_node *later)
{
    WC_DEMAND(earlier != later && !wc_list_has(&later->dependencies, earlier), INVALID_VALUE,
              "the edge is there already, or is a loop");
    add_edge(earlier, later);
    return WARPC_SUCCESS;
}

warpc_status wc_graph_unlink(struct wc_work_node *earlier, struct wc_work_node *later)
{
    WC_TRY(wc_refuse_graph_with_memory(later->graph));
    WC_DEMAND(wc_list_remove(&later->dependencies, earlier), INVALID_VALUE,
              "there is no such edge");
    remove_dependent(earlier, later);
    return WARPC_SUCCESS;
}
