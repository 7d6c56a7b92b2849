/* Allocating and freeing: device, pitched, managed, pinned and registered memory. */
#include "dropin/cuda/memory/memory.h"

#include "dropin/cuda/streams/stream.h"

enum { PITCH_ALIGNMENT = 512 };

CUresult wc_wait_for_device(void)
{
    CU_CALL(wc_drain());
    return wc_fault;
}

static CUresult allocate(enum wc_origin origin, size_t size_bytes, unsigned host_flags,
                         void *pointer)
{
    CU_CURRENT(context);
    CU_REQUIRE(pointer && size_bytes);
    CU_CALL(wc_refuse_unsafe_call());
    struct wc_allocation *allocation = wc_allocate(context, origin, size_bytes);
    if (!allocation) {
        CU_CALL(wc_reclaim());
        CU_TRY(wc_use_context(NULL, &context));
        allocation = wc_allocate(context, origin, size_bytes);
    }
    CU_REQUIRE_ELSE(allocation, CUDA_ERROR_OUT_OF_MEMORY);
    allocation->host_flags = host_flags;
    memcpy(pointer, &allocation->start, sizeof allocation->start);
    return CUDA_SUCCESS;
}

static CUresult free_host_memory(void *start, enum wc_origin origin)
{
    struct wc_allocation *allocation = wc_allocation_of((CUdeviceptr)start, 1);
    CU_REQUIRE(allocation && allocation->start == (CUdeviceptr)start);
    CU_REQUIRE(allocation->origin == origin);
    wc_object_destroy(allocation);
    return wc_wait_for_device();
}

CUresult wc_free_device_memory(CUdeviceptr start, bool waits)
{
    if (!start)
        return CUDA_SUCCESS;
    struct wc_allocation *allocation = wc_allocation_of(start, 1);
    CU_REQUIRE(allocation && allocation->start == start && allocation->origin <= WC_ORIGIN_MANAGED);
    CU_CALL(wc_free_allocation(allocation, waits && !allocation->pool));
    return wc_fault;
}

CUresult wc_cu_memory_alloc_v2(CUdeviceptr *pointer, size_t bytes)
{
    return allocate(WC_ORIGIN_DEVICE, bytes, 0, pointer);
}

CUresult wc_cu_memory_alloc_pitch_v2(CUdeviceptr *pointer, size_t *pitch_bytes, size_t row_bytes,
                                     size_t rows, unsigned element_bytes)
{
    CU_REQUIRE(pitch_bytes && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16));
    size_t pitch = (row_bytes + PITCH_ALIGNMENT - 1) & -(size_t)PITCH_ALIGNMENT, bytes;
    CU_REQUIRE(!__builtin_mul_overflow(pitch, rows, &bytes));
    CU_TRY(allocate(WC_ORIGIN_DEVICE, bytes, 0, pointer));
    return CU_GIVE(pitch_bytes, pitch);
}

CUresult wc_cu_memory_alloc_managed(CUdeviceptr *pointer, size_t bytes, unsigned flags)
{
    CU_REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
    return allocate(WC_ORIGIN_MANAGED, bytes, 0, pointer);
}

CUresult wc_cu_memory_free_v2(CUdeviceptr pointer)
{
    CU_CALL(wc_refuse_unsafe_call());
    return wc_free_device_memory(pointer, true);
}

CUresult wc_cu_memory_host_alloc(void **pointer, size_t bytes, unsigned flags)
{
    CU_CURRENT(context);
    CU_REQUIRE(flags < 2 * CU_MEMHOSTALLOC_WRITECOMBINED);
    if (bytes == 0)
        return CU_GIVE(pointer, NULL);
    return allocate(WC_ORIGIN_PINNED, bytes, flags | CU_MEMHOSTALLOC_DEVICEMAP, pointer);
}

CUresult wc_cu_memory_alloc_host_v2(void **pointer, size_t bytes)
{
    return wc_cu_memory_host_alloc(pointer, bytes, 0);
}

CUresult wc_cu_memory_free_host(void *pointer)
{
    CU_CALL(wc_refuse_unsafe_call());
    return pointer ? free_host_memory(pointer, WC_ORIGIN_PINNED) : CUDA_SUCCESS;
}

CUresult wc_cu_memory_host_register_v2(void *pointer, size_t bytes, unsigned flags)
{
    CU_CURRENT(context);
    CU_REQUIRE(pointer && bytes && flags < 2 * CU_MEMHOSTREGISTER_READ_ONLY);
    CU_CALL(wc_refuse_unsafe_call());
    struct wc_allocation *allocation;
    CU_CALL(wc_register(context, pointer, bytes, &allocation));
    allocation->host_flags = (flags & CU_MEMHOSTREGISTER_PORTABLE) | CU_MEMHOSTALLOC_DEVICEMAP;
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_memory_host_register, wc_cu_memory_host_register_v2);

CUresult wc_cu_memory_host_unregister(void *pointer)
{
    CU_REQUIRE(pointer);
    CU_REQUIRE_ELSE(wc_allocation_of((CUdeviceptr)pointer, 1),
                    CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    return free_host_memory(pointer, WC_ORIGIN_REGISTERED);
}

CUresult wc_cu_memory_host_get_flags(unsigned *flags, void *pointer)
{
    CU_CURRENT(context);
    const struct wc_allocation *allocation = wc_allocation_of((CUdeviceptr)pointer, 1);
    CU_REQUIRE(allocation && wc_is_host_memory(allocation));
    return CU_GIVE(flags, allocation->host_flags);
}

CUresult wc_cu_memory_host_get_device_pointer_v2(CUdeviceptr *address, void *pointer,
                                                 unsigned flags)
{
    CU_REQUIRE(flags == 0);
    CU_TRY(wc_cu_memory_host_get_flags(&flags, pointer));
    const struct wc_allocation *allocation = wc_allocation_of((CUdeviceptr)pointer, 1);
    return CU_GIVE(address, allocation->device_start + ((CUdeviceptr)pointer - allocation->start));
}

CUresult wc_cu_memory_get_address_range_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr pointer)
{
    CU_CURRENT(context);
    const struct wc_allocation *allocation = wc_allocation_of(pointer, 1);
    CU_REQUIRE_ELSE(allocation, CUDA_ERROR_NOT_FOUND);
    CU_OFFER(start, allocation->start);
    CU_OFFER(bytes, allocation->size_bytes);
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_get_info_v2(size_t *free_bytes, size_t *total_bytes)
{
    CU_CURRENT(context);
    CU_OFFER(free_bytes, wc_free_device_bytes());
    CU_OFFER(total_bytes, wc_exec_device->memory_bytes);
    return CUDA_SUCCESS;
}

/* Hints for managed memory. They are checked, and never change a result. */

static CUresult find_managed(CUdeviceptr start, size_t bytes, struct wc_allocation **allocation)
{
    *allocation = wc_allocation_of(start, bytes);
    CU_REQUIRE(bytes && *allocation && (*allocation)->is_managed);
    return CUDA_SUCCESS;
}

static CUdevice device_at(CUmemLocation location)
{
    return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : CU_DEVICE_CPU;
}

CUresult wc_cu_memory_prefetch_async(CUdeviceptr start, size_t bytes, CUdevice device,
                                     CUstream handle)
{
    struct wc_allocation *allocation;
    CU_STREAM(stream, handle);
    CU_CALL(wc_refuse_in_capture(stream));
    CU_TRY(find_managed(start, bytes, &allocation));
    return device == CU_DEVICE_CPU ? CUDA_SUCCESS : wc_check_device(device);
}

CUresult wc_cu_memory_prefetch_async_v2(CUdeviceptr start, size_t bytes, CUmemLocation location,
                                        unsigned flags, CUstream stream)
{
    CU_REQUIRE(flags == 0 && location.type != CU_MEM_LOCATION_TYPE_INVALID);
    return wc_cu_memory_prefetch_async(start, bytes, device_at(location), stream);
}

CUresult wc_cu_memory_advise(CUdeviceptr start, size_t bytes, CUmem_advise advice, CUdevice device)
{
    struct wc_allocation *allocation;
    CU_CURRENT(context);
    CU_TRY(find_managed(start, bytes, &allocation));
    CU_REQUIRE(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY &&
               advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY);
    bool names_device =
        advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
    return names_device && device != CU_DEVICE_CPU ? wc_check_device(device) : CUDA_SUCCESS;
}

CUresult wc_cu_memory_advise_v2(CUdeviceptr start, size_t bytes, CUmem_advise advice,
                                CUmemLocation location)
{
    CU_REQUIRE(location.type != CU_MEM_LOCATION_TYPE_INVALID);
    return wc_cu_memory_advise(start, bytes, advice, device_at(location));
}

CUresult wc_cu_stream_attach_mem_async(CUstream handle, CUdeviceptr start, size_t bytes,
                                       unsigned flags)
{
    struct wc_allocation *allocation;
    CU_STREAM(stream, handle);
    CU_REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
               flags == CU_MEM_ATTACH_SINGLE);
    return find_managed(start, bytes ? bytes : 1, &allocation);
}
