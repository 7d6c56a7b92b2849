/* e^x as 2^n e^r, with n whole and |r| <= log(2) / 2, for the functions that are built on it. */
#ifndef WC_DEVICELIB_MATHS_EXPONENTIAL_H
#define WC_DEVICELIB_MATHS_EXPONENTIAL_H

#include "arithmetic.h"
#include "coefficients.h"

/* The first part is short, so that its product with an exponent is exact. */
#define LN_2_HI BY_PRECISION(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN_2_LO BY_PRECISION(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)

/* n travels as the sum n + EXPONENT_SHIFT, whose low bits are the biased exponents of two factors
 * of 2^n. Two factors reach past overflow and underflow, which so need no tests. */
#define EXPONENT_SHIFT (ROUNDING_SHIFT + 2 * EXPONENT_BIAS)
#define EXP2_LIMIT ((real)(2 * EXPONENT_BIAS))
#define EXP_LIMIT ((real)(EXP2_LIMIT * LN_2))

static inline real within(real x, real limit)
{
    return at_least(at_most(x, limit), -limit);
}

static inline real times_power_of_two(real x, real shifted_n)
{
    real_bits first = to_bits(shifted_n) >> 1 << FRACTION_WIDTH;
    real_bits second = (to_bits(shifted_n) << FRACTION_WIDTH) - first;
    return x * from_bits(first) * from_bits(second);
}

/* The number 2^n (1 + r + rest). */
struct exponential {
    real shifted_n, r, rest;
};

/* For |x| <= EXP_LIMIT. r is exact. */
static inline struct exponential reduce_exponential(real x, real x_lo)
{
    real shifted_n = mad(x, (real)(1 / LN_2), EXPONENT_SHIFT);
    real n = shifted_n - EXPONENT_SHIFT;
    real hi = mad(n, -LN_2_HI, x);
    real lo = mad(n, -LN_2_LO, x_lo);
    real r = hi + lo;
    return (struct exponential){shifted_n, hi, mad(r * r, polynomial(r, exp_terms), lo)};
}

/* 2^n (one + r + rest), in effect with one rounding. */
static inline real assemble(struct exponential e, real one)
{
    struct pair sum = exact_sum(one, e.r);
    return times_power_of_two(sum.hi + (sum.lo + e.rest), e.shifted_n);
}

/* Accurate enough to give every result that is representable exactly. */
static inline real exp_of_pair(struct pair x)
{
    real lo = fabs(x.hi) < EXP_LIMIT ? x.lo : 0;
    return assemble(reduce_exponential(within(x.hi, EXP_LIMIT), lo), 1);
}

/* e^x within one ulp, for |x| <= EXP_LIMIT. */
static inline real exp_in_range(real x)
{
    real shifted_n = mad(x, (real)(1 / LN_2), EXPONENT_SHIFT);
    real n = shifted_n - EXPONENT_SHIFT;
    real r = mad(n, -LN_2_LO, mad(n, -LN_2_HI, x));
    return times_power_of_two(mad(mad(polynomial(r, exp_terms), r, 1), r, 1), shifted_n);
}

#endif
