/* Logarithms, inverse hyperbolic functions and powers, without tables. Only zero, negative,
 * subnormal and non-finite arguments take a branch. */
#include "exponential.h"

/* The number 2^n (1 + f), with 1 + f between the square roots of 1/2 and 2. */
struct split {
    real n, f;
};

static struct split split_normal(real x)
{
    const real_bits least = to_bits((real)0.70710678118654752);
    real_bits offset = to_bits(x) - least;
    return (struct split){(real)(int)((real_signed_bits)offset >> FRACTION_WIDTH),
                          from_bits((offset & FRACTION_BITS) + least) - 1};
}

/* Where the logarithm is infinite or NaN, so is n. */
static struct split split(real x)
{
    struct split parts = split_normal(x);
    if (unlikely(!is_positive_normal(x))) {
        parts = split_normal(x * power_of_two(FRACTION_WIDTH));
        parts.n = x < REAL_MIN ? parts.n - FRACTION_WIDTH : x;
        parts.n = x == 0 ? -REAL_INFINITY : x < 0 ? REAL_NAN : parts.n;
    }
    return parts;
}

/* log(1 + f) - f + addend */
static real log_tail(real f, real addend)
{
    if (!WC_DOUBLE)
        return mad(f * f, polynomial(f, log_terms), addend);
    /* log(1 + f) = 2 atanh s, and 2 s = f - f^2 / 2 + s f^2 / 2. */
    real s = f / (2 + f);
    real half_square = f * f / 2;
    real series = mad(2 * s * s, polynomial(s * s, log_terms), half_square);
    return mad(s, series, addend) - half_square;
}

static real natural_log(struct split x, real addend)
{
    if (!WC_DOUBLE)
        return fused(x.n, (real)LN_2, x.f + log_tail(x.f, addend));
    return mad(x.n, LN_2_HI, x.f + log_tail(x.f, mad(x.n, LN_2_LO, addend)));
}

real F(log)(real x)
{
    return natural_log(split(x), -0.0f);
}

real F(log1p)(real x)
{
    real sum = 1 + x;
    real lost = (x - (sum - 1)) / sum;
    real result = natural_log(split(sum), isfinite(lost) ? lost : 0);
    return x == 0 ? x : result;
}

/* log(1 + f) * factor + addend */
static real scaled_log(real f, struct pair factor, real addend)
{
    return fused(f, factor.hi, mad(log_tail(f, -0.0f), factor.hi, mad(f, factor.lo, addend)));
}

real F(log2)(real x)
{
    const struct pair log2_e = {(real)(1 / LN_2),
                                BY_PRECISION(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56)};
    struct split parts = split(x);
    return parts.n + scaled_log(parts.f, log2_e, -0.0f);
}

real F(log10)(real x)
{
    const struct pair log10_e = {BY_PRECISION(0x1.bcb7b2p-2f, 0x1.bcb7b1526e50ep-2),
                                 BY_PRECISION(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57)};
    const struct pair log10_2 = {BY_PRECISION(0x1.344p-2f, 0x1.34413509f6p-2),
                                 BY_PRECISION(0x1.3509f8p-18f, 0x1.9fef311f12b36p-42)};
    struct split parts = split(x);
    return mad(parts.n, log10_2.hi, mad(parts.n, log10_2.lo, scaled_log(parts.f, log10_e, -0.0f)));
}

/* Inverse hyperbolic functions */

/* log(1 + argument), or log(2 x) where x is so large that the argument may have overflowed. */
static real inverse_hyperbolic(real x, real argument)
{
    bool is_large = x > 1 / REAL_EPSILON;
    return F(log1p)(is_large ? x - 1 : argument) + (is_large ? (real)LN_2 : 0);
}

real F(asinh)(real x)
{
    real size = fabs(x);
    return copysign(inverse_hyperbolic(size, mad(x, x / (1 + sqrt(mad(x, x, 1))), size)), x);
}

real F(acosh)(real x)
{
    real excess = x < 1 ? REAL_NAN : x - 1;
    return inverse_hyperbolic(x, excess + sqrt(mad(excess, excess, 2 * excess)));
}

real F(atanh)(real x)
{
    real size = fabs(x) > 1 ? REAL_NAN : fabs(x);
    return copysign(F(log1p)(2 * mad(size, size / (1 - size), size)) / 2, x);
}

/* Powers */

real F(cbrt)(real x)
{
    int exponent;
    real near_one = F(frexp)(fabs(x), &exponent);
    near_one *= power_of_two(exponent % 3);
    /* An estimate, then a Newton step from its exact miss. */
    real root = wc_exp2f(wc_logf((float)near_one) * (float)(1 / (3 * LN_2)));
    if (WC_DOUBLE)
        root = mad(near_one / (root * root) - root, (real)(1.0 / 3), root);
    struct pair square = exact_product(root, root);
    root -= mad(square.lo, root, fused(square.hi, root, -near_one)) / (3 * square.hi);
    return x == 0 || isinf(x) ? x : copysign(root * power_of_two(exponent / 3), x);
}

/* atanh s - s. A power's error is this one's times the logarithm of the result, up to 88 in float
 * and 709 in double, which is why double needs the first term in two parts. */
static struct pair atanh_tail(real s)
{
    struct pair square = exact_product(s, s);
    real series = polynomial(square.hi, precise_log_terms);
    if (!WC_DOUBLE)
        return (struct pair){square.hi * s * series, 0};
    const struct pair third = {(real)(1.0 / 3), (real)(0x1p-54 / 3)};
    struct pair cube = exact_product(square.hi, s);
    struct pair tail = exact_product(cube.hi, third.hi);
    tail.lo = mad(mad(square.lo, s, cube.lo), third.hi, tail.lo);
    tail.lo = mad(cube.hi, mad(square.hi, series, third.lo), tail.lo);
    return tail;
}

/* Half the logarithm, as n log(2) / 2 + atanh(f / (2 + f)). */
static struct pair precise_half_log(struct split x)
{
    real reciprocal = 1 / (2 + x.f);
    real s = x.f * reciprocal;
    real s_lo = fused(-s, x.f, mad(s, -2, x.f)) * reciprocal;
    struct pair tail = atanh_tail(s);
    struct pair first = exact_sum(x.n * (LN_2_HI / 2), s);
    struct pair second = exact_sum(first.hi, tail.hi);
    real lo = mad(x.n, LN_2_LO / 2, mad(s * s, s_lo, s_lo) + tail.lo) + (first.lo + second.lo);
    return exact_sum(second.hi, lo);
}

/* The cases of C17 F.10.4.4, given |x|^y as computed for a finite x other than zero. */
static real special_power(real x, real y, real size)
{
    if (x == 0 || isinf(x) || isinf(y))
        size = fabs(x) == 1 ? 1 : (fabs(x) < 1) == (y < 0) ? REAL_INFINITY : 0;
    bool is_whole = F(trunc)(y) == y;
    bool is_odd = is_whole && F(trunc)(y / 2) != y / 2;
    if (isnan(x) || isnan(y) || (x < 0 && isfinite(x) && !is_whole))
        size = REAL_NAN;
    return x == 1 || y == 0 ? 1 : is_odd ? copysign(size, x) : size;
}

real F(pow)(real x, real y)
{
    struct pair half_log = precise_half_log(split(fabs(x)));
    struct pair power = exact_product(2 * half_log.hi, y);
    power.lo = mad(2 * half_log.lo, y, power.lo);
    real size = exp_of_pair(power);
    if (unlikely(!is_positive_normal(x) || !isfinite(y)))
        return special_power(x, y, size);
    return size;
}
