/* Copies and runs work of any kind. */
#include "runtime/core/launch.h"
#include "runtime/work/graph.h"

warpc_status wc_allocation_work(size_t size_bytes, void *start, struct wc_work *work)
{
    WC_DEMAND(size_bytes, INVALID_VALUE, "a graph cannot allocate 0 bytes");
    *work = (struct wc_work){WC_WORK_ALLOCATE, .memory_bytes = size_bytes, .start_output = start};
    /* The memory of destroyed graphs must not pile up in a program that never frees otherwise. */
    return wc_home()->retired.count && wc_has_retired_enough() ? wc_drain() : WARPC_SUCCESS;
}

warpc_status wc_freeing_work(uintptr_t start, struct wc_work *work)
{
    struct wc_allocation *allocation = wc_allocation_of(start, 1);
    WC_DEMAND(allocation && allocation->start == start && allocation->origin == WC_ORIGIN_GRAPH,
              INVALID_VALUE, "a graph can free only what a graph allocates");
    allocation->node_count++;
    *work = (struct wc_work){WC_WORK_FREE, .memory = allocation};
    return WARPC_SUCCESS;
}

struct wc_work wc_work_clone(const struct wc_work *work)
{
    if (wc_names_memory(work))
        work->memory->node_count++;
    struct wc_work clone = *work;
    if (work->kind == WC_WORK_CHILD)
        clone.child = wc_graph_clone(work->child);
    if (work->kind == WC_WORK_KERNEL) {
        clone.kernel.launch.arguments =
            wc_duplicate(work->kernel.launch.arguments, work->kernel.argument_bytes);
        clone.kernel.parameters = NULL;
    }
    return clone;
}

void wc_work_clear(struct wc_work *work)
{
    if (work->kind == WC_WORK_CHILD && work->child->is_owned) {
        wc_object_destroy(work->child);
    } else if (work->kind == WC_WORK_KERNEL) {
        free(work->kernel.launch.arguments);
        free(work->kernel.parameters);
    } else if (wc_names_memory(work) && work->memory) {
        work->memory->node_count--;
        wc_destroy_if_unused(work->memory);
    }
    work->kind = WC_WORK_EMPTY;
}

warpc_status wc_check_work(const struct wc_work *work)
{
    WC_DEMAND(work->kind != WC_WORK_KERNEL || wc_object_exists(work->kernel.function),
              INVALID_HANDLE, "the kernel was unloaded");
    WC_DEMAND(work->kind != WC_WORK_COPY || wc_copy_is_accessible(&work->copy), INVALID_VALUE,
              "a copy's memory was freed");
    WC_DEMAND(work->kind != WC_WORK_FILL || wc_fill_is_accessible(&work->fill), INVALID_VALUE,
              "a fill's memory was freed");
    return WARPC_SUCCESS;
}

static warpc_status run_kernel(const struct wc_kernel_work *kernel, warpc_stream queue)
{
    struct wc_launch launch = kernel->launch;
    launch.stream = queue;
    return wc_run_launch(&launch);
}

struct queued_host_work {
    struct wc_host_work host;
    const struct wc_device *device;
};

static void call_host(void *data)
{
    const struct queued_host_work queued = *(struct queued_host_work *)data;
    free(data);
    wc_caller.is_in_callback = true;
    if (!queued.device->fault || queued.host.runs_after_fault)
        queued.host.function(queued.host.data);
    wc_caller.is_in_callback = false;
}

static warpc_status run_host(const struct wc_host_work *host, warpc_stream queue)
{
    const struct queued_host_work queued = {*host, wc_self.device};
    void *copy = wc_duplicate(&queued, sizeof queued);
    warpc_status status = warpc_stream_call(queue, call_host, copy);
    if (status)
        free(copy);
    return status;
}

static warpc_status run_event(const struct wc_work *work, warpc_stream queue)
{
    struct wc_api_event *event = wc_object_find(work->event, WC_KIND_event);
    WC_DEMAND(event, INVALID_HANDLE, "the event was destroyed");
    if (work->kind == WC_WORK_WAIT)
        return warpc_stream_wait(queue, event->event);
    event->was_recorded = true;
    event->capture_id = 0;
    return warpc_event_record(event->event, queue);
}

warpc_status wc_run_work(const struct wc_work *work, warpc_stream queue)
{
    WC_TRY(wc_check_work(work));
    switch (work->kind) {
    case WC_WORK_EMPTY:
        break;
    case WC_WORK_KERNEL:
        return run_kernel(&work->kernel, queue);
    case WC_WORK_COPY:
        return wc_run_copy(&work->copy, true, queue);
    case WC_WORK_FILL:
        return wc_run_fill(&work->fill, queue);
    case WC_WORK_HOST_CALL:
        return run_host(&work->host, queue);
    case WC_WORK_CHILD:
        return wc_run_graph(work->child, queue);
    case WC_WORK_RECORD:
    case WC_WORK_WAIT:
        return run_event(work, queue);
    case WC_WORK_ALLOCATE:
        work->memory->is_live = true;
        break;
    case WC_WORK_FREE:
        WC_DEMAND(work->memory->is_live, INVALID_VALUE,
                  "a graph frees memory that is not allocated");
        work->memory->is_live = false;
        break;
    }
    return WARPC_SUCCESS;
}
