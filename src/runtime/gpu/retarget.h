/* Has an installed warpc compile a bundle's device IR for another GPU. It caches the result. */
#ifndef WC_RUNTIME_GPU_RETARGET_H
#define WC_RUNTIME_GPU_RETARGET_H

#include "bundle/bundle.h"

#include <warpc/runtime.h>

/* The caller frees *bytes, which should be a bundle. */
warpc_status wc_retarget(const struct wc_bundle *bundle, const char *target, void **bytes,
                         size_t *size_bytes);

#endif
