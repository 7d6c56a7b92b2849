/* The 8-bit floating-point formats e4m3 and e5m2, their pairs and fours, and their conversions. */
#ifndef WARPC_CUDA_FP8_H
#define WARPC_CUDA_FP8_H

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

namespace __warpc
{

/* To nearest. The code after the greatest number is NaN in e4m3, and infinity in e5m2. */
WARPC_ANYWHERE_ unsigned fp8_bits(float x, bool saturates, bool is_e5m2)
{
    const unsigned bits = __builtin_bit_cast(unsigned, x), magnitude = bits & 0x7fffffff;
    const int least = is_e5m2 ? 113 : 121, biased = magnitude >> 23,
              fraction_bits = is_e5m2 ? 2 : 3;
    const int exponent = biased < least ? least : biased,
              excess = 23 - fraction_bits + exponent - biased;
    const int dropped = excess < 31 ? excess : 31;
    const unsigned significand = (magnitude & 0x7fffff) | 0x800000;
    const unsigned kept = significand >> dropped, rest = significand << (32 - dropped);
    const unsigned code =
        ((exponent - least) << fraction_bits) + kept + ((rest | (kept & 1)) > 1U << 31);
    const unsigned most = (is_e5m2 ? 0x7b : 0x7e) + !saturates;
    return magnitude > 0x7f800000 ? 0x7f : bits >> 31 << 7 | (code < most ? code : most);
}

WARPC_ANYWHERE_ unsigned fp8_pair_bits(float low, float high, bool saturates, bool is_e5m2)
{
#ifdef __CUDA_ARCH__
    unsigned short bits;
#define WARPC_CONVERT_(format)                                                                  \
    __warpc_asm("cvt.rn.satfinite." format ".f32 %0, %1, %2;", ">=h", &bits, sizeof bits, "<f", \
                &high, sizeof high, "<f", &low, sizeof low)
    if (WARPC_HAS_SM_(89) && saturates) {
        is_e5m2 ? WARPC_CONVERT_("e5m2x2") : WARPC_CONVERT_("e4m3x2");
        return bits;
    }
#undef WARPC_CONVERT_
#endif
    return fp8_bits(low, saturates, is_e5m2) | fp8_bits(high, saturates, is_e5m2) << 8;
}

/* Rounded to odd, so that rounding it again is as good as rounding x. */
WARPC_ANYWHERE_ float odd_float(double x)
{
    const float cut = narrow(round_rz, x);
    return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, cut) | (cut < x || cut > x));
}

WARPC_ANYWHERE_ unsigned short fp8_as_half(unsigned bits, bool is_e5m2)
{
    const unsigned magnitude = bits & 0x7f, sign = (bits & 0x80) << 8;
    if (magnitude > (is_e5m2 ? 0x7cU : 0x7eU))
        return 0x7fff;
    if (is_e5m2)
        return (unsigned short)(sign | magnitude << 8);
    const unsigned shift = magnitude >= 4 ? 1 : magnitude >= 2 ? 2 : 3;
    if (magnitude < 8)
        return (unsigned short)(sign |
                                (magnitude ? ((magnitude << shift) + ((8 - shift) << 3)) << 7 : 0));
    return (unsigned short)(sign | (magnitude + (8 << 3)) << 7);
}

} // namespace __warpc

#define WARPC_TO_FP8_(name, One, Two, as_float)                                                \
    WARPC_ANYWHERE_ __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(                          \
        Two x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)                 \
    {                                                                                          \
        return (__nv_fp8x2_storage_t)__warpc::fp8_pair_bits(                                   \
            as_float(One{x.x}), as_float(One{x.y}), saturation, format);                       \
    }                                                                                          \
    WARPC_ANYWHERE_ __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                               \
        One x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)                 \
    {                                                                                          \
        return (__nv_fp8_storage_t)__warpc::fp8_pair_bits(as_float(x), 0, saturation, format); \
    }
WARPC_TO_FP8_(float, float, float2, )
WARPC_TO_FP8_(double, double, double2, __warpc::odd_float)
WARPC_TO_FP8_(halfraw, __half_raw, __half2_raw, __half2float)
WARPC_TO_FP8_(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __bfloat162float)
#undef WARPC_TO_FP8_

WARPC_ANYWHERE_ __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                   __nv_fp8_interpretation_t format)
{
    return __half_raw{__warpc::fp8_as_half(x, format)};
}

WARPC_ANYWHERE_ __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                       __nv_fp8_interpretation_t format)
{
    return __half2_raw{__warpc::fp8_as_half(x, format), __warpc::fp8_as_half(x >> 8, format)};
}

#define WARPC_FP8_(before) before##e4m3
#define WARPC_FORMAT_ __NV_E4M3
#include "small_floats/fp8_types.h"
#define WARPC_FP8_(before) before##e5m2
#define WARPC_FORMAT_ __NV_E5M2
#include "small_floats/fp8_types.h"

#endif

#endif
