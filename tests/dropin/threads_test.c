/* Sixteen threads launch, allocate and free at once, and many launches leave no memory behind. It
 * is also built with the drop-in's sources under each sanitizer. ROUNDS and LAUNCHES scale it. */
#include "fixture.h"

#include <malloc.h>
#include <pthread.h>

enum { THREADS = 16, WORDS = 64 };

static unsigned setting(const char *name, unsigned usual)
{
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : usual;
}

static void launch(CUfunction function, CUdeviceptr data, unsigned digit, CUstream stream)
{
    OK(cuLaunchKernel(function, 2, 1, 1, WORDS / 2, 1, 1, 0, stream, (void *[]){&data, &digit},
                      NULL));
}

/* Spells a number by way of two streams, an event, a graph and every kind of memory. */
static void spell(CUfunction function, unsigned round)
{
    CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent event = new_event(0);
    CUdeviceptr data, scratch;
    CUgraph graph;
    CUgraphExec executable;
    unsigned *host;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    OK(cuMemAlloc(&data, 4 * WORDS));
    launch(function, data, 2, stream);
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiate(&executable, graph, 0));
    OK(cuGraphDestroy(graph));

    OK(cuMemAllocHost((void **)&host, 4 * WORDS));
    OK(cuMemAllocAsync(&scratch, 4 * WORDS, CU_STREAM_PER_THREAD));
    OK(cuMemsetD32Async(scratch, round, WORDS, CU_STREAM_PER_THREAD));
    launch(function, scratch, 1, CU_STREAM_PER_THREAD);
    OK(cuMemcpyDtoDAsync(data, scratch, 4 * WORDS, CU_STREAM_PER_THREAD));
    OK(cuMemFreeAsync(scratch, CU_STREAM_PER_THREAD));
    OK(cuEventRecord(event, CU_STREAM_PER_THREAD));
    OK(cuStreamWaitEvent(stream, event, 0));
    OK(cuGraphLaunch(executable, stream));
    OK(cuMemcpyDtoHAsync(host, data, 4 * WORDS, stream));
    OK(cuStreamSynchronize(stream));
    EQUAL(host[WORDS - 1], 100 * round + 12);

    OK(cuGraphExecDestroy(executable));
    OK(cuMemFreeHost(host));
    OK(cuMemFree(data));
    OK(cuEventDestroy(event));
    OK(cuStreamDestroy(stream));
}

/* Without a context to share, the thread makes its own. */
static void *work(void *shared)
{
    CUcontext own = NULL;
    CUmodule module;
    CUfunction function;
    OK(shared ? cuCtxSetCurrent(shared) : cuCtxCreate(&own, NULL, 0, 0));
    OK(cuModuleLoad(&module, KERNELS));
    OK(cuModuleGetFunction(&function, module, "append"));
    for (unsigned round = setting("ROUNDS", 100); round && !has_failed; round--)
        spell(function, round);
    OK(cuModuleUnload(module));
    if (own)
        OK(cuCtxDestroy(own));
    return NULL;
}

static void threads_work_at_once(void)
{
    CUcontext primary = start();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        OK(pthread_create(&threads[i], NULL, work, i % 4 ? primary : NULL));
    for (int i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
    OK(cuDevicePrimaryCtxRelease(0));
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t heap_bytes(void)
{
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

static size_t heap_bytes_after(unsigned launches, CUfunction function)
{
    for (unsigned i = 0; i < launches && !has_failed; i++)
        OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    OK(cuCtxSynchronize());
    return heap_bytes();
}

static void launches_leak_nothing(void)
{
    enum { WARM_UP = 10000, SLACK_BYTES = 64 << 10 };
    const unsigned launches = setting("LAUNCHES", 1000000);
    CUmodule module;
    CUdeviceptr counter, steps;
    start();
    CUfunction function = load("count");
    OK(cuFuncGetModule(&module, function));
    OK(cuModuleGetGlobal(&counter, NULL, module, "counter"));
    OK(cuModuleGetGlobal(&steps, NULL, module, "steps"));
    OK(cuMemsetD32(steps, 1, 2));
    const size_t before = heap_bytes_after(WARM_UP, function);
    const size_t after = heap_bytes_after(launches, function);
    EQUAL(after > before + SLACK_BYTES ? after - before : 0, 0);
    EQUAL(word_at(counter, 0), 40 + WARM_UP + launches);
}

MAIN(TEST(threads_work_at_once), TEST(launches_leak_nothing))
