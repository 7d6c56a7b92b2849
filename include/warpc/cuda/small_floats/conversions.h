/* A part of format.h: the functions that convert, reinterpret, pack and unpack. The comments give
 * the names for __half. */

/* clang-format off */

/* __float2half_rn, __int2half_rn, __half2int_rn and so on. */
#define WARPC_FROM_FLOAT_(r, ...)                                       \
    WARPC_FORMULA_(WARPC_SMALL_, WARPC_NAMED_(__float2, _##r), (float x), \
                   WARPC_SMALL_::__from_float(x, __warpc::round_##r))
#define WARPC_WITH_INTEGER_(r, name, Integer)                                  \
    WARPC_FORMULA_(WARPC_SMALL_, WARPC_NAMED_(__##name##2, _##r), (Integer x), \
                   WARPC_SMALL_::__from_integer(x, __warpc::round_##r))        \
    WARPC_FORMULA_(Integer, WARPC_NAMED_(__, 2##name##_##r), (WARPC_SMALL_ x), \
                   __warpc::to_integer<Integer>(__warpc::round_##r, x.__value()))
WARPC_EACH_ROUNDING_(WARPC_FROM_FLOAT_, )
WARPC_EACH_ROUNDING_(WARPC_WITH_INTEGER_, short, short)
WARPC_EACH_ROUNDING_(WARPC_WITH_INTEGER_, ushort, unsigned short)
WARPC_EACH_ROUNDING_(WARPC_WITH_INTEGER_, int, int)
WARPC_EACH_ROUNDING_(WARPC_WITH_INTEGER_, uint, unsigned)
WARPC_EACH_ROUNDING_(WARPC_WITH_INTEGER_, ll, long long)
WARPC_EACH_ROUNDING_(WARPC_WITH_INTEGER_, ull, unsigned long long)
#undef WARPC_WITH_INTEGER_
#undef WARPC_FROM_FLOAT_

/* __half2char_rz, __half2uchar_rz, __float2half, __double2half, __half2float */
WARPC_FORMULA_(signed char, WARPC_NAMED_(__, 2char_rz), (WARPC_SMALL_ x),
               __warpc::to_integer<signed char>(__warpc::round_rz, x.__value()))
WARPC_FORMULA_(unsigned char, WARPC_NAMED_(__, 2uchar_rz), (WARPC_SMALL_ x),
               __warpc::to_integer<unsigned char>(__warpc::round_rz, x.__value()))
WARPC_FORMULA_(WARPC_SMALL_, WARPC_NAMED_(__float2, ), (float x), WARPC_SMALL_::__from_float(x))
WARPC_FORMULA_(WARPC_SMALL_, WARPC_NAMED_(__double2, ), (double x),
               WARPC_SMALL_::__from_double(x, __warpc::round_rn))
WARPC_FORMULA_(float, WARPC_NAMED_(__, 2float), (WARPC_SMALL_ x), x.__value())

/* __half_as_short, __half_as_ushort, __short_as_half, __ushort_as_half */
WARPC_FORMULA_(short, WARPC_NAMED_(__, _as_short), (WARPC_SMALL_ x), (short)x.__bits)
WARPC_FORMULA_(unsigned short, WARPC_NAMED_(__, _as_ushort), (WARPC_SMALL_ x), x.__bits)
WARPC_FORMULA_(WARPC_SMALL_, WARPC_NAMED_(__short_as_, ), (short bits),
               WARPC_SMALL_RAW_{(unsigned short)bits})
WARPC_FORMULA_(WARPC_SMALL_, WARPC_NAMED_(__ushort_as_, ), (unsigned short bits),
               WARPC_SMALL_RAW_{bits})

/* __floats2half2_rn, __float2half2_rn, __float22half2_rn, __half22float2 */
WARPC_FORMULA_(WARPC_PAIR_, WARPC_NAMED_(__floats2, 2_rn), (float low, float high),
               WARPC_PAIR_(WARPC_SMALL_::__from_float(low), WARPC_SMALL_::__from_float(high)))
WARPC_FORMULA_(WARPC_PAIR_, WARPC_NAMED_(__float2, 2_rn), (float x),
               WARPC_NAMED_(__floats2, 2_rn)(x, x))
WARPC_FORMULA_(WARPC_PAIR_, WARPC_NAMED_(__float22, 2_rn), (float2 v),
               WARPC_NAMED_(__floats2, 2_rn)(v.x, v.y))
WARPC_FORMULA_(float2, WARPC_NAMED_(__, 22float2), (WARPC_PAIR_ v),
               float2{v.x.__value(), v.y.__value()})

/* make_half2, __halves2half2, __half2half2 */
WARPC_FORMULA_(WARPC_PAIR_, WARPC_NAMED_(make_, 2), (WARPC_SMALL_ low, WARPC_SMALL_ high),
               WARPC_PAIR_(low, high))
WARPC_FORMULA_(WARPC_PAIR_, WARPC_NAMED_(__halves2, 2), (WARPC_SMALL_ low, WARPC_SMALL_ high),
               WARPC_PAIR_(low, high))
#if WARPC_FRACTION_BITS_ == 10
WARPC_FORMULA_(WARPC_PAIR_, __half2half2, (WARPC_SMALL_ x), WARPC_PAIR_(x, x))
#else
WARPC_FORMULA_(WARPC_PAIR_, __bfloat162bfloat162, (WARPC_SMALL_ x), WARPC_PAIR_(x, x))
#endif

/* __low2float, __low2half, __low2half2, __lows2half2, and the same for the high half. */
#define WARPC_ONE_SIDE_(side, member)                                                           \
    WARPC_FORMULA_(float, __##side##2float, (WARPC_PAIR_ v), v.member.__value())                \
    WARPC_FORMULA_(WARPC_SMALL_, WARPC_NAMED_(__##side##2, ), (WARPC_PAIR_ v), v.member)        \
    WARPC_FORMULA_(WARPC_PAIR_, WARPC_NAMED_(__##side##2, 2), (WARPC_PAIR_ v),                  \
                   WARPC_PAIR_(v.member, v.member))                                             \
    WARPC_FORMULA_(WARPC_PAIR_, WARPC_NAMED_(__##side##s2, 2), (WARPC_PAIR_ a, WARPC_PAIR_ b),  \
                   WARPC_PAIR_(a.member, b.member))
WARPC_ONE_SIDE_(low, x)
WARPC_ONE_SIDE_(high, y)
#undef WARPC_ONE_SIDE_
WARPC_FORMULA_(WARPC_PAIR_, __lowhigh2highlow, (WARPC_PAIR_ v), WARPC_PAIR_(v.y, v.x))

/* clang-format on */
