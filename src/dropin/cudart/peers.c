/* Whether one device's kernels may use another's memory. Only NVIDIA's driver grants that. Copies
 * between devices work without it. */
#include "dropin/cudart/nvidia.h"

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_check_device(device));
    RT_TRY(wc_rt_check_device(peer));
    RT_TRY(RT_GIVE(can, false));
    if (device != peer)
        RT_NVIDIA(
            cuDeviceCanAccessPeer(can, wc_rt_nvidia.devices[device], wc_rt_nvidia.devices[peer]));
    return cudaSuccess;
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device,
                                      int peer)
{
    RT_ENTER_EVEN_AFTER_FAULT;
    RT_TRY(wc_rt_check_device(device));
    RT_TRY(wc_rt_check_device(device == peer ? -1 : peer));
    RT_REQUIRE(attribute > 0 && attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
    RT_TRY(RT_GIVE(value, 0));
    RT_NVIDIA(cuDeviceGetP2PAttribute(value, (int)attribute, wc_rt_nvidia.devices[device],
                                      wc_rt_nvidia.devices[peer]));
    return cudaSuccess;
}

static cudaError_t change_access(int peer, bool enables)
{
    RT_ENTER;
    RT_TRY(wc_rt_check_device(peer));
    RT_REQUIRE_ELSE(wc_rt_nvidia.is_used && wc_rt_devices[peer] != wc_self.device,
                    enables ? cudaErrorPeerAccessUnsupported : cudaErrorPeerAccessNotEnabled);
    void *context = NULL;
    RT_NVIDIA(cuDevicePrimaryCtxRetain(&context, wc_rt_nvidia.devices[peer]));
    if (enables)
        RT_NVIDIA(cuCtxEnablePeerAccess(context, 0));
    else
        RT_NVIDIA(cuCtxDisablePeerAccess(context));
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    RT_REQUIRE(flags == 0);
    return change_access(peer, true);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return change_access(peer, false);
}
