/* Makes and launches executable graphs. */
#include "runtime/work/graph.h"

enum { LAUNCHES_BEFORE_NATIVE = 2 };

/* Sets `order` in the graph and its children. */
static warpc_status sort(struct wc_work_graph *graph)
{
    graph->order.count = 0;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        if (node->work.kind == WC_WORK_CHILD)
            WC_TRY(sort(node->work.child));
        node->mark = node->dependencies.count;
        if (!node->mark)
            wc_list_add(&graph->order, node);
    }
    for (size_t i = 0; i < graph->order.count; i++) {
        const struct wc_work_node *node = graph->order.items[i];
        WC_EACH_ITEM(struct wc_work_node, later, node->dependents)
            if (--later->mark == 0)
                wc_list_add(&graph->order, later);
    }
    WC_DEMAND(graph->order.count == graph->nodes.count, INVALID_VALUE, "the graph has a cycle");
    return WARPC_SUCCESS;
}

warpc_status wc_run_graph(const struct wc_work_graph *graph, warpc_stream queue)
{
    WC_EACH_ITEM(struct wc_work_node, node, graph->order)
        if (!node->is_disabled)
            WC_TRY(wc_run_work(&node->work, queue));
    return WARPC_SUCCESS;
}

static const struct wc_graph_calls *calls_of(const struct wc_executable *executable)
{
    return executable->home->device->backend->graph_calls();
}

/* Marking each native launch would slow it, so that is left until something must follow it. */
void wc_change_executable(struct wc_executable *executable)
{
    if (executable->unmarked_stream) {
        /* If the stream has gone, the default one follows its work. */
        const struct wc_api_stream *stream =
            wc_object_find(executable->unmarked_stream, WC_KIND_stream);
        if (warpc_event_record(executable->graph->finished, stream ? stream->queue : NULL))
            wc_record_error("cannot mark the end of a graph: %s", warpc_last_error());
    }
    if (executable->native)
        calls_of(executable)->destroy(executable->native);
    executable->native = executable->unmarked_stream = NULL;
    executable->launches_since_change = 0;
}

static void release(void *object)
{
    struct wc_executable *executable = object;
    wc_change_executable(executable);
    wc_object_destroy(executable->graph);
}

warpc_status wc_instantiate(struct wc_api_context *context, struct wc_work_graph *graph,
                            struct wc_executable **executable)
{
    WC_DEMAND(!graph->was_moved, NOT_SUPPORTED, "the graph was moved into another");
    WC_DEMAND(!graph->has_memory || !wc_object_exists(graph->executable), NOT_SUPPORTED,
              "a graph that allocates or frees has one executable graph at a time");
    *executable = WC_NEW(executable, context, release);
    (*executable)->graph = wc_graph_clone(graph);
    (*executable)->home = wc_home();
    graph->executable = (*executable)->object.handle;
    warpc_status status = sort((*executable)->graph);
    if (status || (status = warpc_event_create(&(*executable)->graph->finished))) {
        wc_object_destroy(*executable);
        return status;
    }
    (*executable)->native = wc_make_native_graph((*executable)->graph);
    (*executable)->launches_since_change = LAUNCHES_BEFORE_NATIVE + 1;
    (*executable)->checked_loss_count = wc_loss_count;
    return WARPC_SUCCESS;
}

static bool has_live_memory(const struct wc_work_graph *graph)
{
    if (!graph->has_memory)
        return false;
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes)
        if ((node->work.kind == WC_WORK_ALLOCATE && node->work.memory->is_live) ||
            (node->work.kind == WC_WORK_CHILD && has_live_memory(node->work.child)))
            return true;
    return false;
}

/* What running the nodes one by one would do on the host. */
static warpc_status account_for(const struct wc_work_graph *graph, bool checks)
{
    if (!checks && !graph->has_memory)
        return WARPC_SUCCESS;
    WC_EACH_ITEM(struct wc_work_node, node, graph->order) {
        if (node->work.kind == WC_WORK_CHILD)
            WC_TRY(account_for(node->work.child, checks));
        else if (wc_names_memory(&node->work))
            WC_TRY(wc_run_work(&node->work, NULL));
        else if (checks && !node->is_disabled)
            WC_TRY(wc_check_work(&node->work));
    }
    return WARPC_SUCCESS;
}

/* The driver itself keeps the launches of its graph from overlapping. */
static warpc_status launch_native(struct wc_executable *executable, struct wc_api_stream *stream)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    WC_TRY(account_for(executable->graph, executable->checked_loss_count != wc_loss_count));
    executable->checked_loss_count = wc_loss_count;
    if (executable->last_ran_nodes)
        WC_TRY(warpc_stream_wait(stream->queue, executable->graph->finished));
    WC_TRY(calls_of(executable)->launch(context, executable->native, stream->queue));
    executable->last_ran_nodes = false;
    executable->unmarked_stream = stream->object.handle;
    return WARPC_SUCCESS;
}

static warpc_status launch_nodes(struct wc_executable *executable, struct wc_api_stream *stream)
{
    WC_TRY(warpc_stream_wait(stream->queue, executable->graph->finished));
    executable->last_ran_nodes = true;
    wc_self.in_graph = true;
    warpc_status status = wc_run_graph(executable->graph, stream->queue);
    status = status ? status : warpc_event_record(executable->graph->finished, stream->queue);
    wc_self.in_graph = false;
    return status;
}

warpc_status wc_launch_graph(struct wc_executable *executable, struct wc_api_stream *stream)
{
    WC_TRY(wc_refuse_in_capture(stream));
    WC_DEMAND(executable->home == stream->object.context->home, INVALID_VALUE,
              "the graph is another device's");
    WC_DEMAND(executable->frees_on_launch || !has_live_memory(executable->graph), INVALID_VALUE,
              "memory from the graph's last launch has not been freed");
    WC_TRY(wc_prepare_stream(stream));
    if (executable->launches_since_change == LAUNCHES_BEFORE_NATIVE)
        executable->native = wc_make_native_graph(executable->graph);
    executable->launches_since_change +=
        executable->launches_since_change <= LAUNCHES_BEFORE_NATIVE;
    return (executable->native ? launch_native : launch_nodes)(executable, stream);
}

struct wc_work_node *wc_executable_node(const struct wc_executable *executable,
                                        const struct wc_work_node *node)
{
    struct wc_work_node *copy = wc_graph_find_clone(executable->graph, node->object.handle);
    if (copy || !node->graph->parent)
        return copy;
    copy = wc_executable_node(executable, node->graph->parent);
    return copy ? wc_graph_find_clone(copy->work.child, node->object.handle) : NULL;
}

static warpc_status find_switchable(const struct wc_executable *executable,
                                    const struct wc_work_node *node, struct wc_work_node **copy)
{
    *copy = wc_executable_node(executable, node);
    const enum wc_work_kind kind = *copy ? (*copy)->work.kind : WC_WORK_EMPTY;
    WC_DEMAND(kind == WC_WORK_KERNEL || kind == WC_WORK_COPY || kind == WC_WORK_FILL, INVALID_VALUE,
              "the graph has no such kernel, copy or fill");
    return WARPC_SUCCESS;
}

warpc_status wc_node_is_enabled(const struct wc_executable *executable,
                                const struct wc_work_node *node, unsigned *is_enabled)
{
    struct wc_work_node *copy;
    WC_TRY(find_switchable(executable, node, &copy));
    WC_DEMAND(is_enabled, INVALID_VALUE, "there is no place for the answer");
    *is_enabled = !copy->is_disabled;
    return WARPC_SUCCESS;
}

warpc_status wc_enable_node(struct wc_executable *executable, const struct wc_work_node *node,
                            bool is_enabled)
{
    struct wc_work_node *copy;
    WC_TRY(find_switchable(executable, node, &copy));
    wc_change_executable(executable);
    copy->is_disabled = !is_enabled;
    return WARPC_SUCCESS;
}
