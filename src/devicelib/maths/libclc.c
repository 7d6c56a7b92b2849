/* The functions that come from libclc, LLVM's library for OpenCL C. */
#include "maths.h"

/* libclc's names are overloaded, and so mangled as in C++. */
#define UNARY(name)                                \
    __attribute__((overloadable)) real name(real); \
    real F(name)(real x)                           \
    {                                              \
        return name(x);                            \
    }
#define BINARY(name)                                     \
    __attribute__((overloadable)) real name(real, real); \
    real F(name)(real x, real y)                         \
    {                                                    \
        return name(x, y);                               \
    }

UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(cos) UNARY(cosh) UNARY(cospi)
UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp10) UNARY(exp2) UNARY(expm1) UNARY(lgamma) UNARY(log) UNARY(log10) UNARY(log1p) UNARY(log2)
UNARY(sin) UNARY(sinh) UNARY(sinpi) UNARY(tan) UNARY(tanh) UNARY(tgamma)
BINARY(atan2) BINARY(hypot) BINARY(pow)

void F(sincos)(real x, real *sine, real *cosine)
{
    *sine = sin(x);
    *cosine = cos(x);
}

real BY_PRECISION(wc_lgammaf_r, wc_lgamma_r)(real x, int *sign)
{
    real whole = F(floor)(x);
    bool negative = x == 0 ? signbit(x) : x < 0 && x != whole && F(floor)(whole / 2) != whole / 2;
    *sign = negative ? -1 : 1;
    return F(lgamma)(x);
}

real F(warpc_rsqrt)(real x)
{
    return 1 / sqrt(x);
}
