/* Graphs, built by hand and captured from streams. */
#include "graphs.h"

#include <sys/mman.h>

static void edges_set_the_order(void)
{
    start();
    data = zeros(1);
    CUgraph graph = new_graph(), clone;
    CUgraphNode last = add_digit(graph, 3, NULL), first = add_digit(graph, 1, NULL);
    CUgraphNode middle = add_digit(graph, 2, first), nodes[3], ends[3];
    size_t count = 3;
    OK(cuGraphAddDependencies(graph, &middle, &last, NULL, 1));
    FAILS(INVALID_VALUE, cuGraphAddDependencies(graph, &middle, &last, NULL, 1));
    FAILS(INVALID_VALUE, cuGraphRemoveDependencies(graph, &first, &last, NULL, 1));
    EQUAL(result_of(instantiate(graph)), 123);
    OK(cuGraphGetRootNodes(graph, nodes, &count));
    HOLDS(count == 1 && nodes[0] == first && !nodes[1]);
    count = 3;
    OK(cuGraphGetEdges(graph, nodes, ends, NULL, &count));
    EQUAL(count, 2);
    OK(cuGraphNodeGetDependentNodes(first, nodes, NULL, &count));
    HOLDS(count == 1 && nodes[0] == middle);

    OK(cuGraphClone(&clone, graph));
    OK(cuGraphNodeFindInClone(&nodes[0], first, clone));
    FAILS(INVALID_VALUE, cuGraphAddEmptyNode(&nodes[1], graph, nodes, 1));
    OK(cuGraphDestroyNode(nodes[0]));
    EQUAL(result_of(instantiate(clone)), 23);
    OK(cuGraphAddDependencies(graph, &last, &first, NULL, 1));
    FAILS(INVALID_VALUE, cuGraphInstantiate(&(CUgraphExec){0}, graph, 0));
    OK(cuGraphDestroy(graph));
}

static void double_word(void *word)
{
    *(unsigned *)word *= 2;
}

static void nodes_of_every_type(void)
{
    CUcontext context = start();
    data = zeros(1);
    CUgraph graph = new_graph(), child = new_graph();
    CUevent event = new_event(0);
    CUgraphNode nodes[6];
    CUgraphNodeType type;
    CUDA_MEMSET_NODE_PARAMS fill = {data, 0, 1, 4, 1, 1};
    unsigned *host;
    OK(cuMemAllocHost((void **)&host, 4));
    const CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                .srcDevice = data,
                                .dstMemoryType = CU_MEMORYTYPE_HOST,
                                .dstHost = host,
                                .WidthInBytes = 4,
                                .Height = 1,
                                .Depth = 1};
    add_digit(child, 2, NULL);
    OK(cuGraphAddMemsetNode(&nodes[0], graph, NULL, 0, &fill, context));
    OK(cuGraphAddChildGraphNode(&nodes[1], graph, &nodes[0], 1, child));
    OK(cuGraphDestroy(child));
    OK(cuGraphAddEmptyNode(&nodes[2], graph, &nodes[1], 1));
    OK(cuGraphAddMemcpyNode(&nodes[3], graph, &nodes[2], 1, &copy, context));
    OK(cuGraphAddNode(
        &nodes[4], graph, &nodes[3], NULL, 1,
        &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_HOST, .host = {double_word, host}}));
    OK(cuGraphAddEventRecordNode(&nodes[5], graph, &nodes[4], 1, event));
    OK(cuGraphNodeGetType(nodes[3], &type));
    EQUAL(type, CU_GRAPH_NODE_TYPE_MEMCPY);
    FAILS(INVALID_VALUE, cuGraphMemsetNodeGetParams(nodes[3], &fill));
    OK(cuGraphMemsetNodeGetParams(nodes[0], &fill));
    fill.value += 2;
    OK(cuGraphMemsetNodeSetParams(nodes[0], &fill));
    OK(cuGraphLaunch(instantiate(graph), new_stream(0)));
    OK(cuEventSynchronize(event));
    EQUAL(*host, 64);
}

static void an_executable_graph_changes_apart_from_its_source(void)
{
    start();
    data = zeros(1);
    CUgraph graph = new_graph();
    CUgraphNode first = add_digit(graph, 1, NULL), second = add_digit(graph, 2, first);
    CUgraphExec executable = instantiate(graph);
    CUgraphExecUpdateResultInfo outcome;
    CUDA_KERNEL_NODE_PARAMS launch;
    OK(cuGraphKernelNodeSetParams(first, appending(5)));
    OK(cuGraphExecKernelNodeSetParams(executable, second, appending(7)));
    EQUAL(result_of(executable), 17);
    OK(cuGraphKernelNodeGetParams(second, &launch));
    EQUAL(*(unsigned *)launch.kernelParams[1], 2);
    OK(cuGraphExecUpdate(executable, graph, &outcome));
    EQUAL(result_of(executable), 52);
    OK(cuGraphNodeSetEnabled(executable, first, false));
    EQUAL(result_of(executable), 2);
    add_digit(graph, 3, second);
    FAILS(GRAPH_EXEC_UPDATE_FAILURE, cuGraphExecUpdate(executable, graph, &outcome));
    EQUAL(outcome.result, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
    OK(cuGraphExecDestroy(executable));
}

static void a_capture_forks_and_joins(void)
{
    start();
    data = zeros(1);
    CUstream origin = new_stream(0), side = new_stream(0);
    CUevent event = new_event(0);
    CUstreamCaptureStatus status;
    CUgraph graph;
    size_t count = 0;
    load("append");
    OK(cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(append(data, 1, origin));
    OK(cuEventRecord(event, origin));
    OK(cuStreamWaitEvent(side, event, 0));
    OK(append(data, 2, side));
    OK(cuStreamGetCaptureInfo(side, &status, NULL, NULL, &(const CUgraphNode *){0}, NULL, &count));
    HOLDS(status == CU_STREAM_CAPTURE_STATUS_ACTIVE && count == 1);
    OK(cuEventRecord(event, side));
    OK(cuStreamWaitEvent(origin, event, 0));
    OK(append(data, 3, origin));
    OK(cuStreamEndCapture(origin, &graph));
    OK(cuStreamIsCapturing(side, &status));
    EQUAL(status, CU_STREAM_CAPTURE_STATUS_NONE);
    EQUAL(word_at(data, 0), 0);
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphLaunch(executable, origin));
    OK(cuGraphLaunch(executable, side));
    EQUAL(word_at(data, 0), 123123);
}

#define SPOILS_CAPTURE(error, call)                                            \
    do {                                                                       \
        OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));       \
        OK(cuEventRecord(event, stream));                                      \
        FAILS(error, call);                                                    \
        FAILS(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(stream, &graph)); \
    } while (0)

static void mistakes_spoil_a_capture(void)
{
    start();
    data = zeros(1);
    CUstream stream = new_stream(0), side = new_stream(0);
    CUevent event = new_event(0), outside = new_event(0);
    CUgraph graph;
    OK(append(data, 1, NULL));
    OK(cuEventRecord(outside, NULL));
    FAILS(STREAM_CAPTURE_UNSUPPORTED, cuStreamBeginCapture(NULL, CU_STREAM_CAPTURE_MODE_GLOBAL));
    FAILS(ILLEGAL_STATE, cuStreamEndCapture(stream, &graph));
    SPOILS_CAPTURE(STREAM_CAPTURE_UNSUPPORTED, cuStreamSynchronize(stream));
    SPOILS_CAPTURE(STREAM_CAPTURE_UNSUPPORTED, cuCtxSynchronize());
    SPOILS_CAPTURE(STREAM_CAPTURE_UNSUPPORTED, cuMemAlloc(&(CUdeviceptr){0}, 4));
    SPOILS_CAPTURE(STREAM_CAPTURE_IMPLICIT, append(data, 1, NULL));
    SPOILS_CAPTURE(STREAM_CAPTURE_ISOLATION, cuStreamWaitEvent(stream, outside, 0));
    SPOILS_CAPTURE(CAPTURED_EVENT, cuEventSynchronize(event));
    SPOILS_CAPTURE(STREAM_CAPTURE_UNSUPPORTED, cuEventQuery(outside));
    SPOILS_CAPTURE(STREAM_CAPTURE_UNSUPPORTED, cuStreamSynchronize(side));
    SPOILS_CAPTURE(STREAM_CAPTURE_UNSUPPORTED, cuMemAllocAsync(&(CUdeviceptr){0}, 4, side));
    SPOILS_CAPTURE(INVALID_VALUE,
                   cuLaunchKernel(load("count"), 0, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));

    CUstream apart = new_stream(CU_STREAM_NON_BLOCKING);
    OK(cuStreamBeginCapture(apart, CU_STREAM_CAPTURE_MODE_GLOBAL));
    EQUAL(word_at(data, 0), 1);
    OK(cuStreamEndCapture(apart, &graph));

    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    FAILS(ILLEGAL_STATE, cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    OK(cuMemAlloc(&(CUdeviceptr){0}, 4));
    OK(cuEventRecord(event, stream));
    OK(cuStreamWaitEvent(side, event, 0));
    OK(append(data, 1, side));
    FAILS(STREAM_CAPTURE_UNJOINED, cuStreamEndCapture(stream, &graph));
}

static void a_graph_describes_its_kernels(void)
{
    start();
    CUgraph graph = new_graph();
    CUgraphNode first = add_digit(graph, 1, NULL), second = add_digit(graph, 2, first);
    CUkernelNodeAttrValue value = {.priority = -1};
    OK(cuGraphKernelNodeSetAttribute(first, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value));
    OK(cuGraphKernelNodeGetAttribute(second, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value));
    EQUAL(value.priority, 0);
    OK(cuGraphKernelNodeGetAttribute(first, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value));
    EQUAL(value.priority, -1);

    char path[32], text[4096] = "";
    const int file = memfd_create("dot", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    OK(cuGraphDebugDotPrint(graph, path, 0));
    HOLDS(read(file, text, sizeof text - 1) > 0);
    HOLDS(strstr(text, "digraph") && strstr(text, "append") && strstr(text, "->"));
}

static void open_gate(void *is_open)
{
    *(atomic_bool *)is_open = true;
}

static void a_user_object_lasts_while_a_graph_holds_it(void)
{
    static atomic_bool is_destroyed;
    start();
    CUuserObject object;
    CUgraph graph = new_graph();
    data = zeros(1);
    add_digit(graph, 1, NULL);
    OK(cuUserObjectCreate(&object, &is_destroyed, open_gate, 2, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    OK(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    OK(cuUserObjectRelease(object, 1));
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphDestroy(graph));
    EQUAL(result_of(executable), 1);
    HOLDS(!is_destroyed);
    OK(cuGraphExecDestroy(executable));
    OK(cuCtxSynchronize());
    wait_for_gate(&is_destroyed);
}

static void a_user_object_waits_only_for_the_launches_that_use_it(void)
{
    static atomic_bool is_open, is_destroyed;
    start();
    CUuserObject object;
    CUgraphNode node;
    CUgraph child = new_graph(), graph = new_graph();
    CUstream held = new_stream(CU_STREAM_NON_BLOCKING), other = new_stream(CU_STREAM_NON_BLOCKING);
    data = zeros(1);
    add_digit(child, 1, NULL);
    OK(cuUserObjectCreate(&object, &is_destroyed, open_gate, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    OK(cuGraphRetainUserObject(child, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    OK(cuGraphAddChildGraphNode(&node, graph, NULL, 0, child));
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphUpload(executable, held));
    OK(cuLaunchHostFunc(held, wait_for_gate, &is_open));
    OK(cuGraphLaunch(executable, held));
    OK(cuGraphDestroy(child));
    OK(cuGraphDestroy(graph));
    OK(cuGraphExecDestroy(executable));
    OK(append(data, 2, other));
    OK(cuStreamSynchronize(other));
    HOLDS(!is_destroyed);
    is_open = true;
    OK(cuCtxSynchronize());
    wait_for_gate(&is_destroyed);
    EQUAL(word_at(data, 0), 21);
}

static void a_captured_kernel_keeps_how_it_was_launched(void)
{
    start();
    data = zeros(1);
    CUstream stream;
    CUgraph graph;
    CUgraphNode node;
    CUkernelNodeAttrValue value = {0};
    CUfunction meet = load("meet");
    OK(cuStreamCreateWithPriority(&stream, 0, -2));
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuLaunchCooperativeKernel(meet, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&data}));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphGetNodes(graph, &node, &(size_t){1}));
    OK(cuGraphKernelNodeGetAttribute(node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
    EQUAL(value.cooperative, 1);
    OK(cuGraphKernelNodeGetAttribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value));
    EQUAL(value.priority, -2);
    OK(cuGraphKernelNodeSetParams(node, appending(1)));
    OK(cuGraphKernelNodeGetAttribute(node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
    EQUAL(value.cooperative, 1);
}

static void a_call_on_the_context_spoils_all_its_captures(void)
{
    CUcontext other, context = start();
    CUstream first = new_stream(0), second = new_stream(0);
    CUevent event = new_event(0);
    CUgraph graph;
    OK(cuCtxCreate(&other, NULL, 0, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuStreamBeginCapture(first, CU_STREAM_CAPTURE_MODE_RELAXED));
    OK(cuStreamBeginCapture(second, CU_STREAM_CAPTURE_MODE_RELAXED));
    FAILS(STREAM_CAPTURE_UNSUPPORTED, cuCtxRecordEvent(context, event));
    FAILS(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(first, &graph));
    FAILS(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(second, &graph));

    OK(cuStreamBeginCapture(first, CU_STREAM_CAPTURE_MODE_RELAXED));
    OK(cuStreamBeginCapture(second, CU_STREAM_CAPTURE_MODE_RELAXED));
    FAILS(STREAM_CAPTURE_IMPLICIT, cuEventRecord(event, NULL));
    FAILS(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(first, &graph));
    FAILS(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(second, &graph));

    OK(cuStreamBeginCapture(first, CU_STREAM_CAPTURE_MODE_RELAXED));
    OK(cuEventRecord(event, first));
    FAILS(CAPTURED_EVENT, cuCtxWaitEvent(other, event));
    FAILS(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(first, &graph));
}

static void a_graph_cannot_be_launched_into_a_capture(void)
{
    start();
    data = zeros(1);
    CUgraph captured, graph = new_graph();
    add_digit(graph, 1, NULL);
    CUgraphExec executable = instantiate(graph);
    CUstream stream = new_stream(0);
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    FAILS(STREAM_CAPTURE_UNSUPPORTED, cuGraphLaunch(executable, stream));
    FAILS(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(stream, &captured));
}

static void a_cycle_is_an_invalid_structure(void)
{
    start();
    CUgraph graph = new_graph();
    CUgraphNode first = add_digit(graph, 1, NULL), second = add_digit(graph, 2, first);
    CUDA_GRAPH_INSTANTIATE_PARAMS options = {0};
    OK(cuGraphAddDependencies(graph, &second, &first, NULL, 1));
    FAILS(INVALID_VALUE, cuGraphInstantiateWithParams(&(CUgraphExec){0}, graph, &options));
    EQUAL(options.result_out, CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE);
}

MAIN(TEST(a_captured_kernel_keeps_how_it_was_launched), TEST(a_cycle_is_an_invalid_structure),
     TEST(a_call_on_the_context_spoils_all_its_captures),
     TEST(a_graph_cannot_be_launched_into_a_capture),
     TEST(a_user_object_lasts_while_a_graph_holds_it),
     TEST(a_user_object_waits_only_for_the_launches_that_use_it),
     TEST(a_graph_describes_its_kernels), TEST(edges_set_the_order), TEST(nodes_of_every_type),
     TEST(an_executable_graph_changes_apart_from_its_source), TEST(a_capture_forks_and_joins),
     TEST(mistakes_spoil_a_capture))
