/* What nodes do. Each type has a function that makes work of its description, and from that come
 * the calls that add such a node, change it, and change its copy in an executable graph. */
#include "dropin/cudart/code.h"
#include "runtime/core/launch.h"
#include "runtime/work/arrays.h"

/* Work */

static cudaError_t host_work(const struct cudaHostNodeParams *host, struct wc_work *work)
{
    RT_REQUIRE(host && host->fn);
    *work = (struct wc_work){WC_WORK_HOST_CALL, .host = {host->fn, .data = host->userData}};
    return cudaSuccess;
}

static cudaError_t child_work(cudaGraph_t handle, struct wc_work *work)
{
    RT_FIND(graph, graph, handle);
    RT_CALL(wc_refuse_graph_with_memory(graph));
    *work = (struct wc_work){WC_WORK_CHILD, .child = wc_graph_clone(graph)};
    return cudaSuccess;
}

static cudaError_t record_work(cudaEvent_t event, struct wc_work *work)
{
    RT_REQUIRE(wc_rt_find(event, WC_KIND_event));
    *work = (struct wc_work){WC_WORK_RECORD, .event = event};
    return cudaSuccess;
}

static cudaError_t wait_work(cudaEvent_t event, struct wc_work *work)
{
    RT_TRY(record_work(event, work));
    work->kind = WC_WORK_WAIT;
    return cudaSuccess;
}

static cudaError_t bytes_work(WARPC_BYTES_, struct wc_work *work)
{
    const struct cudaMemcpy3DParms copy = wc_rt_copy_of_bytes(to, from, bytes, kind);
    return wc_rt_copy_work(&copy, work);
}

static cudaError_t to_symbol_work(WARPC_TO_SYMBOL_, struct wc_work *work)
{
    struct cudaMemcpy3DParms copy = wc_rt_copy_of_bytes((void *)symbol, from, bytes, kind);
    RT_TRY(wc_rt_resolve_symbol(&copy, &copy.dstPtr, offset));
    return wc_rt_copy_work(&copy, work);
}

static cudaError_t from_symbol_work(WARPC_FROM_SYMBOL_, struct wc_work *work)
{
    struct cudaMemcpy3DParms copy = wc_rt_copy_of_bytes(to, symbol, bytes, kind);
    RT_TRY(wc_rt_resolve_symbol(&copy, &copy.srcPtr, offset));
    return wc_rt_copy_work(&copy, work);
}

static cudaError_t alloc_work(struct cudaMemAllocNodeParams *memory, struct wc_work *work)
{
    RT_REQUIRE(memory);
    RT_TRY(wc_rt_check_pool(&memory->poolProps));
    RT_TRY(wc_rt_check_accesses(memory->accessDescs, memory->accessDescCount,
                                memory->poolProps.location.id));
    return wc_rt_result(wc_allocation_work(memory->bytesize, (void *)&memory->dptr, work));
}

static cudaError_t free_work(void *start, struct wc_work *work)
{
    return wc_rt_result(wc_freeing_work((uintptr_t)start, work));
}

static cudaError_t any_work(struct cudaGraphNodeParams *any, struct wc_work *work)
{
    RT_REQUIRE(any);
    struct cudaKernelNodeParams launch;
    _Static_assert(sizeof launch == sizeof any->kernel, "the two versions have the same members");
    *work = (struct wc_work){.kind = WC_WORK_EMPTY};
    switch (any->type) {
    case cudaGraphNodeTypeKernel:
        return wc_rt_kernel_work(memcpy(&launch, &any->kernel, sizeof launch), work);
    case cudaGraphNodeTypeMemcpy:
        return wc_rt_copy_work(&any->memcpy.copyParams, work);
    case cudaGraphNodeTypeMemset:
        return wc_rt_fill_work(&any->memset, work);
    case cudaGraphNodeTypeHost:
        return host_work(&any->host, work);
    case cudaGraphNodeTypeGraph:
        return child_work(any->graph.graph, work);
    case cudaGraphNodeTypeEmpty:
        return cudaSuccess;
    case cudaGraphNodeTypeWaitEvent:
        return wait_work(any->eventWait.event, work);
    case cudaGraphNodeTypeEventRecord:
        return record_work(any->eventRecord.event, work);
    case cudaGraphNodeTypeMemAlloc:
        return alloc_work(&any->alloc, work);
    case cudaGraphNodeTypeMemFree:
        return free_work(any->free.dptr, work);
    default:
        RT_REQUIRE(any->type < cudaGraphNodeTypeCount);
        wc_rt_say("graph nodes of type %d are not supported", any->type);
        return wc_rt_fail(cudaErrorNotSupported);
    }
}

/* Adding and changing. `making` is a call that fills in `work`, and the parameters follow it. */

static cudaError_t add(WARPC_NEW_NODE_, struct wc_work *work)
{
    return wc_rt_result(
        wc_graph_add(node ? graph : NULL, (void *const *)dependencies, count, work, (void **)node));
}

#define DEFINE_ADD(name, making, ...)                            \
    cudaError_t cudaGraphAdd##name(WARPC_NEW_NODE_, __VA_ARGS__) \
    {                                                            \
        RT_ENTER;                                                \
        struct wc_work work;                                     \
        RT_TRY(making);                                          \
        return add(node, graph, dependencies, count, &work);     \
    }
#define DEFINE_EXEC_SET(name, making, ...)                         \
    cudaError_t cudaGraphExec##name(WARPC_EXEC_NODE_, __VA_ARGS__) \
    {                                                              \
        RT_ENTER;                                                  \
        RT_FIND(executable, owner, executable);                    \
        RT_FIND(node, found, node);                                \
        struct wc_work work;                                       \
        RT_TRY(making);                                            \
        return wc_rt_result(wc_replace_work(owner, found, &work)); \
    }
#define DEFINE_NODE(add, set, making, ...)                        \
    DEFINE_ADD(add, making, __VA_ARGS__)                          \
    DEFINE_EXEC_SET(set, making, __VA_ARGS__)                     \
    cudaError_t cudaGraph##set(WARPC_OLD_NODE_, __VA_ARGS__)      \
    {                                                             \
        RT_ENTER;                                                 \
        RT_FIND(node, found, node);                               \
        struct wc_work work;                                      \
        RT_TRY(making);                                           \
        return wc_rt_result(wc_replace_work(NULL, found, &work)); \
    }
#define FROM(make) make(description, &work)

/* clang-format off */
DEFINE_NODE(KernelNode, KernelNodeSetParams, FROM(wc_rt_kernel_work), const struct cudaKernelNodeParams *description)
DEFINE_NODE(MemcpyNode, MemcpyNodeSetParams, FROM(wc_rt_copy_work), const struct cudaMemcpy3DParms *description)
DEFINE_NODE(MemsetNode, MemsetNodeSetParams, FROM(wc_rt_fill_work), const struct cudaMemsetParams *description)
DEFINE_NODE(HostNode, HostNodeSetParams, FROM(host_work), const struct cudaHostNodeParams *description)
DEFINE_NODE(EventRecordNode, EventRecordNodeSetEvent, FROM(record_work), cudaEvent_t description)
DEFINE_NODE(EventWaitNode, EventWaitNodeSetEvent, FROM(wait_work), cudaEvent_t description)
DEFINE_NODE(Node, NodeSetParams, FROM(any_work), struct cudaGraphNodeParams *description)
DEFINE_NODE(MemcpyNode1D, MemcpyNodeSetParams1D, bytes_work(to, from, bytes, kind, &work), WARPC_BYTES_)
DEFINE_NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol,
            to_symbol_work(symbol, from, bytes, offset, kind, &work), WARPC_TO_SYMBOL_)
DEFINE_NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
            from_symbol_work(to, symbol, bytes, offset, kind, &work), WARPC_FROM_SYMBOL_)
DEFINE_ADD(ChildGraphNode, FROM(child_work), cudaGraph_t description)
DEFINE_EXEC_SET(ChildGraphNodeSetParams, FROM(child_work), cudaGraph_t description)
DEFINE_ADD(MemAllocNode, FROM(alloc_work), struct cudaMemAllocNodeParams *description)
DEFINE_ADD(MemFreeNode, FROM(free_work), void *description)
/* clang-format on */

cudaError_t cudaGraphAddEmptyNode(WARPC_NEW_NODE_)
{
    RT_ENTER;
    return add(node, graph, dependencies, count, &(struct wc_work){.kind = WC_WORK_EMPTY});
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
                                const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *data,
                                size_t count, struct cudaGraphNodeParams *description)
{
    RT_TRY(wc_rt_check_edges(data, count));
    return cudaGraphAddNode(node, graph, dependencies, count, description);
}

/* Reading */

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t handle, enum cudaGraphNodeType *type)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    return RT_GIVE(type, (enum cudaGraphNodeType)wc_node_type(node));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle,
                                         struct cudaKernelNodeParams *description)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    struct wc_kernel_work *kernel = &node->work.kernel;
    RT_REQUIRE(description && node->work.kind == WC_WORK_KERNEL &&
               wc_object_exists(kernel->function));
    const struct wc_launch *launch = &kernel->launch;
    const struct wc_manifest *manifest = &launch->function->image->program->manifest;
    const struct wc_manifest_kernel *listed = &launch->function->kernel;
    if (!kernel->parameters)
        kernel->parameters = wc_new(listed->parameter_count * sizeof(void *));
    for (uint32_t i = 0; i < listed->parameter_count; i++)
        kernel->parameters[i] =
            (char *)launch->arguments +
            wc_manifest_parameter_at(manifest, listed->first_parameter + i).offset_bytes;
    *description =
        (struct cudaKernelNodeParams){kernel->function,
                                      {launch->grid[0], launch->grid[1], launch->grid[2]},
                                      {launch->block[0], launch->block[1], launch->block[2]},
                                      launch->shared_bytes,
                                      .kernelParams = kernel->parameters};
    return cudaSuccess;
}

static struct cudaMemcpy3DParms describe_copy(const struct wc_copy_work *copy)
{
    const struct wc_copy_end *from = &copy->from, *to = &copy->to;
    struct cudaMemcpy3DParms described = {
        .srcPos = {from->x_bytes, from->y, from->z},
        .srcPtr = {(void *)from->base, from->pitch_bytes, copy->row_bytes, from->rows},
        .dstPos = {to->x_bytes, to->y, to->z},
        .dstPtr = {(void *)to->base, to->pitch_bytes, copy->row_bytes, to->rows},
        .extent = {copy->row_bytes, copy->rows, copy->slices},
        .kind = (enum cudaMemcpyKind)copy->direction};
    /* With an array, it counts texels. */
    const struct wc_api_array *array =
        wc_object_find(to->array ? to->array : from->array, WC_KIND_array);
    const size_t unit_bytes = array ? wc_texel_bytes(&array->storage->format) : 1;
    described.extent.width /= unit_bytes;
    described.srcPos.x /= unit_bytes;
    described.dstPos.x /= unit_bytes;
    if ((described.srcArray = from->array))
        described.srcPtr = (struct cudaPitchedPtr){0};
    if ((described.dstArray = to->array))
        described.dstPtr = (struct cudaPitchedPtr){0};
    return described;
}

static struct cudaMemAllocNodeParams describe_allocation(const struct wc_work *work)
{
    const int device = wc_rt_number_of(work->memory->home->device);
    return (struct cudaMemAllocNodeParams){
        .poolProps = {cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, device}},
        .bytesize = work->memory_bytes,
        .dptr = (void *)work->memory->start};
}

/* The last argument is the answer, made of the node's `work`. */
#define DEFINE_GET(name, Description, work_kind, ...)                      \
    cudaError_t cudaGraph##name(WARPC_OLD_NODE_, Description *description) \
    {                                                                      \
        RT_ENTER;                                                          \
        RT_FIND(node, found, node);                                        \
        const struct wc_work *work = &found->work;                         \
        RT_REQUIRE(work->kind == WC_WORK_##work_kind);                     \
        return RT_GIVE(description, (__VA_ARGS__));                        \
    }

/* clang-format off */
DEFINE_GET(MemcpyNodeGetParams, struct cudaMemcpy3DParms, COPY, describe_copy(&work->copy))
DEFINE_GET(MemsetNodeGetParams, struct cudaMemsetParams, FILL,
           (struct cudaMemsetParams){(void *)work->fill.to, work->fill.pitch_bytes, work->fill.value,
                                     work->fill.element_bytes, work->fill.width, work->fill.rows})
DEFINE_GET(HostNodeGetParams, struct cudaHostNodeParams, HOST_CALL,
           (struct cudaHostNodeParams){work->host.function, work->host.data})
DEFINE_GET(EventRecordNodeGetEvent, cudaEvent_t, RECORD, work->event)
DEFINE_GET(EventWaitNodeGetEvent, cudaEvent_t, WAIT, work->event)
DEFINE_GET(ChildGraphNodeGetGraph, cudaGraph_t, CHILD, work->child->object.handle)
DEFINE_GET(MemAllocNodeGetParams, struct cudaMemAllocNodeParams, ALLOCATE, describe_allocation(work))
/* clang-format on */

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t handle, void *pointer)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    RT_REQUIRE(pointer && node->work.kind == WC_WORK_FREE);
    memcpy(pointer, &node->work.memory->start, sizeof(void *));
    return cudaSuccess;
}

/* A kernel's attributes. All but cooperation and priority are only checked and kept. */

enum { ATTRIBUTE_COUNT = cudaLaunchAttributePreferredSharedMemoryCarveout + 1 };

static cudaError_t find_attributes(struct wc_work_node *node, cudaKernelNodeAttrID id,
                                   cudaKernelNodeAttrValue **values)
{
    RT_REQUIRE(node->work.kind == WC_WORK_KERNEL && id && (unsigned)id < ATTRIBUTE_COUNT);
    if (!node->hints)
        node->hints = wc_new(node->hint_bytes = ATTRIBUTE_COUNT * sizeof **values);
    *values = node->hints;
    (*values)[cudaLaunchAttributeCooperative].cooperative = node->work.kernel.launch.is_cooperative;
    (*values)[cudaLaunchAttributePriority].priority = node->work.kernel.priority;
    return cudaSuccess;
}

static cudaError_t set_attribute(struct wc_work_node *node, cudaKernelNodeAttrID id,
                                 const cudaKernelNodeAttrValue *value)
{
    cudaKernelNodeAttrValue *values;
    RT_TRY(find_attributes(node, id, &values));
    RT_REQUIRE(value);
    struct wc_kernel_work changed = node->work.kernel;
    RT_CALL(wc_check_work(&node->work));
    RT_TRY(wc_rt_apply_attribute(id, value, &changed));
    RT_CALL(wc_check_cooperation(&changed.launch));
    node->work.kernel = changed;
    values[id] = *value;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t handle, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue *value)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    cudaKernelNodeAttrValue *values;
    RT_TRY(find_attributes(node, id, &values));
    return RT_GIVE(value, values[id]);
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t handle, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue *value)
{
    RT_ENTER;
    RT_FIND(node, node, handle);
    return set_attribute(node, id, value);
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to_handle,
                                              cudaGraphNode_t from_handle)
{
    RT_ENTER;
    RT_FIND(node, to, to_handle);
    RT_FIND(node, from, from_handle);
    cudaKernelNodeAttrValue *values;
    RT_TRY(find_attributes(from, cudaLaunchAttributeCooperative, &values));
    RT_TRY(
        set_attribute(to, cudaLaunchAttributeCooperative, &values[cudaLaunchAttributeCooperative]));
    to->work.kernel.priority = from->work.kernel.priority;
    memmove(to->hints, values, from->hint_bytes);
    return cudaSuccess;
}
