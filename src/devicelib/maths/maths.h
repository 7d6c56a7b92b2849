/* What the sources of the maths libraries share: each function of the table as wc_NAME, and the
 * operations that LLVM has an instruction for.
 *
 * A source that serves both precisions is compiled twice, with WC_DOUBLE as 0 and as 1. It computes
 * in `real`, and F(sin) is then wc_sinf or wc_sin. */
#ifndef WC_DEVICELIB_MATHS_MATHS_H
#define WC_DEVICELIB_MATHS_MATHS_H

#include "functions.h"

#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define X(name, result, parameters) result wc_##name parameters __asm__("warpc.maths." #name);
WC_MATHS_FUNCTIONS(X)
#undef X

#define X(name, result, parameters) \
    result wc_relaxed_##name parameters __asm__("warpc.maths.fast." #name);
WC_MATHS_RELAXED(X)
#undef X

#ifndef WC_DOUBLE
#define WC_DOUBLE 0
#endif

#if WC_DOUBLE
typedef double real;
typedef uint64_t real_bits;
typedef int64_t real_signed_bits;
#define F(name) wc_##name
#define BY_PRECISION(for_float, for_double) for_double
#else
typedef float real;
typedef uint32_t real_bits;
typedef int32_t real_signed_bits;
#define F(name) wc_##name##f
#define BY_PRECISION(for_float, for_double) for_float
#endif

enum {
    REAL_WIDTH = BY_PRECISION(32, 64),
    FRACTION_WIDTH = BY_PRECISION(23, 52),
    EXPONENT_BIAS = BY_PRECISION(127, 1023)
};

#define REAL_MIN BY_PRECISION(FLT_MIN, DBL_MIN)
#define REAL_MAX BY_PRECISION(FLT_MAX, DBL_MAX)
#define REAL_EPSILON BY_PRECISION(FLT_EPSILON, DBL_EPSILON)
#define SIGN_BIT ((real_bits)1 << (REAL_WIDTH - 1))
#define FRACTION_BITS (((real_bits)1 << FRACTION_WIDTH) - 1)
#define REAL_INFINITY ((real)__builtin_inff())
#define REAL_NAN ((real)__builtin_nanf(""))

#define PI 3.14159265358979323846
#define LN_2 0.693147180559945309417
#define LN_10 2.30258509299404568402

#define fabs(x) __builtin_elementwise_abs(x)
#define copysign(x, y) __builtin_elementwise_copysign((real)(x), (real)(y))
#define sqrt(x) __builtin_elementwise_sqrt(x)
#define fma(x, y, z) __builtin_elementwise_fma((real)(x), (real)(y), (real)(z))
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define signbit(x) __builtin_signbit(x)
#define unlikely(condition) __builtin_expect(condition, false)

/* Defines a function of one argument as another. */
#define FORWARD(name, other) \
    real name(real x)        \
    {                        \
        return other(x);     \
    }

union real_view {
    real value;
    real_bits bits;
};

static inline real_bits to_bits(real x)
{
    return (union real_view){.value = x}.bits;
}

static inline real from_bits(real_bits bits)
{
    return (union real_view){.bits = bits}.value;
}

/* copysign that takes every NaN as positive. Devices differ in the sign of the NaNs they make. */
static inline real with_sign_of(real x, real y)
{
    return copysign(x, isnan(y) ? 1 : y);
}

/* For an exponent in the normal range. */
static inline real power_of_two(int exponent)
{
    return from_bits((real_bits)(exponent + EXPONENT_BIAS) << FRACTION_WIDTH);
}

#endif
