/* WARPC_PROFILE=1: times launches and transfers on the device, and prints their totals at exit. */
#ifndef WC_RUNTIME_PROFILE_H
#define WC_RUNTIME_PROFILE_H

#include "runtime/core/backend.h"

extern bool wc_profiling; /* set before any other code runs */

/* Stand in for the back end's calls. */
warpc_status wc_profile_launch(struct wc_context *context, const struct wc_launch *launch);
warpc_status wc_profile_transfer(struct wc_context *context, const struct wc_transfer *transfer);

/* Adds up the timings that have finished, or waits for them all. */
void wc_profile_collect(bool wait);

#endif
