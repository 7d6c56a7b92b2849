/* Starts the runtime, begins each call, and keeps and names errors. */
#include "dropin/cudart/call.h"

#include "dropin/cudart/code.h"
#include "dropin/cudart/nvidia.h"
#include "runtime/core/units.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <warpc/cuda/cuda_profiler_api.h>

_Atomic cudaError_t wc_rt_fault;
_Thread_local struct wc_api_context *wc_rt_context;
struct wc_device *wc_rt_devices[WC_RT_MOST_DEVICES];
int wc_rt_device_count;

static _Thread_local cudaError_t last_error;
static struct wc_context *last_entered; /* spares a GPU's back end the search for it */
static cudaError_t failure_to_start;

/* Errors */

void wc_rt_say(const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "warpc: error: %s\n", message);
}

void wc_rt_record(cudaError_t error)
{
    last_error = error;
}

cudaError_t wc_rt_translate(warpc_status status)
{
    static const cudaError_t errors[] = {
        [WARPC_ERROR_INVALID] = cudaErrorInvalidValue,
        [WARPC_ERROR_LIMIT] = cudaErrorLaunchOutOfResources,
        [WARPC_ERROR_OUT_OF_MEMORY] = cudaErrorMemoryAllocation,
        [WARPC_ERROR_NO_DEVICE] = cudaErrorNoDevice,
        [WARPC_ERROR_NO_CODE] = cudaErrorNoKernelImageForDevice,
        [WARPC_ERROR_NOT_FOUND] = cudaErrorSymbolNotFound,
        [WARPC_ERROR_BAD_BUNDLE] = cudaErrorInvalidKernelImage,
        [WARPC_ERROR_KERNEL] = cudaErrorLaunchFailure,
        [WARPC_ERROR_DRIVER] = cudaErrorUnknown,
    };
    if (status == WARPC_NOT_READY)
        return cudaErrorNotReady; /* which is no failure */
    if (status == WARPC_ERROR_KERNEL && wc_rt_fault)
        return wc_rt_check_fault();
    const enum wc_cause cause = wc_last_cause();
    const cudaError_t error = cause ? (cudaError_t)cause : errors[status];
    /* A code says enough of a broken rule, and programs often try what may fail. */
    if ((status != WARPC_ERROR_INVALID || !cause) && cause != WC_CAUSE_SHUTTING_DOWN)
        wc_rt_say("%s", warpc_last_error());
    if (status == WARPC_ERROR_KERNEL) {
        wc_rt_fault = error;
        if (wc_api_device)
            wc_api_device->fault = (enum wc_cause)error;
    }
    return wc_rt_fail(error);
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

#define NAME(name, value, text) \
    case name:                  \
        return #name;
#define TEXT(name, value, text) \
    case name:                  \
        return text;

const char *cudaGetErrorName(cudaError_t error)
{
    switch (error) {
        WARPC_CUDA_ERRORS_(NAME)
    }
    return "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error)
{
    switch (error) {
        WARPC_CUDA_ERRORS_(TEXT)
    }
    return cudaGetErrorName(error);
}

/* Calls */

/* All that are of the first one's kind, unless the user has picked one. */
static void list_devices(void)
{
    const char *picked = getenv("WARPC_ON");
    const bool is_alone = wc_driver_is_ours || (picked && strchr(picked, ':'));
    wc_rt_devices[wc_rt_device_count++] = wc_api_device;
    for (struct wc_device *device = is_alone ? NULL : wc_api_device->next;
         device && wc_rt_device_count < WC_RT_MOST_DEVICES; device = device->next)
        if (!device->info.problem)
            wc_rt_devices[wc_rt_device_count++] = device;
}

int wc_rt_number_of(const struct wc_device *device)
{
    int number = wc_rt_device_count - 1;
    while (number && wc_rt_devices[number] != device)
        number--;
    return number;
}

/* As with NVIDIA's, that is the driver API's current context, or else the primary one becomes it.
 */
static void use_current_context(void)
{
    struct wc_list *stack = &wc_caller.contexts;
    struct wc_api_context *primary = wc_primary_context();
    if (!stack->count)
        wc_list_add(stack, primary->object.handle);
    void *current = stack->items[stack->count - 1];
    wc_rt_context =
        current == primary->object.handle ? primary : wc_object_find(current, WC_KIND_context);
    if (!wc_rt_context || wc_rt_context->home != primary->home)
        wc_rt_context = primary;
    wc_rt_context->is_held_by_cudart = true;
    if (!wc_rt_context->is_active)
        wc_activate_context(wc_rt_context);
}

cudaError_t wc_rt_go_to(int device)
{
    RT_TRY(wc_rt_check_device(device));
    if (wc_rt_number_of(wc_self.device) != device)
        RT_CALL(warpc_select_device(wc_rt_devices[device]->id));
    use_current_context();
    return cudaSuccess;
}

/* Runs without the lock: the driver that it opens may be warpc's own libcuda, which then chooses
 * the device for both. */
static void choose_device(void)
{
    const struct wc_visit visit = wc_begin_visit(NULL);
    failure_to_start = wc_rt_result(wc_use_default_device()) ? cudaErrorNoDevice : cudaSuccess;
    wc_lock_objects();
    if (!failure_to_start) {
        if (!wc_api_device)
            wc_api_device = wc_self.device;
        list_devices();
        if (wc_api_device->backend == &wc_nvidia_backend)
            failure_to_start = wc_rt_open_nvidia();
    }
    wc_unlock_objects();
    wc_end_visit(&visit);
}

cudaError_t wc_rt_begin(struct wc_rt_call *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static unsigned units_lost;
    const struct wc_caller *caller = &wc_caller;
    call->holds_lock = false;
    RT_REQUIRE_ELSE(!caller->is_in_callback, cudaErrorNotPermitted);
    RT_REQUIRE_ELSE(!wc_api_is_inherited, cudaErrorInitializationError);
    pthread_once(&once, choose_device);
    RT_REQUIRE_ELSE(!failure_to_start, failure_to_start);

    wc_lock_objects();
    call->holds_lock = true;
    call->visit = wc_begin_visit(wc_api_device);
    call->device = wc_api_device;
    wc_self.context = last_entered;
    if (!caller->id)
        RT_CALL(wc_meet_caller());
    /* Some calls work after a fault, when a driver may not say which context is current. */
    struct wc_context *context;
    if (!wc_enter(&context))
        call->device = wc_self.device = context->device;
    use_current_context();
    if (units_lost != wc_units_lost) {
        units_lost = wc_units_lost;
        wc_rt_forget_unloaded_code();
    }
    return cudaSuccess;
}

void wc_rt_end(const struct wc_rt_call *call)
{
    if (!call->holds_lock)
        return;
    if (wc_self.device != call->device && warpc_select_device(call->device->id))
        wc_rt_say("%s", warpc_last_error());
    last_entered = wc_self.context;
    wc_end_visit(&call->visit);
    wc_unlock_objects();
}

/* A GPU's handle cannot be told from a wild one, which fails as it would under NVIDIA's runtime. */
void *wc_rt_find(void *handle, unsigned kind)
{
    void *found = wc_object_find(handle, kind);
    if (found || wc_api_device->backend->is_host ||
        (uintptr_t)handle <= (uintptr_t)cudaStreamPerThread || wc_is_object_number(handle) ||
        wc_is_numbered_handle(handle) || wc_object_exists(handle))
        return found;
    return wc_borrow(wc_rt_context, handle, kind);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    return RT_GIVE(version, CUDART_VERSION);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return RT_GIVE(version, WC_DRIVER_VERSION);
}

/* The driver's library lies beside this one, and few programs need it. */
cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *outcome)
{
    RT_REQUIRE(name && function && flags <= cudaEnablePerThreadDefaultStream);
    RT_TRY(cudaGetDevice(&(int){0}));
    if (!flags && wc_rt_is_per_thread)
        flags = cudaEnablePerThreadDefaultStream;
    void *library = dlopen("libwarpc-cuda.so", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        wc_rt_say("this warpc was built without the driver API: %s", dlerror());
        return wc_rt_fail(cudaErrorNotSupported);
    }
    int (*init)(unsigned) = (int (*)(unsigned))dlsym(library, "cuInit");
    typedef int finder(const char *, void **, int, uint64_t, void *);
    finder *find = (finder *)dlsym(library, "cuGetProcAddress_v2");
    int result = init(0);
    result = result ? result : find(name, function, (int)version, flags, outcome);
    return result ? wc_rt_fail((cudaError_t)result) : cudaSuccess;
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *outcome)
{
    return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, outcome);
}

cudaError_t cudaProfilerStart(void)
{
    RT_ENTER;
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void)
{
    return cudaProfilerStart();
}
