/* Reads and writes surfaces: with NVIDIA's texture unit there, and elsewhere as memory. */
#ifndef WC_DEVICELIB_SURFACES_H
#define WC_DEVICELIB_SURFACES_H

#include "devicelib/common/sampler.h"

/* `x` counts bytes. */
SAMPLER void access_surface(void *value, unsigned bytes, uint64_t surface, unsigned shape,
                            bool writes, warpc_cell at, const char *file, unsigned line)
{
    if (wc_target() == WARPC_TARGET_NVIDIA) {
        wc_unit_surface(value, bytes, surface, shape, writes, &at);
        return;
    }
    const struct wc_texture *texture = (const struct wc_texture *)surface;
    const struct wc_texture_level *level = texture->levels;
    const int last_x = (int)((level->size[0] * texture->texel_bytes - 1) & -bytes);
    at.y = axes_of(shape) > 1 ? at.y : 0;
    at.z = shape > WARPC_2D ? at.z : 0;
    const int x = clamp_int(at.x, 0, last_x), y = clamp_int(at.y, 0, level->size[1] - 1),
              z = shape == WARPC_3D ? clamp_int(at.z, 0, level->size[2] - 1)
                                    : (int)LEAST((unsigned)at.z, level->size[2] - 1);
    const bool is_inside =
        (at.outside == WARPC_OUTSIDE_CLAMPS) | ((x == at.x) & (y == at.y) & (z == at.z));
    if (at.x & (bytes - 1))
        wc_assert_fail("x is a multiple of the value's size", file, line, "an access to a surface");
    if (!is_inside && at.outside == WARPC_OUTSIDE_FAILS)
        wc_assert_fail("the place is within the surface", file, line, "an access to a surface");
    char *cell = (char *)row_of(level, y, z) + (unsigned)x;
    if (is_inside)
        __builtin_memcpy(writes ? cell : value, writes ? value : cell, bytes);
    else if (!writes)
        __builtin_memset(value, 0, bytes);
}

#endif
