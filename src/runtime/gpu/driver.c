/* Opens a vendor's library, lists its devices, and turns its result codes into sentences. Whatever
 * goes wrong while opening becomes the problem of a device, to be shown if anyone asks for it. */
#include "runtime/gpu/driver.h"

#include "runtime/core/devices.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WC_CUDA_CONSTANTS(WC_VENDOR_CONSTANT) WC_HIP_CONSTANTS(WC_VENDOR_CONSTANT) };

struct description {
    char text[256];
};

static struct description describe_result(const struct wc_gpu *gpu, wc_gpu_result result)
{
    struct description description;
    const char *name = NULL, *text = NULL;
    if (gpu->calls.error_name && gpu->calls.error_text &&
        gpu->calls.error_name(result, &name) == 0 && gpu->calls.error_text(result, &text) == 0)
        snprintf(description.text, sizeof description.text, "%s (%s)", text, name);
    else
        snprintf(description.text, sizeof description.text, "the driver's error %d", result);
    return description;
}

/* These come from a kernel, at whatever call follows it, and spoil the context for good. */
static bool is_kernel_fault(wc_gpu_result result)
{
    return result == WC_GPU_ILLEGAL_ADDRESS || result == WC_GPU_TIMEOUT ||
           result == WC_GPU_ASSERT ||
           (result >= WC_CUDA_ERROR_HARDWARE_STACK_ERROR && result <= WC_GPU_LAUNCH_FAILED);
}

static enum wc_cause cause_of(wc_gpu_result result)
{
#define X(cause, number, name) case number:
    switch (result) {
        WC_CAUSES(X)
        return (enum wc_cause)result;
    case WC_hipErrorInvalidConfiguration:
    case WC_hipErrorInvalidDevicePointer:
        return WC_CAUSE_INVALID_VALUE;
    default:
        return WC_CAUSE_NONE;
    }
#undef X
}

warpc_status wc_gpu_error(const struct wc_gpu *gpu, wc_gpu_result result)
{
    if (result == WC_GPU_NOT_READY)
        return WARPC_NOT_READY;
    struct description description = describe_result(gpu, result);
    if (is_kernel_fault(result))
        return wc_error_because(WARPC_ERROR_KERNEL, cause_of(result), "a kernel failed: %s",
                                description.text);

    warpc_status status = WARPC_ERROR_DRIVER;
    if (result == WC_GPU_INVALID_VALUE || result == WC_GPU_INVALID_HANDLE ||
        result == WC_CAUSE_ALREADY_REGISTERED || result == WC_CAUSE_NOT_REGISTERED)
        status = WARPC_ERROR_INVALID;
    else if (result == WC_GPU_OUT_OF_MEMORY)
        status = WARPC_ERROR_OUT_OF_MEMORY;
    else if (result == WC_GPU_OUT_OF_RESOURCES)
        status = WARPC_ERROR_LIMIT;
    return wc_error_because(status, cause_of(result), "%s", description.text);
}

warpc_status wc_gpu_refuse_child(void)
{
    return wc_error(WARPC_ERROR_NO_DEVICE, "the GPU's driver was opened before fork(), so it does "
                                           "not work in the child: fork first, or select the CPU");
}

warpc_status wc_gpu_check_handle(const void *handle)
{
    if (wc_is_numbered_handle(handle))
        return wc_error(WARPC_ERROR_INVALID, "the stream or event %p is the CPU's, not a GPU's",
                        handle);
    return WARPC_SUCCESS;
}

static wc_gpu_result read_limits(const struct wc_gpu *gpu, int handle, warpc_device *info)
{
    int value;
    for (int axis = 0; axis < 3; axis++) {
        WC_GPU_TRY(gpu->calls.device_attribute(&value, gpu->attributes.max_block_x + axis, handle));
        info->max_block[axis] = (unsigned)value;
        WC_GPU_TRY(gpu->calls.device_attribute(&value, gpu->attributes.max_grid_x + axis, handle));
        info->max_grid[axis] = (unsigned)value;
    }
    WC_GPU_TRY(gpu->calls.device_attribute(&value, gpu->attributes.max_shared, handle));
    info->max_shared_bytes = (unsigned)value;
    WC_GPU_TRY(gpu->calls.device_attribute(&value, gpu->attributes.multiprocessors, handle));
    info->multiprocessors = (unsigned)value;
    WC_GPU_TRY(gpu->calls.device_attribute(&value, gpu->attributes.warp_size, handle));
    info->warp_size = (unsigned)value;
    info->max_block_threads = WC_MAX_BLOCK_THREADS;
    return gpu->calls.device_memory(&info->memory_bytes, handle);
}

static wc_gpu_result describe_device(const struct wc_gpu *gpu, struct wc_device *device)
{
    int handle;
    WC_GPU_TRY(gpu->calls.device_get(&handle, device->ordinal));
    WC_GPU_TRY(gpu->calls.device_name(device->name, sizeof device->name - 1, handle));
    WC_GPU_TRY(read_limits(gpu, handle, &device->info));
    return gpu->describe(device, handle);
}

static void list_devices(struct wc_gpu *gpu, int count)
{
    struct wc_device *devices = calloc((size_t)count, sizeof *devices);
    if (!devices) {
        wc_device_set_problem(&gpu->unopened, "the host is out of memory");
        return;
    }
    for (int i = 0; i < count; i++) {
        wc_device_init(&devices[i], gpu->backend, i);
        devices[i].next = i + 1 < count ? &devices[i + 1] : NULL;
        wc_gpu_result result = describe_device(gpu, &devices[i]);
        if (result)
            wc_device_set_problem(&devices[i], "%s", describe_result(gpu, result).text);
    }
    gpu->devices = devices;
    gpu->device_count = count;
    gpu->is_open = true;
}

static void *open_library(struct wc_gpu *gpu)
{
    /* If the program has loaded a version, that is the one to share streams and memory with. */
    void *library = NULL;
    for (const char *const *name = gpu->libraries; gpu->libraries[1] && *name && !library; name++)
        library = dlopen(*name, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    for (const char *const *name = gpu->libraries; *name && !library; name++) {
        library = dlopen(*name, RTLD_NOW | RTLD_LOCAL);
        if (!library && name == gpu->libraries)
            wc_device_set_problem(&gpu->unopened, "its driver does not load: %s", dlerror());
    }
    dlerror(); /* or the program would find our failure there */
    return library;
}

/* Returns the first name that the library lacks. */
static const char *bind_symbols(const struct wc_gpu *gpu, void *library)
{
    const char *missing = NULL;
    for (const struct wc_gpu_symbol *symbol = gpu->symbols; symbol->name; symbol++) {
        void *function = dlsym(library, symbol->name);
        memcpy(symbol->slot, (const void *)&function, sizeof function);
        if (!function && !missing)
            missing = symbol->name;
    }
    return missing;
}

void wc_gpu_open(struct wc_gpu *gpu)
{
    struct wc_device *unopened = &gpu->unopened;
    const bool has_hardware = access(gpu->device_node, F_OK) == 0;
    wc_device_init(unopened, gpu->backend, -1);
    gpu->devices = unopened;
    void *library = open_library(gpu);
    if (!library) {
        unopened->absent = !has_hardware;
        return;
    }

    int count = 0;
    const char *missing = bind_symbols(gpu, library);
    wc_gpu_result result = gpu->calls.init ? gpu->calls.init(0) : 0;
    if (!result && !missing)
        result = gpu->calls.device_count(&count);

    if (result == WC_GPU_NO_DEVICE || (!result && !missing && count <= 0)) {
        /* The user may have hidden them on purpose, so this gets no warning. */
        wc_device_set_problem(unopened, "its driver finds no GPU");
        unopened->absent = true;
    } else if (result) {
        wc_device_set_problem(unopened, "its driver does not start: %s",
                              describe_result(gpu, result).text);
        /* HIP has no one code for a machine without a GPU. */
        unopened->absent = !has_hardware && (result == WC_CUDA_ERROR_STUB_LIBRARY ||
                                             gpu->entry_kind == WC_ENTRY_KIND_AMD);
    } else if (missing) {
        wc_device_set_problem(unopened, "its driver lacks %s, so it is older than %s", missing,
                              gpu->oldest_version);
    } else {
        list_devices(gpu, count);
    }
}
