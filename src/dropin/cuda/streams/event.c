/* Events, and the waits of streams for them. */
#include "dropin/cuda/streams/stream.h"

CUresult wc_cu_event_create(CUevent *handle, unsigned flags)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle && flags < 2 * CU_EVENT_INTERPROCESS);
    CU_REQUIRE(!(flags & CU_EVENT_INTERPROCESS) || (flags & CU_EVENT_DISABLE_TIMING));
    struct wc_api_event *event;
    CU_CALL(wc_event_create(context, &event));
    event->keeps_no_time = flags & CU_EVENT_DISABLE_TIMING;
    return CU_GIVE(handle, event->object.handle);
}

CUresult wc_cu_event_destroy_v2(CUevent handle)
{
    CU_FIND(event, event, handle);
    wc_event_destroy(event);
    return wc_fault;
}
WC_SAME_AS(wc_cu_event_destroy, wc_cu_event_destroy_v2);

CUresult wc_cu_event_record_with_flags(CUevent handle, CUstream stream_handle, unsigned flags)
{
    CU_FIND(event, event, handle);
    CU_STREAM(stream, stream_handle);
    CU_REQUIRE(flags <= CU_EVENT_RECORD_EXTERNAL);
    CU_REQUIRE_ELSE(event->object.context == stream->object.context, CUDA_ERROR_INVALID_HANDLE);
    CU_REQUIRE_ELSE(stream->capture || !flags, CUDA_ERROR_ILLEGAL_STATE);
    if (stream->capture && !flags)
        return wc_result_of(wc_capture_record(stream, event));
    return wc_result_of(wc_submit(stream, &(struct wc_work){WC_WORK_RECORD, .event = handle}));
}

CUresult wc_cu_event_record(CUevent handle, CUstream stream)
{
    return wc_cu_event_record_with_flags(handle, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult wc_cu_stream_wait_event(CUstream stream_handle, CUevent handle, unsigned flags)
{
    CU_STREAM(stream, stream_handle);
    CU_FIND(event, event, handle);
    CU_REQUIRE(flags <= CU_EVENT_WAIT_EXTERNAL);
    CU_REQUIRE_ELSE(stream->capture || !flags, CUDA_ERROR_ILLEGAL_STATE);
    if ((stream->capture || event->capture_id) && !flags)
        return wc_result_of(wc_capture_wait(stream, event));
    return wc_result_of(wc_submit(stream, &(struct wc_work){WC_WORK_WAIT, .event = handle}));
}

static CUresult wait(CUevent handle, warpc_status (*how)(warpc_event))
{
    CU_FIND(event, event, handle);
    CU_CALL(wc_refuse_captured_event(event));
    CU_CALL(wc_refuse_unsafe_call());
    warpc_event awaited = event->event;
    CUcontext context = event->object.context->object.handle;
    return wc_end_wait(WC_UNLOCKED(how(awaited)), context);
}

CUresult wc_cu_event_query(CUevent handle)
{
    return wait(handle, warpc_event_query);
}

CUresult wc_cu_event_synchronize(CUevent handle)
{
    return wait(handle, warpc_event_sync);
}

static CUresult find_timed(CUevent handle, const struct wc_api_event **timed)
{
    CU_FIND(event, event, handle);
    CU_CALL(wc_refuse_captured_event(event));
    CU_REQUIRE_ELSE(event->was_recorded && !event->keeps_no_time, CUDA_ERROR_INVALID_HANDLE);
    return CU_GIVE(timed, event);
}

CUresult wc_cu_event_elapsed_time_v2(float *milliseconds, CUevent start_handle, CUevent stop_handle)
{
    const struct wc_api_event *start, *stop;
    double elapsed;
    CU_REQUIRE_ELSE(milliseconds, CUDA_ERROR_INVALID_HANDLE);
    CU_TRY(find_timed(start_handle, &start));
    CU_TRY(find_timed(stop_handle, &stop));
    CU_REQUIRE_ELSE(start->object.context == stop->object.context, CUDA_ERROR_INVALID_HANDLE);
    CU_CALL(warpc_event_query(start->event));
    CU_CALL(warpc_event_query(stop->event));
    CU_CALL(warpc_event_elapsed(start->event, stop->event, &elapsed));
    return CU_GIVE(milliseconds, (float)elapsed);
}
WC_SAME_AS(wc_cu_event_elapsed_time, wc_cu_event_elapsed_time_v2);
