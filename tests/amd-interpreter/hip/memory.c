/* Allocations, copies and fills. */
#include "hip/hip.h"

#include "machine/regions.h"

#include <string.h>

static size_t allocated_bytes;

static hipError_t allocate(void **pointer, size_t size_bytes, enum region_kind kind)
{
    HOLD_MACHINE();
    *pointer = NULL;
    if (!size_bytes)
        return hipSuccess;
    if (size_bytes > DEVICE_MEMORY_BYTES - allocated_bytes ||
        !(*pointer = allocate_region(size_bytes, kind)))
        return hipErrorOutOfMemory;
    allocated_bytes += size_bytes;
    return hipSuccess;
}

HIP_API hipMalloc(void **pointer, size_t size_bytes)
{
    return allocate(pointer, size_bytes, DEVICE_MEMORY);
}

HIP_API hipMallocManaged(void **pointer, size_t size_bytes, unsigned flags)
{
    (void)flags;
    return allocate(pointer, size_bytes, MANAGED_MEMORY);
}

HIP_API hipHostMalloc(void **pointer, size_t size_bytes, unsigned flags)
{
    (void)flags;
    return allocate(pointer, size_bytes, PINNED_MEMORY);
}

HIP_API hipFree(void *pointer)
{
    HOLD_MACHINE();
    const struct region *region = region_at((uintptr_t)pointer);
    if (!region || region->start != (uintptr_t)pointer || region->kind >= VARIABLES)
        return pointer ? hipErrorInvalidValue : hipSuccess;
    allocated_bytes -= region->size_bytes;
    free_region(pointer);
    return hipSuccess;
}

HIP_API hipHostFree(void *pointer)
{
    return hipFree(pointer);
}

HIP_API hipHostRegister(void *start, size_t size_bytes, unsigned flags)
{
    (void)flags;
    HOLD_MACHINE();
    const struct region *known = region_at((uintptr_t)start);
    known = known ? known : region_at((uintptr_t)start + size_bytes - 1);
    if (known)
        return known->kind == REGISTERED_MEMORY ? hipErrorHostMemoryAlreadyRegistered
                                                : hipErrorInvalidValue;
    add_region(start, size_bytes, REGISTERED_MEMORY);
    return hipSuccess;
}

HIP_API hipHostUnregister(void *start)
{
    HOLD_MACHINE();
    const struct region *region = region_at((uintptr_t)start);
    if (!region || region->start != (uintptr_t)start || region->kind != REGISTERED_MEMORY)
        return hipErrorHostMemoryNotRegistered;
    remove_region(start);
    return hipSuccess;
}

HIP_API hipHostGetDevicePointer(void **address, void *pointer, unsigned flags)
{
    (void)flags;
    HOLD_MACHINE();
    *address = pointer;
    return region_at((uintptr_t)pointer) ? hipSuccess : hipErrorInvalidValue;
}

HIP_API hipMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    HOLD_MACHINE();
    *free_bytes = DEVICE_MEMORY_BYTES - allocated_bytes;
    *total_bytes = DEVICE_MEMORY_BYTES;
    return hipSuccess;
}

struct pointer_attributes {
    unsigned memory_type;
    int device;
    const void *device_pointer, *host_pointer;
    int is_managed;
    unsigned flags;
};

HIP_API hipPointerGetAttributes(struct pointer_attributes *attributes, const void *pointer)
{
    enum { UNREGISTERED, HOST, DEVICE, MANAGED };
    HOLD_MACHINE();
    const struct region *region = region_at((uintptr_t)pointer);
    *attributes = (struct pointer_attributes){UNREGISTERED, .host_pointer = pointer};
    if (region) {
        attributes->device_pointer = pointer;
        attributes->is_managed = region->kind == MANAGED_MEMORY;
        const bool is_hosts = region->kind == PINNED_MEMORY || region->kind == REGISTERED_MEMORY;
        attributes->memory_type = attributes->is_managed ? MANAGED : is_hosts ? HOST : DEVICE;
    }
    return hipSuccess;
}

static bool overruns(const void *pointer, size_t size_bytes)
{
    const struct region *region = region_at((uintptr_t)pointer);
    return !pointer ||
           (region && size_bytes > region->start + region->size_bytes - (uintptr_t)pointer);
}

HIP_API hipMemsetD8Async(void *to, unsigned char byte, size_t size_bytes, void *stream)
{
    (void)stream;
    HOLD_MACHINE();
    if (!region_at((uintptr_t)to) || overruns(to, size_bytes))
        return hipErrorInvalidValue;
    memset(to, byte, size_bytes);
    return hipSuccess;
}

HIP_API hipMemcpy2DAsync(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                         size_t row_bytes, size_t rows, int direction, void *stream)
{
    (void)direction, (void)stream;
    HOLD_MACHINE();
    if (!rows || !row_bytes)
        return hipSuccess;
    if (overruns(to, (rows - 1) * to_pitch + row_bytes) ||
        overruns(from, (rows - 1) * from_pitch + row_bytes))
        return hipErrorInvalidValue;
    for (size_t row = 0; row < rows; row++)
        memmove(to + row * to_pitch, from + row * from_pitch, row_bytes);
    return hipSuccess;
}

HIP_API hipMemcpyAsync(void *to, const void *from, size_t size_bytes, int direction, void *stream)
{
    return hipMemcpy2DAsync(to, size_bytes, from, size_bytes, size_bytes, 1, direction, stream);
}
