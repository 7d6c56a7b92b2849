/* Turns a graph into a driver's own, with the same edges. Each node's work is queued as usual, on a
 * stream that the driver captures and that is first told which of its nodes to follow. */
#include "runtime/core/profile.h"
#include "runtime/core/program.h"
#include "runtime/work/graph.h"

struct native_recorder {
    struct wc_context *context;
    const struct wc_graph_calls *calls;
    warpc_stream stream;
};

static bool takes_turns(const struct wc_launch *launch)
{
    return launch->is_cooperative || (launch->function->kernel.flags & WC_KERNEL_GRID_BARRIER);
}

/* The back end waits for a transfer of ordinary memory, and orders the launches that have a grid's
 * barrier among all streams. An event needs its record kept here. */
static bool can_be_native(const struct wc_work_graph *graph, struct wc_context *context)
{
    bool (*is_ordinary)(struct wc_context *, const void *) = context->backend->is_ordinary;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        const struct wc_work *work = &node->work;
        if (wc_check_work(work) || work->kind == WC_WORK_RECORD || work->kind == WC_WORK_WAIT ||
            (work->kind == WC_WORK_KERNEL && takes_turns(&work->kernel.launch)) ||
            (work->kind == WC_WORK_CHILD && !can_be_native(work->child, context)) ||
            (work->kind == WC_WORK_FILL && is_ordinary(context, (void *)work->fill.to)) ||
            (work->kind == WC_WORK_COPY && (is_ordinary(context, (void *)work->copy.to.base) ||
                                            is_ordinary(context, (void *)work->copy.from.base))))
            return false;
    }
    return true;
}

static void unite(struct wc_list *into, void *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!wc_list_has(into, nodes[i]))
            wc_list_add(into, nodes[i]);
}

static warpc_status record_graph(const struct native_recorder *recorder,
                                 const struct wc_work_graph *graph, struct wc_list *frontier);

/* These two change `frontier` from the driver's nodes that precede the work to those that end it.
 */
static warpc_status record_node(const struct native_recorder *recorder,
                                const struct wc_work_node *node, struct wc_list *frontier)
{
    const struct wc_work *work = &node->work;
    if (node->is_disabled || work->kind == WC_WORK_EMPTY || wc_names_memory(work))
        return WARPC_SUCCESS;
    if (work->kind == WC_WORK_CHILD)
        return record_graph(recorder, work->child, frontier);
    WC_TRY(recorder->calls->follow(recorder->context, recorder->stream, frontier->items,
                                   frontier->count));
    /* The usual wrapper of a host function serves for only one call. */
    WC_TRY(work->kind == WC_WORK_HOST_CALL
               ? warpc_stream_call(recorder->stream, work->host.function, work->host.data)
               : wc_run_work(work, recorder->stream));
    void **ends;
    size_t count;
    WC_TRY(recorder->calls->frontier(recorder->context, recorder->stream, &ends, &count));
    frontier->count = 0;
    unite(frontier, ends, count);
    return WARPC_SUCCESS;
}

static warpc_status record_graph(const struct native_recorder *recorder,
                                 const struct wc_work_graph *graph, struct wc_list *frontier)
{
    if (!graph->order.count)
        return WARPC_SUCCESS;
    struct wc_list *ends = wc_new(graph->order.count * sizeof *ends), exits = {0};
    warpc_status status = WARPC_SUCCESS;
    for (size_t i = 0; i < graph->order.count && !status; i++) {
        struct wc_work_node *node = graph->order.items[i];
        node->mark = i;
        if (!node->dependencies.count)
            unite(&ends[i], frontier->items, frontier->count);
        WC_EACH_ITEM(struct wc_work_node, earlier, node->dependencies)
            unite(&ends[i], ends[earlier->mark].items, ends[earlier->mark].count);
        status = record_node(recorder, node, &ends[i]);
        if (!node->dependents.count)
            unite(&exits, ends[i].items, ends[i].count);
    }
    for (size_t i = 0; i < graph->order.count; i++)
        wc_list_clear(&ends[i]);
    free(ends);
    wc_list_clear(frontier);
    *frontier = exits;
    return status;
}

/* The profile times each node, so it needs them launched one by one. */
void *wc_make_native_graph(const struct wc_work_graph *graph)
{
    struct wc_context *context;
    if (wc_profiling || wc_enter(&context) || !context->backend->graph_calls)
        return NULL;
    struct native_recorder recorder = {context, .calls = context->backend->graph_calls()};
    if (!recorder.calls || !can_be_native(graph, context) ||
        recorder.calls->begin(context, &recorder.stream))
        return NULL;
    struct wc_list exits = {0};
    const bool is_whole =
        !record_graph(&recorder, graph, &exits) &&
        !recorder.calls->follow(context, recorder.stream, exits.items, exits.count);
    wc_list_clear(&exits);
    void *native;
    if (recorder.calls->end(context, recorder.stream, &native))
        return NULL;
    if (!is_whole)
        recorder.calls->destroy(native);
    return is_whole ? native : NULL;
}
