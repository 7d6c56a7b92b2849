/* Exponentials, hyperbolic functions and the error function, without branches or tables. */
#include "exponential.h"

real F(exp)(real x)
{
    return exp_in_range(within(x, EXP_LIMIT));
}

static real exp2_in_range(real x)
{
    real shifted_n = x + EXPONENT_SHIFT;
    real r = x - (shifted_n - EXPONENT_SHIFT);
    return times_power_of_two(mad(polynomial(r, exp2_terms), r, 1), shifted_n);
}

real F(exp2)(real x)
{
    return exp2_in_range(within(x, EXP2_LIMIT));
}

real F(exp10)(real x)
{
    struct pair power = exact_product(x, (real)LN_10);
    power.lo = mad(x, BY_PRECISION(-0x1.12aabap-25f, -0x1.f48ad494ea3e9p-53), power.lo);
    return exp_of_pair(power);
}

real F(expm1)(real x)
{
    /* e^x - 1 = 2^n (e^r - 2^-n). Past these limits, one of the terms is lost in the other. */
    struct exponential e = reduce_exponential(at_least(at_most(x, EXP_LIMIT), -40), -0.0f);
    real_bits n = to_bits(at_most(e.shifted_n, EXPONENT_SHIFT + 64)) - to_bits(EXPONENT_SHIFT);
    return copysign(assemble(e, 1 - from_bits(to_bits(1) - (n << FRACTION_WIDTH))), x);
}

/* e^|x| / 2, which overflows later than e^|x|. */
static real half_exp(real x)
{
    struct exponential e = reduce_exponential(at_most(fabs(x), EXP_LIMIT), -0.0f);
    e.shifted_n -= 1;
    return assemble(e, 1);
}

real F(cosh)(real x)
{
    real half = half_exp(x);
    return half + 0.25f / half;
}

real F(sinh)(real x)
{
    real half = half_exp(x);
    real small = odd_polynomial(x, sinh_terms);
    return copysign(fabs(x) < 1 ? small : half - 0.25f / half, x);
}

real F(tanh)(real x)
{
    real small = odd_polynomial(x, tanh_terms);
    real large = 1 - 2 / (exp_in_range(at_most(2 * fabs(x), 40)) + 1);
    return copysign(fabs(x) < BY_PRECISION(0.625f, 0.75) ? small : large, x);
}

/* For x >= 0. */
static real erfc_of_positive(real x)
{
    const real centre = BY_PRECISION(2, 4);
    x = at_most(x, BY_PRECISION(10.1f, 27.3));
    real p = polynomial(mad(x / (x + centre), 2, -1), erfc_terms);
    real gaussian = exp_of_pair(exact_product(x, -x));
    return mad(gaussian, p, gaussian) / mad(x, 2, 1);
}

real F(erfc)(real x)
{
    real tail = erfc_of_positive(fabs(x));
    return fabs(x) < REAL_EPSILON / 8 ? 1 : x < 0 ? 2 - tail : tail;
}

real F(erf)(real x)
{
    real small = mad(polynomial(x * x, erf_terms), x, x);
#if WC_DOUBLE
    real large = 1 - erfc_of_positive(fabs(x));
#else
    real large = 1 - exp2_in_range(polynomial(at_most(fabs(x), 4), erf_tail_terms));
#endif
    return copysign(fabs(x) < 1 ? small : large, x);
}
