/* PTX's instructions, as C. The front end folds each function for one opcode before it inlines it,
 * so a test of `how` costs nothing at run time. Sections in comments are those of the PTX ISA. */
#ifndef WC_DEVICELIB_PTX_LIBRARY_H
#define WC_DEVICELIB_PTX_LIBRARY_H

#include "devicelib/common/vocabulary.h"
#include "devicelib/ptx/modifiers.h"

#define UNUSED __attribute__((unused))

#define PTX_FUNCTION(result, id, name, ...)                  \
    result ptx_##id(__VA_ARGS__) __asm__("warpc.ptx." name); \
    __attribute__((always_inline)) result ptx_##id(__VA_ARGS__)

#define PTX_OPERANDS \
    struct ptx_modifiers how UNUSED, const uint64_t *in UNUSED, uint64_t *out UNUSED

/* `in` has the sources in the table's order, padded with zeros, and addresses are generic.
 * `out` takes the results, whose spare bits are dropped. */
#define PTX_INSTRUCTION(name)                                                                \
    PTX_INLINE void run_##name(PTX_OPERANDS);                                                \
    PTX_FUNCTION(void, op_##name, #name, uint64_t flags, enum ptx_variant variant,           \
                 enum ptx_type first, enum ptx_type second, enum ptx_type third,             \
                 const uint64_t *in, uint64_t *out)                                          \
    {                                                                                        \
        run_##name((struct ptx_modifiers){flags, variant, {first, second, third}}, in, out); \
    }                                                                                        \
    PTX_INLINE void run_##name(PTX_OPERANDS)

#define HAS(flag) PTX_HAS(how, flag)
#define IS(choice) (how.variant == PTX_##choice)
#define TYPE (how.types[0])
#define SECOND_TYPE (how.types[1])
#define BITS ptx_bits(TYPE)
#define UNROLLED _Pragma("unroll")

#define MIN(a, b) __builtin_elementwise_min(a, (__typeof__(a))(b))
#define MAX(a, b) __builtin_elementwise_max(a, (__typeof__(a))(b))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)

PTX_INLINE uint64_t low_ones(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* The low bits of `value` as a number of that type. */
PTX_INLINE int64_t extend(enum ptx_type type, uint64_t value)
{
    unsigned spare = 64 - ptx_bits(type);
    return ptx_is_signed(type) ? (int64_t)(value << spare) >> spare : value << spare >> spare;
}

/* The type of each half of a pair, and else the type itself. */
PTX_INLINE enum ptx_type element_of(enum ptx_type type)
{
    return type == PTX_F16X2    ? PTX_F16
           : type == PTX_BF16X2 ? PTX_BF16
           : type == PTX_U16X2  ? PTX_U16
           : type == PTX_S16X2  ? PTX_S16
                                : type;
}

/* An instruction that works on each half of a pair by itself. Its body returns one result. */
#define PTX_ELEMENTWISE(name, source_count)                                        \
    PTX_INLINE uint64_t each_##name(struct ptx_modifiers how, const uint64_t *in); \
    PTX_INSTRUCTION(name)                                                          \
    {                                                                              \
        if (element_of(TYPE) == TYPE) {                                            \
            out[0] = each_##name(how, in);                                         \
            return;                                                                \
        }                                                                          \
        uint64_t low[source_count], high[source_count];                            \
        TYPE = element_of(TYPE);                                                   \
        UNROLLED for (unsigned i = 0; i < (source_count); i++)                     \
        {                                                                          \
            low[i] = (uint16_t)in[i];                                              \
            high[i] = in[i] >> 16;                                                 \
        }                                                                          \
        out[0] = (uint16_t)each_##name(how, low) | each_##name(how, high) << 16;   \
    }                                                                              \
    PTX_INLINE uint64_t each_##name(struct ptx_modifiers how UNUSED, const uint64_t *in)

PTX_INLINE uint64_t combine_bits(struct ptx_modifiers how, uint64_t a, uint64_t b)
{
    return HAS(AND) ? a & b : HAS(OR) ? a | b : a ^ b;
}

#endif
