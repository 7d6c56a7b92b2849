#include "bindgen/hints/prelude.h"

#include "bindgen/hints/hints.h"

#include <string.h>

static void define(GString *text, const char *name, const char *value)
{
    /* As for a compiler's -D, the value ends with its line, even after a backslash. */
    g_autofree char *line = value ? g_strndup(value, strcspn(value, "\r\n")) : g_strdup("1");
    g_string_append_printf(text, "#ifndef %.*s\n#define %s %s%s\n#endif\n", (int)strcspn(name, "("),
                           name, name, line, g_str_has_suffix(line, "\\") ? "/**/" : "");
}

/* Nothing can be escaped in the name of a header, but it has two kinds of bracket, and a line that
 * is continued ends a trigraph. NULL if neither kind will do. */
static char *header_name(const char *path, bool prefers_quotes)
{
    bool has_quote = strchr(path, '"'), has_angle = strchr(path, '>');
    if ((has_quote && has_angle) || strpbrk(path, "\n\r") || g_str_has_suffix(path, "\\"))
        return NULL;
    bool is_quoted = has_angle || (prefers_quotes && !has_quote);
    GString *name = g_string_new(is_quoted ? "\"" : "<");
    for (const char *at = path; *at; at++)
        g_string_append_printf(name, "%c%s", *at, g_str_has_prefix(at, "??") ? "\\\n" : "");
    return g_string_free(g_string_append_c(name, is_quoted ? '"' : '>'), FALSE);
}

/* By its path, or where that has gone, by its name. */
static wc_status include(GString *text, const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *by_path = header_name(path, true), *by_name = header_name(base, false);
    if (!by_path)
        return wc_fail("C cannot include a file whose path is '%s'", path);
    g_string_append_printf(text, "#if __has_include(%s)\n#include %s\n#else\n#include %s\n#endif\n",
                           by_path, by_path, by_name);
    return WC_OK;
}

/* The value of a flag such as -DX or -D X, or NULL. */
static const char *value_of(char *const *flag, const char *name)
{
    if (!g_str_has_prefix(*flag, name))
        return NULL;
    return (*flag)[strlen(name)] ? *flag + strlen(name) : flag[1];
}

static void add_flags(GString *text, char *const *flags)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; flags && *flags; flags++) {
        const char *defined = value_of(flags, "-D"), *undefined = value_of(flags, "-U");
        g_auto(GStrv) sides = g_strsplit(defined ? defined : "", "=", 2);
        if (sides[0]) {
            int length = (int)strcspn(sides[0], "(");
            if (!g_hash_table_add(names, g_strndup(sides[0], (size_t)length))) /* the last counts */
                g_string_append_printf(text, "#undef %.*s\n", length, sides[0]);
            define(text, sides[0], sides[1]);
        }
        if (undefined)
            g_string_append_printf(text, "#undef %s\n", undefined);
    }
}

static wc_status add_forced_includes(GString *text, char *const *flags)
{
    for (; flags && *flags; flags++) {
        if (!g_str_equal(*flags, "-include") || !flags[1])
            continue;
        g_autofree char *path = g_canonicalize_filename(flags[1], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            WC_TRY(include(text, path));
        else
            g_string_append_printf(text, "#include <%s>\n", flags[1]);
    }
    return WC_OK;
}

/* It is the header's neighbour, or else on the search path. */
static wc_status add_include(GString *text, const char *header, const struct wc_hint *hint)
{
    g_autofree char *folder = g_path_get_dirname(header);
    g_autofree char *path = g_build_filename(folder, hint->words[0], NULL);
    bool is_neighbour = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_string_append(text, "#if 1");
    for (const char *const *needed = hint->words + (is_neighbour || !hint->is_optional); *needed;
         needed++)
        g_string_append_printf(text, " && __has_include(<%s>)", *needed);
    g_string_append_c(text, '\n');
    if (is_neighbour)
        WC_TRY(include(text, path));
    else
        g_string_append_printf(text, "#include <%s>\n", hint->words[0]);
    g_string_append(text, "#endif\n");
    return WC_OK;
}

wc_status wc_compose_preludes(wc_model *model, struct wc_header_source *source,
                              const GPtrArray *hints)
{
    g_autoptr(GString) revealing = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    add_flags(text, source->clang_flags);
    WC_EACH_ITEM(struct wc_hint, hint, hints) {
        if (g_str_equal(hint->verb, "define"))
            define(text, hint->words[0], hint->words[1]);
        if (g_str_equal(hint->verb, "reveal"))
            define(revealing, hint->words[0], NULL);
    }
    WC_TRY(add_forced_includes(text, source->clang_flags));
    WC_TRY(include(text, source->header));
    WC_EACH_ITEM(struct wc_hint, hint, hints)
        if (g_str_equal(hint->verb, "include"))
            WC_TRY(add_include(text, source->header, hint));
    source->users_prelude = wc_model_string(model, text->str);
    model->prelude = wc_model_printf(model, "%s%s", revealing->str, text->str);
    return WC_OK;
}
