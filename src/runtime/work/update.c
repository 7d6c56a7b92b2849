/* Changes the work of nodes: of one, or of all in an executable graph at once. What may change
 * there is what NVIDIA's driver allows, so that a program which runs here runs on a GPU too. */
#include "runtime/work/graph.h"

#include "runtime/core/launch.h"

static bool is_one_row(const struct wc_copy_work *copy)
{
    return copy->rows == 1 && copy->slices == 1;
}

static bool copy_fits(const struct wc_copy_work *old, const struct wc_copy_work *new)
{
    return old->to.memory == new->to.memory && old->from.memory == new->from.memory &&
           old->rows == new->rows && old->slices == new->slices &&
           (is_one_row(old) || old->row_bytes == new->row_bytes);
}

static bool fill_fits(const struct wc_fill_work *old, const struct wc_fill_work *new)
{
    return old->rows == new->rows &&
           (old->rows == 1 || (old->width == new->width && old->pitch_bytes == new->pitch_bytes &&
                               old->element_bytes == new->element_bytes));
}

/* Leaves children to the caller. */
static enum wc_graph_change compare_work(const struct wc_executable *executable,
                                         const struct wc_work *old, const struct wc_work *new)
{
    if (old->kind != new->kind)
        return WC_CHANGE_OF_KIND;
    if (old->kind == WC_WORK_KERNEL && old->kernel.context != new->kernel.context)
        return WC_CHANGE_OF_CONTEXT;
    if (old->kind == WC_WORK_KERNEL &&
        (old->kernel.launch.is_cooperative != new->kernel.launch.is_cooperative ||
         (executable->uses_priorities && old->kernel.priority != new->kernel.priority)))
        return WC_CHANGE_OF_LAUNCH;
    if ((old->kind == WC_WORK_COPY && !copy_fits(&old->copy, &new->copy)) ||
        (old->kind == WC_WORK_FILL && !fill_fits(&old->fill, &new->fill)))
        return WC_CHANGE_OF_TRANSFER;
    return wc_names_memory(old) && old->memory != new->memory ? WC_CHANGE_OF_ALLOCATION
                                                              : WC_CHANGE_ALLOWED;
}

/* Pairing. Exits, the nodes that have no dependents, are paired in the order in which they became
 * such. The dependencies of two paired nodes are paired in the order of their edges. */

static struct wc_work_node *twin_of(const struct wc_work_node *node)
{
    return (struct wc_work_node *)node->mark;
}

/* Adds a newly paired node of the new graph to `pending`. Fails if either has another twin. */
static bool pair(struct wc_work_node *old, struct wc_work_node *new, struct wc_list *pending)
{
    if (old->mark || new->mark)
        return twin_of(new) == old;
    old->mark = (size_t)new;
    new->mark = (size_t)old;
    wc_list_add(pending, new);
    return true;
}

static int compare_exit_times(const void *left, const void *right)
{
    const struct wc_work_node *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->exit_time > b->exit_time) - (a->exit_time < b->exit_time);
}

/* Also unpairs every node. */
static struct wc_list list_exits(const struct wc_work_graph *graph)
{
    struct wc_list exits = {0};
    WC_EACH_ITEM(struct wc_work_node, node, graph->nodes) {
        node->mark = 0;
        if (!node->dependents.count)
            wc_list_add(&exits, node);
    }
    if (exits.count)
        qsort(exits.items, exits.count, sizeof *exits.items, compare_exit_times);
    return exits;
}

static struct wc_graph_difference differ(enum wc_graph_change change,
                                         const struct wc_work_node *node,
                                         const struct wc_work_node *dependency)
{
    return (struct wc_graph_difference){change, change && node ? node->object.handle : NULL,
                                        dependency ? dependency->object.handle : NULL};
}

static struct wc_graph_difference pair_graphs(const struct wc_executable *executable,
                                              const struct wc_work_graph *old,
                                              const struct wc_work_graph *new);

static struct wc_graph_difference compare_with_twin(const struct wc_executable *executable,
                                                    const struct wc_work_node *node,
                                                    struct wc_list *pending)
{
    const struct wc_work_node *twin = twin_of(node);
    if (twin->dependencies.count != node->dependencies.count)
        return differ(WC_CHANGE_OF_SHAPE, node, NULL);
    for (size_t i = 0; i < node->dependencies.count; i++)
        if (!pair(twin->dependencies.items[i], node->dependencies.items[i], pending))
            return differ(WC_CHANGE_OF_SHAPE, node, node->dependencies.items[i]);
    if (twin->work.kind == WC_WORK_CHILD && node->work.kind == WC_WORK_CHILD)
        return pair_graphs(executable, twin->work.child, node->work.child);
    return differ(compare_work(executable, &twin->work, &node->work), node, NULL);
}

static struct wc_graph_difference pair_graphs(const struct wc_executable *executable,
                                              const struct wc_work_graph *old,
                                              const struct wc_work_graph *new)
{
    if (old->nodes.count != new->nodes.count)
        return differ(WC_CHANGE_OF_SHAPE, NULL, NULL);
    struct wc_list old_exits = list_exits(old), new_exits = list_exits(new), pending = {0};
    struct wc_graph_difference found = {0};
    for (size_t i = 0; i < new_exits.count && !found.change; i++)
        if (i == old_exits.count || !pair(old_exits.items[i], new_exits.items[i], &pending))
            found = differ(WC_CHANGE_OF_SHAPE, new_exits.items[i], NULL);
    while (pending.count && !found.change)
        found = compare_with_twin(executable, pending.items[--pending.count], &pending);
    /* No exit follows the nodes of a cycle. */
    WC_EACH_ITEM(struct wc_work_node, node, new->nodes)
        if (!found.change && !twin_of(node))
            found = differ(WC_CHANGE_OF_SHAPE, node, NULL);
    wc_list_clear(&old_exits);
    wc_list_clear(&new_exits);
    wc_list_clear(&pending);
    return found;
}

/* The graphs have been paired. */
static void take_work(struct wc_work_graph *old, const struct wc_work_graph *new)
{
    WC_EACH_ITEM(struct wc_work_node, node, new->nodes) {
        struct wc_work *work = &twin_of(node)->work;
        if (work->kind == WC_WORK_CHILD) {
            take_work(work->child, node->work.child);
        } else {
            wc_work_clear(work);
            *work = wc_work_clone(&node->work);
        }
    }
    wc_drop_user_objects(old);
    wc_share_user_objects(old, new);
}

struct wc_graph_difference wc_update_executable(struct wc_executable *executable,
                                                const struct wc_work_graph *graph)
{
    const struct wc_graph_difference found = pair_graphs(executable, executable->graph, graph);
    if (!found.change) {
        wc_change_executable(executable);
        take_work(executable->graph, graph);
    }
    return found;
}

/* One node */

static warpc_status check_for_executable(const struct wc_executable *executable,
                                         const struct wc_work *old, const struct wc_work *new)
{
    WC_DEMAND(!compare_work(executable, old, new), INVALID_VALUE,
              "the work differs too much from the node's");
    WC_DEMAND(new->kind != WC_WORK_COPY || (is_one_row(&new->copy) && new->copy.row_bytes),
              INVALID_VALUE, "only a copy of one row can be changed");
    WC_DEMAND(new->kind != WC_WORK_FILL || new->fill.width, INVALID_VALUE, "the fill is empty");
    WC_DEMAND(new->kind != WC_WORK_CHILD || !pair_graphs(executable, old->child, new->child).change,
              UPDATE_REFUSED, "the graph differs too much from the node's");
    return WARPC_SUCCESS;
}

/* Leaves in *work whatever is not wanted any more. */
static warpc_status exchange(struct wc_executable *executable, struct wc_work_node *node,
                             struct wc_work *work)
{
    node = node && executable ? wc_executable_node(executable, node) : node;
    WC_DEMAND(node && node->work.kind == work->kind, INVALID_VALUE,
              "there is no such node of that kind");
    const struct wc_work old = node->work;
    WC_DEMAND(!wc_names_memory(&old) &&
                  (old.kind != WC_WORK_CHILD || (!old.child->has_memory && work->child->is_owned)),
              NOT_SUPPORTED, "what allocates, frees or is moved cannot be exchanged");
    if (old.kind == WC_WORK_KERNEL) {
        work->kernel.priority = old.kernel.priority;
        work->kernel.launch.is_cooperative = old.kernel.launch.is_cooperative;
        WC_TRY(wc_check_cooperation(&work->kernel.launch));
    }
    if (executable) {
        WC_TRY(check_for_executable(executable, &old, work));
        wc_change_executable(executable);
    }
    if (old.kind == WC_WORK_CHILD && executable) {
        take_work(old.child, work->child);
        return WARPC_SUCCESS;
    }
    if (old.kind == WC_WORK_CHILD)
        work->child->parent = node;
    node->work = *work;
    *work = old;
    return WARPC_SUCCESS;
}

warpc_status wc_replace_work(struct wc_executable *executable, struct wc_work_node *node,
                             struct wc_work *work)
{
    const warpc_status status = exchange(executable, node, work);
    wc_work_clear(work);
    return status;
}
