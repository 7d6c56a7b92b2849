/* The maths functions that CUDA adds to C's: its approximations, for devices, and functions such as
 * rsqrt and erfinv, for the host too. Those are templates, so that they give way to a function of
 * the same name in the program or in a newer C library. */
#ifndef WARPC_CUDA_DEVICE_EXTRA_MATHS_H
#define WARPC_CUDA_DEVICE_EXTRA_MATHS_H

#include "../host_defines.h"

#include <math.h>
#include <type_traits>

/* Functions of the device library, under names that do not clash with the host's. */
#define WARPC_LIBRARY_(Real, name, label, ...) \
    extern "C" __device__ Real name(__VA_ARGS__) noexcept __asm__(#label);
WARPC_LIBRARY_(float, __warpc_fast_sinf, warpc_fast_sinf, float)
WARPC_LIBRARY_(float, __warpc_fast_cosf, warpc_fast_cosf, float)
WARPC_LIBRARY_(float, __warpc_fast_tanhf, warpc_fast_tanhf, float)
WARPC_LIBRARY_(float, __warpc_fast_expf, warpc_fast_expf, float)
WARPC_LIBRARY_(float, __warpc_fast_exp2f, warpc_fast_exp2f, float)
WARPC_LIBRARY_(float, __warpc_fast_logf, warpc_fast_logf, float)
WARPC_LIBRARY_(float, __warpc_fast_log2f, warpc_fast_log2f, float)
WARPC_LIBRARY_(float, __warpc_fast_powf, warpc_fast_powf, float, float)
WARPC_LIBRARY_(float, __warpc_fast_divf, warpc_fast_divf, float, float)
WARPC_LIBRARY_(float, __warpc_rsqrtf, warpc_rsqrtf, float)
WARPC_LIBRARY_(double, __warpc_rsqrt, warpc_rsqrt, double)
WARPC_LIBRARY_(float, __warpc_sinpif, sinpif, float)
WARPC_LIBRARY_(double, __warpc_sinpi, sinpi, double)
WARPC_LIBRARY_(float, __warpc_cospif, cospif, float)
WARPC_LIBRARY_(double, __warpc_cospi, cospi, double)
#undef WARPC_LIBRARY_

#define WARPC_APPROXIMATION_(name, parameters, value) \
    WARPC_ON_DEVICE_ float name parameters noexcept   \
    {                                                 \
        return value;                                 \
    }
WARPC_APPROXIMATION_(__fdividef, (float x, float y), __warpc_fast_divf(x, y))
WARPC_APPROXIMATION_(fdividef, (float x, float y), x / y)
WARPC_APPROXIMATION_(__sinf, (float x), __warpc_fast_sinf(x))
WARPC_APPROXIMATION_(__cosf, (float x), __warpc_fast_cosf(x))
WARPC_APPROXIMATION_(__tanf, (float x), __fdividef(__sinf(x), __cosf(x)))
WARPC_APPROXIMATION_(__tanhf, (float x), __warpc_fast_tanhf(x))
WARPC_APPROXIMATION_(__expf, (float x), __warpc_fast_expf(x))
WARPC_APPROXIMATION_(__exp10f, (float x), __warpc_fast_exp2f(x *(float)(M_LN10 / M_LN2)))
WARPC_APPROXIMATION_(__logf, (float x), __warpc_fast_logf(x))
WARPC_APPROXIMATION_(__log2f, (float x), __warpc_fast_log2f(x))
WARPC_APPROXIMATION_(__log10f, (float x), __warpc_fast_log2f(x) * (float)(M_LN2 / M_LN10))
WARPC_APPROXIMATION_(__powf, (float x, float y), __warpc_fast_powf(x, y))
#undef WARPC_APPROXIMATION_

WARPC_ON_DEVICE_ void __sincosf(float x, float *sine, float *cosine) noexcept
{
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

/* The host's twins of the library's functions. Each reduction of the argument is exact. */
#define WARPC_HOST_TWINS_(Real, f)                                                         \
    static inline Real __warpc_rsqrt##f(Real x)                                            \
    {                                                                                      \
        return 1 / __builtin_sqrt(x);                                                      \
    }                                                                                      \
    static inline Real __warpc_sinpi##f(Real x)                                            \
    {                                                                                      \
        double turn = __builtin_remainder(x, 2);                                           \
        turn = turn > 0.5 ? 1 - turn : turn < -0.5 ? -1 - turn : turn;                     \
        return turn == 0 ? __builtin_copysign(0, x) : __builtin_sinl(M_PIl * turn);        \
    }                                                                                      \
    static inline Real __warpc_cospi##f(Real x)                                            \
    {                                                                                      \
        return __builtin_sinl(M_PIl * (0.5L - __builtin_fabs(__builtin_remainder(x, 2)))); \
    }
WARPC_HOST_TWINS_(float, f)
WARPC_HOST_TWINS_(double, )
#undef WARPC_HOST_TWINS_

#define WARPC_EXTRA_ template <int = 0> static __host__ __device__ inline

namespace __warpc
{

/* exp(x^2) erfc(x), by its asymptotic series where erfc would underflow. */
WARPC_EXTRA_ double scaled_erfc(double x)
{
    if (x > 26) {
        double series = 1;
        for (int odd = 15; odd > 0; odd -= 2)
            series = 1 - (series * odd / (2 * x * x));
        return series * (M_2_SQRTPI / 2) / x;
    }
    const double square = __builtin_fma(x, x, 0), product = exp(square) * erfc(x);
    return __builtin_isinf(product) ? product
                                    : __builtin_fma(product, __builtin_fma(x, x, -square), product);
}

/* By Newton's method, for |y| up to a half. */
WARPC_EXTRA_ double central_erfinv(double y)
{
    double x = y / M_2_SQRTPI * (1 + (M_PI / 12 * y * y));
    for (int step = 0; step < 3 && y != 0; step++)
        x -= (erf(x) - y) * exp(x * x) / M_2_SQRTPI;
    return x;
}

/* By Newton's method on the logarithm, for y up to a half. */
WARPC_EXTRA_ double tail_erfcinv(double y)
{
    if (y == 0)
        return __builtin_inf();
    const double logarithm = log(y);
    double x = sqrt(-logarithm - (log(1 - (M_PI * logarithm)) / 2.5));
    for (int step = 0; step < 5; step++) {
        const double scaled = scaled_erfc(x);
        const double excess =
            x < 2 ? log1p((erfc(x) - y) / y) : log(scaled) - __builtin_fma(x, x, logarithm);
        x += excess * scaled / M_2_SQRTPI;
    }
    return x;
}

WARPC_EXTRA_ double inverse_erf(double y)
{
    return fabs(y) <= 0.5 ? central_erfinv(y) : copysign(tail_erfcinv(1 - fabs(y)), y);
}

WARPC_EXTRA_ double inverse_erfc(double y)
{
    return y > 0.5 && y < 1.5 ? central_erfinv(1 - y)
                              : copysign(tail_erfcinv(y < 1 ? y : 2 - y), 1 - y);
}

/* The lower tail would magnify the error of dividing by the root of 2, so that is made good. */
WARPC_EXTRA_ double normal_distribution(double x)
{
    const double root_error = -0x1.bdd3413b26456p-55, scaled = -x * M_SQRT1_2;
    const double lost = __builtin_fma(-x, M_SQRT1_2, -scaled) - (x * root_error);
    const double tail = erfc(scaled);
    return (scaled > 1 && tail > 0 ? tail - (tail * 2 * scaled * lost) : tail) / 2;
}

/* A vector's length or its reciprocal. The sum of squares is scaled, and kept in two parts. */
template <class Real>
static __host__ __device__ inline double vector_length(int count, const Real *parts, bool inverts)
{
#pragma clang fp contract(off) reassociate(off)
    double greatest = 0, sum = 0, lost = 0;
    for (int i = 0; i < count; i++)
        greatest = fmax(greatest, fabs((double)parts[i]));
    if (__builtin_isinf(greatest))
        return inverts ? 0 : greatest;
    const double scale = greatest > 0x1p400 ? 0x1p-600 : greatest < 0x1p-400 ? 0x1p600 : 1;
    for (int i = 0; i < count; i++) {
        const double part = parts[i] * scale, square = part * part, next = sum + square;
        lost +=
            __builtin_fma(part, part, -square) + (fmin(sum, square) - (next - fmax(sum, square)));
        sum = next;
    }
    if (sum == 0)
        return inverts ? __builtin_inf() : 0;
    const double root = sqrt(sum), inverse = 1 / root;
    const double shortfall = (__builtin_fma(-root, root, sum) + lost) * inverse / 2;
    if (!inverts)
        return (root + shortfall) / scale;
    const double error = __builtin_fma(-inverse, root, 1) - (shortfall * inverse);
    return __builtin_fma(inverse, error, inverse) * scale;
}

} // namespace __warpc

/* The double form, the float form, and the overload for float. */
#define WARPC_BOTH_PRECISIONS_(name, for_double, for_float)                              \
    WARPC_EXTRA_ double name(double x)                                                   \
    {                                                                                    \
        return for_double;                                                               \
    }                                                                                    \
    WARPC_EXTRA_ float name##f(float x)                                                  \
    {                                                                                    \
        return (float)(for_float);                                                       \
    }                                                                                    \
    template <class Real, class = typename std::enable_if<__is_same(Real, float)>::type> \
    static __host__ __device__ inline float name(Real x)                                 \
    {                                                                                    \
        return name##f(x);                                                               \
    }
WARPC_BOTH_PRECISIONS_(rsqrt, __warpc_rsqrt(x), __warpc_rsqrtf(x))
WARPC_BOTH_PRECISIONS_(sinpi, __warpc_sinpi(x), __warpc_sinpif(x))
WARPC_BOTH_PRECISIONS_(cospi, __warpc_cospi(x), __warpc_cospif(x))
WARPC_BOTH_PRECISIONS_(rcbrt, 1 / cbrt(x), 1 / cbrt((double)x))
WARPC_BOTH_PRECISIONS_(erfcx, __warpc::scaled_erfc(x), __warpc::scaled_erfc(x))
WARPC_BOTH_PRECISIONS_(erfinv, __warpc::inverse_erf(x), __warpc::inverse_erf(x))
WARPC_BOTH_PRECISIONS_(erfcinv, __warpc::inverse_erfc(x), __warpc::inverse_erfc(x))
WARPC_BOTH_PRECISIONS_(normcdf, __warpc::normal_distribution(x), erfc(-x *M_SQRT1_2) / 2)
WARPC_BOTH_PRECISIONS_(normcdfinv, 0 - (M_SQRT2 * __warpc::inverse_erfc(2 * x)),
                       0 - (M_SQRT2 * __warpc::inverse_erfc(2.0 * x)))
#undef WARPC_BOTH_PRECISIONS_

#define WARPC_LENGTH_(Real, name, inverts, parameters, ...)                               \
    WARPC_EXTRA_ Real name parameters                                                     \
    {                                                                                     \
        const Real parts[] = {__VA_ARGS__};                                               \
        return (Real)__warpc::vector_length(sizeof parts / sizeof(Real), parts, inverts); \
    }

#define WARPC_BY_PRECISION_(Real, f)                                                    \
    WARPC_LENGTH_(Real, rhypot##f, true, (Real x, Real y), x, y)                        \
    WARPC_LENGTH_(Real, norm3d##f, false, (Real x, Real y, Real z), x, y, z)            \
    WARPC_LENGTH_(Real, rnorm3d##f, true, (Real x, Real y, Real z), x, y, z)            \
    WARPC_LENGTH_(Real, norm4d##f, false, (Real x, Real y, Real z, Real w), x, y, z, w) \
    WARPC_LENGTH_(Real, rnorm4d##f, true, (Real x, Real y, Real z, Real w), x, y, z, w) \
    WARPC_EXTRA_ Real norm##f(int count, const Real *parts)                             \
    {                                                                                   \
        return (Real)__warpc::vector_length(count, parts, false);                       \
    }                                                                                   \
    WARPC_EXTRA_ Real rnorm##f(int count, const Real *parts)                            \
    {                                                                                   \
        return (Real)__warpc::vector_length(count, parts, true);                        \
    }                                                                                   \
    WARPC_EXTRA_ void sincospi##f(Real x, Real *sine, Real *cosine)                     \
    {                                                                                   \
        *sine = sinpi##f(x);                                                            \
        *cosine = cospi##f(x);                                                          \
    }
WARPC_BY_PRECISION_(float, f)
WARPC_BY_PRECISION_(double, )
#undef WARPC_BY_PRECISION_
#undef WARPC_LENGTH_

WARPC_EXTRA_ void sincos(float x, float *sine, float *cosine)
{
    sincosf(x, sine, cosine);
}

WARPC_EXTRA_ void sincospi(float x, float *sine, float *cosine)
{
    sincospif(x, sine, cosine);
}

template <class Real, class = typename std::enable_if<__is_same(Real, float)>::type>
static __host__ __device__ inline float exp10(Real x)
{
    return exp10f(x);
}

#undef WARPC_EXTRA_

#endif
