/* Describes a graph to the program: its nodes, its edges, and a picture of it. */
#include "runtime/core/program.h"
#include "runtime/work/graph.h"

#include <stdio.h>

warpc_status wc_give_nodes(const struct wc_list *nodes, void **handles, size_t *count)
{
    WC_DEMAND(count && (!handles || *count), INVALID_VALUE, "there is no room for the nodes");
    for (size_t i = 0; handles && i < *count; i++)
        handles[i] = i < nodes->count ? ((struct wc_object *)nodes->items[i])->handle : NULL;
    if (!handles || nodes->count < *count)
        *count = nodes->count;
    return WARPC_SUCCESS;
}

warpc_status wc_give_roots(const struct wc_work_graph *graph, void **handles, size_t *count)
{
    struct wc_list roots = {0};
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes)
        if (!node->dependencies.count)
            wc_list_add(&roots, node);
    const warpc_status status = wc_give_nodes(&roots, handles, count);
    wc_list_clear(&roots);
    return status;
}

warpc_status wc_give_edges(const struct wc_work_graph *graph, void **from, void **to, size_t *count)
{
    WC_DEMAND(count && !from == !to, INVALID_VALUE, "an edge has two ends");
    struct wc_list starts = {0}, ends = {0};
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        WC_EACH_ITEM(struct wc_work_node, earlier, node->dependencies) {
            wc_list_add(&starts, earlier);
            wc_list_add(&ends, node);
        }
    }
    wc_give_nodes(&starts, from, &(size_t){from ? *count : 0});
    const warpc_status status = wc_give_nodes(&ends, to, count);
    wc_list_clear(&starts);
    wc_list_clear(&ends);
    return status;
}

int wc_node_type(const struct wc_work_node *node)
{
    static const int types[] = {
        [WC_WORK_KERNEL] = 0,    [WC_WORK_COPY] = 1,  [WC_WORK_FILL] = 2, [WC_WORK_HOST_CALL] = 3,
        [WC_WORK_CHILD] = 4,     [WC_WORK_EMPTY] = 5, [WC_WORK_WAIT] = 6, [WC_WORK_RECORD] = 7,
        [WC_WORK_ALLOCATE] = 10, [WC_WORK_FREE] = 11};
    return types[node->work.kind];
}

static const char *label_of(const struct wc_work *work)
{
    static const char *const labels[] = {[WC_WORK_EMPTY] = "empty",
                                         [WC_WORK_KERNEL] = "kernel",
                                         [WC_WORK_COPY] = "copy",
                                         [WC_WORK_FILL] = "fill",
                                         [WC_WORK_HOST_CALL] = "host function",
                                         [WC_WORK_CHILD] = "child graph",
                                         [WC_WORK_RECORD] = "record",
                                         [WC_WORK_WAIT] = "wait",
                                         [WC_WORK_ALLOCATE] = "allocate",
                                         [WC_WORK_FREE] = "free"};
    const bool has_name = work->kind == WC_WORK_KERNEL && wc_object_exists(work->kernel.function);
    return has_name ? work->kernel.launch.function->name : labels[work->kind];
}

static void write_graph(FILE *file, const struct wc_work_graph *graph)
{
    fprintf(file, "subgraph cluster_%llu {\n", wc_object_id(graph));
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        fprintf(file, "%llu [label=\"%s\"];\n", wc_object_id(node), label_of(&node->work));
        WC_EACH_ITEM(struct wc_work_node, earlier, node->dependencies)
            fprintf(file, "%llu -> %llu;\n", wc_object_id(earlier), wc_object_id(node));
        if (node->work.kind == WC_WORK_CHILD)
            write_graph(file, node->work.child);
    }
    fputs("}\n", file);
}

warpc_status wc_write_graph(const struct wc_work_graph *graph, const char *path)
{
    WC_DEMAND(path, INVALID_VALUE, "the picture has no path");
    FILE *file = fopen(path, "we");
    WC_DEMAND(file, SYSTEM, "cannot create the picture's file");
    fputs("digraph dot {\n", file);
    write_graph(file, graph);
    fputs("}\n", file);
    WC_DEMAND(!(ferror(file) | fclose(file)), SYSTEM, "cannot write the picture's file");
    return WARPC_SUCCESS;
}
