/* Graphs of recorded work, and the executable graphs that are made of them. */
#ifndef WC_RUNTIME_WORK_GRAPH_H
#define WC_RUNTIME_WORK_GRAPH_H

#include "runtime/work/streams.h"

struct wc_work_node {
    struct wc_object object;
    struct wc_work_graph *graph;
    struct wc_work work;
    struct wc_list dependencies, dependents; /* nodes */
    void *original;                          /* the handle of the node that it is a clone of */
    unsigned long long
        exit_time; /* orders the nodes that have no dependents by when they lost them */
    bool is_disabled;
    void *hints; /* owned; the API's settings that change nothing, or NULL */
    size_t hint_bytes;
    size_t mark; /* for whoever walks the graph */
};

struct wc_work_graph {
    struct wc_object object;
    struct wc_list nodes; /* in the order of their creation, and so of their handles */
    struct wc_list order; /* in which to run them, in an executable graph */
    warpc_event finished; /* the end of an executable graph's last launch; else NULL */
    struct wc_list user_objects;
    struct wc_work_node *parent; /* NULL unless it is a child */
    void *executable;            /* the handle of the last one that was made of it */
    bool is_owned;               /* by a node, an executable graph or a capture */
    bool was_moved;              /* into its parent, and not cloned */
    bool has_memory; /* it or a child allocates or frees, so it can be neither copied nor cut */
};

struct wc_work_graph *wc_graph_new(void);
struct wc_work_graph *wc_graph_clone(const struct wc_work_graph *graph);
/* The graph itself, unless it is a child. */
const struct wc_work_graph *wc_graph_root(const struct wc_work_graph *graph);
/* For a graph that the program would have cloned, or cut. */
warpc_status wc_refuse_graph_with_memory(const struct wc_work_graph *graph);
struct wc_work_node *wc_graph_find_clone(const struct wc_work_graph *graph, const void *original);
/* Takes handles, and the work even on failure. */
warpc_status wc_graph_add(void *graph, void *const *dependencies, size_t count,
                          struct wc_work *work, void **node);
warpc_status wc_graph_remove(struct wc_work_node *node);
warpc_status wc_graph_link(struct wc_work_node *earlier, struct wc_work_node *later);
warpc_status wc_graph_unlink(struct wc_work_node *earlier, struct wc_work_node *later);

/* executable.c. Each holds a private clone, whose nodes are queued on the launch's stream one after
 * another, in an order that keeps every edge. Its launches never overlap, whatever their streams.
 */

struct wc_executable {
    struct wc_object object;
    struct wc_work_graph *graph;
    bool frees_on_launch, uses_priorities;
};

warpc_status wc_instantiate(struct wc_api_context *context, struct wc_work_graph *graph,
                            struct wc_executable **executable);
warpc_status wc_launch_graph(struct wc_executable *executable, struct wc_api_stream *stream);
/* Its copy of a node of the graph that it was made of, or of a child of that; else NULL. */
struct wc_work_node *wc_executable_node(const struct wc_executable *executable,
                                        const struct wc_work_node *node);
warpc_status wc_run_graph(const struct wc_work_graph *graph, warpc_stream queue);

/* update.c */

enum wc_graph_change {
    WC_CHANGE_ALLOWED,
    WC_CHANGE_OF_SHAPE,
    WC_CHANGE_OF_KIND,
    WC_CHANGE_OF_CONTEXT,
    WC_CHANGE_OF_LAUNCH, /* in cooperation or priority */
    WC_CHANGE_OF_TRANSFER,
    WC_CHANGE_OF_ALLOCATION,
};

/* Why a graph cannot update an executable one. */
struct wc_graph_difference {
    enum wc_graph_change change;
    void *node, *dependency; /* handles in that graph, or NULL */
};

/* Gives the executable graph the other's work, unless they differ too much. */
struct wc_graph_difference wc_update_executable(struct wc_executable *executable,
                                                const struct wc_work_graph *graph);
/* Changes a node, or its copy if there is an `executable`. Takes the work, even on failure. */
warpc_status wc_replace_work(struct wc_executable *executable, struct wc_work_node *node,
                             struct wc_work *work);

/* user_objects.c. Counted references to something of the program's, which graphs can hold. */

struct wc_user_object {
    struct wc_object object;
    struct wc_host_work destructor;
    warpc_stream queue; /* owned; there the destructor follows the launches that use the object */
    unsigned long long program_count, graph_count;
};

void wc_hold_user_object(struct wc_work_graph *graph, struct wc_user_object *object,
                         unsigned long long count);
/* Releases the graph's references, or the program's if `graph` is NULL. */
warpc_status wc_release_user_object(struct wc_work_graph *graph, struct wc_user_object *object,
                                    unsigned long long count);
void wc_share_user_objects(struct wc_work_graph *to, const struct wc_work_graph *from);
void wc_drop_user_objects(struct wc_work_graph *graph);

#endif
