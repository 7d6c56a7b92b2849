/* Handles that are stale, wild or of another kind are errors, and never crash. */
#include "fixture.h"

#include <pthread.h>

static void refuse(void *handle)
{
    int number;
    FAILS(INVALID_CONTEXT, cuCtxSetCurrent(handle));
    FAILS(INVALID_CONTEXT, cuCtxDestroy(handle));
    FAILS(INVALID_HANDLE, cuModuleGetFunction(&(CUfunction){0}, handle, "append"));
    FAILS(INVALID_HANDLE, cuModuleUnload(handle));
    FAILS(INVALID_HANDLE, cuLibraryUnload(handle));
    FAILS(INVALID_HANDLE, cuLinkDestroy(handle));
    FAILS(INVALID_HANDLE, cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_NUM_REGS, handle));
    FAILS(INVALID_HANDLE, cuLaunchKernel(handle, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    FAILS(INVALID_HANDLE, cuStreamSynchronize(handle));
    FAILS(INVALID_HANDLE, cuStreamDestroy(handle));
    FAILS(INVALID_HANDLE, cuEventRecord(handle, NULL));
    FAILS(INVALID_VALUE, cuGraphDestroy(handle));
    FAILS(INVALID_VALUE, cuGraphDestroyNode(handle));
    FAILS(INVALID_VALUE, cuGraphLaunch(handle, NULL));
    FAILS(INVALID_VALUE, cuMemFree((CUdeviceptr)handle));
    FAILS(INVALID_VALUE, cuMemcpyDtoH(&number, (CUdeviceptr)handle, 4));
}

static void a_context_takes_its_objects_along(void)
{
    CUcontext context;
    start();
    OK(cuCtxCreate(&context, NULL, 0, 0));
    void *handles[] = {context,          new_stream(0),      new_event(0), load("append"),
                       (void *)zeros(1), (void *)0xdeadbeef, (void *)-1,   &context};
    OK(cuStreamBeginCapture(handles[1], CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuCtxDestroy(context));
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++)
        refuse(handles[i]);
}

static void a_handle_has_one_kind(void)
{
    start();
    CUmemoryPool pool;
    OK(cuDeviceGetDefaultMemPool(&pool, 0));
    refuse(pool);
}

static void a_graph_outlives_what_it_names(void)
{
    start();
    CUdeviceptr data = zeros(1);
    CUstream stream = new_stream(0);
    CUgraph graph;
    CUgraphExec executable;
    CUmodule module;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(append(data, 1, stream));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiate(&executable, graph, 0));
    OK(cuFuncGetModule(&module, load("append")));
    OK(cuModuleUnload(module));
    FAILS(INVALID_HANDLE, cuGraphLaunch(executable, stream));
}

static void *free_memory(void *data)
{
    OK(cuMemFree((CUdeviceptr)data));
    return NULL;
}

static unsigned long long buffer_id(CUdeviceptr data)
{
    unsigned long long id = 0;
    cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, data);
    return id;
}

static void asking_about_memory_that_is_being_freed_frees_nothing_else(void)
{
    static atomic_bool is_open;
    pthread_t thread;
    start();
    const CUdeviceptr old = zeros(1);
    const unsigned long long id = buffer_id(old);
    OK(cuLaunchHostFunc(NULL, wait_for_gate, &is_open));
    OK(pthread_create(&thread, NULL, free_memory, (void *)old));
    while (buffer_id(old) == id)
        usleep(100);
    is_open = true;
    OK(pthread_join(thread, NULL));
    const CUdeviceptr first = zeros(1);
    HOLDS(zeros(1) != first);
}

MAIN(TEST(asking_about_memory_that_is_being_freed_frees_nothing_else),
     TEST(a_context_takes_its_objects_along), TEST(a_handle_has_one_kind),
     TEST(a_graph_outlives_what_it_names))
