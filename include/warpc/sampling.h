/* How a kernel reads textures, and reads and writes surfaces. See docs/textures.md. Names that end
 * in an underscore are internal. */
#ifndef WARPC_SAMPLING_H
#define WARPC_SAMPLING_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On an NVIDIA GPU these are the vendor's own handles. */
typedef unsigned long long warpc_texture, warpc_surface;

typedef enum warpc_shape {
    WARPC_1D,
    WARPC_2D,
    WARPC_3D,
    WARPC_CUBE,
    WARPC_1D_LAYERS,
    WARPC_2D_LAYERS,
    WARPC_CUBE_LAYERS
} warpc_shape;

/* The four channels of what was read. The texture's format decides which member holds them. */
typedef union warpc_texel {
    float f[4];
    int32_t i[4];
    uint32_t u[4];
} warpc_texel;

typedef struct warpc_place {
    float x, y, z;
    int layer;
    float level;
    float dx[3], dy[3]; /* for warpc_sample_gradient() */
} warpc_place;

/* warpc_texel warpc_sample(texture, shape, x [, y [, z]] [, .layer = i] [, .level = f]) */
#define warpc_sample(texture, shape, ...) \
    WARPC_SAMPLE_(texture, shape, WARPC_AT_LEVEL_, .x = __VA_ARGS__)
/* The same, but with .dx and .dy to choose the level. */
#define warpc_sample_gradient(texture, shape, ...) \
    WARPC_SAMPLE_(texture, shape, WARPC_BY_GRADIENT_, .x = __VA_ARGS__)
/* One channel of each of the four texels that a linear filter would blend. */
#define warpc_gather(texture, at_x, at_y, channel) \
    WARPC_SAMPLE_(texture, WARPC_2D, WARPC_GATHER_ + ((channel) & 3), .x = (at_x), .y = (at_y))
/* A texel of a one-dimensional texture, by its index. */
#define warpc_fetch(texture, index) WARPC_SAMPLE_(texture, WARPC_1D, WARPC_FETCH_, .layer = (index))

/* What an access outside a surface does. */
typedef enum warpc_outside {
    WARPC_OUTSIDE_FAILS,
    WARPC_OUTSIDE_CLAMPS,
    WARPC_OUTSIDE_IS_ZERO /* and a write is dropped */
} warpc_outside;

typedef struct warpc_cell {
    int x, y, z; /* x counts values, and z slices, layers or faces */
    warpc_outside outside;
} warpc_cell;

/* void warpc_surface_read(surface, shape, &value, x [, y] [, .z = i] [, .outside = mode])
 * The value has 1, 2, 4, 8 or 16 bytes. */
#define warpc_surface_read(surface, shape, pointer, ...) \
    WARPC_SURFACE_(surface, shape, WARPC_READ_, pointer, .x = __VA_ARGS__)
#define warpc_surface_write(surface, shape, pointer, ...) \
    WARPC_SURFACE_(surface, shape, WARPC_WRITE_, pointer, .x = __VA_ARGS__)

/* How the macros above work. */

enum { WARPC_FETCH_, WARPC_AT_BASE_, WARPC_AT_LEVEL_, WARPC_BY_GRADIENT_, WARPC_GATHER_ };
enum { WARPC_READ_, WARPC_WRITE_, WARPC_X_IN_BYTES_ };

#ifdef __CUDA__
#define WARPC_IN_KERNEL_ __attribute__((device, nothrow))
#else
#define WARPC_IN_KERNEL_
#endif

/* Returns `result`. A fetch's index is the place's layer. */
WARPC_IN_KERNEL_ warpc_texel *warpc_sample_(warpc_texel *result, warpc_texture texture,
                                            unsigned shape, unsigned how, const warpc_place *place);
#define WARPC_SAMPLE_(texture, shape, how, ...) \
    (*warpc_sample_(&(warpc_texel){{0}}, texture, shape, how, &(warpc_place){__VA_ARGS__}))

WARPC_IN_KERNEL_ void warpc_surface_(void *value, unsigned bytes, warpc_surface surface,
                                     unsigned shape, unsigned how, const warpc_cell *cell,
                                     const char *file, unsigned line);
#define WARPC_SURFACE_(surface, shape, how, pointer, ...)                                       \
    __extension__({                                                                             \
        enum { warpc_bytes_ = sizeof *(pointer) };                                              \
        _Static_assert(16 % warpc_bytes_ == 0, "a surface's value has 1, 2, 4, 8 or 16 bytes"); \
        warpc_surface_((void *)(pointer), warpc_bytes_, surface, shape, how,                    \
                       &(warpc_cell){__VA_ARGS__}, __FILE__, __LINE__);                         \
    })

#ifdef __cplusplus
}
#endif

#endif
