/* Finds the calls of NVIDIA's driver that only libcudart makes. CUDA 12.0 has them all. */
#include "dropin/cudart/nvidia.h"

#include "runtime/gpu/driver.h"

#include <dlfcn.h>

struct wc_rt_nvidia wc_rt_nvidia;

cudaError_t wc_rt_open_nvidia(void)
{
#define X(name, parameters) {#name, (void *)&wc_rt_nvidia.name},
    static const struct wc_gpu_symbol symbols[] = {WC_RT_NVIDIA_CALLS(X)};
#undef X
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    for (size_t i = 0; i < WC_COUNT(symbols); i++) {
        void *function = library ? dlsym(library, symbols[i].name) : NULL;
        if (!function) {
            wc_rt_say("NVIDIA's driver lacks %s", symbols[i].name);
            return cudaErrorInsufficientDriver;
        }
        memcpy(symbols[i].slot, (const void *)&function, sizeof function);
    }
    wc_rt_nvidia.is_used = true;
    for (int i = 0; i < wc_rt_device_count; i++)
        RT_TRY((cudaError_t)wc_rt_nvidia.cuDeviceGet(&wc_rt_nvidia.devices[i],
                                                     wc_rt_devices[i]->ordinal));
    return cudaSuccess;
}

cudaError_t wc_rt_enter_nvidia(void)
{
    struct wc_context *context;
    return wc_rt_result(wc_enter(&context));
}

/* The driver and cudart number their errors alike. */
cudaError_t wc_rt_nvidia_result(int result)
{
    if (!result)
        return cudaSuccess;
    const warpc_status status = wc_gpu_error(wc_gpu_of(wc_self.context), result);
    return status == WARPC_ERROR_KERNEL ? wc_rt_translate(status) : wc_rt_fail((cudaError_t)result);
}
