/* The texture unit of NVIDIA's GPUs (PTX ISA, "Texture Instructions" and "Surface Instructions").
 * The format of a texture decides what its results hold, whatever type the instruction names.
 *
 * lint-flags: --target=nvptx64-nvidia-cuda -march=sm_75 -nogpulib -ffreestanding */
#include "devicelib/common/vocabulary.h"

#include <warpc/sampling.h>

#define INLINE __attribute__((always_inline))

// NOLINTBEGIN(bugprone-branch-clone): it does not see that the assembly differs

/* %5 to %7 are the coordinates, %8 is the layer, %9 the level, and the rest are the gradients. */
#define TEX(opcode, operands)                                                                   \
    __asm__(opcode " {%0, %1, %2, %3}, [%4, " operands ";"                                      \
            : "=f"(out->f[0]), "=f"(out->f[1]), "=f"(out->f[2]), "=f"(out->f[3])                \
            : "l"(texture), "f"(at->x), "f"(at->y), "f"(at->z), "r"(at->layer), "f"(at->level), \
              "f"(at->dx[0]), "f"(at->dx[1]), "f"(at->dx[2]), "f"(at->dy[0]), "f"(at->dy[1]),   \
              "f"(at->dy[2]))
#define GRADIENTS_1 "{%10}, {%13}"
#define GRADIENTS_2 "{%10, %11}, {%13, %14}"
#define GRADIENTS_3 "{%10, %11, %12, %12}, {%13, %14, %15, %15}"

#define SAMPLE(shape, geometry, coordinates, gradients)                           \
    case shape:                                                                   \
        if (how == WARPC_AT_BASE_)                                                \
            TEX("tex." geometry ".v4.f32.f32", coordinates "]");                  \
        else if (how == WARPC_AT_LEVEL_)                                          \
            TEX("tex.level." geometry ".v4.f32.f32", coordinates "], %9");        \
        else                                                                      \
            TEX("tex.grad." geometry ".v4.f32.f32", coordinates "], " gradients); \
        return
#define GATHER(channel, name)                            \
    case WARPC_GATHER_ + (channel):                      \
        TEX("tld4." name ".2d.v4.f32.f32", "{%5, %6}]"); \
        return

INLINE void wc_unit_sample(void *result, uint64_t texture, unsigned shape, unsigned how,
                           const void *place)
{
    warpc_texel *out = result;
    const warpc_place *at = place;
    switch (how) {
        GATHER(0, "r");
        GATHER(1, "g");
        GATHER(2, "b");
        GATHER(3, "a");
    case WARPC_FETCH_:
        TEX("tex.1d.v4.f32.s32", "{%8}]");
        return;
    }
    switch (shape) {
        SAMPLE(WARPC_1D, "1d", "{%5}", GRADIENTS_1);
        SAMPLE(WARPC_2D, "2d", "{%5, %6}", GRADIENTS_2);
        SAMPLE(WARPC_3D, "3d", "{%5, %6, %7, %7}", GRADIENTS_3);
        SAMPLE(WARPC_CUBE, "cube", "{%5, %6, %7, %7}", GRADIENTS_3);
        SAMPLE(WARPC_1D_LAYERS, "a1d", "{%8, %5}", GRADIENTS_1);
        SAMPLE(WARPC_2D_LAYERS, "a2d", "{%8, %5, %6, %6}", GRADIENTS_2);
        SAMPLE(WARPC_CUBE_LAYERS, "acube", "{%8, %5, %6, %7}", GRADIENTS_3);
    }
}

/* %0 to %3 are the words of a value, and %4 holds one that is smaller. */
#define ACCESS(form, registers, coordinates)                                                       \
    if (writes)                                                                                    \
        __asm__ volatile("sust.b." form " [%5, " coordinates "], " registers ";"                   \
                         :                                                                         \
                         : "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), "h"(small), \
                           "l"(surface), "r"(at->x), "r"(at->y), "r"(at->z));                      \
    else                                                                                           \
        __asm__ volatile("suld.b." form " " registers ", [%5, " coordinates "];"                   \
                         : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]),         \
                           "=h"(small)                                                             \
                         : "l"(surface), "r"(at->x), "r"(at->y), "r"(at->z))
#define BY_MODE(form, ...)                         \
    if (outside == WARPC_OUTSIDE_CLAMPS) {         \
        ACCESS(form ".clamp", __VA_ARGS__);        \
    } else if (outside == WARPC_OUTSIDE_IS_ZERO) { \
        ACCESS(form ".zero", __VA_ARGS__);         \
    } else {                                       \
        ACCESS(form ".trap", __VA_ARGS__);         \
    }
#define BY_SIZE(geometry, coordinates)                               \
    if (bytes == 1) {                                                \
        BY_MODE(geometry ".b8", "{%4}", coordinates)                 \
    } else if (bytes == 2) {                                         \
        BY_MODE(geometry ".b16", "{%4}", coordinates)                \
    } else if (bytes == 4) {                                         \
        BY_MODE(geometry ".b32", "{%0}", coordinates)                \
    } else if (bytes == 8) {                                         \
        BY_MODE(geometry ".v2.b32", "{%0, %1}", coordinates)         \
    } else {                                                         \
        BY_MODE(geometry ".v4.b32", "{%0, %1, %2, %3}", coordinates) \
    }

/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): a table */
INLINE void wc_unit_surface(void *value, unsigned bytes, uint64_t surface, unsigned shape,
                            bool writes, const void *cell)
{
    const warpc_cell *at = cell;
    const warpc_outside outside = at->outside;
    uint32_t words[4] = {0};
    if (writes)
        __builtin_memcpy(words, value, bytes);
    uint16_t small = (uint16_t)words[0];
    if (shape == WARPC_1D) {
        BY_SIZE("1d", "{%6}")
    } else if (shape == WARPC_2D) {
        BY_SIZE("2d", "{%6, %7}")
    } else if (shape == WARPC_3D) {
        BY_SIZE("3d", "{%6, %7, %8, %8}")
    } else if (shape == WARPC_1D_LAYERS) {
        BY_SIZE("a1d", "{%8, %6}")
    } else {
        BY_SIZE("a2d", "{%8, %6, %7, %7}")
    }
    words[0] = bytes < sizeof *words ? small : words[0];
    if (!writes)
        __builtin_memcpy(value, words, bytes);
}

// NOLINTEND(bugprone-branch-clone)
