/* PTX's floating-point formats, and rounding to them in any direction. Devices round to nearest,
 * and no device's mode is ever changed, so the other directions are worked out in integers. */
#ifndef WC_DEVICELIB_PTX_ROUNDING_H
#define WC_DEVICELIB_PTX_ROUNDING_H

#include "devicelib/ptx/library.h"

#define BIT_CAST(type, value)    \
    ((union {                    \
         __typeof__(value) from; \
         type to;                \
     }){value}                   \
         .to)

PTX_INLINE unsigned fraction_bits(enum ptx_type type)
{
    return type == PTX_F64 ? 52 : type == PTX_F32 ? 23 : type == PTX_BF16 ? 7 : 10;
}

PTX_INLINE unsigned exponent_bits(enum ptx_type type)
{
    return type == PTX_F64 ? 11 : type == PTX_F16 ? 5 : 8;
}

/* A tf32 is taken here as its 19 bits. */
PTX_INLINE uint64_t sign_bit(enum ptx_type type)
{
    return UINT64_C(1) << (exponent_bits(type) + fraction_bits(type));
}

PTX_INLINE uint64_t infinity(enum ptx_type type)
{
    return low_ones(exponent_bits(type)) << fraction_bits(type);
}

PTX_INLINE uint64_t one(enum ptx_type type)
{
    return low_ones(exponent_bits(type) - 1) << fraction_bits(type);
}

PTX_INLINE uint64_t canonical_nan(enum ptx_type type)
{
    return sign_bit(type) - 1;
}

PTX_INLINE uint64_t magnitude(enum ptx_type type, uint64_t bits)
{
    return bits & (sign_bit(type) - 1);
}

PTX_INLINE bool is_nan(enum ptx_type type, uint64_t bits)
{
    return magnitude(type, bits) > infinity(type);
}

PTX_INLINE uint64_t flush(enum ptx_type type, uint64_t bits)
{
    return bits & infinity(type) ? bits : bits & sign_bit(type);
}

/* Of any type but f64. */
PTX_INLINE float to_float(enum ptx_type type, uint64_t bits)
{
    return type == PTX_F16 ? (float)BIT_CAST(_Float16, (uint16_t)bits)
                           : BIT_CAST(float, (uint32_t)bits << (type == PTX_BF16 ? 16 : 0));
}

PTX_INLINE double to_double(enum ptx_type type, uint64_t bits)
{
    return type == PTX_F64 ? BIT_CAST(double, bits) : to_float(type, bits);
}

PTX_INLINE bool rounds_to_nearest(struct ptx_modifiers how)
{
    return !HAS(RZ) && !HAS(RM) && !HAS(RP) && !HAS(RNA);
}

enum { LEADING_BIT = 62 };

/* significand * 2^(exponent - LEADING_BIT). The lowest bit stands for any that were lost. */
struct unpacked {
    bool is_negative;
    int exponent;
    uint64_t significand;
};

PTX_INLINE uint64_t pack(struct ptx_modifiers how, enum ptx_type type, struct unpacked x)
{
    int top = (int)low_ones(exponent_bits(type)), biased = MIN(x.exponent + (top / 2), top);
    unsigned dropped = LEADING_BIT - fraction_bits(type) + MAX(1 - biased, 0);
    uint64_t significand = dropped > 63 ? x.significand != 0 : x.significand;
    dropped = MIN(dropped, 63);
    uint64_t kept = significand >> dropped, rest = significand << (64 - dropped);
    uint64_t half = UINT64_C(1) << 63;
    bool goes_out = x.is_negative ? HAS(RM) : HAS(RP);
    bool is_directed = HAS(RZ) || HAS(RM) || HAS(RP);
    kept += is_directed ? goes_out && rest : (rest | (kept & 1)) > half;
    uint64_t bits = ((uint64_t)(MAX(biased, 1) - 1) << fraction_bits(type)) + kept;
    return MIN(bits, infinity(type) - (is_directed && !goes_out)) |
           (x.is_negative ? sign_bit(type) : 0);
}

/* `integer` * 2^exponent, which is not 0. */
PTX_INLINE struct unpacked normalise(bool is_negative, uint64_t integer, int exponent)
{
    int zeros = __builtin_clzll(integer);
    integer <<= zeros;
    return (struct unpacked){is_negative, exponent + 63 - zeros, integer >> 1 | (integer & 1)};
}

/* To a narrower type, which cannot tell one subnormal double from another. */
PTX_INLINE uint64_t narrow(struct ptx_modifiers how, enum ptx_type type, double x)
{
    if (type == PTX_F32 && rounds_to_nearest(how))
        return BIT_CAST(uint32_t, (float)x);
    uint64_t bits = BIT_CAST(uint64_t, x), size = magnitude(PTX_F64, bits);
    uint64_t sign = bits >> 63 ? sign_bit(type) : 0;
    struct unpacked parts = {bits >> 63, (int)(size >> 52) - 1023,
                             (size & low_ones(52)) << 10 | (uint64_t)(size != 0) << LEADING_BIT};
    uint64_t finite = pack(how, type, parts);
    return size > infinity(PTX_F64)    ? canonical_nan(type)
           : size == infinity(PTX_F64) ? sign | infinity(type)
                                       : finite;
}

/* The GPU rounds as if there were no least exponent before it asks whether a result is subnormal.
 * So some results are flushed that would round to the least normal number. Twice the result tells.
 */
PTX_INLINE uint64_t narrow_and_flush(struct ptx_modifiers how, enum ptx_type type, double x)
{
    uint64_t bits = narrow(how, type, x), doubled = magnitude(type, narrow(how, type, 2 * x));
    return doubled >> fraction_bits(type) < 2 ? bits & sign_bit(type) : bits;
}

PTX_INLINE uint64_t from_float(struct ptx_modifiers how, enum ptx_type type, float x)
{
    uint32_t bits = BIT_CAST(uint32_t, x);
    if (type == PTX_F32)
        return bits;
    /* This one only cuts a NaN short, which may leave an infinity. */
    if (HAS(RNA))
        return (__builtin_isfinite(x) ? bits + 0x1000 : bits) >> 13;
    if (type == PTX_TF32 || !rounds_to_nearest(how))
        return narrow(how, type, x);
    uint32_t nearest = type == PTX_F16 ? BIT_CAST(uint16_t, (_Float16)x)
                                       : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return __builtin_isnan(x) ? canonical_nan(type) : nearest;
}

/* Exact. An e5m2 is the upper byte of an f16. */
PTX_INLINE uint64_t fp8_to_half(struct ptx_modifiers how, enum ptx_type type, uint8_t code)
{
    uint64_t size = code & 0x7f, half = (uint64_t)code << 8;
    if (type == PTX_E5M2)
        return half;
    return size == 0x7f ? canonical_nan(PTX_F16)
                        : (half & sign_bit(PTX_F16)) |
                              from_float(how, PTX_F16, to_float(PTX_F16, size << 7) * 256);
}

/* What .sat, .relu and .satfinite do to a result. */
PTX_INLINE uint64_t limit(struct ptx_modifiers how, enum ptx_type type, uint64_t bits)
{
    if (HAS(SAT))
        return bits > infinity(type) ? 0 : MIN(bits, one(type));
    if (HAS(SATFINITE) && magnitude(type, bits) == infinity(type))
        bits--;
    return HAS(RELU) && bits & sign_bit(type) && !is_nan(type, bits) ? 0 : bits;
}

#endif
