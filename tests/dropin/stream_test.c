/* Streams, events and host functions. A gate holds up a stream, so that order is put to the test.
 */
#include "fixture.h"

#include <pthread.h>

static atomic_bool is_open;

/* The first launch may wait for the device, so it comes before any gate. */
static CUdeviceptr start_with_digit(void)
{
    start();
    CUdeviceptr data = zeros(2);
    OK(append(data, 1, NULL));
    OK(cuCtxSynchronize());
    return data;
}

static void blocking_streams_take_turns_with_the_legacy_one(void)
{
    CUdeviceptr data = start_with_digit();
    CUstream first = new_stream(0), second = new_stream(0);
    OK(cuLaunchHostFunc(first, wait_for_gate, &is_open));
    OK(append(data, 2, first));
    OK(append(data, 3, NULL));
    OK(append(data, 4, second));
    OK(cuStreamDestroy(second));
    OK(append(data, 5, CU_STREAM_LEGACY));
    OK(append(data, 6, CU_STREAM_PER_THREAD));
    FAILS(NOT_READY, cuStreamQuery(CU_STREAM_PER_THREAD));
    is_open = true;
    EQUAL(word_at(data, 0), 123456);
}

static void a_non_blocking_stream_holds_up_no_other(void)
{
    CUdeviceptr data = start_with_digit();
    CUstream held = new_stream(CU_STREAM_NON_BLOCKING),
             waiting = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent event = new_event(0);
    OK(cuLaunchHostFunc(held, wait_for_gate, &is_open));
    OK(append(data, 3, held));
    OK(cuEventRecord(event, held));
    OK(cuStreamWaitEvent(waiting, event, 0));
    OK(append(data, 4, waiting));
    OK(append(data, 2, NULL));
    EQUAL(word_at(data, 0), 12);
    FAILS(NOT_READY, cuEventQuery(event));
    is_open = true;
    OK(cuStreamSynchronize(waiting));
    EQUAL(word_at(data, 0), 1234);
}

static void a_free_in_stream_order_does_not_wait(void)
{
    CUdeviceptr scratch, data = start_with_digit();
    CUstream stream = new_stream(0);
    OK(cuMemAllocAsync(&scratch, 4, stream));
    OK(cuLaunchHostFunc(stream, wait_for_gate, &is_open));
    OK(cuMemcpyDtoDAsync(scratch, data, 4, stream));
    OK(append(scratch, 2, stream));
    OK(cuMemcpyDtoDAsync(data, scratch, 4, stream));
    OK(cuMemFreeAsync(scratch, stream));
    is_open = true;
    EQUAL(word_at(data, 0), 12);
}

static void copies_of_registered_memory_do_not_wait(void)
{
    CUdeviceptr data = start_with_digit();
    CUstream stream = new_stream(0);
    unsigned *host = aligned_alloc(4096, 4096);
    OK(cuMemHostRegister(host, 4096, 0));
    OK(cuLaunchHostFunc(stream, wait_for_gate, &is_open));
    OK(cuMemcpyHtoDAsync(data, host, 4, stream));
    OK(append(data, 2, stream));
    OK(cuMemcpyDtoHAsync(host, data, 4, stream));
    *host = 7;
    is_open = true;
    OK(cuStreamSynchronize(stream));
    EQUAL(*host, 72);
}

static void a_context_records_and_awaits_all_its_streams(void)
{
    CUdeviceptr data = start_with_digit();
    CUcontext context = start();
    CUstream held = new_stream(CU_STREAM_NON_BLOCKING), later = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent event = new_event(0);
    OK(cuLaunchHostFunc(held, wait_for_gate, &is_open));
    OK(append(data, 2, held));
    OK(cuCtxRecordEvent(context, event));
    OK(cuCtxWaitEvent(context, event));
    OK(append(data, 3, later));
    FAILS(NOT_READY, cuEventQuery(event));
    is_open = true;
    OK(cuStreamSynchronize(later));
    EQUAL(word_at(data, 0), 123);
}

static void events_time_what_has_finished(void)
{
    start();
    CUevent first = new_event(0), last = new_event(0), untimed = new_event(CU_EVENT_DISABLE_TIMING);
    float milliseconds = 0;
    FAILS(INVALID_VALUE, cuEventCreate(&(CUevent){0}, CU_EVENT_INTERPROCESS));
    OK(cuEventQuery(first));
    FAILS(INVALID_HANDLE, cuEventElapsedTime(&milliseconds, first, last));
    OK(cuEventRecord(first, NULL));
    OK(cuEventSynchronize(first));
    OK(cuLaunchHostFunc(NULL, wait_for_gate, &is_open));
    OK(cuEventRecord(untimed, NULL));
    OK(cuEventRecord(last, NULL));
    FAILS(NOT_READY, cuEventElapsedTime(&milliseconds, first, last));
    usleep(5000);
    is_open = true;
    OK(cuEventSynchronize(last));
    OK(cuEventElapsedTime(&milliseconds, first, last));
    HOLDS(milliseconds > 4);
    FAILS(INVALID_HANDLE, cuEventElapsedTime(&milliseconds, first, untimed));
    FAILS(INVALID_HANDLE, cuEventRecord(NULL, NULL));
    OK(cuEventDestroy(first));
}

static void try_to_allocate(CUstream stream, CUresult status, void *result)
{
    HOLDS(stream && status == CUDA_SUCCESS);
    OK(cuGetErrorString(status, &(const char *){0}));
    *(CUresult *)result = cuMemAlloc(&(CUdeviceptr){0}, 4);
}

static void a_callback_may_not_call_the_driver(void)
{
    start();
    CUresult result = CUDA_SUCCESS;
    CUstream stream = new_stream(0);
    OK(cuStreamAddCallback(stream, try_to_allocate, &result, 0));
    OK(cuStreamSynchronize(stream));
    FAILS(NOT_PERMITTED, result);
    FAILS(INVALID_VALUE, cuLaunchHostFunc(stream, NULL, NULL));
}

static void streams_describe_themselves(void)
{
    CUcontext owner, context = start();
    CUstream stream;
    CUstreamAttrValue value;
    unsigned long long id = 0, legacy_id = 0;
    unsigned flags = 0;
    int priority = 0, greatest = 1;
    FAILS(INVALID_VALUE, cuStreamCreate(&stream, 2));
    OK(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -100));
    OK(cuCtxGetStreamPriorityRange(NULL, &greatest));
    OK(cuStreamGetPriority(stream, &priority));
    OK(cuStreamGetFlags(stream, &flags));
    OK(cuStreamGetCtx(stream, &owner));
    HOLDS(priority == greatest && flags == CU_STREAM_NON_BLOCKING && owner == context);
    OK(cuStreamGetId(stream, &id));
    OK(cuStreamGetId(NULL, &legacy_id));
    HOLDS(id != legacy_id);
    CUstream copy = new_stream(0);
    OK(cuStreamSetAttribute(stream, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY,
                            &(CUstreamAttrValue){.syncPolicy = CU_SYNC_POLICY_YIELD}));
    OK(cuStreamCopyAttributes(copy, stream));
    OK(cuStreamGetAttribute(copy, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
    EQUAL(value.syncPolicy, CU_SYNC_POLICY_YIELD);
    FAILS(INVALID_HANDLE, cuStreamDestroy(NULL));
}

static void *work_in_own_stream(void *context)
{
    OK(cuCtxSetCurrent(context));
    for (unsigned round = 0; round < 50; round++) {
        CUdeviceptr data = zeros(1);
        OK(append(data, round, CU_STREAM_PER_THREAD));
        OK(append(data, 7, CU_STREAM_PER_THREAD));
        EQUAL(word_at(data, 0), 10 * round + 7);
        OK(cuMemFree(data));
    }
    return NULL;
}

static void threads_share_a_context(void)
{
    CUcontext context = start();
    pthread_t threads[4];
    load("append");
    for (int i = 0; i < 4; i++)
        OK(pthread_create(&threads[i], NULL, work_in_own_stream, context));
    for (int i = 0; i < 4; i++)
        OK(pthread_join(threads[i], NULL));
}

MAIN(TEST(copies_of_registered_memory_do_not_wait), TEST(a_free_in_stream_order_does_not_wait),
     TEST(a_context_records_and_awaits_all_its_streams),
     TEST(blocking_streams_take_turns_with_the_legacy_one),
     TEST(a_non_blocking_stream_holds_up_no_other), TEST(events_time_what_has_finished),
     TEST(a_callback_may_not_call_the_driver), TEST(streams_describe_themselves),
     TEST(threads_share_a_context))
