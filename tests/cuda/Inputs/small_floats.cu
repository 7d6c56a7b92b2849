/* half and bfloat16, and their pairs. */
#include "cases.h"

/* clang-format off */
#define WITH_INTEGER(X, T, name, n) \
    EACH_ROUNDING(X, __##name##2##T, n) EACH_ROUNDING(X, __##T##2##name, a)
#define ON_TWO(X, name, suffix) X(name##suffix(a, b)) X(name##2##suffix(p, q))
#define COMPARISON(X, name) \
    ON_TWO(X, __h##name, ) X(__h##name##2_mask(p, q)) X(__hb##name##2(p, q))
#define OPERATORS(X, a, b, t) \
    X(a + b) X(a - b) X(a * b) X(a / b) X(-a) X(a == b) X(a != b) X(a < b) X(a <= b) X(a > b) \
    X(a >= b) X((t = a, t += b)) X((t = a, t++, t)) X((t = a, --t))
/* clang-format on */

/* The host has these too. */
/* clang-format off */
#define COMMON(X, T) \
    EACH_ROUNDING(X, __float2##T, f) X(__float2##T(f)) X(__double2##T(x)) X(__##T##2float(a)) \
    X(Small(f)) X(Small(x)) X(Small(i)) X(Small(u)) X(Small(l)) X(Small(ul)) X(Small((short)i)) \
    X((float)a) X((double)a) X((int)a) X((unsigned)a) X((long long)a) X((short)a) X((bool)a) \
    X((signed char)a) X((unsigned char)a) X(__half(__nv_bfloat16(f))) X(__nv_bfloat16(__half(f))) \
    X(__floats2##T##2_rn(f, g)) X(__float2##T##2_rn(f)) X(__##T##22float2(p)) \
    X(__float22##T##2_rn(make_float2(f, g))) X(__halves2##T##2(a, b)) X(__##T##2##T##2(a)) \
    X(__low2float(p)) X(__high2float(p)) X(__low2##T(p)) X(__high2##T(p)) X(__low2##T##2(p)) \
    X(__high2##T##2(p)) X(__lows2##T##2(p, q)) X(__highs2##T##2(p, q)) X(__lowhigh2highlow(p)) \
    X(__##T##_as_short(a)) X(__short_as_##T(i)) X(__hisnan(a)) X(__hisinf(a)) X(__hisnan2(p)) \
    X(__habs(a)) X(__habs2(p)) X(__hdiv(a, b)) X(__h2div(p, q)) ON_TWO(X, __hadd, _rn) \
    ON_TWO(X, __hsub, _rn) ON_TWO(X, __hmul, _rn) ON_TWO(X, __hadd, _sat) ON_TWO(X, __hsub, _sat) \
    ON_TWO(X, __hmul, _sat) ON_TWO(X, __hmin, ) ON_TWO(X, __hmax, ) ON_TWO(X, __hmin, _nan) \
    ON_TWO(X, __hmax, _nan) COMPARISON(X, eq) COMPARISON(X, ne) COMPARISON(X, lt) \
    COMPARISON(X, le) COMPARISON(X, gt) COMPARISON(X, ge) COMPARISON(X, equ) COMPARISON(X, neu) \
    COMPARISON(X, ltu) COMPARISON(X, leu) COMPARISON(X, gtu) COMPARISON(X, geu) \
    OPERATORS(X, a, b, one) OPERATORS(X, p, q, pair)
/* clang-format on */

/* These may be approximate, so each is compared with the double function. */
/* clang-format off */
#define NEAR(X, name, exact) \
    X(is_near(h##name(a), exact)) X(bits(h2##name(p).x) == bits(h##name(a)))
#define DEVICE_ONLY(X, T) \
    WITH_INTEGER(X, T, short, i) WITH_INTEGER(X, T, ushort, u) WITH_INTEGER(X, T, int, i) \
    WITH_INTEGER(X, T, uint, u) WITH_INTEGER(X, T, ll, l) WITH_INTEGER(X, T, ull, ul) \
    X(__hfma(a, b, c)) X(__hfma_sat(a, b, c)) X(__hfma_relu(a, b, c)) X(__hfma2(p, q, r)) \
    X(__hfma2_sat(p, q, r)) X(__hfma2_relu(p, q, r)) X(__hcmadd(p, q, r)) X(hceil(a)) \
    X(hfloor(a)) X(hrint(a)) X(h2trunc(p)) NEAR(X, rcp, 1 / d) NEAR(X, sqrt, sqrt(d)) \
    NEAR(X, rsqrt, 1 / sqrt(d)) NEAR(X, exp, exp(d)) NEAR(X, exp2, exp2(d)) \
    NEAR(X, exp10, exp10(d)) NEAR(X, log, log(d)) NEAR(X, log2, log2(d)) NEAR(X, log10, log10(d)) \
    NEAR(X, sin, sin(d)) NEAR(X, cos, cos(d)) NEAR(X, tanh, tanh(d))
/* clang-format on */

template <class Small> __device__ bool is_near(Small result, double exact)
{
    return bits(result) - bits(Small(exact)) + 1 <= 2;
}

#define SMALL_OPERANDS(Type, from)                                                 \
    typedef Type Small;                                                            \
    [[maybe_unused]] Small a = pun<Small>(from[0]), b = pun<Small>(from[1]),       \
                           c = pun<Small>(from[2]), one;                           \
    [[maybe_unused]] Type##2 p(a, pun<Small>(from[3])), q(b, pun<Small>(from[4])), \
        r(c, pun<Small>(from[5])), pair;                                           \
    [[maybe_unused]] const double d = (float)a

#define FORMAT(name, Type, CASES, DEVICE_CASES)                                  \
    GROUP(name, CASES, SMALL_OPERANDS(Type, o.name))                             \
    GROUP(more_##name, DEVICE_CASES, SMALL_OPERANDS(Type, o.name))               \
    static void name##_on_host()                                                 \
    {                                                                            \
        static uint64_t results[sizeof name##_names / sizeof(char *) * THREADS]; \
        for (const operands &o : inputs) {                                       \
            uint64_t *out = results + (&o - inputs);                             \
            OPERANDS(o);                                                         \
            SMALL_OPERANDS(Type, o.name);                                        \
            CASES(EVALUATE)                                                      \
        }                                                                        \
        report(#name, name##_names, results);                                    \
    }

/* clang-format off */
#define HALVES(X) COMMON(X, half)
#define MORE_HALVES(X) DEVICE_ONLY(X, half)
#define BFLOATS(X) COMMON(X, bfloat16)
#define MORE_BFLOATS(X) DEVICE_ONLY(X, bfloat16)
/* clang-format on */
FORMAT(halves, __half, HALVES, MORE_HALVES)
FORMAT(bfloats, __nv_bfloat16, BFLOATS, MORE_BFLOATS)

/* With ON_HOST set, it prints the same, but the host computes what it can. */
int main(int argc, char **argv)
{
    start(argc, argv);
    if (getenv("ON_HOST")) {
        halves_on_host();
        bfloats_on_host();
    } else {
        RUN(halves, 128);
        RUN(bfloats, 128);
    }
    RUN(more_halves, 128);
    RUN(more_bfloats, 128);
}
