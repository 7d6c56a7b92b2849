/* A part of format.h: arithmetic, comparisons and operators. A float has so many more bits that
 * rounding a sum, product or quotient to it first does not change the result. */

/* clang-format off */

#define WARPC_ON_ONE_(name, pair_name, ...)                                  \
    WARPC_FORMULA_(WARPC_SMALL_, name, (WARPC_SMALL_ x), __VA_ARGS__)        \
    WARPC_FORMULA_(WARPC_PAIR_, pair_name, (WARPC_PAIR_ v), WARPC_PAIR_(name(v.x), name(v.y)))
#define WARPC_ON_TWO_(name, pair_name, ...)                                            \
    WARPC_FORMULA_(WARPC_SMALL_, name, (WARPC_SMALL_ a, WARPC_SMALL_ b), __VA_ARGS__)  \
    WARPC_FORMULA_(WARPC_PAIR_, pair_name, (WARPC_PAIR_ a, WARPC_PAIR_ b),             \
                   WARPC_PAIR_(name(a.x, b.x), name(a.y, b.y)))

WARPC_FORMULA_(bool, __hisnan, (WARPC_SMALL_ x), __builtin_isnan(x.__value()))
WARPC_FORMULA_(int, __hisinf, (WARPC_SMALL_ x),
               !__builtin_isinf(x.__value()) ? 0 : x.__bits >> 15 ? -1 : 1)
WARPC_FORMULA_(WARPC_PAIR_, __hisnan2, (WARPC_PAIR_ v),
               WARPC_NAMED_(__floats2, 2_rn)(__hisnan(v.x), __hisnan(v.y)))
WARPC_ON_ONE_(__hneg, __hneg2, WARPC_SMALL_RAW_{(unsigned short)(x.__bits ^ 0x8000)})
WARPC_ON_ONE_(__habs, __habs2, WARPC_SMALL_RAW_{(unsigned short)(x.__bits & 0x7fff)})

namespace __warpc
{
/* Into [0, 1]. NaN gives 0. */
WARPC_FORMULA_(WARPC_SMALL_, saturate, (WARPC_SMALL_ x),
               x.__value() > 1 ? WARPC_SMALL_::__from_float(1)
               : x.__value() > 0 ? x : WARPC_SMALL_(WARPC_SMALL_RAW_{0}))
/* -0 comes before 0. */
WARPC_FORMULA_(int, rank_of, (WARPC_SMALL_ x), x.__bits >> 15 ? 0x7fff - x.__bits : x.__bits)
} // namespace __warpc

/* A GPU has one instruction for both halves of a pair. */
#ifdef __CUDA_ARCH__
#define WARPC_AS_VECTOR_(v) __builtin_bit_cast(WARPC_NATIVE_ __attribute__((ext_vector_type(2))), v)
#define WARPC_ON_BOTH_(name, operator) \
    __warpc::has_instructions(WARPC_FRACTION_BITS_) \
        ? __builtin_bit_cast(WARPC_PAIR_, WARPC_AS_VECTOR_(a) operator WARPC_AS_VECTOR_(b)) \
        : WARPC_PAIR_(name(a.x, b.x), name(a.y, b.y))
#else
#define WARPC_ON_BOTH_(name, operator) WARPC_PAIR_(name(a.x, b.x), name(a.y, b.y))
#endif

#define WARPC_ARITHMETIC_(name, operator)                                               \
    WARPC_FORMULA_(WARPC_SMALL_, name, (WARPC_SMALL_ a, WARPC_SMALL_ b),                \
                   WARPC_SMALL_::__from_float(a.__value() operator b.__value()))        \
    WARPC_FORMULA_(WARPC_PAIR_, name##2, (WARPC_PAIR_ a, WARPC_PAIR_ b),                \
                   WARPC_ON_BOTH_(name, operator))                                      \
    WARPC_FORMULA_(WARPC_SMALL_, name##_rn, (WARPC_SMALL_ a, WARPC_SMALL_ b), name(a, b))   \
    WARPC_FORMULA_(WARPC_PAIR_, name##2_rn, (WARPC_PAIR_ a, WARPC_PAIR_ b), name##2(a, b))  \
    WARPC_ON_TWO_(name##_sat, name##2_sat, __warpc::saturate(name(a, b)))
WARPC_ARITHMETIC_(__hadd, +)
WARPC_ARITHMETIC_(__hsub, -)
WARPC_ARITHMETIC_(__hmul, *)
WARPC_ON_TWO_(__hdiv, __h2div, WARPC_SMALL_::__from_float(a.__value() / b.__value()))
#undef WARPC_ARITHMETIC_
#undef WARPC_ON_BOTH_
#undef WARPC_AS_VECTOR_

#define WARPC_EXTREME_(name, operator)                                                      \
    WARPC_ON_TWO_(name, name##2,                                                            \
                  __hisnan(a) || (!__hisnan(b) && __warpc::rank_of(b) operator __warpc::rank_of(a)) \
                      ? b : a)                                                              \
    WARPC_ON_TWO_(name##_nan, name##2_nan, __hisnan(a) ? a : __hisnan(b) ? b : name(a, b))
WARPC_EXTREME_(__hmin, <)
WARPC_EXTREME_(__hmax, >)
#undef WARPC_EXTREME_

/* __heq gives a truth value, __heq2 a pair of 0 and 1, __heq2_mask a word of bits, and __hbeq2
 * says whether both halves hold. A name that ends in u also holds for NaN. */
#define WARPC_COMPARISON_(name, ...)                                                      \
    WARPC_FORMULA_(bool, __h##name, (WARPC_SMALL_ a, WARPC_SMALL_ b), __VA_ARGS__)        \
    WARPC_FORMULA_(WARPC_PAIR_, __h##name##2, (WARPC_PAIR_ a, WARPC_PAIR_ b),             \
                   WARPC_NAMED_(__floats2, 2_rn)(__h##name(a.x, b.x), __h##name(a.y, b.y))) \
    WARPC_FORMULA_(unsigned, __h##name##2_mask, (WARPC_PAIR_ a, WARPC_PAIR_ b),           \
                   (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0)) \
    WARPC_FORMULA_(bool, __hb##name##2, (WARPC_PAIR_ a, WARPC_PAIR_ b),                   \
                   __h##name(a.x, b.x) && __h##name(a.y, b.y))
WARPC_COMPARISON_(eq, a.__value() == b.__value())
WARPC_COMPARISON_(lt, a.__value() < b.__value())
WARPC_COMPARISON_(le, a.__value() <= b.__value())
WARPC_COMPARISON_(gt, __hlt(b, a))
WARPC_COMPARISON_(ge, __hle(b, a))
WARPC_COMPARISON_(ne, __hlt(a, b) || __hgt(a, b))
WARPC_COMPARISON_(equ, !__hne(a, b))
WARPC_COMPARISON_(ltu, !__hge(a, b))
WARPC_COMPARISON_(leu, !__hgt(a, b))
WARPC_COMPARISON_(gtu, !__hle(a, b))
WARPC_COMPARISON_(geu, !__hlt(a, b))
WARPC_COMPARISON_(neu, !__heq(a, b))
#undef WARPC_COMPARISON_

#define WARPC_BINARY_(Type, symbol, name)                                              \
    WARPC_FORMULA_(Type, operator symbol, (const Type &a, const Type &b), name(a, b))  \
    WARPC_FORMULA_(Type &, operator symbol##=, (Type &a, const Type &b), a = name(a, b))
#define WARPC_STEP_(Type, symbol, step)                     \
    WARPC_FORMULA_(Type &, operator symbol, (Type &a), step) \
    WARPC_ANYWHERE_ Type operator symbol(Type &a, int)      \
    {                                                       \
        const Type old = a;                                 \
        step;                                               \
        return old;                                         \
    }
#define WARPC_RELATION_(Type, symbol, name) \
    WARPC_FORMULA_(bool, operator symbol, (const Type &a, const Type &b), name(a, b))
#define WARPC_OPERATORS_(Type, two, both, divide, one)                \
    WARPC_BINARY_(Type, +, __hadd##two)                               \
    WARPC_BINARY_(Type, -, __hsub##two)                               \
    WARPC_BINARY_(Type, *, __hmul##two)                               \
    WARPC_BINARY_(Type, /, divide)                                    \
    WARPC_STEP_(Type, ++, a += (one))                                 \
    WARPC_STEP_(Type, --, a -= (one))                                 \
    WARPC_FORMULA_(Type, operator+, (const Type &a), a)               \
    WARPC_FORMULA_(Type, operator-, (const Type &a), __hneg##two(a))  \
    WARPC_RELATION_(Type, ==, __h##both##eq##two)                     \
    WARPC_RELATION_(Type, !=, __h##both##neu##two)                    \
    WARPC_RELATION_(Type, <, __h##both##lt##two)                      \
    WARPC_RELATION_(Type, <=, __h##both##le##two)                     \
    WARPC_RELATION_(Type, >, __h##both##gt##two)                      \
    WARPC_RELATION_(Type, >=, __h##both##ge##two)
#ifdef WARPC_WITH_OPERATORS_
WARPC_OPERATORS_(WARPC_SMALL_, , , __hdiv, WARPC_SMALL_::__from_float(1))
#endif
#ifdef WARPC_WITH_PAIR_OPERATORS_
WARPC_OPERATORS_(WARPC_PAIR_, 2, b, __h2div, WARPC_NAMED_(__float2, 2_rn)(1))
#endif
#undef WARPC_OPERATORS_
#undef WARPC_RELATION_
#undef WARPC_STEP_
#undef WARPC_BINARY_
#undef WARPC_ON_TWO_
#undef WARPC_ON_ONE_

/* clang-format on */
