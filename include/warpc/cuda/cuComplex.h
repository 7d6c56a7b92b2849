/* Complex numbers as pairs, for C and C++. */
#ifndef WARPC_CUDA_CUCOMPLEX_H
#define WARPC_CUDA_CUCOMPLEX_H

#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define WARPC_COMPLEX_(Complex, Real, f)                                                         \
    WARPC_ANYWHERE_ Complex make_##Complex(Real real_part, Real imaginary_part)                  \
    {                                                                                            \
        Complex z = {real_part, imaginary_part};                                                 \
        return z;                                                                                \
    }                                                                                            \
    WARPC_ANYWHERE_ Real cuCreal##f(Complex z)                                                   \
    {                                                                                            \
        return z.x;                                                                              \
    }                                                                                            \
    WARPC_ANYWHERE_ Real cuCimag##f(Complex z)                                                   \
    {                                                                                            \
        return z.y;                                                                              \
    }                                                                                            \
    WARPC_ANYWHERE_ Real cuCabs##f(Complex z)                                                    \
    {                                                                                            \
        return hypot##f(z.x, z.y);                                                               \
    }                                                                                            \
    WARPC_ANYWHERE_ Complex cuConj##f(Complex z)                                                 \
    {                                                                                            \
        return make_##Complex(z.x, -z.y);                                                        \
    }                                                                                            \
    WARPC_ANYWHERE_ Complex cuCadd##f(Complex a, Complex b)                                      \
    {                                                                                            \
        return make_##Complex(a.x + b.x, a.y + b.y);                                             \
    }                                                                                            \
    WARPC_ANYWHERE_ Complex cuCsub##f(Complex a, Complex b)                                      \
    {                                                                                            \
        return make_##Complex(a.x - b.x, a.y - b.y);                                             \
    }                                                                                            \
    WARPC_ANYWHERE_ Complex cuCmul##f(Complex a, Complex b)                                      \
    {                                                                                            \
        return make_##Complex((a.x * b.x) - (a.y * b.y), (a.x * b.y) + (a.y * b.x));             \
    }                                                                                            \
    WARPC_ANYWHERE_ Complex cuCfma##f(Complex a, Complex b, Complex c)                           \
    {                                                                                            \
        return make_##Complex((a.x * b.x) + c.x - (a.y * b.y), (a.x * b.y) + c.y + (a.y * b.x)); \
    }                                                                                            \
    /* Scaling keeps the divisor's square from overflowing. */                                   \
    WARPC_ANYWHERE_ Complex cuCdiv##f(Complex a, Complex b)                                      \
    {                                                                                            \
        const Real scale = fmax##f(fabs##f(b.x), fabs##f(b.y));                                  \
        const Complex unit = make_##Complex(b.x / scale, -b.y / scale);                          \
        const Complex product = cuCmul##f(make_##Complex(a.x / scale, a.y / scale), unit);       \
        const Real square = (unit.x * unit.x) + (unit.y * unit.y);                               \
        return make_##Complex(product.x / square, product.y / square);                           \
    }
WARPC_COMPLEX_(cuFloatComplex, float, f)
WARPC_COMPLEX_(cuDoubleComplex, double, )
#undef WARPC_COMPLEX_

WARPC_ANYWHERE_ cuComplex make_cuComplex(float real_part, float imaginary_part)
{
    return make_cuFloatComplex(real_part, imaginary_part);
}

WARPC_ANYWHERE_ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z)
{
    return make_cuDoubleComplex(z.x, z.y);
}

WARPC_ANYWHERE_ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z)
{
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
