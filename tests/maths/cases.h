/* The maths functions under test. Each case has a kernel, which reads up to four arguments x, y, u
 * and v of type T and writes one real or complex result. In the tables, f is T's suffix. */
#ifndef WC_TESTS_MATHS_CASES_H
#define WC_TESTS_MATHS_CASES_H

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <warpc.h>

/* clang-format off */

/* Compared with MPFR: X(T, label, arguments, expression, MPFR's name, bound in float, in double).
 * A bound is the most ulps from the correctly rounded result, as CUDA documents it. */
#define ROUNDED_CASES(X, T, f)                                     \
    X(T, acos##f,        1, acos##f(x),        acos,     2, 2)     \
    X(T, acosh##f,       1, acosh##f(x),       acosh,    4, 3)     \
    X(T, asin##f,        1, asin##f(x),        asin,     2, 2)     \
    X(T, asinh##f,       1, asinh##f(x),       asinh,    3, 3)     \
    X(T, atan##f,        1, atan##f(x),        atan,     2, 2)     \
    X(T, atan2##f,       2, atan2##f(x, y),    atan2,    3, 2)     \
    X(T, atanh##f,       1, atanh##f(x),       atanh,    3, 2)     \
    X(T, cbrt##f,        1, cbrt##f(x),        cbrt,     1, 1)     \
    X(T, cos##f,         1, cos##f(x),         cos,      2, 2)     \
    X(T, cosh##f,        1, cosh##f(x),        cosh,     2, 1)     \
    X(T, cospi##f,       1, cospi##f(x),       cospi,    1, 2)     \
    X(T, erf##f,         1, erf##f(x),         erf,      2, 2)     \
    X(T, erfc##f,        1, erfc##f(x),        erfc,     4, 5)     \
    X(T, exp##f,         1, exp##f(x),         exp,      2, 1)     \
    X(T, exp10##f,       1, exp10##f(x),       exp10,    2, 1)     \
    X(T, exp2##f,        1, exp2##f(x),        exp2,     2, 1)     \
    X(T, expm1##f,       1, expm1##f(x),       expm1,    1, 1)     \
    X(T, hypot##f,       2, hypot##f(x, y),    hypot,    3, 2)     \
    X(T, lgamma##f,      1, lgamma##f(x),      log_of_gamma, 6, 4) \
    X(T, log##f,         1, log##f(x),         log,      1, 1)     \
    X(T, log10##f,       1, log10##f(x),       log10,    2, 1)     \
    X(T, log1p##f,       1, log1p##f(x),       log1p,    1, 1)     \
    X(T, log2##f,        1, log2##f(x),        log2,     1, 1)     \
    X(T, pow##f,         2, pow##f(x, y),      pow,      4, 2)     \
    X(T, sin##f,         1, sin##f(x),         sin,      2, 2)     \
    X(T, sinh##f,        1, sinh##f(x),        sinh,     3, 2)     \
    X(T, sinpi##f,       1, sinpi##f(x),       sinpi,    1, 2)     \
    X(T, tan##f,         1, tan##f(x),         tan,      4, 2)     \
    X(T, tanh##f,        1, tanh##f(x),        tanh,     2, 1)     \
    X(T, tgamma##f,      1, tgamma##f(x),      gamma,    5, 10)    \
    X(T, warpc_rsqrt##f, 1, warpc_rsqrt##f(x), rsqrt,    2, 1)     \
    X(T, sincos##f##_sine,   1, (sincos##f(x, &u, &v), u), sin, 2, 2) \
    X(T, sincos##f##_cosine, 1, (sincos##f(x, &u, &v), v), cos, 2, 2)

/* Compared bit for bit with the host's C library: X(T, label, arguments, expression).
 * n is a spare int. */
#define EXACT_CASES(X, T, f)                                                   \
    X(T, ceil##f,         1, ceil##f(x))                                       \
    X(T, copysign##f,     2, copysign##f(x, isnan(y) ? 1 : y))                 \
    X(T, divide##f,       2, x / y)                                            \
    X(T, fdim##f,         2, fdim##f(x, y))                                    \
    X(T, floor##f,        1, floor##f(x))                                      \
    X(T, fma##f,          3, fma##f(x, y, u))                                  \
    X(T, fmax##f,         2, fmax##f(x, y) + 0)                                \
    X(T, fmaximum##f,     2, fmaximum##f(x, y))                                \
    X(T, fmaximum_num##f, 2, fmaximum_num##f(x, y))                            \
    X(T, fmin##f,         2, fmin##f(x, y) + 0)                                \
    X(T, fminimum##f,     2, fminimum##f(x, y))                                \
    X(T, fminimum_num##f, 2, fminimum_num##f(x, y))                            \
    X(T, fmod##f,         2, fmod##f(x, y))                                    \
    X(T, fpclassify##f,   1, __fpclassify##f(x) + 8 * isinf##f(x))             \
    X(T, frexp##f,        1, (u = frexp##f(x, &n), PAIR(u, isfinite(x) ? n : 0))) \
    X(T, ilogb##f,        1, ilogb##f(x))                                      \
    X(T, ldexp##f,        2, ldexp##f(x, SMALL_INT(y)))                        \
    X(T, lgamma##f##_r,   1, (lgamma##f##_r(x, &n), isfinite(x) ? n : 0))      \
    X(T, llrint##f,       1, IS_BELOW(x, 0x1p62) ? llrint##f(x) : 0)           \
    X(T, logb##f,         1, logb##f(x))                                       \
    X(T, lround##f,       1, IS_BELOW(x, 0x1p62) ? lround##f(x) : 0)           \
    X(T, modf##f,         1, (u = modf##f(x, &v), PAIR(u, v)))                 \
    X(T, nearbyint##f,    1, nearbyint##f(x))                                  \
    X(T, nextafter##f,    2, nextafter##f(x, y))                               \
    X(T, nextup##f,       1, PAIR(nextup##f(x), nextdown##f(x)))               \
    X(T, remainder##f,    2, remainder##f(x, y))                               \
    X(T, remquo##f,       2, (u = remquo##f(x, y, &n), PAIR(u, isnan(u) ? 0 : n % 8))) \
    X(T, rint##f,         1, rint##f(x))                                       \
    X(T, round##f,        1, round##f(x))                                      \
    X(T, roundeven##f,    1, roundeven##f(x))                                  \
    X(T, scalbln##f,      2, scalbln##f(x, IS_BELOW(y, 0x1p62) ? (long)y : 0)) \
    X(T, sqrt##f,         1, sqrt##f(x))                                       \
    X(T, trunc##f,        1, trunc##f(x))

/* Compared with the host's long double: X(T, label, arguments, expression, bound), where z is
 * x + iy and w is u + iv. The bound is in ulps of the result's larger part. */
#define COMPLEX_CASES(X, T, f, as)                  \
    X(T, cabs##f,      2, cabs##as(z),    3)        \
    X(T, cacos##f,     2, cacos##as(z),   8)        \
    X(T, cacosh##f,    2, cacosh##as(z),  8)        \
    X(T, carg##f,      2, carg##as(z),    3)        \
    X(T, casin##f,     2, casin##as(z),   8)        \
    X(T, casinh##f,    2, casinh##as(z),  8)        \
    X(T, catan##f,     2, catan##as(z),   8)        \
    X(T, catanh##f,    2, catanh##as(z),  8)        \
    X(T, ccos##f,      2, ccos##as(z),    8)        \
    X(T, ccosh##f,     2, ccosh##as(z),   8)        \
    X(T, cexp##f,      2, cexp##as(z),    8)        \
    X(T, clog##f,      2, clog##as(z),    8)        \
    X(T, cproj##f,     2, cproj##as(z),   0)        \
    X(T, csin##f,      2, csin##as(z),    8)        \
    X(T, csinh##f,     2, csinh##as(z),   8)        \
    X(T, csqrt##f,     2, csqrt##as(z),   4)        \
    X(T, ctan##f,      2, ctan##as(z),    12)       \
    X(T, ctanh##f,     2, ctanh##as(z),   12)       \
    X(T, quotient##f,  4, z / w,          6)        \
    X(T, cpow##f,      4, IS_MODEST(z) && IS_MODEST(w) ? cpow##as(z, w) : 0, 32) \
    X(T, product##f,   4, IS_HUGE(z) || IS_HUGE(w) ? 0 : z * w, 3)

/* Compared with the host's double where low <= x <= high, and |y| is too:
 * X(T, label, arguments, expression, reference, low, high, ulps, absolute error). A result passes
 * if it is within either bound. */
#define APPROXIMATE_CASES(X)                                                                      \
    X(float, warpc_fast_cosf,   1, warpc_fast_cosf(x),    cos(x),    -M_PI, M_PI, 0, 0x1p-20)     \
    X(float, warpc_fast_divf,   2, warpc_fast_divf(x, y), x / y,     0x1p-60, 0x1p60, 2, 0)       \
    X(float, warpc_fast_exp2f,  1, warpc_fast_exp2f(x),   exp2(x),   -126, 1e38, 2, 0)            \
    X(float, warpc_fast_expf,   1, warpc_fast_expf(x),    exp(x),    -8, 8, 11, 0)                \
    X(float, warpc_fast_log2f,  1, warpc_fast_log2f(x),   log2(x),   0x1p-126, 1e38, 2, 0x1p-22)  \
    X(float, warpc_fast_logf,   1, warpc_fast_logf(x),    log(x),    0x1p-126, 1e38, 3, 0x1.8p-22) \
    X(float, warpc_fast_powf,   2, warpc_fast_powf(x, y), pow(x, y), 0.25, 4, 24, 0)              \
    X(float, warpc_fast_rsqrtf, 1, warpc_fast_rsqrtf(x),  1 / sqrt(x), 0x1p-126, INFINITY, 5, 0)  \
    X(float, warpc_fast_sinf,   1, warpc_fast_sinf(x),    sin(x),    -M_PI, M_PI, 0, 0x1p-20)     \
    X(float, warpc_fast_sqrtf,  1, warpc_fast_sqrtf(x),   sqrt(x),   0x1p-126, INFINITY, 2, 0)    \
    X(float, warpc_fast_tanhf,  1, warpc_fast_tanhf(x),   tanh(x),   -INFINITY, INFINITY, 1024, 0)

#define ALL_CASES(ROUNDED, EXACT, COMPLEX, APPROXIMATE)                    \
    ROUNDED_CASES(ROUNDED, float, f)    ROUNDED_CASES(ROUNDED, double, )   \
    EXACT_CASES(EXACT, float, f)        EXACT_CASES(EXACT, double, )       \
    COMPLEX_CASES(COMPLEX, float, f, f) COMPLEX_CASES(COMPLEX, double, , ) \
    APPROXIMATE_CASES(APPROXIMATE)

/* clang-format on */

#define PAIR(a, b) __builtin_complex((double)(a), (double)(b))
#define IS_BELOW(x, limit) (fabs((double)(x)) < (limit))
#define SMALL_INT(y) (IS_BELOW(y, 0x1p31) ? (int)(y) : 0)
#define IS_MODEST(z) \
    (IS_BELOW(__real__(z), 1.5) && IS_BELOW(__imag__(z), 1.5) && !IS_BELOW(__real__(z), 0.125))
#define IS_HUGE_PART(x) (!IS_BELOW(x, 0x1p60) && isfinite(x))
#define IS_HUGE(z) (IS_HUGE_PART(__real__(z)) || IS_HUGE_PART(__imag__(z)))

enum { MOST_ARGUMENTS = 4 };

/* Floats travel as doubles, which loses nothing. */
struct arguments {
    double value[MOST_ARGUMENTS];
};

/* Declares what an expression of the tables may use. */
#define TAKE_ARGUMENTS(T, arguments)                                                             \
    __attribute__((unused)) T x = (T)(arguments).value[0], y = (T)(arguments).value[1],          \
                              u = (T)(arguments).value[2], v = (T)(arguments).value[3];          \
    __attribute__((unused)) T _Complex z = __builtin_complex(x, y), w = __builtin_complex(u, v); \
    __attribute__((unused)) int n = 0

struct maths_case {
    const char *label;
    bool is_float;
    int argument_count;
    void (*kernel)(const struct arguments *arguments, double complex *results, size_t count);
};

/* A table's row as a kernel, and as a maths_case. */
#define KERNEL(T, label, argument_count, expression, ...)                       \
    WARPC_KERNEL static void run_##label(const struct arguments *arguments,     \
                                         double complex *results, size_t count) \
    {                                                                           \
        size_t i = warpc_global_id(0);                                          \
        if (i >= count)                                                         \
            return;                                                             \
        TAKE_ARGUMENTS(T, arguments[i]);                                        \
        results[i] = (expression);                                              \
    }
#define ROW(T, label, argument_count, ...) \
    {#label, sizeof(T) == sizeof(float), argument_count, run_##label},

/* In the order of ALL_CASES. */
extern const struct maths_case maths_cases[];
extern const size_t maths_case_count;

/* Runs a case's kernel on the current device, from and to host memory. Exits if that fails. */
void evaluate(const struct maths_case *which, const struct arguments *arguments,
              double complex *results, size_t count);

/* How many of the first inputs are special values: zeros, subnormals, infinities and the like. */
size_t special_input_count(const struct maths_case *which);
/* A case's input of that index. It is the same on every machine. */
struct arguments make_input(const struct maths_case *which, size_t index);

#endif
