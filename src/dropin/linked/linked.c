/* Makes libwarpc-cuda.so of libcuda's code: the driver API of programs that `warpc nvcc` links. It
 * works on cudart's device. If that is NVIDIA's, their driver serves each call, and gets its own
 * streams and events in place of cudart's. */
#include "dropin/cuda/core/driver.h"
#include "runtime/core/streams.h"
#include "runtime/work/streams.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static void *vendors_library;

/* Runs without the lock, as the driver that it opens may be that of `warpc exec`. */
static void choose_device(void)
{
    const struct wc_visit visit = wc_begin_visit(NULL);
    if (!wc_api_device && wc_use_default_device())
        wc_say("%s", warpc_last_error());
    wc_lock_objects();
    if (!wc_api_device)
        wc_api_device = wc_self.device;
    if (wc_api_device && wc_api_device->backend == &wc_nvidia_backend) {
        vendors_library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
        wc_self.device = wc_api_device;
        wc_use_vendors_legacy_stream();
        wc_forwards = true;
    }
    wc_exec_device = wc_api_device ? &wc_api_device->info : NULL;
    wc_unlock_objects();
    wc_end_visit(&visit);
}

static CUresult start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_device);
    return wc_exec_device ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

/* Each thread's default stream is cudart's, so the driver's variants for those are never used. */
static size_t length_without_variant(const char *name)
{
    const char *variant = strstr(name, "_pt");
    return variant ? (size_t)(variant - name) : strlen(name);
}

static void *vendors_function(const char *name)
{
    char plain[128];
    snprintf(plain, sizeof plain, "%.*s", (int)length_without_variant(name), name);
    void *function = dlsym(vendors_library, plain);
    if (!function)
        wc_say("NVIDIA's driver lacks %s", plain);
    return function;
}

/* Handles */

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static warpc_status resolve(void **handle, enum wc_use use)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    if (*handle == CU_STREAM_PER_THREAD) {
        struct wc_api_stream *stream;
        wc_lock_objects();
        warpc_status status = wc_meet_caller();
        status = status ? status : wc_threads_stream(wc_primary_context(), &stream);
        *handle = status ? NULL : stream->object.handle;
        wc_unlock_objects();
        WC_TRY(status);
    }
    WC_TRY(wc_sharing->resolve(handle, use));
    WC_DEMAND(!wc_is_object_number(*handle), INVALID_HANDLE, "the handle was destroyed");
    return WARPC_SUCCESS;
}

/* To destroy one of cudart's, the driver is given a new one of its own. */
static CUresult pass(void **handle, enum wc_use use, warpc_status (*create)(void **))
{
    if (!wc_is_object_number(*handle) && *handle != CU_STREAM_PER_THREAD) {
        /* cudart may have made an object for it, which must not outlive it. */
        if (use == WC_USE_TO_DESTROY)
            wc_forget_borrowed(*handle);
        return CUDA_SUCCESS;
    }
    const struct wc_visit visit = wc_begin_visit(wc_api_device);
    warpc_status status = resolve(handle, use);
    if (!status && use == WC_USE_TO_DESTROY)
        status = create(handle);
    if (status && wc_last_cause() == WC_CAUSE_CAPTURE_FORBIDS)
        wc_say("on NVIDIA's GPUs, the driver API cannot use a stream that cudart is capturing");
    const CUresult result = wc_result_of(status);
    wc_end_visit(&visit);
    return result;
}

static CUresult pass_stream(const char *name, void *argument)
{
    void **handle = argument;
    if (!*handle && name[length_without_variant(name)])
        *handle = CU_STREAM_PER_THREAD;
    return pass(handle, starts_with(name, "cuStreamDestroy") ? WC_USE_TO_DESTROY : WC_USE_TO_QUEUE,
                warpc_stream_create);
}

static CUresult pass_event(const char *name, void *argument)
{
    enum wc_use use = strstr(name, "Record") ? WC_USE_TO_RECORD_EVENT : WC_USE_TO_READ_EVENT;
    use = starts_with(name, "cuEventDestroy") ? WC_USE_TO_DESTROY : use;
    return pass(argument, use, warpc_event_create);
}

static CUresult pass_config(const char *name, void *argument)
{
    static _Thread_local CUlaunchConfig copy;
    const CUlaunchConfig **config = argument;
    CU_REQUIRE(*config);
    copy = **config;
    *config = &copy;
    return pass_stream(name, (void *)&copy.hStream);
}

static CUresult pass_other_handle(const char *name, void *argument)
{
    if (!wc_is_object_number(*(void **)argument))
        return CUDA_SUCCESS;
    wc_say("on NVIDIA's GPUs, %s cannot take a graph, a node, a pool or an array of cudart's",
           name);
    return CUDA_ERROR_NOT_SUPPORTED;
}

__attribute__((constructor)) static void announce(void)
{
    static const struct wc_linked_driver hooks = {start,      vendors_function, pass_stream,
                                                  pass_event, pass_config,      pass_other_handle};
    wc_linked = &hooks;
    wc_speaker = "warpc: error";
}
