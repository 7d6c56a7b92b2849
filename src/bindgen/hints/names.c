/* Relates each function to its base name, its module and the API versions that introduced it. */
#include "bindgen/hints/hints.h"

#include <stdlib.h>
#include <string.h>

struct rules {
    wc_model *model;
    const GPtrArray *hints;
    GHashTable *used; /* the places, in hints, of the words that have matched */
};

/* Returns the longest word of this verb's hints for which `fits` holds, or NULL. */
static const char *const *longest_word(const struct rules *rules, const char *verb,
                                       bool (*fits)(const char *text, const char *word),
                                       const char *text, const struct wc_hint **found)
{
    const char *const *best = NULL;
    WC_EACH_ITEM(struct wc_hint, hint, rules->hints) {
        if (!g_str_equal(hint->verb, verb))
            continue;
        for (const char *const *word = hint->words + g_str_equal(verb, "module"); *word; word++) {
            if (fits(text, *word) && (!best || strlen(*word) > strlen(*best))) {
                best = word;
                *found = hint;
            }
        }
    }
    if (best)
        g_hash_table_add(rules->used, (void *)best);
    return best;
}

static bool ends_with(const char *text, const char *word)
{
    return g_str_has_suffix(text, word) && strlen(text) > strlen(word);
}

static bool starts_with(const char *text, const char *word)
{
    return g_str_has_prefix(text, word) && strlen(text) > strlen(word);
}

/* A `+` after the word means that it stays in the short name. */
static bool starts_with_word(const char *text, const char *word)
{
    size_t length = strcspn(word, "+");
    return length && !strncmp(text, word, length) &&
           (word[length - 1] == '_' || !g_ascii_islower(text[length]));
}

static bool starts_word(const char *at)
{
    if (g_ascii_isdigit(at[0]))
        return g_ascii_islower(at[-1]) && at[1] == 'D'; /* as in Memcpy2D */
    return g_ascii_isupper(at[0]) && at[-1] != '_' &&
           (g_ascii_islower(at[-1]) || g_ascii_islower(at[1]));
}

static const char *snake_case(const struct rules *rules, const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const struct wc_hint *hint;
    bool follows_word = false;
    for (const char *at = name; *at;) {
        const char *const *word = longest_word(rules, "words", starts_with_word, at, &hint);
        if (at > name && at[-1] != '_' && *at != '_' && (word || follows_word || starts_word(at)))
            g_string_append_c(text, '_');
        size_t length = word ? strcspn(*word, "+") : 1;
        g_string_append_len(text, at, (gssize)length);
        at += length;
        follows_word = word;
    }
    return wc_model_string(rules->model, g_string_ascii_down(text)->str);
}

/* Cuts a final "_vN" off and returns N, or 0. */
static unsigned take_version(char *name)
{
    char *mark = g_strrstr(name, "_v");
    guint64 version;
    if (!mark || mark == name ||
        !g_ascii_string_to_unsigned(mark + 2, 10, 1, G_MAXINT, &version, NULL))
        return 0;
    *mark = '\0';
    return (unsigned)version;
}

static void name_function(const struct rules *rules, struct wc_declared_function *function)
{
    const struct wc_hint *hint;
    g_autofree char *base = g_strdup(function->name);
    const char *const *suffix = longest_word(rules, "variants", ends_with, base, &hint);
    if (suffix)
        base[strlen(base) - strlen(*suffix)] = '\0';
    function->variant = suffix ? *suffix + strspn(*suffix, "_") : "";
    unsigned version = take_version(base);
    function->version = version ? version : 1;
    function->base = wc_model_string(rules->model, base);

    const char *const *prefix = longest_word(rules, "prefix", starts_with, base, &hint);
    const char *rest = base + (prefix ? strlen(*prefix) : 0);
    const char *const *start = longest_word(rules, "module", starts_with_word, rest, &hint);
    if (!start)
        hint = wc_find_hint(rules->hints, "default-module");
    function->module = hint ? hint->words[0] : rules->model->name;
    if (start && starts_with(rest, *start))
        rest += strlen(*start) + (rest[strlen(*start)] == '_');
    function->short_name = snake_case(rules, rest);
}

static wc_status check_rule(const struct rules *rules, const struct wc_hint *hint)
{
    static const char *const verbs[] = {"variants", "prefix", "module", "words", NULL};
    if (g_str_has_suffix(hint->verb, "module") &&
        !g_regex_match_simple("^\\w+$", hint->words[0], G_REGEX_RAW, 0))
        return wc_fail_hint(hint, "a module's name is an identifier, not '%s'", hint->words[0]);
    if (!g_strv_contains(verbs, hint->verb))
        return WC_OK;
    for (const char *const *word = hint->words + g_str_equal(hint->verb, "module"); *word; word++)
        if (!g_hash_table_contains(rules->used, word))
            WC_TRY(wc_unmatched_hint(hint, *word));
    return WC_OK;
}

wc_status wc_name_functions(wc_model *model, const GPtrArray *hints)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    struct rules rules = {model, hints, used};
    WC_EACH_ITEM(struct wc_declared_function, function, model->functions)
        name_function(&rules, function);
    wc_status status = WC_OK;
    WC_EACH_ITEM(struct wc_hint, hint, hints)
        status |= check_rule(&rules, hint);
    return status;
}

/* A typedef such as PFN_cuMemcpyHtoD_v7000_ptds. */
struct entry_type {
    const char *base, *variant, *signature;
    unsigned version;
};

static int by_falling_version(const void *a, const void *b)
{
    unsigned first = ((const struct entry_type *)a)->version;
    unsigned second = ((const struct entry_type *)b)->version;
    return (first < second) - (first > second);
}

static GArray *read_entry_types(wc_model *model, const char *prefix)
{
    GArray *entries = g_array_new(false, false, sizeof(struct entry_type));
    g_autoptr(GRegex) form = g_regex_new("^(.+)_v([0-9]{1,9})_?(.*)$", 0, 0, NULL);
    WC_EACH_ITEM(struct wc_type, type, model->types) {
        const char *signature = wc_innermost(type)->signature;
        if (!signature || !g_str_has_prefix(type->name, prefix))
            continue;
        g_auto(GStrv) parts = g_regex_split(form, type->name + strlen(prefix), 0);
        if (g_strv_length(parts) < 4)
            continue;
        struct entry_type entry = {wc_model_string(model, parts[1]),
                                   wc_model_string(model, parts[3]), signature,
                                   (unsigned)strtoul(parts[2], NULL, 10)};
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, by_falling_version);
    return entries;
}

/* Typedefs name the API's version and functions their own, so they are paired by signature, from
 * the newest down. If the typedefs outnumber the functions, the oldest function takes the rest. */
static struct wc_declared_function *function_of(const wc_model *model,
                                                const struct entry_type *entry)
{
    struct wc_declared_function *newest_free = NULL, *oldest = NULL;
    WC_EACH_ITEM(struct wc_declared_function, function, model->functions) {
        if (function->base != entry->base || function->signature != entry->signature ||
            !g_str_equal(function->variant, entry->variant))
            continue;
        if (!oldest || function->version < oldest->version)
            oldest = function;
        if (!function->entry_versions->len &&
            (!newest_free || function->version > newest_free->version))
            newest_free = function;
    }
    return newest_free ? newest_free : oldest;
}

wc_status wc_hint_entry_points(wc_model *model, const struct wc_hint *hint, int unused)
{
    (void)unused;
    g_autoptr(GArray) entries = read_entry_types(model, hint->words[0]);
    for (unsigned i = 0; i < entries->len; i++) {
        const struct entry_type *entry = &g_array_index(entries, struct entry_type, i);
        struct wc_declared_function *function = function_of(model, entry);
        if (function)
            g_ptr_array_insert(function->entry_versions, 0, GUINT_TO_POINTER(entry->version));
    }
    return entries->len ? WC_OK : wc_unmatched_hint(hint, hint->words[0]);
}
