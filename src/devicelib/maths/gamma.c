/* The gamma function, from libclc's lgamma near 1 and the recurrence. libclc's tgamma takes the
 * exponential of the whole logarithm, which multiplies the error by up to 700. */
#include "arithmetic.h"

static bool gamma_is_negative(real x)
{
    real whole = F(floor)(x);
    return x == 0 ? signbit(x) : x < 0 && x != whole && F(floor)(whole / 2) != whole / 2;
}

real BY_PRECISION(wc_lgammaf_r, wc_lgamma_r)(real x, int *sign)
{
    *sign = gamma_is_negative(x) ? -1 : 1;
    return F(lgamma)(x);
}

#if WC_DOUBLE
__attribute__((overloadable)) double lgamma(double);

/* scale * (r + first) * ... * (r + last), with only the sums rounded. */
static double rising_product(double scale, double r, int first, int last)
{
    struct pair product = {scale, 0};
    for (int k = first; k <= last; k++) {
        double lo = product.lo;
        product = exact_product(product.hi, r + k);
        product.lo = mad(lo, r + k, product.lo);
    }
    return product.hi + product.lo;
}

double wc_lgamma(double x)
{
    /* Down to here the recurrence is more accurate than libclc's reflection. */
    if (x < 0 && x > -24) {
        int steps = (int)-wc_floor(x);
        return lgamma(x + (steps + 1)) - wc_log(fabs(rising_product(1, x, 0, steps)));
    }
    return isinf(x) ? REAL_INFINITY : lgamma(x);
}

double wc_tgamma(double x)
{
    double n = wc_rint(x);
    if (x == 0)
        return 1 / x;
    if (isnan(x) || (x < 0 && x == n))
        return REAL_NAN;
    if (fabs(x) > 190)
        return x > 0 ? REAL_INFINITY : gamma_is_negative(x) ? -0.0 : 0;

    double r = x - n;
    double near_one = wc_exp(lgamma(1 + r));
    /* This keeps a long product finite. */
    double scale = fabs(x) > 100 ? 0x1p-256 : 1;
    double product = rising_product(scale, r, n > 0 ? 1 : (int)n, n > 0 ? (int)n - 1 : 0);
    return n > 0 ? near_one * product / scale : near_one / product * scale;
}
#else
/* libclc's own overflows for tiny negative arguments. */
float wc_lgammaf(float x)
{
    return (float)wc_lgamma(x);
}

float wc_tgammaf(float x)
{
    return (float)wc_tgamma(x);
}
#endif
