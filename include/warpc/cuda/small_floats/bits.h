/* Conversions of any 16-bit floating-point format, in integer arithmetic that every host has. */
#ifndef WARPC_CUDA_SMALL_FLOATS_BITS_H
#define WARPC_CUDA_SMALL_FLOATS_BITS_H

#include "../device/rounding.h"
#include "../device_functions.h"

namespace __warpc
{

WARPC_ANYWHERE_ unsigned short small_bits(rounding direction, int fraction_bits, double x)
{
    const unsigned long bits = __builtin_bit_cast(unsigned long, x), magnitude = bits << 1 >> 1;
    const int top = 0x7fff >> fraction_bits, biased = (int)(magnitude >> 52) - 1023 + (top / 2);
    const unsigned long infinity = top << fraction_bits, sign = bits >> 63 << 15;
    if (magnitude >> 52 == 0x7ff)
        return (unsigned short)(magnitude << 12 ? 0x7fff : sign | infinity);

    const int exponent = biased < 1 ? 1 : biased, excess = 52 - fraction_bits + exponent - biased;
    const int dropped = excess < 63 ? excess : 63;
    const unsigned long significand = (magnitude << 12 >> 12) | (magnitude ? 1UL << 52 : 0);
    const unsigned long kept = significand >> dropped, rest = significand << (64 - dropped);
    const bool is_nearest = direction == round_rn, goes_out = rounds_outwards(direction, sign);
    const bool carries = is_nearest ? (rest | (kept & 1)) > 1UL << 63 : goes_out && rest;
    const unsigned long rounded = ((exponent - 1UL) << fraction_bits) + kept + carries;
    const unsigned long most = infinity - !(is_nearest || goes_out);
    return (unsigned short)(sign | (rounded < most ? rounded : most));
}

/* To the nearest bfloat16. */
WARPC_ANYWHERE_ unsigned short upper_half(float x)
{
    const unsigned bits = __builtin_bit_cast(unsigned, x);
    return (unsigned short)(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

#ifdef __CUDA__
/* For a bfloat16 on the CPU, LLVM calls a helper that programs linked by gcc 12 would lack. */
WARPC_ON_DEVICE_ bool has_instructions(int fraction_bits)
{
    return fraction_bits == 10 || __warpc_target() == __warpc_nvidia_target;
}
#endif

WARPC_ANYWHERE_ float small_value(int fraction_bits, unsigned bits)
{
    const unsigned top = 0x7fff >> fraction_bits, biased = bits >> fraction_bits & top;
    const unsigned shifted = (bits & 0x7fff) << (23 - fraction_bits), sign = bits >> 15 << 31;
    if (biased == top)
        return __builtin_bit_cast(float, sign | shifted | 0x7f800000);
    const float rebias = __builtin_bit_cast(float, (254 - (top / 2)) << 23);
    return __builtin_bit_cast(float, sign | shifted) * rebias;
}

} // namespace __warpc

#endif
