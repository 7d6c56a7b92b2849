/* Allocation in stream order. Memory comes at once, and a pool only counts it. */
#include "dropin/cuda/memory/memory.h"

#include "dropin/cuda/streams/stream.h"

/* NVIDIA's pools grow by this much at a time, so their greatest size is rounded up to it. */
enum { POOL_STEP_BYTES = 32 << 20 };

static CUmemoryPool default_handle, current_handle;

static CUmemoryPool create(size_t max_bytes)
{
    struct wc_pool *pool = WC_NEW(pool, NULL, NULL);
    pool->max_bytes = (max_bytes - 1) | (POOL_STEP_BYTES - 1); /* 0 stands for no limit */
    pool->max_bytes += pool->max_bytes < SIZE_MAX;
    return pool->object.handle;
}

static CUmemoryPool default_pool(void)
{
    return default_handle ? default_handle : (default_handle = create(0));
}

static CUmemoryPool current_pool(void)
{
    return wc_object_find(current_handle, WC_KIND_pool) ? current_handle : default_pool();
}

CUresult wc_cu_device_get_default_mem_pool(CUmemoryPool *pool, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return CU_GIVE(pool, default_pool());
}

CUresult wc_cu_device_get_mem_pool(CUmemoryPool *pool, CUdevice device)
{
    CU_REQUIRE(device == 0);
    return CU_GIVE(pool, current_pool());
}

CUresult wc_cu_device_set_mem_pool(CUdevice device, CUmemoryPool handle)
{
    CU_REQUIRE(device == 0);
    CU_FIND(pool, pool, handle);
    current_handle = handle;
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
    return CU_GIVE(pool, default_pool());
}

CUresult wc_cu_memory_get_mem_pool(CUmemoryPool *pool, CUmemLocation *location,
                                   CUmemAllocationType type)
{
    CU_TRY(wc_check_place(location, type));
    return CU_GIVE(pool, current_pool());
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
    return CU_GIVE(pool, create(properties->maxSize));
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
    CU_REQUIRE(handle != default_handle);
    wc_object_destroy(pool);
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_pool_trim_to(CUmemoryPool handle, size_t kept_bytes)
{
    (void)kept_bytes;
    CU_FIND(pool, pool, handle);
    return CUDA_SUCCESS;
}

static bool is_reuse(CUmemPool_attribute attribute)
{
    return attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
           attribute <= CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES;
}

static bool is_high_mark(CUmemPool_attribute attribute)
{
    return attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH ||
           attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH;
}

CUresult wc_cu_memory_pool_get_attribute(CUmemoryPool handle, CUmemPool_attribute attribute,
                                         void *value)
{
    CU_FIND(pool, pool, handle);
    if (is_reuse(attribute))
        return CU_GIVE((int *)value, !pool->forbids_reuse[attribute]);
    if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        return CU_GIVE((cuuint64_t *)value, pool->release_threshold);
    if (is_high_mark(attribute))
        return CU_GIVE((cuuint64_t *)value, pool->most_used_bytes);
    CU_REQUIRE(attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT ||
               attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT);
    return CU_GIVE((cuuint64_t *)value, pool->used_bytes);
}

CUresult wc_cu_memory_pool_set_attribute(CUmemoryPool handle, CUmemPool_attribute attribute,
                                         void *value)
{
    CU_FIND(pool, pool, handle);
    CU_REQUIRE(value);
    if (is_reuse(attribute))
        pool->forbids_reuse[attribute] = *(int *)value == 0;
    else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        pool->release_threshold = *(cuuint64_t *)value;
    else if (is_high_mark(attribute) && *(cuuint64_t *)value == 0)
        pool->most_used_bytes = pool->used_bytes;
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_alloc_from_pool_async(CUdeviceptr *pointer, size_t bytes,
                                            CUmemoryPool pool_handle, CUstream stream_handle)
{
    CU_STREAM(stream, stream_handle);
    CU_FIND(pool, pool, pool_handle);
    CU_TRY(CU_GIVE(pointer, 0));
    if (bytes == 0)
        return CUDA_SUCCESS;
    if (stream->capture) {
        struct wc_work work;
        CU_CALL(wc_allocation_work(bytes, &work));
        *pointer = work.memory->start;
        return wc_result_of(wc_submit(stream, &work));
    }
    CU_CALL(wc_refuse_unsafe_call());
    CU_REQUIRE_ELSE(bytes <= pool->max_bytes - pool->used_bytes, CUDA_ERROR_OUT_OF_MEMORY);
    /* A pool belongs to the device, so its memory outlives the context. */
    struct wc_allocation *allocation = wc_allocate(NULL, WC_ORIGIN_DEVICE, bytes);
    CU_REQUIRE_ELSE(allocation, CUDA_ERROR_OUT_OF_MEMORY);
    allocation->pool = pool_handle;
    pool->used_bytes += bytes;
    if (pool->used_bytes > pool->most_used_bytes)
        pool->most_used_bytes = pool->used_bytes;
    return CU_GIVE(pointer, allocation->start);
}

CUresult wc_cu_memory_alloc_async(CUdeviceptr *pointer, size_t bytes, CUstream stream)
{
    return wc_cu_memory_alloc_from_pool_async(pointer, bytes, current_pool(), stream);
}

CUresult wc_cu_memory_free_async(CUdeviceptr pointer, CUstream handle)
{
    CU_STREAM(stream, handle);
    if (!stream->capture || !pointer)
        return wc_free_device_memory(pointer, false);
    struct wc_work work;
    CU_CALL(wc_freeing_work(pointer, &work));
    return wc_result_of(wc_submit(stream, &work));
}

CUresult wc_cu_device_graph_mem_trim(CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return wc_wait_for_device();
}
