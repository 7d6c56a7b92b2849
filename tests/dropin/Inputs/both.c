/* One program on <warpc.h> and on the driver API. Each uses the other's memory, streams and events,
 * and kernels of both append digits to one word, which thus spells their order. */
#include <cuda.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <warpc.h>

#define TRY(call) \
    if (call)     \
    exit(printf("%s failed: %s\n", #call, warpc_last_error()))

static CUfunction their_append;
static atomic_bool is_open;

WARPC_KERNEL void append(unsigned *word, unsigned digit)
{
    *word = 10 * *word + digit;
}

static void ours(unsigned *word, unsigned digit, void *stream)
{
    TRY(warpc_launch(append, WARPC_CONFIG(.grid = {1}, .block = {1}, .stream = stream), word,
                     digit));
}

static void theirs(unsigned *word, unsigned digit, void *stream)
{
    TRY(cuLaunchKernel(their_append, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&word, &digit}, NULL));
}

static void wait_for_gate(void *unused)
{
    (void)unused;
    while (!is_open)
        usleep(100);
}

static void take_turns(unsigned *word, void *first, void *second, void *event)
{
    unsigned result;
    TRY(cuMemsetD32((CUdeviceptr)word, 0, 1));
    ours(word, 0, NULL);
    theirs(word, 0, NULL);
    TRY(warpc_sync());
    is_open = false;
    TRY(warpc_stream_call(first, wait_for_gate, NULL));
    ours(word, 1, first);
    theirs(word, 2, first);
    TRY(warpc_event_record(event, first) || cuStreamWaitEvent(second, event, 0));
    ours(word, 3, second);
    theirs(word, 4, NULL);
    ours(word, 5, first);
    TRY(cuEventRecord(event, first) || warpc_stream_wait(second, event));
    theirs(word, 6, second);
    TRY(warpc_stream_query(second) != WARPC_NOT_READY);
    is_open = true;
    TRY(cuMemcpyDtoH(&result, (CUdeviceptr)word, sizeof result));
    printf("%u on %s\n", result, warpc_current_device()->kind);
}

int main(int argc, char **argv)
{
    CUcontext context;
    CUmodule module;
    CUdeviceptr their_word;
    CUstream their_stream;
    CUevent their_event;
    warpc_stream our_stream;
    warpc_event our_event;
    TRY(argc != 2 || cuInit(0));
    /* Before there is a context, the driver would not hear of this memory's end. */
    void *early = warpc_alloc(4);
    cuPointerGetAttribute(&(unsigned){0}, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)early);
    warpc_free(early);
    TRY(cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context));
    TRY(cuMemsetD32((CUdeviceptr)early, 0, 1) != CUDA_ERROR_INVALID_VALUE);
    TRY(cuModuleLoad(&module, argv[1]) || cuModuleGetFunction(&their_append, module, "append"));
    TRY(cuMemAlloc(&their_word, 4) || cuStreamCreate(&their_stream, 0) ||
        cuEventCreate(&their_event, 0));
    TRY(warpc_stream_create(&our_stream) || warpc_event_create(&our_event));
    unsigned *our_word = warpc_alloc(4), *pinned = warpc_alloc_pinned(4);

    take_turns(our_word, their_stream, our_stream, their_event);
    take_turns((unsigned *)their_word, our_stream, their_stream, our_event);

    TRY(cuMemsetD32((CUdeviceptr)our_word, 0, 2) != CUDA_ERROR_INVALID_VALUE);
    TRY(cuMemFree((CUdeviceptr)our_word) || cuMemFreeHost(pinned));
    TRY(cuStreamDestroy(our_stream) || cuEventDestroy(our_event));
    warpc_free((void *)their_word);
    warpc_stream_destroy(their_stream);
    warpc_event_destroy(their_event);
    TRY(cuMemFree(their_word) != CUDA_ERROR_INVALID_VALUE);
    TRY(*warpc_last_error());
    puts("each freed the other's");
    return fflush(stdout);
}
