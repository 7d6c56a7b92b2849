/* Texture and surface instructions, on objects (9.7.10 and 9.7.11). `in` has the handle, the vector
 * of coordinates, and then the rest. */
#include "devicelib/common/surfaces.h"
#include "devicelib/ptx/library.h"

PTX_INLINE unsigned shape_of(struct ptx_modifiers how)
{
    return IS(1D)     ? WARPC_1D
           : IS(2D)   ? WARPC_2D
           : IS(3D)   ? WARPC_3D
           : IS(CUBE) ? WARPC_CUBE
           : IS(A1D)  ? WARPC_1D_LAYERS
           : IS(A2D)  ? WARPC_2D_LAYERS
                      : WARPC_CUBE_LAYERS;
}

PTX_INLINE const uint64_t *after_coordinates(struct ptx_modifiers how, const uint64_t *in)
{
    return in + 1 + (IS(1D) ? 1 : IS(2D) || IS(A1D) ? 2 : 4);
}

PTX_INLINE float as_float(uint64_t bits)
{
    return __builtin_bit_cast(float, (uint32_t)bits);
}

PTX_INLINE void read_texture(struct ptx_modifiers how, unsigned way, const uint64_t *in,
                             uint64_t *out)
{
    const unsigned shape = shape_of(how);
    const int axes = IS(CUBE) || IS(ACUBE) ? 3 : axes_of(shape);
    const uint64_t *at = in + 1 + (shape >= WARPC_1D_LAYERS), *rest = after_coordinates(how, in);
    warpc_place place = {as_float(at[0]), axes > 1 ? as_float(at[1]) : 0,
                         axes > 2 ? as_float(at[2]) : 0, (int)in[1],
                         .level = HAS(LEVEL) ? as_float(*rest) : 0};
    UNROLLED for (int i = 0; i < 3; i++)
    {
        place.dx[i] = HAS(GRAD) && i < axes ? as_float(rest[i]) : 0;
        place.dy[i] = HAS(GRAD) && i < axes ? as_float(rest[i + (axes == 3 ? 4 : axes)]) : 0;
    }
    warpc_texel texel;
    sample(&texel, in[0], shape, way, &place);
    UNROLLED for (int i = 0; i < 4; i++) out[i] = texel.u[i];
    out[4] = true; /* every texel is resident */
}

PTX_INSTRUCTION(tex)
{
    read_texture(how,
                 SECOND_TYPE == PTX_S32 ? WARPC_FETCH_
                 : HAS(LEVEL)           ? WARPC_AT_LEVEL_
                 : HAS(GRAD)            ? WARPC_BY_GRADIENT_
                                        : WARPC_AT_BASE_,
                 in, out);
}

PTX_INSTRUCTION(tld4)
{
    read_texture(how, WARPC_GATHER_ + HAS(GREEN) + (2 * HAS(BLUE)) + (3 * HAS(ALPHA)), in, out);
}

PTX_INLINE void move_value(struct ptx_modifiers how, const uint64_t *in, uint64_t *words,
                           bool writes)
{
    const unsigned shape = shape_of(how);
    const bool is_layered = shape >= WARPC_1D_LAYERS;
    const uint64_t *at = in + 1 + is_layered;
    const warpc_cell cell = {(int)at[0], axes_of(shape) > 1 ? (int)at[1] : 0,
                             is_layered ? (int)in[1]
                             : IS(3D)   ? (int)at[2]
                                        : 0,
                             HAS(CLAMP)  ? WARPC_OUTSIDE_CLAMPS
                             : HAS(ZERO) ? WARPC_OUTSIDE_IS_ZERO
                                         : WARPC_OUTSIDE_FAILS};
    access_surface(words, ptx_vector_length(how.flags) * BITS / 8, in[0], shape, writes, cell,
                   "PTX", 0);
}

PTX_INSTRUCTION(suld)
{
    uint64_t words[2] = {0};
    move_value(how, in, words, false);
    UNROLLED for (unsigned i = 0; i < ptx_vector_length(how.flags); i++) out[i] =
        words[i * BITS / 64] >> (i * BITS % 64);
}

PTX_INSTRUCTION(sust)
{
    const uint64_t *values = after_coordinates(how, in);
    uint64_t words[2] = {0};
    UNROLLED for (unsigned i = 0; i < ptx_vector_length(how.flags); i++) words[i * BITS / 64] |=
        (values[i] & low_ones(BITS)) << (i * BITS % 64);
    move_value(how, in, words, true);
}
