/* What every part of libcuda shares: the call in progress, its checks, and the finding of objects.
 */
#ifndef WC_DROPIN_DRIVER_H
#define WC_DROPIN_DRIVER_H

#include "dropin/cuda/core/api.h"
#include "runtime/work/objects.h"

#define CU_TRY(expression)             \
    do {                               \
        CUresult tried = (expression); \
        if (tried)                     \
            return tried;              \
    } while (0)
#define CU_REQUIRE_ELSE(condition, error) CU_TRY((condition) ? CUDA_SUCCESS : (error))
#define CU_REQUIRE(condition) CU_REQUIRE_ELSE(condition, CUDA_ERROR_INVALID_VALUE)
/* Stores through an output that must be there, or one that may be NULL, and is the call's result.
 */
#define CU_GIVE(output, value) \
    ((output) ? (*(output) = (value), CUDA_SUCCESS) : CUDA_ERROR_INVALID_VALUE)
#define CU_OFFER(output, value) ((output) ? (void)(*(output) = (value)) : (void)0)

#define CU_CALL(runtime_call) CU_TRY(wc_result_of(runtime_call))

/* Calls */

/* NULL until cuInit() has succeeded. */
extern const warpc_device *wc_exec_device;

/* What the library does differently when a program was linked with it. See dropin/linked. */
struct wc_linked_driver {
    /* Chooses the device. A call of cudart does that too, so cuInit() is then not needed. */
    CUresult (*start)(void);
    /* The function of NVIDIA's driver that is to serve a call, if that is the device's; else NULL.
     */
    void *(*vendors_function)(const char *name);
    /* Each makes an argument of that function one that NVIDIA's driver knows. */
    CUresult (*pass_stream)(const char *name, void *argument);
    CUresult (*pass_event)(const char *name, void *argument);
    CUresult (*pass_config)(const char *name, void *argument);
    CUresult (*pass_other_handle)(const char *name, void *argument);
};

/* NULL under `warpc exec`. */
extern const struct wc_linked_driver *wc_linked;
/* NVIDIA's driver serves the calls that need the device. */
extern _Atomic bool wc_forwards;

/* On success the lock is held, and wc_end_call() must follow. */
CUresult wc_begin_call(bool is_per_thread_variant, struct wc_visit *visit);
void wc_end_call(const struct wc_visit *visit);
#define WC_UNLOCKED(call) wc_result_of(WC_WITHOUT_LOCK(call))

/* The first failure of a kernel. As on a GPU, it spoils every context until the process ends. */
extern CUresult wc_fault;
/* Also prints a failure, and records a kernel's. */
CUresult wc_result_of(warpc_status status);
bool wc_is_on_cpu(void);

static inline CUresult wc_check_device(CUdevice device)
{
    return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

/* Objects */

#define WC_OWN_KINDS(X)         \
    X(module, wc_cu_module)     \
    X(function, wc_cu_function) \
    X(library, wc_cu_library) X(link, wc_cu_link) X(physical, wc_cu_physical)
enum { WC_BEFORE_OWN_KINDS = WC_FIRST_OWN_KIND - 1, WC_OWN_KINDS(WC_NUMBER_KIND) };
WC_OWN_KINDS(WC_NAME_KIND)

/* The error for a handle that is not one of its kind. */
static inline CUresult wc_not_a(unsigned kind)
{
    if (kind == WC_KIND_context)
        return CUDA_ERROR_INVALID_CONTEXT;
    const bool is_value =
        (kind >= WC_KIND_allocation && kind <= WC_KIND_user_object) || kind == WC_KIND_physical;
    return is_value ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_INVALID_HANDLE;
}

/* Declares `variable` as the handle's object, or returns that error. */
#define CU_FIND(kind, variable, handle)                                   \
    wc_type_of_##kind *variable = wc_object_find(handle, WC_KIND_##kind); \
    if (!variable)                                                        \
    return wc_not_a(WC_KIND_##kind)

/* Contexts */

/* NULL stands for the thread's current one. It must be active, and not spoilt by a fault. */
CUresult wc_use_context(CUcontext handle, struct wc_api_context **context);
#define CU_CURRENT(variable)         \
    struct wc_api_context *variable; \
    CU_TRY(wc_use_context(NULL, &variable))
extern _Atomic bool wc_has_had_context;
/* wc_drain(), which also tells of a fault that an earlier wait saw. */
CUresult wc_wait_for_device(void);

#endif
