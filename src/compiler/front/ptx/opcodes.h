/* Finds an opcode, such as "add.rn.f32", in the table of opcodes.def. */
#ifndef WC_COMPILER_PTX_OPCODES_H
#define WC_COMPILER_PTX_OPCODES_H

#include "devicelib/ptx/modifiers.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* The instructions that have a rule of their own. */
enum ptx_rule { PTX_LIBRARY, PTX_MOV, PTX_CVTA, PTX_BRA, PTX_BRX, PTX_CALL, PTX_RET, PTX_EXIT };

enum ptx_slot_kind {
    PTX_SLOT_VALUE,
    PTX_SLOT_ADDRESS,
    PTX_SLOT_VALUE_OR_SYMBOL,
    PTX_SLOT_CARRY,
    PTX_SLOT_AFTER_BAR,
    PTX_SLOT_SIZE_OR_PREDICATE,
    PTX_SLOT_VARIABLE_LIST,
};

/* What one operand of a form may be. */
struct ptx_slot {
    enum ptx_slot_kind kind;
    enum ptx_type type;
    unsigned length; /* of its list in braces; 0 if it has none */
    bool is_result, is_optional, may_be_wider;
    bool opens_bracket, closes_bracket;
};

enum { PTX_MAX_SLOTS = 8, PTX_MAX_VALUES = 18 };

struct ptx_opcode {
    const char *text;
    const char *function;
    enum ptx_rule rule;
    struct ptx_modifiers modifiers;
    unsigned slot_count;
    struct ptx_slot slots[PTX_MAX_SLOTS];
};

/* Whether the table has it. If so, fills in *opcode, which borrows `text`. */
bool wc_ptx_find_opcode(const char *text, struct ptx_opcode *opcode);
/* Whether any form starts with the first word of `text`. */
bool wc_ptx_knows_instruction(const char *text);
enum ptx_type wc_ptx_type_named(const char *word);

/* The whole table, as Markdown. */
void wc_ptx_print_coverage(FILE *to);

#endif
