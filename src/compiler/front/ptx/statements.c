/* A function's body: labels, scopes and instructions, whose operands must fit their opcode. */
#include "compiler/front/ptx/parser.h"

#include <string.h>

static struct ptx_operand *add_operand(struct ptx_parser *p, struct ptx_operand operand)
{
    g_array_append_val(p->operands, operand);
    return &g_array_index(p->operands, struct ptx_operand, p->operands->len - 1);
}

static bool is_variable(const struct ptx_symbol *symbol)
{
    return symbol->space >= PTX_SPACE_GLOBAL && symbol->space <= PTX_SPACE_PARAM;
}

static void check_register(struct ptx_parser *p, struct ptx_position position,
                           const struct ptx_symbol *symbol, struct ptx_slot slot)
{
    if (symbol->space != PTX_SPACE_REGISTER &&
        (symbol->space != PTX_SPACE_SPECIAL || slot.is_result))
        wc_ptx_fail(p, position, "'%s' is not a register that can stand here", symbol->name);
    unsigned bits = ptx_bits(symbol->type), wanted = ptx_bits(slot.type);
    /* Old code reads the 32-bit special registers as 16 bits. */
    bool may_be_wider = slot.may_be_wider || (symbol->space == PTX_SPACE_SPECIAL && wanted == 16);
    if (bits != wanted && !(may_be_wider && bits > wanted))
        wc_ptx_fail(p, position, "'%s' has %u bit%s, and this operand needs %u", symbol->name, bits,
                    bits == 1 ? "" : "s", wanted);
}

static uint64_t read_addend(struct ptx_parser *p)
{
    return wc_ptx_is(p, "+") || wc_ptx_is(p, "-") ? wc_ptx_constant(p, PTX_S64) : 0;
}

/* What may follow a name: `+ 8`, or `[2]` or `[i + 2]` in units of its type. */
static struct ptx_operand read_offset(struct ptx_parser *p, struct ptx_symbol *symbol)
{
    if (!symbol->is_array || !wc_ptx_accept(p, "["))
        return (struct ptx_operand){.symbol = symbol, .number = read_addend(p)};
    struct ptx_operand element = {.symbol = symbol};
    if (wc_ptx_at_name(p)) {
        struct ptx_position position = p->position;
        element.index = wc_ptx_use_symbol(p);
        check_register(p, position, element.index,
                       (struct ptx_slot){.type = PTX_B32, .is_result = true, .may_be_wider = true});
    }
    element.number = (element.index ? read_addend(p) : wc_ptx_constant(p, PTX_S64)) *
                     (ptx_bits(symbol->type) / 8);
    wc_ptx_expect(p, "]");
    return element;
}

static struct ptx_operand read_named_value(struct ptx_parser *p, struct ptx_slot slot)
{
    struct ptx_position position = p->position;
    struct ptx_symbol *symbol = wc_ptx_use_symbol(p);
    bool takes_address = slot.kind == PTX_SLOT_VALUE_OR_SYMBOL && ptx_bits(slot.type) >= 32;
    bool is_function = symbol->space == PTX_SPACE_FUNCTION && !symbol->function->is_kernel;
    if (takes_address && (is_function || is_variable(symbol))) {
        if ((is_function || symbol->space == PTX_SPACE_GLOBAL) && ptx_bits(slot.type) != 64)
            wc_ptx_fail(p, position, "the address of '%s' needs 64 bits", symbol->name);
        if (is_function)
            symbol->function->is_address_taken = true;
        symbol->is_address_taken = true;
        return read_offset(p, symbol);
    }
    if (slot.kind == PTX_SLOT_SIZE_OR_PREDICATE && symbol->type == PTX_PRED)
        slot.type = PTX_PRED;
    check_register(p, position, symbol, slot);
    bool may_add = !slot.is_result && symbol->space == PTX_SPACE_REGISTER &&
                   slot.type != PTX_PRED && !ptx_is_float(slot.type);
    return (struct ptx_operand){.symbol = symbol, .number = may_add ? read_addend(p) : 0};
}

static struct ptx_operand read_value(struct ptx_parser *p, struct ptx_slot slot)
{
    if (slot.is_result)
        return wc_ptx_accept(p, "_") ? (struct ptx_operand){0} : read_named_value(p, slot);
    bool is_negated = slot.type == PTX_PRED && wc_ptx_accept(p, "!");
    struct ptx_operand operand =
        wc_ptx_at_name(p) ? read_named_value(p, slot)
                          : (struct ptx_operand){.number = wc_ptx_constant(p, slot.type)};
    operand.is_negated = is_negated;
    return operand;
}

static bool is_in_space(const struct ptx_symbol *variable, const struct ptx_modifiers *how)
{
    enum ptx_space space = variable->space;
    if (!PTX_HAS(*how, GLOBAL) && !PTX_HAS(*how, SHARED) && !PTX_HAS(*how, CONST))
        return !PTX_HAS(*how, LOCAL) || space == PTX_SPACE_LOCAL || space == PTX_SPACE_PARAM;
    return (space == PTX_SPACE_GLOBAL && PTX_HAS(*how, GLOBAL)) ||
           (space == PTX_SPACE_SHARED && PTX_HAS(*how, SHARED)) ||
           (space == PTX_SPACE_CONST && PTX_HAS(*how, CONST));
}

static struct ptx_operand read_address(struct ptx_parser *p, const struct ptx_opcode *opcode)
{
    bool has_brackets = wc_ptx_accept(p, "[");
    struct ptx_position position = p->position;
    struct ptx_operand address = {0};
    if (has_brackets && !wc_ptx_at_name(p)) {
        if (PTX_HAS(opcode->modifiers, LOCAL) || PTX_HAS(opcode->modifiers, CONST))
            wc_ptx_fail(p, position, "a local or constant address must come from a variable");
        address.number = wc_ptx_constant(p, PTX_U64);
    } else {
        struct ptx_symbol *base = wc_ptx_use_symbol(p);
        bool is_register = has_brackets && base->space == PTX_SPACE_REGISTER;
        bool may_be_short = PTX_HAS(opcode->modifiers, SHARED) ||
                            PTX_HAS(opcode->modifiers, LOCAL) || PTX_HAS(opcode->modifiers, CONST);
        if (is_register ? ptx_bits(base->type) < (may_be_short ? 32 : 64)
                        : !is_variable(base) || !is_in_space(base, &opcode->modifiers))
            wc_ptx_fail(p, position, "'%s' is not an address that '%s' can use", base->name,
                        opcode->text);
        address = read_offset(p, base);
    }
    if (has_brackets)
        wc_ptx_expect(p, "]");
    return address;
}

static void read_vector(struct ptx_parser *p, struct ptx_slot slot)
{
    struct ptx_position position = p->position;
    const struct ptx_symbol *vector = wc_ptx_use_symbol(p);
    if (slot.length && vector->vector_length != slot.length)
        wc_ptx_fail(p, position, "'%s' has %u elements, and this operand needs %u", vector->name,
                    vector->vector_length, slot.length);
    for (unsigned i = 0; i < vector->vector_length; i++) {
        check_register(p, position, &vector->elements[i], slot);
        add_operand(p, (struct ptx_operand){.symbol = &vector->elements[i]});
    }
}

static void read_slot(struct ptx_parser *p, const struct ptx_opcode *opcode, struct ptx_slot slot)
{
    if (slot.kind == PTX_SLOT_ADDRESS) {
        add_operand(p, read_address(p, opcode));
        return;
    }
    if (slot.length && wc_ptx_at_vector(p)) {
        read_vector(p, slot);
        return;
    }
    bool has_braces = slot.length > 1 || (slot.length && wc_ptx_is(p, "{"));
    if (has_braces)
        wc_ptx_expect(p, "{");
    for (unsigned i = 0; i < MAX(slot.length, 1); i++) {
        if (i)
            wc_ptx_expect(p, ",");
        add_operand(p, read_value(p, slot));
    }
    if (has_braces)
        wc_ptx_expect(p, "}");
}

/* No list or other optional operand follows an optional one. */
static bool is_written(struct ptx_parser *p, const struct ptx_opcode *opcode, unsigned index)
{
    struct ptx_slot slot = opcode->slots[index];
    if (slot.is_optional)
        return wc_ptx_is(p, ",") && wc_ptx_commas_in_statement(p) >= opcode->slot_count - 1 - index;
    return slot.kind == PTX_SLOT_AFTER_BAR
               ? wc_ptx_accept(p, "|")
               : slot.kind != PTX_SLOT_CARRY && slot.kind != PTX_SLOT_VARIABLE_LIST;
}

/* These return the number of results. */

static unsigned read_slots(struct ptx_parser *p, const struct ptx_opcode *opcode)
{
    unsigned result_count = 0;
    for (unsigned i = 0; i < opcode->slot_count; i++) {
        struct ptx_slot slot = opcode->slots[i];
        p->definition->function->asks_spaces |= slot.kind == PTX_SLOT_VARIABLE_LIST;
        if (!is_written(p, opcode, i)) {
            add_operand(p, (struct ptx_operand){.number = PTX_ABSENT});
        } else {
            if (i && slot.kind != PTX_SLOT_AFTER_BAR)
                wc_ptx_expect(p, ",");
            if (slot.opens_bracket)
                wc_ptx_expect(p, "[");
            read_slot(p, opcode, slot);
            if (slot.closes_bracket)
                wc_ptx_expect(p, "]");
        }
        result_count = slot.is_result ? p->operands->len : result_count;
    }
    return result_count;
}

/* The parts' width is known only from their number. */
static unsigned read_parts(struct ptx_parser *p, enum ptx_type whole, bool are_results)
{
    struct ptx_position position = p->position;
    struct ptx_slot slot = {.type = PTX_B8, .may_be_wider = true, .is_result = are_results};
    guint first = p->operands->len;
    if (wc_ptx_accept(p, "{")) {
        do {
            slot.type = wc_ptx_at_name(p) ? PTX_B8 : PTX_B32;
            add_operand(p, read_value(p, slot));
        } while (wc_ptx_accept(p, ","));
        wc_ptx_expect(p, "}");
    } else {
        read_vector(p, slot);
    }
    unsigned count = p->operands->len - first, bits = ptx_bits(whole) / count;
    if (count == 3 || count > 4 || bits < 8)
        wc_ptx_fail(p, position, "this register cannot have %u parts", count);
    slot = (struct ptx_slot){.type = PTX_B8 + __builtin_ctz(bits / 8)};
    for (guint i = first; i < p->operands->len; i++) {
        const struct ptx_symbol *part = g_array_index(p->operands, struct ptx_operand, i).symbol;
        if (part)
            check_register(p, position, part, slot);
    }
    return count;
}

static unsigned read_move(struct ptx_parser *p, enum ptx_type type)
{
    unsigned result_count = 1;
    if (wc_ptx_is(p, "{") || wc_ptx_at_vector(p))
        result_count = read_parts(p, type, true);
    else
        add_operand(p, read_value(p, (struct ptx_slot){.type = type, .is_result = true}));
    wc_ptx_expect(p, ",");
    if (result_count == 1 && (wc_ptx_is(p, "{") || wc_ptx_at_vector(p)))
        read_parts(p, type, false);
    else
        add_operand(
            p, read_value(p, (struct ptx_slot){.kind = PTX_SLOT_VALUE_OR_SYMBOL, .type = type}));
    return result_count;
}

/* A constant argument's type is not known until the prototype, so it keeps its own bits. */
static struct ptx_operand read_argument(struct ptx_parser *p, bool is_result)
{
    struct ptx_operand argument = {0};
    if (is_result && wc_ptx_accept(p, "_"))
        return argument;
    if (is_result || wc_ptx_at_name(p))
        argument.symbol = wc_ptx_use_symbol(p);
    else
        argument.number = wc_ptx_untyped_constant(p, &argument.real_type);
    return argument;
}

static void read_arguments(struct ptx_parser *p, bool are_results)
{
    if (wc_ptx_accept(p, ")"))
        return;
    do
        add_operand(p, read_argument(p, are_results));
    while (wc_ptx_accept(p, ","));
    wc_ptx_expect(p, ")");
}

static bool fit_to_parameter(struct ptx_parser *p, struct ptx_operand *argument,
                             const struct ptx_symbol *parameter, bool is_result)
{
    if (is_result && !argument->symbol) { /* it is discarded, into a variable of its own */
        argument->symbol = wc_ptx_allocate(p, sizeof *argument->symbol);
        *argument->symbol = (struct ptx_symbol){.name = "_",
                                                .space = PTX_SPACE_PARAM,
                                                .alignment = parameter->alignment,
                                                .size_bytes = parameter->size_bytes};
    }
    const struct ptx_symbol *symbol = argument->symbol;
    if (argument->real_type)
        return wc_ptx_convert_real(&argument->number, argument->real_type, parameter->type);
    if (!symbol)
        return parameter->size_bytes <= sizeof argument->number;
    return (symbol->space == PTX_SPACE_PARAM || symbol->space == PTX_SPACE_REGISTER ||
            symbol->space == PTX_SPACE_VECTOR) &&
           (symbol->size_bytes == parameter->size_bytes || !parameter->size_bytes);
}

static void check_arguments(struct ptx_parser *p, struct ptx_position position,
                            const struct ptx_symbol *callee, unsigned result_count)
{
    /* A table of functions may stand for their prototype. */
    if (callee->value && callee->value->relocations->len)
        callee = g_array_index(callee->value->relocations, struct ptx_relocation, 0).target;
    const struct ptx_function *function = callee->function;
    if (!function || function->is_kernel)
        wc_ptx_fail(p, position, "'%s' is not a function or a prototype of one", callee->name);
    /* An array of no size comes last, and may be left out. */
    const GPtrArray *parameters = function->parameters;
    if (p->operands->len == parameters->len && parameters->len > result_count &&
        !((struct ptx_symbol *)parameters->pdata[parameters->len - 1])->size_bytes)
        add_operand(p, (struct ptx_operand){0});
    bool fits =
        result_count == function->result_count && p->operands->len - 1 == function->parameters->len;
    for (guint i = 0; fits && i < function->parameters->len; i++)
        fits = fit_to_parameter(p, &g_array_index(p->operands, struct ptx_operand, i + 1),
                                function->parameters->pdata[i], i < result_count);
    if (!fits)
        wc_ptx_fail(p, position, "this call does not match the declaration of '%s' at line %u",
                    callee->name, callee->position.line);
}

static unsigned read_call(struct ptx_parser *p)
{
    add_operand(p, (struct ptx_operand){0});
    if (wc_ptx_accept(p, "(")) {
        read_arguments(p, true);
        wc_ptx_expect(p, ",");
    }
    unsigned result_count = p->operands->len - 1;
    struct ptx_position position = p->position;
    struct ptx_symbol *callee = wc_ptx_use_symbol(p);
    g_array_index(p->operands, struct ptx_operand, 0).symbol = callee;
    bool has_more = wc_ptx_accept(p, ",");
    if (has_more && wc_ptx_accept(p, "(")) {
        read_arguments(p, false);
        has_more = wc_ptx_accept(p, ",");
    }
    if (has_more || callee->space != PTX_SPACE_FUNCTION) {
        check_register(p, position, callee, (struct ptx_slot){.type = PTX_B64, .is_result = true});
        p->definition->function->calls_indirectly = true;
        callee = wc_ptx_use_symbol(p);
    }
    check_arguments(p, position, callee, result_count);
    return result_count;
}

static unsigned read_indexed_branch(struct ptx_parser *p)
{
    add_operand(p, read_value(p, (struct ptx_slot){.type = PTX_U32}));
    wc_ptx_expect(p, ",");
    struct ptx_position position = p->position;
    struct ptx_symbol *list = wc_ptx_use_symbol(p);
    if (list->space != PTX_SPACE_BRANCH_TARGETS)
        wc_ptx_fail(p, position, "'%s' is not a list of branch targets", list->name);
    add_operand(p, (struct ptx_operand){.symbol = list});
    return 0;
}

static struct ptx_statement *add_statement(struct ptx_parser *p, struct ptx_statement head)
{
    size_t operand_bytes = p->operands->len * sizeof(struct ptx_operand);
    struct ptx_statement *statement = wc_ptx_allocate(p, sizeof head + operand_bytes);
    head.operand_count = p->operands->len;
    *statement = head;
    if (operand_bytes)
        memcpy(statement->operands, p->operands->data, operand_bytes);
    g_array_set_size(p->operands, 0);
    g_ptr_array_add(p->definition->function->statements, statement);
    return statement;
}

static const struct ptx_opcode *read_opcode(struct ptx_parser *p)
{
    if (p->kind != PTX_TOKEN_WORD)
        wc_ptx_expected(p, "an instruction");
    struct ptx_opcode *opcode = g_hash_table_lookup(p->opcodes, p->text->str);
    if (!opcode) {
        char *text = g_string_chunk_insert(p->module->texts, p->text->str);
        opcode = wc_ptx_allocate(p, sizeof *opcode);
        if (!wc_ptx_find_opcode(text, opcode))
            wc_ptx_fail(p, p->position, "unknown or unsupported %s '%s'",
                        wc_ptx_knows_instruction(text) ? "form of instruction" : "instruction",
                        text);
        g_hash_table_insert(p->opcodes, text, opcode);
    }
    wc_ptx_advance(p);
    return opcode;
}

/* Arrivals are counted apart from the barriers that wait for a whole block. */
static void note_barrier(struct ptx_parser *p, struct ptx_position position,
                         const struct ptx_statement *statement)
{
    const char *function = statement->opcode->function;
    bool arrives = strcmp(function, "bar_arrive") == 0;
    if (!arrives && strcmp(function, "bar") && strcmp(function, "bar_red"))
        return;
    const struct ptx_operand *number = &statement->operands[statement->result_count],
                             *threads = number + 1;
    bool is_whole = !threads->symbol && (uint32_t)threads->number == PTX_ABSENT;
    uint32_t bit = number->symbol ? 0 : UINT32_C(1) << number->number % 32;
    p->definition->function->counts_arrivals |= !is_whole;
    p->arrived_barriers |= arrives ? bit : 0;
    p->whole_barriers |= is_whole ? bit : 0;
    if (p->arrived_barriers & p->whole_barriers)
        wc_ptx_fail(
            p, position,
            "a barrier that has 'arrive' is supported only if each use gives a number of threads");
}

static void read_instruction(struct ptx_parser *p)
{
    struct ptx_statement head = {.line = {p->position.line, p->location.file, p->location.source}};
    if (wc_ptx_accept(p, "@")) {
        bool is_negated = wc_ptx_accept(p, "!");
        head.guard = read_named_value(p, (struct ptx_slot){.type = PTX_PRED});
        head.guard.is_negated = is_negated;
    }
    struct ptx_position position = p->position;
    const struct ptx_opcode *opcode = head.opcode = read_opcode(p);
    if (opcode->rule == PTX_BRA)
        add_operand(p, (struct ptx_operand){0});
    else
        head.result_count = opcode->rule == PTX_MOV    ? read_move(p, opcode->modifiers.types[0])
                            : opcode->rule == PTX_CALL ? read_call(p)
                            : opcode->rule == PTX_BRX  ? read_indexed_branch(p)
                                                       : read_slots(p, opcode);
    struct ptx_statement *statement = add_statement(p, head);
    if (opcode->rule == PTX_BRA)
        wc_ptx_use_label(p, &statement->operands[0].symbol);
    note_barrier(p, position, statement);
    wc_ptx_expect(p, ";");
}

static void read_branch_targets(struct ptx_parser *p, struct ptx_symbol *list)
{
    list->space = PTX_SPACE_BRANCH_TARGETS;
    list->targets = wc_ptx_new_list(p);
    do {
        struct ptx_operand *target = wc_ptx_allocate(p, sizeof *target);
        g_ptr_array_add(list->targets, target);
        wc_ptx_use_label(p, &target->symbol);
    } while (wc_ptx_accept(p, ","));
}

/* All the functions of a list have one prototype. */
static struct ptx_function *read_call_targets(struct ptx_parser *p)
{
    struct ptx_function *function;
    do
        function = wc_ptx_use_symbol(p)->function;
    while (wc_ptx_accept(p, ","));
    return function;
}

static void read_labelled(struct ptx_parser *p)
{
    struct ptx_symbol *label = wc_ptx_new_symbol(p, PTX_SPACE_LABEL);
    wc_ptx_expect(p, ":");
    wc_ptx_declare(p, label);
    if (wc_ptx_accept(p, ".branchtargets")) {
        read_branch_targets(p, label);
    } else if (wc_ptx_accept(p, ".callprototype")) {
        label->space = PTX_SPACE_PROTOTYPE;
        label->function = wc_ptx_prototype(p);
    } else if (wc_ptx_accept(p, ".calltargets")) {
        label->space = PTX_SPACE_PROTOTYPE;
        label->function = read_call_targets(p);
    } else {
        add_operand(p, (struct ptx_operand){.symbol = label});
        add_statement(p, (struct ptx_statement){0});
        return;
    }
    wc_ptx_expect(p, ";");
}

void wc_ptx_statements(struct ptx_parser *p)
{
    p->location = (struct ptx_line){0};
    while (!wc_ptx_accept(p, "}"))
        if (wc_ptx_accept(p, "{")) {
            wc_ptx_open_scope(p);
            wc_ptx_statements(p);
            wc_ptx_close_scope(p);
        } else if (p->kind == PTX_TOKEN_WORD && wc_ptx_is_next(p, ":")) {
            read_labelled(p);
        } else if (p->kind == PTX_TOKEN_DIRECTIVE) {
            if (!wc_ptx_skip_directive(p) && !wc_ptx_variables(p, wc_ptx_accept(p, ".extern")))
                wc_ptx_fail(p, p->position, "unknown or unsupported directive '%s'", p->text->str);
        } else if (!wc_ptx_accept(p, ";")) {
            read_instruction(p);
        }
}
