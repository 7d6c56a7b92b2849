/* What only NVIDIA's driver can answer or do, beyond what the runtime's back end asks of it. */
#ifndef WC_DROPIN_CUDART_NVIDIA_H
#define WC_DROPIN_CUDART_NVIDIA_H

#include "dropin/cudart/call.h"

/*    name                                         parameters */
#define WC_RT_NVIDIA_CALLS(X)                                                \
    X(cuDeviceGet, (int *, int))                                             \
    X(cuDeviceGetAttribute, (int *, int, int))                               \
    X(cuDeviceGetUuid_v2, (cudaUUID_t *, int))                               \
    X(cuCtxGetLimit, (size_t *, int))                                        \
    X(cuCtxSetLimit, (int, size_t))                                          \
    X(cuFuncGetAttribute, (int *, int, void *))                              \
    X(cuFuncSetAttribute, (void *, int, int))                                \
    X(cuFuncSetCacheConfig, (void *, int))                                   \
    X(cuMemAdvise, (const void *, size_t, int, int))                         \
    X(cuMemPrefetchAsync, (const void *, size_t, int, void *))               \
    X(cuDeviceCanAccessPeer, (int *, int, int))                              \
    X(cuDeviceGetP2PAttribute, (int *, int, int, int))                       \
    X(cuDevicePrimaryCtxRetain, (void **, int))                              \
    X(cuCtxEnablePeerAccess, (void *, unsigned))                             \
    X(cuCtxDisablePeerAccess, (void *))                                      \
    X(cuCtxResetPersistingL2Cache, (void))                                   \
    X(cuOccupancyAvailableDynamicSMemPerBlock, (size_t *, void *, int, int)) \
    X(cuStreamSetAttribute, (void *, int, const void *))                     \
    X(cuStreamCreateWithPriority, (void **, unsigned, int))

struct wc_rt_nvidia {
    bool is_used;                    /* else all the rest is 0 */
    int devices[WC_RT_MOST_DEVICES]; /* the driver's handles */
// NOLINTNEXTLINE(bugprone-macro-parentheses): they are declarators
#define X(name, parameters) int(*name) parameters;
    WC_RT_NVIDIA_CALLS(X)
#undef X
};

extern struct wc_rt_nvidia wc_rt_nvidia;

cudaError_t wc_rt_open_nvidia(void);
/* Makes the back end's context current. */
cudaError_t wc_rt_enter_nvidia(void);
cudaError_t wc_rt_nvidia_result(int result);

/* Makes the call if the device is NVIDIA's, and returns its failure. */
#define RT_NVIDIA(call)                                     \
    do {                                                    \
        if (wc_rt_nvidia.is_used) {                         \
            RT_TRY(wc_rt_enter_nvidia());                   \
            RT_TRY(wc_rt_nvidia_result(wc_rt_nvidia.call)); \
        }                                                   \
    } while (0)

#endif
