/* What all of the user's waits have in common. */
#ifndef WC_RUNTIME_STREAMS_H
#define WC_RUNTIME_STREAMS_H

#include "runtime/core/devices.h"

/* Follows a wait that has succeeded. Gives the failure of a kernel, if there was one. */
warpc_status wc_finish_wait(struct wc_context *context);

/* Once runtime/work has objects on a device, <warpc.h> takes its streams, events and memory there,
 * and lets it capture work. See runtime/work/sharing.c. */

enum wc_use {
    WC_USE_TO_QUEUE,
    WC_USE_TO_WAIT,
    WC_USE_TO_READ_EVENT,
    WC_USE_TO_RECORD_EVENT,
    WC_USE_TO_DESTROY
};

/* What a call is about to queue. */
struct wc_request {
    enum {
        WC_REQUEST_LAUNCH,
        WC_REQUEST_TRANSFER,
        WC_REQUEST_CALL,
        WC_REQUEST_RECORD,
        WC_REQUEST_WAIT
    } kind;
    warpc_stream stream;
    const struct wc_launch *launch;
    const struct wc_transfer *transfer;
    void (*function)(void *);
    void *data;
    warpc_event event;
};

struct wc_sharing {
    /* Turns a handle into the back end's own, or into NULL if that has been destroyed. */
    warpc_status (*resolve)(void **handle, enum wc_use use);
    /* Returns whether the request belongs to a capture, and then sets *status. */
    bool (*capture)(const struct wc_request *request, warpc_status *status);
    /* Frees or unregisters memory. Returns false if it does not know the memory as such. */
    bool (*release)(void *pointer, bool is_registered);
    /* Gives the device the memory that pools keep. Returns false if there was none. */
    bool (*reclaim)(void);
    /* For a kernel that has a `captured_as`, and is about to be unloaded. */
    void (*forget_kernel)(void *handle);
};

extern const struct wc_sharing *_Atomic wc_sharing;
/* How many captures have begun and not ended. */
extern atomic_uint wc_capture_count;

static inline const struct wc_sharing *wc_sharing_in(const struct wc_context *context)
{
    return context->device->is_shared && !wc_self.is_visiting ? wc_sharing : NULL;
}

static inline warpc_status wc_share(const struct wc_context *context, void **handle,
                                    enum wc_use use)
{
    const struct wc_sharing *sharing = *handle ? wc_sharing_in(context) : NULL;
    return sharing ? sharing->resolve(handle, use) : WARPC_SUCCESS;
}

/* Returns from the function if the request, whose members follow, was captured. */
#define WC_RETURN_IF_CAPTURED(context, ...)                                                \
    do {                                                                                   \
        const struct wc_sharing *hooks = wc_capture_count ? wc_sharing_in(context) : NULL; \
        warpc_status captured;                                                             \
        if (hooks && hooks->capture(&(struct wc_request){.kind = __VA_ARGS__}, &captured)) \
            return captured;                                                               \
    } while (0)

#endif
