/* Textures and surfaces that are variables, as before CUDA 12. Later programs use these two names
 * for their own things, so the compiler includes this only for a file that needs it.
 *
 * On the device such a variable holds only a handle, which binding writes. */
#ifndef WARPC_CUDA_CUDART_REFERENCES_H
#define WARPC_CUDA_CUDART_REFERENCES_H

#include "../channel_descriptor.h"

#ifdef __CUDA__
#define WARPC_REFERENCE_(kind) __attribute__((device_builtin_##kind##_type))
#else
#define WARPC_REFERENCE_(kind)
#endif

template <class T, int shape = cudaTextureType1D,
          enum cudaTextureReadMode mode = cudaReadModeElementType>
struct WARPC_REFERENCE_(texture) texture : textureReference {
    __host__ texture(int is_normalised = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                     cudaTextureAddressMode address = cudaAddressModeClamp,
                     cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
        : textureReference()
    {
        normalized = is_normalised;
        filterMode = filter;
        addressMode[0] = addressMode[1] = addressMode[2] = address;
        channelDesc = format;
        readMode_ = mode;
    }
};

template <class T, int shape = cudaSurfaceType1D>
struct WARPC_REFERENCE_(surface) surface : surfaceReference {
    __host__ surface(cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
    {
        channelDesc = format;
    }
};
#undef WARPC_REFERENCE_

/* Binding */

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *memory, const cudaChannelFormatDesc &format,
                                   size_t bytes = UINT_MAX)
{
    return cudaBindTexture(offset, &reference, memory, &format, bytes);
}

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *memory, size_t bytes = UINT_MAX)
{
    return cudaBindTexture(offset, &reference, memory, &reference.channelDesc, bytes);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *memory, const cudaChannelFormatDesc &format,
                                     size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *memory, size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, memory, &reference.channelDesc, width, height,
                             pitch);
}

/* An array has its own format. */
#define WARPC_BIND_(name, Reference, Array)                                                \
    inline cudaError_t name(const Reference &reference, Array array,                       \
                            const cudaChannelFormatDesc &format = cudaChannelFormatDesc()) \
    {                                                                                      \
        return name(&reference, array, &format);                                           \
    }
WARPC_BIND_(cudaBindTextureToArray, textureReference, cudaArray_const_t)
WARPC_BIND_(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
WARPC_BIND_(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef WARPC_BIND_

inline cudaError_t cudaUnbindTexture(const textureReference &reference)
{
    return cudaUnbindTexture(&reference);
}

inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference &reference)
{
    return cudaGetTextureAlignmentOffset(offset, &reference);
}

/* Reading */

#ifdef __CUDA__

#include "../device/surfaces.h"

struct __warpc_holds_handle {
    template <class R> WARPC_ON_DEVICE_ unsigned long long handle(const R &reference)
    {
        unsigned long long held;
        __builtin_memcpy(&held, &reference, sizeof held);
        return held;
    }
};

float4 __warpc_four_of(float);
#define WARPC_FOUR_OF_(name, type) name##4 __warpc_four_of(type);
WARPC_FOUR_OF_(char, char)
WARPC_FOUR_OF_(char, signed char)
WARPC_FOUR_OF_(uchar, unsigned char)
WARPC_FOUR_OF_(short, short)
WARPC_FOUR_OF_(ushort, unsigned short)
WARPC_FOUR_OF_(int, int)
WARPC_FOUR_OF_(uint, unsigned)
#undef WARPC_FOUR_OF_

template <class T, int shape>
struct __warpc_reference<texture<T, shape, cudaReadModeElementType>> : __warpc_holds_handle {
    typedef T texel;
    typedef decltype(__warpc_four_of(typename __warpc_texel<T>::channel())) gathered;
};

template <class T, int shape>
struct __warpc_reference<texture<T, shape, cudaReadModeNormalizedFloat>> : __warpc_holds_handle {
    typedef typename __warpc_texel<T>::floats texel;
    typedef float4 gathered;
};

template <class T, int shape> struct __warpc_reference<surface<T, shape>> : __warpc_holds_handle {
    typedef void is_surface;
};

#endif

#endif
