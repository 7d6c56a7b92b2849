/* Runs `warpc retarget`, and words its failures as the end of "no code for this device". */
#include "runtime/gpu/retarget.h"

#include "abi/manifest.h"
#include "runtime/core/thread.h"
#include "runtime/jit/client.h"

warpc_status wc_retarget(const struct wc_bundle *bundle, const char *target, void **bytes,
                         size_t *size_bytes)
{
    struct wc_bundle_entry entry;
    if (!wc_bundle_find(bundle, WC_ENTRY_IR, &entry))
        return wc_error(WARPC_ERROR_NO_CODE, "it has no device IR to compile now");

    const struct wc_jit_request request = {.command = "retarget",
                                           .targets = target,
                                           .input_name = "in.hipfb",
                                           .input = bundle->bytes,
                                           .input_bytes = bundle->size_bytes};
    warpc_status status = wc_jit_build(&request, bytes, size_bytes);
    if (status == WARPC_ERROR_NOT_FOUND)
        return wc_error(WARPC_ERROR_NO_CODE,
                        "or install warpc here, to have it compiled on first use (%s)",
                        warpc_last_error());
    if (status == WARPC_ERROR_NO_CODE)
        return wc_error(status, "`warpc retarget` failed: %.1024s", warpc_last_error());
    return status;
}
