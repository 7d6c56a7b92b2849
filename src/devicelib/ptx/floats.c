/* Floating-point arithmetic (9.7.3, 9.7.4), in every format and direction of rounding. */
#include "devicelib/ptx/rounding.h"

typedef unsigned __int128 uint128;

float wc_sinf(float x) __asm__("warpc.maths.sinf");
float wc_cosf(float x) __asm__("warpc.maths.cosf");
float wc_log2f(float x) __asm__("warpc.maths.log2f");
float wc_exp2f(float x) __asm__("warpc.maths.exp2f");
float wc_tanhf(float x) __asm__("warpc.maths.tanhf");
float wc_rsqrtf(float x) __asm__("warpc.maths.warpc_fast_rsqrtf");

PTX_INLINE uint64_t source(struct ptx_modifiers how, uint64_t bits)
{
    return HAS(FTZ) ? flush(TYPE, bits) : bits;
}

#define FLOAT(i) to_float(TYPE, source(how, in[i]))
#define DOUBLE(i) to_double(TYPE, source(how, in[i]))

PTX_INLINE uint64_t finish(struct ptx_modifiers how, uint64_t bits)
{
    return limit(how, TYPE, source(how, bits));
}

PTX_INLINE uint64_t float_result(struct ptx_modifiers how, float x)
{
    return finish(how, from_float(how, TYPE, x));
}

PTX_INLINE uint64_t double_result(struct ptx_modifiers how, double x)
{
    return finish(how, TYPE == PTX_F64 ? BIT_CAST(uint64_t, x)
                       : HAS(FTZ)      ? narrow_and_flush(how, TYPE, x)
                                       : narrow(how, TYPE, x));
}

/* As narrow_and_flush(), for a float that has been rounded to nearest. */
PTX_INLINE uint64_t flushed_result(struct ptx_modifiers how, float x, float doubled)
{
    uint32_t bits = BIT_CAST(uint32_t, x);
    bool is_tiny = HAS(FTZ) && __builtin_fabsf(doubled) < 2 * __FLT_MIN__;
    return limit(how, PTX_F32, is_tiny ? bits & sign_bit(PTX_F32) : source(how, bits));
}

PTX_INLINE bool is_ordinary(double x)
{
    return x != 0 && __builtin_isfinite(x);
}

PTX_INLINE struct unpacked unpack(double x)
{
    uint64_t bits = BIT_CAST(uint64_t, x), biased = magnitude(PTX_F64, bits) >> 52;
    return normalise(bits >> 63, (bits & low_ones(52)) | (uint64_t)(biased != 0) << 52,
                     (int)MAX(biased, 1) - 1075);
}

/* Only when rounding down is x - x negative. */
PTX_INLINE double exact_fma(struct ptx_modifiers how, double a, double b, double c)
{
    return HAS(RM) ? -__builtin_fma(-a, b, -c) : __builtin_fma(a, b, c);
}

/* The product of narrow numbers is exact. Their sum is rounded to odd, which a second rounding to
 * fewer bits cannot tell from the exact sum. */
PTX_INLINE uint64_t narrow_fma(struct ptx_modifiers how, double a, double b, double c)
{
#pragma clang fp contract(off)
    double product = a * b, sum = HAS(RM) ? -(-product - c) : product + c;
    double taken = sum - product, error = (product - (sum - taken)) + (c - taken);
    uint64_t bits = BIT_CAST(uint64_t, sum);
    if (__builtin_islessgreater(error, 0))
        bits = (bits - ((error < 0) != (sum < 0))) | 1;
    return double_result(how, BIT_CAST(double, bits));
}

PTX_INLINE uint128 shift_with_sticky(uint128 x, unsigned count)
{
    count = MIN(count, 127);
    return x >> count | (x >> count << count != x);
}

PTX_INLINE uint64_t wide_fma(struct ptx_modifiers how, double a, double b, double c)
{
    if (!is_ordinary(a) || !is_ordinary(b) || !__builtin_isfinite(c))
        return BIT_CAST(uint64_t, exact_fma(how, a, b, c));
    struct unpacked x = unpack(a), y = unpack(b), z = {0, x.exponent + y.exponent, 0};
    if (c != 0)
        z = unpack(c);
    int exponent = MAX(x.exponent + y.exponent, z.exponent);
    uint128 product = shift_with_sticky((uint128)x.significand * y.significand,
                                        exponent - x.exponent - y.exponent);
    uint128 addend =
        shift_with_sticky((uint128)z.significand << LEADING_BIT, exponent - z.exponent);
    __int128 sum =
        (x.is_negative != y.is_negative ? -product : product) + (z.is_negative ? -addend : addend);
    if (!sum)
        return HAS(RM) ? sign_bit(PTX_F64) : 0;
    uint128 size = sum < 0 ? -sum : sum;
    int excess = 64 - __builtin_clzg((uint64_t)(size >> 64), 64);
    return pack(
        how, PTX_F64,
        normalise(sum < 0, shift_with_sticky(size, excess), exponent + excess - (2 * LEADING_BIT)));
}

PTX_INLINE uint64_t rounded_fma(struct ptx_modifiers how, double a, double b, double c)
{
    return TYPE == PTX_F64 ? wide_fma(how, a, b, c) : narrow_fma(how, a, b, c);
}

/* Without a rounding modifier, a product and a sum may be fused. A float has enough bits that
 * rounding a result to it first does not change a half's. */
#define ARITHMETIC(operator)                                                      \
    if (HAS(RN) || BITS == 16)                                                    \
        return TYPE == PTX_F64 ? double_result(how, DOUBLE(0) operator DOUBLE(1)) \
                               : float_result(how, FLOAT(0) operator FLOAT(1));   \
    {                                                                             \
        _Pragma("clang fp contract(fast)");                                       \
        return TYPE == PTX_F64 ? double_result(how, DOUBLE(0) operator DOUBLE(1)) \
                               : float_result(how, FLOAT(0) operator FLOAT(1));   \
    }

PTX_ELEMENTWISE(fadd, 2)
{
    if (!rounds_to_nearest(how))
        return rounded_fma(how, DOUBLE(0), 1, DOUBLE(1));
    ARITHMETIC(+)
}

PTX_ELEMENTWISE(fsub, 2)
{
    if (!rounds_to_nearest(how))
        return rounded_fma(how, DOUBLE(0), 1, -DOUBLE(1));
    ARITHMETIC(-)
}

PTX_ELEMENTWISE(fmul, 2)
{
    if (!rounds_to_nearest(how) || (HAS(FTZ) && BITS == 16))
        return rounded_fma(how, DOUBLE(0), DOUBLE(1), HAS(RM) ? 0.0 : -0.0);
    if (HAS(FTZ))
        return flushed_result(how, FLOAT(0) * FLOAT(1), 2 * FLOAT(0) * FLOAT(1));
    ARITHMETIC(*)
}

PTX_ELEMENTWISE(fma, 3)
{
    if (BITS == 16 || !rounds_to_nearest(how))
        return rounded_fma(how, DOUBLE(0), DOUBLE(1), DOUBLE(2));
    return TYPE == PTX_F64 ? double_result(how, __builtin_fma(DOUBLE(0), DOUBLE(1), DOUBLE(2)))
                           : flushed_result(how, __builtin_fmaf(FLOAT(0), FLOAT(1), FLOAT(2)),
                                            __builtin_fmaf(2 * FLOAT(0), FLOAT(1), 2 * FLOAT(2)));
}

/* In [1, 2). */
PTX_INLINE double fraction_of(struct unpacked x)
{
    return BIT_CAST(double, one(PTX_F64) | (x.significand >> 10 & low_ones(52)));
}

/* `nearest` * 2^exponent is nearest to the result, which lies on the side that `residue` gives. */
PTX_INLINE uint64_t redirect(struct ptx_modifiers how, bool is_negative, double nearest,
                             int exponent, double residue)
{
    struct unpacked x = unpack(nearest);
    return pack(how, PTX_F64,
                normalise(is_negative, x.significand + (residue > 0) - (residue < 0),
                          exponent + x.exponent - LEADING_BIT));
}

/* The quotient or root of floats is never so near a float that a double cannot tell. */
PTX_INSTRUCTION(fdiv)
{
    double a = DOUBLE(0), b = DOUBLE(1);
    if (TYPE == PTX_F32 && rounds_to_nearest(how)) {
        out[0] = flushed_result(how, FLOAT(0) / FLOAT(1), 2 * FLOAT(0) / FLOAT(1));
    } else if (TYPE == PTX_F32 || rounds_to_nearest(how) || !is_ordinary(a) || !is_ordinary(b)) {
        out[0] = double_result(how, a / b);
    } else {
        struct unpacked x = unpack(a), y = unpack(b);
        double quotient = fraction_of(x) / fraction_of(y);
        out[0] = redirect(how, x.is_negative != y.is_negative, quotient, x.exponent - y.exponent,
                          __builtin_fma(-quotient, fraction_of(y), fraction_of(x)));
    }
}

PTX_INSTRUCTION(rcp)
{
    run_fdiv(how, (uint64_t[]){one(TYPE), in[0]}, out);
}

PTX_INSTRUCTION(sqrt)
{
    double a = DOUBLE(0);
    if (TYPE == PTX_F32 && rounds_to_nearest(how)) {
        out[0] = float_result(how, __builtin_elementwise_sqrt(FLOAT(0)));
    } else if (TYPE == PTX_F32 || rounds_to_nearest(how) || !is_ordinary(a) || a < 0) {
        out[0] = double_result(how, __builtin_elementwise_sqrt(a));
    } else {
        struct unpacked x = unpack(a);
        double square = fraction_of(x) * (x.exponent & 1 ? 2 : 1);
        double root = __builtin_elementwise_sqrt(square);
        out[0] = redirect(how, false, root, x.exponent >> 1, __builtin_fma(-root, root, square));
    }
}

/* As operations on floats where they can be, so that LLVM folds them into their neighbours. */
PTX_ELEMENTWISE(fabs, 1)
{
    return BITS == 16        ? magnitude(TYPE, source(how, in[0]))
           : TYPE == PTX_F64 ? double_result(how, __builtin_fabs(DOUBLE(0)))
                             : float_result(how, __builtin_fabsf(FLOAT(0)));
}

PTX_ELEMENTWISE(fneg, 1)
{
    return BITS == 16        ? source(how, in[0]) ^ sign_bit(TYPE)
           : TYPE == PTX_F64 ? double_result(how, -DOUBLE(0))
                             : float_result(how, -FLOAT(0));
}

PTX_INSTRUCTION(copysign)
{
    out[0] = (in[0] & sign_bit(TYPE)) | magnitude(TYPE, in[1]);
}

/* -0 is less than 0, and a NaN is passed over unless .NaN is given. */
#define EXTREME(function)                                                                 \
    if (TYPE == PTX_F64)                                                                  \
        return double_result(how, function(DOUBLE(0), DOUBLE(1)));                        \
    float a = FLOAT(0), b = FLOAT(1);                                                     \
    float chosen =                                                                        \
        HAS(XORSIGN) ? function(__builtin_fabsf(a), __builtin_fabsf(b)) : function(a, b); \
    if (HAS(NAN) ? __builtin_isunordered(a, b) : HAS(XORSIGN) && __builtin_isnan(chosen)) \
        return canonical_nan(TYPE);                                                       \
    return from_float(how, TYPE, chosen) | (HAS(XORSIGN) ? (in[0] ^ in[1]) & sign_bit(TYPE) : 0)

PTX_ELEMENTWISE(fmin, 2)
{
    EXTREME(__builtin_elementwise_minimumnum);
}

PTX_ELEMENTWISE(fmax, 2)
{
    EXTREME(__builtin_elementwise_maximumnum);
}

/* Zero counts as normal. */
PTX_INSTRUCTION(testp)
{
    uint64_t size = magnitude(TYPE, in[0]);
    bool is_subnormal = size && !(size & infinity(TYPE));
    out[0] = IS(FINITE)       ? size < infinity(TYPE)
             : IS(INFINITE)   ? size == infinity(TYPE)
             : IS(NUMBER)     ? size <= infinity(TYPE)
             : IS(NOTANUMBER) ? size > infinity(TYPE)
             : IS(NORMAL)     ? size < infinity(TYPE) && !is_subnormal
                              : is_subnormal;
}

PTX_INSTRUCTION(rsqrt)
{
    out[0] = TYPE == PTX_F64 ? double_result(how, 1 / __builtin_elementwise_sqrt(DOUBLE(0)))
                             : float_result(how, wc_rsqrtf(FLOAT(0)));
}

PTX_INSTRUCTION(sin)
{
    out[0] = float_result(how, wc_sinf(FLOAT(0)));
}

PTX_INSTRUCTION(cos)
{
    out[0] = float_result(how, wc_cosf(FLOAT(0)));
}

PTX_INSTRUCTION(lg2)
{
    out[0] = float_result(how, wc_log2f(FLOAT(0)));
}

PTX_ELEMENTWISE(ex2, 1)
{
    return float_result(how, wc_exp2f(FLOAT(0)));
}

PTX_ELEMENTWISE(tanh, 1)
{
    return float_result(how, wc_tanhf(FLOAT(0)));
}
