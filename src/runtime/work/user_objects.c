/* Counts the references of graphs and of the program to user objects. */
#include "runtime/work/graph.h"

/* An item of a graph's `user_objects`. */
struct hold {
    struct wc_user_object *held;
    unsigned long long count;
};

static warpc_status destroy_if_unused(struct wc_user_object *object)
{
    if (object->program_count || object->graph_count)
        return WARPC_SUCCESS;
    const struct wc_work call = {WC_WORK_HOST_CALL, .host = object->destructor};
    const warpc_status status = wc_run_work(&call, object->queue);
    warpc_stream_destroy(object->queue);
    wc_object_destroy(object);
    return status;
}

warpc_status wc_user_object_new(void (*destructor)(void *), void *data, unsigned count,
                                void **handle)
{
    warpc_stream queue;
    WC_TRY(warpc_stream_create(&queue));
    struct wc_user_object *object = WC_NEW(user_object, NULL, NULL);
    object->queue = queue;
    object->destructor = (struct wc_host_work){destructor, data, .runs_after_fault = true};
    object->program_count = count;
    *handle = object->object.handle;
    return WARPC_SUCCESS;
}

static struct hold *find_hold(const struct wc_work_graph *graph,
                              const struct wc_user_object *object)
{
    WC_EACH_ITEM(struct hold, hold, graph->user_objects)
        if (hold->held == object)
            return hold;
    return NULL;
}

void wc_hold_user_object(struct wc_work_graph *graph, struct wc_user_object *object,
                         unsigned long long count)
{
    struct hold *hold = find_hold(graph, object);
    if (!hold) {
        hold = wc_duplicate(&(struct hold){object, 0}, sizeof *hold);
        wc_list_add(&graph->user_objects, hold);
    }
    hold->count += count;
    object->graph_count += count;
}

void wc_share_user_objects(struct wc_work_graph *to, const struct wc_work_graph *from)
{
    WC_EACH_ITEM(struct hold, hold, from->user_objects)
        wc_hold_user_object(to, hold->held, hold->count);
}

void wc_drop_user_objects(struct wc_work_graph *graph)
{
    warpc_event finished = wc_graph_root(graph)->finished;
    WC_EACH_ITEM(struct hold, hold, graph->user_objects) {
        if (finished && warpc_stream_wait(hold->held->queue, finished)) {
            warpc_stream_destroy(hold->held->queue);
            hold->held->queue = NULL; /* which follows all work */
        }
        hold->held->graph_count -= hold->count;
        destroy_if_unused(hold->held);
        free(hold);
    }
    wc_list_clear(&graph->user_objects);
}

warpc_status wc_release_user_object(struct wc_work_graph *graph, struct wc_user_object *object,
                                    unsigned long long count)
{
    struct hold *hold = graph ? find_hold(graph, object) : NULL;
    WC_DEMAND(graph ? hold && count <= hold->count : count <= object->program_count, INVALID_VALUE,
              "more references are released than are held");
    *(hold ? &object->graph_count : &object->program_count) -= count;
    if (hold && !(hold->count -= count)) {
        wc_list_remove(&graph->user_objects, hold);
        free(hold);
    }
    return destroy_if_unused(object);
}
