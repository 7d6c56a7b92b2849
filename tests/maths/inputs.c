/* The inputs: every combination of special values, then seeded random ones of several kinds. Only
 * exactly defined arithmetic is used, so that two machines make the same inputs. */
#include "cases.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

#pragma STDC FP_CONTRACT OFF

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Each stands for itself and its negative. A case of more arguments takes fewer of them. */
static const double float_specials[] = {
    0,       1,      INFINITY, NAN,          FLT_TRUE_MIN, FLT_MAX, 2.5,           FLT_MIN,
    0.5,     2,      3,        10,           M_PI,         M_PI_2,  0x1.fffffep-1, 0x1.000002p0,
    88.72,   89.41,  103.9,    128,          149.5,        35.04,   0x1p23,        0x1p24 - 1,
    0x1p-64, 0x1p64, 0x1p31,   0x1.f37c8ap95};
static const double double_specials[COUNT(float_specials)] = {0,
                                                              1,
                                                              INFINITY,
                                                              NAN,
                                                              DBL_TRUE_MIN,
                                                              DBL_MAX,
                                                              2.5,
                                                              DBL_MIN,
                                                              0.5,
                                                              2,
                                                              3,
                                                              10,
                                                              M_PI,
                                                              M_PI_2,
                                                              0x1.fffffffffffffp-1,
                                                              0x1.0000000000001p0,
                                                              709.78,
                                                              710.47,
                                                              745.1,
                                                              1024,
                                                              1074.5,
                                                              171.62,
                                                              0x1p52,
                                                              0x1p53 - 1,
                                                              0x1p-512,
                                                              0x1p512,
                                                              0x1p31,
                                                              0x1.6ac5b262ca1ffp849};

static size_t special_value_count(const struct maths_case *which)
{
    return 2 * (which->argument_count <= 2 ? COUNT(float_specials) : 4);
}

size_t special_input_count(const struct maths_case *which)
{
    size_t count = 1;
    for (int i = 0; i < which->argument_count; i++)
        count *= special_value_count(which);
    return count;
}

static struct arguments special_input(const struct maths_case *which, size_t index)
{
    const double *specials = which->is_float ? float_specials : double_specials;
    struct arguments input = {0};
    for (int i = 0; i < which->argument_count; i++) {
        size_t choice = index % special_value_count(which);
        double size = which->is_float ? (float)specials[choice / 2] : specials[choice / 2];
        input.value[i] = choice % 2 ? -size : size;
        index /= special_value_count(which);
    }
    return input;
}

/* The high half of a 128-bit multiplicative generator. */
static uint64_t next(unsigned __int128 *state)
{
    *state *= 0xda942042e4dd58b5;
    return (uint64_t)(*state >> 64);
}

static double between_plus_and_minus_one(unsigned __int128 *state)
{
    return (double)(int64_t)next(state) * 0x1p-63;
}

static double any_bits(unsigned __int128 *state, bool is_float)
{
    uint64_t bits = next(state);
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    double value = is_float ? narrow : wide;
    return isnan(value) ? NAN : value;
}

static double random_value(unsigned __int128 *state, bool is_float)
{
    static const double spans[] = {1, 1, 2, 2, 4, 12, 40, 190, 1100, 0x1p18, 0x1p41};
    double span = spans[next(state) % COUNT(spans)];
    double plain = span * between_plus_and_minus_one(state);
    double tiny =
        ldexp(between_plus_and_minus_one(state), -(int)(next(state) % (is_float ? 30 : 60)));
    switch (next(state) % 10) {
    case 0:
    case 1:
        return any_bits(state, is_float);
    case 2:
        return tiny;
    case 3:
        return rint(2 * plain) / 2 + tiny;
    case 4:
        return rint(plain) * M_PI_2;
    case 5:
        return rint(4 * plain) / 4;
    default:
        return plain;
    }
}

struct arguments make_input(const struct maths_case *which, size_t index)
{
    if (index < special_input_count(which))
        return special_input(which, index);
    uint64_t seed = index * 0x9e3779b97f4a7c15;
    unsigned __int128 state = (unsigned __int128)((seed ^ seed >> 29) * seed) << 64 | seed | 1;
    struct arguments input = {0};
    for (int i = 0; i < which->argument_count; i++)
        input.value[i] = random_value(&state, which->is_float);

    /* The hardest powers have a base near 1 and a result near the ends of the range. */
    if (which->argument_count == 2 && index % 4 == 0) {
        double x = 1.1 + between_plus_and_minus_one(&state) / 2;
        double rough_log = 2 * (x - 1) / (x + 1);
        input.value[0] = x;
        input.value[1] =
            (which->is_float ? 104 : 745) * between_plus_and_minus_one(&state) / rough_log;
    }
    for (int i = 0; i < which->argument_count && which->is_float; i++)
        input.value[i] = (float)input.value[i];
    return input;
}
