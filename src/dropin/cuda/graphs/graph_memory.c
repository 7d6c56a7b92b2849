/* Nodes that allocate and free. The memory comes when its node is made, since its address must be
 * known then, and stays while a node names it or the program has it. Running a node only passes it
 * to the program, or takes it back. */
#include "dropin/cuda/memory/memory.h"
#include "dropin/cuda/streams/work.h"

static struct wc_cu_allocation *memory_of(const struct wc_work *work)
{
    return wc_object_find(work->memory, WC_KIND_allocation);
}

static struct wc_work name_memory(CUgraphNodeType type, struct wc_cu_allocation *allocation)
{
    allocation->node_count++;
    return (struct wc_work){.type = type, .memory = allocation->object.handle};
}

CUresult wc_alloc_work(size_t size_bytes, CUdeviceptr *start, struct wc_work *work)
{
    struct wc_cu_allocation *allocation;
    CU_REQUIRE(size_bytes);
    CU_TRY(wc_allocate(NULL, WC_ORIGIN_GRAPH, size_bytes, &allocation));
    *work = name_memory(CU_GRAPH_NODE_TYPE_MEM_ALLOC, allocation);
    return CU_GIVE(start, allocation->start);
}

CUresult wc_free_work(CUdeviceptr start, struct wc_work *work)
{
    struct wc_cu_allocation *allocation = wc_allocation_of(start, 1);
    CU_REQUIRE(allocation && allocation->start == start && allocation->origin == WC_ORIGIN_GRAPH);
    *work = name_memory(CU_GRAPH_NODE_TYPE_MEM_FREE, allocation);
    return CUDA_SUCCESS;
}

void wc_hold_graph_memory(const struct wc_work *work)
{
    memory_of(work)->node_count++;
}

static void destroy_if_unused(struct wc_cu_allocation *allocation)
{
    if (!allocation->node_count && !allocation->is_live)
        wc_object_destroy(allocation);
}

void wc_drop_graph_memory(const struct wc_work *work)
{
    struct wc_cu_allocation *allocation = memory_of(work);
    allocation->node_count--;
    destroy_if_unused(allocation);
}

CUresult wc_free_graph_memory(struct wc_cu_allocation *allocation)
{
    CU_REQUIRE(allocation->is_live);
    allocation->is_live = false;
    destroy_if_unused(allocation);
    return CUDA_SUCCESS;
}

CUresult wc_run_memory_node(const struct wc_work *work)
{
    if (work->type == CU_GRAPH_NODE_TYPE_MEM_FREE)
        return wc_free_graph_memory(memory_of(work));
    memory_of(work)->is_live = true;
    return CUDA_SUCCESS;
}

bool wc_graph_has_live_memory(const struct wc_cu_graph *graph)
{
    WC_EACH_ITEM(struct wc_cu_node, node, graph->nodes)
        if (node->work.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC && memory_of(&node->work)->is_live)
            return true;
    return false;
}

CUresult wc_cu_graph_mem_alloc_node_get_params(CUgraphNode handle,
                                               CUDA_MEM_ALLOC_NODE_PARAMS *description)
{
    CU_FIND(node, node, handle);
    CU_REQUIRE(description && node->work.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC);
    const struct wc_cu_allocation *allocation = memory_of(&node->work);
    *description =
        (CUDA_MEM_ALLOC_NODE_PARAMS){.poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                   .location.type = CU_MEM_LOCATION_TYPE_DEVICE},
                                     .bytesize = allocation->size_bytes,
                                     .dptr = allocation->start};
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_mem_free_node_get_params(CUgraphNode handle, CUdeviceptr *start)
{
    CU_FIND(node, node, handle);
    CU_REQUIRE(node->work.type == CU_GRAPH_NODE_TYPE_MEM_FREE);
    return CU_GIVE(start, memory_of(&node->work)->start);
}

CUresult wc_cu_device_graph_mem_trim(CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return wc_drain();
}
