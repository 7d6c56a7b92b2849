/* What the writers of C share, and NAME_api.h. */
#include "bindgen/write/write.h"

#include <string.h>

static bool is_taken(const wc_model *model, const char *stem)
{
    g_autofree char *capitals = g_ascii_strup(stem, -1);
    g_autofree char *pattern = g_strdup_printf(
        "^(%s_(dl|loader|fmt|custom)_|%s_(DEF_|(API|LOADER|FORMAT)_INCLUDED$))", stem, capitals);
    g_autoptr(GRegex) ours = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    GHashTableIter at;
    g_hash_table_iter_init(&at, model->identifiers);
    for (void *identifier; g_hash_table_iter_next(&at, &identifier, NULL);)
        if (g_ascii_tolower(*(char *)identifier) == g_ascii_tolower(*stem) &&
            g_regex_match(ours, identifier, 0, NULL))
            return true;
    return false;
}

const char *wc_choose_stem(wc_model *model)
{
    const char *stem = model->name;
    while (is_taken(model, stem))
        stem = wc_model_printf(model, "%s_api", stem);
    return stem;
}

void wc_emit(const struct wc_output *output, const char *format, ...)
{
    g_autoptr(GString) expanded = g_string_sized_new(strlen(format) + 64);
    for (const char *at = format; *at; at++) {
        if (*at == '@' || *at == '$')
            g_string_append(expanded, *at == '@' ? output->model->stem : output->model->name);
        else if (*at == '^')
            for (const char *letter = output->model->stem; *letter; letter++)
                g_string_append_c(expanded, g_ascii_toupper(*letter));
        else
            g_string_append_c(expanded, *at);
    }
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(output->out, expanded->str, arguments);
    va_end(arguments);
}

void wc_emit_head(const struct wc_output *output, const char *purpose)
{
    wc_emit(output,
            "/* %s\n * " WC_GENERATED_MARK ": change the header or the hints, not this. */\n",
            purpose);
}

void wc_emit_string(const struct wc_output *output, const char *string, size_t size_bytes)
{
    g_string_append_c(output->out, '"');
    for (const char *at = string; at < string + size_bytes; at++) {
        if (*at && strchr("\"\\?", *at)) /* "??" would start a trigraph */
            g_string_append_c(output->out, '\\');
        if (g_ascii_isprint(*at))
            g_string_append_c(output->out, *at);
        else
            g_string_append_printf(output->out, "\\%03o", (unsigned char)*at);
    }
    g_string_append_c(output->out, '"');
}

void wc_emit_parameters(const struct wc_output *output, const struct wc_declared_function *function)
{
    const char *separator = "";
    g_string_append_c(output->out, '(');
    WC_EACH_ITEM(struct wc_member, parameter, function->parameters) {
        g_string_append(g_string_append(output->out, separator), parameter->declaration);
        separator = ", ";
    }
    if (function->has_prototype && function->is_variadic)
        wc_emit(output, "%s...", separator);
    else if (function->has_prototype && !function->parameters->len)
        g_string_append(output->out, "void");
    g_string_append_c(output->out, ')');
}

void wc_emit_each_variable(const struct wc_output *output,
                           const struct wc_declared_function *function, const char *before)
{
    const char *separator = "";
    WC_EACH_ITEM(struct wc_member, parameter, function->parameters) {
        g_string_append(g_string_append(output->out, separator), before);
        g_string_append(output->out, parameter->variable);
        separator = ", ";
    }
}

bool wc_returns_void(const struct wc_declared_function *function)
{
    return wc_resolve(function->result->type)->kind == WC_KIND_VOID;
}

void wc_write_api_header(const struct wc_output *output)
{
    wc_emit_head(output, "Includes the header as it was read.");
    wc_emit(output,
            "#ifndef ^_API_INCLUDED\n#define ^_API_INCLUDED\n\n"
            "#if __INCLUDE_LEVEL__ /* its warnings are not those of the bindings */\n"
            "#pragma GCC system_header\n#endif\n\n%s\n#endif\n",
            output->model->prelude);
}
