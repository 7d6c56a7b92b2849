/* The host's side of arrays, textures and surfaces. See docs/textures.md. A member that is left out
 * of any of these structs means the plain case. */
#ifndef WARPC_TEXTURES_H
#define WARPC_TEXTURES_H

#include <warpc/runtime.h>
#include <warpc/sampling.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Arrays: texels on the current device, in a layout of its own choosing. */

typedef enum warpc_channel {
    WARPC_FLOAT,
    WARPC_HALF,
    WARPC_UINT8,
    WARPC_INT8,
    WARPC_UINT16,
    WARPC_INT16,
    WARPC_UINT32,
    WARPC_INT32
} warpc_channel;

typedef struct warpc_format {
    warpc_shape shape WARPC_ZERO_;
    /* In texels. The last one counts slices, layers, or six faces for each cube. */
    size_t size[3] WARPC_ZERO_;
    warpc_channel type WARPC_ZERO_;
    unsigned channels WARPC_ZERO_; /* 1, 2 or 4 */
    unsigned levels WARPC_ZERO_;   /* each is half as large as the one before */
} warpc_format;

/* A box of texels, and how its copy lies in memory. A size of 0 reaches the array's end. */
typedef struct warpc_region {
    size_t start[3] WARPC_ZERO_;
    size_t size[3] WARPC_ZERO_;
    unsigned level WARPC_ZERO_;
    size_t pitch_bytes WARPC_ZERO_;
    size_t slice_rows WARPC_ZERO_;
} warpc_region;

#define WARPC_FORMAT(...) (__extension__(warpc_format){__VA_ARGS__})
#define WARPC_REGION(...) (__extension__(warpc_region){__VA_ARGS__})

typedef struct warpc_array warpc_array;

warpc_status warpc_array_create(warpc_array **array, warpc_format format) WARPC_MUST_USE_;
/* After the work that may use it. Accepts NULL. */
void warpc_array_destroy(warpc_array *array);

/* The other end may be host memory or device memory. */
warpc_status warpc_copy_to_array(warpc_array *to, const void *from,
                                 warpc_region region) WARPC_MUST_USE_;
warpc_status warpc_copy_to_array_async(warpc_array *to, const void *from, warpc_region region,
                                       warpc_stream stream) WARPC_MUST_USE_;
warpc_status warpc_copy_from_array(void *to, const warpc_array *from,
                                   warpc_region region) WARPC_MUST_USE_;
warpc_status warpc_copy_from_array_async(void *to, const warpc_array *from, warpc_region region,
                                         warpc_stream stream) WARPC_MUST_USE_;

/* Textures and surfaces */

typedef enum warpc_filter { WARPC_NEAREST, WARPC_LINEAR } warpc_filter;
/* Wrapping and mirroring need normalised coordinates. */
typedef enum warpc_address { WARPC_CLAMP, WARPC_WRAP, WARPC_MIRROR, WARPC_BORDER } warpc_address;

typedef struct warpc_sampler {
    warpc_filter filter WARPC_ZERO_;
    warpc_address address[3] WARPC_ZERO_;
    unsigned char normalised WARPC_ZERO_; /* coordinates run from 0 to 1 */
    unsigned char as_float WARPC_ZERO_;   /* small integers are read as floats from 0 or -1 to 1 */
    unsigned char srgb WARPC_ZERO_;       /* and bytes are converted from sRGB */
    warpc_texel border WARPC_ZERO_;
    warpc_filter level_filter WARPC_ZERO_;
    float level_bias WARPC_ZERO_;
} warpc_sampler;

#define WARPC_SAMPLER(...) (__extension__(warpc_sampler){__VA_ARGS__})

warpc_status warpc_texture_create(warpc_texture *texture, const warpc_array *array,
                                  warpc_sampler sampler) WARPC_MUST_USE_;
/* A texture on device memory: one row for warpc_fetch(), or WARPC_2D with a pitch. */
warpc_status warpc_texture_create_on_memory(warpc_texture *texture, const void *memory,
                                            size_t pitch_bytes, warpc_format format,
                                            warpc_sampler sampler) WARPC_MUST_USE_;
warpc_status warpc_surface_create(warpc_surface *surface, warpc_array *array,
                                  unsigned level) WARPC_MUST_USE_;
/* After the work that may use them, with their device current. Both accept 0. */
void warpc_texture_destroy(warpc_texture texture);
void warpc_surface_destroy(warpc_surface surface);

#ifdef __cplusplus
}
#endif

#endif
