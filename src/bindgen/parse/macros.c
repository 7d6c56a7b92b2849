/* Finds the macros that are constants or other names of functions. Only a compiler can tell, so a
 * second parse, the probe, initialises a variable with each macro and ignores the errors. */
#include "bindgen/parse/parser.h"

#include <string.h>

#define VARIABLE_PREFIX "warpc_probe_"

/* Macros that use these have no one value, and so fail in the probe. */
static const char changing_macros[] = "#undef __DATE__\n#undef __TIME__\n#undef __TIMESTAMP__\n"
                                      "#undef __COUNTER__\n#undef __LINE__\n#undef __FILE__\n"
                                      "#undef __FILE_NAME__\n#undef __BASE_FILE__\n"
                                      "#undef __INCLUDE_LEVEL__\n#define __func__ ?\n"
                                      "#define __FUNCTION__ ?\n#define __PRETTY_FUNCTION__ ?\n";

struct probe {
    struct wc_parser *parser;
    GHashTable *failed_lines;
};

/* Adds the macro to `wrecking` if its tokens could wreck the probe's later lines too. Returns
 * whether it may be an expression. */
static bool may_be_expression(struct wc_parser *parser, CXCursor definition, GHashTable *wrecking)
{
    CXToken *tokens;
    unsigned count;
    clang_tokenize(parser->unit, clang_getCursorExtent(definition), &tokens, &count);
    int depth = 0;
    bool wrecks = false;
    for (unsigned i = 1; i < count; i++) {
        const char *token = wc_take_string(parser, clang_getTokenSpelling(parser->unit, tokens[i]));
        depth += (*token == '(' || *token == '[') - (*token == ')' || *token == ']');
        wrecks |= depth < 0 || strchr("{};", *token) || g_str_equal(token, "_Pragma") ||
                  g_hash_table_contains(wrecking, token);
    }
    clang_disposeTokens(parser->unit, tokens, count);
    if (wrecks || depth)
        g_hash_table_add(wrecking,
                         (char *)wc_take_string(parser, clang_getCursorSpelling(definition)));
    return count > 1 && !wrecks && !depth;
}

/* Finds a variable's initial value, within any brackets and implicit conversions. */
static enum CXChildVisitResult find_value(CXCursor cursor, CXCursor parent, void *found)
{
    (void)parent;
    if (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr)
        return CXChildVisit_Recurse;
    *(CXCursor *)found = cursor;
    return CXChildVisit_Continue;
}

static void read_alias(struct wc_parser *parser, CXCursor value, const char *name)
{
    CXCursor found = clang_getCursorReferenced(value);
    if (value.kind != CXCursor_DeclRefExpr || found.kind != CXCursor_FunctionDecl)
        return;
    struct wc_declared_function *function = g_hash_table_lookup(
        parser->functions, wc_take_string(parser, clang_getCursorSpelling(found)));
    if (function && function->name != name)
        g_ptr_array_add(function->aliases, (char *)name);
}

/* libclang's value of a string ends at its first NUL, so the bytes come from its spelling, in which
 * clang has joined the pieces and left only simple and octal escapes. */
static bool read_string(struct wc_parser *parser, CXCursor literal, struct wc_constant *constant)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(literal));
    if (clang_Type_getSizeOf(clang_getElementType(type)) != 1)
        return false;
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    const char *at = strchr(wc_take_string(parser, clang_getCursorSpelling(literal)), '"') + 1;
    char *bytes = wc_model_alloc(parser->model, strlen(at));
    size_t count = 0;
    for (; *at != '"'; at++, count++) {
        bool is_escape = *at == '\\';
        at += is_escape;
        if (!is_escape || *at == '\\' || *at == '"') {
            bytes[count] = *at;
        } else if (g_ascii_isdigit(*at)) {
            bytes[count] = (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
            at += 2;
        } else {
            bytes[count] = controls[strchr(letters, *at) - letters];
        }
    }
    constant->kind = WC_CONSTANT_STRING;
    constant->string = bytes;
    constant->string_bytes = count;
    return true;
}

static bool read_number(struct wc_parser *parser, CXCursor variable, struct wc_constant *constant)
{
    CXEvalResult result = clang_Cursor_Evaluate(variable);
    CXEvalResultKind kind = result ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
    CXType type = clang_getCursorType(variable);
    constant->type = wc_number_type(parser, type);
    bool is_read = clang_Type_getSizeOf(type) <= 8;
    if (kind == CXEval_Int) {
        constant->is_signed = !clang_EvalResult_isUnsignedInt(result);
        constant->integer = constant->is_signed ? (uint64_t)clang_EvalResult_getAsLongLong(result)
                                                : clang_EvalResult_getAsUnsigned(result);
    } else if (kind == CXEval_Float) {
        constant->kind = WC_CONSTANT_FLOAT;
        constant->real = clang_EvalResult_getAsDouble(result);
        is_read &= __builtin_isfinite(constant->real);
    } else {
        is_read = false;
    }
    clang_EvalResult_dispose(result);
    return is_read;
}

static unsigned line_of(CXSourceLocation location)
{
    unsigned line;
    clang_getExpansionLocation(location, NULL, &line, NULL, NULL);
    return line;
}

static enum CXChildVisitResult read_variable(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct probe *probe = data;
    struct wc_parser *parser = probe->parser;
    if (cursor.kind != CXCursor_VarDecl)
        return CXChildVisit_Continue;
    const char *name = wc_take_string(parser, clang_getCursorSpelling(cursor));
    unsigned line = line_of(clang_getCursorLocation(cursor));
    if (!g_str_has_prefix(name, VARIABLE_PREFIX) ||
        g_hash_table_contains(probe->failed_lines, GUINT_TO_POINTER(line)))
        return CXChildVisit_Continue;
    struct wc_constant *constant = wc_model_alloc(parser->model, sizeof *constant);
    constant->name = wc_model_string(parser->model, name + strlen(VARIABLE_PREFIX));
    CXCursor value = clang_getNullCursor();
    clang_visitChildren(cursor, find_value, &value);
    bool is_pointer = clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Pointer;
    if (is_pointer && value.kind == CXCursor_StringLiteral ? read_string(parser, value, constant)
                                                           : read_number(parser, cursor, constant))
        g_ptr_array_add(parser->model->macros, constant);
    else
        read_alias(parser, value, constant->name);
    return CXChildVisit_Continue;
}

static wc_status run_probe(struct wc_parser *parser, const char *text)
{
    CXTranslationUnit unit = wc_parse_text(parser, text, true);
    if (!unit)
        return WC_FAILED;
    g_autoptr(GHashTable) failed_lines = g_hash_table_new(NULL, NULL);
    CXDiagnosticSet errors = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(errors); i++) {
        CXSourceLocation location =
            clang_getDiagnosticLocation(clang_getDiagnosticInSet(errors, i));
        g_hash_table_add(failed_lines, GUINT_TO_POINTER(line_of(location)));
    }
    clang_visitChildren(clang_getTranslationUnitCursor(unit), read_variable,
                        &(struct probe){parser, failed_lines});
    clang_disposeTranslationUnit(unit);
    return WC_OK;
}

wc_status wc_read_macros(struct wc_parser *parser, const GArray *definitions)
{
    g_autoptr(GHashTable) wrecking = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) probed = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(parser->source->users_prelude);
    g_string_append(text, changing_macros);
    for (unsigned i = 0; i < definitions->len; i++) {
        CXCursor definition = g_array_index(definitions, CXCursor, i);
        const char *name = wc_take_string(parser, clang_getCursorSpelling(definition));
        if (wc_belongs_to_api(parser, definition, name) &&
            may_be_expression(parser, definition, wrecking) &&
            g_hash_table_add(probed, (char *)name))
            g_string_append_printf(
                text, "#ifdef %s\nstatic __auto_type const " VARIABLE_PREFIX "%s = %s;\n#endif\n",
                name, name, name);
    }
    return g_hash_table_size(probed) ? run_probe(parser, text->str) : WC_OK;
}
