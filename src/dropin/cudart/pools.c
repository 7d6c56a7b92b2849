/* Allocation in stream order, and its pools. */
#include "dropin/cudart/call.h"

#include "runtime/work/pools.h"

static cudaError_t allocate(void **pointer, size_t bytes, cudaMemPool_t pool_handle,
                            cudaStream_t handle)
{
    RT_STREAM(stream, handle);
    RT_FIND(pool, pool, pool_handle);
    RT_TRY(RT_GIVE(pointer, NULL));
    uintptr_t start;
    RT_CALL(wc_pool_allocate(pool, stream, bytes, &start));
    return RT_GIVE(pointer, (void *)start);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    RT_ENTER;
    return allocate(pointer, bytes, pool, stream);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
    RT_ENTER;
    return allocate(pointer, bytes, wc_current_pool(), stream);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t handle)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    struct wc_allocation *allocation = wc_allocation_of((uintptr_t)pointer, 1);
    if (!pointer || (!allocation && !stream->capture))
        return wc_rt_free(pointer, false);
    RT_REQUIRE(allocation && allocation->start == (uintptr_t)pointer &&
               allocation->origin <= WC_ORIGIN_MANAGED);
    return wc_rt_end_wait(wc_pool_free(allocation, stream));
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    RT_ENTER;
    RT_TRY(wc_rt_check_device(device));
    return RT_GIVE(pool, wc_default_pool());
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    RT_ENTER;
    RT_TRY(wc_rt_check_device(device));
    return RT_GIVE(pool, wc_current_pool());
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t handle)
{
    RT_ENTER;
    RT_TRY(wc_rt_check_device(device));
    RT_FIND(pool, pool, handle);
    wc_home()->chosen_pool = handle;
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    RT_ENTER;
    RT_REQUIRE(properties && properties->allocType == cudaMemAllocationTypePinned &&
               properties->location.type != cudaMemLocationTypeInvalid);
    if (properties->location.type != cudaMemLocationTypeDevice || properties->handleTypes) {
        wc_rt_say("pools of the host's memory and pools that processes share are not supported");
        return wc_rt_fail(cudaErrorNotSupported);
    }
    RT_REQUIRE(properties->location.id == 0);
    return RT_GIVE(pool, wc_vendor_pool_new(properties->maxSize));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t handle)
{
    RT_ENTER;
    RT_FIND(pool, pool, handle);
    RT_REQUIRE(handle != wc_default_pool());
    wc_object_destroy(pool);
    return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t handle, size_t kept_bytes)
{
    RT_ENTER;
    RT_FIND(pool, pool, handle);
    wc_trim_pool(pool, kept_bytes);
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, enum cudaMemPoolAttr attribute,
                                    void *value)
{
    RT_ENTER;
    RT_FIND(pool, pool, handle);
    return wc_rt_result(wc_read_pool_attribute(pool, (int)attribute, value));
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, enum cudaMemPoolAttr attribute,
                                    void *value)
{
    RT_ENTER;
    RT_FIND(pool, pool, handle);
    return wc_rt_result(wc_write_pool_attribute(pool, (int)attribute, value));
}
