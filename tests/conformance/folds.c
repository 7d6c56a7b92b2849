/* Expressions that one of LLVM's code generators folds wrongly. docs/llvm.md lists the bugs. */
#include "check.h"

#include <math.h>

static uint64_t noise(uint64_t x)
{
    return fold(fold(x, 1), 2);
}

/* x86 */

typedef int16_t shorts __attribute__((vector_size(16)));
typedef int64_t longs __attribute__((vector_size(64)));

WARPC_KERNEL static void multiply(shorts *values)
{
    const longs a = __builtin_convertvector(values[0], longs);
    const longs b = __builtin_convertvector(values[1], longs);
    values[0] = __builtin_convertvector(a * b >> 29, shorts);
}

TEST(high_bits_of_a_wide_product)
{
    const int16_t factors[16] = {1, -1, 300, -300, -32768, 32767,  0,  -7,
                                 5, 5,  -9,  -9,   -32768, -32768, -1, 1};
    int16_t *values = to_device(factors, sizeof factors);
    LAUNCH(multiply, WARPC_CONFIG(.threads = {1}, .block = {1}), (shorts *)values);
    const int16_t *got = FETCH(values, 8);
    CHECK_EACH(i, 8, got[i], (int16_t)((int64_t)factors[i] * factors[i + 8] >> 29));
}

static uint32_t replace_bits(uint32_t old, uint32_t bits)
{
    if (bits >> 20 & 1)
        old = (old & ~0x1fffU) | (bits & 0x1fffU);
    return old;
}

WARPC_KERNEL static void replace_each(uint32_t *words)
{
    const size_t i = warpc_global_id(0);
    words[i] = replace_bits(words[i], words[i + 64]);
}

TEST(bits_replaced_under_a_condition)
{
    enum { THREADS = 45 }; /* whole vectors, and a part of one */
    uint32_t given[128];
    for (size_t i = 0; i < COUNT_OF(given); i++)
        given[i] = (uint32_t)noise(i);
    uint32_t *words = to_device(given, sizeof given);
    LAUNCH(replace_each, WARPC_CONFIG(.grid = {1}, .block = {THREADS}), words);
    const uint32_t *got = FETCH(words, THREADS);
    CHECK_EACH(i, THREADS, got[i], replace_bits(given[i], given[i + 64]));
}

/* Both GPUs */

SAME_AS_HOST(choice_between_zeros)
{
    static const float values[] = {-0.0F, 0.0F, -1.5F, 2.5F};
    const float f = values[x % 4];
    const double d = values[x / 4 % 4];
    return FOLD(BITS(f < 0 ? f : 0.0F), BITS(f > 0 ? f : 0.0F), BITS(f > 0 ? f : -0.0F),
                BITS(f >= 0 ? f : 0.0F), BITS(f <= 0 ? f : 0.0F), BITS(d < 0 ? d : 0.0),
                BITS(f < 0 ? 0.0F : f), BITS(d >= 0 ? d : 0.0));
}

/* NVIDIA */

SAME_AS_HOST(sign_shifted_to_the_top)
{
    uint64_t digest = 0;
    uint32_t sign = 0;
#pragma clang loop unroll(disable)
    for (unsigned i = 0; i < x % 5; i++, sign = ~sign)
        digest = fold(digest, (uint64_t)(int64_t)(int32_t)(sign << 31));
    return digest;
}

/* AMD */

SAME_AS_HOST(quotient_wider_than_its_operands)
{
    const uint64_t a = x & 1 ? 0x8000 : noise(x), b = x & 2 ? UINT64_MAX : noise(~x) | 1;
    return FOLD((int16_t)a / (int16_t)b, (int8_t)(a >> 8) / (int8_t)b,
                (int64_t)(int32_t)(a << 16) / (int32_t)b,
                ((int32_t)(a << 16) >> 8) / ((int32_t)(b << 8 | 256) >> 8));
}

/* Dividends just short of a multiple, where an estimate in floats rounds up. */
SAME_AS_HOST(division_of_24_bits)
{
    const uint32_t divisor = (uint32_t)(x % 251) + 2;
    const uint32_t dividend = (0xffffff / divisor * divisor - 1) & 0xffffff;
    return FOLD(dividend / divisor, dividend % divisor, dividend % (dividend | 1));
}

SAME_AS_HOST(products_of_bytes_beside_other_operations)
{
    const uint8_t *bytes = (const uint8_t *)&(uint64_t){noise(x)};
    const uint32_t other = (uint32_t)noise(~x);
    return (uint32_t)(bytes[0] * bytes[1]) + ((uint32_t)(bytes[2] * bytes[3]) ^ other);
}

SAME_AS_HOST(sign_byte_among_others)
{
    const uint32_t word = (uint32_t)noise(x), shifted = (uint32_t)((int32_t)word >> 8);
    return (word >> 8 & 0xff00) | (word & 0xff000000) | (shifted >> 16 & 0xff) |
           (shifted >> 8 & 0xff0000);
}

SAME_AS_HOST(short_shifted_and_widened)
{
    const uint32_t word = (uint32_t)noise(x);
    return word ^ (uint16_t)((int16_t)word >> 8);
}

SAME_AS_HOST(carry_after_a_sum_that_wraps)
{
    const uint64_t a = noise(x), b = noise(~x);
    uint32_t low, high;
    const bool carry = __builtin_add_overflow((uint32_t)a, (uint32_t)b, &low);
    const bool next =
        __builtin_add_overflow((uint32_t)(a >> 32) + (uint32_t)(b >> 32), (uint32_t)carry, &high);
    return FOLD(low, high, next);
}

SAME_AS_HOST(zero_minus_zero)
{
    const float value = (float)(x % 3), factor = (float)(x % 7) + 1;
    return BITS((0.0F - value) * factor);
}

SAME_AS_HOST(constant_chosen_for_a_nan)
{
    static const float values[] = {NAN, 3.7F, 1};
    return BITS((islessgreater(values[x % 3], 3.7F) ? (float)(x % 5) : 3.7F) + (float)(x % 7));
}

SAME_AS_HOST(or_with_a_word_of_ones)
{
    typedef uint32_t pair __attribute__((vector_size(8)));
    const uint32_t a = (uint32_t)noise(x), b = (uint32_t)noise(~x);
    const pair both = (pair){a, UINT32_MAX} | (pair){255, b};
    return both[0] - both[1];
}

SAME_AS_HOST(logic_that_repeats_its_operands)
{
    const uint32_t mixed = (uint32_t)noise(x) ^ (uint32_t)noise(~x), shifted = mixed << 8;
    const uint32_t larger = shifted > mixed ? shifted : mixed;
    return (uint32_t)((int32_t)(larger & ~mixed) >> 31);
}

SAME_AS_HOST(masked_factor_of_a_wide_sum)
{
    const uint64_t factor = (uint32_t)x * 2654435761U & 0xfffffe,
                   other = (uint32_t)x * 40503U >> 22;
    return factor * other + 0xffff;
}

/* Only the code generator sees that the funnel shift loses the one value that differs by lane. */
SAME_AS_HOST(result_of_a_loop_that_lanes_leave_apart)
{
    typedef uint32_t pair __attribute__((vector_size(8)));
    typedef uint8_t bytes __attribute__((vector_size(8)));
    uint32_t state = (uint32_t)noise(x);
    for (uint32_t round = 0; round <= x % 4; round++) {
        const uint32_t trips = state % 4;
        for (uint32_t trip = 0; trip <= trips; trip++) {
            const pair top =
                __builtin_elementwise_fshr((pair){state, 0}, (pair){0, state}, (pair){2, 0});
            state = (uint32_t)((int8_t)(((bytes)top)[0] * 85) + 70001) ^ trip;
        }
    }
    return state;
}

SAME_AS_HOST(negative_zero_rounded_to_a_half)
{
    const float a = (float)(x % 3), b = (float)(x % 5) - 2;
    return FOLD(BITS((_Float16)(a * b)), BITS((_Float16)(a * (b + 0.5f) / 4)),
                BITS((_Float16)-(a * (b - 1))));
}

WARPC_KERNEL static void convert_parameter(int32_t *out, int32_t whole)
{
    out[warpc_thread_id(0)] = (int32_t)(_Float16)whole;
}

TEST(half_from_an_integer_that_all_lanes_share)
{
    int32_t *out = to_device((int32_t[2]){0}, sizeof(int32_t[2]));
    LAUNCH(convert_parameter, WARPC_CONFIG(.grid = {1}, .block = {2}), out, -4099);
    const int32_t *got = FETCH(out, 2);
    CHECK_EACH(i, 2, got[i], -4100);
}
