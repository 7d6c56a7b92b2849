/* The polynomials, lowest power first: minimax fits of the relative error, found with fit.sollya,
 * which has each one's interval. With s = x^2, and P for the polynomial:
 *
 *   exp                    e^x = 1 + x + x^2 P(x)
 *   exp2                   2^x = 1 + x P(x)
 *   log in float           log(1 + x) = x + x^2 P(x)
 *   log in double          atanh x = x + x^3 P(s)
 *   precise_log in float   atanh x = x + x^3 P(s)
 *   precise_log in double  atanh x = x + x^3 / 3 + x^5 P(s)
 *   sin, atan, sinh, tanh  f(x) = x + x^3 P(s)
 *   cos                    cos x = 1 - s / 2 + s^2 P(s)
 *   erf                    erf x = x + x P(s)
 *   erf_tail in float      erf x = 1 - 2^P(x)
 *   erfc                   (1 + 2x) e^s erfc x = 1 + P((x - c) / (x + c)); c = 2, or 4 in double */
#ifndef WC_DEVICELIB_MATHS_COEFFICIENTS_H
#define WC_DEVICELIB_MATHS_COEFFICIENTS_H

#include "maths.h"

#if WC_DOUBLE
static const real exp_terms[] = {
    0x1.000000000000ap-1,  0x1.55555555554fep-3,  0x1.55555555506acp-5,  0x1.1111111126b2ep-7,
    0x1.6c16c1847c94ap-10, 0x1.a01a012ffa32bp-13, 0x1.a019994c1311ep-16, 0x1.71df18b9a1062p-19,
    0x1.28ae10fca39b6p-22, 0x1.ad937209d2824p-26};
static const real exp2_terms[] = {
    0x1.62e42fefa39efp-1,  0x1.ebfbdff82c5a6p-3,  0x1.c6b08d704a12cp-5,  0x1.3b2ab6fb9fda6p-7,
    0x1.5d87fe789e96fp-10, 0x1.4309130f6cbdbp-13, 0x1.ffcbfc6685f06p-17, 0x1.62bfc6596be12p-20,
    0x1.b52522bc15f8fp-24, 0x1.e61d43321746dp-28, 0x1.e973179a994acp-32};
static const real log_terms[] = {0x1.5555555555592p-2, 0x1.999999997ff56p-3, 0x1.24924941dc8fdp-3,
                                 0x1.c71c5218af5e7p-4, 0x1.74663bfea7482p-4, 0x1.39a200e7a86f9p-4,
                                 0x1.2f02cbb55398fp-4};
static const real precise_log_terms[] = {
    0x1.9999999999b2fp-3, 0x1.2492492457f38p-3, 0x1.c71c722d3e691p-4, 0x1.745ce9f07ac0ap-4,
    0x1.3b1ee9c77b5f4p-4, 0x1.0f801c198b6b3p-4, 0x1.0e40eb725bf09p-4};
static const real sin_terms[] = {-0x1.5555555555547p-3,  0x1.111111110f5bcp-7,
                                 -0x1.a01a019bbbf77p-13, 0x1.71de352e8224p-19,
                                 -0x1.ae5e2d63d4374p-26, 0x1.5d829aaa316d4p-33};
static const real cos_terms[] = {0x1.555555555554ap-5,  -0x1.6c16c16c14decp-10,
                                 0x1.a01a019c58e9bp-16, -0x1.27e4f7ca1299ap-22,
                                 0x1.1ee9c0b37d065p-29, -0x1.8f9855d12e93ep-37};
static const real atan_terms[] = {
    -0x1.5555555555526p-2, 0x1.99999999955b4p-3,  -0x1.249249237f57dp-3,  0x1.c71c717fcf76dp-4,
    -0x1.745d11ae74c7ap-4, 0x1.3b13669a2a047p-4,  -0x1.110e5126fd02dp-4,  0x1.e1bba66c1a4b8p-5,
    -0x1.ae5e72c0e6984p-5, 0x1.82dad79d1736p-5,   -0x1.59a3ff2ac6667p-5,  0x1.2c2e5ccfd4e26p-5,
    -0x1.e9fa0da6643e9p-6, 0x1.683cc98472e13p-6,  -0x1.c78fcd542af16p-7,  0x1.d7b927bbdceedp-8,
    -0x1.7a399ad4364a2p-9, 0x1.b3facbcd7bb8ap-11, -0x1.3f364d4b9695cp-13, 0x1.bbed9f7b04237p-17};
static const real sinh_terms[] = {
    0x1.5555555555556p-3,  0x1.111111111104p-7,   0x1.a01a01a0318d8p-13, 0x1.71de3a40565e2p-19,
    0x1.ae646b4d5f193p-26, 0x1.6118df717748dp-33, 0x1.b52ebddfaa8a9p-41};
static const real tanh_terms[] = {
    -0x1.555555555554ap-2,  0x1.111111111046cp-3,  -0x1.ba1ba1b97e48fp-5,  0x1.664f4863ed5fap-6,
    -0x1.226e31ccb6e85p-7,  0x1.d6d3487b2da92p-9,  -0x1.7d9c7b3ecf34bp-10, 0x1.35196cbc46657p-11,
    -0x1.f25434d311d25p-13, 0x1.87f08da0bff5dp-14, -0x1.1a065b9613599p-15, 0x1.3e92ef27b7ec1p-17,
    -0x1.8ef15ab61f447p-20};
static const real erf_terms[] = {
    0x1.06eba8214db68p-3, -0x1.812746b0379b2p-2,  0x1.ce2f21a0408d1p-4,  -0x1.b82ce311ee09bp-6,
    0x1.565bccf7e2856p-8, -0x1.c02db0149d904p-11, 0x1.f9a2b75531772p-14, -0x1.f4ca204c771c4p-17,
    0x1.b97e44280cf9p-20, -0x1.5bfe7638444bbp-23, 0x1.d6e3ddfeb0021p-27, -0x1.ab15c51d25669p-31};
static const real erfc_terms[] = {
    0x1.dd2c8b74febf6p-3,   -0x1.1df1ad154a29bp-3,  0x1.f7f5df66fda61p-7,   0x1.16ecefcfa5f73p-4,
    -0x1.9ddb23c3e9b34p-4,  0x1.7fee004df8179p-4,   -0x1.0fb06dfe44df7p-4,  0x1.3079edf9d9e34p-5,
    -0x1.09623883ae61ep-6,  0x1.49c67196105fap-8,   -0x1.8d4a9d734a2abp-11, -0x1.a1de8374e83aep-13,
    0x1.3be0acc3d7cd7p-13,  -0x1.996a420e18426p-16, -0x1.78a2cb61ddeaap-17, 0x1.7fb59a8225ebfp-18,
    0x1.433d9efd66732p-22,  -0x1.c0568df21b351p-21, 0x1.0e9eedf49ac08p-24,  0x1.efca1b1f0d527p-24,
    -0x1.0cce6826cc516p-27, -0x1.d85aee7d63b12p-27, -0x1.f84775b55caafp-30};
#else
static const real exp_terms[] = {0x1.fffffap-2f, 0x1.555492p-3f, 0x1.555a26p-5f, 0x1.123988p-7f,
                                 0x1.694cd2p-10f};
static const real exp2_terms[] = {0x1.62e43p-1f, 0x1.ebfbd8p-3f,  0x1.c6af76p-5f,
                                  0x1.3b30ap-7f, 0x1.5f0b82p-10f, 0x1.3fa206p-13f};
static const real log_terms[] = {-0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004bp-2f,  0x1.98d2aap-3f,
                                 -0x1.535a14p-3f, 0x1.31837ep-3f, -0x1.251642p-3f, 0x1.65f522p-4f};
static const real precise_log_terms[] = {0x1.555554p-2f, 0x1.999bd4p-3f, 0x1.23f1ap-3f,
                                         0x1.ec1e42p-4f};
static const real sin_terms[] = {-0x1.555544p-3f, 0x1.1106d4p-7f, -0x1.992352p-13f};
static const real cos_terms[] = {0x1.55554ap-5f, -0x1.6c0c1cp-10f, 0x1.99e244p-16f};
static const real atan_terms[] = {-0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230abp-3f,  0x1.b4dfdcp-4f,
                                  -0x1.3553f4p-4f, 0x1.61f756p-5f, -0x1.0c23fep-6f, 0x1.7ec1c4p-9f};
static const real sinh_terms[] = {0x1.555598p-3f, 0x1.10f768p-7f, 0x1.ab3fdp-13f};
static const real tanh_terms[] = {-0x1.555532p-2f, 0x1.110704p-3f, -0x1.b838ap-5f, 0x1.5211c4p-6f,
                                  -0x1.758facp-8f};
static const real erf_terms[] = {0x1.06eba8p-3f, -0x1.81273ep-2f,  0x1.ce2cf2p-4f, -0x1.b7f88cp-6f,
                                 0x1.540172p-8f, -0x1.a3d812p-11f, 0x1.4917a4p-14f};
static const real erf_tail_terms[] = {-0x1.36f73cp-11f, -0x1.a04b6cp0f,  -0x1.d6bb38p-1f,
                                      -0x1.357948p-3f,  0x1.12f564p-5f,  -0x1.54d68p-8f,
                                      0x1.02096ap-11f,  -0x1.636106p-16f};
static const real erfc_terms[] = {
    0x1.1ba03ap-2f,  -0x1.7bf614p-4f, -0x1.54087p-3f,  0x1.4ffc2ep-3f,   -0x1.bc05ecp-5f,
    -0x1.081122p-7f, 0x1.1aa284p-7f,  0x1.573f0ap-10f, -0x1.40da6ep-10f, -0x1.9f211cp-12f};
#endif

#endif
