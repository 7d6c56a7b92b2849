/* Comparisons, selects (9.7.6) and conversions (9.7.9). */
#include "devicelib/ptx/rounding.h"

PTX_INLINE bool compare_floats(struct ptx_modifiers how, double a, double b)
{
    switch (how.variant) {
    case PTX_EQ:
        return a == b;
    case PTX_NE:
        return __builtin_islessgreater(a, b);
    case PTX_LT:
        return a < b;
    case PTX_LE:
        return a <= b;
    case PTX_GT:
        return a > b;
    case PTX_GE:
        return a >= b;
    case PTX_EQU:
        return !__builtin_islessgreater(a, b);
    case PTX_NEU:
        return a != b;
    case PTX_LTU:
        return !(a >= b);
    case PTX_LEU:
        return !(a > b);
    case PTX_GTU:
        return !(a <= b);
    case PTX_GEU:
        return !(a < b);
    default:
        return __builtin_isunordered(a, b) == IS(UNORDERED);
    }
}

#define COMPARE(a, b)                \
    (IS(EQ)             ? (a) == (b) \
     : IS(NE)           ? (a) != (b) \
     : IS(LT) || IS(LO) ? (a) < (b)  \
     : IS(LE) || IS(LS) ? (a) <= (b) \
     : IS(GT) || IS(HI) ? (a) > (b)  \
                        : (a) >= (b))

PTX_INLINE bool compare(struct ptx_modifiers how, enum ptx_type type, uint64_t a, uint64_t b)
{
    if (ptx_is_float(type))
        return compare_floats(how, to_double(type, HAS(FTZ) ? flush(type, a) : a),
                              to_double(type, HAS(FTZ) ? flush(type, b) : b));
    return ptx_is_signed(type) ? COMPARE(extend(type, a), extend(type, b)) : COMPARE(a, b);
}

/* The second result is the first's complement, or that of a pair's upper halves. */
PTX_INSTRUCTION(setp)
{
    enum ptx_type type = element_of(TYPE);
    out[0] = compare(how, type, in[0], in[1]);
    out[1] = type == TYPE ? !out[0] : compare(how, type, in[0] >> 16, in[1] >> 16);
    if (HAS(AND) || HAS(OR) || HAS(XOR)) {
        out[0] = combine_bits(how, out[0], in[2]);
        out[1] = combine_bits(how, out[1], in[2]);
    }
}

PTX_INSTRUCTION(set)
{
    uint64_t truth = ptx_is_float(TYPE) ? one(element_of(TYPE)) : UINT64_MAX, holds[2];
    TYPE = SECOND_TYPE;
    run_setp(how, in, holds);
    out[0] = holds[0] ? truth : 0;
    if (element_of(TYPE) != TYPE)
        out[0] = (uint16_t)out[0] | (holds[1] ? truth << 16 : 0);
}

PTX_INSTRUCTION(selp)
{
    out[0] = in[2] ? in[0] : in[1];
}

PTX_INSTRUCTION(slct)
{
    how.variant = PTX_GE;
    out[0] = compare(how, SECOND_TYPE, in[2], 0) ? in[0] : in[1];
}

PTX_INLINE uint64_t largest(enum ptx_type type)
{
    return low_ones(ptx_bits(type) - ptx_is_signed(type));
}

PTX_INLINE uint64_t clamp_integer(enum ptx_type to, enum ptx_type from, uint64_t bits)
{
    int64_t value = extend(from, bits);
    if (ptx_is_signed(from) && value < 0)
        return ptx_is_signed(to) ? MAX(value, ~largest(to)) : 0;
    return MIN((uint64_t)value, largest(to));
}

PTX_INLINE uint64_t integer_to_float(struct ptx_modifiers how, uint64_t bits)
{
    int64_t value = extend(SECOND_TYPE, bits);
    bool is_signed = ptx_is_signed(SECOND_TYPE), is_negative = is_signed && value < 0;
    if (TYPE == PTX_F32 && rounds_to_nearest(how))
        return BIT_CAST(uint32_t, is_signed ? (float)value : (float)(uint64_t)value);
    if (ptx_bits(SECOND_TYPE) < 64 || (TYPE == PTX_F64 && rounds_to_nearest(how))) {
        double x = is_signed ? (double)value : (double)(uint64_t)value;
        return TYPE == PTX_F64 ? BIT_CAST(uint64_t, x) : narrow(how, TYPE, x);
    }
    return bits ? pack(how, TYPE, normalise(is_negative, is_negative ? -bits : bits, 0)) : 0;
}

#define WHOLE(x)                                     \
    (HAS(RNI)   ? __builtin_elementwise_roundeven(x) \
     : HAS(RZI) ? __builtin_elementwise_trunc(x)     \
     : HAS(RMI) ? __builtin_elementwise_floor(x)     \
     : HAS(RPI) ? __builtin_elementwise_ceil(x)      \
                : (x))

/* Out of range, the nearest integer of the type is taken. */
#define DEFINE_TO_INTEGER(real)                                                                      \
    PTX_INLINE uint64_t real##_to_integer(struct ptx_modifiers how, real x)                          \
    {                                                                                                \
        bool is_signed = ptx_is_signed(TYPE);                                                        \
        real end = (real)((largest(TYPE) >> 1) + 1) * 2, whole = HAS(RZI) ? x : WHOLE(x);            \
        real low = is_signed ? -end : 0, safe = whole > low ? whole : low;                           \
        safe = whole < end ? safe : 0;                                                               \
        uint64_t result = BITS == 64        ? (is_signed ? (uint64_t)(int64_t)safe : (uint64_t)safe) \
                          : TYPE == PTX_U32 ? (uint32_t)safe                                         \
                                            : (uint32_t)(int32_t)safe;                               \
        if (__builtin_isnan(x) && (BITS == 64 || SECOND_TYPE == PTX_F64))                            \
            return UINT64_C(1) << (BITS - 1);                                                        \
        return whole >= end ? largest(TYPE) : result;                                                \
    }
DEFINE_TO_INTEGER(float)
DEFINE_TO_INTEGER(double)

PTX_INLINE uint64_t float_to_float(struct ptx_modifiers how, uint64_t bits)
{
    if (SECOND_TYPE == PTX_F64) {
        double x = WHOLE(to_double(PTX_F64, bits));
        return TYPE == PTX_F64 ? BIT_CAST(uint64_t, x) : narrow(how, TYPE, x);
    }
    float x = WHOLE(to_float(SECOND_TYPE, bits));
    return TYPE == PTX_F64 ? BIT_CAST(uint64_t, (double)x) : from_float(how, TYPE, x);
}

/* .ftz concerns only an f32, and the GPU ignores it on the way to an f16. */
PTX_INSTRUCTION(cvt)
{
    uint64_t bits =
        HAS(FTZ) && SECOND_TYPE == PTX_F32 && TYPE != PTX_F16 ? flush(PTX_F32, in[0]) : in[0];
    if (ptx_is_float(TYPE)) {
        bits = ptx_is_float(SECOND_TYPE) ? float_to_float(how, bits) : integer_to_float(how, bits);
        bits = limit(how, TYPE, HAS(FTZ) && TYPE == PTX_F32 ? flush(PTX_F32, bits) : bits);
        out[0] = bits << (TYPE == PTX_TF32 ? 13 : 0);
    } else if (ptx_is_float(SECOND_TYPE)) {
        out[0] = SECOND_TYPE == PTX_F64 ? double_to_integer(how, to_double(PTX_F64, bits))
                                        : float_to_integer(how, to_float(SECOND_TYPE, bits));
    } else {
        out[0] =
            HAS(SAT) ? clamp_integer(TYPE, SECOND_TYPE, bits) : (uint64_t)extend(SECOND_TYPE, bits);
    }
}

PTX_INSTRUCTION(cvt_pair)
{
    uint64_t high, low;
    TYPE = element_of(TYPE);
    run_cvt(how, &in[0], &high);
    run_cvt(how, &in[1], &low);
    out[0] = high << 16 | low;
}

/* Neither format of 8 bits gets an infinity, and e4m3 has none. */
PTX_INLINE uint64_t nearest_fp8(struct ptx_modifiers how, float x)
{
    unsigned fraction = TYPE == PTX_E4M3X2 ? 3 : 2, bias = TYPE == PTX_E4M3X2 ? 7 : 15;
    float size = __builtin_fminf(__builtin_fabsf(x), TYPE == PTX_E4M3X2 ? 448 : 57344);
    uint32_t bits = BIT_CAST(uint32_t, size), dropped = 23 - fraction;
    uint32_t normal = ((bits + low_ones(dropped - 1) + (bits >> dropped & 1)) >> dropped) -
                      ((127 - bias) << fraction);
    float steps = __builtin_elementwise_roundeven(size * (float)(1 << (bias - 1 + fraction)));
    uint32_t code = steps <= (float)(1 << fraction) ? (uint32_t)(int32_t)steps : normal;
    return __builtin_isnan(x) ? 0x7f : !__builtin_signbit(x) ? code : HAS(RELU) ? 0 : 0x80 | code;
}

PTX_INSTRUCTION(to_fp8)
{
    enum ptx_type type = element_of(SECOND_TYPE);
    uint64_t high = type == PTX_F32 ? in[0] : in[0] >> 16, low = in[type == PTX_F32];
    out[0] = nearest_fp8(how, to_float(type, high)) << 8 | nearest_fp8(how, to_float(type, low));
}

PTX_INSTRUCTION(from_fp8)
{
    enum ptx_type type = SECOND_TYPE == PTX_E4M3X2 ? PTX_E4M3 : PTX_E5M2;
    out[0] = limit(how, PTX_F16, fp8_to_half(how, type, in[0] >> 8)) << 16 |
             limit(how, PTX_F16, fp8_to_half(how, type, in[0]));
}

PTX_INSTRUCTION(cvt_pack)
{
    out[0] = (BITS < 16 ? in[2] << 2 * BITS : 0) |
             (clamp_integer(TYPE, PTX_S32, in[0]) & low_ones(BITS)) << BITS |
             (clamp_integer(TYPE, PTX_S32, in[1]) & low_ones(BITS));
}
