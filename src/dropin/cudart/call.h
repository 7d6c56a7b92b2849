/* What every part of libcudart shares: the call in progress, its checks, and its objects.
 *
 * An error becomes the thread's last one where it arises, in wc_rt_fail(), and is then only passed
 * up. A function of the API either starts with RT_ENTER or calls others of the API, never both. */
#ifndef WC_DROPIN_CUDART_CALL_H
#define WC_DROPIN_CUDART_CALL_H

#include "dropin/common/identity.h"
#include "runtime/work/graph.h"

#include <warpc/cuda/cuda_runtime_api.h>

#define RT_TRY(expression)                   \
    do {                                     \
        cudaError_t tried = (expression);    \
        if (__builtin_expect(tried != 0, 0)) \
            return tried;                    \
    } while (0)
#define RT_REQUIRE_ELSE(condition, error) RT_TRY((condition) ? cudaSuccess : wc_rt_fail(error))
#define RT_REQUIRE(condition) RT_REQUIRE_ELSE(condition, cudaErrorInvalidValue)
#define RT_CALL(runtime_call) RT_TRY(wc_rt_result(runtime_call))
/* Stores through an output that must be there, and is the call's result. */
#define RT_GIVE(output, value) \
    ((output) ? (*(output) = (value), cudaSuccess) : wc_rt_fail(cudaErrorInvalidValue))
#define RT_OFFER(output, value) ((output) ? (void)(*(output) = (value)) : (void)0)

/* Errors */

/* The first failure of a kernel. As on a GPU, every call that needs the device gives it again. */
extern _Atomic cudaError_t wc_rt_fault;

void wc_rt_record(cudaError_t error) __attribute__((cold));
/* Also prints what the code alone would not tell. */
cudaError_t wc_rt_translate(warpc_status status) __attribute__((cold));
void wc_rt_say(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

static inline cudaError_t wc_rt_fail(cudaError_t error)
{
    wc_rt_record(error);
    return error;
}

static inline cudaError_t wc_rt_result(warpc_status status)
{
    if (!status)
        return cudaSuccess;
    const cudaError_t error = wc_rt_translate(status);
    return error ? error : cudaErrorUnknown; /* so that the compiler sees a failure */
}

static inline cudaError_t wc_rt_check_fault(void)
{
    const cudaError_t fault = wc_rt_fault;
    return fault ? wc_rt_fail(fault) : cudaSuccess;
}

/* Devices. The thread's current one is its vendor's, so <warpc.h> and this library agree on it. */

enum { WC_RT_MOST_DEVICES = 64 };
extern struct wc_device *wc_rt_devices[WC_RT_MOST_DEVICES];
extern int wc_rt_device_count;

/* These three are for a call in progress. */
static inline cudaError_t wc_rt_check_device(int device)
{
    return device >= 0 && device < wc_rt_device_count ? cudaSuccess
                                                      : wc_rt_fail(cudaErrorInvalidDevice);
}

int wc_rt_number_of(const struct wc_device *device);
/* Works on another device for the rest of the call. */
cudaError_t wc_rt_go_to(int device);

/* Calls */

struct wc_rt_call {
    struct wc_visit visit;
    struct wc_device *device; /* the thread's current one, when the call ends */
    bool holds_lock;
};

/* The context that the call works in. It is active. */
extern _Thread_local struct wc_api_context *wc_rt_context;

cudaError_t wc_rt_begin(struct wc_rt_call *call);
void wc_rt_end(const struct wc_rt_call *call);

/* Each starts the runtime if need be, and holds the objects' lock to the end of the function. */
#define RT_ENTER_EVEN_AFTER_FAULT                                    \
    __attribute__((cleanup(wc_rt_end))) struct wc_rt_call this_call; \
    RT_TRY(wc_rt_begin(&this_call))
#define RT_ENTER               \
    RT_ENTER_EVEN_AFTER_FAULT; \
    RT_TRY(wc_rt_check_fault())

/* Ends a wait that let go of the lock: another thread's may have been the one told of a fault. */
static inline cudaError_t wc_rt_end_wait(warpc_status status)
{
    return status ? wc_rt_translate(status) : wc_rt_check_fault();
}

/* Objects */

/* Streams and events may also be a GPU's own, from <warpc.h>. */
void *wc_rt_find(void *handle, unsigned kind);

/* Declares `variable` as the handle's object, or returns an error. */
#define RT_FIND(kind, variable, handle)                                                     \
    wc_type_of_##kind *variable = wc_rt_find(handle, WC_KIND_##kind);                       \
    if (!variable)                                                                          \
    return wc_rt_fail((int)WC_KIND_##kind <= WC_KIND_event ? cudaErrorInvalidResourceHandle \
                                                           : cudaErrorInvalidValue)

/* The call in progress came from a file whose stream 0 is the thread's own. */
extern _Thread_local bool wc_rt_is_per_thread;

/* Also takes the handles of the default streams. */
cudaError_t wc_rt_use_stream(cudaStream_t handle, struct wc_api_stream **stream);
#define RT_STREAM(variable, handle) \
    struct wc_api_stream *variable; \
    RT_TRY(wc_rt_use_stream(handle, &variable))
/* Waits for the default stream. */
cudaError_t wc_rt_wait_for_default(void);

/* Each checks a description and, on success, fills in `work`. */
cudaError_t wc_rt_copy_work(const struct cudaMemcpy3DParms *copy, struct wc_work *work);
cudaError_t wc_rt_fill_work(const struct cudaMemsetParams *fill, struct wc_work *work);
cudaError_t wc_rt_kernel_work(const struct cudaKernelNodeParams *launch, struct wc_work *work);
/* Within a call, queues a copy whose description counts bytes even in arrays. */
cudaError_t wc_rt_copy_bytes_with_array(const struct cudaMemcpy3DParms *copy, cudaStream_t stream,
                                        bool waits);
struct cudaMemcpy3DParms wc_rt_copy_of_bytes(void *to, const void *from, size_t bytes,
                                             enum cudaMemcpyKind kind);

/* Makes the end that holds a symbol hold the device's address of `offset` in that variable. */
cudaError_t wc_rt_resolve_symbol(struct cudaMemcpy3DParms *copy, struct cudaPitchedPtr *end,
                                 size_t offset);
/* Applies an attribute of a launch or a kernel's node, or refuses it. */
cudaError_t wc_rt_apply_attribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue *value,
                                  struct wc_kernel_work *kernel);
/* Edges may only be of the default kind. */
cudaError_t wc_rt_check_edges(const cudaGraphEdgeData *data, size_t count);
/* Pools and the memory of graphs may only be one device's, and stay in the process. */
cudaError_t wc_rt_check_pool(const struct cudaMemPoolProps *properties);
cudaError_t wc_rt_check_accesses(const struct cudaMemAccessDesc *accesses, size_t count, int owner);

/* Memory that no table knows, and that a GPU's driver owns: from <warpc.h>, or another library. */
bool wc_rt_is_drivers_memory(const void *pointer);
/* Queued work may go on using the memory, and need not be waited for. */
cudaError_t wc_rt_free(void *pointer, bool waits);

#endif
