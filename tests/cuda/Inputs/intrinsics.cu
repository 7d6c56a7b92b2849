/* The intrinsics on integers and floats, and the maths functions that are exact. */
#include "cases.h"

/* clang-format off */
#define ARITHMETIC(X, letter, fma, a, b, c) \
    EACH_ROUNDING(X, __##letter##add, a, b) EACH_ROUNDING(X, __##letter##sub, a, b) \
    EACH_ROUNDING(X, __##letter##mul, a, b) EACH_ROUNDING(X, __##letter##div, a, b) \
    EACH_ROUNDING(X, __##letter##rcp, a) EACH_ROUNDING(X, __##letter##sqrt, a) \
    EACH_ROUNDING(X, __##fma, a, b, c) X(__##letter##add_rn(a * b, c)) \
    X(__##letter##add_ru(a * c, b)) X(__##letter##mul_rn(b, c) + a)
#define FLOATS(X) \
    ARITHMETIC(X, f, fmaf, f, g, h) X(__frsqrt_rn(f)) X(__saturatef(f)) \
    X(__fmaf_ieee_rd(f, g, h))
#define DOUBLES(X) ARITHMETIC(X, d, fma, x, y, z)
/* clang-format on */
GROUP(floats, FLOATS)
GROUP(doubles, DOUBLES)

/* clang-format off */
#define WITH_INTEGER(X, name, n) \
    EACH_ROUNDING(X, __float2##name, f) EACH_ROUNDING(X, __double2##name, x) \
    EACH_ROUNDING(X, __##name##2float, n)
#define CONVERSIONS(X) \
    WITH_INTEGER(X, int, i) WITH_INTEGER(X, uint, u) WITH_INTEGER(X, ll, l) \
    WITH_INTEGER(X, ull, ul) EACH_ROUNDING(X, __ll2double, l) EACH_ROUNDING(X, __ull2double, ul) \
    EACH_ROUNDING(X, __double2float, x) X(__int2double_rn(i)) X(__uint2double_rn(u)) \
    X(__float_as_int(f)) X(__float_as_uint(f)) X(__int_as_float(i)) X(__uint_as_float(u)) \
    X(__double_as_longlong(x)) X(__longlong_as_double(l)) X(__double2hiint(x)) \
    X(__double2loint(x)) X(__hiloint2double(i, j))
/* clang-format on */
GROUP(conversions, CONVERSIONS)

/* clang-format off */
#define INTEGERS(X) \
    X(__brev(u)) X(__brevll(ul)) X(__clz(i)) X(__clzll(l)) X(__ffs(i)) X(__ffsll(l)) X(__popc(u)) \
    X(__popcll(ul)) X(__nv_bswap16(u)) X(__nv_bswap32(u)) X(__nv_bswap64(ul)) X(__mul24(i, j)) \
    X(__umul24(u, v)) X(__mulhi(i, j)) X(__umulhi(u, v)) X(__mul64hi(l, m)) X(__umul64hi(ul, um)) \
    X(__hadd(i, j)) X(__rhadd(i, j)) X(__uhadd(u, v)) X(__urhadd(u, v)) X(__sad(i, j, w)) \
    X(__usad(u, v, w)) X(__byte_perm(u, v, w)) X(__funnelshift_l(u, v, w)) \
    X(__funnelshift_r(u, v, w)) X(__funnelshift_lc(u, v, w % 40)) \
    X(__funnelshift_rc(u, v, w % 40)) X(__dp4a(i, j, k)) X(__dp4a(u, v, w)) \
    X(__dp4a(pun<char4>(i), pun<char4>(j), k)) X(__dp2a_lo(i, j, k)) X(__dp2a_hi(i, j, k)) \
    X(__dp2a_lo(u, v, w)) X(__dp2a_hi(u, v, w)) X(__fns(u, id % 32, (int)(id / 32 % 17) - 8)) \
    X(min(i, j)) X(max(i, v)) X(min(u, j)) X(max(l, m)) X(min(l, um)) X(umin(u, v)) \
    X(llmax(l, m)) X(ullmin(ul, um)) X(max((long)l, (long)m)) X(min((short)i, (char)j)) \
    X(abs(i / 2)) X(abs(l / 2)) X(std::abs((long)l / 2)) X(llabs(l / 2))
/* clang-format on */
GROUP(integers, INTEGERS)

/* clang-format off */
#define COMPARISON(X, name) X(__vcmp##name(u, v)) X(__vset##name(u, v))
#define BY_SIGN(X, sign, n) \
    X(__vadd##sign##s##n(u, v)) X(__vsub##sign##s##n(u, v)) X(__vabsdiff##sign##n(u, v)) \
    X(__vavg##sign##n(u, v)) X(__vmin##sign##n(u, v)) X(__vmax##sign##n(u, v)) \
    X(__vsad##sign##n(u, v)) COMPARISON(X, lt##sign##n) COMPARISON(X, le##sign##n) \
    COMPARISON(X, gt##sign##n) COMPARISON(X, ge##sign##n)
#define BY_COUNT(X, n) \
    BY_SIGN(X, s, n) BY_SIGN(X, u, n) X(__vadd##n(u, v)) X(__vsub##n(u, v)) X(__vhaddu##n(u, v)) \
    COMPARISON(X, eq##n) COMPARISON(X, ne##n) X(__vneg##n(u)) X(__vnegss##n(u)) X(__vabs##n(u)) \
    X(__vabsss##n(u))
#define THREE_WAY(X, name, type) \
    X(__vi##name##3_##type(u, v, w)) X(__viadd##name##_##type(u, v, w))
#define EXTREMES(X, name) \
    THREE_WAY(X, name, s32) THREE_WAY(X, name, u32) THREE_WAY(X, name, s16x2) \
    THREE_WAY(X, name, u16x2) THREE_WAY(X, name, s32_relu) THREE_WAY(X, name, s16x2_relu) \
    X(__vi##name##_s32_relu(i, j)) X(__vi##name##_s16x2_relu(u, v)) \
    X(__vib##name##_s32(i, j, &p)) X(p) X(__vib##name##_u32(u, v, &p)) X(p) \
    X(__vib##name##_s16x2(u, v, &p, &q)) X(2 * p + q) X(__vib##name##_u16x2(u, v, &p, &q)) \
    X(2 * p + q)
#define PACKED(X) BY_COUNT(X, 2) BY_COUNT(X, 4) EXTREMES(X, min) EXTREMES(X, max)
/* clang-format on */
GROUP(packed, PACKED, bool p, q)

/* Adding 0 hides which zero is the greater, which C leaves open. */
/* clang-format off */
#define EXACT(X, a, b, c, whole) \
    X(ceil(a)) X(floor(a)) X(trunc(a)) X(round(a)) X(rint(a)) X(std::nearbyint(a)) X(fabs(a)) \
    X(abs(a)) X(sqrt(a)) X(fma(a, b, c)) X(fmod(a, b)) X(remainder(a, b)) X(fdim(a, b)) \
    X(copysign(a, b == b ? b : 1)) X(ldexp(a, i % 300)) X(logb(a)) X(nextafter(a, b)) \
    X(frexp(a, &e)) X(isfinite(a) ? e : 0) X(modf(a, &whole)) X(whole) X(remquo(a, b, &e)) \
    X(min(a, b) + 0) X(max(a, b) + 0) X(fmin(a, b) + 0) X(isnan(a)) X(std::isinf(a)) \
    X(a == a && signbit(a))
#define MATHS(X) \
    EXACT(X, f, g, h, whole_f) EXACT(X, x, y, z, whole_x) X(max(f, y) + 0) X(fdividef(f, g)) \
    X(sizeof pow(f, g)) X(sizeof pow(f, 2)) X(sizeof pow(f, y)) X(sizeof sin(f)) \
    X(sizeof sqrt(i)) X(sizeof rsqrt(f)) X(sizeof exp10(f)) X(sizeof erfinv(f)) \
    X(sizeof normcdf(f))
/* clang-format on */
GROUP(maths, MATHS, int e; float whole_f; double whole_x)

int main(int argc, char **argv)
{
    start(argc, argv);
    RUN(floats, 128);
    RUN(doubles, 128);
    RUN(conversions, 128);
    RUN(integers, 128);
    RUN(packed, 128);
    RUN(maths, 128);
}
