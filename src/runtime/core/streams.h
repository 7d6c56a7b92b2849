/* What all of the user's waits have in common. */
#ifndef WC_RUNTIME_STREAMS_H
#define WC_RUNTIME_STREAMS_H

#include "runtime/core/backend.h"

/* Follows a wait that has succeeded. Gives the failure of a kernel, if there was one. */
warpc_status wc_finish_wait(struct wc_context *context);

#endif
