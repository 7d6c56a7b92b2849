#include "compiler/front/ptx/opcodes.h"

#include <string.h>

static const struct ptx_form {
    const char *function; /* NULL in a group's title */
    const char *pattern, *operands;
} forms[] = {
#define GROUP(title) {NULL, title, NULL},
#define FORM(function, pattern, operands) {#function, pattern, operands},
#include "compiler/front/ptx/opcodes.def"
};

#define X(id, word, ...) word,
static const char *const type_words[] = {"", PTX_TYPES(X)};
#undef X
#define X(id, word) word,
static const char *const variant_words[] = {"", PTX_VARIANTS(X)};
static const char *const flag_words[] = {"", PTX_FLAGS(X)};
#undef X
static const char *const rule_words[] = {
    [PTX_LIBRARY] = "",  [PTX_MOV] = "mov",   [PTX_BRA] = "bra", [PTX_BRX] = "brx",
    [PTX_CVTA] = "cvta", [PTX_CALL] = "call", [PTX_RET] = "ret", [PTX_EXIT] = "exit"};

static unsigned find_word(const char *const *words, size_t count, const char *word, size_t length)
{
    for (unsigned i = 1; i < count; i++)
        if (strncmp(words[i], word, length) == 0 && !words[i][length])
            return i;
    return 0;
}

/* The place of a word that ends at any of `ends`, or 0. */
#define FIND(words, word, ends) find_word(words, G_N_ELEMENTS(words), word, strcspn(word, ends))

enum ptx_type wc_ptx_type_named(const char *word)
{
    return FIND(type_words, word, "");
}

static bool keeps_its_place(const char *word)
{
    return FIND(type_words, word, "|?") || strcmp(word, "row") == 0 || strcmp(word, "col") == 0;
}

static bool offers(const char *choices, const char *word)
{
    for (const char *choice = choices; *choice; choice += strspn(choice, "|?")) {
        size_t length = strcspn(choice, "|?");
        if (strncmp(choice, word, length) == 0 && !word[length])
            return true;
        choice += length;
    }
    return false;
}

/* Each word takes one part of the pattern, which is then emptied. */
static bool take_part(char **parts, const char *word)
{
    bool is_ordered = keeps_its_place(word);
    for (char **part = parts; *part; part++) {
        if (offers(*part, word)) {
            **part = '\0';
            return true;
        }
        if (is_ordered && keeps_its_place(*part))
            return false;
    }
    return false;
}

static bool has_name_of(const struct ptx_form *form, const char *text)
{
    size_t length = strcspn(form->pattern, ".");
    return form->function && strncmp(form->pattern, text, length) == 0 &&
           (text[length] == '.' || !text[length]);
}

static bool matches(const struct ptx_form *form, char **words)
{
    g_auto(GStrv) parts = g_strsplit(form->pattern, ".", -1);
    for (char **word = words; *word; word++)
        if (!take_part(parts, *word))
            return false;
    for (char **part = parts; *part; part++)
        if (**part && !g_str_has_suffix(*part, "?"))
            return false;
    return true;
}

static struct ptx_modifiers read_modifiers(char **words)
{
    struct ptx_modifiers modifiers = {0};
    unsigned type_count = 0;
    for (char **word = words + 1; *word; word++) {
        unsigned flag = FIND(flag_words, *word, ":"), variant = FIND(variant_words, *word, "");
        if (flag)
            modifiers.flags |= UINT64_C(1) << (flag - 1);
        else if (variant)
            modifiers.variant = variant;
        else if (wc_ptx_type_named(*word) && type_count < G_N_ELEMENTS(modifiers.types))
            modifiers.types[type_count++] = wc_ptx_type_named(*word);
    }
    return modifiers;
}

static enum ptx_slot_kind kind_of(char letter)
{
    static const char letters[] = {[PTX_SLOT_ADDRESS] = '@',
                                   [PTX_SLOT_VALUE_OR_SYMBOL] = 'S',
                                   [PTX_SLOT_CARRY] = 'c',
                                   [PTX_SLOT_AFTER_BAR] = '|',
                                   [PTX_SLOT_SIZE_OR_PREDICATE] = 'n',
                                   [PTX_SLOT_VARIABLE_LIST] = 'l'};
    const char *found = memchr(letters, letter, sizeof letters);
    return found ? (enum ptx_slot_kind)(found - letters) : PTX_SLOT_VALUE;
}

static struct ptx_slot read_slot(const char *text, const struct ptx_modifiers *modifiers)
{
    struct ptx_slot slot = {.is_result = *text == '=',
                            .is_optional = *text == '?',
                            .opens_bracket = *text == '[',
                            .closes_bracket = g_str_has_suffix(text, "]")};
    text += slot.is_result || slot.is_optional || slot.opens_bracket;
    if (*text == 'v' || g_ascii_isdigit(*text)) {
        slot.length = *text == 'v' ? ptx_vector_length(modifiers->flags) : (unsigned)(*text - '0');
        text++;
    }
    slot.may_be_wider = strchr("tu", *text);
    slot.kind = kind_of(*text);
    slot.type = strchr("TtS", *text)    ? modifiers->types[0]
                : strchr("Uu", *text)   ? modifiers->types[1]
                : *text == 'V'          ? modifiers->types[2]
                : *text == 'W'          ? modifiers->types[0] + 1 /* the next in PTX_TYPES */
                : strchr("pbc|", *text) ? PTX_PRED
                : strchr("qhl@", *text) ? PTX_B64
                                        : PTX_B32;
    return slot;
}

static bool has_slot(const struct ptx_opcode *opcode, const char *slot)
{
    const struct ptx_modifiers how = opcode->modifiers;
    return *slot == 'b'   ? PTX_HAS(how, AND) || PTX_HAS(how, OR) || PTX_HAS(how, XOR)
           : *slot == 'h' ? strstr(opcode->text, ".L2::cache_hint") != NULL
                          : true;
}

bool wc_ptx_find_opcode(const char *text, struct ptx_opcode *opcode)
{
    g_auto(GStrv) words = g_strsplit(text, ".", -1);
    for (const struct ptx_form *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        if (!has_name_of(form, text) || !matches(form, words))
            continue;
        *opcode = (struct ptx_opcode){.text = text,
                                      .function = form->function,
                                      .rule = FIND(rule_words, form->function, ""),
                                      .modifiers = read_modifiers(words)};
        g_auto(GStrv) slots =
            g_strsplit(*form->operands == '*' ? "" : form->operands, " ", PTX_MAX_SLOTS);
        for (char **slot = slots; *slot; slot++)
            if (has_slot(opcode, *slot))
                opcode->slots[opcode->slot_count++] = read_slot(*slot, &opcode->modifiers);
        return true;
    }
    return false;
}

bool wc_ptx_knows_instruction(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (has_name_of(&forms[i], text))
            return true;
    return false;
}

void wc_ptx_print_coverage(FILE *to)
{
    for (const struct ptx_form *form = forms; form < forms + G_N_ELEMENTS(forms); form++)
        if (form->function)
            fprintf(to, "    %s  %s\n", form->pattern, form->operands);
        else
            fprintf(to, "%s## %s\n\n", form == forms ? "" : "\n", form->pattern);
}
