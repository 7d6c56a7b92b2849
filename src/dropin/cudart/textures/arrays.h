/* What the calls on arrays, textures and surfaces share. */
#ifndef WC_DROPIN_CUDART_ARRAYS_H
#define WC_DROPIN_CUDART_ARRAYS_H

#include "dropin/cudart/call.h"
#include "runtime/work/arrays.h"

/* Declares `variable` as the array or mipmap, or returns an error. */
#define RT_ARRAY(kind, variable, handle)                                    \
    struct wc_api_array *variable = wc_object_find(handle, WC_KIND_##kind); \
    RT_REQUIRE_ELSE(variable, cudaErrorInvalidResourceHandle)

/* Sets the type and the channels. */
cudaError_t wc_rt_read_channels(const struct cudaChannelFormatDesc *channels, warpc_format *format);
struct cudaChannelFormatDesc wc_rt_channels_of(const warpc_format *format);

#endif
