/* Events, and the waits of streams for them. */
#include "dropin/cudart/call.h"

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *handle, unsigned flags)
{
    RT_ENTER;
    RT_REQUIRE(handle && flags < 2 * cudaEventInterprocess);
    RT_REQUIRE(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming));
    struct wc_api_event *event;
    RT_CALL(wc_event_create(wc_rt_context, &event));
    event->keeps_no_time = flags & cudaEventDisableTiming;
    *handle = event->object.handle;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t handle)
{
    RT_ENTER;
    RT_FIND(event, event, handle);
    wc_event_destroy(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream_handle, unsigned flags)
{
    RT_ENTER;
    RT_FIND(event, event, handle);
    RT_STREAM(stream, stream_handle);
    RT_REQUIRE(flags <= cudaEventRecordExternal);
    RT_REQUIRE_ELSE(stream->capture || !flags, cudaErrorIllegalState);
    if (stream->capture && !flags)
        return wc_rt_result(wc_capture_record(stream, event));
    return wc_rt_result(wc_submit(stream, &(struct wc_work){WC_WORK_RECORD, .event = handle}));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t handle, unsigned flags)
{
    RT_ENTER;
    RT_STREAM(stream, stream_handle);
    RT_FIND(event, event, handle);
    RT_REQUIRE(flags <= cudaEventWaitExternal);
    RT_REQUIRE_ELSE(stream->capture || !flags, cudaErrorIllegalState);
    if ((stream->capture || event->capture_id) && !flags)
        return wc_rt_result(wc_capture_wait(stream, event));
    return wc_rt_result(wc_submit(stream, &(struct wc_work){WC_WORK_WAIT, .event = handle}));
}

static cudaError_t wait_for(cudaEvent_t handle, warpc_status (*how)(warpc_event))
{
    RT_ENTER;
    RT_FIND(event, event, handle);
    RT_CALL(wc_refuse_captured_event(event));
    RT_CALL(wc_refuse_unsafe_call());
    warpc_event awaited = event->event;
    return wc_rt_end_wait(WC_WITHOUT_LOCK(how(awaited)));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return wait_for(event, warpc_event_query);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return wait_for(event, warpc_event_sync);
}

static cudaError_t check_timed(const struct wc_api_event *event)
{
    RT_CALL(wc_refuse_captured_event(event));
    RT_REQUIRE_ELSE(event->was_recorded && !event->keeps_no_time, cudaErrorInvalidResourceHandle);
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start_handle,
                                 cudaEvent_t stop_handle)
{
    RT_ENTER;
    RT_REQUIRE(milliseconds);
    RT_FIND(event, start, start_handle);
    RT_FIND(event, stop, stop_handle);
    RT_TRY(check_timed(start));
    RT_TRY(check_timed(stop));
    double elapsed;
    RT_CALL(warpc_event_query(start->event));
    RT_CALL(warpc_event_query(stop->event));
    RT_CALL(warpc_event_elapsed(start->event, stop->event, &elapsed));
    *milliseconds = (float)elapsed;
    return cudaSuccess;
}
