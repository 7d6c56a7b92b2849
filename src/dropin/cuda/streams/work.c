/* Copies, runs and submits work of any type. */
#include "dropin/cuda/streams/work.h"

static void call_host(void *data)
{
    const CUDA_HOST_NODE_PARAMS host = *(CUDA_HOST_NODE_PARAMS *)data;
    free(data);
    wc_caller.is_in_callback = true;
    host.fn(host.userData);
    wc_caller.is_in_callback = false;
}

static CUresult run_host(const CUDA_HOST_NODE_PARAMS *host, warpc_stream queue)
{
    void *copy = wc_duplicate(host, sizeof *host);
    warpc_status status = warpc_stream_call(queue, call_host, copy);
    if (status)
        free(copy);
    return wc_result_of(status);
}

CUresult wc_host_work(const CUDA_HOST_NODE_PARAMS *host, struct wc_work *work)
{
    CU_REQUIRE(host && host->fn);
    *work = (struct wc_work){.type = CU_GRAPH_NODE_TYPE_HOST, .host = *host};
    return CUDA_SUCCESS;
}

static CUresult run_event(const struct wc_work *work, warpc_stream queue)
{
    CU_FIND(event, event, work->event);
    if (work->type == CU_GRAPH_NODE_TYPE_WAIT_EVENT)
        return wc_result_of(warpc_stream_wait(queue, event->event));
    event->was_recorded = true;
    event->capture_id = 0;
    return wc_result_of(warpc_event_record(event->event, queue));
}

CUresult wc_run_work(const struct wc_work *work, warpc_stream queue)
{
    struct wc_work checked; /* a graph's memory may have been freed since it was described */
    switch (work->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return wc_run_kernel(work, queue);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        CU_TRY(wc_copy_work(&work->copy, &checked));
        return wc_result_of(wc_run_copy(&work->copy, true, queue));
    case CU_GRAPH_NODE_TYPE_MEMSET:
        CU_TRY(wc_fill_work(&work->fill, &checked));
        return wc_result_of(wc_run_fill(&work->fill, queue));
    case CU_GRAPH_NODE_TYPE_HOST:
        return run_host(&work->host, queue);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        return run_event(work, queue);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        return wc_run_memory_node(work);
    case CU_GRAPH_NODE_TYPE_GRAPH:
        return wc_run_graph(work->child, queue);
    default:
        return CUDA_SUCCESS;
    }
}

static bool names_memory(const struct wc_work *work)
{
    return work->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || work->type == CU_GRAPH_NODE_TYPE_MEM_FREE;
}

struct wc_work wc_work_clone(const struct wc_work *work)
{
    struct wc_work clone = *work;
    if (work->type == CU_GRAPH_NODE_TYPE_GRAPH) {
        clone.child = wc_graph_clone(work->child);
    } else if (names_memory(work)) {
        wc_hold_graph_memory(work);
    } else if (work->type == CU_GRAPH_NODE_TYPE_KERNEL) {
        const size_t count = work->parameter_count;
        clone.arguments = wc_duplicate(work->arguments, work->argument_bytes);
        clone.kernel.kernelParams = wc_new(count * sizeof(void *));
        for (size_t i = 0; i < count; i++)
            clone.kernel.kernelParams[i] =
                clone.arguments + ((char *)work->kernel.kernelParams[i] - work->arguments);
    }
    return clone;
}

void wc_work_clear(struct wc_work *work)
{
    if (work->type == CU_GRAPH_NODE_TYPE_GRAPH)
        wc_object_destroy(work->child);
    if (work->type == CU_GRAPH_NODE_TYPE_KERNEL)
        free(work->kernel.kernelParams);
    if (names_memory(work))
        wc_drop_graph_memory(work);
    free(work->arguments);
    *work = (struct wc_work){.type = CU_GRAPH_NODE_TYPE_EMPTY};
}

static CUresult run_now(struct wc_cu_stream *stream, const struct wc_work *work)
{
    CU_TRY(wc_prepare_stream(stream));
    warpc_stream queue = stream->queue;
    if (work->type != CU_GRAPH_NODE_TYPE_MEMCPY)
        return wc_run_work(work, queue);
    const bool is_pinned = wc_copy_is_pinned(&work->copy);
    return WC_UNLOCKED(wc_run_copy(&work->copy, is_pinned, queue));
}

CUresult wc_submit(struct wc_cu_stream *stream, struct wc_work *work)
{
    if (stream->capture)
        return wc_capture_work(stream, work);
    CUresult result = run_now(stream, work);
    wc_work_clear(work);
    return result;
}
