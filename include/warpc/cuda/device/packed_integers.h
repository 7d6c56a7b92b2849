/* The intrinsics that work on each byte or each half of a word, and those for dynamic programming.
 */
#ifndef WARPC_CUDA_DEVICE_PACKED_INTEGERS_H
#define WARPC_CUDA_DEVICE_PACKED_INTEGERS_H

#include "../host_defines.h"

namespace __warpc
{

/* Element i of a word, as a number. */
WARPC_ANYWHERE_ int element(unsigned word, int i, int bits, bool is_signed)
{
    word <<= 32 - (bits * (i + 1));
    return is_signed ? (int)word >> (32 - bits) : (int)(word >> (32 - bits));
}

WARPC_ANYWHERE_ int saturate(int x, int bits, bool is_signed)
{
    const int least = is_signed ? -(1 << (bits - 1)) : 0, most = least + (1 << bits) - 1;
    return x < least ? least : x > most ? most : x;
}

} // namespace __warpc

/* `value` makes an element of the result from the elements a and b. */
#define WARPC_BY_ELEMENT_(name, count, signedness, value)               \
    WARPC_ANYWHERE_ unsigned name(unsigned first, unsigned second)      \
    {                                                                   \
        const int bits = 32 / (count);                                  \
        const bool is_signed = signedness;                              \
        unsigned word = 0;                                              \
        for (int i = 0; i < (count); i++) {                             \
            const int a = __warpc::element(first, i, bits, is_signed);  \
            const int b = __warpc::element(second, i, bits, is_signed); \
            word |= ((value) & ((1U << bits) - 1)) << bits * i;         \
        }                                                               \
        return word;                                                    \
    }

#define WARPC_COMPARISON_(name, count, signedness, operator)                   \
    WARPC_BY_ELEMENT_(__vcmp##name##count, count, signedness, -(a operator b)) \
    WARPC_BY_ELEMENT_(__vset##name##count, count, signedness, a operator b)

#define WARPC_BY_SIGN_(sign, count, signedness)                                             \
    WARPC_BY_ELEMENT_(__vadd##sign##s##count, count, signedness,                            \
                      __warpc::saturate(a + b, bits, is_signed))                            \
    WARPC_BY_ELEMENT_(__vsub##sign##s##count, count, signedness,                            \
                      __warpc::saturate(a - b, bits, is_signed))                            \
    WARPC_BY_ELEMENT_(__vabsdiff##sign##count, count, signedness, a < b ? b - a : a - b)    \
    WARPC_BY_ELEMENT_(__vavg##sign##count, count, signedness, (a + b + (a + b >= 0)) >> 1)  \
    WARPC_BY_ELEMENT_(__vmin##sign##count, count, signedness, a < b ? a : b)                \
    WARPC_BY_ELEMENT_(__vmax##sign##count, count, signedness, a < b ? b : a)                \
    WARPC_COMPARISON_(lt##sign, count, signedness, <)                                       \
    WARPC_COMPARISON_(le##sign, count, signedness, <=)                                      \
    WARPC_COMPARISON_(gt##sign, count, signedness, >)                                       \
    WARPC_COMPARISON_(ge##sign, count, signedness, >=)                                      \
    WARPC_ANYWHERE_ unsigned __vsad##sign##count(unsigned a, unsigned b)                    \
    {                                                                                       \
        unsigned sum = 0;                                                                   \
        for (int i = 0; i < (count); i++)                                                   \
            sum += __warpc::element(__vabsdiff##sign##count(a, b), i, 32 / (count), false); \
        return sum;                                                                         \
    }

#define WARPC_ON_WORDS_(Word, name, parameters, value) \
    WARPC_ANYWHERE_ Word name parameters               \
    {                                                  \
        return value;                                  \
    }

#define WARPC_PACKED_(count)                                                         \
    WARPC_BY_SIGN_(s, count, true)                                                   \
    WARPC_BY_SIGN_(u, count, false)                                                  \
    WARPC_BY_ELEMENT_(__vadd##count, count, false, a + b)                            \
    WARPC_BY_ELEMENT_(__vsub##count, count, false, a - b)                            \
    WARPC_BY_ELEMENT_(__vhaddu##count, count, false, (a + b) >> 1)                   \
    WARPC_COMPARISON_(eq, count, false, ==)                                          \
    WARPC_COMPARISON_(ne, count, false, !=)                                          \
    WARPC_ON_WORDS_(unsigned, __vneg##count, (unsigned x), __vsub##count(0, x))      \
    WARPC_ON_WORDS_(unsigned, __vnegss##count, (unsigned x), __vsubss##count(0, x))  \
    WARPC_ON_WORDS_(unsigned, __vabs##count, (unsigned x), __vabsdiffs##count(0, x)) \
    WARPC_ON_WORDS_(unsigned, __vabsss##count, (unsigned x), __vmaxs##count(x, __vnegss##count(x)))
WARPC_PACKED_(2)
WARPC_PACKED_(4)

/* clang-format off */
#define WARPC_THREE_WAY_(name, type, Word, choose, add)                                            \
    WARPC_ON_WORDS_(Word, __vi##name##3_##type, (Word a, Word b, Word c), choose(choose(a, b), c)) \
    WARPC_ON_WORDS_(Word, __viadd##name##_##type, (Word a, Word b, Word c), choose(add, c))

/* These give no less than 0. */
#define WARPC_RECTIFIED_(name, type, Word, choose, greater)                                 \
    WARPC_ON_WORDS_(Word, __vi##name##_##type##_relu, (Word a, Word b),                     \
                    greater(choose(a, b), 0))                                               \
    WARPC_ON_WORDS_(Word, __vi##name##3_##type##_relu, (Word a, Word b, Word c),            \
                    greater(__vi##name##3_##type(a, b, c), 0))                              \
    WARPC_ON_WORDS_(Word, __viadd##name##_##type##_relu, (Word a, Word b, Word c),          \
                    greater(__viadd##name##_##type(a, b, c), 0))

/* These also say whether they chose the first operand. */
#define WARPC_TELLING_(name, sign, Word)                                                       \
    WARPC_ANYWHERE_ Word __vib##name##_##sign##32(Word a, Word b, bool *is_first)              \
    {                                                                                          \
        const Word chosen = __builtin_elementwise_##name(a, b);                                \
        *is_first = chosen == a;                                                               \
        return chosen;                                                                         \
    }                                                                                          \
    WARPC_ANYWHERE_ unsigned __vib##name##_##sign##16x2(unsigned a, unsigned b,                \
                                                        bool *high_is_first, bool *low_is_first) \
    {                                                                                          \
        const unsigned chosen = __v##name##sign##2(a, b);                                      \
        *high_is_first = !((chosen ^ a) >> 16);                                                \
        *low_is_first = !((chosen ^ a) & 0xffff);                                              \
        return chosen;                                                                         \
    }

#define WARPC_EXTREMES_(name)                                                                \
    WARPC_THREE_WAY_(name, s32, int, __builtin_elementwise_##name, (int)((unsigned)a + b))   \
    WARPC_THREE_WAY_(name, u32, unsigned, __builtin_elementwise_##name, a + b)               \
    WARPC_THREE_WAY_(name, s16x2, unsigned, __v##name##s2, __vadd2(a, b))                    \
    WARPC_THREE_WAY_(name, u16x2, unsigned, __v##name##u2, __vadd2(a, b))                    \
    WARPC_RECTIFIED_(name, s32, int, __builtin_elementwise_##name, __builtin_elementwise_max) \
    WARPC_RECTIFIED_(name, s16x2, unsigned, __v##name##s2, __vmaxs2)                         \
    WARPC_TELLING_(name, s, int)                                                             \
    WARPC_TELLING_(name, u, unsigned)
WARPC_EXTREMES_(min)
WARPC_EXTREMES_(max)
/* clang-format on */

#undef WARPC_EXTREMES_
#undef WARPC_TELLING_
#undef WARPC_RECTIFIED_
#undef WARPC_THREE_WAY_
#undef WARPC_PACKED_
#undef WARPC_ON_WORDS_
#undef WARPC_BY_SIGN_
#undef WARPC_COMPARISON_
#undef WARPC_BY_ELEMENT_

#endif
