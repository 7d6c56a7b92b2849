/* The functions whose result IEEE 754 fixes: rounding, classifying, and taking numbers apart.
 * Where C leaves a result open, it is the one that glibc gives on x86-64. */
#include "maths.h"

#define AS_INSTRUCTION(name)                    \
    real F(name)(real x)                        \
    {                                           \
        return __builtin_elementwise_##name(x); \
    }
AS_INSTRUCTION(ceil)
AS_INSTRUCTION(floor)
AS_INSTRUCTION(nearbyint)
AS_INSTRUCTION(rint)
AS_INSTRUCTION(round)
AS_INSTRUCTION(roundeven)
AS_INSTRUCTION(sqrt)
AS_INSTRUCTION(trunc)

#define AS_BINARY_INSTRUCTION(name, instruction)          \
    real F(name)(real x, real y)                          \
    {                                                     \
        return __builtin_elementwise_##instruction(x, y); \
    }
AS_BINARY_INSTRUCTION(copysign, copysign)
AS_BINARY_INSTRUCTION(fmax, maxnum)
AS_BINARY_INSTRUCTION(fmaximum, maximum)
AS_BINARY_INSTRUCTION(fmaximum_num, maximumnum)
AS_BINARY_INSTRUCTION(fmin, minnum)
AS_BINARY_INSTRUCTION(fminimum, minimum)
AS_BINARY_INSTRUCTION(fminimum_num, minimumnum)

real F(fabs)(real x)
{
    return fabs(x);
}

real F(fma)(real x, real y, real z)
{
    return fma(x, y, z);
}

real F(fdim)(real x, real y)
{
    return x <= y ? 0 : x - y;
}

real F(nan)(const char *payload)
{
    (void)payload;
    return REAL_NAN;
}

/* Rounding to an integer type */

#define TO_INTEGER(type, name, rounding)                            \
    type F(name)(real x)                                            \
    {                                                               \
        return fabs(x) < 0x1p63f ? (type)F(rounding)(x) : LONG_MIN; \
    }
TO_INTEGER(long, lrint, rint)
TO_INTEGER(long, lround, round)
TO_INTEGER(long long, llrint, rint)
TO_INTEGER(long long, llround, round)

/* Classifying */

#define PREDICATE(name, value) \
    int F(name)(real x)        \
    {                          \
        return value;          \
    }
PREDICATE(__finite, isfinite(x))
PREDICATE(__fpclassify, __builtin_fpclassify(0, 1, 4, 3, 2, x)) /* glibc's FP_* */
PREDICATE(__isinf, __builtin_isinf_sign(x))
PREDICATE(__isnan, isnan(x))
PREDICATE(__issignaling, __builtin_issignaling(x))
PREDICATE(__signbit, signbit(x))
PREDICATE(finite, isfinite(x))
PREDICATE(isinf, __builtin_isinf_sign(x))
PREDICATE(isnan, isnan(x))

int F(__iseqsig)(real x, real y)
{
    return x == y;
}

/* Exponents and fractions */

static bool has_exponent(real x)
{
    return x != 0 && isfinite(x);
}

real F(frexp)(real x, int *exponent)
{
    bool subnormal = fabs(x) < REAL_MIN;
    real_bits bits = to_bits(subnormal ? x * power_of_two(FRACTION_WIDTH) : x);
    int biased = (int)((bits & ~SIGN_BIT) >> FRACTION_WIDTH) - (subnormal ? FRACTION_WIDTH : 0);
    *exponent = has_exponent(x) ? biased - EXPONENT_BIAS + 1 : 0;
    return has_exponent(x) ? from_bits((bits & (SIGN_BIT | FRACTION_BITS)) | to_bits(0.5f)) : x;
}

int F(ilogb)(real x)
{
    int exponent;
    F(frexp)(x, &exponent);
    return has_exponent(x) ? exponent - 1 : isinf(x) ? INT_MAX : INT_MIN;
}

real F(logb)(real x)
{
    return has_exponent(x) ? (real)F(ilogb)(x) : x == 0 ? -REAL_INFINITY : fabs(x);
}

static int clamp(long value, int limit)
{
    return value < -limit ? -limit : value > limit ? limit : (int)value;
}

real F(ldexp)(real x, int exponent)
{
    if (!unlikely(exponent <= -EXPONENT_BIAS || exponent > EXPONENT_BIAS))
        return x * power_of_two(exponent);
    /* From a fraction near 1, the first product is exact, so the result is rounded only once. */
    int own;
    real fraction = F(frexp)(x, &own);
    int total = clamp((long)own + exponent, 2 * (EXPONENT_BIAS - FRACTION_WIDTH));
    return fraction * power_of_two(total / 2) * power_of_two(total - total / 2);
}

real F(scalbn)(real x, int exponent)
{
    return F(ldexp)(x, exponent);
}

real F(scalbln)(real x, long exponent)
{
    return F(ldexp)(x, clamp(exponent, INT_MAX));
}

real F(modf)(real x, real *whole)
{
    real truncated = F(trunc)(x);
    *whole = truncated;
    return copysign(isinf(x) ? 0 : x - truncated, x);
}

/* Neighbours */

real F(nextafter)(real x, real y)
{
    if (isnan(x) || isnan(y))
        return x + y;
    if (x == y)
        return y;
    if (x == 0)
        return copysign(from_bits(1), y);
    return from_bits((x < y) == (x > 0) ? to_bits(x) + 1 : to_bits(x) - 1);
}

real F(nextup)(real x)
{
    return F(nextafter)(x, REAL_INFINITY);
}

real F(nextdown)(real x)
{
    return F(nextafter)(x, -REAL_INFINITY);
}

/* Remainders */

enum { QUOTIENT_STEP = FRACTION_WIDTH - 1 };

/* One digit of a long division, for 0 <= x < y * 2^(QUOTIENT_STEP + 1). The rounded quotient is
 * right or one too large, and either way the remainder is representable. */
static real divide_step(real x, real y, real_bits *quotient)
{
    real digit = F(trunc)(x / y);
    real rest = fma(-digit, y, x);
    *quotient = (real_bits)(real_signed_bits)digit - (rest < 0);
    return rest < 0 ? rest + y : rest;
}

/* x modulo y for a finite x >= 0 and a finite y > 0, with the quotient's low bits. */
static real divide(real x, real y, real_bits *quotient)
{
    if (unlikely(x >= y * power_of_two(QUOTIENT_STEP))) {
        int x_exponent, y_exponent;
        real rest = F(frexp)(x, &x_exponent);
        real divisor = F(frexp)(y, &y_exponent);
        int gap = x_exponent - y_exponent;
        /* The odd bits go first, so that the last step yields the quotient's low bits whole. */
        for (int step = gap % QUOTIENT_STEP; gap > QUOTIENT_STEP; step = QUOTIENT_STEP) {
            rest = divide_step(rest * power_of_two(step), divisor, quotient);
            gap -= step;
        }
        x = F(ldexp)(rest, gap + y_exponent);
    }
    return divide_step(x, y, quotient);
}

static bool can_divide(real x, real y)
{
    return isfinite(x) && has_exponent(y);
}

static real remainder_without_division(real x, real y)
{
    return isfinite(x) && isinf(y) ? x : REAL_NAN;
}

real F(fmod)(real x, real y)
{
    if (unlikely(!can_divide(x, y)))
        return remainder_without_division(x, y);
    real_bits quotient;
    return copysign(divide(fabs(x), fabs(y), &quotient), x);
}

real F(remquo)(real x, real y, int *low_quotient)
{
    if (unlikely(!can_divide(x, y))) {
        *low_quotient = 0;
        return remainder_without_division(x, y);
    }
    real_bits quotient;
    real rest = divide(fabs(x), fabs(y), &quotient);
    real excess = fabs(y) - rest;
    if (excess < rest || (excess == rest && (quotient & 1))) {
        rest = -excess;
        quotient++;
    }
    int low = (int)(quotient & 7);
    *low_quotient = signbit(x) != signbit(y) ? -low : low;
    return signbit(x) ? -rest : rest;
}

real F(remainder)(real x, real y)
{
    int low_quotient;
    return F(remquo)(x, y, &low_quotient);
}
