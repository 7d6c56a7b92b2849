/* What all of the user's waits have in common. */
#ifndef WC_RUNTIME_STREAMS_H
#define WC_RUNTIME_STREAMS_H

#include "runtime/core/devices.h"

/* Follows a wait that has succeeded. Gives the failure of a kernel, if there was one. */
warpc_status wc_finish_wait(struct wc_context *context);

/* Once a vendor's API has started on a device, <warpc.h> takes its streams, events and memory
 * there. See runtime/work/sharing.c. */

enum wc_use {
    WC_USE_TO_QUEUE,
    WC_USE_TO_WAIT,
    WC_USE_TO_READ_EVENT,
    WC_USE_TO_RECORD_EVENT,
    WC_USE_TO_DESTROY
};

struct wc_sharing {
    struct wc_device *device;
    /* Turns a handle into the back end's own, or into NULL if that has been destroyed. */
    warpc_status (*resolve)(void **handle, enum wc_use use);
    /* Returns false if the API does not know the memory. */
    bool (*free)(void *pointer);
};

extern const struct wc_sharing *_Atomic wc_sharing;

static inline warpc_status wc_share(const struct wc_context *context, void **handle,
                                    enum wc_use use)
{
    const struct wc_sharing *sharing = wc_sharing;
    const bool is_shared =
        sharing && *handle && sharing->device == context->device && !wc_self.is_visiting;
    return is_shared ? sharing->resolve(handle, use) : WARPC_SUCCESS;
}

#endif
