/* What each atomic instruction makes of the value in memory. */
#include "isa/instruction.h"

#include <string.h>

/* clang-format off */
enum update {
    SWAP, COMPARE_SWAP, COMPARE_FIRST_SWAP, ADD, SUBTRACT, REVERSE_SUBTRACT, SUBTRACT_IF_ENOUGH,
    SUBTRACT_TO_ZERO, MINIMUM, MAXIMUM, AND, OR, XOR, MASKED_OR, INCREMENT, DECREMENT, ADD_HALVES,
    ADD_BFLOATS
};

/* The kind is for the older names, which do not end in a type. */
static const struct atomic {
    const char *names;
    enum update update;
    unsigned kind;
} atomics[] = {
    {"swap wrxchg storexchg", SWAP, U},    {"cmpswap cmpstore", COMPARE_SWAP, U},
    {"cmpst", COMPARE_FIRST_SWAP, U},      {"add", ADD, U},
    {"sub", SUBTRACT, U},                  {"rsub", REVERSE_SUBTRACT, U},
    {"cond_sub", SUBTRACT_IF_ENOUGH, U},   {"csub sub_clamp", SUBTRACT_TO_ZERO, U},
    {"min umin min_num", MINIMUM, U},      {"max umax max_num", MAXIMUM, U},
    {"smin", MINIMUM, I},                  {"smax", MAXIMUM, I},
    {"fmin", MINIMUM, F},                  {"fmax", MAXIMUM, F},
    {"and", AND, U},                       {"or", OR, U},
    {"xor", XOR, U},                       {"mskor", MASKED_OR, U},
    {"inc", INCREMENT, U},                 {"dec", DECREMENT, U},
    {"pk_add_f16", ADD_HALVES, U},         {"pk_add_bf16", ADD_BFLOATS, U},
};
/* clang-format on */

const struct atomic *find_atomic(const char *name, unsigned *type)
{
    g_autofree char *verb = g_strdup(name);
    char *suffix = strrchr(verb, '_');
    unsigned kind = 0, width = 32;
    if (suffix && is_listed(suffix + 1, "x2 b32 b64 u32 u64 i32 i64 f32 f64")) {
        kind = suffix[1] == 'f' ? F : suffix[1] == 'i' ? I : 0;
        width = suffix[2] == '3' ? 32 : 64;
        *suffix = '\0';
    }
    for (const struct atomic *atomic = atomics; atomic < atomics + G_N_ELEMENTS(atomics); atomic++)
        if (is_listed(verb, atomic->names)) {
            *type = (kind ? kind : atomic->kind) | width;
            const bool suits_floats =
                atomic->update == ADD || atomic->update == MINIMUM || atomic->update == MAXIMUM;
            return kind != F || suits_floats ? atomic : NULL;
        }
    return NULL;
}

static uint64_t update_float(enum update update, unsigned width, uint64_t old, uint64_t data)
{
    const double x = widen(old, width), y = widen(data, width);
    if (update == ADD)
        return narrow(x + y, width);
    if (isnan(x) || isnan(y))
        return isnan(y) ? old : data;
    const bool is_data_less = y < x || (y == x && signbit(y));
    return is_data_less == (update == MINIMUM) ? data : old;
}

static uint32_t add_halves(uint32_t a, uint32_t b)
{
    return narrow(widen(a & 0xffff, 16) + widen(b & 0xffff, 16), 16);
}

static uint32_t add_bfloats(uint32_t a, uint32_t b)
{
    const double sum = widen(a << 16, 32) + widen(b << 16, 32);
    const uint32_t bits = narrow(sum, 32);
    return (isnan(sum) ? bits : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

uint64_t apply_atomic(const struct atomic *atomic, unsigned type, uint64_t old, uint64_t data,
                      uint64_t other)
{
    const unsigned width = type & WIDTH;
    if ((type & KIND) == F)
        return update_float(atomic->update, width, old, data);
    const bool is_data_less =
        (type & KIND) == I ? sign_extend(data, width) < sign_extend(old, width) : data < old;
    /* clang-format off */
    switch (atomic->update) {
    case SWAP:               return data;
    case COMPARE_SWAP:       return old == other ? data : old;
    case COMPARE_FIRST_SWAP: return old == data ? other : old;
    case ADD:                return old + data;
    case SUBTRACT:           return old - data;
    case REVERSE_SUBTRACT:   return data - old;
    case SUBTRACT_IF_ENOUGH: return old >= data ? old - data : old;
    case SUBTRACT_TO_ZERO:   return old - MIN(old, data);
    case MINIMUM:            return is_data_less ? data : old;
    case MAXIMUM:            return is_data_less ? old : data;
    case AND:                return old & data;
    case OR:                 return old | data;
    case XOR:                return old ^ data;
    case MASKED_OR:          return (old & ~data) | other;
    case INCREMENT:          return old >= data ? 0 : old + 1;
    case DECREMENT:          return old == 0 || old > data ? data : old - 1;
    case ADD_HALVES:         return add_halves(old, data) | add_halves(old >> 16, data >> 16) << 16;
    case ADD_BFLOATS:        return add_bfloats(old, data) | add_bfloats(old >> 16, data >> 16) << 16;
    }
    /* clang-format on */
    return old;
}
