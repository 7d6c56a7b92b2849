/* Compiles at run time: takes the result from the cache, or else has an installed `warpc` make it.
 * That may take seconds, so call it with no lock that other work needs. */
#ifndef WC_RUNTIME_JIT_CLIENT_H
#define WC_RUNTIME_JIT_CLIENT_H

#include "runtime/jit/request.h"

#include <warpc/runtime.h>

/* The caller frees *bytes. Gives WARPC_ERROR_NOT_FOUND if there is no warpc, and
 * WARPC_ERROR_NO_CODE, with its messages as the error, if it fails. */
warpc_status wc_jit_build(const struct wc_jit_request *request, void **bytes, size_t *size_bytes);

#endif
