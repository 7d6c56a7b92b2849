/* Cooperative launches. A grid of the size that the occupancy calls allow passes a barrier of all
 * its blocks, whatever else the device is doing, and a larger one is refused. */
#include "graphs.h"

static CUDA_KERNEL_NODE_PARAMS whole_device(unsigned threads, void **arguments)
{
    int multiprocessors = 0, each = 0;
    CUfunction function = load("meet_after_barrier");
    OK(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&each, function, (int)threads, 0));
    return (CUDA_KERNEL_NODE_PARAMS){function, (unsigned)(multiprocessors * each), 1, 1, threads, 1,
                                     1,        .kernelParams = arguments};
}

static CUresult launch_on(CUstream stream, const CUDA_KERNEL_NODE_PARAMS *launch)
{
    return cuLaunchCooperativeKernel(launch->func, launch->gridDimX, 1, 1, launch->blockDimX, 1, 1,
                                     0, stream, launch->kernelParams);
}

static void the_largest_blocks_all_meet(void)
{
    start();
    data = zeros(1);
    CUDA_KERNEL_NODE_PARAMS launch = whole_device(1024, (void *[]){&data});
    OK(launch_on(NULL, &launch));
    EQUAL(word_at(data, 0), launch.gridDimX);
    launch.gridDimX++;
    FAILS(COOPERATIVE_LAUNCH_TOO_LARGE, launch_on(NULL, &launch));
}

static void grids_of_several_streams_all_meet_beside_a_host_function(void)
{
    static atomic_bool is_open;
    enum { STREAMS = 3, LAUNCHES = 6 };
    start();
    CUdeviceptr word;
    CUstream streams[STREAMS];
    const CUDA_KERNEL_NODE_PARAMS launch = whole_device(32, (void *[]){&word});
    word = data = zeros(LAUNCHES + 1);
    OK(launch_on(NULL, &launch));
    OK(cuCtxSynchronize());
    for (int i = 0; i < STREAMS; i++)
        streams[i] = new_stream(0);
    OK(cuLaunchHostFunc(new_stream(0), wait_for_gate, &is_open));
    for (int i = 0; i < LAUNCHES; i++) {
        word += 4;
        OK(launch_on(streams[i % STREAMS], &launch));
    }
    for (int i = 0; i < STREAMS; i++)
        OK(cuStreamSynchronize(streams[i]));
    is_open = true;
    for (int i = 0; i <= LAUNCHES; i++)
        EQUAL(word_at(data, i), launch.gridDimX);
}

static void a_node_of_a_graph_cooperates_too(void)
{
    start();
    data = zeros(1);
    CUgraph graph = new_graph();
    CUgraphNode node, larger;
    const CUkernelNodeAttrValue cooperative = {.cooperative = 1};
    CUDA_KERNEL_NODE_PARAMS launch = whole_device(64, (void *[]){&data});
    OK(cuGraphAddKernelNode(&node, graph, NULL, 0, &launch));
    OK(cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &cooperative));
    CUgraphExec executable = instantiate(graph);
    EQUAL(result_of(executable), launch.gridDimX);

    launch.gridDimX++;
    FAILS(COOPERATIVE_LAUNCH_TOO_LARGE, cuGraphExecKernelNodeSetParams(executable, node, &launch));
    FAILS(COOPERATIVE_LAUNCH_TOO_LARGE, cuGraphKernelNodeSetParams(node, &launch));
    graph = new_graph();
    OK(cuGraphAddKernelNode(&larger, graph, NULL, 0, &launch));
    FAILS(COOPERATIVE_LAUNCH_TOO_LARGE,
          cuGraphKernelNodeSetAttribute(larger, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &cooperative));
    OK(cuGraphInstantiate(&executable, graph, 0));
}

MAIN(TEST(the_largest_blocks_all_meet),
     TEST(grids_of_several_streams_all_meet_beside_a_host_function),
     TEST(a_node_of_a_graph_cooperates_too))
