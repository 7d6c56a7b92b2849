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

/* executable.c. Each holds a private clone. A launch gives the driver its own graph of that, if it
 * has one. Otherwise the nodes are queued on the stream one after another, in an order that keeps
 * every edge. Launches never overlap, whatever their streams. */

struct wc_executable {
    struct wc_object object;
    struct wc_work_graph *graph;
    struct wc_work_home *home;
    bool frees_on_launch, uses_priorities;

    void *native; /* owned; the driver's graph, or NULL */
    /* Making that costs more than a launch, so a graph that changes gets it only once it has been
     * launched twice as it is. */
    unsigned launches_since_change;
    unsigned long long checked_loss_count; /* wc_loss_count when its work was last checked */
    bool last_ran_nodes;   /* so `graph->finished` marks a launch that the driver's must follow */
    void *unmarked_stream; /* the handle of the last launch's, if `graph->finished` is behind */
};

warpc_status wc_instantiate(struct wc_api_context *context, struct wc_work_graph *graph,
                            struct wc_executable **executable);
warpc_status wc_launch_graph(struct wc_executable *executable, struct wc_api_stream *stream);
/* Its copy of a node of the graph that it was made of, or of a child of that; else NULL. */
struct wc_work_node *wc_executable_node(const struct wc_executable *executable,
                                        const struct wc_work_node *node);
warpc_status wc_run_graph(const struct wc_work_graph *graph, warpc_stream queue);
/* Precedes each change of its nodes. */
void wc_change_executable(struct wc_executable *executable);
/* Reads or sets whether the copy of a kernel's, a copy's or a fill's node runs. */
warpc_status wc_node_is_enabled(const struct wc_executable *executable,
                                const struct wc_work_node *node, unsigned *is_enabled);
warpc_status wc_enable_node(struct wc_executable *executable, const struct wc_work_node *node,
                            bool is_enabled);

/* native.c. Has the driver make its own graph of a sorted one. NULL if it cannot. */
void *wc_make_native_graph(const struct wc_work_graph *graph);

/* queries.c. Without an array each gives the count. An array is filled, and padded with NULL. */

warpc_status wc_give_nodes(const struct wc_list *nodes, void **handles, size_t *count);
warpc_status wc_give_roots(const struct wc_work_graph *graph, void **handles, size_t *count);
warpc_status wc_give_edges(const struct wc_work_graph *graph, void **from, void **to,
                           size_t *count);
/* The vendors agree on these numbers. */
int wc_node_type(const struct wc_work_node *node);
/* Writes it in Graphviz's language. */
warpc_status wc_write_graph(const struct wc_work_graph *graph, const char *path);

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

warpc_status wc_user_object_new(void (*destructor)(void *), void *data, unsigned count,
                                void **handle);
void wc_hold_user_object(struct wc_work_graph *graph, struct wc_user_object *object,
                         unsigned long long count);
/* Releases the graph's references, or the program's if `graph` is NULL. */
warpc_status wc_release_user_object(struct wc_work_graph *graph, struct wc_user_object *object,
                                    unsigned long long count);
void wc_share_user_objects(struct wc_work_graph *to, const struct wc_work_graph *from);
void wc_drop_user_objects(struct wc_work_graph *graph);

#endif
