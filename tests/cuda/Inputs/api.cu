// Prints what the runtime API answers. It builds under nvcc too, and api.nvidia holds the answers
// of NVIDIA's runtime, so nothing here may depend on the device. An argument picks a part: see
// main().
#include "answers.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

__device__ int counter = 7;
__device__ int zeros[4];
__constant__ int table[4] = {1, 2, 3, 4};

struct mixed {
    char small;
    double wide;
};

__global__ void step(int *value, int digit)
{
    *value = *value * 10 + digit;
}

__global__ void add_up(long long *sum, char a, mixed b, short c, float4 d)
{
    *sum = a + b.small + (long long)b.wide + c + (long long)d.w;
}

__global__ void use_variables(int **address)
{
    counter += table[2];
    zeros[1] = 5;
    if (address)
        *address = &counter;
}

__global__ void __launch_bounds__(64) use_shared(int *value, int last)
{
    __shared__ volatile int fixed[4];
    extern __shared__ volatile int dynamic[];
    fixed[last % 4] = dynamic[last] = last;
    *value = fixed[last % 4] + dynamic[last];
}

__global__ void go_wrong(int *wild)
{
    assert(wild);
    *wild = 1;
}

static int *cell;

static int take_cell()
{
    int value = -1;
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemcpy(&value, cell, sizeof value, DOWN));
    MUST(cudaMemset(cell, 0, sizeof value));
    MUST(cudaDeviceSynchronize());
    return value;
}

static void *fail_in_thread(void *)
{
    SHOW(cudaPeekAtLastError());
    cudaSetDevice(-5);
    return NULL;
}

static void errors()
{
    pthread_t thread;
    cudaMalloc(NULL, 1);
    cudaFree(NULL);
    pthread_create(&thread, NULL, fail_in_thread, NULL);
    pthread_join(thread, NULL);
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    puts(cudaGetErrorString(cudaSuccess));
    puts(cudaGetErrorName((cudaError_t)1234));
}

static void devices()
{
    cudaDeviceProp device;
    int value;
    unsigned flags;
    size_t bytes, total;
    ASK(cudaGetDeviceCount(NULL));
    ASK(cudaGetDevice(&value));
    ASK(cudaSetDevice(99));
    ASK(cudaGetDeviceProperties(&device, 99));
    ASK(cudaGetDeviceProperties(NULL, 0));
    ASK(cudaGetDeviceProperties(&device, 0));
    SHOW(device.warpSize);
    SHOW(device.maxThreadsPerBlock);
    SHOW(device.maxGridSize[1]);
    SHOW(device.sharedMemPerBlock);
    SHOW(device.totalConstMem);
    SHOW(device.major * 10 + device.minor >= 75 && device.name[0] && device.unifiedAddressing);
    ASK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
    SHOW(value > 0 && value == device.multiProcessorCount);
    ASK(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    ASK(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    ASK(cudaSetDeviceFlags(3));
    ASK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    ASK(cudaGetDeviceFlags(&flags));
    SHOW(flags);
    ASK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    ASK(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
    SHOW(bytes);
    ASK(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
    ASK(cudaDeviceCanAccessPeer(&value, 0, 0));
    SHOW(value);
    ASK(cudaDeviceEnablePeerAccess(0, 0));
    ASK(cudaDeviceDisablePeerAccess(0));
    ASK(cudaMemGetInfo(&bytes, &total));
    SHOW(bytes <= total && total == device.totalGlobalMem);
}

static void describe(const void *pointer)
{
    cudaPointerAttributes is;
    MUST(cudaPointerGetAttributes(&is, pointer));
    printf("type %d, device %d, on the device %d, on the host %d\n", is.type, is.device,
           is.devicePointer == pointer, is.hostPointer == pointer);
}

static void memory()
{
    char *device = (char *)1, *pinned, *managed, *mapped,
         *plain = (char *)aligned_alloc(4096, 4096);
    unsigned flags;
    ASK(cudaMalloc(&device, 0));
    SHOW(device);
    ASK(cudaMalloc(&device, (size_t)1 << 50));
    ASK(cudaMallocManaged(&managed, 0));
    ASK(cudaMallocManaged(&managed, 64, 7));
    ASK(cudaHostAlloc(&pinned, 64, 99));
    ASK(cudaMalloc(&device, 64));
    ASK(cudaMallocManaged(&managed, 64));
    ASK(cudaMallocHost(&pinned, 64));
    SHOW((size_t)device % 256);
    describe(device + 1), describe(managed), describe(pinned), describe(plain);
    ASK(cudaHostGetFlags(&flags, pinned));
    SHOW(flags);
    ASK(cudaHostGetDevicePointer(&mapped, pinned, 0));
    SHOW(mapped == pinned);
    ASK(cudaHostGetDevicePointer(&mapped, plain, 0));
    ASK(cudaHostRegister(plain, 4096, 0));
    ASK(cudaHostRegister(plain, 4096, 0));
    describe(plain);
    ASK(cudaHostUnregister(plain));
    ASK(cudaHostUnregister(plain));
    const cudaMemLocation here = {cudaMemLocationTypeDevice, 0};
    ASK(cudaMemPrefetchAsync(managed, 64, here, 0));
    ASK(cudaMemPrefetchAsync(device, 64, here, 0));
    ASK(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, here));
    ASK(cudaMemset(pinned, 0x101, 64));
    SHOW(pinned[63]);
    ASK(cudaMemcpy(managed, pinned, 64, cudaMemcpyDefault));
    SHOW(managed[63]);
    ASK(cudaFree(device + 1));
    ASK(cudaFree(plain));
    ASK(cudaFree(pinned));
    ASK(cudaFreeHost(device));
    ASK(cudaFreeHost(plain));
    ASK(cudaFree(device));
    ASK(cudaFree(device));
    ASK(cudaFree(managed));
    ASK(cudaFreeHost(pinned));
    free(plain);
}

static void copies()
{
    char *device, *other, text[64] = "abcdefghijklmnopqrstuvwx", back[64] = "";
    size_t pitch;
    MUST(cudaMalloc(&device, 4 << 20) || cudaMalloc(&other, 64));
    ASK(cudaMemcpy(device, text, 64, UP));
    ASK(cudaMemcpy(other, device + 2, 8, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(back, other, 8, DOWN));
    puts(back);
    ASK(cudaMemcpy(NULL, NULL, 0, UP));
    ASK(cudaMemcpy(NULL, text, 1, UP));
    ASK(cudaMemcpy(device, NULL, 1, UP));
    ASK(cudaMemcpy(device, text, 1, (cudaMemcpyKind)7));
    ASK(cudaMemcpy(device + (4 << 20) - 1, text, 2, UP));
    ASK(cudaMemcpy(device, text, 8, DOWN));
    ASK(cudaMemcpy(back, device, 8, UP));
    ASK(cudaMemcpy(back, text, 8, UP));
    ASK(cudaMemcpy(back, text, 8, DOWN));
    ASK(cudaMemcpy(back, text, 8, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(device, text, 8, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(back, device, 8, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(other, device, 8, UP));
    ASK(cudaMemcpy(other, device, 8, DOWN));
    ASK(cudaMemcpy(device, text, 8, cudaMemcpyHostToHost));
    ASK(cudaMemcpy(back, text, 8, cudaMemcpyHostToHost));
    ASK(cudaMemset(text + 32, 0, 8));
    ASK(cudaMemset(NULL, 0, 0));
    ASK(cudaMemset(device, 0, (4 << 20) + 1));
    MUST(cudaFree(device) || cudaFree(other));

    ASK(cudaMallocPitch(&device, &pitch, 6, 4));
    SHOW(pitch);
    ASK(cudaMemcpy2D(device, pitch, text, 6, 6, 4, UP));
    ASK(cudaMemset2D(device + 1, pitch, '.', 2, 3));
    ASK(cudaMemcpy2D(back, 5, device, pitch, 5, 4, DOWN));
    puts(back);
    ASK(cudaMemcpy2D(back, 4, device, pitch, 5, 4, DOWN));
    ASK(cudaMemcpy2D(back, 4, device, pitch, 5, 1, DOWN));
    ASK(cudaMemset2D(device, 4, 0, 5, 2));
    MUST(cudaFree(device));

    cudaMemcpy3DParms box = {};
    ASK(cudaMalloc3D(&box.dstPtr, make_cudaExtent(4, 3, 2)));
    ASK(cudaMemset3D(box.dstPtr, '-', make_cudaExtent(4, 3, 2)));
    ASK(cudaMemset3D(box.dstPtr, '+', make_cudaExtent(1, 2, 2)));
    box.srcPtr = make_cudaPitchedPtr(text, 4, 4, 3);
    box.srcPos = make_cudaPos(1, 0, 0);
    box.dstPos = make_cudaPos(2, 1, 0);
    box.extent = make_cudaExtent(2, 2, 2);
    box.kind = UP;
    ASK(cudaMemcpy3D(&box));
    MUST(cudaMemcpy2D(back, 4, box.dstPtr.ptr, box.dstPtr.pitch, 4, 6, DOWN));
    puts(back);
    box.extent.height = 3;
    ASK(cudaMemcpy3D(&box));
    MUST(cudaFree(box.dstPtr.ptr));
}

static void variables()
{
    static int ordinary;
    int value = 30, **kept, *address;
    size_t bytes;
    ASK(cudaMemcpyToSymbol(table, &value, sizeof value, 2 * sizeof value));
    MUST(cudaMallocHost(&kept, sizeof *kept));
    LAUNCH(use_variables<<<1, 1>>>(kept));
    ASK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    SHOW(value);
    ASK(cudaGetSymbolAddress((void **)&address, counter));
    SHOW(address == *kept);
    describe(address);
    ASK(cudaMemset(address, 1, 1));
    ASK(cudaMemcpy(&value, address, sizeof value, DOWN));
    SHOW(value);
    ASK(cudaFree(address));
    ASK(cudaGetSymbolSize(&bytes, table));
    SHOW(bytes);
    ASK(cudaMemcpyToSymbol(table, &value, 4, 13));
    ASK(cudaMemcpyToSymbol(table, &value, 4, 0, DOWN));
    ASK(cudaMemcpyFromSymbol(&value, table, 4, 0, UP));
    ASK(cudaMemcpyToSymbol(ordinary, &value, 4));
    ASK(cudaMemcpyToSymbol("table", &value, 4));
    ASK(cudaGetSymbolAddress((void **)&address, ordinary));
}

static int launch_within_arguments()
{
    step<<<1, 1>>>(cell, 1);
    return 2;
}

static void launches()
{
    long long *sum;
    int digit = 4, blocks, threads;
    void *arguments[] = {&cell, &digit};
    MUST(cudaMallocManaged(&sum, sizeof *sum));
    LAUNCH(add_up<<<1, 1>>>(sum, 1, mixed{20, 300}, 4000, make_float4(0, 0, 0, 50000)));
    MUST(cudaDeviceSynchronize());
    SHOW(*sum);
    LAUNCH(step<<<1, 1>>>(cell, launch_within_arguments()));
    ASK(cudaLaunchKernel(step, 1, 1, arguments));
    ASK(cudaLaunchCooperativeKernel(step, 1, 1, arguments));
    cudaLaunchConfig_t config = {};
    config.gridDim = config.blockDim = dim3(1);
    ASK(cudaLaunchKernelEx(&config, step, cell, 5.5));
    SHOW(take_cell());
    ASK(cudaLaunchCooperativeKernel(step, 1 << 20, 1, arguments));
    ASK(cudaLaunchKernel((void *)take_cell, 1, 1, arguments));
    ASK(cudaLaunchKernel((void *)NULL, 1, 1, arguments));
    LAUNCH(step<<<0, 1>>>(cell, 1));
    LAUNCH(step<<<1, 0>>>(cell, 1));
    LAUNCH(step<<<1, 1025>>>(cell, 1));
    LAUNCH(step<<<1, dim3(32, 32, 2)>>>(cell, 1));
    LAUNCH(step<<<dim3(1, 65536), 1>>>(cell, 1));
    LAUNCH(use_shared<<<1, 65, 4>>>(cell, 0));
    LAUNCH(use_shared<<<1, 1, 48 << 10>>>(cell, 0));
    SHOW(take_cell());

    cudaFuncAttributes is;
    ASK(cudaFuncGetAttributes(&is, use_shared));
    SHOW(is.maxThreadsPerBlock);
    SHOW(is.sharedSizeBytes);
    SHOW(is.maxDynamicSharedSizeBytes);
    SHOW(is.preferredShmemCarveout);
    ASK(cudaFuncGetAttributes(&is, take_cell));
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, 64, 60000));
    SHOW(blocks);
    ASK(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    ASK(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, 64, 60000));
    SHOW(blocks > 0);
    LAUNCH(use_shared<<<1, 1, 60000>>>(cell, 14999));
    SHOW(take_cell());
    ASK(cudaFuncSetCacheConfig(step, cudaFuncCachePreferL1));
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, step, 0, 0));
    ASK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, use_shared));
    SHOW(blocks > 0 ? threads : 0);
    ASK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, step, 0, 256));
    SHOW(threads);
}

// Holds a stream until the host opens it.
static void hold(void *is_open)
{
    while (!__atomic_load_n((int *)is_open, __ATOMIC_ACQUIRE))
        usleep(100);
}

static void note_status(cudaStream_t, cudaError_t status, void *noted)
{
    *(int *)noted = 100 + status;
}

static void streams()
{
    cudaStream_t blocking, apart;
    cudaEvent_t start, stop, untimed;
    int is_open = 0, noted = 0, priority;
    unsigned flags;
    float milliseconds = -1;
    ASK(cudaStreamCreateWithFlags(&apart, 2));
    ASK(cudaStreamCreate(&blocking));
    ASK(cudaStreamCreateWithPriority(&apart, cudaStreamNonBlocking, 9));
    MUST(cudaStreamGetFlags(apart, &flags) || cudaStreamGetPriority(apart, &priority));
    SHOW(flags * 10 + priority);
    ASK(cudaEventCreateWithFlags(&start, 64));
    MUST(cudaEventCreate(&start) || cudaEventCreate(&stop));
    ASK(cudaEventCreate(&untimed, cudaEventDisableTiming));
    ASK(cudaEventQuery(start));
    ASK(cudaEventElapsedTime(&milliseconds, start, stop));

    ASK(cudaEventRecord(start, blocking));
    ASK(cudaLaunchHostFunc(blocking, hold, &is_open));
    step<<<1, 1, 0, blocking>>>(cell, 1);
    step<<<1, 1, 0, cudaStreamLegacy>>>(cell, 2);
    step<<<1, 1, 0, cudaStreamPerThread>>>(cell, 3);
    ASK(cudaEventRecord(stop, cudaStreamPerThread));
    ASK(cudaStreamQuery(blocking));
    ASK(cudaStreamQuery(cudaStreamLegacy));
    ASK(cudaStreamQuery(apart));
    ASK(cudaEventQuery(stop));
    ASK(cudaEventElapsedTime(&milliseconds, start, stop));
    ASK(cudaStreamWaitEvent(apart, stop));
    step<<<1, 1, 0, apart>>>(cell, 4);
    ASK(cudaStreamAddCallback(apart, note_status, &noted, 0));
    ASK(cudaEventRecord(untimed, apart));
    __atomic_store_n(&is_open, 1, __ATOMIC_RELEASE);
    ASK(cudaEventSynchronize(untimed));
    SHOW(noted);
    SHOW(take_cell());
    ASK(cudaEventElapsedTime(&milliseconds, start, stop));
    SHOW(milliseconds >= 0);
    ASK(cudaEventElapsedTime(&milliseconds, start, untimed));
    ASK(cudaEventElapsedTime(NULL, start, stop));
    ASK(cudaEventRecord(NULL));
    ASK(cudaEventDestroy(NULL));
    ASK(cudaStreamDestroy(NULL));
    ASK(cudaLaunchHostFunc(apart, NULL, NULL));
    ASK(cudaStreamDestroy(blocking));
    ASK(cudaEventDestroy(start));

    char *pooled;
    cudaMemPool_t pool;
    unsigned long long used;
    ASK(cudaMallocAsync(&pooled, 1024, apart));
    ASK(cudaDeviceGetDefaultMemPool(&pool, 0));
    ASK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    SHOW(used);
    ASK(cudaMemsetAsync(pooled, 2, 1024, apart));
    ASK(cudaMemcpyAsync(cell, pooled + 1000, 1, cudaMemcpyDeviceToDevice, apart));
    ASK(cudaFreeAsync(pooled, apart));
    SHOW(take_cell());
    ASK(cudaMemPoolDestroy(pool));
}

// Whether stream 0 waits for another stream, and can be captured.
static void stream_zero()
{
    cudaStream_t other;
    cudaGraph_t graph;
    size_t count = 0;
    int is_open = 0;
    MUST(cudaStreamCreate(&other) || cudaLaunchHostFunc(other, hold, &is_open));
    step<<<1, 1>>>(cell, 1);
    for (int tries = 0; tries < 200 && cudaStreamQuery(0); tries++)
        usleep(1000);
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    ASK(cudaStreamSynchronize(0));
#endif
    ASK(cudaStreamQuery(0));
    __atomic_store_n(&is_open, 1, __ATOMIC_RELEASE);
    SHOW(take_cell());
    ASK(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    step<<<1, 1>>>(cell, 1);
    cudaMemsetAsync(cell, 0, 4);
    if (!cudaStreamEndCapture(0, &graph))
        cudaGraphGetNodes(graph, NULL, &count);
    SHOW(count);
    cudaGetLastError();
}

static void count_call(void *count)
{
    ++*(int *)count;
}

static cudaGraph_t capture_steps(cudaStream_t stream, int digit)
{
    cudaStream_t branch;
    cudaEvent_t event;
    cudaGraph_t graph;
    MUST(cudaStreamCreate(&branch) || cudaEventCreate(&event));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    step<<<1, 1, 0, stream>>>(cell, digit);
    MUST(cudaEventRecord(event, stream) || cudaStreamWaitEvent(branch, event));
    step<<<1, 1, 0, branch>>>(cell, digit + 1);
    MUST(cudaEventRecord(event, branch) || cudaStreamWaitEvent(stream, event));
    ASK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static void graphs()
{
    cudaStream_t stream;
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo outcome;
    cudaStreamCaptureStatus status;
    cudaGraphNode_t nodes[4];
    cudaGraphNodeType type;
    size_t count = 4;
    int calls = 0, digit = 9, *result, *extra;
    MUST(cudaStreamCreate(&stream) || cudaMallocHost(&result, sizeof *result));
    cudaGraph_t steps = capture_steps(stream, 1), graph;
    SHOW(take_cell());
    ASK(cudaGraphGetNodes(steps, nodes, &count));
    SHOW(count);
    ASK(cudaGraphInstantiate(&executable, steps, NULL, NULL, 0));
    MUST(cudaGraphLaunch(executable, stream) || cudaGraphLaunch(executable, 0));
    ASK(cudaGraphExecUpdate(executable, capture_steps(stream, 5), &outcome));
    MUST(cudaGraphLaunch(executable, stream));
    SHOW(take_cell());
    cudaKernelNodeParams kernel;
    ASK(cudaGraphKernelNodeGetParams(nodes[1], &kernel));
    SHOW(kernel.func == (void *)step ? *(int *)kernel.kernelParams[1] : 0);
    void *arguments[] = {&cell, &digit};
    kernel.kernelParams = arguments;
    ASK(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &kernel));
    MUST(cudaGraphLaunch(executable, stream));
    SHOW(take_cell());

    const cudaMemsetParams fill = {cell, 0, 300, 4, 1, 1};
    const cudaHostNodeParams host = {count_call, &calls};
    ASK(cudaGraphCreate(&graph, 0));
    ASK(cudaGraphAddMemsetNode(&nodes[0], graph, NULL, 0, &fill));
    ASK(cudaGraphAddChildGraphNode(&nodes[1], graph, &nodes[0], 1, steps));
    ASK(cudaGraphAddMemcpyNode1D(&nodes[2], graph, &nodes[1], 1, result, cell, 4, DOWN));
    ASK(cudaGraphAddHostNode(&nodes[3], graph, &nodes[2], 1, &host));
    ASK(cudaGraphNodeGetType(nodes[1], &type));
    SHOW(type);
    ASK(cudaGraphGetRootNodes(graph, NULL, &count));
    SHOW(count);
    ASK(cudaGraphExecUpdate(executable, graph, &outcome));
    SHOW(outcome.result);
    ASK(cudaGraphExecDestroy(executable));
    ASK(cudaGraphInstantiate(&executable, graph));
    ASK(cudaGraphDestroy(graph));
    MUST(cudaGraphLaunch(executable, stream) || cudaStreamSynchronize(stream));
    SHOW(*result * 10 + calls);

    ASK(cudaStreamEndCapture(stream, &graph));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASK(cudaStreamIsCapturing(stream, &status));
    SHOW(status);
    ASK(cudaMalloc(&extra, 4));
    LAUNCH(step<<<1, 1, 0, stream>>>(cell, 1));
    ASK(cudaStreamEndCapture(stream, &graph));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASK(cudaMemcpyAsync(result, cell, 4, DOWN, cudaStreamLegacy));
    ASK(cudaStreamEndCapture(stream, &graph));
}

static void reset()
{
    int values[4];
    ASK(cudaDeviceReset());
    ASK(cudaFree(cell));
    use_variables<<<1, 1>>>(NULL);
    MUST(cudaMemcpyFromSymbol(values, counter, sizeof *values));
    SHOW(values[0]);
    MUST(cudaDeviceReset() || cudaMemcpyFromSymbol(values, zeros, sizeof values));
    SHOW(values[1]);

    fflush(stdout);
    if (fork() == 0)
        _exit(cudaMalloc(&cell, 4));
    wait(values);
    SHOW(WEXITSTATUS(values[0]));
}

static void fault(int *address)
{
    cudaDeviceProp device;
    cudaStream_t stream;
    int value;
    go_wrong<<<1, 1>>>(address);
    ASK(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());
    ASK(cudaMemcpy(&value, cell, 4, DOWN));
    ASK(cudaMalloc(&address, 4));
    ASK(cudaFree(cell));
    ASK(cudaStreamCreate(&stream));
    LAUNCH(step<<<1, 1>>>(cell, 1));
    ASK(cudaGetDevice(&value));
    ASK(cudaGetDeviceProperties(&device, 0));
    ASK(cudaSetDevice(0));
    ASK(cudaDeviceReset());
}

int main(int count, char **arguments)
{
    const char *part = count > 1 ? arguments[1] : "";
    setvbuf(stdout, NULL, _IOLBF, 0);
    MUST(cudaMalloc(&cell, sizeof *cell) || cudaMemset(cell, 0, sizeof *cell));
    if (!strcmp(part, "address") || !strcmp(part, "assertion")) {
        fault(strcmp(part, "address") ? NULL : (int *)16);
        return 0;
    }
    step<<<1, 1>>>(cell, 0); // loading a kernel may wait for the device, so it precedes any hold
    const bool may_hold = strcmp(part, "unheld");
    if (may_hold)
        stream_zero();
    if (!strcmp(part, "zero"))
        return 0;
    errors(), devices(), memory(), copies(), variables(), launches();
    if (may_hold)
        streams();
    graphs(), reset();
    return 0;
}
