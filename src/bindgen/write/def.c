/* Writes NAME.def, the X-macro table.
 *
 * The preprocessor cannot compare names, so a function's row finds its override thus: while the row
 * is expanded, AT_function is defined, and each override pastes its own function's name to AT_. The
 * one that hits leaves commas round its macro, which makes that the second argument of a list. */
#include "bindgen/write/write.h"

#include <inttypes.h>
#include <string.h>

static void emit_usage(const struct wc_output *output)
{
    wc_emit(output,
            "\n/* Define any of these, then include this file, which undefines them all.\n"
            " *\n"
            " *   ^_DEF_FUNCTION(result, name, parameters, arguments)\n"
            " *   ^_DEF_VOID_FUNCTION, ^_DEF_VARIADIC_FUNCTION    the same, in its place\n"
            " *   ^_DEF_OVERRIDES(X)    X(MACRO, function)...: MACRO expands that function\n"
            " *   ^_DEF_NAME(function, module, name, base, version, variant)\n"
            " *   ^_DEF_ALIAS(macro, function)\n"
            " *   ^_DEF_ENTRY_POINT(base, api_version, is_variant, function)\n"
            " *   ^_DEF_EXPORT(function)\n"
            " *   ^_DEF_TYPE(type, identifier, size_bytes, align_bytes)\n"
            " *   ^_DEF_FIELD(type, field, offset_bytes, size_bytes)\n"
            " *   ^_DEF_BIT_FIELD(type, field, offset_bits, width_bits)\n"
            " *   ^_DEF_ENUMERATOR(identifier_of_enum, name, value)\n"
            " *   ^_DEF_CONSTANT(name, value)\n"
            " */\n\n");
}

static void emit_override_check(const struct wc_output *output)
{
    WC_EACH_ITEM(struct wc_declared_function, function, output->model->functions)
        wc_emit(output, "#define ^_DEF_HAS_%s , ^_DEF_FOUND_,\n", function->name);
    wc_emit(output, "#define ^_DEF_PRAGMA_(text) _Pragma(#text)\n"
                    "#define ^_DEF_FAIL_(text) ^_DEF_PRAGMA_(GCC error #text)\n"
                    "#define ^_DEF_FOUND_(text)\n"
                    "#define ^_DEF_CHECK_(macro, name) \\\n"
                    "    ^_DEF_SECOND_(^_DEF_HAS_##name, ^_DEF_FAIL_, ~)"
                    "(cannot override name: no such function)\n"
                    "^_DEF_OVERRIDES(^_DEF_CHECK_)\n");
}

static void emit_functions(const struct wc_output *output)
{
    wc_emit(output, "#define ^_DEF_SECOND_OF_(first, second, ...) second\n"
                    "#define ^_DEF_SECOND_(...) ^_DEF_SECOND_OF_(__VA_ARGS__)\n"
                    "#ifndef ^_DEF_FUNCTION\n#define ^_DEF_FUNCTION(...)\n#endif\n"
                    "#ifndef ^_DEF_OVERRIDES\n#define ^_DEF_OVERRIDES(X)\n#else\n");
    emit_override_check(output);
    wc_emit(output, "#endif\n#define ^_DEF_PROBE_(macro, function) ^_DEF_AT_##function(macro)\n");
    static const char *const kinds[] = {"", "VOID_", "VARIADIC_"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (i)
            wc_emit(output,
                    "#ifndef ^_DEF_%sFUNCTION\n#define ^_DEF_%sFUNCTION ^_DEF_FUNCTION\n#endif\n",
                    kinds[i], kinds[i]);
        wc_emit(output,
                "#define ^_DEF_%sROW_ ^_DEF_SECOND_(^_DEF_OVERRIDES(^_DEF_PROBE_), "
                "^_DEF_%sFUNCTION, ~)\n",
                kinds[i], kinds[i]);
    }
    WC_EACH_ITEM(struct wc_declared_function, function, output->model->functions) {
        const char *kind = kinds[function->is_variadic ? 2 : wc_returns_void(function)];
        wc_emit(output, "\n#define ^_DEF_AT_%s(macro) , macro,\n^_DEF_%sROW_(%s, %s, ",
                function->name, kind, function->result->spelling, function->name);
        wc_emit_parameters(output, function);
        wc_emit(output, ", (");
        wc_emit_each_variable(output, function, "");
        wc_emit(output, "))\n#undef ^_DEF_AT_%s\n", function->name);
    }
}

static void emit_names(const struct wc_output *output)
{
    WC_EACH_ITEM(struct wc_declared_function, f, output->model->functions)
        wc_emit(output, "^_DEF_NAME(%s, %s, %s, %s, %u, %s)\n", f->name, f->module, f->short_name,
                f->base, f->version, f->variant);
}

static void emit_aliases(const struct wc_output *output)
{
    WC_EACH_ITEM(struct wc_declared_function, function, output->model->functions)
        WC_EACH_ITEM(char, alias, function->aliases)
            wc_emit(output, "^_DEF_ALIAS(%s, %s)\n", alias, function->name);
}

static void emit_entry_points(const struct wc_output *output)
{
    WC_EACH_ITEM(struct wc_declared_function, function, output->model->functions)
        WC_EACH_ITEM(void, version, function->entry_versions)
            wc_emit(output, "^_DEF_ENTRY_POINT(%s, %u, %d, %s)\n", function->base,
                    GPOINTER_TO_UINT(version), *function->variant != 0, function->name);
}

static void emit_exports(const struct wc_output *output)
{
    WC_EACH_ITEM(char, name, output->model->exports)
        wc_emit(output, "^_DEF_EXPORT(%s)\n", name);
}

static void emit_types(const struct wc_output *output)
{
    WC_EACH_ITEM(struct wc_type, type, output->model->types) {
        g_autofree char *identifier = wc_type_identifier(type);
        if (type->is_complete)
            wc_emit(output, "^_DEF_TYPE(%s, %s, %" PRIu64 ", %" PRIu64 ")\n", type->name,
                    identifier, type->size_bytes, type->align_bytes);
    }
}

static void emit_members(const struct wc_output *output, const char *owner,
                         const struct wc_type *record, uint64_t start_bits, bool are_bits)
{
    WC_EACH_ITEM(struct wc_member, member, record->members) {
        uint64_t offset_bits = start_bits + member->offset_bits;
        if (!*member->name)
            emit_members(output, owner, wc_resolve(member->type), offset_bits, are_bits);
        else if (are_bits && member->bit_width)
            wc_emit(output, "^_DEF_BIT_FIELD(%s, %s, %" PRIu64 ", %u)\n", owner, member->name,
                    offset_bits, member->bit_width);
        else if (!are_bits && !member->bit_width)
            wc_emit(output, "^_DEF_FIELD(%s, %s, %" PRIu64 ", %" PRIu64 ")\n", owner, member->name,
                    offset_bits / 8, member->type->size_bytes);
    }
}

static void emit_records(const struct wc_output *output, bool are_bits)
{
    WC_EACH_ITEM(struct wc_type, type, output->model->types)
        if (wc_definition(type)->members)
            emit_members(output, type->name, wc_definition(type), 0, are_bits);
}

static void emit_fields(const struct wc_output *output)
{
    emit_records(output, false);
}

static void emit_bit_fields(const struct wc_output *output)
{
    emit_records(output, true);
}

/* What gives a literal this type, or NULL if only a cast does. */
static const char *suffix_for(const char *type)
{
    static const char *const suffixes[][2] = {
        {"int", ""},         {"unsigned int", "u"},         {"long", "l"},  {"unsigned long", "ul"},
        {"long long", "ll"}, {"unsigned long long", "ull"}, {"double", ""}, {"float", "f"}};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_equal(type, suffixes[i][0]))
            return suffixes[i][1];
    return NULL;
}

static void emit_real(const struct wc_output *output, double real, const char *suffix)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, *suffix ? "%.9g" : "%.17g", real);
    bool is_negative = *digits == '-';
    wc_emit(output, "%s%s%s%s%s", is_negative ? "(" : "", digits, strpbrk(digits, ".e") ? "" : ".0",
            suffix, is_negative ? ")" : "");
}

/* No literal is the least number of a type, since the sign is not part of it. */
static void emit_integer(const struct wc_output *output, const struct wc_constant *constant,
                         const char *suffix)
{
    int64_t number = (int64_t)constant->integer;
    bool is_least = number == INT64_MIN || (number == INT32_MIN && !*suffix);
    if (constant->is_signed && number < 0)
        wc_emit(output, "(%" PRId64 "%s%s)", number + is_least, suffix, is_least ? " - 1" : "");
    else
        wc_emit(output, "%" PRIu64 "%s", constant->integer, !*suffix && number < 0 ? "u" : suffix);
}

/* The value has the constant's type. */
static void emit_value(const struct wc_output *output, const struct wc_constant *constant)
{
    const char *suffix = constant->type ? suffix_for(constant->type) : "";
    if (!suffix)
        wc_emit(output, "((%s)", constant->type);
    if (constant->kind == WC_CONSTANT_STRING)
        wc_emit_string(output, constant->string, constant->string_bytes);
    else if (constant->kind == WC_CONSTANT_FLOAT)
        emit_real(output, constant->real, suffix ? suffix : "");
    else
        emit_integer(output, constant, suffix ? suffix : "");
    wc_emit(output, suffix ? ")\n" : "))\n");
}

static void emit_enumerators(const struct wc_output *output)
{
    g_autoptr(GHashTable) identifiers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    WC_EACH_ITEM(struct wc_type, type, output->model->types)
        if (wc_definition(type)->constants)
            g_hash_table_insert(identifiers, wc_definition(type), wc_type_identifier(type));
    WC_EACH_ITEM(struct wc_type, type, output->model->enums) {
        const char *identifier = g_hash_table_lookup(identifiers, type);
        WC_EACH_ITEM(struct wc_constant, constant, type->constants) {
            wc_emit(output, "^_DEF_ENUMERATOR(%s, %s, ", identifier ? identifier : "",
                    constant->name);
            emit_value(output, constant);
        }
    }
}

static void emit_constants(const struct wc_output *output)
{
    WC_EACH_ITEM(struct wc_constant, constant, output->model->macros) {
        wc_emit(output, "^_DEF_CONSTANT(%s, ", constant->name);
        emit_value(output, constant);
    }
}

void wc_write_def(const struct wc_output *output)
{
    static const struct {
        const char *macro;
        wc_file_writer *write;
    } sections[] = {
        {"NAME", emit_names},
        {"ALIAS", emit_aliases},
        {"ENTRY_POINT", emit_entry_points},
        {"EXPORT", emit_exports},
        {"TYPE", emit_types},
        {"FIELD", emit_fields},
        {"BIT_FIELD", emit_bit_fields},
        {"ENUMERATOR", emit_enumerators},
        {"CONSTANT", emit_constants},
    };
    wc_emit_head(output, "The header's functions, types and constants, as an X-macro table.");
    emit_usage(output);
    emit_functions(output);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        wc_emit(output, "\n#ifdef ^_DEF_%s\n", sections[i].macro);
        sections[i].write(output);
        wc_emit(output, "#undef ^_DEF_%s\n#endif\n", sections[i].macro);
    }
    wc_emit(output, "\n#undef ^_DEF_FUNCTION\n#undef ^_DEF_VOID_FUNCTION\n"
                    "#undef ^_DEF_VARIADIC_FUNCTION\n#undef ^_DEF_OVERRIDES\n");
}
