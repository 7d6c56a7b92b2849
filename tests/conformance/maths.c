/* Every function of <math.h> exists in a kernel and agrees with the host's. This shows that each is
 * wired up on each device; tests/maths measures their errors. */
#include "check.h"

#include <math.h>

/* In terms of `a` in (0, 1), `b` in (1, 9) and a small int `n`; F adds a function's suffix. */
/* clang-format off */
#define EXACT(X, F)                                                                                \
    X(F(fabs)(-a)) X(F(ceil)(-b)) X(F(floor)(-b)) X(F(trunc)(-b)) X(F(round)(n + half))            \
    X(F(rint)(n + half)) X(F(nearbyint)(n + half)) X(F(lround)(n + half)) X(F(llround)(-b))        \
    X(F(lrint)(n + half)) X(F(llrint)(-b)) X(F(sqrt)(b)) X(F(fma)(a, b, a)) X(F(fmod)(-b, a))      \
    X(F(remainder)(b, a)) X(F(remquo)(b, a, &whole)) X(whole & 7) X(F(copysign)(a, n))             \
    X(F(fmin)(a, n)) X(F(fmax)(a, n)) X(F(fmin)(a, F(nan)(""))) X(F(fdim)(b, n))                   \
    X(F(nextafter)(a, n)) X(F(ldexp)(a, n)) X(F(scalbn)(a, n)) X(F(scalbln)(a, n))                 \
    X(F(frexp)(b, &whole)) X(whole) X(F(modf)(-b, &part)) X(part) X(F(ilogb)(a)) X(F(logb)(a))
#define ROUNDED(X, F)                                                                              \
    X(F(sin)(b)) X(F(cos)(b)) X(F(tan)(a)) X(F(asin)(a)) X(F(acos)(a)) X(F(atan)(b))               \
    X(F(atan2)(-a, n)) X(F(sinh)(b)) X(F(cosh)(b)) X(F(tanh)(a)) X(F(asinh)(b)) X(F(acosh)(b))     \
    X(F(atanh)(a)) X(F(exp)(b)) X(F(exp2)(-b)) X(F(expm1)(a)) X(F(log)(a)) X(F(log2)(b))           \
    X(F(log10)(b)) X(F(log1p)(a)) X(F(pow)(b, a)) X(F(pow)(-b, n)) X(F(pow)(2, a))                 \
    X(F(pow)(10, a)) X(F(cbrt)(-b)) X(F(hypot)(a, b)) X(F(erf)(a)) X(F(erfc)(a))                   \
    X(F(tgamma)(b)) X(F(lgamma)(b + 2))
/* clang-format on */

#define FLOAT(name) name##f
#define DOUBLE(name) name
#define NAME(call) #call,
#define STORE(call) *out++ = (double)(call);

enum { POINTS = 100 };

static void check_close(const char *name, double got, double want, double tolerance, unsigned i)
{
    if (!(fabs(got - want) <= tolerance * fabs(want)))
        fail("%s is %a, not %a, at point %u", name, got, want, i);
}

#define AGREES(name, type, LIST, F, tolerance)                                            \
    static const char *const name##_calls[] = {LIST(NAME, F)};                            \
    static void name##_at(unsigned i, double *out)                                        \
    {                                                                                     \
        __attribute__((unused)) type a = ((type)i + 1) / 103, b = (type)(i + 14) / 13,    \
                                     half = (type)0.5, part = 0;                          \
        __attribute__((unused)) int n = (int)(i % 9) - 4, whole = 0;                      \
        LIST(STORE, F)                                                                    \
    }                                                                                     \
    WARPC_KERNEL static void name(double *out)                                            \
    {                                                                                     \
        name##_at(warpc_thread_id(0), out + warpc_thread_id(0) * COUNT_OF(name##_calls)); \
    }                                                                                     \
    TEST(name)                                                                            \
    {                                                                                     \
        double want[COUNT_OF(name##_calls)], *out = NEW(double, POINTS *COUNT_OF(want));  \
        LAUNCH(name, WARPC_CONFIG(.grid = {1}, .block = {POINTS}), out);                  \
        const double *got = FETCH(out, POINTS * COUNT_OF(want));                          \
        for (unsigned i = 0; i < POINTS; i++) {                                           \
            name##_at(i, want);                                                           \
            for (size_t call = 0; call < COUNT_OF(want); call++)                          \
                check_close(name##_calls[call], *got++, want[call], tolerance, i);        \
        }                                                                                 \
    }

/* CUDA's loosest bound for these is 10 ulp, and the host's library has errors of its own. */
AGREES(exact_floats, float, EXACT, FLOAT, 0)
AGREES(exact_doubles, double, EXACT, DOUBLE, 0)
AGREES(rounded_floats, float, ROUNDED, FLOAT, 16 * 0x1p-23)
AGREES(rounded_doubles, double, ROUNDED, DOUBLE, 16 * 0x1p-52)

/* clang-format off */
#define APPROXIMATIONS(X)                              \
    X(warpc_rsqrt(x), 1 / sqrt(x), 0x1p-50)            \
    X(warpc_rsqrtf(x), 1 / sqrt(x), 0x1p-21)           \
    X(warpc_fast_rsqrtf(x), 1 / sqrt(x), 1e-5)         \
    X(warpc_fast_sqrtf(x), sqrt(x), 1e-5)              \
    X(warpc_fast_divf(3, x), 3.0 / x, 1e-5)            \
    X(warpc_fast_expf(x), exp(x), 1e-5)                \
    X(warpc_fast_exp2f(x), exp2(x), 1e-5)              \
    X(warpc_fast_logf(x + 2), log(x + 2), 1e-5)        \
    X(warpc_fast_log2f(x + 2), log2(x + 2), 1e-5)      \
    X(warpc_fast_powf(x, 1.5F), pow(x, 1.5), 1e-5)     \
    X(warpc_fast_sinf(x) + 2, sin(x) + 2, 1e-5)        \
    X(warpc_fast_cosf(x) + 2, cos(x) + 2, 1e-5)        \
    X(warpc_fast_tanhf(x), tanh(x), 1e-3)
/* clang-format on */

static float point(unsigned i)
{
    return (float)(i + 1) / 32;
}

WARPC_KERNEL static void approximate(double *out)
{
    const float x = point(warpc_thread_id(0));
    out += warpc_thread_id(0);
#define APPROXIMATE(call, exact, tolerance) *out = (call), out += POINTS;
    APPROXIMATIONS(APPROXIMATE)
}

TEST(reciprocal_roots_and_fast_approximations)
{
#define CALL(call, exact, tolerance) #call,
    static const char *const CALLS[] = {APPROXIMATIONS(CALL)};
    double *out = NEW(double, POINTS *COUNT_OF(CALLS));
    LAUNCH(approximate, WARPC_CONFIG(.grid = {1}, .block = {POINTS}), out);
    const double *all = FETCH(out, POINTS * COUNT_OF(CALLS));
    for (unsigned i = 0; i < POINTS; i++) {
        const double x = point(i);
        size_t row = 0;
#define COMPARE(call, exact, tolerance) \
    check_close(#call, all[row++ * POINTS + i], exact, tolerance, i);
        APPROXIMATIONS(COMPARE)
    }
}
