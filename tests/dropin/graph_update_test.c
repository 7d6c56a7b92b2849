/* Changes to executable graphs: how an update pairs nodes, and what it may not change. */
#include "graphs.h"

static CUgraphExecUpdateResultInfo outcome;

/* Updates an executable graph of `old` with `new`. */
static CUgraphExecUpdateResult update(CUgraph old, CUgraph new)
{
    const CUresult result = cuGraphExecUpdate(instantiate(old), new, &outcome);
    EQUAL(result, outcome.result ? CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE : CUDA_SUCCESS);
    return outcome.result;
}

static CUgraphNode add_empty(CUgraph graph, const CUgraphNode *after, size_t count)
{
    CUgraphNode node = NULL;
    OK(cuGraphAddEmptyNode(&node, graph, after, count));
    return node;
}

static void nodes_are_paired_by_their_edges_and_not_by_their_age(void)
{
    start();
    data = zeros(1);
    CUgraph old = new_graph(), new = new_graph();
    CUgraphNode first = add_digit(old, 1, NULL);
    add_digit(old, 3, add_digit(old, 2, first));
    CUgraphNode last = add_digit(new, 6, NULL), start = add_digit(new, 4, NULL);
    CUgraphNode middle = add_digit(new, 5, start);
    OK(cuGraphAddDependencies(new, &middle, &last, NULL, 1));
    CUgraphExec executable = instantiate(old);
    OK(cuGraphExecUpdate(executable, new, &outcome));
    EQUAL(result_of(executable), 456);
    OK(cuGraphExecKernelNodeSetParams(executable, first, appending(7)));
    EQUAL(result_of(executable), 756);
    FAILS(INVALID_VALUE, cuGraphExecKernelNodeSetParams(executable, start, appending(8)));
}

static void the_order_of_a_nodes_edges_counts(void)
{
    start();
    CUgraph graphs[2];
    CUgraphNode roots[2];
    for (int i = 0; i < 2; i++) {
        graphs[i] = new_graph();
        roots[i] = add_digit(graphs[i], 1, NULL);
        roots[!i] = add_empty(graphs[i], NULL, 0);
        add_empty(graphs[i], roots, 2);
    }
    EQUAL(update(graphs[0], graphs[1]), CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED);
    HOLDS(outcome.errorNode == roots[0] || outcome.errorNode == roots[1]);
}

static void exits_are_paired_in_the_order_in_which_they_became_exits(void)
{
    start();
    CUgraph old = new_graph(), swapped = new_graph(), cut = new_graph();
    add_digit(old, 1, NULL);
    add_empty(old, NULL, 0);
    add_empty(swapped, NULL, 0);
    add_digit(swapped, 1, NULL);
    EQUAL(update(old, swapped), CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED);
    CUgraphNode empty = add_empty(cut, NULL, 0), kernel = add_digit(cut, 1, empty);
    OK(cuGraphRemoveDependencies(cut, &empty, &kernel, NULL, 1));
    EQUAL(update(old, cut), CU_GRAPH_EXEC_UPDATE_SUCCESS);
}

/* Two roots, and an exit after each of the two that are chosen. */
static CUgraph two_pairs(int first_root, int second_root, CUgraphNode nodes[4])
{
    CUgraph graph = new_graph();
    nodes[0] = add_empty(graph, NULL, 0);
    nodes[1] = add_empty(graph, NULL, 0);
    nodes[2] = add_empty(graph, (CUgraphNode[]){nodes[0], nodes[1]}, 2);
    nodes[3] = add_empty(graph, (CUgraphNode[]){nodes[first_root], nodes[second_root]}, 2);
    return graph;
}

static int index_of(CUgraphNode node, const CUgraphNode nodes[4])
{
    int index = 3;
    while (index >= 0 && nodes[index] != node)
        index--;
    return index;
}

static void a_changed_shape_names_the_node_and_the_edge(void)
{
    start();
    CUgraphNode nodes[4];
    CUgraph old = two_pairs(0, 1, nodes), new = two_pairs(1, 0, nodes);
    EQUAL(update(old, new), CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
    EQUAL(index_of(outcome.errorNode, nodes), 2);
    EQUAL(index_of(outcome.errorFromNode, nodes), 0);

    OK(cuGraphRemoveDependencies(new, &nodes[1], &nodes[3], NULL, 1));
    EQUAL(update(old, new), CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
    EQUAL(index_of(outcome.errorNode, nodes), 3);
    HOLDS(!outcome.errorFromNode);

    OK(cuGraphRemoveDependencies(new, &nodes[1], &nodes[2], NULL, 1));
    EQUAL(update(old, new), CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
    HOLDS(index_of(outcome.errorNode, nodes) > 0);

    add_empty(new, NULL, 0);
    EQUAL(update(old, new), CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
    HOLDS(!outcome.errorNode);
}

static CUgraphNode only_node;

static CUgraph with_attribute(CUlaunchAttributeID id, CUlaunchAttributeValue value)
{
    CUgraph graph = new_graph();
    only_node = add_digit(graph, 1, NULL);
    OK(cuGraphKernelNodeSetAttribute(only_node, id, &value));
    return graph;
}

static void a_kernel_keeps_its_context_and_its_way_of_launching(void)
{
    start();
    CUgraph plain =
        with_attribute(CU_LAUNCH_ATTRIBUTE_PRIORITY, (CUlaunchAttributeValue){.priority = 0});
    CUgraphNode node = only_node;
    CUgraph cooperative =
        with_attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, (CUlaunchAttributeValue){.cooperative = 1});
    EQUAL(update(plain, cooperative), CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED);
    HOLDS(outcome.errorNode == only_node);

    CUgraph urgent =
        with_attribute(CU_LAUNCH_ATTRIBUTE_PRIORITY, (CUlaunchAttributeValue){.priority = -1});
    CUgraphExec executable;
    EQUAL(update(plain, urgent), CU_GRAPH_EXEC_UPDATE_SUCCESS);
    OK(cuGraphInstantiate(&executable, plain, CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY));
    FAILS(GRAPH_EXEC_UPDATE_FAILURE, cuGraphExecUpdate(executable, urgent, &outcome));
    EQUAL(outcome.result, CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED);

    CUmodule module;
    CUgraph foreign = new_graph();
    CUDA_KERNEL_NODE_PARAMS launch = *appending(1);
    OK(cuCtxCreate(&(CUcontext){0}, NULL, 0, 0));
    OK(cuModuleLoad(&module, KERNELS));
    OK(cuModuleGetFunction(&launch.func, module, "append"));
    OK(cuGraphAddKernelNode(&only_node, foreign, NULL, 0, &launch));
    FAILS(INVALID_VALUE, cuGraphExecKernelNodeSetParams(executable, node, &launch));
    FAILS(GRAPH_EXEC_UPDATE_FAILURE, cuGraphExecUpdate(executable, foreign, &outcome));
    EQUAL(outcome.result, CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE);
}

static CUDA_MEMSET_NODE_PARAMS fill;

static CUgraph filling(size_t width, size_t height)
{
    CUgraph graph = new_graph();
    fill = (CUDA_MEMSET_NODE_PARAMS){data, 64, (unsigned)(width + height), 4, width, height};
    OK(cuGraphAddMemsetNode(&only_node, graph, NULL, 0, &fill, start()));
    return graph;
}

static void a_fill_of_several_rows_keeps_its_shape(void)
{
    CUcontext context = start();
    data = zeros(64);
    EQUAL(update(filling(2, 1), filling(3, 1)), CU_GRAPH_EXEC_UPDATE_SUCCESS);
    EQUAL(update(filling(2, 2), filling(2, 2)), CU_GRAPH_EXEC_UPDATE_SUCCESS);
    EQUAL(update(filling(2, 2), filling(3, 2)), CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED);
    EQUAL(update(filling(2, 1), filling(2, 2)), CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED);

    CUgraphExec executable = instantiate(filling(2, 2));
    fill.value = 9;
    OK(cuGraphExecMemsetNodeSetParams(executable, only_node, &fill, context));
    fill.height = 3;
    FAILS(INVALID_VALUE, cuGraphExecMemsetNodeSetParams(executable, only_node, &fill, context));
    EQUAL(result_of(executable), 9);
    executable = instantiate(filling(2, 1));
    fill.width = 0;
    FAILS(INVALID_VALUE, cuGraphExecMemsetNodeSetParams(executable, only_node, &fill, context));
}

static CUDA_MEMCPY3D copy;

static CUgraph copying(const void *host, size_t row_bytes, size_t rows)
{
    CUgraph graph = new_graph();
    copy = (CUDA_MEMCPY3D){.srcMemoryType = host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                           .srcHost = host,
                           .srcDevice = data + 128,
                           .srcPitch = 16,
                           .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = data,
                           .dstPitch = 16,
                           .WidthInBytes = row_bytes,
                           .Height = rows,
                           .Depth = 1};
    OK(cuGraphAddMemcpyNode(&only_node, graph, NULL, 0, &copy, start()));
    return graph;
}

static void a_copy_keeps_its_kinds_of_memory(void)
{
    CUcontext context = start();
    void *host;
    data = zeros(64);
    OK(cuMemAllocHost(&host, 64));
    EQUAL(update(copying(NULL, 4, 1), copying(NULL, 8, 1)), CU_GRAPH_EXEC_UPDATE_SUCCESS);
    EQUAL(update(copying(NULL, 4, 2), copying(NULL, 4, 2)), CU_GRAPH_EXEC_UPDATE_SUCCESS);
    EQUAL(update(copying(NULL, 4, 2), copying(NULL, 8, 2)),
          CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED);
    EQUAL(update(copying(NULL, 4, 1), copying(NULL, 4, 2)),
          CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED);
    EQUAL(update(copying(NULL, 4, 1), copying(host, 4, 1)),
          CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED);

    CUgraphExec executable = instantiate(copying(NULL, 4, 1));
    CUgraphNode node = only_node;
    copy.WidthInBytes = 0;
    FAILS(INVALID_VALUE, cuGraphExecMemcpyNodeSetParams(executable, node, &copy, context));
    copying(NULL, 4, 2);
    FAILS(INVALID_VALUE, cuGraphExecMemcpyNodeSetParams(executable, node, &copy, context));
    copying(host, 4, 1);
    FAILS(INVALID_VALUE, cuGraphExecMemcpyNodeSetParams(executable, node, &copy, context));
    executable = instantiate(copying(NULL, 4, 2));
    copy.dstDevice += 4;
    FAILS(INVALID_VALUE, cuGraphExecMemcpyNodeSetParams(executable, only_node, &copy, context));
}

static void a_child_keeps_its_shape(void)
{
    start();
    data = zeros(1);
    CUgraph inner, parent = new_graph(), child = new_graph(), other = new_graph();
    CUgraphNode node, kernel;
    add_digit(child, 1, NULL);
    OK(cuGraphAddChildGraphNode(&node, parent, NULL, 0, child));
    CUgraphExec executable = instantiate(parent);
    kernel = add_digit(other, 2, NULL);
    OK(cuGraphExecChildGraphNodeSetParams(executable, node, other));
    add_digit(other, 3, kernel);
    FAILS(GRAPH_EXEC_UPDATE_FAILURE, cuGraphExecChildGraphNodeSetParams(executable, node, other));
    EQUAL(result_of(executable), 2);

    OK(cuGraphChildGraphNodeGetGraph(node, &inner));
    OK(cuGraphGetNodes(inner, &kernel, &(size_t){1}));
    OK(cuGraphExecKernelNodeSetParams(executable, kernel, appending(4)));
    EQUAL(result_of(executable), 4);
}

static CUgraph with_scratch(unsigned digit)
{
    CUstream stream = new_stream(0);
    CUdeviceptr scratch;
    CUgraph graph = NULL;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    OK(cuMemAllocAsync(&scratch, 4, stream));
    OK(cuMemsetD32Async(scratch, digit, 1, stream));
    OK(cuMemcpyDtoDAsync(data, scratch, 4, stream));
    OK(cuMemFreeAsync(scratch, stream));
    OK(cuStreamEndCapture(stream, &graph));
    return graph;
}

static void an_update_brings_no_other_allocations(void)
{
    start();
    data = zeros(1);
    CUgraph old = with_scratch(1), new = with_scratch(2);
    CUgraphExec executable = instantiate(old);
    FAILS(GRAPH_EXEC_UPDATE_FAILURE, cuGraphExecUpdate(executable, new, &outcome));
    EQUAL(outcome.result, CU_GRAPH_EXEC_UPDATE_ERROR);
    OK(cuGraphExecUpdate(executable, old, &outcome));
    EQUAL(result_of(executable), 1);
}

MAIN(TEST(nodes_are_paired_by_their_edges_and_not_by_their_age),
     TEST(the_order_of_a_nodes_edges_counts),
     TEST(exits_are_paired_in_the_order_in_which_they_became_exits),
     TEST(a_changed_shape_names_the_node_and_the_edge),
     TEST(a_kernel_keeps_its_context_and_its_way_of_launching),
     TEST(a_fill_of_several_rows_keeps_its_shape), TEST(a_copy_keeps_its_kinds_of_memory),
     TEST(a_child_keeps_its_shape), TEST(an_update_brings_no_other_allocations))
