/* Writes a graph in Graphviz's language. */
#include "dropin/cuda/modules/module.h"
#include "dropin/cuda/streams/work.h"

#include <stdio.h>

static const char *label_of(const struct wc_work *work)
{
    static const char *const labels[] = {
        [CU_GRAPH_NODE_TYPE_KERNEL] = "kernel",      [CU_GRAPH_NODE_TYPE_MEMCPY] = "copy",
        [CU_GRAPH_NODE_TYPE_MEMSET] = "fill",        [CU_GRAPH_NODE_TYPE_HOST] = "host function",
        [CU_GRAPH_NODE_TYPE_GRAPH] = "child graph",  [CU_GRAPH_NODE_TYPE_EMPTY] = "empty",
        [CU_GRAPH_NODE_TYPE_WAIT_EVENT] = "wait",    [CU_GRAPH_NODE_TYPE_EVENT_RECORD] = "record",
        [CU_GRAPH_NODE_TYPE_MEM_ALLOC] = "allocate", [CU_GRAPH_NODE_TYPE_MEM_FREE] = "free"};
    const struct wc_cu_function *function =
        work->type == CU_GRAPH_NODE_TYPE_KERNEL
            ? wc_object_find(work->kernel.func, WC_KIND_function)
            : NULL;
    return function ? function->name : labels[work->type];
}

static void write_graph(FILE *file, const struct wc_cu_graph *graph)
{
    fprintf(file, "subgraph cluster_%llu {\n", wc_object_id(graph));
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes) {
        fprintf(file, "%llu [label=\"%s\"];\n", wc_object_id(node), label_of(&node->work));
        WC_EACH_ITEM(struct wc_cu_node, earlier, node->dependencies)
            fprintf(file, "%llu -> %llu;\n", wc_object_id(earlier), wc_object_id(node));
        if (node->work.type == CU_GRAPH_NODE_TYPE_GRAPH)
            write_graph(file, node->work.child);
    }
    fputs("}\n", file);
}

/* The flags ask for details, and there are none to add. */
CUresult wc_cu_graph_debug_dot_print(CUgraph handle, const char *path, unsigned flags)
{
    (void)flags;
    CU_FIND(graph, graph, handle);
    CU_REQUIRE(path);
    FILE *file = fopen(path, "we");
    CU_REQUIRE_ELSE(file, CUDA_ERROR_OPERATING_SYSTEM);
    fputs("digraph dot {\n", file);
    write_graph(file, graph);
    fputs("}\n", file);
    return ferror(file) | fclose(file) ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}
