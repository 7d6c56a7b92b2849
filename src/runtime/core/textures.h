/* Arrays, textures and surfaces, in the full forms that the vendors' APIs need.
 *
 * A back end may have a texture unit, whose arrays are opaque. On any other, an array is pitched
 * memory, and a handle is the address of a struct wc_texture, which the device library reads. */
#ifndef WC_RUNTIME_TEXTURES_H
#define WC_RUNTIME_TEXTURES_H

#include "runtime/core/devices.h"

#include <warpc/textures.h>

/* The limits are NVIDIA's on every device, so that a program which runs on one runs on all. */
enum {
    WC_TEXTURE_ALIGNMENT = 256,
    WC_TEXTURE_PITCH_ALIGNMENT = 32,
    WC_MAX_TEXTURE_WIDTH = 1 << 17,
    WC_MAX_TEXTURE_HEIGHT = 1 << 16,
    WC_MAX_TEXTURE_3D_SIZE = 1 << 14,
    WC_MAX_LAYERED_SIZE = 1 << 15, /* also of cubes and mipmaps */
    WC_MAX_TEXTURE_LAYERS = 1 << 11,
    WC_MAX_LINEAR_TEXELS = 1 << 28,
};

/* One end of a copy: a corner within slices of rows, or within a texture unit's array. */
struct wc_box_end {
    char *base;
    void *opaque;
    size_t x_bytes, y, z, pitch_bytes, rows;
};

struct wc_box_copy {
    struct wc_box_end to, from;
    size_t row_bytes, rows, slices;
    warpc_stream stream;
};

struct wc_array_level {
    size_t size[3];
    struct wc_box_end start;
};

struct warpc_array {
    warpc_format format; /* none of its counts is 0 */
    struct wc_device *device;
    bool is_mipmap, allows_gather;
    void *storage; /* the memory of all levels, or the texture unit's handle */
    struct wc_array_level levels[];
};

/* What a texture reads: the whole of an array, one of its levels, or memory. */
struct wc_texture_source {
    const warpc_array *array;
    bool is_one_level;
    unsigned level;
    const void *memory;
    size_t pitch_bytes;
    warpc_format format; /* of the memory */
};

struct wc_sampler {
    warpc_sampler plain;
    float least_level, most_level;
    unsigned anisotropy;
    bool blends_levels_fully, is_seamless;
};

/* The arguments are already checked, and the context is current. */
struct wc_texture_unit {
    /* Sets the storage, and where each level starts. */
    warpc_status (*array_create)(struct wc_context *context, warpc_array *array);
    void (*array_destroy)(warpc_array *array);
    /* At least one end is opaque. Is done with an end that is ordinary memory when it returns. */
    warpc_status (*copy)(struct wc_context *context, const struct wc_box_copy *copy);
    warpc_status (*texture_create)(struct wc_context *context,
                                   const struct wc_texture_source *source,
                                   const struct wc_sampler *sampler, warpc_texture *texture);
    warpc_status (*surface_create)(struct wc_context *context, void *opaque,
                                   warpc_surface *surface);
    void (*destroy)(unsigned long long handle, bool is_surface);
};

/* arrays.c */

static inline size_t wc_channel_bytes(warpc_channel type)
{
    return type == WARPC_FLOAT ? 4 : type == WARPC_HALF ? 2 : (size_t)1 << (type - WARPC_UINT8) / 2;
}

static inline size_t wc_texel_bytes(const warpc_format *format)
{
    return wc_channel_bytes(format->type) * format->channels;
}

static inline bool wc_is_small_integer(warpc_channel type)
{
    return type >= WARPC_UINT8 && type <= WARPC_INT16;
}

static inline bool wc_is_cube(warpc_shape shape)
{
    return shape == WARPC_CUBE || shape == WARPC_CUBE_LAYERS;
}

/* Checks all but the limits of its size, and fills in what was left out. */
warpc_status wc_complete_format(warpc_format *format);
/* How many levels it takes to come down to one texel. */
unsigned wc_most_levels(const warpc_format *format);
warpc_status wc_array_create(warpc_array **array, warpc_format format, bool is_mipmap,
                             bool allows_gather);
/* Refuses an array of another device than the context's. */
warpc_status wc_check_array(const struct wc_context *context, const warpc_array *array,
                            unsigned level);

/* textures.c */

warpc_status wc_texture_create(warpc_texture *texture, struct wc_texture_source source,
                               const struct wc_sampler *sampler);
/* Waits for the device only if its kernels would otherwise lose the descriptor. */
void wc_texture_destroy(unsigned long long handle, bool is_surface);

#endif
