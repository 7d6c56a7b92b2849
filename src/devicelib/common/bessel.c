/* The Bessel functions. Small arguments take the power series (Abramowitz and Stegun, 9.1.10 and
 * 9.1.11), summed in pairs of doubles because its terms cancel. Large ones take Hankel's expansion
 * (9.2.5). That needs no tables and is accurate, but it is slower than a fitted polynomial. */
#include "devicelib/common/library.h"

#include <stdbool.h>

#pragma clang fp contract(off)

#define RARE static __attribute__((noinline))
#define PI 0x1.921fb54442d18p+1

enum { SERIES_LIMIT = 25 };

/* The sum of its two members, of which the second is far smaller. */
typedef struct {
    double high, low;
} twofold;

static twofold normalise(double high, double low)
{
    const double sum = high + low;
    return (twofold){sum, low - (sum - high)};
}

static twofold add(twofold a, twofold b)
{
    const double sum = a.high + b.high, part = sum - a.high;
    return normalise(sum, (a.high - (sum - part)) + (b.high - part) + (a.low + b.low));
}

static twofold multiply(twofold a, twofold b)
{
    const double product = a.high * b.high;
    return normalise(product, __builtin_elementwise_fma(a.high, b.high, -product) +
                                  ((a.high * b.low) + (a.low * b.high)));
}

static twofold exact(double x)
{
    return (twofold){x, 0};
}

static twofold divide(twofold a, twofold b)
{
    const double quotient = a.high / b.high;
    return normalise(quotient, add(a, multiply(b, exact(-quotient))).high / b.high);
}

/* log(x / 2) plus Euler's constant, by the series of atanh. */
static twofold shifted_logarithm(double x)
{
    const twofold log_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
    const twofold euler = {0x1.2788cfc6fb619p-1, -0x1.6cb90701fbfabp-58};
    int exponent = -1;
    for (; x < 0x1p-32; exponent -= 32)
        x *= 0x1p32;
    for (; x < 0.7; exponent--)
        x *= 2;
    for (; x > 1.4; exponent++)
        x /= 2;
    const twofold ratio = divide(exact(x - 1), add(exact(x), exact(1))),
                  square = multiply(ratio, ratio);
    twofold sum = exact(0);
    _Pragma("nounroll") for (int odd = 41; odd > 0; odd -= 2) sum =
        add(multiply(sum, square), divide(exact(2), exact(odd)));
    return add(add(multiply(sum, ratio), multiply(log_2, exact(exponent))), euler);
}

enum kind { J, Y, I };

/* For an order of 0 or 1, and a positive x. */
RARE double by_series(enum kind kind, int order, double x)
{
    const twofold two_over_pi = {0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55};
    const twofold factor = multiply(exact(x / 2), exact(kind == I ? x / 2 : -x / 2));
    twofold term = exact(order ? x / 2 : 1), sum = term;
    /* Y also weighs each term by the mean of two harmonic numbers. */
    twofold weight = exact(order / 2.0), weighted = multiply(term, weight);
    _Pragma("nounroll") for (int k = 1; k < 14 + (int)(2.5 * x); k++)
    {
        term = divide(multiply(term, factor), exact(k * (k + order)));
        sum = add(sum, term);
        if (kind != Y)
            continue;
        weight = add(weight, divide(exact(k + (order / 2.0)), exact(k * (k + order))));
        weighted = add(weighted, multiply(term, weight));
    }
    if (kind != Y)
        return sum.high;
    if (order && x < 0x1p-500)
        return -two_over_pi.high / x;
    sum = add(multiply(sum, shifted_logarithm(x)), (twofold){-weighted.high, -weighted.low});
    return multiply(order ? add(sum, divide(exact(-1), exact(x))) : sum, two_over_pi).high;
}

RARE double by_expansion(enum kind kind, int order, double x)
{
    enum { TERMS = 24 };
    const double sign = kind == I ? 1 : -1;
    double even = 1, odd = 1;
#define RATIO(k) (((4 * order) - ((2.0 * (k) - 1) * (2 * (k) - 1))) / (8 * (k)) / x)
    _Pragma("nounroll") for (int k = TERMS; k > 0; k -= 2)
    {
        even = 1 + (sign * even * RATIO(k) * RATIO(k - 1));
        odd = 1 + (sign * odd * RATIO(k + 1) * RATIO(k));
    }
    odd *= RATIO(1);
    if (kind == I) {
        const double root = __builtin_elementwise_exp(x / 2);
        return x > 1000 ? __builtin_inf()
                        : root * ((even - odd) / __builtin_elementwise_sqrt(2 * PI * x)) * root;
    }
    if (x == __builtin_inf())
        return 0;
    /* The root of 2 times the cosine and the sine of x less one or three eighths of a turn. */
    const double s = __builtin_elementwise_sin(x), c = __builtin_elementwise_cos(x);
    const double cosine = order ? s - c : s + c, sine = order ? -s - c : s - c;
    return (kind == J ? (even * cosine) - (odd * sine) : (even * sine) + (odd * cosine)) /
           (__builtin_elementwise_sqrt(PI) * __builtin_elementwise_sqrt(x));
}

static double of_low_order(enum kind kind, int order, double x)
{
    const double size = __builtin_fabs(x);
    if (kind == Y && x <= 0)
        return x < 0 ? __builtin_nan("") : -__builtin_inf();
    const double value =
        size < SERIES_LIMIT ? by_series(kind, order, size) : by_expansion(kind, order, size);
    return order && __builtin_signbit(x) ? -value : value;
}

/* The recurrence is stable upwards for Y, and for J while the order is below x. */
static double recur_upwards(enum kind kind, unsigned order, double x)
{
    double before = of_low_order(kind, 0, x), value = order ? of_low_order(kind, 1, x) : before;
    for (unsigned k = 1; k < order && !__builtin_isinf(value); k++) {
        const double next = (2.0 * k / x * value) - before;
        before = value;
        value = next;
    }
    return value;
}

/* Beyond that, the ratios of neighbouring orders are stable downwards. */
static double recur_downwards(unsigned order, double x)
{
    const unsigned known = (unsigned)x;
    double ratio = 0, product = 1;
    for (unsigned k = order + 30 + (unsigned)(8 * __builtin_elementwise_sqrt(x)); k > known; k--) {
        ratio = x / ((2.0 * k) - (x * ratio));
        product *= k <= order ? ratio : 1;
    }
    return product * recur_upwards(J, known, x);
}

RARE double of_any_order(enum kind kind, int order, double x)
{
    const unsigned n = order < 0 ? -(unsigned)order : (unsigned)order;
    const double size = __builtin_fabs(x);
    const double value = kind == Y           ? recur_upwards(Y, n, x)
                         : n > 1 && size < n ? recur_downwards(n, size)
                                             : recur_upwards(J, n, size);
    return n % 2 && (order < 0) != (kind == J && __builtin_signbit(x)) ? -value : value;
}

#define DEFINE(name, value, ...)                      \
    WC_DEFINE(double, name, ##__VA_ARGS__, double x)  \
    {                                                 \
        return value;                                 \
    }                                                 \
    WC_DEFINE(float, name##f, ##__VA_ARGS__, float x) \
    {                                                 \
        return (float)(value);                        \
    }
DEFINE(j0, of_low_order(J, 0, x))
DEFINE(j1, of_low_order(J, 1, x))
DEFINE(jn, of_any_order(J, order, x), int order)
DEFINE(y0, of_low_order(Y, 0, x))
DEFINE(y1, of_low_order(Y, 1, x))
DEFINE(yn, of_any_order(Y, order, x), int order)
/* CUDA's modified functions. */
DEFINE(warpc_bessel_i0_, of_low_order(I, 0, x))
DEFINE(warpc_bessel_i1_, of_low_order(I, 1, x))
