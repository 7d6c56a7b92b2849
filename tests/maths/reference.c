/* The right answers: MPFR's for rounded functions, and the host C library's for the rest. */
#include "reference.h"

#include <float.h>
#include <mpfr.h>
#include <string.h>

static int mpfr_log_of_gamma(mpfr_t result, const mpfr_t x, mpfr_rnd_t rounding)
{
    int sign;
    return mpfr_lgamma(result, &sign, x, rounding);
}

/* MPFR's reciprocal square root of -0 is +infinity, where IEEE 754's is -infinity. */
static int mpfr_rsqrt(mpfr_t result, const mpfr_t x, mpfr_rnd_t rounding)
{
    mpfr_rec_sqrt(result, x, rounding);
    return mpfr_copysign(result, result, x, rounding);
}

#define CALL_1(function) function(result, x, MPFR_RNDN)
#define CALL_2(function) function(result, x, y, MPFR_RNDN)
#define ROUNDED(T, label, argument_count, expression, mpfr_name, ...)                     \
    static bool expect_##label(struct arguments arguments, long double complex *expected) \
    {                                                                                     \
        MPFR_DECL_INIT(x, DBL_MANT_DIG);                                                  \
        MPFR_DECL_INIT(y, DBL_MANT_DIG);                                                  \
        MPFR_DECL_INIT(result, 2 * DBL_MANT_DIG);                                         \
        mpfr_set_d(x, arguments.value[0], MPFR_RNDN);                                     \
        mpfr_set_d(y, arguments.value[1], MPFR_RNDN);                                     \
        CALL_##argument_count(mpfr_##mpfr_name);                                          \
        *expected = sizeof(T) == sizeof(float) ? mpfr_get_flt(result, MPFR_RNDN)          \
                                               : mpfr_get_d(result, MPFR_RNDN);           \
        return true;                                                                      \
    }
ROUNDED_CASES(ROUNDED, float, f)
ROUNDED_CASES(ROUNDED, double, )

#define ON_HOST(T, label, expression, is_promised)                                        \
    static bool expect_##label(struct arguments arguments, long double complex *expected) \
    {                                                                                     \
        TAKE_ARGUMENTS(T, arguments);                                                     \
        *expected = (expression);                                                         \
        return is_promised;                                                               \
    }

#define EXACT(T, label, argument_count, expression) ON_HOST(T, label, expression, true)
EXACT_CASES(EXACT, float, f)
EXACT_CASES(EXACT, double, )

#define COMPLEX(T, label, argument_count, expression, bound) \
    ON_HOST(long double, label, expression, true)
COMPLEX_CASES(COMPLEX, float, f, l)
COMPLEX_CASES(COMPLEX, double, , l)

#define APPROXIMATE(T, label, argument_count, expression, reference, low, high, ...) \
    ON_HOST(double, label, reference,                                                \
            x >= (low) && x <= (high) &&                                             \
                ((argument_count) == 1 || (fabs(y) >= (low) && fabs(y) <= (high))))
APPROXIMATE_CASES(APPROXIMATE)

#define ROUNDED_ROW(T, label, argument_count, expression, mpfr_name, in_float, in_double) \
    {expect_##label, _Generic((T)0, float: (in_float), double: (in_double)), 0, KIND_ROUNDED},
#define EXACT_ROW(T, label, ...) {expect_##label, 0, 0, KIND_EXACT},
#define COMPLEX_ROW(T, label, argument_count, expression, bound) \
    {expect_##label, bound, 0, KIND_COMPLEX},
#define APPROXIMATE_ROW(T, label, argument_count, expression, reference, low, high, ulps, \
                        absolute)                                                         \
    {expect_##label, ulps, absolute, KIND_APPROXIMATE},
const struct reference references[] = {
    ALL_CASES(ROUNDED_ROW, EXACT_ROW, COMPLEX_ROW, APPROXIMATE_ROW)};

/* Infinity counts as the number after the largest. */
static long double finite_part(bool is_float, double value)
{
    return isinf(value) ? copysignl(is_float ? 0x1p128L : 0x1p1024L, value) : value;
}

/* The error of one part, in ulps of `size`. */
static double part_error(bool is_float, double result, double right, double size)
{
    if (isnan(result) || isnan(right))
        return isnan(result) && isnan(right) ? 0 : INFINITY;
    if (result == right)
        return 0;
    size = is_float ? fmin(fmax(size, FLT_MIN), FLT_MAX) : fmin(fmax(size, DBL_MIN), DBL_MAX);
    long double ulp = ldexpl(is_float ? FLT_EPSILON : DBL_EPSILON, ilogb(size));
    return (double)(fabsl(finite_part(is_float, result) - finite_part(is_float, right)) / ulp);
}

/* Between its zeros below -2, CUDA gives lgamma no bound in ulps. Ours is absolute there. */
static double least_size(const struct maths_case *which, double x)
{
    bool is_lgamma = !strcmp(which->label, which->is_float ? "lgammaf" : "lgamma");
    return is_lgamma && x < -2.2637 && x > (which->is_float ? -10.001 : -23.0001) ? 8 : 0;
}

static bool has_nan(double complex z)
{
    return isnan(creal(z)) || isnan(cimag(z));
}

static bool signs_differ(double a, double b)
{
    return !isnan(b) && !signbit(a) != !signbit(b);
}

double error_ulps(const struct maths_case *which, struct arguments arguments, double complex result,
                  long double complex expected)
{
    const struct reference *reference = &references[which - maths_cases];
    if (fabsl(creal(result) - creall(expected)) < reference->bound_absolute)
        return 0;
    bool is_rounded = reference->kind == KIND_EXACT || !which->is_float;
    double complex right = is_rounded ? (double complex)expected : (float complex)expected;

    if (reference->kind == KIND_COMPLEX &&
        (has_nan(right) || has_nan(PAIR(arguments.value[0], arguments.value[1])))) {
        /* Beside a NaN, C leaves most signs open. */
        result = PAIR(fabs(creal(result)), fabs(cimag(result)));
        right = PAIR(fabs(creal(right)), fabs(cimag(right)));
    }
    /* A product or quotient may cancel to a small part of either sign. */
    if (which->argument_count < 4 &&
        (signs_differ(creal(result), creal(right)) || signs_differ(cimag(result), cimag(right))))
        return INFINITY;

    double size = fmax(fabs(creal(right)), reference->kind == KIND_COMPLEX
                                               ? fabs(cimag(right))
                                               : least_size(which, arguments.value[0]));
    return fmax(part_error(which->is_float, creal(result), creal(right), size),
                part_error(which->is_float, cimag(result), cimag(right), size));
}
