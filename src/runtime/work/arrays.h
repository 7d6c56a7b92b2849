/* Arrays, textures and surfaces as objects of the vendors' APIs, whose flags and modes have the
 * same numbers in the driver and in cudart. */
#ifndef WC_RUNTIME_WORK_ARRAYS_H
#define WC_RUNTIME_WORK_ARRAYS_H

#include "runtime/core/textures.h"
#include "runtime/work/work.h"

enum {
    WC_ARRAY_LAYERED = 1,
    WC_ARRAY_SURFACES = 2,
    WC_ARRAY_CUBEMAP = 4,
    WC_ARRAY_GATHER = 8,
};

/* Of the kind `array` or `mipmap`. A mipmap's level is an array that does not own its storage. */
struct wc_api_array {
    struct wc_object object;
    warpc_array *storage;
    unsigned level, flags;
    struct wc_list levels; /* of a mipmap, as handles */
};

/* Of the kind `texture` or `surface`. */
struct wc_api_texture {
    struct wc_object object;
    unsigned long long handle;
    struct wc_texture_source source; /* its array may be gone */
    void *array;                     /* a handle, or NULL */
    struct wc_sampler sampler;
};

/* `format` has its type, its channels and the APIs' extent, in which 0 leaves out a dimension. Its
 * levels are 0 unless it is a mipmap's. */
warpc_status wc_new_array(struct wc_api_context *context, warpc_format format, unsigned flags,
                          void **handle);
/* Lets go of the lock, to wait for the device. */
warpc_status wc_free_array(struct wc_api_array *array);
void wc_extent_of(const struct wc_api_array *array, size_t extent[3]);

/* Points an end of a copy into the array, if the box lies within that. */
warpc_status wc_copy_with_array(struct wc_copy_end *end, const struct wc_copy_work *copy,
                                const struct wc_api_array *array);

/* The mode that the APIs give this number, and the other way round. */
static inline unsigned wc_swap_address_mode(unsigned mode)
{
    return mode <= WARPC_WRAP ? !mode : mode;
}

/* `array` is NULL for a texture on the memory that `source` describes. */
warpc_status wc_new_texture(struct wc_api_context *context, const struct wc_api_array *array,
                            struct wc_texture_source source, const struct wc_sampler *sampler,
                            unsigned long long *handle);
warpc_status wc_new_surface(struct wc_api_context *context, const struct wc_api_array *array,
                            unsigned long long *handle);
/* NULL if it is none of that kind. */
struct wc_api_texture *wc_find_texture(unsigned long long handle, unsigned kind);
/* May let go of the lock. */
warpc_status wc_free_texture(struct wc_api_texture *texture);

#endif
