/* The one device: its properties, its settings, and the calls that wait for it and reset it. */
#include "dropin/cudart/code.h"
#include "dropin/cudart/nvidia.h"

#include <stdio.h>

/* Choosing it */

cudaError_t cudaGetDeviceCount(int *count)
{
    RT_TRY(RT_GIVE(count, 0));
    RT_ENTER_EVEN_AFTER_FAULT;
    return RT_GIVE(count, 1);
}

cudaError_t cudaGetDevice(int *device)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    return RT_GIVE(device, 0);
}

cudaError_t cudaSetDevice(int device)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    return wc_rt_check_device(device);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
    RT_REQUIRE(wanted);
    return cudaGetDevice(device);
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags)
{
    RT_REQUIRE(flags <= 1);
    RT_TRY(cudaSetDevice(device));
    return flags ? cudaSetDeviceFlags(device_flags) : cudaSuccess;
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
static int attribute_of(enum cudaDeviceAttr attribute)
{
    int value = 0;
    if (is_withheld(attribute) || attribute == cudaDevAttrCooperativeMultiDeviceLaunch)
        return 0;
    if (wc_rt_nvidia.is_used) {
        wc_rt_nvidia.cuDeviceGetAttribute(&value, (int)attribute, wc_rt_nvidia.device);
        return value;
    }
    if (attribute == cudaDevAttrComputeCapabilityMajor)
        return wc_rt_newest_arch() / 10;
    if (attribute == cudaDevAttrComputeCapabilityMinor)
        return wc_rt_newest_arch() % 10;
    return wc_device_attribute(&wc_api_device->info, (int)attribute);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    enum { ATTRIBUTE_COUNT = 145 };
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_check_device(device));
    RT_REQUIRE(attribute > 0 && (int)attribute < ATTRIBUTE_COUNT);
    return RT_GIVE(value, attribute_of(attribute));
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_REQUIRE(properties);
    RT_TRY(wc_rt_check_device(device));
    *properties = (struct cudaDeviceProp){.totalGlobalMem = wc_api_device->info.memory_bytes};
    snprintf(properties->name, sizeof properties->name, "%s", wc_api_device->name);
    memcpy(properties->uuid.bytes, wc_uuid, sizeof wc_uuid);
    if (wc_rt_nvidia.is_used)
        wc_rt_nvidia.cuDeviceGetUuid_v2(&properties->uuid, wc_rt_nvidia.device);
#define X(name, value, member) properties->member = attribute_of(name);
    WARPC_CUDA_ATTRIBUTES_(X)
#undef X
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int size_bytes, int device)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_check_device(device));
    RT_REQUIRE(id && size_bytes > 0);
    snprintf(id, (size_t)size_bytes, "%04X:%02X:%02X.0", attribute_of(cudaDevAttrPciDomainId),
             attribute_of(cudaDevAttrPciBusId), attribute_of(cudaDevAttrPciDeviceId));
    return cudaSuccess;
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
    wc_deactivate_context(wc_rt_context);
    wc_rt_context->flags = 0;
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
    const unsigned schedule = flags & cudaDeviceScheduleMask;
    RT_REQUIRE(flags <= cudaDeviceMask && !(schedule & (schedule - 1)));
    wc_rt_context->flags = flags;
    return cudaSuccess;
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
    return cudaSuccess;
}

/* The device is not its own peer. */

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_check_device(device | peer));
    return RT_GIVE(can, false);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    RT_ENTER;
    RT_REQUIRE(flags == 0);
    return wc_rt_fail(peer ? cudaErrorInvalidDevice : cudaErrorPeerAccessUnsupported);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    RT_ENTER;
    return wc_rt_fail(peer ? cudaErrorInvalidDevice : cudaErrorPeerAccessNotEnabled);
}

WC_SAME_AS(cudaThreadSynchronize, cudaDeviceSynchronize);
WC_SAME_AS(cudaThreadExit, cudaDeviceReset);
WC_SAME_AS(cudaThreadGetLimit, cudaDeviceGetLimit);
WC_SAME_AS(cudaThreadSetLimit, cudaDeviceSetLimit);
WC_SAME_AS(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig);
WC_SAME_AS(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig);
