/* The functions that come from NVIDIA's libdevice, which the compiler links where it is installed.
 * With them a kernel gets the code that nvcc would give it. */
#include "maths.h"

#define IMPORT(name, vendor_name, parameters, arguments)     \
    __typeof__(name) nv_##name __asm__("__nv_" vendor_name); \
    real name parameters                                     \
    {                                                        \
        return nv_##name arguments;                          \
    }
#define EXPAND_AND_IMPORT(...) IMPORT(__VA_ARGS__)
#define SUFFIX BY_PRECISION("f", "")
#define UNARY(name) EXPAND_AND_IMPORT(F(name), #name SUFFIX, (real x), (x))
#define BINARY(name) EXPAND_AND_IMPORT(F(name), #name SUFFIX, (real x, real y), (x, y))

/* clang-format off */
UNARY(acos)  UNARY(acosh) UNARY(asin)   UNARY(asinh) UNARY(atan)  UNARY(atanh) UNARY(cbrt)
UNARY(cos)   UNARY(cosh)  UNARY(cospi)  UNARY(erf)   UNARY(erfc)  UNARY(exp)   UNARY(exp10)
UNARY(exp2)  UNARY(expm1) UNARY(lgamma) UNARY(log)   UNARY(log10) UNARY(log1p) UNARY(log2)
UNARY(sin)   UNARY(sinh)  UNARY(sinpi)  UNARY(tan)   UNARY(tanh)  UNARY(tgamma)
BINARY(atan2) BINARY(fmod) BINARY(hypot) BINARY(pow) BINARY(remainder)
EXPAND_AND_IMPORT(F(warpc_rsqrt), "rsqrt" SUFFIX, (real x), (x))

void nv_sincos(real x, real *sine, real *cosine) __asm__("__nv_sincos" SUFFIX);
/* clang-format on */

void F(sincos)(real x, real *sine, real *cosine)
{
    nv_sincos(x, sine, cosine);
}
