/* The one device. Its limits are the runtime's; a feature that it lacks has the attribute 0. */
#include "dropin/cuda/memory/memory.h"

#include "abi/manifest.h"

#include <limits.h>
#include <stdio.h>

#define ATTRIBUTE(name) CU_DEVICE_ATTRIBUTE_##name

static size_t attribute_of(CUdevice_attribute attribute)
{
    const warpc_device *device = wc_exec_device;
    const size_t values[ATTRIBUTE(MAX)] = {
        [ATTRIBUTE(MAX_THREADS_PER_BLOCK)] = device->max_block_threads,
        [ATTRIBUTE(MAX_BLOCK_DIM_X)] = device->max_block[0],
        [ATTRIBUTE(MAX_BLOCK_DIM_Y)] = device->max_block[1],
        [ATTRIBUTE(MAX_BLOCK_DIM_Z)] = device->max_block[2],
        [ATTRIBUTE(MAX_GRID_DIM_X)] = device->max_grid[0],
        [ATTRIBUTE(MAX_GRID_DIM_Y)] = device->max_grid[1],
        [ATTRIBUTE(MAX_GRID_DIM_Z)] = device->max_grid[2],
        [ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK)] = WC_DEFAULT_SHARED_BYTES,
        [ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)] = device->max_shared_bytes,
        [ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)] = device->max_shared_bytes,
        [ATTRIBUTE(TOTAL_CONSTANT_MEMORY)] = WC_MAX_CONSTANT_BYTES,
        [ATTRIBUTE(WARP_SIZE)] = device->warp_size,
        [ATTRIBUTE(MULTIPROCESSOR_COUNT)] = device->multiprocessors,
        /* A thread of the CPU runs one block at a time. */
        [ATTRIBUTE(MAX_BLOCKS_PER_MULTIPROCESSOR)] = 1,
        [ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR)] = device->max_block_threads,
        [ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR)] = WC_COMPUTE_MAJOR,
        [ATTRIBUTE(COMPUTE_CAPABILITY_MINOR)] = WC_COMPUTE_MINOR,
        [ATTRIBUTE(PCI_BUS_ID)] = WC_PCI_BUS,
        [ATTRIBUTE(MAX_PITCH)] = INT_MAX,

        [ATTRIBUTE(GPU_OVERLAP)] = true,
        [ATTRIBUTE(ASYNC_ENGINE_COUNT)] = 1,
        [ATTRIBUTE(CONCURRENT_KERNELS)] = true,
        [ATTRIBUTE(CAN_MAP_HOST_MEMORY)] = true,
        [ATTRIBUTE(UNIFIED_ADDRESSING)] = true,
        [ATTRIBUTE(MANAGED_MEMORY)] = true,
        [ATTRIBUTE(MEMORY_POOLS_SUPPORTED)] = true,
        [ATTRIBUTE(STREAM_PRIORITIES_SUPPORTED)] = true,
        [ATTRIBUTE(COOPERATIVE_LAUNCH)] = true,
        [ATTRIBUTE(COOPERATIVE_MULTI_DEVICE_LAUNCH)] = true,
        [ATTRIBUTE(GLOBAL_L1_CACHE_SUPPORTED)] = true,
        [ATTRIBUTE(LOCAL_L1_CACHE_SUPPORTED)] = true,
        [ATTRIBUTE(CONCURRENT_MANAGED_ACCESS)] = wc_is_on_cpu(),
        [ATTRIBUTE(HOST_REGISTER_SUPPORTED)] = wc_is_on_cpu(),
        [ATTRIBUTE(READ_ONLY_HOST_REGISTER_SUPPORTED)] = wc_is_on_cpu(),
        [ATTRIBUTE(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM)] = wc_is_on_cpu(),
        [ATTRIBUTE(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)] = wc_has_virtual_memory(),

        /* Nominal, since programs divide by them. */
        [ATTRIBUTE(MAX_REGISTERS_PER_BLOCK)] = 64 << 10,
        [ATTRIBUTE(MAX_REGISTERS_PER_MULTIPROCESSOR)] = 64 << 10,
        [ATTRIBUTE(CLOCK_RATE)] = 1000 * 1000,
        [ATTRIBUTE(MEMORY_CLOCK_RATE)] = 1000 * 1000,
        [ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH)] = 128,
        [ATTRIBUTE(L2_CACHE_SIZE)] = 1 << 20,
        [ATTRIBUTE(TEXTURE_ALIGNMENT)] = 256,
        [ATTRIBUTE(TEXTURE_PITCH_ALIGNMENT)] = 32,
        [ATTRIBUTE(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)] = 2,
    };
    return values[attribute] < INT_MAX ? values[attribute] : INT_MAX;
}

CUresult wc_cu_device_get_attribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_REQUIRE(attribute > 0 && attribute < ATTRIBUTE(MAX));
    return CU_GIVE(value, (int)attribute_of(attribute));
}

CUresult wc_cu_device_get_properties(CUdevprop *properties, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_REQUIRE(properties);
    *properties = (CUdevprop){
        .maxThreadsPerBlock = (int)attribute_of(ATTRIBUTE(MAX_THREADS_PER_BLOCK)),
        .sharedMemPerBlock = (int)attribute_of(ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK)),
        .totalConstantMemory = (int)attribute_of(ATTRIBUTE(TOTAL_CONSTANT_MEMORY)),
        .SIMDWidth = (int)attribute_of(ATTRIBUTE(WARP_SIZE)),
        .memPitch = (int)attribute_of(ATTRIBUTE(MAX_PITCH)),
        .regsPerBlock = (int)attribute_of(ATTRIBUTE(MAX_REGISTERS_PER_BLOCK)),
        .clockRate = (int)attribute_of(ATTRIBUTE(CLOCK_RATE)),
        .textureAlign = (int)attribute_of(ATTRIBUTE(TEXTURE_ALIGNMENT)),
    };
    for (int axis = 0; axis < 3; axis++) {
        properties->maxThreadsDim[axis] = (int)attribute_of(ATTRIBUTE(MAX_BLOCK_DIM_X) + axis);
        properties->maxGridSize[axis] = (int)attribute_of(ATTRIBUTE(MAX_GRID_DIM_X) + axis);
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
