/* Floating-point arithmetic and conversions are IEEE 754's, bit for bit, in every type. */
#include "check.h"

#include <complex.h>
#include <float.h>
#include <math.h>

/* Otherwise a device may fuse a * b + c, as C allows. */
#pragma STDC FP_CONTRACT OFF

/* Any NaN is as good as another. */
#define VALUE(v)                                \
    __extension__({                             \
        __auto_type number_ = (v);              \
        number_ != number_ ? 1 : BITS(number_); \
    })

/* Special values, then numbers near 1, then any bits. */
static double any_double(uint64_t x)
{
    static const double SPECIAL[] = {0.0,      -0.0,    INFINITY,     -INFINITY,    NAN, DBL_MIN,
                                     -DBL_MAX, FLT_MAX, DBL_TRUE_MIN, FLT_TRUE_MIN, 0.5, -2.5};
    if (x % 32 < COUNT_OF(SPECIAL))
        return SPECIAL[x % 32];
    uint64_t bits = fold(x, 4);
    if (x % 32 < 28)
        return (double)(int64_t)bits * 0x1p-58;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define ARITHMETIC(name, type)                                                              \
    SAME_AS_HOST(name)                                                                      \
    {                                                                                       \
        const type a = (type)(float)any_double(x), b = (type)(float)any_double(fold(x, 5)); \
        const type sum = a + b, difference = a - b, product = a * b, quotient = a / b;      \
        return FOLD(VALUE(sum), VALUE(difference), VALUE(product), VALUE(quotient),         \
                    VALUE((type) - a), a < b, a <= b, a == b, a != b, !(a >= b), !a,        \
                    VALUE((type)(a < b ? a : b)));                                          \
    }

ARITHMETIC(float_arithmetic, float)
ARITHMETIC(half_arithmetic, _Float16)
ARITHMETIC(bfloat_arithmetic, __bf16)

SAME_AS_HOST(double_arithmetic)
{
    const double a = any_double(x), b = any_double(fold(x, 5));
    return FOLD(VALUE(a + b), VALUE(a - b), VALUE(a * b), VALUE(a / b), VALUE(a / 3), a < b, a != b,
                VALUE(sqrt(a)), VALUE(sqrtf((float)a)));
}

SAME_AS_HOST(nothing_is_fused_or_reordered_unasked)
{
    const float a = (float)any_double(x), b = (float)any_double(x + 1);
    const double c = any_double(x), d = any_double(x + 1);
    return FOLD(VALUE(a * b - a * b), VALUE(a * a + b), VALUE((a + 1e8F) - 1e8F), VALUE(c * c + d),
                VALUE(fmaf(a, b, -(a * b))), VALUE(fma(c, d, -(c * d))));
}

SAME_AS_HOST(subnormal_numbers_are_kept)
{
    const float tiny = FLT_TRUE_MIN * (float)(x % 1000);
    return FOLD(BITS(tiny), BITS(tiny * 0.5F), BITS(tiny + FLT_MIN), BITS(tiny / 3), tiny > 0,
                BITS((double)tiny), BITS(DBL_MIN / (double)(x | 1)));
}

SAME_AS_HOST(classification)
{
    const double d = any_double(x);
    const float f = (float)d;
    return FOLD(fpclassify(d), fpclassify(f), !isnan(f), !isinf(d), !isfinite(f), !isnormal(d),
                isnan(d) || signbit(d), isnan(f) || signbit(f), isunordered(f, d), isless(f, d),
                islessgreater(f, d));
}

SAME_AS_HOST(between_floating_types)
{
    const double d = any_double(x);
    const float f = (float)d;
    return FOLD(VALUE(f), VALUE((double)f), VALUE((_Float16)f), VALUE((_Float16)d),
                VALUE((float)(_Float16)f), VALUE((__bf16)f), VALUE((double)(__bf16)f));
}

/* By way of float, each of these would round to a tie and then the wrong way. */
SAME_AS_HOST(narrowing_rounds_once)
{
    const double even = 1 + (double)(x % 32) / 32;
    return FOLD(BITS((_Float16)(even + 0x1p-11 + 0x1p-40)), BITS((__bf16)(even + 0x1p-8 + 0x1p-40)),
                BITS((float)((1UL << 60) + (1UL << 36) + x % 2)));
}

SAME_AS_HOST(from_integers)
{
    return FOLD(BITS((float)x), BITS((float)(int64_t)x), BITS((float)(uint32_t)x),
                BITS((float)(int32_t)x), BITS((float)(int8_t)x), BITS((float)(uint16_t)x),
                BITS((double)x), BITS((double)(int64_t)x), BITS((double)(uint32_t)x),
                BITS((_Float16)(int16_t)x), BITS((_Float16)(uint32_t)x), BITS((__bf16)(int8_t)x),
                BITS((float)(x > 9)));
}

/* The host goes through memory, where its optimiser cannot take the conversion for exact. */
static uint64_t widened(_Float16 half)
{
    volatile _Float16 stored = half;
    return BITS((float)(warpc_target() == WARPC_TARGET_HOST ? stored : half));
}

SAME_AS_HOST(integers_with_few_digits_overflow_a_half)
{
    return FOLD(widened((_Float16)((uint32_t)x << 27)), widened((_Float16)(int64_t)(x << 58)),
                widened((_Float16)(x & 0x1f000)), widened((_Float16)((int)(x % 256) * -1024)),
                widened((_Float16)(float)(x & 0x3e000)), widened((_Float16)(double)(x & 0x7c000)));
}

/* The bits of the nearest __bf16, ties to even, by integer arithmetic alone. */
static uint16_t nearest_bfloat(uint64_t size, bool is_negative)
{
    if (!size)
        return 0;
    const int zeros = __builtin_clzll(size);
    const uint64_t digits = size << zeros >> 56, rest = size << zeros << 8, half = 1ULL << 63;
    const bool rounds_up = rest > half || (rest == half && digits % 2);
    return (uint16_t)(is_negative << 15 | (((189U - zeros) << 7) + digits + rounds_up));
}

/* Each number lies on or beside a tie, where rounding to a float first would decide wrongly. */
static uint64_t wrong_bfloats(uint64_t x)
{
    const uint32_t narrow = (uint32_t)((x % 128 * 2 + 257) << (16 + x % 7)) + x % 3 - 1;
    const uint64_t wide = ((x % 128 * 2 + 257) << (16 + x % 39)) + x % 3 - 1;
    return (BITS((__bf16)narrow) != nearest_bfloat(narrow, false)) |
           (BITS((__bf16)-(int32_t)narrow) != nearest_bfloat(narrow, true)) << 1 |
           (BITS((__bf16)(double)narrow) != nearest_bfloat(narrow, false)) << 2 |
           (BITS((__bf16)wide) != nearest_bfloat(wide, false)) << 3 |
           (BITS((__bf16)-(int64_t)wide) != nearest_bfloat(wide, true)) << 4 |
           (BITS((__bf16)(__int128)wide) != nearest_bfloat(wide, false)) << 5 |
           (BITS((__bf16)x) != nearest_bfloat(x, false)) << 6;
}

SAME_AS_HOST(integers_round_once_to_a_bfloat)
{
    return wrong_bfloats(x);
}

TEST(the_host_rounds_them_once_too)
{
    CHECK_EACH(i, SAMPLE_COUNT, wrong_bfloats(sample(i)), 0);
}

SAME_AS_HOST(to_integers)
{
    const double unit = (double)(fold(x, 6) >> 11) * 0x1p-53, centred = 2 * unit - 1;
    const float f = (float)unit * 0.99F;
    return FOLD((uint64_t)(unit * 0x1p64), (int64_t)(centred * 0x1p63), (uint32_t)(unit * 0x1p32),
                (int32_t)(centred * 0x1p31), (uint64_t)(f * 0x1p64F), (int64_t)(f * -0x1p63F),
                (uint32_t)(f * 0x1p32F), (uint8_t)(f * 256), (int16_t)(f * -32768),
                (int)(_Float16)(centred * 1000), (bool)any_double(x));
}

SAME_AS_HOST(to_and_from_int128)
{
    const unsigned __int128 wide = (((unsigned __int128)fold(x, 7) << 64) | x) >> (1 + x % 127);
    const __int128 negative = -(__int128)wide;
    const double d = (double)wide;
    const float f = (float)negative;
    return FOLD(BITS(d), BITS(f), BITS((float)wide), BITS((double)negative),
                (uint64_t)((unsigned __int128)d >> x % 70), (uint64_t)((__int128)(f / 2) >> x % 70),
                (uint64_t)(__int128)(d / -3), (uint64_t)((unsigned __int128)-f >> 64));
}

/* Small whole numbers keep every product exact, however it is computed. */
#define COMPLEX_ARITHMETIC(name, type)                                                    \
    SAME_AS_HOST(name)                                                                    \
    {                                                                                     \
        const type complex a = __builtin_complex((type)(x % 19) - 9, (type)(x % 23) + 1); \
        const type complex b = __builtin_complex((type)(x % 7) + 1, (type)(x % 11) - 5);  \
        const type complex product = a * b + ~a, quotient = a * b / b;                    \
        return FOLD((int)__real__ product, (int)__imag__ product, a == b,                 \
                    lround(1e3 * __real__ quotient), lround(1e3 * __imag__ quotient));    \
    }

COMPLEX_ARITHMETIC(complex_float_arithmetic, float)
COMPLEX_ARITHMETIC(complex_double_arithmetic, double)

/* C17 G.5.1: an infinity times a non-zero number is an infinity, where the plain formula has NaN.
 */
SAME_AS_HOST(complex_infinities)
{
    const double n = (double)(x % 5 + 1);
    const double complex product = __builtin_complex((double)INFINITY, (double)NAN) * (n + n * I);
    const float complex quotient = ((float)n + I) / __builtin_complex((float)(x % 2), 0.0F);
    const double complex large =
        __builtin_complex(1e300 * n, 1e300) / __builtin_complex(1e300, 1e300 * n);
    return FOLD(isinf(creal(product)) || isinf(cimag(product)), !isinf(crealf(quotient)),
                lround(creal(large) * 1000), lround(cimag(conj(large)) * 1000));
}

/* Each store takes only part of the register that the sum is in. */
WARPC_KERNEL static void store_low_bits(uint8_t *bytes, uint16_t *shorts, uint32_t *words, float x)
{
    bytes[0] = (uint8_t)BITS(x + 1);
    bytes[2] = (uint8_t)BITS((_Float16)((_Float16)x + 1));
    *shorts = (uint16_t)BITS(x + 2);
    *words = (uint32_t)BITS(x / 3.0);
}

TEST(the_low_bits_of_a_number_are_stored_as_bits)
{
    const float x = 7.3F;
    uint8_t *bytes = NEW(uint8_t, 3);
    uint16_t *shorts = NEW(uint16_t, 1);
    uint32_t *words = NEW(uint32_t, 1);
    LAUNCH(store_low_bits, warpc_cover(1), bytes, shorts, words, x);
    CHECK_EQUAL(FETCH(bytes, 3)[0], (uint8_t)BITS(x + 1));
    CHECK_EQUAL(FETCH(bytes, 3)[2], (uint8_t)BITS((_Float16)((_Float16)x + 1)));
    CHECK_EQUAL(*FETCH(shorts, 1), (uint16_t)BITS(x + 2));
    CHECK_EQUAL(*FETCH(words, 1), (uint32_t)BITS(x / 3.0));
}
