#include "isa/syntax.h"

#include <stdlib.h>
#include <string.h>

const char *after(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static bool is_start_listed(const char *word, size_t length, const char *list)
{
    for (const char *at = list; length && (at = memmem(at, strlen(at), word, length)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool is_listed(const char *word, const char *list)
{
    return is_start_listed(word, strlen(word), list);
}

static bool parse_named(const char *text, struct operand *operand)
{
    static const struct {
        const char *name;
        enum place place;
        unsigned index, count;
        uint64_t value;
    } names[] = {
        {"off", ABSENT, 0, 0, 0},
        {"null", INTEGER, 0, 0, 0},
        {"vcc", SCALAR, VCC, 2, 0},
        {"vcc_lo", SCALAR, VCC, 1, 0},
        {"vcc_hi", SCALAR, VCC + 1, 1, 0},
        {"exec", SCALAR, EXEC, 2, 0},
        {"exec_lo", SCALAR, EXEC, 1, 0},
        {"exec_hi", SCALAR, EXEC + 1, 1, 0},
        {"flat_scratch", SCALAR, FLAT_SCRATCH, 2, 0},
        {"flat_scratch_lo", SCALAR, FLAT_SCRATCH, 1, 0},
        {"flat_scratch_hi", SCALAR, FLAT_SCRATCH + 1, 1, 0},
        {"m0", SCALAR, M0, 1, 0},
        {"src_scc", SCALAR, SCC, 1, 0},
        {"src_shared_base", INTEGER, 0, 0, (uint64_t)SHARED_APERTURE << 32},
        {"src_private_base", INTEGER, 0, 0, (uint64_t)PRIVATE_APERTURE << 32},
    };
    const size_t length = strcspn(text, "|)");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strncmp(text, names[i].name, length) == 0 && !names[i].name[length]) {
            operand->place = names[i].place;
            operand->index = names[i].index;
            operand->count = names[i].count;
            operand->value = names[i].value;
            return true;
        }
    return false;
}

/* As in s7, v[2:3] and v1.h. */
static bool parse_register(const char *text, struct operand *operand)
{
    static const struct {
        const char *prefix;
        enum place place;
        unsigned first;
    } files[] = {{"v", VECTOR, 0},
                 {"s", SCALAR, 0},
                 {"a", VECTOR, FIRST_ACCUMULATOR},
                 {"ttmp", SCALAR, TTMP}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *number = after(text, files[i].prefix);
        if (!number || !(*number == '[' || g_ascii_isdigit(*number)))
            continue;
        char *end;
        const unsigned first = strtoul(number + (*number == '['), &end, 10);
        operand->place = files[i].place;
        operand->index = files[i].first + first;
        operand->count = *end == ':' ? strtoul(end + 1, NULL, 10) - first + 1 : 1;
        operand->is_high_half = after(end, ".h");
        return true;
    }
    return false;
}

static bool parse_number(const char *text, struct operand *operand)
{
    if (!g_ascii_isdigit(text[*text == '-']))
        return false;
    if (strchr(text, '.')) {
        const double real = g_ascii_strtod(text, NULL);
        operand->place = REAL;
        memcpy(&operand->value, &real, sizeof real);
    } else {
        operand->place = strchr(text, 'x') ? LITERAL : INTEGER;
        operand->value = strtoull(text, NULL, 0);
    }
    return true;
}

static bool skip(const char **text, const char *prefix)
{
    const char *rest = after(*text, prefix);
    *text = rest ? rest : *text;
    return rest;
}

static struct operand parse_operand(const char *text)
{
    struct operand operand = {0};
    operand.is_negated =
        skip(&text, "neg(") || (*text && !g_ascii_isdigit(text[1]) && skip(&text, "-"));
    operand.is_absolute = skip(&text, "|");
    operand.extends_sign = skip(&text, "sext(");
    skip(&text, "lit(");
    if (!parse_register(text, &operand) && !parse_number(text, &operand) &&
        !parse_named(text, &operand))
        operand.place = SYMBOLIC;
    return operand;
}

/* A word ends at a space outside parentheses. Returns NULL at the end of the text. */
static char *take_word(char **text)
{
    char *word = *text + strspn(*text, " \t"), *end = word;
    for (int depth = 0; *end && (depth || *end != ' '); end++)
        depth += (*end == '(') - (*end == ')');
    *text = end + (*end != '\0');
    *end = '\0';
    return *word ? word : NULL;
}

void parse_statement(char *text, struct statement *statement)
{
    *statement = (struct statement){.mnemonic = take_word(&text)};
    bool expects_operand = true;
    for (char *word; (word = take_word(&text));) {
        if (expects_operand && statement->operand_count < MAX_OPERANDS) {
            expects_operand = g_str_has_suffix(word, ",");
            word[strlen(word) - expects_operand] = '\0';
            statement->operand_texts[statement->operand_count] = word;
            statement->operands[statement->operand_count++] = parse_operand(word);
        } else if (statement->modifier_count < MAX_MODIFIERS) {
            statement->modifiers[statement->modifier_count++] = word;
        }
    }
}

bool has_only_modifiers(const struct statement *statement, const char *names)
{
    for (unsigned i = 0; i < statement->modifier_count; i++)
        if (!is_start_listed(statement->modifiers[i], strcspn(statement->modifiers[i], ":"), names))
            return false;
    return true;
}

bool has_symbolic_operand(const struct statement *statement)
{
    for (unsigned i = 0; i < statement->operand_count; i++)
        if (statement->operands[i].place == SYMBOLIC)
            return true;
    return false;
}

const char *modifier(const struct statement *statement, const char *name)
{
    for (unsigned i = 0; i < statement->modifier_count; i++) {
        const char *rest = after(statement->modifiers[i], name);
        if (rest && (!*rest || *rest == ':'))
            return rest + (*rest == ':');
    }
    return NULL;
}

int64_t number_modifier(const struct statement *statement, const char *name, int64_t otherwise)
{
    const char *text = modifier(statement, name);
    return text ? strtoll(text, NULL, 0) : otherwise;
}

unsigned list_modifier(const struct statement *statement, const char *name,
                       uint8_t items[MAX_ITEMS])
{
    unsigned count = 0;
    for (const char *at = modifier(statement, name); at && *at && count < MAX_ITEMS; at++)
        if (g_ascii_isdigit(*at))
            items[count++] = *at - '0';
    return count;
}
