/* The floating-point instructions. Those that approximate give the correctly rounded result here.
 */
#include "isa/operation.h"

/* For narrow types the product is exact. Rounding the sum to odd makes the later rounding right. */
static double fused(double a, double b, double c, unsigned width)
{
    if (width == 64)
        return fma(a, b, c);
    const double product = a * b;
    union value sum = {.f = product + c};
    const double from_c = sum.f - product, error = (product - (sum.f - from_c)) + (c - from_c);
    if (isfinite(sum.f) && error != 0 && !(sum.u & 1))
        sum.i += (error > 0) == (sum.f > 0) ? 1 : -1;
    return sum.f;
}

static double unfused(double a, double b, double c, unsigned width)
{
    return flush(round_to(a * b, width), width) + c;
}

/* What minima and maxima do about a NaN. Up to gfx11 they follow IEEE 754-2008. */
enum { SIGNALLING_WINS, NUMBER_WINS, NAN_WINS };

static bool is_signalling(double x)
{
    return isnan(x) && !((union value){.f = x}.u & QUIET_BIT);
}

static double smaller(double a, double b, unsigned rule)
{
    if (!isnan(a) && !isnan(b))
        return a < b || (a == b && signbit(a)) ? a : b;
    if (rule == NAN_WINS || (rule == SIGNALLING_WINS && (is_signalling(a) || is_signalling(b))))
        return quieten(isnan(a) ? a : b);
    return quieten(isnan(b) ? a : b);
}

static double larger(double a, double b, unsigned rule)
{
    return -smaller(-a, -b, rule);
}

static double median(double a, double b, double c, unsigned rule)
{
    if (isnan(a) || isnan(b) || isnan(c))
        return smaller(smaller(a, b, rule), c, rule);
    return larger(smaller(a, b, rule), smaller(larger(a, b, rule), c, rule), rule);
}

static unsigned order(double a, double b)
{
    return a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED;
}

/* The bit of v_cmp_class: two for NaNs, then from minus infinity up to plus infinity. */
static unsigned class_of(double x, unsigned width)
{
    if (isnan(x))
        return !is_signalling(x);
    const unsigned size = isinf(x) ? 3 : fabs(x) >= least_normal(width) ? 2 : x != 0;
    return signbit(x) ? 5 - size : 6 + size;
}

static double fraction_of(double x, unsigned width)
{
    const double fraction = x - floor(x), most = 1 - ldexp(1, -1 - (int)fraction_bits(width));
    return fraction > most ? most : fraction;
}

static double mantissa_of(double x)
{
    int exponent;
    return frexp(x, &exponent);
}

static int exponent_of(double x)
{
    return isfinite(x) && x != 0 ? ilogb(x) + 1 : 0;
}

/* The angle is in whole turns. */
static double sine_of_turns(double turns)
{
    const double near = remainder(turns, 1);
    if (turns != 0 && (near == 0 || fabs(near) == 0.5))
        return 0;
    return sin(2 * G_PI * near);
}

/* Whoever stores it saturates it to the result's type. */
static int64_t to_integer(double x)
{
    return isnan(x) ? 0 : (int64_t)CLAMP(x, -0x1p40, 0x1p40);
}

static uint32_t half_toward_zero(double x)
{
    const uint32_t nearest = narrow(quieten(x), 16);
    return nearest - (fabs(widen(nearest, 16)) > fabs(x));
}

static double dot_of_halves(uint32_t a, uint32_t b)
{
    return widen(a & 0xffff, 16) * widen(b & 0xffff, 16) + widen(a >> 16, 16) * widen(b >> 16, 16);
}

/* Division. The manuals' pseudocode of its three steps does not divide as printed: it scales a huge
 * denominator up, undoes every scaling by the same factor, and looks for an overflow in the
 * denominator. These follow the stated purpose, which is a correctly rounded quotient. */

static int biased_exponent(double x, unsigned width)
{
    return (int)((narrow(x, width) & low_bits(width - 1)) >> fraction_bits(width));
}

static double scale_for_division(double x, double denominator, double numerator, unsigned width,
                                 bool *scales_quotient)
{
    const int step = 2 * (int)width, exponent = biased_exponent(numerator, width);
    const double least = least_normal(width);
    const bool has_tiny_reciprocal = fabs(1 / denominator) < least;
    *scales_quotient = false;
    if (numerator == 0 || denominator == 0)
        return NAN;
    if (exponent - biased_exponent(denominator, width) >= (width == 32 ? 96 : 768)) {
        *scales_quotient = true;
        return x == denominator ? ldexp(x, step) : x;
    }
    if (fabs(denominator) < least)
        return ldexp(x, step);
    if (fabs(numerator / denominator) < least) {
        *scales_quotient = true;
        if (has_tiny_reciprocal)
            return x == denominator ? ldexp(x, -step) : x;
        return x == numerator ? ldexp(x, step) : x;
    }
    if (has_tiny_reciprocal)
        return ldexp(x, -step);
    return exponent <= (width == 32 ? 23 : 53) ? ldexp(x, step) : x;
}

static double fused_and_scaled(double a, double b, double c, unsigned width)
{
    const double scale = ldexp(1, (fabs(c) >= 2 ? 2 : -2) * (int)width);
    if (width == 32)
        return fused(a, b, c, width) * scale;
    /* As in fused(). Even 113 bits can round a quotient onto a tie, which it then breaks wrongly.
     */
    const __float128 product = (__float128)a * b;
    union {
        __float128 f;
        __int128 i;
    } sum = {.f = product + c};
    const __float128 from_c = sum.f - product, error = (product - (sum.f - from_c)) + (c - from_c);
    if (isfinite((double)sum.f) && error != 0 && !(sum.i & 1))
        sum.i += (error > 0) == (sum.f > 0) ? 1 : -1;
    return (double)(sum.f * scale);
}

static double fix_quotient(double quotient, double denominator, double numerator, unsigned width)
{
    if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
        return numerator / denominator;
    const double sign = copysign(1, numerator) * copysign(1, denominator);
    if (biased_exponent(numerator, width) - biased_exponent(denominator, width) <
        (width == 64 ? -1075 : -150))
        return sign * 0;
    return copysign(isnan(quotient) ? INFINITY : quotient, sign);
}

/* clang-format off */
OPERATION(add, f, a.f + b.f)
OPERATION(subtract, f, a.f - b.f)
OPERATION(multiply, f, a.f * b.f)
OPERATION(multiply_zero_wins, f, a.f == 0 || b.f == 0 ? 0 : a.f * b.f)
OPERATION(multiply_add, f, fused(a.f, b.f, c.f, width))
OPERATION(multiply_add_single, f, round_to(fused(a.f, b.f, c.f, 32), 32))
OPERATION(multiply_then_add, f, unfused(a.f, b.f, c.f, width))
OPERATION(dot, f, dot_of_halves(a.u, b.u) + c.f)
OPERATION(minimum, f, smaller(a.f, b.f, parameter))
OPERATION(maximum, f, larger(a.f, b.f, parameter))
OPERATION(minimum_of_three, f, smaller(smaller(a.f, b.f, parameter), c.f, parameter))
OPERATION(maximum_of_three, f, larger(larger(a.f, b.f, parameter), c.f, parameter))
OPERATION(minimum_then_maximum, f, larger(smaller(a.f, b.f, parameter), c.f, parameter))
OPERATION(maximum_then_minimum, f, smaller(larger(a.f, b.f, parameter), c.f, parameter))
OPERATION(middle, f, median(a.f, b.f, c.f, parameter))
OPERATION(compare, u, (order(a.f, b.f) & parameter) != 0)
OPERATION(classify, u, b.u >> class_of(a.f, lanes->source_width) & 1)

OPERATION(round_down, f, floor(quieten(a.f)))
OPERATION(round_up, f, ceil(quieten(a.f)))
OPERATION(round_inward, f, trunc(quieten(a.f)))
OPERATION(round_even, f, nearbyint(quieten(a.f)))
OPERATION(fraction, f, fraction_of(a.f, width))
OPERATION(mantissa, f, mantissa_of(a.f))
OPERATION(exponent, i, exponent_of(a.f))
OPERATION(scale, f, ldexp(a.f, (int)b.i))

OPERATION(reciprocal, f, 1 / a.f)
OPERATION(root, f, sqrt(a.f))
OPERATION(reciprocal_root, f, 1 / sqrt(a.f))
OPERATION(power_of_two, f, exp2(a.f))
OPERATION(logarithm, f, log2(a.f))
OPERATION(sine, f, sine_of_turns(a.f))
OPERATION(cosine, f, sine_of_turns(remainder(a.f, 1) + 0.25))
OPERATION(divide_scale, f, scale_for_division(a.f, b.f, c.f, width, &lanes->flags[lane]))
OPERATION(divide_fma, f, d.u ? fused_and_scaled(a.f, b.f, c.f, width) : fused(a.f, b.f, c.f, width))
OPERATION(divide_fix, f, fix_quotient(a.f, b.f, c.f, width))

OPERATION(convert, f, quieten(a.f))
OPERATION(from_high_half, f, quieten(widen(a.u >> 16, 16)))
OPERATION(from_integer, f, (double)a.i)
OPERATION(from_byte, f, (double)(a.u >> parameter & 0xff))
OPERATION(truncated, i, to_integer(a.f))
OPERATION(floored, i, to_integer(floor(a.f + parameter * 0.5)))
OPERATION(pack, u, narrow(a.f, 16) | narrow(b.f, 16) << 16)
OPERATION(pack_toward_zero, u, half_toward_zero(a.f) | half_toward_zero(b.f) << 16)

const struct operation float_operations[] = {
    {"v_add_f# s_add_f#",                   add, {F, F, F}, 0, 0},
    {"v_sub_f# s_sub_f#",                   subtract, {F, F, F}, 0, 0},
    {"v_subrev_f#",                         subtract, {F, F, F}, REVERSED, 0},
    {"v_mul_f# s_mul_f#",                   multiply, {F, F, F}, 0, 0},
    {"v_mul_legacy_f32 v_mul_dx9_zero_f32", multiply_zero_wins, {F, F, F}, 0, 0},
    {"v_fma_f# v_fmac_f# v_fmaak_f# v_fmamk_f# s_fmac_f# s_fmaak_f32 s_fmamk_f32",
                                            multiply_add, {F, F, F, F}, 0, 0},
    {"v_fma_legacy_f16",                    multiply_add, {F16, F16, F16, F16}, 0, 0},
    {"v_fma_mix_f32",                       multiply_add, {F, F, F, F}, MIXED, 0},
    {"v_fma_mixlo_f16",                     multiply_add_single, {F16, F32, F32, F32}, MIXED, 0},
    {"v_fma_mixhi_f16",                     multiply_add_single, {F16, F32, F32, F32}, MIXED | HIGH_RESULT, 0},
    {"v_mad_f32 v_mac_f32 v_madak_f32 v_madmk_f32", multiply_then_add, {F, F, F, F}, FLUSHES, 0},
    {"v_dot2_f32_f16 v_dot2c_f32_f16 v_dot2acc_f32_f16", dot, {F32, U32, U32, F32}, FLUSHES, 0},
    {"v_min_f# s_min_f#",                   minimum, {F, F, F}, 0, SIGNALLING_WINS},
    {"v_max_f# s_max_f#",                   maximum, {F, F, F}, 0, SIGNALLING_WINS},
    {"v_min3_f#",                           minimum_of_three, {F, F, F, F}, 0, SIGNALLING_WINS},
    {"v_max3_f#",                           maximum_of_three, {F, F, F, F}, 0, SIGNALLING_WINS},
    {"v_minmax_f#",                         minimum_then_maximum, {F, F, F, F}, 0, SIGNALLING_WINS},
    {"v_maxmin_f#",                         maximum_then_minimum, {F, F, F, F}, 0, SIGNALLING_WINS},
    {"v_med3_f#",                           middle, {F, F, F, F}, 0, SIGNALLING_WINS},
    {"v_min_num_f# s_min_num_f#",           minimum, {F, F, F}, 0, NUMBER_WINS},
    {"v_max_num_f# s_max_num_f#",           maximum, {F, F, F}, 0, NUMBER_WINS},
    {"v_min3_num_f#",                       minimum_of_three, {F, F, F, F}, 0, NUMBER_WINS},
    {"v_max3_num_f#",                       maximum_of_three, {F, F, F, F}, 0, NUMBER_WINS},
    {"v_minmax_num_f#",                     minimum_then_maximum, {F, F, F, F}, 0, NUMBER_WINS},
    {"v_maxmin_num_f#",                     maximum_then_minimum, {F, F, F, F}, 0, NUMBER_WINS},
    {"v_med3_num_f#",                       middle, {F, F, F, F}, 0, NUMBER_WINS},
    {"v_minimum_f# s_minimum_f#",           minimum, {F, F, F}, 0, NAN_WINS},
    {"v_maximum_f# s_maximum_f#",           maximum, {F, F, F}, 0, NAN_WINS},
    {"v_minimum3_f#",                       minimum_of_three, {F, F, F, F}, 0, NAN_WINS},
    {"v_maximum3_f#",                       maximum_of_three, {F, F, F, F}, 0, NAN_WINS},
    {"v_minimummaximum_f#",                 minimum_then_maximum, {F, F, F, F}, 0, NAN_WINS},
    {"v_maximumminimum_f#",                 maximum_then_minimum, {F, F, F, F}, 0, NAN_WINS},
    {"v_cmp_f# s_cmp_f#",                   compare, {MASK, F, F}, 0, 0},
    {"v_cmp_class_f#",                      classify, {MASK, F, U16}, NEVER_FLUSHES, 0},

    {"v_floor_f# s_floor_f#",               round_down, {F, F}, 0, 0},
    {"v_ceil_f# s_ceil_f#",                 round_up, {F, F}, 0, 0},
    {"v_trunc_f# s_trunc_f#",               round_inward, {F, F}, 0, 0},
    {"v_rndne_f# s_rndne_f#",               round_even, {F, F}, 0, 0},
    {"v_fract_f#",                          fraction, {F, F}, 0, 0},
    {"v_frexp_mant_f#",                     mantissa, {F, F}, 0, 0},
    {"v_frexp_exp_i32_f#",                  exponent, {I32, F}, 0, 0},
    {"v_frexp_exp_i16_f16",                 exponent, {I16, F16}, 0, 0},
    {"v_ldexp_f32",                         scale, {F32, F32, I32}, 0, 0},
    {"v_ldexp_f64",                         scale, {F64, F64, I32}, 0, 0},
    {"v_ldexp_f16",                         scale, {F16, F16, I16}, 0, 0},

    {"v_rcp_f# v_s_rcp_f# v_rcp_iflag_f32", reciprocal, {F, F}, FLUSHES, 0},
    {"v_sqrt_f# v_s_sqrt_f#",               root, {F, F}, FLUSHES, 0},
    {"v_rsq_f# v_s_rsq_f#",                 reciprocal_root, {F, F}, FLUSHES, 0},
    {"v_exp_f# v_s_exp_f#",                 power_of_two, {F, F}, FLUSHES, 0},
    {"v_log_f# v_s_log_f#",                 logarithm, {F, F}, FLUSHES, 0},
    {"v_sin_f#",                            sine, {F, F}, 0, 0},
    {"v_cos_f#",                            cosine, {F, F}, 0, 0},
    {"v_div_scale_f#",                      divide_scale, {F, F, F, F}, OWN_FLAG, 0},
    {"v_div_fmas_f#",                       divide_fma, {F, F, F, F, MASK}, NEVER_FLUSHES, 0},
    {"v_div_fixup_f# v_div_fixup_legacy_f#", divide_fix, {F, F, F, F}, 0, 0},

    {"v_cvt_f32_f# s_cvt_f32_f#",           convert, {F32, F}, 0, 0},
    {"v_cvt_f#_f32 s_cvt_f#_f32",           convert, {F, F32}, 0, 0},
    {"s_cvt_hi_f32_f16",                    from_high_half, {F32, U32}, 0, 0},
    {"v_cvt_f#_i32 s_cvt_f32_i32",          from_integer, {F, I32}, 0, 0},
    {"v_cvt_f#_u32 s_cvt_f32_u32",          from_integer, {F, U32}, 0, 0},
    {"v_cvt_f16_i16",                       from_integer, {F16, I16}, 0, 0},
    {"v_cvt_f16_u16",                       from_integer, {F16, U16}, 0, 0},
    {"v_cvt_f32_ubyte0",                    from_byte, {F32, U32}, 0, 0},
    {"v_cvt_f32_ubyte1",                    from_byte, {F32, U32}, 0, 8},
    {"v_cvt_f32_ubyte2",                    from_byte, {F32, U32}, 0, 16},
    {"v_cvt_f32_ubyte3",                    from_byte, {F32, U32}, 0, 24},
    {"v_cvt_i32_f# s_cvt_i32_f32",          truncated, {I32, F}, SATURATES, 0},
    {"v_cvt_u32_f# s_cvt_u32_f32",          truncated, {U32, F}, SATURATES, 0},
    {"v_cvt_i16_f16",                       truncated, {I16, F16}, SATURATES, 0},
    {"v_cvt_u16_f16",                       truncated, {U16, F16}, SATURATES, 0},
    {"v_cvt_flr_i32_f32 v_cvt_floor_i32_f32",   floored, {I32, F32}, SATURATES, 0},
    {"v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", floored, {I32, F32}, SATURATES, 1},
    {"v_pack_b32_f16",                      pack, {U32, F16, F16}, 0, 0},
    {"v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32 s_cvt_pk_rtz_f16_f32", pack_toward_zero, {U32, F32, F32}, 0, 0},
    {0},
};
/* clang-format on */
