/* What the arithmetic instructions compute, scalar and vector alike. An operation sees integers
 * extended to 64 bits and floating-point values as doubles, so one serves for every width.
 * Registers, modifiers and rounding are the business of alu_decode.c and alu_execute.c. */
#ifndef AMD_INTERPRETER_ISA_OPERATION_H
#define AMD_INTERPRETER_ISA_OPERATION_H

#include "isa/floats.h"
#include "machine/wave.h"

/* A kind and a width. U, I and F alone take their width from the # in a name. A MASK has a bit for
 * each lane; for a scalar instruction it is SCC. */
/* clang-format off */
enum value_type {
    WIDTH = 0xff, KIND = 0xf00, MASK = 0x400,
    U = 0x100, U8 = U | 8, U16 = U | 16, U24 = U | 24, U32 = U | 32, U64 = U | 64,
    I = 0x200, I8 = I | 8, I16 = I | 16, I24 = I | 24, I32 = I | 32, I64 = I | 64,
    F = 0x300, F16 = F | 16, F32 = F | 32, F64 = F | 64,
};
/* clang-format on */

enum { MAX_SOURCES = 4 };

struct lanes {
    unsigned first, end;
    unsigned width, source_width; /* of the result, and of the first source */
    unsigned parameter;
    union value sources[MAX_SOURCES][MAX_LANES], results[MAX_LANES];
    bool flags[MAX_LANES];
};

enum trait {
    /* What goes to SCC. With CARRY and OWN_FLAG, a vector instruction has an operand for it. */
    NONZERO = 1 << 0,
    CARRY = 1 << 1,
    OVERFLOW = 1 << 2,
    FIRST_CHOSEN = 1 << 3,
    OWN_FLAG = 1 << 4, /* the operation sets lanes.flags */
    FLAG_TRAITS = (1 << 5) - 1,

    REVERSED = 1 << 5, /* the first two sources change places */
    SATURATES = 1 << 6,
    FLUSHES = 1 << 7, /* subnormal floats, whatever the mode */
    NEVER_FLUSHES = 1 << 8,
    MIXED = 1 << 9,           /* op_sel_hi says which sources are halves */
    HIGH_RESULT = 1 << 10,    /* the result goes to the high half */
    INDEXED_SOURCE = 1 << 11, /* M0 is added to the register's number */
    INDEXED_RESULT = 1 << 12,
    SIGNS_IN_NEG = 1 << 13, /* neg_lo says which sources are signed, and becomes the parameter */
};

struct operation {
    /* With spaces between them, and without _e32, _nc, dual_, pk_ and the like. */
    const char *names;
    void (*compute)(struct lanes *);
    /* The result, then the sources. A source that the text leaves out is VCC or SCC if it is a
     * MASK, and otherwise the result's register. */
    unsigned types[1 + MAX_SOURCES];
    unsigned traits, parameter;
};

/* Each table ends with a row of zeros. */
extern const struct operation integer_operations[], float_operations[];

/* A comparison's parameter has a bit for each outcome that makes it true. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

/* Defines an operation by its result in each lane, as a member of union value. The expression sees
 * the sources a, b, c and d, and `lane`, `width` and `parameter`. */
#define OPERATION(name, member, expression)                                              \
    static void name(struct lanes *lanes)                                                \
    {                                                                                    \
        G_GNUC_UNUSED const unsigned width = lanes->width, parameter = lanes->parameter; \
        for (size_t lane = lanes->first, end = lanes->end; lane < end; lane++) {         \
            G_GNUC_UNUSED const union value a = lanes->sources[0][lane],                 \
                                            b = lanes->sources[1][lane],                 \
                                            c = lanes->sources[2][lane],                 \
                                            d = lanes->sources[3][lane];                 \
            lanes->results[lane].member = (expression);                                  \
        }                                                                                \
    }

static inline int64_t sign_extend(uint64_t bits, unsigned width)
{
    return width ? (int64_t)(bits << (64 - width)) >> (64 - width) : 0;
}

#endif
