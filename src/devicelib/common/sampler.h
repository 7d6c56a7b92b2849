/* Reads textures: with NVIDIA's texture unit there, and elsewhere in software that imitates it.
 *
 * All of this is inlined, so that the CPU vectorises it. A read's shape and kind are then
 * constants, the channels that it ignores go, and tests of the descriptor are the same in all
 * lanes. */
#ifndef WC_DEVICELIB_SAMPLER_H
#define WC_DEVICELIB_SAMPLER_H

#include "devicelib/common/filter.h"
#include "devicelib/common/vocabulary.h"

#include <warpc/kernel.h>
#include <warpc/textures.h>

SAMPLER int clamp_int(int value, int least, int most)
{
    return LEAST(MOST(value, least), most);
}

SAMPLER int axes_of(unsigned shape)
{
    return shape == WARPC_3D ? 3 : shape == WARPC_1D || shape == WARPC_1D_LAYERS ? 1 : 2;
}

/* Texels */

SAMPLER const char *row_of(const struct wc_texture_level *level, unsigned y, unsigned z)
{
    return level->texels + (z * level->slice_bytes) + ((uint64_t)y * level->pitch_bytes);
}

SAMPLER const char *texel_at(const struct wc_texture *texture, const struct wc_texture_level *level,
                             unsigned x, unsigned y, unsigned z)
{
    return row_of(level, y, z) + ((uint64_t)x * texture->texel_bytes);
}

/* Replaces each of `stored` whose texel is wanted. */
SAMPLER void load_channel(const struct wc_texture *texture, int channel, int count,
                          const char *const *texels, const bool *is_wanted, uint32_t *stored)
{
#define LOAD(type)                                         \
    EACH_UNROLLED(i, count) {                              \
        typedef type __attribute__((may_alias)) any;       \
        if (is_wanted[i])                                  \
            stored[i] = ((const any *)texels[i])[channel]; \
    }
    if (texture->channel_bytes == 4)
        LOAD(uint32_t)
    else if (texture->channel_bytes == 2)
        LOAD(uint16_t)
    else
        LOAD(uint8_t)
#undef LOAD
}

SAMPLER bool has_channel(const struct wc_texture *texture, int channel)
{
    return channel == 0 || channel < (int)texture->channels;
}

SAMPLER void read_texel(warpc_texel *out, const struct wc_texture *texture, const char *texel,
                        bool is_inside, bool has_border)
{
    EACH_UNROLLED(channel, 4) {
        out->i[channel] = 0;
        if (has_channel(texture, channel)) {
            uint32_t stored = has_border ? texture->border[channel] : 0;
            load_channel(texture, channel, 1, &texel, &is_inside, &stored);
            out->i[channel] = convert(texture, stored, channel);
        }
    }
}

/* Coordinates */

/* In 512ths of a texel. A normalised coordinate is cut to fixed point before it is scaled. */
SAMPLER int position_of(const struct wc_texture *texture, int axis, int size, float at,
                        bool is_normalised)
{
    const unsigned mode = texture->address[axis], bits = texture->fraction_bits[axis];
    if (is_normalised && (mode == WARPC_WRAP || mode == WARPC_MIRROR))
        at -= 2 * __builtin_truncf(at / 2);
    at = __builtin_fabsf(at) >= 0x1p-126f ? at : 0;
    const float far = is_normalised ? 2 : 0x1p20f;
    at = at < far ? at : far;
    at = at > -far ? at : -far;
    const int fixed = (int)__builtin_floorf(at * (float)(1 << (is_normalised ? bits : 9)));
    if (!is_normalised)
        return fixed;
    const int period = mode == WARPC_WRAP ? 1 << bits : mode == WARPC_MIRROR ? 2 << bits : 0;
    const int within = fixed & (period - 1), shift = (int)bits - 9;
    return ((within >> shift) * size) +
           (int)((unsigned)(within & ((1 << shift) - 1)) * size >> shift);
}

/* Takes an index of at most one period and a texel. Gives -1 for the border. */
SAMPLER int address(const struct wc_texture *texture, int axis, int size, int index)
{
    const unsigned mode = texture->address[axis];
    const bool is_inside = (unsigned)index < (unsigned)size;
    const int nearest = clamp_int(
        mode == WARPC_MIRROR && index >= size ? (2 * size) - 1 - index : index, 0, size - 1);
    return is_inside              ? index
           : mode == WARPC_BORDER ? -1
           : mode == WARPC_WRAP   ? size - 1 - nearest
                                  : nearest;
}

/* The two texels along an axis, and the second one's weight. */
struct texel_span {
    int index[2], weight;
};

SAMPLER struct texel_span span_of(const struct wc_texture *texture,
                                  const struct wc_texture_level *level, int axis, float at,
                                  bool is_normalised, bool is_linear)
{
    const int size = level->size[axis];
    const int position = position_of(texture, axis, size, at, is_normalised);
    const int from_centre = is_linear ? (position - 255) >> 1 : position >> 9 << 8;
    struct texel_span span = {{address(texture, axis, size, from_centre >> 8),
                               address(texture, axis, size, (from_centre >> 8) + 1)},
                              from_centre & 255};
    if (texture->address[axis] == WARPC_CLAMP && span.index[0] == span.index[1])
        span.weight = 0;
    return span;
}

/* What a read comes to once a cube has been unfolded. */
struct spot {
    float at[3], dx[3], dy[3];
    int axes, slice;
    bool is_normalised;
};

SAMPLER struct texel_span span_along(const struct wc_texture *texture,
                                     const struct wc_texture_level *level, const struct spot *spot,
                                     int axis, bool is_linear)
{
    if (axis >= spot->axes)
        return (struct texel_span){{axis == 2 ? spot->slice : 0, 0}, 0};
    return span_of(texture, level, axis, spot->at[axis], spot->is_normalised, is_linear);
}

/* Turns a vector so that its z points at the face. */
SAMPLER void turn(int face, float x, float y, float z, float *turned)
{
    const float outward = face < 2 ? x : face < 4 ? y : z;
    turned[0] = face == 0 ? -z : face == 1 ? z : face == 5 ? -x : x;
    turned[1] = face == 2 ? z : face == 3 ? -z : -y;
    turned[2] = face & 1 ? -outward : outward;
}

SAMPLER int unfold(const warpc_place *place, struct spot *spot)
{
    const float x = __builtin_fabsf(place->x), y = __builtin_fabsf(place->y),
                z = __builtin_fabsf(place->z);
    const int face = z >= x && z >= y ? 4 + (place->z < 0)
                     : y >= x         ? 2 + (place->y < 0)
                                      : place->x < 0;
    float at[3], dx[3], dy[3];
    turn(face, place->x, place->y, place->z, at);
    turn(face, place->dx[0], place->dx[1], place->dx[2], dx);
    turn(face, place->dy[0], place->dy[1], place->dy[2], dy);
    EACH_UNROLLED(i, 2) {
        const float across = at[i] / at[2];
        /* An edge belongs to its face, whatever the address mode. */
        spot->at[i] = __builtin_fminf((across + 1) / 2, 0x1.fffffep-1f);
        spot->dx[i] = (dx[i] - across * dx[2]) / (2 * at[2]);
        spot->dy[i] = (dy[i] - across * dy[2]) / (2 * at[2]);
    }
    return face;
}

SAMPLER struct spot spot_of(const struct wc_texture *texture, unsigned shape, const warpc_place *at)
{
    const bool is_cube = shape == WARPC_CUBE || shape == WARPC_CUBE_LAYERS;
    const unsigned slices = texture->levels->size[2];
    struct spot spot = {{at->x, at->y, at->z},
                        {at->dx[0], at->dx[1], at->dx[2]},
                        {at->dy[0], at->dy[1], at->dy[2]},
                        axes_of(shape),
                        .is_normalised = is_cube || texture->is_normalised};
    /* A line is a plane that is read at y = 0, so a linear filter takes in the border above it. */
    if (shape == WARPC_1D) {
        spot.axes = 2;
        spot.at[1] = spot.dx[1] = spot.dy[1] = 0;
    }
    /* A layer is unsigned, so a negative one is the last. */
    if (shape >= WARPC_1D_LAYERS)
        spot.slice = (int)LEAST((unsigned)at->layer, (is_cube ? slices / 6 : slices) - 1);
    if (is_cube)
        spot.slice = (int)LEAST((6u * spot.slice) + unfold(at, &spot), slices - 1);
    return spot;
}

/* Levels */

SAMPLER float level_by_gradient(const struct wc_texture *texture, const struct spot *spot)
{
    if (texture->is_anisotropic)
        wc_assert_fail("only an NVIDIA GPU filters anisotropically", "", 0, "a read by gradient");
    float along_x = 0, along_y = 0;
    EACH_UNROLLED(axis, 3) {
        const float size = spot->is_normalised ? (float)texture->levels->size[axis] : 1;
        if (axis < spot->axes) {
            along_x += spot->dx[axis] * size * (spot->dx[axis] * size);
            along_y += spot->dy[axis] * size * (spot->dy[axis] * size);
        }
    }
    /* Half of a logarithm that is good to a thousandth. */
    const int32_t square = AS(int32_t, __builtin_fmaxf(along_x, along_y));
    const float rest = (float)(square & 0x7fffff) * 0x1p-23f;
    return ((float)(exponent_of(square) - 127) + rest +
            (rest * (1 - rest) * (0.4209f - 0.1564f * rest))) /
           2;
}

/* In 256ths. */
SAMPLER int choose_level(const struct wc_texture *texture, const struct spot *spot, unsigned how,
                         float given)
{
    float wanted = how == WARPC_BY_GRADIENT_ ? level_by_gradient(texture, spot)
                   : how == WARPC_AT_LEVEL_  ? given
                                             : 0;
    wanted = wanted > -128 ? (wanted < 128 ? wanted : 128) : -128;
    const int bias = how == WARPC_AT_BASE_ ? 0 : texture->level_bias;
    const int level =
        clamp_int((int)(wanted * 256) + bias, texture->least_level, texture->most_level);
    return texture->blends_levels ? level : (level + 128) & -256;
}

/* Reads */

SAMPLER void read_nearest(warpc_texel *out, const struct wc_texture *texture,
                          const struct wc_texture_level *level, const struct spot *spot)
{
    int at[3];
    EACH_UNROLLED(axis, 3)
        at[axis] = span_along(texture, level, spot, axis, false).index[0];
    read_texel(out, texture, texel_at(texture, level, at[0], at[1], at[2]),
               (at[0] | at[1] | at[2]) >= 0, true);
}

/* Loads one channel of the corners that are used, from left to right and then downwards. */
SAMPLER void load_corners(const struct wc_texture *texture, const struct wc_texture_level *level,
                          const struct texel_span *x, const struct texel_span *y, int z,
                          const bool *is_used, int count, int channel, uint32_t *stored)
{
    const char *texels[4];
    bool is_wanted[4];
    EACH_UNROLLED(i, count) {
        texels[i] = texel_at(texture, level, x->index[i & 1], y->index[i >> 1], z);
        is_wanted[i] = is_used[i] & ((x->index[i & 1] | y->index[i >> 1] | z) >= 0);
        stored[i] = is_used[i] ? texture->border[channel] : 0;
    }
    load_channel(texture, channel, count, texels, is_wanted, stored);
}

SAMPLER void gather(warpc_texel *out, const struct wc_texture *texture, const struct spot *spot,
                    int channel)
{
    const struct texel_span x = span_along(texture, texture->levels, spot, 0, true),
                            y = span_along(texture, texture->levels, spot, 1, true);
    uint32_t stored[4] = {0};
    if (has_channel(texture, channel))
        load_corners(texture, texture->levels, &x, &y, 0, (bool[]){true, true, true, true}, 4,
                     channel, stored);
    EACH_UNROLLED(i, 4)
        out->i[i] = convert(texture, stored[i < 2 ? 2 + i : 3 - i], channel);
}

/* A weight is shared out along one axis after another, in whole 256ths: z, x and then y. */
SAMPLER struct taps share_weight(int whole, bool is_used, int along_x, int along_y)
{
    const int right = (whole * along_x + 128) >> 8, left = whole - right;
    const int below_left = (left * along_y + 127) >> 8, below_right = (right * along_y + 128) >> 8;
    const bool has_right = is_used & (along_x != 0);
    return (struct taps){{is_used, has_right, is_used & (along_y != 0), has_right & (along_y != 0)},
                         {left - below_left, right - below_right, below_left, below_right}};
}

/* A plane is a slice of a level. There are up to two of each. */
SAMPLER void read_filtered(warpc_texel *out, const struct wc_texture *texture,
                           const struct spot *spot, int chosen_level)
{
    const int slices = spot->axes == 3 ? 2 : 1, count = spot->axes == 1 ? 2 : 4;
    struct sum sums[4] = {0};
    _Pragma("nounroll") for (int plane = 0; plane < slices << texture->blends_levels; plane++)
    {
        const bool is_next_level = plane >= slices, is_next_slice = plane & (slices - 1);
        const int of_level =
            is_next_level ? chosen_level & 255 : WHOLE_WEIGHT - (chosen_level & 255);
        const struct wc_texture_level *level =
            &texture->levels[(chosen_level + (is_next_level ? 255 : 0)) >> 8];
        struct texel_span spans[3];
        EACH_UNROLLED(axis, 3)
            spans[axis] = span_along(texture, level, spot, axis, texture->is_linear);
        const int behind = (of_level * spans[2].weight + 127) >> 8;
        const struct taps taps =
            share_weight(is_next_slice ? behind : of_level - behind,
                         (of_level != 0) & (!is_next_slice | (spans[2].weight != 0)),
                         spans[0].weight, spans[1].weight);
        const int z = is_next_slice ? spans[2].index[1] : spans[2].index[0];
        EACH_UNROLLED(channel, 4) {
            if (!has_channel(texture, channel))
                continue;
            uint32_t stored[4];
            int32_t values[4];
            load_corners(texture, level, &spans[0], &spans[1], z, taps.is_used, count, channel,
                         stored);
            EACH_UNROLLED(i, count)
                values[i] = widen(texture, stored[i], channel);
            add_plane(texture, &sums[channel], &taps, values, count);
        }
    }
    EACH_UNROLLED(channel, 4)
        out->i[channel] = has_channel(texture, channel) ? finish_sum(texture, &sums[channel]) : 0;
}

SAMPLER void sample(warpc_texel *out, uint64_t handle, unsigned shape, unsigned how,
                    const warpc_place *at)
{
    if (wc_target() == WARPC_TARGET_NVIDIA) {
        wc_unit_sample(out, handle, shape, how, at);
        return;
    }
    const struct wc_texture *texture = (const struct wc_texture *)handle;
    if (how == WARPC_FETCH_) {
        read_texel(out, texture, texel_at(texture, texture->levels, at->layer, 0, 0),
                   (unsigned)at->layer < (unsigned)texture->levels->size[0], false);
        return;
    }
    const struct spot spot = spot_of(texture, shape, at);
    if (how >= WARPC_GATHER_) {
        gather(out, texture, &spot, (int)(how - WARPC_GATHER_));
        return;
    }
    const int level = texture->most_level ? choose_level(texture, &spot, how, at->level) : 0;
    if (texture->is_linear | texture->blends_levels)
        read_filtered(out, texture, &spot, level);
    else
        read_nearest(out, texture, &texture->levels[level >> 8], &spot);
}

#endif
