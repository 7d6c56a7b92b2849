/* <complex.h> in terms of the real functions, with the special values of C17 G.6. The inverse
 * functions use the formulas of Kahan's "Branch Cuts for Complex Elementary Functions". */
#include "maths.h"

typedef BY_PRECISION(float, double) _Complex complex_real;

/* Below this, exp is finite. */
#define EXP_LIMIT BY_PRECISION(88, 709)
/* Above this, 1 is lost beside the number's square. */
#define LARGE (1 / REAL_EPSILON)

static complex_real make(real re, real im)
{
    return __builtin_complex(re, im);
}

static complex_real times_i(complex_real z)
{
    return make(-__imag__ z, __real__ z);
}

static complex_real over_i(complex_real z)
{
    return make(__imag__ z, -__real__ z);
}

static real larger_part(complex_real z)
{
    return F(fmax)(fabs(__real__ z), fabs(__imag__ z));
}

real F(creal)(complex_real z)
{
    return __real__ z;
}

real F(cimag)(complex_real z)
{
    return __imag__ z;
}

real F(cabs)(complex_real z)
{
    return F(hypot)(__real__ z, __imag__ z);
}

real F(carg)(complex_real z)
{
    return F(atan2)(__imag__ z, __real__ z);
}

complex_real F(conj)(complex_real z)
{
    return make(__real__ z, -__imag__ z);
}

complex_real F(cproj)(complex_real z)
{
    return isinf(larger_part(z)) ? make(REAL_INFINITY, copysign(0, __imag__ z)) : z;
}

/* Exponentials */

/* cos y + i sin y */
static complex_real unit(real y)
{
    real sine, cosine;
    F(sincos)(y, &sine, &cosine);
    return make(cosine, sine);
}

/* The product, in which an exact zero wins over infinity and NaN. */
static real product(real x, real y)
{
    bool is_zero = x == 0 || y == 0;
    return is_zero ? with_sign_of(0, x) * with_sign_of(1, y) : x * y;
}

/* z * e^x * factor for x >= EXP_LIMIT, which a tiny part of z may bring back into range. */
static complex_real times_huge_exp(complex_real z, real x, real factor)
{
    real step = F(exp)(EXP_LIMIT);
    bool twice = x > 2 * EXP_LIMIT;
    real second = twice ? step : 1;
    real rest = F(exp)(x - (twice ? 2 * EXP_LIMIT : EXP_LIMIT));
    return make(product(__real__ z * step * factor * second, rest),
                product(__imag__ z * step * factor * second, rest));
}

complex_real F(cexp)(complex_real z)
{
    real x = __real__ z, y = __imag__ z;
    if (unlikely(isinf(x) && !isfinite(y)))
        return x > 0 ? make(x, REAL_NAN) : make(0, with_sign_of(0, y));
    complex_real u = unit(y);
    if (unlikely(x > EXP_LIMIT))
        return times_huge_exp(u, x, 1);
    real size = F(exp)(x);
    return make(size * __real__ u, y == 0 ? y : size * __imag__ u);
}

/* cosh x * cos y + i sinh x * sin y, or with sinh and cosh exchanged. */
static complex_real hyperbolic(complex_real z, bool is_sinh)
{
    real x = __real__ z, y = __imag__ z;
    if (unlikely(isinf(x) && !isfinite(y)))
        return make(REAL_INFINITY, REAL_NAN);
    complex_real u = unit(y);
    if (unlikely(fabs(x) > EXP_LIMIT)) {
        real sign = with_sign_of(1, x);
        u = make(__real__ u * (is_sinh ? sign : 1), __imag__ u * (is_sinh ? 1 : sign));
        return times_huge_exp(u, fabs(x), 0.5f);
    }
    real sinh = F(sinh)(x), cosh = F(cosh)(x);
    return make(product(is_sinh ? sinh : cosh, __real__ u),
                product(is_sinh ? cosh : sinh, __imag__ u));
}

complex_real F(csinh)(complex_real z)
{
    return hyperbolic(z, true);
}

complex_real F(ccosh)(complex_real z)
{
    return hyperbolic(z, false);
}

complex_real F(ctanh)(complex_real z)
{
    real x = __real__ z, y = __imag__ z;
    if (unlikely(isinf(x) && !isfinite(y)))
        return make(with_sign_of(1, x), with_sign_of(0, y));
    complex_real u = unit(y);
    real sine_cosine = __real__ u * __imag__ u;
    if (fabs(x) > BY_PRECISION(10, 20) && isfinite(y))
        return make(with_sign_of(1, x), 4 * sine_cosine * F(exp)(-2 * fabs(x)));
    real sinh = F(sinh)(x);
    real denominator = sinh * sinh + __real__ u * __real__ u;
    return make(x == 0 ? x : sinh * F(cosh)(x) / denominator,
                y == 0 ? y : sine_cosine / denominator);
}

complex_real F(csin)(complex_real z)
{
    return over_i(F(csinh)(times_i(z)));
}

complex_real F(ccos)(complex_real z)
{
    return F(ccosh)(times_i(z));
}

complex_real F(ctan)(complex_real z)
{
    return over_i(F(ctanh)(times_i(z)));
}

/* Logarithms, powers and roots */

/* x^2 + y^2 - 1 for x >= y near the unit circle, with the roundings of the squares put back. */
static real norm_minus_one(real x, real y)
{
    real xx = x * x, yy = y * y;
    real sum = xx + yy;
    real lost = (yy - (sum - xx)) + (fma(x, x, -xx) + fma(y, y, -yy));
    return x == 1 ? yy : (sum - 1) + lost;
}

static real log_of_size(complex_real z)
{
    real large = larger_part(z);
    if (large > 0.5f && large < 1.5f && !isnan(__real__ z + __imag__ z))
        return F(log1p)(norm_minus_one(large, F(fmin)(fabs(__real__ z), fabs(__imag__ z)))) / 2;
    int exponent = large < REAL_MIN ? FRACTION_WIDTH : large > REAL_MAX / 2 ? -1 : 0;
    return F(log)(F(cabs)(z * power_of_two(exponent))) - (real)exponent * (real)LN_2;
}

complex_real F(clog)(complex_real z)
{
    return make(log_of_size(z), F(carg)(z));
}

complex_real F(cpow)(complex_real z, complex_real power)
{
    if (power == 0)
        return 1;
    complex_real log = F(clog)(z);
    return F(cexp)(BY_PRECISION(wc___mulsc3, wc___muldc3)(__real__ power, __imag__ power,
                                                          __real__ log, __imag__ log));
}

complex_real F(csqrt)(complex_real z)
{
    real x = __real__ z, y = __imag__ z, large = larger_part(z);
    if (unlikely(isinf(y)))
        return make(REAL_INFINITY, y);
    if (unlikely(x == 0 && y == 0))
        return make(0, y);
    int exponent = large < 4 * REAL_MIN ? FRACTION_WIDTH : large > REAL_MAX / 4 ? -1 : 0;
    complex_real scaled = z * power_of_two(2 * exponent);
    real root = sqrt((fabs(__real__ scaled) + F(cabs)(scaled)) / 2) * power_of_two(-exponent);
    real other = fabs(y) / (2 * root);
    return x >= 0 ? make(root, with_sign_of(other, y)) : make(other, with_sign_of(root, y));
}

/* Inverse functions */

/* The imaginary part of asin z, and the tangent of its real part as x / *adjacent. */
static real arcsine_parts(complex_real z, real *adjacent)
{
    real x = __real__ z, y = __imag__ z;
    if (unlikely(!(larger_part(z) < LARGE) || isnan(x + y))) {
        *adjacent = x == 0 ? 1 : fabs(y);
        return with_sign_of(log_of_size(z) + (real)LN_2, y);
    }
    complex_real a = F(csqrt)(make(1 - x, -y)), b = F(csqrt)(make(1 + x, y));
    *adjacent = __real__ a * __real__ b - __imag__ a * __imag__ b;
    return F(asinh)(__real__ a * __imag__ b - __imag__ a * __real__ b);
}

complex_real F(casin)(complex_real z)
{
    real adjacent;
    real im = arcsine_parts(z, &adjacent);
    return make(F(atan2)(__real__ z, adjacent), im);
}

complex_real F(cacos)(complex_real z)
{
    real adjacent;
    real im = arcsine_parts(z, &adjacent);
    return make(F(atan2)(adjacent, __real__ z), -im);
}

complex_real F(casinh)(complex_real z)
{
    return times_i(F(casin)(over_i(z)));
}

complex_real F(cacosh)(complex_real z)
{
    complex_real w = F(cacos)(z);
    return make(fabs(__imag__ w), with_sign_of(__real__ w, __imag__ z));
}

complex_real F(catanh)(complex_real z)
{
    real x = fabs(__real__ z), y = fabs(__imag__ z);
    real re, im;
    if (unlikely(larger_part(z) > LARGE)) {
        real half_size = F(hypot)(x / 2, y / 2);
        re = isinf(half_size) ? 0 : x / 4 / half_size / half_size;
        im = isnan(x + y) && !isinf(y) ? REAL_NAN : (real)(PI / 2);
    } else if (unlikely(x == 1 && y < REAL_EPSILON)) {
        re = ((real)LN_2 - F(log)(y)) / 2;
        im = y == 0 ? y : (real)(PI / 4) + y / 4;
    } else {
        re = x == 0 ? x : F(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
        im = F(atan2)(2 * y, (1 - x) * (1 + x) - y * y) / 2;
    }
    return make(with_sign_of(re, __real__ z), with_sign_of(im, __imag__ z));
}

complex_real F(catan)(complex_real z)
{
    return over_i(F(catanh)(times_i(z)));
}
