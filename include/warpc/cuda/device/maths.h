/* <math.h> for kernels. These definitions come before the host's headers, so that <cmath> brings
 * them into std too. Its overloads for float and for integers are constexpr, which lets kernels
 * call them as they are, and the few that are not have twins here. */
#ifndef WARPC_CUDA_DEVICE_MATHS_H
#define WARPC_CUDA_DEVICE_MATHS_H

#include "../host_defines.h"

#define WARPC_BUILTIN_(result, name, parameters, ...) \
    WARPC_ON_DEVICE_ result name parameters noexcept  \
    {                                                 \
        return __builtin_##name(__VA_ARGS__);         \
    }
#define WARPC_UNARY_(name, Real) WARPC_BUILTIN_(Real, name, (Real x), x)
#define WARPC_BINARY_(name, Real) WARPC_BUILTIN_(Real, name, (Real x, Real y), x, y)

#define WARPC_MATHS_(Real, f)                                                        \
    WARPC_UNARY_(acos##f, Real)                                                      \
    WARPC_UNARY_(acosh##f, Real)                                                     \
    WARPC_UNARY_(asin##f, Real)                                                      \
    WARPC_UNARY_(asinh##f, Real)                                                     \
    WARPC_UNARY_(atan##f, Real)                                                      \
    WARPC_UNARY_(atanh##f, Real)                                                     \
    WARPC_UNARY_(cbrt##f, Real)                                                      \
    WARPC_UNARY_(ceil##f, Real)                                                      \
    WARPC_UNARY_(cos##f, Real)                                                       \
    WARPC_UNARY_(cosh##f, Real)                                                      \
    WARPC_UNARY_(erf##f, Real)                                                       \
    WARPC_UNARY_(erfc##f, Real)                                                      \
    WARPC_UNARY_(exp##f, Real)                                                       \
    WARPC_UNARY_(exp10##f, Real)                                                     \
    WARPC_UNARY_(exp2##f, Real)                                                      \
    WARPC_UNARY_(expm1##f, Real)                                                     \
    WARPC_UNARY_(fabs##f, Real)                                                      \
    WARPC_UNARY_(floor##f, Real)                                                     \
    WARPC_UNARY_(lgamma##f, Real)                                                    \
    WARPC_UNARY_(log##f, Real)                                                       \
    WARPC_UNARY_(log10##f, Real)                                                     \
    WARPC_UNARY_(log1p##f, Real)                                                     \
    WARPC_UNARY_(log2##f, Real)                                                      \
    WARPC_UNARY_(logb##f, Real)                                                      \
    WARPC_UNARY_(nearbyint##f, Real)                                                 \
    WARPC_UNARY_(rint##f, Real)                                                      \
    WARPC_UNARY_(round##f, Real)                                                     \
    WARPC_UNARY_(sin##f, Real)                                                       \
    WARPC_UNARY_(sinh##f, Real)                                                      \
    WARPC_UNARY_(sqrt##f, Real)                                                      \
    WARPC_UNARY_(tan##f, Real)                                                       \
    WARPC_UNARY_(tanh##f, Real)                                                      \
    WARPC_UNARY_(tgamma##f, Real)                                                    \
    WARPC_UNARY_(trunc##f, Real)                                                     \
    WARPC_BINARY_(atan2##f, Real)                                                    \
    WARPC_BINARY_(copysign##f, Real)                                                 \
    WARPC_BINARY_(fdim##f, Real)                                                     \
    WARPC_BINARY_(fmax##f, Real)                                                     \
    WARPC_BINARY_(fmin##f, Real)                                                     \
    WARPC_BINARY_(fmod##f, Real)                                                     \
    WARPC_BINARY_(hypot##f, Real)                                                    \
    WARPC_BINARY_(nextafter##f, Real)                                                \
    WARPC_BINARY_(pow##f, Real)                                                      \
    WARPC_BINARY_(remainder##f, Real)                                                \
    WARPC_BUILTIN_(Real, fma##f, (Real x, Real y, Real z), x, y, z)                  \
    WARPC_BUILTIN_(Real, frexp##f, (Real x, int *exponent), x, exponent)             \
    WARPC_BUILTIN_(int, ilogb##f, (Real x), x)                                       \
    WARPC_BUILTIN_(Real, ldexp##f, (Real x, int exponent), x, exponent)              \
    WARPC_BUILTIN_(long long, llrint##f, (Real x), x)                                \
    WARPC_BUILTIN_(long long, llround##f, (Real x), x)                               \
    WARPC_BUILTIN_(long, lrint##f, (Real x), x)                                      \
    WARPC_BUILTIN_(long, lround##f, (Real x), x)                                     \
    WARPC_BUILTIN_(Real, modf##f, (Real x, Real * whole), x, whole)                  \
    WARPC_BUILTIN_(Real, nan##f, (const char *), "")                                 \
    WARPC_BUILTIN_(Real, remquo##f, (Real x, Real y, int *quotient), x, y, quotient) \
    WARPC_BUILTIN_(Real, scalbln##f, (Real x, long exponent), x, exponent)           \
    WARPC_BUILTIN_(Real, scalbn##f, (Real x, int exponent), x, exponent)             \
    extern "C" __device__ int __finite##f(Real x) noexcept;                          \
    extern "C" __device__ int __isinf##f(Real x) noexcept;                           \
    extern "C" __device__ int __isnan##f(Real x) noexcept;                           \
    extern "C" __device__ int __signbit##f(Real x) noexcept;                         \
    extern "C" __device__ void sincos##f(Real x, Real *sine, Real *cosine) noexcept;

WARPC_MATHS_(float, f)
WARPC_MATHS_(double, )
WARPC_UNARY_(abs, int)
WARPC_UNARY_(labs, long)
WARPC_UNARY_(llabs, long long)

#undef WARPC_MATHS_
#undef WARPC_BINARY_
#undef WARPC_UNARY_
#undef WARPC_BUILTIN_

namespace std
{

WARPC_ON_DEVICE_ long abs(long x)
{
    return __builtin_labs(x);
}

WARPC_ON_DEVICE_ long long abs(long long x)
{
    return __builtin_llabs(x);
}

WARPC_ON_DEVICE_ float frexp(float x, int *exponent)
{
    return __builtin_frexpf(x, exponent);
}

WARPC_ON_DEVICE_ float modf(float x, float *whole)
{
    return __builtin_modff(x, whole);
}

WARPC_ON_DEVICE_ float remquo(float x, float y, int *quotient)
{
    return __builtin_remquof(x, y, quotient);
}

} // namespace std

#endif
