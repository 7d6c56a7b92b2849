/* Graphs that allocate and free memory, and what they may not do. */
#include "graphs.h"

static void a_graph_allocates_and_frees(void)
{
    start();
    data = zeros(1);
    CUstream stream = new_stream(0);
    CUgraph graph;
    CUgraphNode nodes[5];
    CUDA_MEM_ALLOC_NODE_PARAMS allocation = {0};
    CUdeviceptr scratch, freed = 0;
    size_t count = 5;
    load("append");
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuMemAllocAsync(&scratch, 64, stream));
    OK(cuMemcpyDtoDAsync(scratch, data, 4, stream));
    OK(append(scratch, 4, stream));
    OK(cuMemcpyDtoDAsync(data, scratch, 4, stream));
    OK(cuMemFreeAsync(scratch, stream));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphGetNodes(graph, nodes, &count));
    OK(cuGraphMemAllocNodeGetParams(nodes[0], &allocation));
    OK(cuGraphMemFreeNodeGetParams(nodes[4], &freed));
    HOLDS(allocation.dptr == scratch && allocation.bytesize == 64 && freed == scratch);
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphDestroy(graph));
    OK(cuGraphLaunch(executable, stream));
    OK(cuGraphLaunch(executable, stream));
    OK(cuGraphExecDestroy(executable));
    EQUAL(word_at(data, 0), 44);
}

static void memory_outlives_the_graph_that_allocated_it(void)
{
    CUcontext context = start();
    CUgraph graph = new_graph();
    CUgraphNode first, second;
    CUDA_MEM_ALLOC_NODE_PARAMS allocation = {
        .poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE},
        .bytesize = 4};
    OK(cuGraphAddMemAllocNode(&first, graph, NULL, 0, &allocation));
    const CUDA_MEMSET_NODE_PARAMS fill = {allocation.dptr, 0, 9, 4, 1, 1};
    OK(cuGraphAddMemsetNode(&second, graph, &first, 1, &fill, context));
    FAILS(INVALID_VALUE, cuGraphAddMemFreeNode(&second, graph, &second, 1, zeros(1)));
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphLaunch(executable, NULL));
    FAILS(INVALID_VALUE, cuGraphLaunch(executable, NULL));
    OK(cuMemFreeAsync(allocation.dptr, NULL));
    OK(cuGraphLaunch(executable, NULL));
    OK(cuGraphExecDestroy(executable));
    OK(cuGraphDestroy(graph));
    EQUAL(word_at(allocation.dptr, 0), 9);
    OK(cuMemFree(allocation.dptr));
    OK(cuDeviceGraphMemTrim(0));
}

static CUresult add_allocation(CUgraph graph, CUgraphNode *node, CUdeviceptr *address)
{
    CUDA_MEM_ALLOC_NODE_PARAMS allocation = {
        .poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE},
        .bytesize = 4};
    CUresult result = cuGraphAddMemAllocNode(node, graph, NULL, 0, &allocation);
    *address = allocation.dptr;
    return result;
}

static void such_a_graph_is_neither_copied_nor_cut(void)
{
    start();
    CUgraph child, parent = new_graph(), graph = new_graph();
    CUgraphNode allocation, node, other;
    OK(add_allocation(graph, &allocation, &data));
    node = add_digit(graph, 1, allocation);
    FAILS(NOT_SUPPORTED, cuGraphClone(&child, graph));
    FAILS(NOT_SUPPORTED, cuGraphAddChildGraphNode(&other, parent, NULL, 0, graph));
    FAILS(NOT_SUPPORTED, cuGraphRemoveDependencies(graph, &allocation, &node, NULL, 1));
    FAILS(NOT_SUPPORTED, cuGraphDestroyNode(node));
    FAILS(NOT_SUPPORTED,
          cuGraphNodeSetParams(
              allocation, &(CUgraphNodeParams){
                              .type = CU_GRAPH_NODE_TYPE_MEM_ALLOC,
                              .alloc = {.poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE},
                                        .bytesize = 8}}));

    CUgraphExec executable = instantiate(graph);
    FAILS(NOT_SUPPORTED, cuGraphInstantiate(&(CUgraphExec){0}, graph, 0));
    OK(cuGraphExecDestroy(executable));
    instantiate(graph);

    OK(cuGraphAddChildGraphNode(&other, parent, NULL, 0, new_graph()));
    OK(cuGraphChildGraphNodeGetGraph(other, &child));
    FAILS(NOT_SUPPORTED, add_allocation(child, &node, &data));
}

static void an_allocation_has_one_node_that_frees_it(void)
{
    start();
    CUgraph graph = new_graph(), second = new_graph(), third = new_graph();
    CUgraphNode allocation, node;
    CUdeviceptr kept;
    OK(add_allocation(graph, &allocation, &data));
    OK(cuGraphAddMemFreeNode(&node, graph, &allocation, 1, data));
    FAILS(INVALID_VALUE, cuGraphAddMemFreeNode(&node, graph, &allocation, 1, data));
    FAILS(INVALID_VALUE, cuGraphAddMemFreeNode(&node, second, NULL, 0, data));

    OK(add_allocation(graph, &allocation, &kept));
    OK(cuGraphAddMemFreeNode(&node, second, NULL, 0, kept));
    FAILS(INVALID_VALUE, cuGraphAddMemFreeNode(&node, second, NULL, 0, kept));
    FAILS(INVALID_VALUE, cuGraphAddMemFreeNode(&node, graph, &allocation, 1, kept));
    OK(cuGraphAddMemFreeNode(&node, third, NULL, 0, kept));
    CUgraphExec allocating = instantiate(graph), freeing = instantiate(second);
    FAILS(INVALID_VALUE, cuGraphLaunch(freeing, NULL));
    for (int i = 0; i < 2; i++) {
        OK(cuGraphLaunch(allocating, NULL));
        OK(cuGraphLaunch(freeing, NULL));
    }
    OK(cuCtxSynchronize());
}

static void a_child_that_allocates_is_moved_into_its_parent(void)
{
    start();
    CUgraph found, child = new_graph(), parent = new_graph();
    CUgraphNode node;
    OK(add_allocation(child, &node, &data));
    CUgraphNodeParams move = {.type = CU_GRAPH_NODE_TYPE_GRAPH,
                              .graph = {child, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE}};
    OK(cuGraphAddNode(&node, parent, NULL, NULL, 0, &move));
    OK(cuGraphChildGraphNodeGetGraph(node, &found));
    HOLDS(found == child);
    FAILS(INVALID_VALUE, cuGraphDestroy(child));
    FAILS(NOT_SUPPORTED, cuGraphInstantiate(&(CUgraphExec){0}, child, 0));
    FAILS(NOT_SUPPORTED, cuGraphClone(&found, parent));
    CUgraphExec executable = instantiate(parent);
    OK(cuGraphLaunch(executable, NULL));
    FAILS(INVALID_VALUE, cuGraphLaunch(executable, NULL));
    OK(cuMemFree(data));
}

MAIN(TEST(a_graph_allocates_and_frees), TEST(memory_outlives_the_graph_that_allocated_it),
     TEST(such_a_graph_is_neither_copied_nor_cut), TEST(an_allocation_has_one_node_that_frees_it),
     TEST(a_child_that_allocates_is_moved_into_its_parent))
