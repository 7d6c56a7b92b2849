/* Integer arithmetic of every width, and the compiler's built-in functions. */
#include "check.h"

typedef unsigned __int128 uint128;

#define ARITHMETIC(name, type, unsigned_type)                                                    \
    SAME_AS_HOST(name)                                                                           \
    {                                                                                            \
        const type a = (type)x, b = (type)(fold(x, 1) >> x % 64);                                \
        const unsigned shift = (x >> 3) % (8 * sizeof(type));                                    \
        const bool divides = b != 0 && b != (type)(-1);                                          \
        return FOLD((type)((uint64_t)a * (uint64_t)b), divides ? a / b : 1, divides ? a % b : 2, \
                    a / 7, a % 10, a / 16, a >> shift, (type)((uint64_t)a << shift), a < b,      \
                    a<b ? a : b, (unsigned_type)a>(unsigned_type) b, (type)~a, (a & b) ^ !a);    \
    }

ARITHMETIC(int8_arithmetic, int8_t, uint8_t)
ARITHMETIC(uint8_arithmetic, uint8_t, uint8_t)
ARITHMETIC(int16_arithmetic, int16_t, uint16_t)
ARITHMETIC(uint16_arithmetic, uint16_t, uint16_t)
ARITHMETIC(int32_arithmetic, int32_t, uint32_t)
ARITHMETIC(uint32_arithmetic, uint32_t, uint32_t)
ARITHMETIC(int64_arithmetic, int64_t, uint64_t)
ARITHMETIC(uint64_arithmetic, uint64_t, uint64_t)

static uint64_t digest128(uint128 value)
{
    return fold((uint64_t)value, (uint64_t)(value >> 64));
}

static uint128 widen(uint64_t x)
{
    return (((uint128)fold(x, 2) << 64) | x) >> x % 128;
}

SAME_AS_HOST(int128_arithmetic)
{
    const uint128 a = widen(x), b = widen(~x * 3);
    return FOLD(digest128(a + b), digest128(a - b), digest128(a * b), digest128(a << x % 128),
                digest128((uint128)((__int128)~a >> x % 128)), a < b, (__int128)a < (__int128)b,
                (uint64_t)(((__int128)(int64_t)x * (int64_t)b) >> 64));
}

SAME_AS_HOST(uint128_division)
{
    const uint128 a = widen(x), b = widen(~x * 3) | 1;
    return FOLD(digest128(a / b), digest128(a % b), digest128(a / 10), digest128(a % 1000000007));
}

SAME_AS_HOST(int128_division)
{
    const __int128 a = (__int128)(x & 1 ? -widen(x) : widen(x));
    const __int128 b = ((__int128)(widen(~x * 3) >> 2) + 2) * (x & 2 ? -1 : 1);
    return FOLD(digest128((uint128)(a / b)), digest128((uint128)(a % b)));
}

/* Quotients of every length, exact or one short: the CPU's vectors estimate them in doubles. */
SAME_AS_HOST(uint64_division)
{
    uint64_t digest = FOLD(x / 10, x % 998244353, x / (UINT64_MAX - 2), (int64_t)x / -7,
                           (int64_t)x % 1000000007, (int64_t)x / 4096, (int64_t)x / INT64_MIN);
    for (unsigned shift = 0; shift < 64; shift++) {
        const uint64_t b = (x >> shift) + !(x >> shift), whole = UINT64_MAX / b * b;
        const int64_t numerator = (int64_t)fold(x, shift) | 1;
        digest = FOLD(digest, whole / b, whole % b, (whole - 1) / b, (whole - 1) % b, x / b,
                      numerator / (int64_t)b, numerator % (int64_t)b);
    }
    return digest;
}

SAME_AS_HOST(a_guarded_division_never_traps)
{
    const int a = x % 5 == 0 ? INT32_MIN : (int)x, b = (int)(x % 3) - 1;
    if (b == 0 || (a == INT32_MIN && b == -1))
        return 1;
    return FOLD(a / b, a % b);
}

SAME_AS_HOST(counting_bits)
{
    const unsigned low = (unsigned)x;
    return FOLD(__builtin_popcount(low), __builtin_popcountl(x), __builtin_parityl(x),
                low ? __builtin_clz(low) : 32, x ? __builtin_clzl(x) : 64,
                low ? __builtin_ctz(low) : 32, x ? __builtin_ctzl(x) : 64, __builtin_ffs((int)low),
                __builtin_ffsl((long)x), __builtin_clrsb((int)low));
}

SAME_AS_HOST(moving_bits)
{
    return FOLD(
        __builtin_bswap16((uint16_t)x), __builtin_bswap32((uint32_t)x), __builtin_bswap64(x),
        __builtin_bitreverse8((uint8_t)x), __builtin_bitreverse32((uint32_t)x),
        __builtin_bitreverse64(x), __builtin_rotateleft8((uint8_t)x, (uint8_t)(x >> 8)),
        __builtin_rotateleft32((uint32_t)x, (uint32_t)x >> 5), __builtin_rotateright64(x, x >> 3));
}

SAME_AS_HOST(checked_arithmetic)
{
    const uint64_t y = fold(x, 3) >> x % 64;
    int8_t tiny;
    int sum;
    unsigned difference;
    int64_t product;
    uint64_t unsigned_product;
    __int128 wide;
    const bool overflowed[] = {
        __builtin_mul_overflow((int8_t)x, (int8_t)y, &tiny),
        __builtin_add_overflow((int)x, (int)y, &sum),
        __builtin_sub_overflow((unsigned)x, (unsigned)y, &difference),
        __builtin_mul_overflow((int64_t)x, (int64_t)y, &product),
        __builtin_mul_overflow(x, y, &unsigned_product),
        __builtin_mul_overflow((__int128)widen(x), (__int128)y, &wide),
    };
    return FOLD(overflowed[0], overflowed[1], overflowed[2], overflowed[3], overflowed[4],
                overflowed[5], tiny, sum, difference, product, unsigned_product,
                digest128((uint128)wide));
}

SAME_AS_HOST(saturation)
{
    const int sum = (uint8_t)x + (uint8_t)(x >> 3);
    return FOLD(sum > 255 ? 255 : sum, __builtin_elementwise_add_sat((int)x, (int)(x >> 20)),
                __builtin_elementwise_sub_sat(x, x * 9));
}

SAME_AS_HOST(absolute_values)
{
    return FOLD(abs((int)x / 2), labs((long)x / 2), llabs((long long)x / 2));
}

SAME_AS_HOST(hints_change_nothing)
{
    const uint64_t small = x % 8;
    __builtin_assume(small < 8);
    __builtin_prefetch(&x);
    if (small > 7)
        __builtin_unreachable();
    return __builtin_expect(small == 3, 0) ? x : small + __builtin_constant_p(5);
}
