/* What nodes do. Each type has a function that makes work of its description, and from that come
 * the calls that add such a node, change it, and change its copy in an executable graph. */
#include "dropin/cuda/memory/memory.h"
#include "dropin/cuda/modules/launch.h"
#include "dropin/cuda/streams/stream.h"
#include "runtime/core/launch.h"

static CUresult kernel_work(const CUDA_KERNEL_NODE_PARAMS *launch, struct wc_work *work)
{
    CU_REQUIRE(launch && (launch->func || launch->kern));
    CU_TRY(wc_compile_function(launch->func ? launch->func : (void *)launch->kern));
    const struct wc_cu_function *function = wc_object_find(launch->func, WC_KIND_function);
    struct wc_api_context *context = function ? function->module->object.context : NULL;
    if (!context)
        CU_TRY(wc_use_context(launch->func ? NULL : launch->ctx, &context));
    return wc_kernel_work(launch, context, work);
}

/* The first version's description is the start of the second's. */
static CUresult old_kernel_work(const CUDA_KERNEL_NODE_PARAMS_v1 *old, struct wc_work *work)
{
    CU_REQUIRE(old);
    CUDA_KERNEL_NODE_PARAMS launch = {0};
    memcpy(&launch, old, sizeof *old);
    return kernel_work(&launch, work);
}

static CUresult host_work(const CUDA_HOST_NODE_PARAMS *host, struct wc_work *work)
{
    CU_REQUIRE(host && host->fn);
    return CU_GIVE(
        work, ((struct wc_work){WC_WORK_HOST_CALL, .host = {host->fn, .data = host->userData}}));
}

static CUresult record_work(CUevent event, struct wc_work *work)
{
    CU_REQUIRE(wc_object_find(event, WC_KIND_event));
    return CU_GIVE(work, ((struct wc_work){WC_WORK_RECORD, .event = event}));
}

static CUresult wait_work(CUevent event, struct wc_work *work)
{
    CU_REQUIRE(wc_object_find(event, WC_KIND_event));
    return CU_GIVE(work, ((struct wc_work){WC_WORK_WAIT, .event = event}));
}

static CUresult child_work(CUgraph handle, struct wc_work *work)
{
    CU_FIND(graph, graph, handle);
    CU_CALL(wc_refuse_graph_with_memory(graph));
    return CU_GIVE(work, ((struct wc_work){WC_WORK_CHILD, .child = wc_graph_clone(graph)}));
}

static CUresult moved_child_work(CUgraph handle, struct wc_work *work)
{
    CU_FIND(graph, graph, handle);
    CU_REQUIRE(!graph->is_owned);
    return CU_GIVE(work, ((struct wc_work){WC_WORK_CHILD, .child = graph}));
}

static CUresult allocating(const CUmemPoolProps *properties, size_t bytes, CUdeviceptr *start,
                           struct wc_work *work)
{
    CU_TRY(wc_check_pool_properties(properties));
    return wc_result_of(wc_allocation_work(bytes, start, work));
}

static CUresult alloc_work(CUDA_MEM_ALLOC_NODE_PARAMS *description, struct wc_work *work)
{
    CU_REQUIRE(description);
    return allocating(&description->poolProps, description->bytesize, &description->dptr, work);
}

static CUresult free_work(CUdeviceptr start, struct wc_work *work)
{
    return wc_result_of(wc_freeing_work(start, work));
}

/* These three take the work. */

static CUresult add(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                    struct wc_work *work)
{
    return wc_result_of(
        wc_graph_add(node ? graph : NULL, (void *const *)dependencies, count, work, (void **)node));
}

static CUresult replace(CUgraphNode node, struct wc_work *work)
{
    return wc_result_of(wc_replace_work(NULL, wc_object_find(node, WC_KIND_node), work));
}

static CUresult replace_in(CUgraphExec handle, CUgraphNode node, struct wc_work *work)
{
    struct wc_executable *executable = wc_object_find(handle, WC_KIND_executable);
    return wc_result_of(
        wc_replace_work(executable, executable ? wc_object_find(node, WC_KIND_node) : NULL, work));
}

static CUresult check_context(CUcontext handle)
{
    struct wc_api_context *context;
    return wc_use_context(handle, &context);
}

/* What may follow `make` is the parameter `context`, which has no bearing on a single device. */
#define DEFINE_ADD(name, Description, make, ...)                                                   \
    CUresult wc_cu_graph_##name(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, \
                                size_t count, Description description, ##__VA_ARGS__)              \
    {                                                                                              \
        struct wc_work work;                                                                       \
        __VA_OPT__(CU_TRY(check_context(context));)                                                \
        CU_TRY(make(description, &work));                                                          \
        return add(node, graph, dependencies, count, &work);                                       \
    }
#define DEFINE_SET(name, Description, make)                                \
    CUresult wc_cu_graph_##name(CUgraphNode node, Description description) \
    {                                                                      \
        struct wc_work work;                                               \
        CU_TRY(make(description, &work));                                  \
        return replace(node, &work);                                       \
    }
#define DEFINE_EXEC_SET(name, Description, make, ...)                          \
    CUresult wc_cu_graph_exec_##name(CUgraphExec executable, CUgraphNode node, \
                                     Description description, ##__VA_ARGS__)   \
    {                                                                          \
        struct wc_work work;                                                   \
        __VA_OPT__(CU_TRY(check_context(context));)                            \
        CU_TRY(make(description, &work));                                      \
        return replace_in(executable, node, &work);                            \
    }
#define DEFINE_NODE(add, set, Description, make, ...) \
    DEFINE_ADD(add, Description, make, ##__VA_ARGS__) \
    DEFINE_SET(set, Description, make)                \
    DEFINE_EXEC_SET(set, Description, make, ##__VA_ARGS__)

/* clang-format off */
DEFINE_NODE(add_kernel_node_v2, kernel_node_set_params_v2, const CUDA_KERNEL_NODE_PARAMS *, kernel_work)
DEFINE_NODE(add_kernel_node, kernel_node_set_params, const CUDA_KERNEL_NODE_PARAMS_v1 *, old_kernel_work)
DEFINE_NODE(add_memcpy_node, memcpy_node_set_params, const CUDA_MEMCPY3D *, wc_copy_work, CUcontext context)
DEFINE_NODE(add_memset_node, memset_node_set_params, const CUDA_MEMSET_NODE_PARAMS *, wc_fill_work, CUcontext context)
DEFINE_NODE(add_host_node, host_node_set_params, const CUDA_HOST_NODE_PARAMS *, host_work)
DEFINE_NODE(add_event_record_node, event_record_node_set_event, CUevent, record_work)
DEFINE_NODE(add_event_wait_node, event_wait_node_set_event, CUevent, wait_work)
DEFINE_ADD(add_mem_alloc_node, CUDA_MEM_ALLOC_NODE_PARAMS *, alloc_work)
DEFINE_ADD(add_mem_free_node, CUdeviceptr, free_work)
DEFINE_ADD(add_child_graph_node, CUgraph, child_work)
DEFINE_EXEC_SET(child_graph_node_set_params, CUgraph, child_work)

/* The last argument is the answer, made of the node's `work`. */
#define DEFINE_GET(name, Description, work_kind, ...)                         \
    CUresult wc_cu_graph_##name(CUgraphNode handle, Description *description) \
    {                                                                         \
        CU_FIND(node, node, handle);                                          \
        struct wc_work *work = &node->work;                                   \
        CU_REQUIRE(work->kind == WC_WORK_##work_kind);                        \
        return CU_GIVE(description, (__VA_ARGS__));                           \
    }

DEFINE_GET(kernel_node_get_params_v2, CUDA_KERNEL_NODE_PARAMS, KERNEL, wc_describe_kernel(&work->kernel))
DEFINE_GET(memcpy_node_get_params, CUDA_MEMCPY3D, COPY, wc_describe_copy(&work->copy))
DEFINE_GET(memset_node_get_params, CUDA_MEMSET_NODE_PARAMS, FILL,
           (CUDA_MEMSET_NODE_PARAMS){work->fill.to, work->fill.pitch_bytes, work->fill.value,
                                     work->fill.element_bytes, work->fill.width, work->fill.rows})
DEFINE_GET(host_node_get_params, CUDA_HOST_NODE_PARAMS, HOST_CALL,
           (CUDA_HOST_NODE_PARAMS){work->host.function, work->host.data})
DEFINE_GET(event_record_node_get_event, CUevent, RECORD, work->event)
DEFINE_GET(event_wait_node_get_event, CUevent, WAIT, work->event)
DEFINE_GET(child_graph_node_get_graph, CUgraph, CHILD, work->child->object.handle)
DEFINE_GET(mem_alloc_node_get_params, CUDA_MEM_ALLOC_NODE_PARAMS, ALLOCATE,
           (CUDA_MEM_ALLOC_NODE_PARAMS){.poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE},
                                        .bytesize = work->memory_bytes,
                                        .dptr = work->memory->start})
DEFINE_GET(mem_free_node_get_params, CUdeviceptr, FREE, work->memory->start)
/* clang-format on */

CUresult wc_cu_graph_node_get_type(CUgraphNode handle, CUgraphNodeType *type)
{
    CU_FIND(node, node, handle);
    return CU_GIVE(type, (CUgraphNodeType)wc_node_type(node));
}

CUresult wc_cu_graph_kernel_node_get_params(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1 *old)
{
    CUDA_KERNEL_NODE_PARAMS launch;
    CU_REQUIRE(old);
    CU_TRY(wc_cu_graph_kernel_node_get_params_v2(node, &launch));
    memcpy(old, &launch, sizeof *old);
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_add_empty_node(CUgraphNode *node, CUgraph graph,
                                    const CUgraphNode *dependencies, size_t count)
{
    return add(node, graph, dependencies, count, &(struct wc_work){.kind = WC_WORK_EMPTY});
}

/* A kernel's attributes. All but cooperation and priority are only checked and kept. */

enum { ATTRIBUTE_COUNT = CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT + 1 };

static CUresult find_attribute(CUgraphNode handle, CUkernelNodeAttrID id,
                               struct wc_kernel_work **kernel, CUkernelNodeAttrValue **kept)
{
    CU_FIND(node, node, handle);
    CU_REQUIRE(node->work.kind == WC_WORK_KERNEL && id && (unsigned)id < ATTRIBUTE_COUNT);
    if (!node->hints)
        node->hints = wc_new(node->hint_bytes = ATTRIBUTE_COUNT * sizeof **kept);
    *kept = (CUkernelNodeAttrValue *)node->hints + id;
    return CU_GIVE(kernel, &node->work.kernel);
}

CUresult wc_cu_graph_kernel_node_get_attribute(CUgraphNode node, CUkernelNodeAttrID id,
                                               CUkernelNodeAttrValue *value)
{
    struct wc_kernel_work *kernel;
    CUkernelNodeAttrValue *kept;
    CU_TRY(find_attribute(node, id, &kernel, &kept));
    if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        kept->cooperative = kernel->launch.is_cooperative;
    if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY)
        kept->priority = kernel->priority;
    return CU_GIVE(value, *kept);
}

CUresult wc_cu_graph_kernel_node_set_attribute(CUgraphNode node, CUkernelNodeAttrID id,
                                               const CUkernelNodeAttrValue *value)
{
    struct wc_kernel_work *kernel;
    CUkernelNodeAttrValue *kept;
    CU_TRY(find_attribute(node, id, &kernel, &kept));
    CU_REQUIRE(value);
    struct wc_kernel_work changed = *kernel;
    CU_TRY(wc_apply_launch_attribute(id, value, &changed));
    CU_CALL(wc_check_cooperation(&changed.launch));
    *kernel = changed;
    return CU_GIVE(kept, *value);
}

CUresult wc_cu_graph_kernel_node_copy_attributes(CUgraphNode to_node, CUgraphNode from_node)
{
    struct wc_kernel_work *to, *from;
    CUkernelNodeAttrValue *to_kept, *from_kept;
    CU_TRY(find_attribute(to_node, 1, &to, &to_kept));
    CU_TRY(find_attribute(from_node, 1, &from, &from_kept));
    const CUkernelNodeAttrValue cooperation = {.cooperative = from->launch.is_cooperative};
    CU_TRY(wc_cu_graph_kernel_node_set_attribute(to_node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                                                 &cooperation));
    to->priority = from->priority;
    memmove(to_kept, from_kept, (ATTRIBUTE_COUNT - 1) * sizeof *to_kept);
    return CUDA_SUCCESS;
}

/* The calls that take a node of any type. */

static CUresult any_work(CUgraphNodeParams *any, struct wc_work *work)
{
    CU_REQUIRE(any);
    CUDA_KERNEL_NODE_PARAMS launch;
    _Static_assert(sizeof launch == sizeof any->kernel, "the two versions have the same members");
    *work = (struct wc_work){.kind = WC_WORK_EMPTY};
    switch (any->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return kernel_work(memcpy(&launch, &any->kernel, sizeof launch), work);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return wc_copy_work(&any->memcpy.copyParams, work);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return wc_fill_work(&(CUDA_MEMSET_NODE_PARAMS){any->memset.dst, any->memset.pitch,
                                                       any->memset.value, any->memset.elementSize,
                                                       any->memset.width, any->memset.height},
                            work);
    case CU_GRAPH_NODE_TYPE_HOST:
        return host_work(&(CUDA_HOST_NODE_PARAMS){any->host.fn, any->host.userData}, work);
    case CU_GRAPH_NODE_TYPE_GRAPH:
        CU_REQUIRE(any->graph.ownership <= CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE);
        return (any->graph.ownership ? moved_child_work : child_work)(any->graph.graph, work);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        return record_work(any->eventRecord.event, work);
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        return wait_work(any->eventWait.event, work);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
        return allocating(&any->alloc.poolProps, any->alloc.bytesize, &any->alloc.dptr, work);
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        return free_work(any->free.dptr, work);
    case CU_GRAPH_NODE_TYPE_EMPTY:
        return CUDA_SUCCESS;
    default:
        wc_say("graph nodes of type %d are not supported", any->type);
        return CUDA_ERROR_NOT_SUPPORTED;
    }
}

DEFINE_NODE(add_node, node_set_params, CUgraphNodeParams *, any_work)

CUresult wc_cu_graph_add_node_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                 const CUgraphEdgeData *data, size_t count,
                                 CUgraphNodeParams *description)
{
    CU_TRY(wc_check_edge_data(data, count));
    return wc_cu_graph_add_node(node, graph, dependencies, count, description);
}
