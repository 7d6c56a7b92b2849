/* Rounding in each of the four directions, for host and device. No device's mode is ever changed:
 * a result is rounded to nearest, and then moved by one place if it lies on the wrong side. */
#ifndef WARPC_CUDA_DEVICE_ROUNDING_H
#define WARPC_CUDA_DEVICE_ROUNDING_H

#include "../host_defines.h"

/* X(suffix, ...) for each direction. */
#define WARPC_EACH_ROUNDING_(X, ...) \
    X(rn, __VA_ARGS__) X(rz, __VA_ARGS__) X(rd, __VA_ARGS__) X(ru, __VA_ARGS__)

/* An error term is right only if it is computed as written. */
#ifdef __clang__
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
#endif

namespace __warpc
{

/* To nearest, towards zero, down and up. */
enum rounding { round_rn, round_rz, round_rd, round_ru };

WARPC_ANYWHERE_ bool rounds_outwards(rounding direction, bool is_negative)
{
    return direction == (is_negative ? round_rd : round_ru);
}

/* What to add to the bits of the nearest number. `error` has the sign of the exact result minus
 * that number, or is NaN if an operand was not finite. */
WARPC_ANYWHERE_ int correction(rounding direction, bool is_negative, double error)
{
    const double excess = is_negative ? -error : error;
    if (direction == round_rn)
        return 0;
    return rounds_outwards(direction, is_negative) ? excess > 0 : -(excess < 0);
}

WARPC_ANYWHERE_ float redirect(rounding direction, float nearest, double error)
{
    const unsigned bits = __builtin_bit_cast(unsigned, nearest);
    return __builtin_bit_cast(float, bits + correction(direction, bits >> 31, error));
}

WARPC_ANYWHERE_ double redirect(rounding direction, double nearest, double error)
{
    const unsigned long bits = __builtin_bit_cast(unsigned long, nearest);
    return __builtin_bit_cast(double, bits + correction(direction, bits >> 63, error));
}

WARPC_ANYWHERE_ float narrow(rounding direction, double x)
{
    return redirect(direction, (float)x, x - (float)x);
}

/* What rounding took from `sum`, which is a + b. If that overflowed, this has the other sign. */
WARPC_ANYWHERE_ double sum_error(double a, double b, double sum)
{
    return __builtin_fabs(a) < __builtin_fabs(b) ? a - (sum - b) : b - (sum - a);
}

/* a + b, rounded to odd. Rounding that again to fewer bits is as good as rounding the exact sum. */
WARPC_ANYWHERE_ double odd_sum(double a, double b)
{
    const double sum = a + b, error = sum_error(a, b, sum);
    const unsigned long cut = __builtin_bit_cast(unsigned long, redirect(round_rz, sum, error));
    return __builtin_bit_cast(double, cut | (error < 0 || error > 0));
}

/* An integer is the exact sum of these two. */
template <class Integer> WARPC_ANYWHERE_ double upper_part(Integer x)
{
    return (double)(x & ~(Integer)0xffff);
}

template <class Integer> WARPC_ANYWHERE_ double lower_part(Integer x)
{
    return (double)(x & 0xffff);
}

/* Exact, or rounded to odd. */
template <class Integer> WARPC_ANYWHERE_ double odd_double(Integer x)
{
    return sizeof x < sizeof(double) ? (double)x : odd_sum(upper_part(x), lower_part(x));
}

WARPC_ANYWHERE_ float to_whole(rounding direction, float x)
{
    return direction == round_rn   ? __builtin_rintf(x)
           : direction == round_rd ? __builtin_floorf(x)
           : direction == round_ru ? __builtin_ceilf(x)
                                   : x; /* the conversion truncates */
}

WARPC_ANYWHERE_ double to_whole(rounding direction, double x)
{
    return direction == round_rn   ? __builtin_rint(x)
           : direction == round_rd ? __builtin_floor(x)
           : direction == round_ru ? __builtin_ceil(x)
                                   : x;
}

/* Saturates. NaN gives 0, or only the top bit if either type has 64 bits, as on NVIDIA's GPUs. */
template <class Integer, class Real> WARPC_ANYWHERE_ Integer to_integer(rounding direction, Real x)
{
    constexpr unsigned long top_bit = 1UL << ((8 * sizeof(Integer)) - 1);
    constexpr Integer least = (Integer)-1 < 1 ? (Integer)top_bit : 0, most = (Integer)~least;
    constexpr Real beyond = (Real)top_bit * (least ? 1 : 2);
    if (x != x)
        return sizeof(Integer) == 8 || sizeof x == 8 ? (Integer)top_bit : 0;
    x = to_whole(direction, x);
    return x >= beyond ? most : x <= (Real)least ? least : (Integer)x;
}

} // namespace __warpc

#ifdef __clang__
#pragma float_control(pop)
#endif

#endif
