/* Reads a manifest (see abi/manifest.h) in place. The bytes may be anything, at any alignment: once
 * it is open, every index and string that it holds is in range, and every parameter lies within its
 * kernel's arguments. Nothing is allocated, and the caller keeps the bytes. */
#ifndef WC_BUNDLE_MANIFEST_H
#define WC_BUNDLE_MANIFEST_H

#include "abi/manifest.h"

#include <stdbool.h>
#include <stddef.h>

struct wc_manifest {
    struct wc_manifest_header header;
    const unsigned char *units, *kernels, *parameters, *variables, *pointers;
    const char *strings; /* add a `name`, `symbol` or `type` to get its text */
};

/* Returns NULL, or what is wrong as a clause such as "its manifest is truncated". */
const char *wc_manifest_open(struct wc_manifest *manifest, const void *bytes, size_t size_bytes);

/* An index is below the header's count. */
struct wc_manifest_unit wc_manifest_unit_at(const struct wc_manifest *manifest, uint32_t index);
struct wc_manifest_kernel wc_manifest_kernel_at(const struct wc_manifest *manifest, uint32_t index);
struct wc_manifest_parameter wc_manifest_parameter_at(const struct wc_manifest *manifest,
                                                      uint32_t index);
struct wc_manifest_variable wc_manifest_variable_at(const struct wc_manifest *manifest,
                                                    uint32_t index);
struct wc_manifest_pointer wc_manifest_pointer_at(const struct wc_manifest *manifest,
                                                  uint32_t index);
/* The index of the first pointer in this parameter or a later one, or the count if there is none.
 */
uint32_t wc_manifest_pointers_from(const struct wc_manifest *manifest, uint32_t parameter);

/* Whether the kernel runs only in blocks of one shape, as PTX's .reqntid asks. If so, sets it. */
static inline bool wc_required_block(const struct wc_manifest_kernel *kernel, size_t block[3])
{
    if (!kernel->required_y || !kernel->required_z)
        return false;
    block[0] = kernel->max_threads / kernel->required_y / kernel->required_z;
    block[1] = kernel->required_y;
    block[2] = kernel->required_z;
    return true;
}

#endif
