/* Allocation in stream order, and its pools. */
#include "dropin/cuda/memory/memory.h"

#include "dropin/cuda/streams/stream.h"
#include "runtime/work/pools.h"

CUresult wc_cu_device_get_default_mem_pool(CUmemoryPool *pool, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return CU_GIVE(pool, wc_default_pool());
}

CUresult wc_cu_device_get_mem_pool(CUmemoryPool *pool, CUdevice device)
{
    CU_REQUIRE(device == 0);
    return CU_GIVE(pool, wc_current_pool());
}

CUresult wc_cu_device_set_mem_pool(CUdevice device, CUmemoryPool handle)
{
    CU_REQUIRE(device == 0);
    CU_FIND(pool, pool, handle);
    wc_home()->chosen_pool = handle;
    return CUDA_SUCCESS;
}

CUresult wc_check_place(const CUmemLocation *location, CUmemAllocationType type)
{
    CU_REQUIRE(location && location->type && type && type <= CU_MEM_ALLOCATION_TYPE_MANAGED);
    CU_REQUIRE_ELSE(location->type == CU_MEM_LOCATION_TYPE_DEVICE &&
                        type == CU_MEM_ALLOCATION_TYPE_PINNED,
                    CUDA_ERROR_NOT_SUPPORTED);
    CU_REQUIRE(location->id == 0);
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_get_default_mem_pool(CUmemoryPool *pool, CUmemLocation *location,
                                           CUmemAllocationType type)
{
    CU_TRY(wc_check_place(location, type));
    return CU_GIVE(pool, wc_default_pool());
}

CUresult wc_cu_memory_get_mem_pool(CUmemoryPool *pool, CUmemLocation *location,
                                   CUmemAllocationType type)
{
    CU_TRY(wc_check_place(location, type));
    return CU_GIVE(pool, wc_current_pool());
}

CUresult wc_cu_memory_set_mem_pool(CUmemLocation *location, CUmemAllocationType type,
                                   CUmemoryPool pool)
{
    CU_TRY(wc_check_place(location, type));
    return wc_cu_device_set_mem_pool(0, pool);
}

CUresult wc_check_pool_properties(const CUmemPoolProps *properties)
{
    CU_REQUIRE(properties);
    CU_TRY(wc_check_place(&properties->location, properties->allocType));
    return properties->handleTypes ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS;
}

CUresult wc_cu_memory_pool_create(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    CU_TRY(wc_check_pool_properties(properties));
    return CU_GIVE(pool, wc_vendor_pool_new(properties->maxSize));
}

/* A device always has its own pools' memory, and there is no other. */
CUresult wc_cu_memory_pool_get_access(CUmemAccess_flags *flags, CUmemoryPool handle,
                                      CUmemLocation *location)
{
    CU_FIND(pool, pool, handle);
    CU_TRY(wc_check_place(location, CU_MEM_ALLOCATION_TYPE_PINNED));
    return CU_GIVE(flags, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
}

CUresult wc_cu_memory_pool_set_access(CUmemoryPool handle, const CUmemAccessDesc *accesses,
                                      size_t count)
{
    CU_FIND(pool, pool, handle);
    CU_REQUIRE(accesses || !count);
    for (size_t i = 0; i < count; i++) {
        CU_TRY(wc_check_place(&accesses[i].location, CU_MEM_ALLOCATION_TYPE_PINNED));
        CU_REQUIRE_ELSE(accesses[i].flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
                        CUDA_ERROR_INVALID_DEVICE);
    }
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_pool_destroy(CUmemoryPool handle)
{
    CU_FIND(pool, pool, handle);
    CU_REQUIRE(handle != wc_default_pool());
    wc_object_destroy(pool);
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_pool_trim_to(CUmemoryPool handle, size_t kept_bytes)
{
    CU_FIND(pool, pool, handle);
    wc_trim_pool(pool, kept_bytes);
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_pool_get_attribute(CUmemoryPool handle, CUmemPool_attribute attribute,
                                         void *value)
{
    CU_FIND(pool, pool, handle);
    return wc_result_of(wc_read_pool_attribute(pool, (int)attribute, value));
}

CUresult wc_cu_memory_pool_set_attribute(CUmemoryPool handle, CUmemPool_attribute attribute,
                                         void *value)
{
    CU_FIND(pool, pool, handle);
    return wc_result_of(wc_write_pool_attribute(pool, (int)attribute, value));
}

CUresult wc_cu_memory_alloc_from_pool_async(CUdeviceptr *pointer, size_t bytes,
                                            CUmemoryPool pool_handle, CUstream stream_handle)
{
    CU_STREAM(stream, stream_handle);
    CU_FIND(pool, pool, pool_handle);
    CU_TRY(CU_GIVE(pointer, 0));
    uintptr_t start;
    CU_CALL(wc_pool_allocate(pool, stream, bytes, &start));
    return CU_GIVE(pointer, start);
}

CUresult wc_cu_memory_alloc_async(CUdeviceptr *pointer, size_t bytes, CUstream stream)
{
    return wc_cu_memory_alloc_from_pool_async(pointer, bytes, wc_current_pool(), stream);
}

CUresult wc_cu_memory_free_async(CUdeviceptr pointer, CUstream handle)
{
    CU_STREAM(stream, handle);
    if (!pointer)
        return CUDA_SUCCESS;
    struct wc_allocation *allocation = wc_allocation_of(pointer, 1);
    CU_REQUIRE(allocation && allocation->start == pointer &&
               allocation->origin <= WC_ORIGIN_MANAGED);
    CU_CALL(wc_pool_free(allocation, stream));
    return wc_fault;
}

CUresult wc_cu_device_graph_mem_trim(CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return wc_wait_for_device();
}

CUresult wc_cu_device_get_graph_mem_attribute(CUdevice device, CUgraphMem_attribute attribute,
                                              void *value)
{
    CU_TRY(wc_check_device(device));
    return wc_result_of(wc_read_graph_memory_attribute((int)attribute, value));
}

CUresult wc_cu_device_set_graph_mem_attribute(CUdevice device, CUgraphMem_attribute attribute,
                                              void *value)
{
    CU_TRY(wc_check_device(device));
    return wc_result_of(wc_write_graph_memory_attribute((int)attribute, value));
}
