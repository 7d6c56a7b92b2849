/* CUDA's functions that read and write surfaces. An x is in bytes. */
#ifndef WARPC_CUDA_DEVICE_SURFACES_H
#define WARPC_CUDA_DEVICE_SURFACES_H

#include "textures.h"

/* An object or a reference, and the line that uses it. */
struct __warpc_surface {
    warpc_surface handle;
    const char *file;
    unsigned line;

    __device__ WARPC_INLINE_ __warpc_surface(cudaSurfaceObject_t object,
                                             const char *in_file = __builtin_FILE(),
                                             unsigned at_line = __builtin_LINE())
        : handle(object), file(in_file), line(at_line)
    {
    }
    template <class R, class = typename __warpc_reference<R>::is_surface>
    __device__ WARPC_INLINE_ __warpc_surface(R reference, const char *in_file = __builtin_FILE(),
                                             unsigned at_line = __builtin_LINE())
        : handle(__warpc_reference<R>::handle(reference)), file(in_file), line(at_line)
    {
    }

    template <class T>
    __device__ WARPC_INLINE_ void access(T *value, warpc_shape shape, unsigned how,
                                         cudaSurfaceBoundaryMode mode, int x, int y, int z) const
    {
        static_assert(16 % sizeof(T) == 0, "a surface's value has 1, 2, 4, 8 or 16 bytes");
        const warpc_cell cell = {x, y, z,
                                 mode == cudaBoundaryModeZero    ? WARPC_OUTSIDE_IS_ZERO
                                 : mode == cudaBoundaryModeClamp ? WARPC_OUTSIDE_CLAMPS
                                                                 : WARPC_OUTSIDE_FAILS};
        warpc_surface_(value, sizeof(T), handle, shape, how | WARPC_X_IN_BYTES_, &cell, file, line);
    }
};

#define WARPC_SURF_(name, shape, parameters, ...)                                                 \
    template <class T>                                                                            \
    WARPC_ON_DEVICE_ void name##read(T *value, __warpc_surface surface, WARPC_ALL_OF_ parameters, \
                                     cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)         \
    {                                                                                             \
        surface.access(value, shape, WARPC_READ_, mode, __VA_ARGS__);                             \
    }                                                                                             \
    template <class T>                                                                            \
    WARPC_ON_DEVICE_ T name##read(__warpc_surface surface, WARPC_ALL_OF_ parameters,              \
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)            \
    {                                                                                             \
        T value;                                                                                  \
        surface.access(&value, shape, WARPC_READ_, mode, __VA_ARGS__);                            \
        return value;                                                                             \
    }                                                                                             \
    template <class T>                                                                            \
    WARPC_ON_DEVICE_ void name##write(T value, __warpc_surface surface, WARPC_ALL_OF_ parameters, \
                                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)        \
    {                                                                                             \
        surface.access(&value, shape, WARPC_WRITE_, mode, __VA_ARGS__);                           \
    }

/* clang-format off */
WARPC_SURF_(surf1D,             WARPC_1D,          (int x),                   x, 0, 0)
WARPC_SURF_(surf2D,             WARPC_2D,          (int x, int y),            x, y, 0)
WARPC_SURF_(surf3D,             WARPC_3D,          (int x, int y, int z),     x, y, z)
WARPC_SURF_(surfCubemap,        WARPC_CUBE,        (int x, int y, int face),  x, y, face)
WARPC_SURF_(surf1DLayered,      WARPC_1D_LAYERS,   (int x, int layer),        x, 0, layer)
WARPC_SURF_(surf2DLayered,      WARPC_2D_LAYERS,   (int x, int y, int layer), x, y, layer)
WARPC_SURF_(surfCubemapLayered, WARPC_CUBE_LAYERS, (int x, int y, int face),  x, y, face)
/* clang-format on */
#undef WARPC_SURF_

#endif
