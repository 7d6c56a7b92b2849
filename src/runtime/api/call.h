/* The calls of <warpc.h> that are built on runtime/work, as the vendors' APIs are. */
#ifndef WC_RUNTIME_API_CALL_H
#define WC_RUNTIME_API_CALL_H

#include "runtime/work/streams.h"

static inline warpc_status wc_begin_api_call(bool *holds_lock)
{
    struct wc_context *context;
    if (wc_api_is_inherited)
        return wc_error(WARPC_ERROR_NO_DEVICE,
                        "graphs and pools do not work after fork() if the parent had used them");
    WC_TRY(wc_enter(&context));
    if (wc_driver_is_ours && context->backend == &wc_nvidia_backend)
        return wc_error(WARPC_ERROR_NO_DEVICE, "graphs and pools do not work on the GPU that "
                                               "`warpc exec` shows: select the real device");
    wc_begin_shared_call();
    *holds_lock = true;
    return WARPC_SUCCESS;
}

static inline void wc_end_api_call(const bool *holds_lock)
{
    if (*holds_lock)
        wc_end_shared_call();
}

/* Holds the objects' lock to the end of the function. */
#define WC_API_ENTER                                                   \
    __attribute__((cleanup(wc_end_api_call))) bool holds_lock = false; \
    WC_TRY(wc_begin_api_call(&holds_lock))

/* Declares `variable` as the stream's object. */
#define WC_API_STREAM(variable, handle) \
    struct wc_api_stream *variable;     \
    WC_TRY(wc_find_shared(handle, WC_KIND_stream, &variable))

/* Puts what was tried before a failure's sentence. */
static inline warpc_status wc_tried(const char *what, warpc_status status)
{
    return status ? wc_explain(status, "cannot %s: %s", what, warpc_last_error()) : WARPC_SUCCESS;
}

#endif
