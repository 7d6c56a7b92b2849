/* The one device. Its limits are the runtime's; a feature that it lacks has the attribute 0. */
#include "dropin/cuda/memory/memory.h"

#include <stdio.h>

#define ATTRIBUTE(name) CU_DEVICE_ATTRIBUTE_##name

static int attribute_of(CUdevice_attribute attribute)
{
    if (attribute == ATTRIBUTE(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED))
        return wc_has_virtual_memory();
    return wc_device_attribute(wc_exec_device, (int)attribute);
}

CUresult wc_cu_device_get_attribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_REQUIRE(attribute > 0 && attribute < ATTRIBUTE(MAX));
    return CU_GIVE(value, attribute_of(attribute));
}

CUresult wc_cu_device_get_properties(CUdevprop *properties, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_REQUIRE(properties);
    *properties = (CUdevprop){
        .maxThreadsPerBlock = attribute_of(ATTRIBUTE(MAX_THREADS_PER_BLOCK)),
        .sharedMemPerBlock = attribute_of(ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK)),
        .totalConstantMemory = attribute_of(ATTRIBUTE(TOTAL_CONSTANT_MEMORY)),
        .SIMDWidth = attribute_of(ATTRIBUTE(WARP_SIZE)),
        .memPitch = attribute_of(ATTRIBUTE(MAX_PITCH)),
        .regsPerBlock = attribute_of(ATTRIBUTE(MAX_REGISTERS_PER_BLOCK)),
        .clockRate = attribute_of(ATTRIBUTE(CLOCK_RATE)),
        .textureAlign = attribute_of(ATTRIBUTE(TEXTURE_ALIGNMENT)),
    };
    for (int axis = 0; axis < 3; axis++) {
        properties->maxThreadsDim[axis] = attribute_of(ATTRIBUTE(MAX_BLOCK_DIM_X) + axis);
        properties->maxGridSize[axis] = attribute_of(ATTRIBUTE(MAX_GRID_DIM_X) + axis);
    }
    return CUDA_SUCCESS;
}

CUresult wc_cu_device_get_count(int *count)
{
    return CU_GIVE(count, 1);
}

CUresult wc_cu_device_get(CUdevice *device, int ordinal)
{
    CU_TRY(wc_check_device(ordinal));
    return CU_GIVE(device, 0);
}

static CUresult give_text(char *buffer, int size_bytes, CUdevice device, const char *prefix,
                          const char *text)
{
    CU_TRY(wc_check_device(device));
    CU_REQUIRE(buffer && size_bytes > 0);
    snprintf(buffer, (size_t)size_bytes, "%s%s", prefix, text);
    return CUDA_SUCCESS;
}

CUresult wc_cu_device_get_name(char *name, int size_bytes, CUdevice device)
{
    return give_text(name, size_bytes, device, WC_NAME_PREFIX, wc_exec_device->name);
}

CUresult wc_cu_device_get_pci_bus_id(char *id, int size_bytes, CUdevice device)
{
    return give_text(id, size_bytes, device, "", WC_PCI_BUS_ID);
}

CUresult wc_cu_device_get_by_pci_bus_id(CUdevice *device, const char *id)
{
    CU_REQUIRE(device && id && strchr(id, ':'));
    CU_REQUIRE_ELSE(wc_is_our_bus_id(id), CUDA_ERROR_INVALID_DEVICE);
    return CU_GIVE(device, 0);
}

CUresult wc_cu_device_get_uuid_v2(CUuuid *uuid, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_REQUIRE(uuid);
    memcpy(uuid->bytes, wc_uuid, sizeof uuid->bytes);
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_device_get_uuid, wc_cu_device_get_uuid_v2);

CUresult wc_cu_device_total_mem_v2(size_t *bytes, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return CU_GIVE(bytes, wc_exec_device->memory_bytes);
}

CUresult wc_cu_device_compute_capability(int *major, int *minor, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_TRY(CU_GIVE(major, WC_COMPUTE_MAJOR));
    return CU_GIVE(minor, WC_COMPUTE_MINOR);
}

CUresult wc_cu_device_can_access_peer(int *can, CUdevice device, CUdevice peer)
{
    CU_TRY(wc_check_device(device));
    CU_TRY(wc_check_device(peer));
    return CU_GIVE(can, false);
}

/* It takes two devices. */
CUresult wc_cu_device_get_p2p_attribute(int *value, CUdevice_P2PAttribute attribute, CUdevice from,
                                        CUdevice to)
{
    (void)attribute, (void)from, (void)to;
    return value ? CUDA_ERROR_INVALID_DEVICE : CUDA_ERROR_INVALID_VALUE;
}

CUresult wc_cu_device_get_exec_affinity_support(int *is_supported, CUexecAffinityType type,
                                                CUdevice device)
{
    CU_TRY(wc_check_device(device));
    (void)type;
    return CU_GIVE(is_supported, false);
}
