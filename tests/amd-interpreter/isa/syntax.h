/* An instruction as LLVM's disassembler prints it, taken apart. */
#ifndef AMD_INTERPRETER_ISA_SYNTAX_H
#define AMD_INTERPRETER_ISA_SYNTAX_H

#include "machine/wave.h"

enum place {
    ABSENT, /* as `off` is */
    SCALAR,
    VECTOR,
    INTEGER, /* an inline constant */
    REAL,    /* likewise; the value is a double's bits */
    LITERAL,
    SYMBOLIC /* such as hwreg(...), and whatever is unknown */
};

struct operand {
    enum place place;
    uint16_t index, count; /* of registers */
    uint64_t value;
    bool is_high_half, is_negated, is_absolute, extends_sign;
};

enum { MAX_OPERANDS = 6, MAX_MODIFIERS = 12 };

struct statement {
    const char *mnemonic;
    struct operand operands[MAX_OPERANDS];
    const char *operand_texts[MAX_OPERANDS];
    const char *modifiers[MAX_MODIFIERS];
    unsigned operand_count, modifier_count;
};

/* Cuts up the text, and points into it. */
void parse_statement(char *text, struct statement *statement);

/* Whether `word` is in `list`, which has spaces between its words. */
bool is_listed(const char *word, const char *list);
/* What follows `prefix` in `text`, or NULL if it does not start so. */
const char *after(const char *text, const char *prefix);

bool has_only_modifiers(const struct statement *statement, const char *names);
bool has_symbolic_operand(const struct statement *statement);
/* Returns what follows the colon, "" if nothing does, or NULL if the modifier is absent. */
const char *modifier(const struct statement *statement, const char *name);
int64_t number_modifier(const struct statement *statement, const char *name, int64_t otherwise);
/* Reads a list, as in op_sel:[0,1,0], and returns its length. An absent one changes no item. */
enum { MAX_ITEMS = 8 };
unsigned list_modifier(const struct statement *statement, const char *name,
                       uint8_t items[MAX_ITEMS]);

/* All the bits of a register, a pair of them, or an integer. */
static inline uint64_t operand_bits(const struct wave *wave, const struct operand *operand,
                                    unsigned lane)
{
    const unsigned index = operand->index;
    if (operand->place == SCALAR)
        return operand->count > 1 ? scalar_pair(wave, index) : wave->scalars[index];
    if (operand->place != VECTOR)
        return operand->value;
    return wave->vectors[index][lane] |
           (operand->count > 1 ? (uint64_t)wave->vectors[index + 1][lane] << 32 : 0);
}

static inline void set_operand(struct wave *wave, const struct operand *operand, unsigned lane,
                               uint64_t bits)
{
    for (unsigned i = 0; i < operand->count; i++, bits >>= 32)
        if (operand->place == SCALAR)
            wave->scalars[operand->index + i] = bits;
        else
            wave->vectors[operand->index + i][lane] = bits;
}

#endif
