/* Writes a graph in Graphviz's language. */
#include "dropin/cuda/streams/stream.h"
#include "runtime/core/program.h"

#include <stdio.h>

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
