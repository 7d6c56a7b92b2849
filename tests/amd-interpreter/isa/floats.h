/* Floating-point values of every width are held as doubles, which lose nothing of them. */
#ifndef AMD_INTERPRETER_ISA_FLOATS_H
#define AMD_INTERPRETER_ISA_FLOATS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

union value {
    uint64_t u;
    int64_t i;
    double f;
};

#define QUIET_BIT (UINT64_C(1) << 51)

union single {
    uint32_t bits;
    float value;
};

__extension__ union half {
    uint16_t bits;
    _Float16 value;
};

static inline unsigned fraction_bits(unsigned width)
{
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

static inline double least_normal(unsigned width)
{
    return width == 16 ? 0x1p-14 : width == 32 ? 0x1p-126 : 0x1p-1022;
}

static inline double flush(double x, unsigned width)
{
    return fabs(x) < least_normal(width) ? copysign(0, x) : x;
}

static inline double quieten(double x)
{
    return isnan(x) ? (union value){(union value){.f = x}.u | QUIET_BIT}.f : x;
}

/* Unlike C's conversions, these two leave a signalling NaN as it is. */
static inline double widen(uint64_t bits, unsigned width)
{
    if (width == 64)
        return (union value){bits}.f;
    union value wide = {.f = width == 32 ? (double)(union single){bits}.value
                                         : (double)(union half){bits}.value};
    if (isnan(wide.f) && !(bits >> (fraction_bits(width) - 1) & 1))
        wide.u &= ~QUIET_BIT;
    return wide.f;
}

__extension__ static inline uint64_t narrow(double x, unsigned width)
{
    const union value wide = {.f = x};
    if (width == 64)
        return wide.u;
    const uint64_t bits = width == 32 ? (union single){.value = (float)x}.bits
                                      : (union half){.value = (_Float16)x}.bits;
    if (isnan(x) && !(wide.u & QUIET_BIT))
        return bits & ~(UINT64_C(1) << (fraction_bits(width) - 1));
    return bits;
}

static inline double round_to(double x, unsigned width)
{
    return widen(narrow(x, width), width);
}

#endif
