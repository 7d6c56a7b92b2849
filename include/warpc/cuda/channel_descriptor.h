/* The format of a texel, from its C++ type. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus

/* The types that a texel can have. A channel of any other has no bits. */
template <class T> struct __warpc_texel {
    enum { count = 0, bits = 0, kind = cudaChannelFormatKindNone };
};
#define WARPC_TEXEL_(T, Channel, channels, Floats)                     \
    template <> struct __warpc_texel<T> {                              \
        typedef Channel channel;                                       \
        typedef Floats floats;                                         \
        enum {                                                         \
            count = channels,                                          \
            bits = 8 * sizeof(Channel),                                \
            kind = (Channel)0.5f > 0   ? cudaChannelFormatKindFloat    \
                   : (Channel) - 1 > 0 ? cudaChannelFormatKindUnsigned \
                                       : cudaChannelFormatKindSigned   \
        };                                                             \
    };
#define WARPC_TEXELS_(name, Channel)          \
    WARPC_TEXEL_(Channel, Channel, 1, float)  \
    WARPC_TEXEL_(name##1, Channel, 1, float1) \
    WARPC_TEXEL_(name##2, Channel, 2, float2) \
    WARPC_TEXEL_(name##4, Channel, 4, float4)
WARPC_TEXEL_(char, char, 1, float)
WARPC_TEXELS_(char, signed char)
WARPC_TEXELS_(uchar, unsigned char)
WARPC_TEXELS_(short, short)
WARPC_TEXELS_(ushort, unsigned short)
WARPC_TEXELS_(int, int)
WARPC_TEXELS_(uint, unsigned)
WARPC_TEXELS_(float, float)
#undef WARPC_TEXELS_
#undef WARPC_TEXEL_

static inline cudaChannelFormatDesc __warpc_channels(int count, int bits, int kind)
{
    const cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                          count > 3 ? bits : 0, (cudaChannelFormatKind)kind};
    return format;
}

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    typedef __warpc_texel<T> Texel;
    return __warpc_channels(Texel::count, Texel::bits, Texel::kind);
}

#define WARPC_HALVES_(name, count)                                      \
    static inline cudaChannelFormatDesc name()                          \
    {                                                                   \
        return __warpc_channels(count, 16, cudaChannelFormatKindFloat); \
    }
WARPC_HALVES_(cudaCreateChannelDescHalf, 1)
WARPC_HALVES_(cudaCreateChannelDescHalf1, 1)
WARPC_HALVES_(cudaCreateChannelDescHalf2, 2)
WARPC_HALVES_(cudaCreateChannelDescHalf4, 4)
#undef WARPC_HALVES_

#endif

#endif
