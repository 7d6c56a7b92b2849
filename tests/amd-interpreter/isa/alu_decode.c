/* Finds an arithmetic instruction's operation, and reduces all its encodings (SDWA, op_sel, true16,
 * packed, mixed and dual) to fields of registers. */
#include "isa/instruction.h"

#include <string.h>

struct variant {
    const struct operation *operation;
    unsigned width;
};

/* A name without a # has the width 32. */
static void add_variants(GHashTable *variants, const struct operation *operation)
{
    g_auto(GStrv) names = g_strsplit(operation->names, " ", -1);
    for (char **name = names; *name; name++) {
        const char *mark = strchr(*name, '#');
        for (unsigned width = mark ? 16 : 32; width <= (mark ? 64 : 32); width *= 2) {
            const struct variant variant = {operation, width};
            char *key =
                mark ? g_strdup_printf("%.*s%u%s", (int)(mark - *name), *name, width, mark + 1)
                     : g_strdup(*name);
            g_hash_table_insert(variants, key, g_memdup2(&variant, sizeof variant));
        }
    }
}

static struct variant find_variant(const char *name)
{
    static GHashTable *variants;
    if (!variants) {
        variants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        for (const struct operation *row = integer_operations; row->names; row++)
            add_variants(variants, row);
        for (const struct operation *row = float_operations; row->names; row++)
            add_variants(variants, row);
    }
    const struct variant *found = g_hash_table_lookup(variants, name);
    return found ? *found : (struct variant){0};
}

/* What a mnemonic says besides the operation's name. */
struct form {
    char name[64];
    bool is_packed, is_sdwa, sets_exec;
    unsigned condition;
};

/* Removes `count` characters from the end of the first match. */
static bool cut(char *name, const char *match, size_t count)
{
    char *at = strstr(name, match);
    if (at) {
        at += strlen(match);
        memmove(at - count, at, strlen(at) + 1);
    }
    return at;
}

static unsigned cut_condition(char *name)
{
    /* Each is at the index that has a bit for each outcome that satisfies it. */
    static const char *const conditions[] = {"f",   "lt",  "eq",  "le",   "gt",  "lg ne",
                                             "ge",  "o",   "u",   "nge",  "nlg", "ngt",
                                             "nle", "neq", "nlt", "t tru"};
    char *start = strchr(name + strlen("v_cmp"), '_') + 1, *end = strchr(start, '_');
    g_autofree char *word = g_strndup(start, end - start);
    for (unsigned i = 0; i < G_N_ELEMENTS(conditions); i++)
        if (is_listed(word, conditions[i])) {
            memmove(start, end + 1, strlen(end + 1) + 1);
            return i;
        }
    return 0;
}

static struct form form_of(const char *mnemonic)
{
    struct form form = {0};
    char *name = form.name;
    g_strlcpy(name, mnemonic, sizeof form.name);
    cut(name, "_e32", 4);
    cut(name, "_e64", 4);
    cut(name, "_dpp", 4);
    cut(name, "_nc_", 3);
    cut(name, "v_dual_", 5);
    form.is_sdwa = cut(name, "_sdwa", 5);
    form.is_packed = cut(name, "v_pk_", 3);
    form.sets_exec = cut(name, "v_cmpx", 1);
    if (after(name + 1, "_cmp"))
        form.condition = cut_condition(name);
    return form;
}

/* Operands */

static struct operand scalar_register(unsigned index, unsigned count)
{
    return (struct operand){.place = SCALAR, .index = index, .count = count};
}

static struct field field_of(struct operand operand, unsigned type, unsigned width)
{
    if (type != MASK && !(type & WIDTH))
        type |= width;
    return (struct field){operand, type, operand.is_high_half ? 16 : 0, type & WIDTH, CLEARED};
}

/* The same inline constant or literal has other bits for each type. */
static void settle_constant(struct field *field)
{
    struct operand *operand = &field->operand;
    if (operand->place == REAL) {
        double real = (union value){operand->value}.f;
        if (real > 0.15 && real < 0.16)
            real = 0x1.45f306dc9c882p-3; /* 1 / (2 pi) */
        operand->value = narrow(real, field->type == F16            ? 16
                                      : (field->type & WIDTH) == 64 ? 64
                                                                    : 32);
    } else if (operand->place == LITERAL && operand->value <= UINT32_MAX) {
        if (field->type == F64)
            operand->value <<= 32;
        else if (field->type == I64)
            operand->value = sign_extend(operand->value, 32);
    }
}

/* Gives each operand its role, and supplies those that the text leaves out. */
static bool bind_operands(const struct statement *statement, const struct form *form,
                          bool is_scalar, unsigned width, struct calculation *calculation)
{
    const struct operation *operation = calculation->operation;
    const struct operand *next = statement->operands, *end = next + statement->operand_count;
    const struct operand condition =
        is_scalar ? scalar_register(SCC, 1) : scalar_register(VCC, chip.lanes / 32);
    struct operand result = condition;
    if (form->sets_exec && chip.generation >= 10)
        result = scalar_register(EXEC, chip.lanes / 32);
    else if (!is_scalar || operation->types[0] != MASK)
        result = *next++;
    calculation->result = field_of(result, operation->types[0], width);

    if (is_scalar && operation->traits & FLAG_TRAITS)
        calculation->flag = condition;
    else if (operation->traits & (CARRY | OWN_FLAG))
        calculation->flag = *next++;

    for (unsigned i = 0; i < MAX_SOURCES && operation->types[i + 1]; i++) {
        const unsigned type = operation->types[i + 1];
        const struct operand source = next < end ? *next++ : type == MASK ? condition : result;
        calculation->sources[calculation->source_count++] = field_of(source, type, width);
    }
    return next == end;
}

/* Encodings */

static void select_part(struct field *field, const char *selector)
{
    const char *byte = selector ? after(selector, "BYTE_") : NULL;
    const char *word = selector ? after(selector, "WORD_") : NULL;
    if (byte || word) {
        field->width = byte ? 8 : 16;
        field->shift = field->width * (*(byte ? byte : word) - '0');
    }
}

static void apply_sdwa(const struct statement *statement, struct calculation *calculation)
{
    const char *unused = modifier(statement, "dst_unused");
    select_part(&calculation->sources[0], modifier(statement, "src0_sel"));
    select_part(&calculation->sources[1], modifier(statement, "src1_sel"));
    select_part(&calculation->result, modifier(statement, "dst_sel"));
    if (g_strcmp0(unused, "UNUSED_PRESERVE") == 0)
        calculation->result.remainder = PRESERVED;
    else if (g_strcmp0(unused, "UNUSED_SEXT") == 0)
        calculation->result.remainder = SIGN_FILLED;
}

/* On gfx9, the 16-bit instructions that came from gfx8 clear the high half. */
static bool preserves_other_half(const struct form *form, const struct calculation *calculation)
{
    if (calculation->result.operand.place != VECTOR)
        return false;
    return chip.generation >= 10 || calculation->result.shift ||
           is_listed(form->name, "v_add_i16 v_sub_i16") ||
           (calculation->source_count == 3 && !strstr(form->name, "legacy"));
}

static void apply_op_sel(const struct statement *statement, const struct form *form,
                         struct calculation *calculation)
{
    const unsigned traits = calculation->operation->traits;
    uint8_t high[MAX_ITEMS] = {0}, is_half[MAX_ITEMS] = {0};
    unsigned count = list_modifier(statement, "op_sel", high);
    list_modifier(statement, "op_sel_hi", is_half);
    /* Except for the mixed instructions, the last item is the result's. */
    bool has_high_result = traits & HIGH_RESULT;
    if (count && !(traits & MIXED))
        has_high_result = high[--count];
    for (unsigned i = 0; i < calculation->source_count; i++) {
        struct field *source = &calculation->sources[i];
        if (traits & MIXED && is_half[i])
            *source = field_of(source->operand, F16, 0);
        if (source->width == 16 && i < count && high[i])
            source->shift = 16;
    }
    if (calculation->result.width != 16)
        return;
    if (has_high_result)
        calculation->result.shift = 16;
    if (preserves_other_half(form, calculation))
        calculation->result.remainder = PRESERVED;
}

static void select_element(struct field *field, bool is_high)
{
    if (field->width == 16 || field->operand.count < 2) {
        field->shift = is_high * field->width;
        return;
    }
    field->operand.index += is_high;
    field->operand.count = 1;
}

static void apply_packing(const struct statement *statement, bool is_high,
                          struct calculation *calculation)
{
    uint8_t high[MAX_ITEMS] = {is_high, is_high, is_high}, negated[MAX_ITEMS] = {0};
    list_modifier(statement, is_high ? "op_sel_hi" : "op_sel", high);
    list_modifier(statement, is_high ? "neg_hi" : "neg_lo", negated);
    for (unsigned i = 0; i < calculation->source_count; i++) {
        select_element(&calculation->sources[i], high[i]);
        calculation->sources[i].operand.is_negated = negated[i];
    }
    select_element(&calculation->result, is_high);
    calculation->result.remainder = PRESERVED;
}

static void finish(const struct statement *statement, struct calculation *calculation)
{
    const unsigned traits = calculation->operation->traits;
    calculation->clamps = modifier(statement, "clamp") || traits & SATURATES;
    calculation->factor =
        (double)number_modifier(statement, "mul", 1) / (double)number_modifier(statement, "div", 1);
    for (unsigned i = 0; i < calculation->source_count; i++)
        settle_constant(&calculation->sources[i]);
    if (traits & REVERSED) {
        const struct field first = calculation->sources[0];
        calculation->sources[0] = calculation->sources[1];
        calculation->sources[1] = first;
    }
    if (traits & SIGNS_IN_NEG) {
        uint8_t is_signed[MAX_ITEMS] = {0};
        list_modifier(statement, "neg_lo", is_signed);
        calculation->parameter |= is_signed[0] << 8 | is_signed[1] << 9;
    }
}

/* Each half of the result has one source, and op_sel chooses an element of both. */
static void split_packed_move(const struct statement *statement, struct calculation halves[2])
{
    uint8_t high[MAX_ITEMS] = {0};
    list_modifier(statement, "op_sel", high);
    for (unsigned i = 0; i < 2; i++) {
        halves[i].sources[0] = field_of(statement->operands[1 + i], U32, 0);
        select_element(&halves[i].sources[0], high[i]);
        select_element(&halves[i].result, i);
    }
}

static bool has_known_modifiers(const struct statement *statement, const struct form *form,
                                unsigned traits)
{
    if (!form->is_packed && !(traits & SIGNS_IN_NEG) &&
        (modifier(statement, "neg_lo") || modifier(statement, "neg_hi")))
        return false;
    return has_only_modifiers(
        statement, "clamp mul div op_sel op_sel_hi neg_lo neg_hi dst_sel dst_unused src0_sel "
                   "src1_sel quad_perm dpp8 row_shl row_shr row_ror row_mirror row_half_mirror "
                   "row_bcast row_share row_newbcast row_xmask wave_shl wave_shr wave_rol wave_ror "
                   "row_mask bank_mask bound_ctrl fi");
}

bool decode_arithmetic(const struct statement *statement, struct instruction *instruction)
{
    const struct form form = form_of(statement->mnemonic);
    const struct variant variant = find_variant(form.name);
    if (!variant.operation || has_symbolic_operand(statement) ||
        !has_known_modifiers(statement, &form, variant.operation->traits))
        return false;

    struct arithmetic *arithmetic = &instruction->arithmetic;
    struct calculation *added = &arithmetic->calculations[arithmetic->count];
    const bool is_packed_move = form.is_packed && after(form.name, "v_mov");
    arithmetic->is_scalar = after(form.name, "s_") || after(form.name, "v_s_");
    arithmetic->sets_exec = form.sets_exec;
    added->operation = variant.operation;
    added->parameter = variant.operation->parameter | form.condition;
    if (!bind_operands(statement, &form, arithmetic->is_scalar, variant.width, added) &&
        !is_packed_move)
        return false;

    if (form.is_packed)
        added[1] = added[0];
    if (is_packed_move) {
        split_packed_move(statement, added);
    } else if (form.is_packed) {
        apply_packing(statement, false, &added[0]);
        apply_packing(statement, true, &added[1]);
    } else if (form.is_sdwa) {
        apply_sdwa(statement, added);
    } else {
        apply_op_sel(statement, &form, added);
    }
    for (unsigned i = 0; i <= form.is_packed; i++, arithmetic->count++)
        finish(statement, &added[i]);
    if (g_str_has_suffix(statement->mnemonic, "_dpp"))
        decode_lane_exchange(statement, &arithmetic->exchange);
    instruction->execute = execute_arithmetic;
    return !(added->clamps && (added->result.type == U64 || added->result.type == I64));
}
