/* Allocating and freeing: device, pitched, managed, pinned and registered memory. */
#include "dropin/cudart/code.h"
#include "dropin/cudart/nvidia.h"

enum { PITCH_ALIGNMENT = 512 };

bool wc_rt_is_drivers_memory(const void *pointer)
{
    struct wc_context *context;
    return pointer && !wc_api_device->backend->is_host &&
           !wc_allocation_across((uintptr_t)pointer, 1) && !wc_enter(&context) &&
           !context->backend->is_ordinary(context, pointer);
}

static cudaError_t allocate(enum wc_origin origin, size_t bytes, unsigned host_flags,
                            void **pointer)
{
    RT_ENTER;
    RT_TRY(RT_GIVE(pointer, NULL));
    RT_CALL(wc_refuse_unsafe_call());
    if (bytes == 0)
        return cudaSuccess;
    struct wc_allocation *allocation = wc_allocate(wc_rt_context, origin, bytes);
    if (!allocation) {
        /* Memory that cudaFreeAsync() gave up is free only after a wait. */
        RT_TRY(wc_rt_end_wait(wc_reclaim()));
        allocation = wc_allocate(wc_rt_context, origin, bytes);
    }
    RT_REQUIRE_ELSE(allocation, cudaErrorMemoryAllocation);
    allocation->host_flags = host_flags;
    *pointer = (void *)allocation->start;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    return allocate(WC_ORIGIN_DEVICE, bytes, 0, pointer);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch_bytes, size_t row_bytes, size_t rows)
{
    size_t pitch = (row_bytes + PITCH_ALIGNMENT - 1) & -(size_t)PITCH_ALIGNMENT, bytes;
    RT_REQUIRE(pitch_bytes);
    RT_REQUIRE_ELSE(pitch >= row_bytes && !__builtin_mul_overflow(pitch, rows, &bytes),
                    cudaErrorMemoryAllocation);
    RT_TRY(cudaMalloc(pointer, bytes));
    *pitch_bytes = bytes ? pitch : 0;
    return cudaSuccess;
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    size_t rows;
    RT_REQUIRE_ELSE(!__builtin_mul_overflow(extent.height, extent.depth, &rows),
                    cudaErrorMemoryAllocation);
    RT_TRY(RT_GIVE(pointer, ((struct cudaPitchedPtr){NULL, 0, extent.width, extent.height})));
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags)
{
    RT_REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    return allocate(WC_ORIGIN_MANAGED, bytes, 0, pointer);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    RT_REQUIRE(flags < 2 * cudaHostAllocWriteCombined);
    return allocate(WC_ORIGIN_PINNED, bytes, flags | cudaHostAllocMapped, pointer);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes)
{
    return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

static cudaError_t free_memory(void *pointer, bool is_pinned, bool waits)
{
    if (!pointer)
        return cudaSuccess;
    struct wc_allocation *allocation = wc_allocation_of((uintptr_t)pointer, 1);
    if (!allocation) {
        /* The drain comes first, as the memory may be waiting for it after an earlier call. */
        if (wc_rt_is_drivers_memory(pointer))
            RT_TRY(wc_rt_end_wait(wc_drain()));
        RT_REQUIRE(wc_rt_is_drivers_memory(pointer) && wc_api_device->backend->free(pointer));
        return cudaSuccess;
    }
    RT_REQUIRE(allocation->start == (uintptr_t)pointer);
    RT_REQUIRE(is_pinned ? allocation->origin == WC_ORIGIN_PINNED
                         : allocation->origin <= WC_ORIGIN_MANAGED);
    RT_CALL(wc_go_to(allocation->home));
    return wc_rt_end_wait(wc_free_allocation(allocation, waits && !allocation->pool));
}

cudaError_t wc_rt_free(void *pointer, bool waits)
{
    return free_memory(pointer, false, waits);
}

cudaError_t cudaFree(void *pointer)
{
    RT_ENTER;
    RT_CALL(wc_refuse_unsafe_call());
    return wc_rt_free(pointer, true);
}

cudaError_t cudaFreeHost(void *pointer)
{
    RT_ENTER;
    RT_CALL(wc_refuse_unsafe_call());
    return free_memory(pointer, true, true);
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    RT_ENTER;
    size_t available = wc_free_device_bytes();
    if (!wc_api_device->backend->is_host)
        RT_CALL(warpc_memory_available(&available));
    RT_OFFER(free_bytes, available);
    RT_OFFER(total_bytes, wc_self.device->info.memory_bytes);
    return cudaSuccess;
}

/* The host's memory */

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags)
{
    RT_ENTER;
    RT_REQUIRE(pointer && bytes && flags < 2 * cudaHostRegisterReadOnly);
    RT_CALL(wc_refuse_unsafe_call());
    struct wc_allocation *allocation;
    RT_CALL(wc_register(wc_rt_context, pointer, bytes, &allocation));
    allocation->host_flags = (flags & cudaHostRegisterPortable) | cudaHostAllocMapped;
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer)
{
    RT_ENTER;
    RT_REQUIRE(pointer);
    struct wc_allocation *allocation = wc_allocation_of((uintptr_t)pointer, 1);
    RT_REQUIRE_ELSE(allocation, cudaErrorHostMemoryNotRegistered);
    RT_REQUIRE(allocation->start == (uintptr_t)pointer &&
               allocation->origin == WC_ORIGIN_REGISTERED);
    RT_CALL(wc_go_to(allocation->home));
    wc_object_destroy(allocation);
    return wc_rt_end_wait(wc_drain());
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer)
{
    RT_ENTER;
    const struct wc_allocation *allocation = wc_allocation_of((uintptr_t)pointer, 1);
    RT_REQUIRE(allocation && wc_is_host_memory(allocation));
    return RT_GIVE(flags, allocation->host_flags);
}

static void *device_address(const struct wc_allocation *allocation, const void *pointer)
{
    return (void *)(allocation->device_start + ((uintptr_t)pointer - allocation->start));
}

cudaError_t cudaHostGetDevicePointer(void **address, void *pointer, unsigned flags)
{
    RT_ENTER;
    const struct wc_allocation *allocation = wc_allocation_of((uintptr_t)pointer, 1);
    RT_REQUIRE(flags == 0 && allocation &&
               (wc_is_host_memory(allocation) || allocation->is_managed));
    return RT_GIVE(address, device_address(allocation, pointer));
}

/* Queries */

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    RT_ENTER;
    const struct wc_allocation *allocation = wc_allocation_of((uintptr_t)pointer, 1);
    void *address = (void *)pointer;
    const int device = wc_rt_number_of(allocation ? allocation->home->device : wc_self.device);
    struct cudaPointerAttributes found = {cudaMemoryTypeDevice, device, address, address};
    if (allocation && allocation->is_managed)
        found.type = cudaMemoryTypeManaged;
    else if (allocation && wc_is_host_memory(allocation))
        found = (struct cudaPointerAttributes){cudaMemoryTypeHost, device,
                                               device_address(allocation, pointer), address};
    else if (allocation || wc_rt_is_drivers_memory(pointer))
        found.hostPointer = NULL;
    else
        found = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId,
                                               NULL, address};
    return RT_GIVE(attributes, found);
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol)
{
    RT_ENTER;
    char *start;
    size_t size_bytes;
    RT_TRY(wc_rt_find_variable(symbol, &start, &size_bytes));
    return RT_GIVE(address, start);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    RT_ENTER;
    char *start;
    size_t size_bytes;
    RT_TRY(wc_rt_find_variable(symbol, &start, &size_bytes));
    return RT_GIVE(bytes, size_bytes);
}

/* Hints for managed memory. They never change a result, and only NVIDIA's driver hears them. */

static cudaError_t check_managed(const void *pointer, size_t bytes)
{
    const struct wc_allocation *allocation = wc_allocation_of((uintptr_t)pointer, bytes);
    RT_REQUIRE(bytes && (allocation ? allocation->is_managed : wc_rt_is_drivers_memory(pointer)));
    return cudaSuccess;
}

static cudaError_t to_drivers_device(int *device)
{
    if (*device == cudaCpuDeviceId)
        return cudaSuccess;
    RT_TRY(wc_rt_check_device(*device));
    return RT_GIVE(device, wc_rt_nvidia.devices[*device]);
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device, cudaStream_t handle)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_CALL(wc_refuse_in_capture(stream));
    RT_TRY(check_managed(pointer, bytes));
    RT_TRY(to_drivers_device(&device));
    RT_CALL(wc_prepare_stream(stream));
    RT_NVIDIA(cuMemPrefetchAsync(pointer, bytes, device, stream->queue));
    return cudaSuccess;
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                          int device)
{
    RT_ENTER;
    RT_TRY(check_managed(pointer, bytes));
    RT_REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
        RT_TRY(to_drivers_device(&device));
    RT_NVIDIA(cuMemAdvise(pointer, bytes, (int)advice, device));
    return cudaSuccess;
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t handle, void *pointer, size_t bytes,
                                     unsigned flags)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    RT_REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
               flags == cudaMemAttachSingle);
    return check_managed(pointer, bytes ? bytes : 1);
}
