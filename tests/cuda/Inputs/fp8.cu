#include "cases.h"

#include <cuda_fp8.h>

/* CUDA does not say which NaN a conversion gives. */
ANYWHERE unsigned code(unsigned bits, __nv_fp8_interpretation_t format)
{
    return (bits & 0x7f) > (format == __NV_E5M2 ? 0x7c : 0x7e) ? 0x7f : bits & 0xff;
}

ANYWHERE unsigned codes(unsigned bits, __nv_fp8_interpretation_t format)
{
    return code(bits, format) | code(bits >> 8, format) << 8 | code(bits >> 16, format) << 16 |
           code(bits >> 24, format) << 24;
}

/* clang-format off */
#define CASES(X) \
    X(code(One(f).__x, format)) X(code(One(x).__x, format)) X(code(One(a.x).__x, format)) \
    X(code(One(b.x).__x, format)) X(code(One(i).__x, format)) X(code(One(ul).__x, format)) \
    X(code(One((double)(float)one * (1.0625 + 0x1p-40 * (j % 2))).__x, format)) \
    X(code(__nv_cvt_float_to_fp8(f, __NV_NOSAT, format), format)) \
    X(code(__nv_cvt_double_to_fp8(x, __NV_NOSAT, format), format)) \
    X(codes(__nv_cvt_halfraw2_to_fp8x2(a, __NV_NOSAT, format), format)) \
    X(codes(Two(make_float2(f, g)).__x, format)) X(codes(Two(make_double2(x, y)).__x, format)) \
    X(codes(Four(make_float4(f, g, h, 1)).__x, format)) X(codes(Four(b, b).__x, format)) \
    X((__half)one) X((__nv_bfloat16)one) X((float)one) X((double)one) X((bool)one) \
    X((unsigned char)one) X((signed char)one) X((short)one) X((int)one) X((unsigned)one) \
    X((long long)one) X((unsigned long long)one) \
    X((__half2)pun<Two>(u)) X((float2)pun<Two>(u)) X(((float4)pun<Four>(u)).w)
/* clang-format on */
#define FORMAT(name, constant)                                                     \
    GROUP(name, CASES, typedef __nv_fp8_##name One; typedef __nv_fp8x2_##name Two; \
          typedef __nv_fp8x4_##name Four; const auto format = constant;            \
          const One one = pun<One>(id);                                            \
          const __half2 a = pun<__half2>(o.halves[0] | o.halves[1] << 16);         \
          const __nv_bfloat162 b = pun<__nv_bfloat162>(o.bfloats[0] | o.bfloats[1] << 16))
FORMAT(e4m3, __NV_E4M3)
FORMAT(e5m2, __NV_E5M2)

int main(int argc, char **argv)
{
    start(argc, argv);
    RUN(e4m3, 64);
    RUN(e5m2, 64);
}
