/* The arithmetic of a texture's channels: their conversion, and the sum that a linear filter makes
 * of them. It gives the bits that an NVIDIA H200 gave (tests/cuda/textures.test). */
#ifndef WC_DEVICELIB_FILTER_H
#define WC_DEVICELIB_FILTER_H

#include "abi/texture.h"

#include <stdbool.h>

#define SAMPLER static inline __attribute__((always_inline, unused))
#define EACH_UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define LEAST(a, b) __builtin_elementwise_min(a, (__typeof__(a))(b))
#define MOST(a, b) __builtin_elementwise_max(a, (__typeof__(a))(b))
#define AS(type, value) __builtin_bit_cast(type, value)

enum { WHOLE_WEIGHT = 256 };

SAMPLER bool is_floating(const struct wc_texture *texture)
{
    return texture->conversion == WC_CONVERT_FLOAT || texture->conversion == WC_CONVERT_HALF;
}

/* A stored channel as an integer of 32 bits, or as the bits of a float. */
SAMPLER int32_t widen(const struct wc_texture *texture, uint32_t stored, int channel)
{
    const unsigned spare = texture->sign_shift;
    if (texture->conversion == WC_CONVERT_HALF)
        return AS(int32_t, (float)AS(_Float16, (uint16_t)stored));
    if (texture->conversion == WC_CONVERT_SRGB)
        return channel == 3 ? (int32_t)stored * 257
                            : ((const uint16_t *)&texture->levels[texture->level_count])[stored];
    return (int32_t)(stored << spare) >> spare;
}

SAMPLER int32_t normalise(int32_t value, int32_t largest)
{
    return AS(int32_t, (float)MOST(value, -largest) / (float)largest);
}

/* What a read without a filter gives. */
SAMPLER int32_t convert(const struct wc_texture *texture, uint32_t stored, int channel)
{
    const int32_t wide = widen(texture, stored, channel);
    return texture->largest ? normalise(wide, texture->largest) : wide;
}

/* Up to four texels in a plane. A texel that is not used has the value 0. */
struct taps {
    bool is_used[4];
    int32_t weights[4];
};

/* Floats are summed in fixed point, on the scale of the largest so far. */
struct sum {
    int64_t total;
    int32_t exponent;
    float not_finite;
    bool has_positive;
};

SAMPLER int32_t exponent_of(int32_t bits)
{
    return bits >> 23 & 0xff;
}

/* Each texel keeps four bits more than its format has below the plane's largest. */
SAMPLER void add_floats(const struct wc_texture *texture, struct sum *sum, const struct taps *taps,
                        const int32_t *values, int count)
{
    const bool is_half = texture->conversion == WC_CONVERT_HALF;
    int32_t largest = is_half ? 127 - 14 : 0;
    EACH_UNROLLED(i, count) {
        largest = MOST(largest, taps->weights[i] ? exponent_of(values[i]) : 0);
        sum->not_finite += exponent_of(values[i]) == 0xff ? AS(float, values[i]) : 0;
        sum->has_positive |= taps->is_used[i] & (values[i] >= 0);
    }
    int64_t plane = 0;
    EACH_UNROLLED(i, count) {
        const int32_t exponent = exponent_of(values[i]);
        const int32_t digits = exponent ? ((values[i] & 0x7fffff) | 0x800000) << 4 : 0;
        const int32_t kept =
            digits >> LEAST((uint32_t)(largest - exponent), 31) & (is_half ? -(1 << 13) : -1);
        plane += (int64_t)kept * (values[i] < 0 ? -taps->weights[i] : taps->weights[i]);
    }
    const int32_t exponent = MOST(sum->exponent, largest);
    sum->total = (sum->total >> LEAST(exponent - sum->exponent, 63)) +
                 (plane * 16 >> LEAST(exponent - largest, 63));
    sum->exponent = exponent;
}

SAMPLER void add_plane(const struct wc_texture *texture, struct sum *sum, const struct taps *taps,
                       const int32_t *values, int count)
{
    if (is_floating(texture)) {
        add_floats(texture, sum, taps, values, count);
        return;
    }
    int32_t plane = 0;
    EACH_UNROLLED(i, count)
        plane += values[i] * taps->weights[i];
    sum->total += plane;
}

/* Rounds to the texels' own precision, with ties away from 0. A subnormal float becomes 0. */
SAMPLER int32_t finish_floats(const struct wc_texture *texture, const struct sum *sum)
{
    enum { FRACTION_BITS = 23 + 4 + 8 + 4 };
    const bool is_half = texture->conversion == WC_CONVERT_HALF;
    const double scale = AS(double, (uint64_t)(sum->exponent - 127 - FRACTION_BITS + 1023) << 52);
    const double size = __builtin_fabs((double)sum->total) * scale;
    const double floor = is_half && size < 0x1p-14 ? 0x1p-14 : 0;
    const uint64_t unit = UINT64_C(1) << (is_half ? 42 : 29);
    const float rounded =
        (float)(AS(double, (AS(uint64_t, size + floor) + unit / 2) & -unit) - floor);
    const int32_t sign = sum->total < 0 || !sum->has_positive ? INT32_MIN : 0;
    if (sum->not_finite != sum->not_finite)
        return is_half ? 0x7fffe000 : 0x7fffffff;
    return sum->not_finite != 0 ? AS(int32_t, sum->not_finite)
                                : sign | (rounded < 0x1p-126f ? 0 : AS(int32_t, rounded));
}

/* Integers come out with 16 bits, whatever they had. */
SAMPLER int32_t finish_sum(const struct wc_texture *texture, const struct sum *sum)
{
    if (is_floating(texture))
        return finish_floats(texture, sum);
    const int32_t total = (int32_t)sum->total;
    const int32_t wide = texture->largest == INT8_MAX
                             ? total + (((total >> 4) * 257 + 1024) >> 11)
                             : (total * (texture->largest == UINT8_MAX ? 257 : 1) + 128) >> 8;
    return normalise(wide, texture->sign_shift ? INT16_MAX : UINT16_MAX);
}

#endif
