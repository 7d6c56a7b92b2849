/* Which device a thread works on. */
#ifndef WC_RUNTIME_DEVICES_H
#define WC_RUNTIME_DEVICES_H

#include "runtime/core/backend.h"
#include "runtime/core/thread.h"

enum { WC_BACKEND_COUNT = 3 };
extern const struct wc_backend *const wc_backends[WC_BACKEND_COUNT];
/* The process checks its kernels, so only the CPU may run them. */
extern bool wc_checking;
/* Only `warpc exec --check` asked for that, whose libcuda also runs kernels on the CPU. */
extern bool wc_checking_for_libcuda;

/* Names a zeroed device. The back end fills in the rest, or calls wc_device_set_problem(). */
void wc_device_init(struct wc_device *device, const struct wc_backend *backend, int ordinal);
void wc_device_set_problem(struct wc_device *device, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The error for a device that has a problem. */
warpc_status wc_device_refuse(const struct wc_device *device);

warpc_status wc_use_default_device(void);

/* Gives this thread's context, and opens the default device if it has none. */
static inline warpc_status wc_enter(struct wc_context **context)
{
    if (!wc_self.device)
        WC_TRY(wc_use_default_device());
    WC_TRY(wc_self.device->backend->enter(wc_self.device, &wc_self.context));
    *context = wc_self.context;
    return WARPC_SUCCESS;
}

#endif
