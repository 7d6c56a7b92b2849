// Prints what the runtime API answers about graphs, pools and attributes. It builds under nvcc too,
// and graphs.nvidia holds the answers of NVIDIA's runtime, so nothing may depend on the device.
#include "answers.h"

#include <unistd.h>

static const cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

__device__ int variable[4];

__global__ void step(int *value, int digit)
{
    *value = *value * 10 + digit;
}

extern "C" __global__ void add(char unused, int *to, const int *from)
{
    *to += *from;
}

static int *cell, *pinned;
static cudaStream_t stream;

static int take_cell()
{
    int value = -1;
    MUST(cudaDeviceSynchronize() || cudaMemcpy(&value, cell, sizeof value, DOWN));
    MUST(cudaMemset(cell, 0, sizeof value) || cudaDeviceSynchronize());
    return value;
}

// The description lasts until the next call.
static cudaKernelNodeParams *step_with(int digit, int *value = cell)
{
    static cudaKernelNodeParams launch;
    static int kept_digit, *kept_value;
    static void *arguments[] = {&kept_value, &kept_digit};
    kept_digit = digit, kept_value = value;
    launch.func = (void *)step;
    launch.kernelParams = arguments;
    return &launch;
}

static void launch(cudaGraphExec_t executable, int times = 1)
{
    while (times--)
        MUST(cudaGraphLaunch(executable, stream));
    MUST(cudaStreamSynchronize(stream));
}

static void shapes()
{
    cudaGraph_t graph, clone;
    cudaGraphNode_t a, b, c, found, from[4], to[4];
    cudaGraphEdgeData data[4];
    size_t count = 0;
    MUST(cudaGraphCreate(&graph, 0) || cudaGraphAddEmptyNode(&a, graph, NULL, 0));
    MUST(cudaGraphAddEmptyNode(&b, graph, &a, 1) || cudaGraphAddEmptyNode(&c, graph, &a, 1));
    ASK(cudaGraphGetEdges(graph, NULL, NULL, NULL, &count));
    SHOW(count);
    ASK(cudaGraphGetEdges(graph, from, NULL, NULL, &count));
    ASK(cudaGraphGetEdges(graph, NULL, NULL, NULL, NULL));
    count = 4;
    ASK(cudaGraphGetEdges(graph, from, to, data, &count));
    SHOW(count == 2 && from[1] == a && !to[2] && !data[0].type);
    ASK(cudaGraphNodeGetDependentNodes(a, NULL, NULL, &count));
    SHOW(count);
    ASK(cudaGraphNodeGetDependencies(c, from, NULL, &count));
    SHOW(count == 1 && from[0] == a);
    ASK(cudaGraphNodeGetDependencies(NULL, from, NULL, &count));
    ASK(cudaGraphAddDependencies(graph, &b, &c, data, 1));
    ASK(cudaGraphAddDependencies(graph, &b, &c, NULL, 1));
    MUST(cudaGraphClone(&clone, graph));
    ASK(cudaGraphNodeFindInClone(&found, b, clone));
    ASK(cudaGraphNodeFindInClone(&found, found, clone));
    ASK(cudaGraphDebugDotPrint(graph, "/dev/null", cudaGraphDebugDotFlagsVerbose));
    ASK(cudaGraphDebugDotPrint(graph, "/no/such/folder", 0));

    cudaGraphExec_t executable;
    cudaGraphInstantiateParams options = {};
    unsigned long long flags;
    options.flags = cudaGraphInstantiateFlagAutoFreeOnLaunch;
    ASK(cudaGraphInstantiateWithParams(&executable, graph, &options));
    ASK(cudaGraphExecGetFlags(executable, &flags));
    SHOW(flags);
    launch(executable);
    MUST(cudaGraphAddDependencies(graph, &c, &a, NULL, 1));
    ASK(cudaGraphInstantiateWithParams(&executable, graph, &options));
    SHOW(options.result_out);
}

static void count_call(void *count)
{
    ++*(int *)count;
}

static void nodes()
{
    cudaGraph_t graph, child, inner;
    cudaGraphExec_t executable;
    cudaGraphNode_t up, down, kernel, host, fill, nested;
    int calls = 0, other_calls = 0;
    MUST(cudaGraphCreate(&graph, 0) || cudaGraphCreate(&child, 0));
    ASK(cudaGraphAddMemcpyNodeToSymbol(&up, graph, NULL, 0, variable, pinned, 8, 12, UP));
    ASK(cudaGraphAddMemcpyNodeToSymbol(&up, graph, NULL, 0, variable, pinned, 4, 4, DOWN));
    ASK(cudaGraphAddMemcpyNodeToSymbol(&up, graph, NULL, 0, calls, pinned, 4, 0, UP));
    ASK(cudaGraphAddMemcpyNodeToSymbol(&up, graph, NULL, 0, variable, pinned, 4, 4, UP));
    ASK(cudaGraphAddMemcpyNodeFromSymbol(&down, graph, &up, 1, cell, variable, 4, 4,
                                         cudaMemcpyDeviceToDevice));
    cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
    any.kernel.func = (void *)step;
    any.kernel.gridDim = any.kernel.blockDim = dim3(1);
    any.kernel.kernelParams = step_with(2)->kernelParams;
    ASK(cudaGraphAddNode(&kernel, graph, &down, NULL, 1, &any));
    MUST(cudaGraphAddKernelNode(&nested, child, NULL, 0, step_with(3)));
    MUST(cudaGraphAddChildGraphNode(&nested, graph, &kernel, 1, child));
    cudaHostNodeParams call = {count_call, &calls};
    MUST(cudaGraphAddHostNode(&host, graph, &nested, 1, &call));
    cudaMemsetParams pattern = {cell + 1, 0, 0x01020304, 4, 3, 1};
    MUST(cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &pattern));
    MUST(cudaGraphInstantiate(&executable, graph));
    pinned[0] = 1, pinned[1] = 9;
    launch(executable, 2);
    SHOW(take_cell());
    MUST(cudaMemcpy(pinned + 2, cell + 3, 4, DOWN));
    SHOW(pinned[2]);

    cudaMemcpy3DParms copy;
    ASK(cudaGraphMemcpyNodeGetParams(up, &copy));
    SHOW(copy.srcPtr.ptr == pinned && copy.extent.width == 4);
    SHOW(copy.kind);
    ASK(cudaGraphMemcpyNodeGetParams(host, &copy));
    ASK(cudaGraphMemsetNodeGetParams(fill, &pattern));
    SHOW(pattern.width);
    ASK(cudaGraphHostNodeGetParams(host, &call));
    ASK(cudaGraphHostNodeGetParams(host, NULL));
    ASK(cudaGraphChildGraphNodeGetGraph(nested, &inner));
    ASK(cudaGraphDestroy(inner));

    // A change holds however often the graph is launched after it.
    unsigned is_enabled;
    call.userData = &other_calls;
    ASK(cudaGraphExecHostNodeSetParams(executable, host, &call));
    ASK(cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, up, variable, pinned + 1, 4, 4, UP));
    step_with(7);
    ASK(cudaGraphExecNodeSetParams(executable, kernel, &any));
    ASK(cudaGraphExecNodeSetParams(executable, host, &any));
    for (int i = 0; i < 4; i++) {
        launch(executable);
        SHOW(take_cell());
    }
    ASK(cudaGraphNodeSetEnabled(executable, kernel, 0));
    ASK(cudaGraphNodeSetEnabled(executable, host, 0));
    ASK(cudaGraphNodeGetEnabled(executable, kernel, &is_enabled));
    SHOW(is_enabled);
    launch(executable, 4);
    SHOW(take_cell());
    SHOW(calls * 100 + other_calls);
    ASK(cudaGraphExecChildGraphNodeSetParams(executable, nested, child));
    ASK(cudaGraphMemcpyNodeSetParams1D(down, cell, pinned, 4, UP));
    ASK(cudaGraphExecMemcpyNodeSetParams1D(executable, up, cell, cell + 1, 4, cudaMemcpyDefault));

    cudaKernelNodeAttrValue value = {};
    value.priority = -1;
    ASK(cudaGraphKernelNodeSetAttribute(kernel, cudaKernelNodeAttributePriority, &value));
    ASK(cudaGraphKernelNodeSetAttribute(host, cudaKernelNodeAttributePriority, &value));
    ASK(cudaGraphKernelNodeGetAttribute(kernel, cudaKernelNodeAttributeCooperative, &value));
    SHOW(value.cooperative);
    ASK(cudaGraphKernelNodeGetAttribute(kernel, cudaKernelNodeAttributePriority, &value));
    SHOW(value.priority);
    ASK(cudaGraphKernelNodeGetAttribute(kernel, (cudaKernelNodeAttrID)99, &value));
    ASK(cudaGraphKernelNodeCopyAttributes(kernel, host));

    cudaEvent_t event, other, got;
    cudaGraphNode_t record;
    MUST(cudaEventCreate(&event) || cudaEventCreate(&other));
    MUST(cudaGraphAddEventRecordNode(&record, graph, &host, 1, event));
    ASK(cudaGraphEventRecordNodeSetEvent(record, other));
    ASK(cudaGraphEventRecordNodeGetEvent(record, &got));
    SHOW(got == other);
    ASK(cudaGraphEventWaitNodeGetEvent(record, &got));
}

static void memory_nodes()
{
    cudaGraph_t graph, clone;
    cudaGraphExec_t executable;
    cudaGraphNode_t node, allocation;
    cudaMemAllocNodeParams memory = {}, read;
    void *address;
    MUST(cudaGraphCreate(&graph, 0));
    memory.bytesize = 4096;
    ASK(cudaGraphAddMemAllocNode(&node, graph, NULL, 0, &memory));
    memory.poolProps.allocType = cudaMemAllocationTypePinned;
    memory.poolProps.location.type = cudaMemLocationTypeDevice;
    ASK(cudaGraphAddMemAllocNode(&allocation, graph, NULL, 0, &memory));
    ASK(cudaGraphMemAllocNodeGetParams(allocation, &read));
    SHOW(read.dptr == memory.dptr && read.bytesize == 4096);
    cudaMemsetParams fill = {memory.dptr, 0, 4, 4, 1, 1};
    MUST(cudaGraphAddMemsetNode(&node, graph, &allocation, 1, &fill));
    MUST(cudaGraphAddKernelNode(&node, graph, &node, 1, step_with(2, (int *)memory.dptr)));
    MUST(cudaGraphAddMemcpyNode1D(&node, graph, &node, 1, cell, memory.dptr, 4, cudaMemcpyDefault));
    ASK(cudaGraphAddMemFreeNode(&node, graph, &node, 1, cell));
    ASK(cudaGraphAddMemFreeNode(&node, graph, &node, 1, memory.dptr));
    ASK(cudaGraphMemFreeNodeGetParams(node, &address));
    ASK(cudaGraphAddMemFreeNode(&allocation, graph, &node, 1, memory.dptr));
    ASK(cudaGraphClone(&clone, graph));

    // The second allocation outlives the graph's launch.
    ASK(cudaGraphAddMemAllocNode(&allocation, graph, &node, 1, &memory));
    MUST(cudaGraphInstantiate(&executable, graph));
    launch(executable);
    SHOW(take_cell());
    ASK(cudaGraphLaunch(executable, stream));
    ASK(cudaFreeAsync(memory.dptr, stream));
    launch(executable);
    SHOW(take_cell());
    unsigned long long bytes;
    ASK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &bytes));
    SHOW(bytes >= 4096);
    ASK(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &bytes));
    ASK(cudaDeviceGetGraphMemAttribute(99, cudaGraphMemAttrUsedMemCurrent, &bytes));
    ASK(cudaFree(memory.dptr));
    MUST(cudaGraphExecDestroy(executable) || cudaGraphDestroy(graph));
    ASK(cudaDeviceGraphMemTrim(0));
    MUST(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &bytes));
    SHOW(bytes);
}

static void steered_capture()
{
    cudaGraph_t graph, captured;
    cudaGraphExec_t executable;
    cudaGraphNode_t first, added;
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t *frontier;
    const cudaGraphEdgeData *data;
    size_t count;
    MUST(cudaGraphCreate(&graph, 0) || cudaGraphAddKernelNode(&first, graph, 0, 0, step_with(1)));
    ASK(cudaStreamUpdateCaptureDependencies(stream, &first, nullptr, 1, 0));
    ASK(cudaStreamBeginCaptureToGraph(stream, graph, &first, NULL, 1, cudaStreamCaptureModeGlobal));
    step<<<1, 1, 0, stream>>>(cell, 2);
    ASK(cudaStreamGetCaptureInfo(stream, &status, NULL, &captured, &frontier, &data, &count));
    SHOW(captured == graph && count == 1 && !data[0].type);
    MUST(cudaGraphAddKernelNode(&added, graph, frontier, count, step_with(3)));
    ASK(cudaStreamUpdateCaptureDependencies(stream, &added, nullptr, 1, 7));
    ASK(cudaStreamUpdateCaptureDependencies(stream, &added, nullptr, 1,
                                            cudaStreamSetCaptureDependencies));
    step<<<1, 1, 0, stream>>>(cell, 4);
    ASK(cudaStreamEndCapture(stream, &captured));
    MUST(cudaGraphInstantiate(&executable, graph));
    launch(executable, 2);
    SHOW(take_cell());
}

static volatile int destroyed_count;

struct counted {
    ~counted()
    {
        destroyed_count = destroyed_count + 1;
    }
};

static void user_objects()
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaUserObject_t object;
    ASK(cudaUserObjectCreate(&object, NULL, count_call, 0, cudaUserObjectNoDestructorSync));
    ASK(cudaUserObjectCreate(&object, NULL, count_call, 1, 0));
    ASK(cudaUserObjectCreate(&object, new counted, 1, cudaUserObjectNoDestructorSync));
    MUST(cudaGraphCreate(&graph, 0));
    ASK(cudaUserObjectRetain(object));
    ASK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
    ASK(cudaUserObjectRelease(object));
    MUST(cudaGraphInstantiate(&executable, graph));
    ASK(cudaGraphReleaseUserObject(graph, object));
    launch(executable);
    SHOW(destroyed_count);
    MUST(cudaGraphExecDestroy(executable) || cudaGraphDestroy(graph));
    for (int i = 0; i < 5000 && !destroyed_count; i++)
        usleep(1000);
    SHOW(destroyed_count);
}

static void pools()
{
    cudaMemPool_t pool;
    cudaMemAccessFlags flags;
    cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
    MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
    ASK(cudaMemPoolSetAccess(pool, &access, 1));
    ASK(cudaMemPoolGetAccess(&flags, pool, &access.location));
    SHOW(flags);
    access.flags = cudaMemAccessFlagsProtNone;
    ASK(cudaMemPoolSetAccess(pool, &access, 1));
    access.location.id = 99;
    ASK(cudaMemPoolSetAccess(pool, &access, 1));

    unsigned long long bytes;
    void *block;
    MUST(cudaMallocAsync(&block, 1 << 20, stream) || cudaFreeAsync(block, stream));
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &bytes));
    SHOW(bytes);
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &bytes));
    SHOW(bytes >= 1 << 20);

    static int ordinary[2048] = {0, 5};
    int *on_device;
    ASK(cudaHostRegister(ordinary, sizeof ordinary, cudaHostRegisterMapped));
    ASK(cudaHostGetDevicePointer(&on_device, ordinary + 1, 0));
    step<<<1, 1>>>(on_device, 6);
    MUST(cudaDeviceSynchronize());
    SHOW(ordinary[1]);
    ASK(cudaHostUnregister(ordinary));
}

static void attributes()
{
    cudaStream_t other;
    cudaStreamAttrValue value = {};
    int number;
    MUST(cudaStreamCreate(&other));
    ASK(cudaStreamGetDevice(stream, &number));
    ASK(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    ASK(cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &value));
    value.accessPolicyWindow = {cell, 16, 2, cudaAccessPropertyPersisting,
                                cudaAccessPropertyNormal};
    ASK(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
    value.accessPolicyWindow.hitRatio = 0.5f;
    ASK(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
    ASK(cudaStreamCopyAttributes(other, stream));
    MUST(cudaStreamGetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &value));
    SHOW(value.accessPolicyWindow.base_ptr == cell);
    value.priority = -2;
    ASK(cudaStreamSetAttribute(other, cudaStreamAttributePriority, &value));
    MUST(cudaStreamGetPriority(other, &number));
    SHOW(number);

    cudaLaunchAttribute attribute = {cudaLaunchAttributeMemSyncDomain};
    cudaLaunchConfig_t config = {1, 1, 0, stream, &attribute, 1};
    ASK(cudaLaunchKernelEx(&config, step, cell, 1));
    attribute.id = cudaLaunchAttributeLaunchCompletionEvent;
    MUST(cudaEventCreateWithFlags(&attribute.val.launchCompletionEvent.event,
                                  cudaEventDisableTiming));
    ASK(cudaLaunchKernelEx(&config, step, cell, 2));
    ASK(cudaEventSynchronize(attribute.val.launchCompletionEvent.event));
    attribute.id = (cudaLaunchAttributeID)99;
    ASK(cudaLaunchKernelEx(&config, step, cell, 3));
    SHOW(take_cell());
}

static void queries()
{
    const char *name = "";
    size_t offset, bytes;
    char id[32];
    int device;
    ASK(cudaFuncGetName(&name, step));
    puts(name);
    ASK(cudaFuncGetParamInfo((void *)add, 1, &offset, &bytes));
    SHOW(offset * 100 + bytes);
    ASK(cudaFuncGetParamInfo((void *)add, 3, &offset, &bytes));
    ASK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, step, 1, 32));
    SHOW(bytes);
    MUST(cudaDeviceGetPCIBusId(id, sizeof id, 0));
    ASK(cudaDeviceGetByPCIBusId(&device, id));
    ASK(cudaDeviceGetByPCIBusId(&device, "00ff:fe:1f.0"));
    ASK(cudaDeviceGetByPCIBusId(&device, "what"));
    ASK(cudaDeviceGetP2PAttribute(&device, cudaDevP2PAttrAccessSupported, 0, 0));
    ASK(cudaSetValidDevices(&(device = 0), 1));
    ASK(cudaSetValidDevices(&(device = 99), 1));
    cudaMemcpy3DPeerParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(cell + 1, 4, 4, 1);
    copy.dstPtr = make_cudaPitchedPtr(cell, 4, 4, 1);
    copy.extent = make_cudaExtent(4, 1, 1);
    ASK(cudaMemcpy3DPeer(&copy));
    SHOW(take_cell());
    copy.dstDevice = 99;
    ASK(cudaMemcpy3DPeer(&copy));
}

int main()
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    MUST(cudaMalloc(&cell, 16) || cudaMemset(cell, 0, 16) || cudaMallocHost(&pinned, 16));
    MUST(cudaStreamCreate(&stream));
    shapes(), nodes(), memory_nodes(), steered_capture(), user_objects();
    pools(), attributes(), queries();
    return 0;
}
