/* A GPU's driver shuts down in an exit handler that it registers when it starts. Handlers run last
 * to first, so ours, registered just after, is the last code that can use the driver. */
#include "runtime/core/exit.h"

#include "runtime/core/devices.h"
#include "runtime/core/profile.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The Itanium C++ ABI's call that runs, and forgets, the exit handlers of one object. */
void run_handlers_of(void *object) __asm__("__cxa_finalize");
/* Defined by warpc/runtime.h in a position-independent executable. */
// NOLINTNEXTLINE(readability-redundant-declaration): the library is not compiled as one
extern void *const warpc_program_ __attribute__((weak));

static atomic_bool exiting;

bool wc_exiting(void)
{
    return exiting;
}

static void begin_exit(void)
{
    wc_profile_collect(true);
    exiting = true;
}

/* The handlers that the program registered before its first use of warpc would come too late. They
 * run now instead, in their own order. */
static void begin_exit_of_driver(void)
{
    if (&warpc_program_)
        run_handlers_of(warpc_program_);
    begin_exit();
}

void wc_watch_for_exit(const struct wc_backend *backend)
{
    static atomic_bool watching[WC_BACKEND_COUNT];
    for (size_t i = 0; i < WC_BACKEND_COUNT; i++)
        if (wc_backends[i] == backend && !atomic_exchange(&watching[i], true))
            atexit(backend->is_host ? begin_exit : begin_exit_of_driver);
}
