/* CUDA's functions that read textures. Each has a form that returns the texel, one that stores it,
 * and one for a reference (cudart/references.h). */
#ifndef WARPC_CUDA_DEVICE_TEXTURES_H
#define WARPC_CUDA_DEVICE_TEXTURES_H

#include "../../sampling.h"
#include "../channel_descriptor.h"

/* Gives the type that a reference reads, and its handle. */
template <class Reference> struct __warpc_reference;

template <class T>
WARPC_ON_DEVICE_ T __warpc_sample(warpc_texture texture, warpc_shape shape, unsigned how,
                                  const warpc_place &place)
{
    typedef __warpc_texel<T> Texel;
    static_assert(Texel::count != 0, "a texel has 1, 2 or 4 floats or integers of up to 32 bits");
    typedef typename Texel::channel Channel;
    warpc_texel texel;
    warpc_sample_(&texel, texture, shape, how, &place);
    const bool is_float = (int)Texel::kind == cudaChannelFormatKindFloat;
    const Channel channels[] = {is_float ? (Channel)texel.f[0] : (Channel)texel.u[0],
                                is_float ? (Channel)texel.f[1] : (Channel)texel.u[1],
                                is_float ? (Channel)texel.f[2] : (Channel)texel.u[2],
                                is_float ? (Channel)texel.f[3] : (Channel)texel.u[3]};
    T value;
    __builtin_memcpy(&value, channels, sizeof value);
    return value;
}

#define WARPC_ALL_OF_(...) __VA_ARGS__
#define WARPC_TEX_(name, shape, how, of_reference, parameters, ...)                             \
    template <class T>                                                                          \
    WARPC_ON_DEVICE_ T name(cudaTextureObject_t texture, WARPC_ALL_OF_ parameters)              \
    {                                                                                           \
        return __warpc_sample<T>(texture, shape, how, {__VA_ARGS__});                           \
    }                                                                                           \
    template <class T>                                                                          \
    WARPC_ON_DEVICE_ void name(T *value, cudaTextureObject_t texture, WARPC_ALL_OF_ parameters) \
    {                                                                                           \
        *value = __warpc_sample<T>(texture, shape, how, {__VA_ARGS__});                         \
    }                                                                                           \
    template <class R, class T = typename __warpc_reference<R>::of_reference>                   \
    WARPC_ON_DEVICE_ T name(R texture, WARPC_ALL_OF_ parameters)                                \
    {                                                                                           \
        return __warpc_sample<T>(__warpc_reference<R>::handle(texture), shape, how,             \
                                 {__VA_ARGS__});                                                \
    }
#define WARPC_TEX_FORMS_(name, shape, parameters, place, Gradient, slopes)                        \
    WARPC_TEX_(name, shape, WARPC_AT_BASE_, texel, parameters, WARPC_ALL_OF_ place)               \
    WARPC_TEX_(name##Lod, shape, WARPC_AT_LEVEL_, texel, (WARPC_ALL_OF_ parameters, float level), \
               WARPC_ALL_OF_ place, level)                                                        \
    WARPC_TEX_(name##Grad, shape, WARPC_BY_GRADIENT_, texel,                                      \
               (WARPC_ALL_OF_ parameters, Gradient dx, Gradient dy), WARPC_ALL_OF_ place, 0,      \
               slopes(dx), slopes(dy))
#define WARPC_SLOPE_1_(d) {d}
#define WARPC_SLOPE_2_(d) {d.x, d.y}
#define WARPC_SLOPE_3_(d) {d.x, d.y, d.z}

/* clang-format off */
WARPC_TEX_(tex1Dfetch,  WARPC_1D, WARPC_FETCH_, texel, (int index), 0, 0, 0, index)
WARPC_TEX_(tex2Dgather, WARPC_2D, WARPC_GATHER_ + (channel & 3), gathered, (float x, float y, int channel = 0), x, y)
WARPC_TEX_FORMS_(tex1D,             WARPC_1D,          (float x),                              (x, 0, 0, 0),     float,  WARPC_SLOPE_1_)
WARPC_TEX_FORMS_(tex2D,             WARPC_2D,          (float x, float y),                     (x, y, 0, 0),     float2, WARPC_SLOPE_2_)
WARPC_TEX_FORMS_(tex3D,             WARPC_3D,          (float x, float y, float z),            (x, y, z, 0),     float4, WARPC_SLOPE_3_)
WARPC_TEX_FORMS_(texCubemap,        WARPC_CUBE,        (float x, float y, float z),            (x, y, z, 0),     float4, WARPC_SLOPE_3_)
WARPC_TEX_FORMS_(tex1DLayered,      WARPC_1D_LAYERS,   (float x, int layer),                   (x, 0, 0, layer), float,  WARPC_SLOPE_1_)
WARPC_TEX_FORMS_(tex2DLayered,      WARPC_2D_LAYERS,   (float x, float y, int layer),          (x, y, 0, layer), float2, WARPC_SLOPE_2_)
WARPC_TEX_FORMS_(texCubemapLayered, WARPC_CUBE_LAYERS, (float x, float y, float z, int layer), (x, y, z, layer), float4, WARPC_SLOPE_3_)
/* clang-format on */

#undef WARPC_SLOPE_1_
#undef WARPC_SLOPE_2_
#undef WARPC_SLOPE_3_
#undef WARPC_TEX_FORMS_
#undef WARPC_TEX_

#endif
