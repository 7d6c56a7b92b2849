/* Devices: their properties, their settings, and the calls that wait for one and reset it. */
#include "dropin/cudart/code.h"
#include "dropin/cudart/nvidia.h"

#include <stdio.h>

/* Choosing one */

cudaError_t cudaGetDeviceCount(int *count)
{
    RT_TRY(RT_GIVE(count, 0));
    RT_ENTER_EVEN_AFTER_FAULT;
    return RT_GIVE(count, wc_rt_device_count);
}

cudaError_t cudaGetDevice(int *device)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    return RT_GIVE(device, wc_rt_number_of(wc_self.device));
}

cudaError_t cudaSetDevice(int device)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_go_to(device));
    this_call.device = wc_self.device;
    wc_caller.contexts.items[wc_caller.contexts.count - 1] = wc_primary_context()->object.handle;
    return cudaSuccess;
}

/* A thread never has to fall back on another device, so only the first counts. */
cudaError_t cudaSetValidDevices(int *devices, int count) // NOLINT(readability-non-const-parameter)
{
    int present;
    RT_TRY(cudaGetDeviceCount(&present));
    RT_REQUIRE(count >= 0 && count <= present && (devices || !count));
    for (int i = 0; i < count; i++)
        RT_REQUIRE_ELSE(devices[i] >= 0 && devices[i] < present, cudaErrorInvalidDevice);
    return count ? cudaSetDevice(devices[0]) : cudaSuccess;
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
    RT_REQUIRE(wanted);
    return cudaGetDevice(device);
}

static cudaError_t set_flags(unsigned flags)
{
    const unsigned schedule = flags & cudaDeviceScheduleMask;
    RT_REQUIRE(flags <= cudaDeviceMask && !(schedule & (schedule - 1)));
    wc_rt_context->flags = flags;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags)
{
    RT_REQUIRE(flags <= 1);
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_go_to(device));
    return flags ? set_flags(device_flags) : cudaSuccess;
}

/* Properties */

/* What NVIDIA's device can do, and this library cannot. */
static bool is_withheld(enum cudaDeviceAttr attribute)
{
    return attribute == cudaDevAttrClusterLaunch || attribute == cudaDevAttrIpcEventSupport ||
           attribute == cudaDevAttrMemoryPoolSupportedHandleTypes;
}

/* Any other device is as new as the program's code, so that the host and the kernels choose their
 * ways alike. */
static int attribute_of(enum cudaDeviceAttr attribute, int device)
{
    int value = 0;
    if (is_withheld(attribute) || attribute == cudaDevAttrCooperativeMultiDeviceLaunch)
        return 0;
    if (wc_rt_nvidia.is_used) {
        wc_rt_nvidia.cuDeviceGetAttribute(&value, (int)attribute, wc_rt_nvidia.devices[device]);
        return value;
    }
    if (attribute == cudaDevAttrPciBusId)
        return WC_PCI_BUS + device;
    if (attribute == cudaDevAttrComputeCapabilityMajor)
        return wc_rt_newest_arch() / 10;
    if (attribute == cudaDevAttrComputeCapabilityMinor)
        return wc_rt_newest_arch() % 10;
    return wc_device_attribute(&wc_rt_devices[device]->info, (int)attribute);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    enum { ATTRIBUTE_COUNT = 145 };
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_check_device(device));
    RT_REQUIRE(attribute > 0 && (int)attribute < ATTRIBUTE_COUNT);
    return RT_GIVE(value, attribute_of(attribute, device));
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_REQUIRE(properties);
    RT_TRY(wc_rt_check_device(device));
    *properties =
        (struct cudaDeviceProp){.totalGlobalMem = wc_rt_devices[device]->info.memory_bytes};
    snprintf(properties->name, sizeof properties->name, "%s", wc_rt_devices[device]->name);
    memcpy(properties->uuid.bytes, wc_uuid, sizeof wc_uuid);
    properties->uuid.bytes[sizeof wc_uuid - 1] += (char)device;
    if (wc_rt_nvidia.is_used)
        wc_rt_nvidia.cuDeviceGetUuid_v2(&properties->uuid, wc_rt_nvidia.devices[device]);
#define X(name, value, member) properties->member = attribute_of(name, device);
    WARPC_CUDA_ATTRIBUTES_(X)
#undef X
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int size_bytes, int device)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_check_device(device));
    RT_REQUIRE(id && size_bytes > 0);
    snprintf(
        id, (size_t)size_bytes, "%04X:%02X:%02X.0", attribute_of(cudaDevAttrPciDomainId, device),
        attribute_of(cudaDevAttrPciBusId, device), attribute_of(cudaDevAttrPciDeviceId, device));
    return cudaSuccess;
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *id)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    struct wc_bus_id wanted;
    RT_REQUIRE(device && id && wc_read_bus_id(id, &wanted));
    for (int i = 0; i < wc_rt_device_count; i++)
        if (wanted.domain == (unsigned)attribute_of(cudaDevAttrPciDomainId, i) &&
            wanted.bus == (unsigned)attribute_of(cudaDevAttrPciBusId, i) &&
            wanted.device == (unsigned)attribute_of(cudaDevAttrPciDeviceId, i))
            return RT_GIVE(device, i);
    return wc_rt_fail(cudaErrorInvalidDevice);
}

/* Waiting and resetting */

cudaError_t cudaDeviceSynchronize(void)
{
    RT_ENTER;
    RT_CALL(wc_refuse_context_use(wc_rt_context));
    return wc_rt_end_wait(wc_synchronize());
}

/* A kernel's fault outlasts it, as only a new process has a sound device again. */
cudaError_t cudaDeviceReset(void)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    if (!wc_rt_fault)
        wc_rt_result(wc_drain());
    wc_deactivate_context(wc_primary_context());
    wc_primary_context()->flags = 0;
    if (wc_rt_fault)
        return cudaSuccess;
    RT_TRY(wc_rt_reset_code());
    return wc_rt_result(wc_drain());
}

/* Settings. Unless they go to NVIDIA's driver, they are only kept. */

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    return RT_GIVE(flags, wc_rt_context->flags | cudaDeviceMapHost);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    return set_flags(flags);
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    RT_ENTER;
    RT_REQUIRE(value && limit <= cudaLimitPersistingL2CacheSize);
    *value = wc_rt_context->limits[limit];
    RT_NVIDIA(cuCtxGetLimit(value, (int)limit));
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    enum { MAX_STACK_BYTES = 512 << 10 };
    RT_ENTER;
    RT_REQUIRE(limit <= cudaLimitPersistingL2CacheSize);
    RT_REQUIRE(limit != cudaLimitStackSize || value <= MAX_STACK_BYTES);
    if (limit == cudaLimitMallocHeapSize)
        RT_CALL(wc_set_api_heap_size(value));
    else
        RT_NVIDIA(cuCtxSetLimit((int)limit, value));
    wc_rt_context->limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config)
{
    RT_ENTER;
    return RT_GIVE(config, wc_rt_context->cache_config);
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
    RT_ENTER;
    RT_REQUIRE(config <= cudaFuncCachePreferEqual);
    wc_rt_context->cache_config = config;
    return cudaSuccess;
}

/* Banks have a fixed size, as on every GPU since Kepler. */
cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
    RT_ENTER;
    return RT_GIVE(config, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    RT_ENTER;
    RT_REQUIRE(config <= cudaSharedMemBankSizeEightByte);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    RT_ENTER;
    RT_OFFER(least, WC_LEAST_PRIORITY);
    RT_OFFER(greatest, WC_GREATEST_PRIORITY);
    return cudaSuccess;
}

cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    RT_ENTER;
    RT_NVIDIA(cuCtxResetPersistingL2Cache());
    return cudaSuccess;
}

WC_SAME_AS(cudaThreadSynchronize, cudaDeviceSynchronize);
WC_SAME_AS(cudaThreadExit, cudaDeviceReset);
WC_SAME_AS(cudaThreadGetLimit, cudaDeviceGetLimit);
WC_SAME_AS(cudaThreadSetLimit, cudaDeviceSetLimit);
WC_SAME_AS(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig);
WC_SAME_AS(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig);
