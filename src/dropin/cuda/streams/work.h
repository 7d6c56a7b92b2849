/* Work, and the streams and graphs that hold it. A call that queues something describes it as a
 * wc_work, which then either runs on the runtime's stream or becomes a node of a captured graph. */
#ifndef WC_DROPIN_WORK_H
#define WC_DROPIN_WORK_H

#include "dropin/cuda/core/driver.h"

/* It names objects by their handles, so it may outlive them. */
struct wc_work {
    CUgraphNodeType type;
    union {
        CUDA_KERNEL_NODE_PARAMS kernel; /* owns kernelParams, which point into `arguments` */
        CUDA_MEMCPY3D copy;
        CUDA_MEMSET_NODE_PARAMS fill;
        CUDA_HOST_NODE_PARAMS host;
        CUevent event;
        struct wc_cu_graph *child; /* owned */
        void *memory;              /* an allocation, which counts the work that names it */
    };
    char *arguments; /* owned */
    size_t argument_bytes, parameter_count;
    bool is_cooperative;
};

/* Each checks its description and, on success, fills in `work`. */
CUresult wc_kernel_work(const CUDA_KERNEL_NODE_PARAMS *launch, struct wc_cu_context *context,
                        struct wc_work *work);
CUresult wc_copy_work(const CUDA_MEMCPY3D *copy, struct wc_work *work);
CUresult wc_fill_work(const CUDA_MEMSET_NODE_PARAMS *fill, struct wc_work *work);
CUresult wc_host_work(const CUDA_HOST_NODE_PARAMS *host, struct wc_work *work);
CUresult wc_alloc_work(size_t size_bytes, CUdeviceptr *start, struct wc_work *work);
CUresult wc_free_work(CUdeviceptr start, struct wc_work *work);

struct wc_work wc_work_clone(const struct wc_work *work);
void wc_work_clear(struct wc_work *work);
/* Takes the work, even on failure. May let go of the lock. */
CUresult wc_submit(struct wc_cu_stream *stream, struct wc_work *work);
/* Keeps the lock. */
CUresult wc_run_work(const struct wc_work *work, warpc_stream queue);

/* Refuses an attribute that would change what a launch does, but for cooperation. */
CUresult wc_check_launch_attribute(CUlaunchAttributeID id, const CUlaunchAttributeValue *value);
CUresult wc_run_kernel(const struct wc_work *work, warpc_stream queue);
CUresult wc_run_memory_node(const struct wc_work *work);
void wc_hold_graph_memory(const struct wc_work *work);
void wc_drop_graph_memory(const struct wc_work *work);
/* Whether neither end is pageable memory, for which a copy would wait for its stream. */
bool wc_copy_is_pinned(const CUDA_MEMCPY3D *copy);
/* These two use no object, and so need no lock. */
warpc_status wc_run_copy(const CUDA_MEMCPY3D *copy, bool is_pinned, warpc_stream queue);
warpc_status wc_run_fill(const CUDA_MEMSET_NODE_PARAMS *fill, warpc_stream queue);

/* Streams and events */

struct wc_cu_stream {
    struct wc_object object;
    warpc_stream queue;
    unsigned flags;
    int priority;
    unsigned long long thread; /* whose default stream it is, or 0 */
    CUsynchronizationPolicy policy;
    CUaccessPolicyWindow window;

    /* How far a blocking stream and the legacy one have been ordered. */
    bool is_ahead_of_legacy;
    unsigned long long legacy_work_count;

    struct wc_capture *capture;
    struct wc_list frontier; /* handles of the nodes that the next captured one follows */
};

struct wc_cu_event {
    struct wc_object object;
    warpc_event event;
    unsigned flags;
    bool was_recorded;
    unsigned long long capture_id; /* not 0 if its last record was captured */
    struct wc_list frontier;
};

/* Also takes the handles of the default streams. */
CUresult wc_use_stream(CUstream handle, struct wc_cu_stream **stream);
#define CU_STREAM(variable, handle) \
    struct wc_cu_stream *variable;  \
    CU_TRY(wc_use_stream(handle, &variable))
void wc_destroy_threads_stream(struct wc_cu_context *context, unsigned long long thread);
/* Precedes new work on a stream that is not capturing, to order it with the legacy stream. */
CUresult wc_prepare_stream(struct wc_cu_stream *stream);
/* Ends a wait without the lock: another thread's wait may have been the one told of a fault. */
CUresult wc_end_wait(CUresult result, CUcontext context);
/* Makes a call on the default stream synchronous. */
CUresult wc_then_wait(CUresult result);

/* Capture */

/* Takes the work. */
CUresult wc_capture_work(struct wc_cu_stream *stream, struct wc_work *work);
CUresult wc_capture_record(struct wc_cu_stream *stream, struct wc_cu_event *event);
CUresult wc_capture_wait(struct wc_cu_stream *stream, const struct wc_cu_event *event);
/* For a stream that is about to go. */
void wc_leave_capture(struct wc_cu_stream *stream);
/* Each fails, and spoils the capture, if there is one that forbids the call. */
CUresult wc_refuse_in_capture(struct wc_cu_stream *stream);
CUresult wc_refuse_captured_event(const struct wc_cu_event *event);
CUresult wc_refuse_legacy_use(struct wc_cu_context *context);
CUresult wc_refuse_unsafe_call(void);

/* Graphs */

struct wc_node_attributes {
    CUlaunchAttributeValue of[CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT + 1];
};

struct wc_cu_node {
    struct wc_object object;
    struct wc_cu_graph *graph;
    struct wc_work work;
    struct wc_list dependencies, dependents; /* nodes */
    CUgraphNode original;                    /* that it is a clone of */
    bool is_disabled;
    struct wc_node_attributes *attributes; /* of a kernel; NULL until one is set */
    size_t mark;                           /* for whoever walks the graph */
};

struct wc_cu_graph {
    struct wc_object object;
    struct wc_list nodes; /* in the order of their creation, and so of their handles */
    struct wc_list order; /* in which to run them, in an executable graph */
    struct wc_list user_objects;
    bool is_owned; /* by a node, an executable graph or a capture */
};

struct wc_cu_graph *wc_graph_new(void);
struct wc_cu_graph *wc_graph_clone(const struct wc_cu_graph *graph);
/* Takes the work, even on failure. */
CUresult wc_graph_add(CUgraphNode *handle, CUgraph graph, const CUgraphNode *dependencies,
                      size_t count, struct wc_work *work);
struct wc_cu_node *wc_graph_find_clone(const struct wc_cu_graph *graph, CUgraphNode original);
/* Edges may only be of the default kind. */
CUresult wc_check_edge_data(const CUgraphEdgeData *data, size_t count);
/* The copy of `node` in an executable graph. */
CUresult wc_executable_node(CUgraphExec handle, CUgraphNode node, struct wc_cu_node **copy);
/* Sets `order` in the graph and its children. Fails if there is a cycle. */
CUresult wc_graph_sort(struct wc_cu_graph *graph);
void wc_share_user_objects(struct wc_cu_graph *to, const struct wc_cu_graph *from);
void wc_drop_user_objects(struct wc_cu_graph *graph);
bool wc_graph_has_live_memory(const struct wc_cu_graph *graph);
CUresult wc_run_graph(const struct wc_cu_graph *graph, warpc_stream queue);

#endif
