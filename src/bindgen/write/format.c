/* Writes NAME_format.h and NAME_format.c. The source is the formatter of format/ with the API's
 * tables, and never sees the header, whose macros could harm it. The header wraps it in one small
 * typed function for each type and call. */
#include "bindgen/write/write.h"

#include <inttypes.h>
#include <string.h>

/* From formatter_source.S. */
extern const char wc_formatter_source[];

static unsigned index_of(const struct wc_output *output, const void *item)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(output->tables->indices, item));
}

static void emit_engine_declarations(const struct wc_output *output)
{
    wc_emit(output, "char *@_fmt_any_value(unsigned, const void *);\n"
                    "char *@_fmt_any_call(unsigned, const void *const *, const void *);\n");
}

static void emit_type_formatter(const struct wc_output *output, const struct wc_type *type)
{
    g_autofree char *identifier = wc_type_identifier(type);
    wc_emit(output,
            "static __inline__ char *@_fmt_type_%s(const %s *wc_value)\n"
            "{\n    return @_fmt_any_value(%u, (const void *)wc_value);\n}\n",
            identifier, type->name, index_of(output, type));
}

static void emit_call_formatter(const struct wc_output *output,
                                const struct wc_declared_function *function)
{
    wc_emit(output, "%schar *@_fmt_call_%s(%s const *wc_result",
            function->is_custom ? "/* You define this one. */\n" : "static __inline__ ",
            function->name, function->result->spelling);
    WC_EACH_ITEM(struct wc_member, parameter, function->parameters)
        wc_emit(output, ", %s", parameter->declaration);
    if (function->is_custom) {
        wc_emit(output, ");\n");
        return;
    }
    wc_emit(output, ")\n{\n    const void *wc_arguments[] = {");
    wc_emit_each_variable(output, function, "(const void *)&");
    wc_emit(output, "%s};\n    return @_fmt_any_call(%u, wc_arguments, wc_result);\n}\n",
            function->parameters->len ? "" : "0", index_of(output, function));
}

void wc_write_format_header(const struct wc_output *output)
{
    wc_emit_head(output, "Turns the header's values and calls into text.");
    wc_emit(output,
            "#ifndef ^_FORMAT_INCLUDED\n#define ^_FORMAT_INCLUDED\n\n#include "
            "\"$_api.h\"\n\n" WC_BEGIN_DECLARATIONS
            "/* Each returns a string that the caller frees, or NULL if memory ran out. A call's\n"
            " * formatter takes a pointer to its result, or NULL before the call, and then its\n"
            " * arguments. A pointer that cannot be read is shown as an address. */\n\n");
    emit_engine_declarations(output);
    WC_EACH_ITEM(struct wc_type, type, output->tables->customs) {
        g_autofree char *identifier = wc_type_identifier(type);
        wc_emit(output, "/* You define this one. */\nchar *@_custom_%s(const %s *);\n", identifier,
                type->name);
    }
    wc_emit(output, "\n");
    WC_EACH_ITEM(struct wc_type, type, output->model->types)
        if (type->is_complete)
            emit_type_formatter(output, type);
    wc_emit(output, "\n");
    WC_EACH_ITEM(struct wc_declared_function, function, output->model->functions)
        emit_call_formatter(output, function);
    wc_emit(output, WC_END_DECLARATIONS "#endif\n");
}

static void emit_formatter_source(const struct wc_output *output)
{
    wc_emit(output, "#define WC_FORMAT_LINKAGE static __attribute__((__unused__))\n"
                    "#pragma GCC diagnostic ignored \"-Wunused-function\"\n\n");
    g_auto(GStrv) lines = g_strsplit(wc_formatter_source, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!g_str_has_prefix(*line, "#include \""))
            g_string_append_c(g_string_append(output->out, *line), '\n');
}

static void emit_tables(const struct wc_output *output)
{
    const GByteArray *bytes = output->tables->bytes;
    wc_emit(output,
            "/* The contents of $.api. */\nstatic const union {\n    uint64_t words[%u];\n"
            "    struct wc_api api;\n} tables = {{",
            bytes->len / 8);
    for (unsigned at = 0; at < bytes->len; at += 8) {
        uint64_t word;
        memcpy(&word, bytes->data + at, sizeof word);
        char digits[32];
        g_snprintf(digits, sizeof digits, "%s%#" PRIx64 ",", at % 40 ? " " : "\n    ", word);
        g_string_append(output->out, digits);
    }
    wc_emit(output, "\n}};\n\n");
}

void wc_write_format(const struct wc_output *output)
{
    wc_emit_head(output, "The formatter, and the tables that describe the API to it.");
    emit_formatter_source(output);
    emit_tables(output);
    g_autoptr(GString) list = g_string_new(NULL);
    WC_EACH_ITEM(struct wc_type, type, output->tables->customs) {
        g_autofree char *identifier = wc_type_identifier(type);
        wc_emit(output, "extern wc_custom_formatter @_custom_%s;\n", identifier);
        g_string_append_printf(list, "%s_custom_%s, ", output->model->stem, identifier);
    }
    wc_emit(output, "static wc_custom_formatter *const custom_formatters[] = {%sNULL};\n\n",
            list->str);
    emit_engine_declarations(output);
    wc_emit(
        output,
        "\nchar *@_fmt_any_value(unsigned type, const void *value)\n{\n"
        "    return wc_local_value(&tables.api, custom_formatters, type, value);\n}\n\n"
        "char *@_fmt_any_call(unsigned function, const void *const *arguments, "
        "const void *result)\n{\n"
        "    return wc_local_call(&tables.api, custom_formatters, function, arguments, result);\n"
        "}\n");
}
