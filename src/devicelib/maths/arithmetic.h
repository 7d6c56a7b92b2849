/* The building blocks of the functions written here. All are straight-line code without tables,
 * which suits vector lanes and GPU threads alike. The sources are compiled without contraction. */
#ifndef WC_DEVICELIB_MATHS_ARITHMETIC_H
#define WC_DEVICELIB_MATHS_ARITHMETIC_H

#include "maths.h"

/* What differs between devices. device.c has the defaults. */
__attribute__((const)) bool wc_has_fma(void);
/* 1 / sqrt(x) within 2^-10, for a positive normal x. */
__attribute__((const)) float wc_rsqrt_estimate(float x);
/* Whether the estimate is within 2^-14, and for every x. */
__attribute__((const)) bool wc_has_fine_estimate(void);

/* The unevaluated sum hi + lo. */
struct pair {
    real hi, lo;
};

/* Adding this rounds a small number to a whole one, which is left in the sum's low bits. */
#define ROUNDING_SHIFT BY_PRECISION(0x1.8p23f, 0x1.8p52)

/* a * b + c, fused where the device can. */
static inline real mad(real a, real b, real c)
{
#pragma clang fp contract(on)
    return a * b + c;
}

static inline real upper_half(real x)
{
    return from_bits(to_bits(x) >> (FRACTION_WIDTH / 2 + 1) << (FRACTION_WIDTH / 2 + 1));
}

/* a * b + c without the product's rounding error, even where fma would be a slow call. */
static inline real fused(real a, real b, real c)
{
    if (wc_has_fma())
        return fma(a, b, c);
    if (!WC_DOUBLE)
        return (real)((double)a * b + c);
    real a_hi = upper_half(a), a_lo = a - a_hi;
    real b_hi = upper_half(b), b_lo = b - b_hi;
    real product = a * b;
    return (product + c) + (a_hi * b_hi - product + a_hi * b_lo + a_lo * b_hi + a_lo * b_lo);
}

static inline struct pair exact_product(real a, real b)
{
    real product = a * b;
    return (struct pair){product, fused(a, b, -product)};
}

/* `large` is zero or at least as large as `small`. */
static inline struct pair exact_sum(real large, real small)
{
    real sum = large + small;
    return (struct pair){sum, small - (sum - large)};
}

static inline real horner(real x, const real *terms, int count)
{
    real sum = terms[count - 1];
#pragma clang loop unroll(full)
    for (int i = count - 2; i >= 0; i--)
        sum = mad(sum, x, terms[i]);
    return sum;
}
#define polynomial(x, terms) horner(x, terms, sizeof(terms) / sizeof((terms)[0]))

/* x + x^3 P(x^2) */
#define odd_polynomial(x, terms) mad((x) * (x) * polynomial((x) * (x), terms), x, x)

/* These pass a NaN on, and are one instruction on x86. */
static inline real at_most(real x, real limit)
{
    return x > limit ? limit : x;
}

static inline real at_least(real x, real limit)
{
    return x < limit ? limit : x;
}

static inline real flip_sign(real x, real_bits sign)
{
    return from_bits(to_bits(x) ^ (sign & SIGN_BIT));
}

static inline bool is_positive_normal(real x)
{
    return to_bits(x) - to_bits(REAL_MIN) < to_bits(REAL_INFINITY) - to_bits(REAL_MIN);
}

#endif
