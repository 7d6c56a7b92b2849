/* A part of cuda_fp8.h: the classes of one format. Their conversions are explicit, and saturate. */

#define WARPC_MEMBER_ __host__ __device__ WARPC_INLINE_ explicit
#define WARPC_ONE_ WARPC_FP8_(__nv_fp8_)
#define WARPC_TWO_ WARPC_FP8_(__nv_fp8x2_)
#define WARPC_FOUR_ WARPC_FP8_(__nv_fp8x4_)

#define WARPC_FROM_(Class, Type, convert)                                              \
    WARPC_MEMBER_ Class(const Type x) : __x(convert(x, __NV_SATFINITE, WARPC_FORMAT_)) \
    {                                                                                  \
    }
#define WARPC_TO_(Type, ...)            \
    WARPC_MEMBER_ operator Type() const \
    {                                   \
        return __VA_ARGS__;             \
    }
#define WARPC_TO_INTEGER_(Integer) \
    WARPC_TO_(Integer, __warpc::to_integer<Integer>(__warpc::round_rz, operator float()))
#define WARPC_BOTH_WAYS_(Integer)                                    \
    WARPC_MEMBER_ WARPC_ONE_(const Integer x) : WARPC_ONE_((float)x) \
    {                                                                \
    }                                                                \
    WARPC_TO_INTEGER_(Integer)

struct WARPC_ONE_ {
    __nv_fp8_storage_t __x;

    WARPC_ONE_() = default;
    WARPC_FROM_(WARPC_ONE_, __half, __nv_cvt_halfraw_to_fp8)
    WARPC_FROM_(WARPC_ONE_, __nv_bfloat16, __nv_cvt_bfloat16raw_to_fp8)
    WARPC_FROM_(WARPC_ONE_, float, __nv_cvt_float_to_fp8)
    WARPC_FROM_(WARPC_ONE_, double, __nv_cvt_double_to_fp8)
    WARPC_TO_(__half, __nv_cvt_fp8_to_halfraw(__x, WARPC_FORMAT_))
    WARPC_TO_(float, __half2float(operator __half()))
    WARPC_TO_(double, operator float())
    WARPC_TO_(__nv_bfloat16, __float2bfloat16(operator float()))
    WARPC_TO_(bool, __x & 0x7f)
    WARPC_TO_INTEGER_(char)
    WARPC_TO_INTEGER_(signed char)
    WARPC_TO_INTEGER_(unsigned char)
    WARPC_BOTH_WAYS_(short)
    WARPC_BOTH_WAYS_(unsigned short)
    WARPC_BOTH_WAYS_(int)
    WARPC_BOTH_WAYS_(unsigned)
    WARPC_BOTH_WAYS_(long)
    WARPC_BOTH_WAYS_(unsigned long)
    WARPC_BOTH_WAYS_(long long)
    WARPC_BOTH_WAYS_(unsigned long long)
};

struct WARPC_TWO_ {
    __nv_fp8x2_storage_t __x;

    WARPC_TWO_() = default;
    WARPC_FROM_(WARPC_TWO_, __half2, __nv_cvt_halfraw2_to_fp8x2)
    WARPC_FROM_(WARPC_TWO_, __nv_bfloat162, __nv_cvt_bfloat16raw2_to_fp8x2)
    WARPC_FROM_(WARPC_TWO_, float2, __nv_cvt_float2_to_fp8x2)
    WARPC_FROM_(WARPC_TWO_, double2, __nv_cvt_double2_to_fp8x2)
    WARPC_TO_(__half2, __nv_cvt_fp8x2_to_halfraw2(__x, WARPC_FORMAT_))
    WARPC_TO_(float2, __half22float2(operator __half2()))
};

#define WARPC_FROM_PAIRS_(parameters, low, high)                          \
    WARPC_MEMBER_ WARPC_FOUR_ parameters                                  \
        : __x(WARPC_TWO_(low).__x | (unsigned)WARPC_TWO_(high).__x << 16) \
    {                                                                     \
    }
#define WARPC_ELEMENT_(i) \
    __half2float(__nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)(__x >> 8 * (i)), WARPC_FORMAT_))

struct WARPC_FOUR_ {
    __nv_fp8x4_storage_t __x;

    WARPC_FOUR_() = default;
    WARPC_FROM_PAIRS_((const __half2 low, const __half2 high), low, high)
    WARPC_FROM_PAIRS_((const __nv_bfloat162 low, const __nv_bfloat162 high), low, high)
    WARPC_FROM_PAIRS_((const float4 x), make_float2(x.x, x.y), make_float2(x.z, x.w))
    WARPC_FROM_PAIRS_((const double4 x), make_double2(x.x, x.y), make_double2(x.z, x.w))
    WARPC_TO_(float4, make_float4(WARPC_ELEMENT_(0), WARPC_ELEMENT_(1), WARPC_ELEMENT_(2),
                                  WARPC_ELEMENT_(3)))
};

#undef WARPC_ELEMENT_
#undef WARPC_FROM_PAIRS_
#undef WARPC_BOTH_WAYS_
#undef WARPC_TO_INTEGER_
#undef WARPC_TO_
#undef WARPC_FROM_
#undef WARPC_FOUR_
#undef WARPC_TWO_
#undef WARPC_ONE_
#undef WARPC_MEMBER_
#undef WARPC_FORMAT_
#undef WARPC_FP8_
