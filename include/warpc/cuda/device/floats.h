/* The intrinsics that convert, reinterpret or compute with a given direction of rounding. Each is
 * correctly rounded, and none is fused with its neighbours. */
#ifndef WARPC_CUDA_DEVICE_FLOATS_H
#define WARPC_CUDA_DEVICE_FLOATS_H

#include "rounding.h"

#pragma float_control(precise, on, push)
#pragma clang fp contract(off)

namespace __warpc
{

/* Only when rounding down is x - x negative, so that direction works on the negated operands. */

WARPC_ON_DEVICE_ float rounded_fma(rounding direction, float a, float b, float c)
{
    if (direction == round_rn)
        return __builtin_fmaf(a, b, c);
    const double product = (double)a * b;
    return narrow(direction, direction == round_rd ? -odd_sum(-product, -c) : odd_sum(product, c));
}

WARPC_ON_DEVICE_ float rounded_add(rounding direction, float a, float b)
{
    const float sum = direction == round_rd ? -(-a - b) : a + b;
    const bool a_is_less = __builtin_fabsf(a) < __builtin_fabsf(b);
    return redirect(direction, sum, a_is_less ? a - (sum - b) : b - (sum - a));
}

WARPC_ON_DEVICE_ float rounded_mul(rounding direction, float a, float b)
{
    return direction == round_rn ? a * b : narrow(direction, (double)a * b);
}

/* The quotient or root of floats is never so near a float that a double cannot tell. */

WARPC_ON_DEVICE_ float rounded_div(rounding direction, float a, float b)
{
    return direction == round_rn ? a / b : narrow(direction, (double)a / b);
}

WARPC_ON_DEVICE_ float rounded_sqrt(rounding direction, float x)
{
    return direction == round_rn ? __builtin_sqrtf(x) : narrow(direction, __builtin_sqrt(x));
}

WARPC_ON_DEVICE_ double rounded_add(rounding direction, double a, double b)
{
    const double sum = direction == round_rd ? -(-a - b) : a + b;
    return redirect(direction, sum, sum_error(a, b, sum));
}

/* The other errors of doubles are found on operands scaled to near 1, where nothing underflows. */

WARPC_ON_DEVICE_ double rounded_mul(rounding direction, double a, double b)
{
    int a_exponent, b_exponent;
    const double x = __builtin_frexp(a, &a_exponent), y = __builtin_frexp(b, &b_exponent);
    const double product = a * b, scaled = __builtin_ldexp(product, -a_exponent - b_exponent);
    return redirect(direction, product, __builtin_fma(x, y, -scaled));
}

WARPC_ON_DEVICE_ double rounded_div(rounding direction, double a, double b)
{
    int a_exponent, b_exponent;
    const double x = __builtin_frexp(a, &a_exponent), y = __builtin_frexp(b, &b_exponent);
    const double quotient = a / b, scaled = __builtin_ldexp(quotient, b_exponent - a_exponent);
    const double residue = __builtin_fma(-scaled, y, x);
    return redirect(direction, quotient, y < 0 ? -residue : residue);
}

WARPC_ON_DEVICE_ double rounded_sqrt(rounding direction, double x)
{
    const double root = __builtin_sqrt(x), scale = x < 1 ? 0x1p100 : 1;
    return redirect(direction, root, __builtin_fma(-root * scale, root * scale, x * scale * scale));
}

/* Has the sign of the exact sum. The terms become ones whose bits do not overlap (Shewchuk's
 * expansion), and then the greatest that is not zero outweighs the rest. */
WARPC_ON_DEVICE_ double leading_term(double (&terms)[4])
{
#pragma unroll
    for (int next = 1; next < 4; next++)
#pragma unroll
        for (int i = 0; i < next; i++) {
            const double sum = terms[next] + terms[i];
            terms[i] = sum_error(terms[next], terms[i], sum);
            terms[next] = sum;
        }
    return terms[3] != 0   ? terms[3]
           : terms[2] != 0 ? terms[2]
           : terms[1] != 0 ? terms[1]
                           : terms[0];
}

WARPC_ON_DEVICE_ double rounded_fma(rounding direction, double a, double b, double c)
{
    const double sum = direction == round_rd ? -__builtin_fma(-a, b, -c) : __builtin_fma(a, b, c);
    if (direction == round_rn || a == 0 || b == 0 || !__builtin_isfinite(a) ||
        !__builtin_isfinite(b) || !__builtin_isfinite(c))
        return sum;
    if (__builtin_isinf(sum))
        return redirect(direction, sum, -sum);

    /* Of a term that is far less than the other, only the sign matters. */
    enum { negligible = -200 };
    int a_exponent, b_exponent, c_exponent;
    double x = __builtin_frexp(a, &a_exponent), z = __builtin_frexp(c, &c_exponent);
    const double y = __builtin_frexp(b, &b_exponent);
    const int ab_exponent = a_exponent + b_exponent;
    const int exponent = c != 0 && c_exponent > ab_exponent ? c_exponent : ab_exponent;
    x = __builtin_ldexp(x, __builtin_elementwise_max(ab_exponent - exponent, (int)negligible));
    z = __builtin_ldexp(z, __builtin_elementwise_max(c_exponent - exponent, (int)negligible));
    double terms[] = {__builtin_fma(x, y, -(x * y)), x * y, z, -__builtin_ldexp(sum, -exponent)};
    return redirect(direction, sum, leading_term(terms));
}

} // namespace __warpc

#define WARPC_ARITHMETIC_(r, Real, letter, fma)                      \
    WARPC_ON_DEVICE_ Real __##letter##add_##r(Real a, Real b)        \
    {                                                                \
        return __warpc::rounded_add(__warpc::round_##r, a, b);       \
    }                                                                \
    WARPC_ON_DEVICE_ Real __##letter##sub_##r(Real a, Real b)        \
    {                                                                \
        return __warpc::rounded_add(__warpc::round_##r, a, -b);      \
    }                                                                \
    WARPC_ON_DEVICE_ Real __##letter##mul_##r(Real a, Real b)        \
    {                                                                \
        return __warpc::rounded_mul(__warpc::round_##r, a, b);       \
    }                                                                \
    WARPC_ON_DEVICE_ Real __##letter##div_##r(Real a, Real b)        \
    {                                                                \
        return __warpc::rounded_div(__warpc::round_##r, a, b);       \
    }                                                                \
    WARPC_ON_DEVICE_ Real __##letter##rcp_##r(Real x)                \
    {                                                                \
        return __warpc::rounded_div(__warpc::round_##r, (Real)1, x); \
    }                                                                \
    WARPC_ON_DEVICE_ Real __##letter##sqrt_##r(Real x)               \
    {                                                                \
        return __warpc::rounded_sqrt(__warpc::round_##r, x);         \
    }                                                                \
    WARPC_ON_DEVICE_ Real __##fma##_##r(Real a, Real b, Real c)      \
    {                                                                \
        return __warpc::rounded_fma(__warpc::round_##r, a, b, c);    \
    }
WARPC_EACH_ROUNDING_(WARPC_ARITHMETIC_, float, f, fmaf)
WARPC_EACH_ROUNDING_(WARPC_ARITHMETIC_, double, d, fma)
#undef WARPC_ARITHMETIC_

#define WARPC_ON_FLOATS_(r, ...)                                      \
    WARPC_ON_DEVICE_ float __fmaf_ieee_##r(float a, float b, float c) \
    {                                                                 \
        return __fmaf_##r(a, b, c);                                   \
    }                                                                 \
    WARPC_ON_DEVICE_ float __double2float_##r(double x)               \
    {                                                                 \
        return __warpc::narrow(__warpc::round_##r, x);                \
    }
WARPC_EACH_ROUNDING_(WARPC_ON_FLOATS_, )
#undef WARPC_ON_FLOATS_

/* Rounding twice happens to harm no float here. */
WARPC_ON_DEVICE_ float __frsqrt_rn(float x)
{
    return (float)(1 / __builtin_sqrt(x));
}

#define WARPC_CONVERSIONS_(r, name, Integer)                                \
    WARPC_ON_DEVICE_ Integer __float2##name##_##r(float x)                  \
    {                                                                       \
        return __warpc::to_integer<Integer>(__warpc::round_##r, x);         \
    }                                                                       \
    WARPC_ON_DEVICE_ Integer __double2##name##_##r(double x)                \
    {                                                                       \
        return __warpc::to_integer<Integer>(__warpc::round_##r, x);         \
    }                                                                       \
    WARPC_ON_DEVICE_ float __##name##2float_##r(Integer x)                  \
    {                                                                       \
        if (__warpc::round_##r == __warpc::round_rn)                        \
            return (float)x;                                                \
        return __warpc::narrow(__warpc::round_##r, __warpc::odd_double(x)); \
    }                                                                       \
    WARPC_ON_DEVICE_ double __##name##2double_##r(Integer x)                \
    {                                                                       \
        if (__warpc::round_##r == __warpc::round_rn || !x)                  \
            return (double)x;                                               \
        return __dadd_##r(__warpc::upper_part(x), __warpc::lower_part(x));  \
    }
WARPC_EACH_ROUNDING_(WARPC_CONVERSIONS_, int, int)
WARPC_EACH_ROUNDING_(WARPC_CONVERSIONS_, uint, unsigned)
WARPC_EACH_ROUNDING_(WARPC_CONVERSIONS_, ll, long long)
WARPC_EACH_ROUNDING_(WARPC_CONVERSIONS_, ull, unsigned long long)
#undef WARPC_CONVERSIONS_

#define WARPC_REINTERPRET_(name, From, To) \
    WARPC_ON_DEVICE_ To name(From x)       \
    {                                      \
        return __builtin_bit_cast(To, x);  \
    }
WARPC_REINTERPRET_(__float_as_int, float, int)
WARPC_REINTERPRET_(__float_as_uint, float, unsigned)
WARPC_REINTERPRET_(__int_as_float, int, float)
WARPC_REINTERPRET_(__uint_as_float, unsigned, float)
WARPC_REINTERPRET_(__double_as_longlong, double, long long)
WARPC_REINTERPRET_(__longlong_as_double, long long, double)
#undef WARPC_REINTERPRET_

WARPC_ON_DEVICE_ int __double2hiint(double x)
{
    return (int)(__double_as_longlong(x) >> 32);
}

WARPC_ON_DEVICE_ int __double2loint(double x)
{
    return (int)__double_as_longlong(x);
}

WARPC_ON_DEVICE_ double __hiloint2double(int high, int low)
{
    return __builtin_bit_cast(double, (unsigned long)high << 32 | (unsigned)low);
}

/* NaN gives 0. */
WARPC_ON_DEVICE_ float __saturatef(float x)
{
    return x >= 1 ? 1 : x > 0 ? x : 0;
}

#pragma float_control(pop)

#endif
