/* Allocation in stream order, and its pools. */
#include "dropin/cudart/call.h"

#include "runtime/work/pools.h"

/* Without a pool, it takes the current one of the stream's device. */
static cudaError_t allocate(void **pointer, size_t bytes, const cudaMemPool_t *pool_handle,
                            cudaStream_t handle)
{
    RT_STREAM(stream, handle);
    RT_FIND(pool, pool, pool_handle ? *pool_handle : wc_current_pool());
    RT_TRY(RT_GIVE(pointer, NULL));
    uintptr_t start;
    RT_CALL(wc_pool_allocate(pool, stream, bytes, &start));
    return RT_GIVE(pointer, (void *)start);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    RT_ENTER;
    return allocate(pointer, bytes, &pool, stream);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
    RT_ENTER;
    return allocate(pointer, bytes, NULL, stream);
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
    RT_TRY(wc_rt_go_to(device));
    return RT_GIVE(pool, wc_default_pool());
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    RT_ENTER;
    RT_TRY(wc_rt_go_to(device));
    return RT_GIVE(pool, wc_current_pool());
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t handle)
{
    RT_ENTER;
    RT_TRY(wc_rt_go_to(device));
    RT_FIND(pool, pool, handle);
    RT_REQUIRE(pool->home == wc_home());
    wc_home()->chosen_pool = handle;
    return cudaSuccess;
}

cudaError_t wc_rt_check_pool(const struct cudaMemPoolProps *properties)
{
    RT_REQUIRE(properties && properties->allocType == cudaMemAllocationTypePinned &&
               properties->location.type != cudaMemLocationTypeInvalid);
    if (properties->location.type != cudaMemLocationTypeDevice || properties->handleTypes) {
        wc_rt_say("pools of the host's memory and pools that processes share are not supported");
        return wc_rt_fail(cudaErrorNotSupported);
    }
    RT_REQUIRE(properties->location.id >= 0 && properties->location.id < wc_rt_device_count);
    return wc_rt_go_to(properties->location.id);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    RT_ENTER;
    RT_TRY(wc_rt_check_pool(properties));
    return RT_GIVE(pool, wc_vendor_pool_new(properties->maxSize));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t handle)
{
    RT_ENTER;
    RT_FIND(pool, pool, handle);
    RT_REQUIRE(handle != pool->home->default_pool);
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

/* A device always reaches its own pools, and is never granted another's. */

static cudaError_t check_place(const struct cudaMemLocation *location)
{
    RT_REQUIRE(location && location->type == cudaMemLocationTypeDevice);
    return wc_rt_check_device(location->id);
}

cudaError_t wc_rt_check_accesses(const struct cudaMemAccessDesc *accesses, size_t count, int owner)
{
    RT_REQUIRE(accesses || !count);
    for (size_t i = 0; i < count; i++) {
        RT_TRY(check_place(&accesses[i].location));
        if (accesses[i].location.id == owner) {
            RT_REQUIRE_ELSE(accesses[i].flags == cudaMemAccessFlagsProtReadWrite,
                            cudaErrorInvalidDevice);
        } else if (accesses[i].flags) {
            wc_rt_say("access to another device's pool is not supported");
            return wc_rt_fail(cudaErrorNotSupported);
        }
    }
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t handle, const struct cudaMemAccessDesc *accesses,
                                 size_t count)
{
    RT_ENTER;
    RT_FIND(pool, pool, handle);
    return wc_rt_check_accesses(accesses, count, wc_rt_number_of(pool->home->device));
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t handle,
                                 struct cudaMemLocation *location)
{
    RT_ENTER;
    RT_FIND(pool, pool, handle);
    RT_TRY(check_place(location));
    return RT_GIVE(flags, wc_rt_devices[location->id] == pool->home->device
                              ? cudaMemAccessFlagsProtReadWrite
                              : cudaMemAccessFlagsProtNone);
}

/* The memory of graphs */

cudaError_t cudaDeviceGraphMemTrim(int device)
{
    RT_ENTER;
    RT_TRY(wc_rt_go_to(device));
    return wc_rt_end_wait(wc_drain());
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value)
{
    RT_ENTER;
    RT_TRY(wc_rt_go_to(device));
    return wc_rt_result(wc_read_graph_memory_attribute((int)attribute, value));
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value)
{
    RT_ENTER;
    RT_TRY(wc_rt_go_to(device));
    return wc_rt_result(wc_write_graph_memory_attribute((int)attribute, value));
}
