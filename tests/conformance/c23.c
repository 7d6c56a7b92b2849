/* What C23 adds. This program alone is always built with -std=c23.
 * lint-flags: -std=c23 */
#include "check.h"

#include <stdckdint.h>

enum level : unsigned char { LOW = 1, HIGH = 200 };
enum distance : long { FAR = -(1L << 40) };

constexpr int WEIGHTS[] = {0b101, 1'000, -3};

/* NOLINTNEXTLINE(readability-named-parameter) */
[[nodiscard]] static uint64_t first_of(uint64_t x, uint64_t)
{
    return x;
}

static int sum_of_two(...)
{
    va_list list;
    va_start(list);
    const int first = va_arg(list, int), second = va_arg(list, int);
    va_end(list);
    return first + second;
}

SAME_AS_HOST(new_syntax)
{
    auto copy = x;
    typeof_unqual(const uint64_t) zeroed[4] = {};
    const uint64_t *pointer = x % 2 ? &zeroed[x % 4] : nullptr;
    int product;
    const bool overflowed = ckd_mul(&product, (int)x, 1000);
    return FOLD(first_of(copy, 0), pointer ? *pointer : 9, WEIGHTS[x % 3], overflowed, product,
                u8"text"[x % 5], sum_of_two((short)x, 2));
}

SAME_AS_HOST(narrow_bit_precise_integers)
{
    const unsigned _BitInt(3) tiny = (unsigned _BitInt(3))x + 5uwb;
    const _BitInt(13) a = (_BitInt(13))x;
    unsigned _BitInt(37) stored[3] = {(unsigned _BitInt(37))x, 1, 2};
    stored[x % 3] *= (unsigned _BitInt(37))(x >> 9);
    return FOLD(tiny, a >> 2, a / 7, stored[x / 3 % 3], BITS((float)a));
}

SAME_AS_HOST(wide_bit_precise_integers)
{
    const unsigned _BitInt(100) a = (unsigned _BitInt(100))x << 33;
    const unsigned _BitInt(256) b = (unsigned _BitInt(256))a * a * x + 1;
    return FOLD((uint64_t)(a * a >> 50), (uint64_t)(a / (x | 1)), (uint64_t)(b >> x % 256),
                (uint64_t)(b % (a + 1)), BITS((double)b), (uint64_t)((_BitInt(100))(float)a >> 40));
}

struct mixed {
    char tag;
    _BitInt(65) value;
};

NOINLINE static uint64_t digest(_BitInt(7) a, enum level level, unsigned _BitInt(33) b,
                                _BitInt(100) c, enum distance distance, _BitInt(200) d,
                                struct mixed mixed, nullptr_t nothing)
{
    return FOLD(a, level, b, (uint64_t)(c >> 60), distance, (uint64_t)(d >> 150), mixed.tag,
                (uint64_t)(mixed.value >> 10), nothing == nullptr);
}

WARPC_KERNEL static void take(_BitInt(7) a, enum level level, unsigned _BitInt(33) b,
                              _BitInt(100) c, enum distance distance, _BitInt(200) d,
                              struct mixed mixed, nullptr_t nothing, uint64_t *out)
{
    *out = digest(a, level, b, c, distance, d, mixed, nothing);
}

TEST(new_types_as_parameters)
{
#define ARGUMENTS                                                                 \
    -5, HIGH, 0x1fffffffe, -((_BitInt(100))3 << 80), FAR, (_BitInt(200))7 << 170, \
        ((struct mixed){'m', -12345}), nullptr
    uint64_t *out = NEW(uint64_t, 1);
    LAUNCH(take, WARPC_CONFIG(.grid = {1}, .block = {1}), ARGUMENTS, out);
    CHECK_EQUAL(*FETCH(out, 1), digest(ARGUMENTS));
}
