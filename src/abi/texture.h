/* What the handle of a texture or a surface points at, on a device that samples in software. The
 * runtime writes it and the device library reads it. Bundles hold that code, so members keep their
 * places and meanings. */
#ifndef WC_ABI_TEXTURE_H
#define WC_ABI_TEXTURE_H

#include <stdint.h>

enum wc_conversion { WC_CONVERT_INTEGER, WC_CONVERT_FLOAT, WC_CONVERT_HALF, WC_CONVERT_SRGB };

struct wc_texture_level {
    const char *texels;
    uint64_t slice_bytes;
    uint32_t pitch_bytes;
    int32_t size[3]; /* none is 0; the last counts slices, layers or faces */
};

/* For sRGB, the levels are followed by each byte's linear value, as a uint16_t. */
struct wc_texture {
    uint32_t channels, channel_bytes, texel_bytes;
    uint32_t conversion;
    uint32_t sign_shift; /* how many bits a signed channel lacks of 32, or else 0 */
    int32_t largest;     /* the integer that is read as 1.0f, or 0 if integers stay as they are */
    uint32_t border[4];  /* as a texel's channels are stored */

    uint32_t address[3];       /* warpc_address */
    uint32_t fraction_bits[3]; /* that a normalised coordinate keeps */
    uint32_t is_linear, is_normalised;

    uint32_t level_count, blends_levels, is_anisotropic;
    int32_t level_bias, least_level, most_level; /* in 256ths; the last two are levels that exist */
    uint32_t spare[8];
    struct wc_texture_level levels[];
};

#endif
