/* User objects: counted references to something of the program's, which graphs can hold. */
#include "dropin/cuda/streams/work.h"

#include <limits.h>

struct wc_cu_user_object {
    struct wc_object object;
    CUDA_HOST_NODE_PARAMS destructor;
    unsigned long long program_count, graph_count;
};

/* An item of a graph's `user_objects`. */
struct hold {
    struct wc_cu_user_object *held;
    unsigned long long count;
};

/* Launches may still use it, so its destructor follows all the work that is queued. */
static CUresult destroy_if_unused(struct wc_cu_user_object *object)
{
    if (object->program_count || object->graph_count)
        return CUDA_SUCCESS;
    const struct wc_work call = {.type = CU_GRAPH_NODE_TYPE_HOST, .host = object->destructor};
    wc_object_destroy(object);
    return wc_run_work(&call, NULL);
}

static struct hold *find_hold(const struct wc_cu_graph *graph,
                              const struct wc_cu_user_object *object)
{
    WC_EACH_ITEM(struct hold, hold, graph->user_objects)
        if (hold->held == object)
            return hold;
    return NULL;
}

static void add_hold(struct wc_cu_graph *graph, struct wc_cu_user_object *object,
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

void wc_share_user_objects(struct wc_cu_graph *to, const struct wc_cu_graph *from)
{
    WC_EACH_ITEM(struct hold, hold, from->user_objects)
        add_hold(to, hold->held, hold->count);
}

void wc_drop_user_objects(struct wc_cu_graph *graph)
{
    WC_EACH_ITEM(struct hold, hold, graph->user_objects) {
        hold->held->graph_count -= hold->count;
        destroy_if_unused(hold->held);
        free(hold);
    }
    wc_list_clear(&graph->user_objects);
}

static bool is_count(unsigned count)
{
    return count > 0 && count <= INT_MAX;
}

CUresult wc_cu_graph_user_object_create(CUuserObject *handle, void *data, CUhostFn destructor,
                                        unsigned count, unsigned flags)
{
    CU_REQUIRE(handle && destructor && is_count(count));
    CU_REQUIRE(flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    struct wc_cu_user_object *object = WC_NEW(user_object, NULL, NULL);
    object->destructor = (CUDA_HOST_NODE_PARAMS){destructor, data};
    object->program_count = count;
    return CU_GIVE(handle, object->object.handle);
}

CUresult wc_cu_graph_user_object_retain(CUuserObject handle, unsigned count)
{
    CU_FIND(user_object, object, handle);
    CU_REQUIRE(is_count(count));
    object->program_count += count;
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_user_object_release(CUuserObject handle, unsigned count)
{
    CU_FIND(user_object, object, handle);
    CU_REQUIRE(is_count(count) && count <= object->program_count);
    object->program_count -= count;
    return destroy_if_unused(object);
}

CUresult wc_cu_graph_retain_user_object(CUgraph graph_handle, CUuserObject handle, unsigned count,
                                        unsigned flags)
{
    CU_FIND(graph, graph, graph_handle);
    CU_FIND(user_object, object, handle);
    CU_REQUIRE(is_count(count) && flags <= CU_GRAPH_USER_OBJECT_MOVE);
    const unsigned moved = flags ? count : 0;
    CU_REQUIRE(moved <= object->program_count);
    object->program_count -= moved;
    add_hold(graph, object, count);
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_release_user_object(CUgraph graph_handle, CUuserObject handle, unsigned count)
{
    CU_FIND(graph, graph, graph_handle);
    CU_FIND(user_object, object, handle);
    struct hold *hold = find_hold(graph, object);
    CU_REQUIRE(is_count(count) && hold && count <= hold->count);
    object->graph_count -= count;
    hold->count -= count;
    if (!hold->count) {
        wc_list_remove(&graph->user_objects, hold);
        free(hold);
    }
    return destroy_if_unused(object);
}
