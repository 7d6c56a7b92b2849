/* Circular functions and the arctangent, without tables. Only a huge angle takes a branch, to
 * libclc. */
#include "arithmetic.h"
#include "coefficients.h"

__attribute__((overloadable, const)) real sin(real);
__attribute__((overloadable, const)) real cos(real);
__attribute__((overloadable, const)) real tan(real);

/* pi / 2 in three parts, which are enough for arguments below REDUCTION_LIMIT. */
#define HALF_PI_1 BY_PRECISION(0x1.921fb6p0f, 0x1.921fb54442d18p0)
#define HALF_PI_2 BY_PRECISION(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)
#define HALF_PI_3 BY_PRECISION(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110)
#define REDUCTION_LIMIT BY_PRECISION(0x1p17f, 0x1p40)

/* An angle as some quarter turns, of which only the low bits count, and what is left of it. */
struct angle {
    real_bits quarters;
    real sine, cosine;
};

/* (cos r - 1) / r^2 */
static real cosine_series(real square)
{
    return mad(polynomial(square, cos_terms), square, -0.5f);
}

static struct angle reduce_radians(real x)
{
    real shifted = mad(x, (real)(2 / PI), ROUNDING_SHIFT);
    real n = shifted - ROUNDING_SHIFT;
    real r = fused(n, -HALF_PI_3, fused(n, -HALF_PI_2, fused(n, -HALF_PI_1, x)));
    real cosine = mad(cosine_series(r * r), r * r, 1);
    return (struct angle){to_bits(shifted), odd_polynomial(r, sin_terms), cosine};
}

static real sine_of(struct angle a)
{
    return flip_sign(a.quarters & 1 ? a.cosine : a.sine, a.quarters << (REAL_WIDTH - 2));
}

static real cosine_of(struct angle a)
{
    return flip_sign(a.quarters & 1 ? a.sine : a.cosine, (a.quarters + 1) << (REAL_WIDTH - 2));
}

/* These are long and rare. Being cold, they stay calls instead of growing every kernel. */
__attribute__((cold)) static real sine_of_huge(real x)
{
    return sin(x);
}

__attribute__((cold)) static real cosine_of_huge(real x)
{
    return cos(x);
}

__attribute__((cold)) static real tangent_of_huge(real x)
{
    return tan(x);
}

static bool is_huge(real x)
{
    return unlikely(fabs(x) > REDUCTION_LIMIT);
}

real F(sin)(real x)
{
    real sine = flip_sign(sine_of(reduce_radians(fabs(x))), to_bits(x));
    return is_huge(x) ? sine_of_huge(x) : sine;
}

real F(cos)(real x)
{
    real cosine = cosine_of(reduce_radians(fabs(x)));
    return is_huge(x) ? cosine_of_huge(x) : cosine;
}

void F(sincos)(real x, real *sine, real *cosine)
{
    *sine = F(sin)(x);
    *cosine = F(cos)(x);
}

static real quotient_of_pairs(struct pair a, struct pair b)
{
    real reciprocal = 1 / b.hi;
    real rough = a.hi * reciprocal;
    return mad(fused(-rough, b.hi, a.hi) + mad(-rough, b.lo, a.lo), reciprocal, rough);
}

/* A quotient adds the errors of sine and cosine. Only float's bound allows that, so in double they
 * keep their low parts. */
real F(tan)(real x)
{
    if (!WC_DOUBLE)
        return F(sin)(x) / F(cos)(x);
    real shifted = mad(x, (real)(2 / PI), ROUNDING_SHIFT);
    real n = shifted - ROUNDING_SHIFT;
    real first = fused(n, -HALF_PI_1, x);
    struct pair second = exact_product(n, -HALF_PI_2);
    real rough = first + second.hi;
    real lost = (first - rough) + second.hi;
    struct pair r = exact_sum(rough, mad(n, -HALF_PI_3, second.lo) + lost);
    real square = r.hi * r.hi;
    real sine_tail =
        mad(square * polynomial(square, sin_terms), r.hi, mad(square * -0.5f, r.lo, r.lo));
    struct pair sine = exact_sum(r.hi, sine_tail);
    struct pair cosine = exact_sum(1, mad(cosine_series(square), square, -r.hi * r.lo));
    bool is_odd = to_bits(shifted) & 1;
    real ratio = quotient_of_pairs(is_odd ? cosine : sine, is_odd ? sine : cosine);
    return is_huge(x) ? tangent_of_huge(x) : x == 0 ? x : is_odd ? -ratio : ratio;
}

static struct angle reduce_half_turns(real x)
{
    real turn = x - 2 * F(trunc)(x / 2);
    real shifted = mad(turn, 2, ROUNDING_SHIFT);
    real rest = mad(shifted - ROUNDING_SHIFT, -0.5f, turn);
    struct pair r = exact_product(rest, 2 * HALF_PI_1);
    r.lo = mad(rest, 2 * HALF_PI_2, r.lo);
    real square = r.hi * r.hi;
    real sine = r.hi + mad(square * polynomial(square, sin_terms), r.hi, r.lo);
    real cosine = 1 + mad(cosine_series(square), square, -r.hi * r.lo);
    return (struct angle){to_bits(shifted), sine, cosine};
}

/* Adding zero makes a zero positive. */
real F(sinpi)(real x)
{
    return flip_sign(sine_of(reduce_half_turns(fabs(x))) + 0, to_bits(x));
}

real F(cospi)(real x)
{
    return cosine_of(reduce_half_turns(fabs(x))) + 0;
}

/* The angle of a point that is not below the x axis. */
static real angle_of(real height, real x)
{
    bool is_steep = height > fabs(x);
    real small = is_steep ? fabs(x) : height;
    real large = is_steep ? height : fabs(x);
    real ratio = small == large ? (small == 0 ? 0 : 1) : small / large;
    real angle = odd_polynomial(ratio, atan_terms);
    real quarters = is_steep ? 1 : signbit(x) ? 2 : 0;
    angle = is_steep == (bool)signbit(x) ? angle : -angle;
    return mad(quarters, HALF_PI_1, mad(quarters, HALF_PI_2, angle));
}

real F(atan2)(real y, real x)
{
    return copysign(angle_of(fabs(y), x), y);
}

real F(atan)(real x)
{
    return copysign(angle_of(fabs(x), 1), x);
}
