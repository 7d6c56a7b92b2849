/* What clang calls for C's operators: complex products and quotients, which keep infinities as
 * C17 G.5.1 asks, and powers with an integer exponent. */
#include "maths.h"

typedef BY_PRECISION(float, double) _Complex complex_real;

/* An infinity becomes 1 and anything else 0, with the sign kept. */
static real direction(real x)
{
    return with_sign_of(isinf(x) ? 1 : 0, x);
}

/* Makes one part of a factor safe to multiply again after the product came out as NaN. */
static real tamed(real part, bool factor_is_infinite)
{
    return factor_is_infinite || isnan(part) ? direction(part) : part;
}

complex_real BY_PRECISION(wc___mulsc3, wc___muldc3)(real a, real b, real c, real d)
{
    real re = a * c - b * d;
    real im = a * d + b * c;
    if (!isnan(re) || !isnan(im))
        return __builtin_complex(re, im);

    bool left = isinf(a) || isinf(b);
    bool right = isinf(c) || isinf(d);
    bool overflowed = isinf(a * c) || isinf(b * d) || isinf(a * d) || isinf(b * c);
    if (!left && !right && !overflowed)
        return __builtin_complex(re, im);
    a = tamed(a, left);
    b = tamed(b, left);
    c = tamed(c, right);
    d = tamed(d, right);
    return __builtin_complex(REAL_INFINITY * (a * c - b * d), REAL_INFINITY * (a * d + b * c));
}

static complex_real divide_special(real a, real b, real c, real d)
{
    if (c == 0 && d == 0)
        return __builtin_complex(copysign(REAL_INFINITY, c) * a, copysign(REAL_INFINITY, c) * b);
    real size = REAL_NAN;
    if ((isinf(a) || isinf(b)) && isfinite(c) && isfinite(d)) {
        size = REAL_INFINITY;
        a = direction(a);
        b = direction(b);
    } else if ((isinf(c) || isinf(d)) && isfinite(a) && isfinite(b)) {
        size = 0;
        a /= 2;
        b /= 2;
        c = direction(c);
        d = direction(d);
    }
    return __builtin_complex(size * (a * c + b * d), size * (b * c - a * d));
}

/* Scales a number so that its larger part is near 1, and returns the exponent taken out. */
static int normalise(real *re, real *im)
{
    int exponent;
    F(frexp)(F(fmax)(fabs(*re), fabs(*im)), &exponent);
    *re = F(ldexp)(*re, -exponent);
    *im = F(ldexp)(*im, -exponent);
    return exponent;
}

static complex_real divide_in_range(real a, real b, real c, real d)
{
    real norm = c * c + d * d;
    return __builtin_complex((a * c + b * d) / norm, (b * c - a * d) / norm);
}

/* Whether the product of two such numbers is far from overflow and underflow. */
static bool is_moderate(real re, real im)
{
    real size = fabs(re) + fabs(im);
    return size > power_of_two(-EXPONENT_BIAS / 4) && size < power_of_two(EXPONENT_BIAS / 4);
}

complex_real BY_PRECISION(wc___divsc3, wc___divdc3)(real a, real b, real c, real d)
{
    if (!unlikely(!is_moderate(a, b) || !is_moderate(c, d)))
        return divide_in_range(a, b, c, d);
    if (!isfinite(a) || !isfinite(b) || !isfinite(c) || !isfinite(d) || (c == 0 && d == 0))
        return divide_special(a, b, c, d);
    int exponent = normalise(&a, &b) - normalise(&c, &d);
    complex_real z = divide_in_range(a, b, c, d);
    return __builtin_complex(F(ldexp)(__real__ z, exponent), F(ldexp)(__imag__ z, exponent));
}

real BY_PRECISION(wc___powisf2, wc___powidf2)(real x, int exponent)
{
    real power = 1;
    for (unsigned rest = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent; rest; rest /= 2) {
        if (rest & 1)
            power *= x;
        x *= x;
    }
    return exponent < 0 ? 1 / power : power;
}

#if !WC_DOUBLE
_Float16 _Complex wc___mulhc3(_Float16 a, _Float16 b, _Float16 c, _Float16 d)
{
    return (_Float16 _Complex)wc___mulsc3(a, b, c, d);
}

_Float16 _Complex wc___divhc3(_Float16 a, _Float16 b, _Float16 c, _Float16 d)
{
    return (_Float16 _Complex)wc___divsc3(a, b, c, d);
}
#endif
