/* Keeps warpc working for as much of exit() as it can. */
#ifndef WC_RUNTIME_EXIT_H
#define WC_RUNTIME_EXIT_H

#include "runtime/core/backend.h"

/* Called once the back end's driver has started. */
void wc_watch_for_exit(const struct wc_backend *backend);

/* exit() has begun, so a driver may have shut down. */
bool wc_exiting(void);

#endif
