/* Runs clang over the header, and reads the functions. What belongs to the API is: the functions
 * that are picked; the types and macros that are picked or share a file with such a function; and
 * every type that these use. */
#include "bindgen/parse/parser.h"

#include "support/process.h"

#include <stdio.h>
#include <string.h>

#define MAIN_FILE "warpc-bindgen.c"

struct declarations {
    struct wc_parser *parser;
    GArray *functions, *types, *macros; /* of CXCursor */
};

const char *wc_take_string(struct wc_parser *parser, CXString string)
{
    const char *text = clang_getCString(string);
    const char *copy = wc_model_string(parser->model, text ? text : "");
    clang_disposeString(string);
    return copy;
}

CXTranslationUnit wc_parse_text(struct wc_parser *parser, const char *text, bool is_probe)
{
    g_autofree char *folder = g_path_get_dirname(parser->source->header);
    g_autoptr(GPtrArray) command = wc_command(WC_LLVM_BIN "/clang", "-xc", NULL);
    for (char *const *flag = parser->source->clang_flags; flag && *flag; flag++) {
        /* The prelude does the including, and dependency files are not ours to write. */
        static const char *const skipped[] = {"-include", "-MF", "-MJ", "-MT", "-MQ", NULL};
        if (g_strv_contains(skipped, *flag) && flag[1])
            flag++;
        else if (!g_str_has_prefix(*flag, "-M") && !g_str_has_prefix(*flag, "-Wp,-M"))
            wc_command_add(command, *flag, NULL);
    }
    /* A function that clang takes for its own would get types that only clang can spell. */
    wc_command_add(command, "-fno-builtin", "-idirafter", folder, NULL);
    if (is_probe)
        wc_command_add(command, "-w", "-ferror-limit=0", "-fno-spell-checking", NULL);
    struct CXUnsavedFile file = {MAIN_FILE, text, strlen(text)};
    unsigned options = is_probe ? CXTranslationUnit_SkipFunctionBodies
                                : CXTranslationUnit_DetailedPreprocessingRecord;
    CXTranslationUnit unit = NULL;
    if (clang_parseTranslationUnit2FullArgv(parser->index, MAIN_FILE, (const char **)command->pdata,
                                            (int)command->len, &file, 1, options, &unit))
        wc_fail("clang could not read '%s'; check its flags", parser->source->header);
    return unit;
}

/* What the header leaves open is noticed in the main file, which its user has never seen. */
static void print_diagnostic(struct wc_parser *parser, CXDiagnostic diagnostic)
{
    bool is_at_end = clang_Location_isFromMainFile(clang_getDiagnosticLocation(diagnostic));
    unsigned options = is_at_end ? 0 : clang_defaultDiagnosticDisplayOptions();
    const char *text = wc_take_string(parser, clang_formatDiagnostic(diagnostic, options));
    if (is_at_end)
        fprintf(stderr, "%s: at its end: %s\n", parser->source->header, text);
    else
        fprintf(stderr, "%s\n", text);
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        if (!clang_Location_isFromMainFile(clang_getDiagnosticLocation(note)))
            print_diagnostic(parser, note);
    }
}

static wc_status report_errors(struct wc_parser *parser)
{
    unsigned error_count = 0;
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(parser->unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            print_diagnostic(parser, diagnostic);
            error_count++;
        }
    }
    return error_count ? wc_fail("'%s' does not parse", parser->source->header) : WC_OK;
}

static CXFile file_of(CXCursor cursor)
{
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return file;
}

static unsigned hash_file(const void *file)
{
    CXFileUniqueID id = {0};
    clang_getFileUniqueID((CXFile)file, &id);
    return (unsigned)id.data[1];
}

static int files_equal(const void *a, const void *b)
{
    return clang_File_isEqual((CXFile)a, (CXFile)b);
}

bool wc_belongs_to_api(struct wc_parser *parser, CXCursor cursor, const char *name)
{
    CXFile file = file_of(cursor);
    if (!file || clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        return false;
    return g_hash_table_contains(parser->files, file) ||
           (parser->source->match && g_regex_match(parser->source->match, name, 0, NULL));
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct declarations *found = data;
    struct wc_parser *parser = found->parser;
    if (!clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_MacroDefinition)
        return CXChildVisit_Continue;
    const char *name = wc_take_string(parser, clang_getCursorSpelling(cursor));
    if (cursor.kind != CXCursor_FieldDecl)
        g_hash_table_add(parser->model->identifiers, (char *)name);
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
        g_array_append_val(found->functions, cursor);
        break;
    case CXCursor_MacroDefinition:
        if (!clang_Cursor_isMacroFunctionLike(cursor)) {
            g_hash_table_add(parser->object_macros, (char *)name);
            g_array_append_val(found->macros, cursor);
        }
        break;
    case CXCursor_TypedefDecl:
        g_array_append_val(found->types, cursor);
        break;
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl:
        g_array_append_val(found->types, cursor);
        return CXChildVisit_Recurse;
    default:
        break;
    }
    return CXChildVisit_Continue;
}

/* A spelling after which a name may follow. */
static const char *simple_spelling(struct wc_parser *parser, const char *spelling)
{
    return strpbrk(spelling, "([") ? wc_model_printf(parser->model, "__typeof__(%s)", spelling)
                                   : spelling;
}

static const char *unused_variable(struct wc_parser *parser, CXCursor function, int number)
{
    const char *name = wc_model_printf(parser->model, "arg%d", number);
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor other = clang_Cursor_getArgument(function, (unsigned)i);
        if (name == wc_take_string(parser, clang_getCursorSpelling(other)) ||
            g_hash_table_contains(parser->model->identifiers, name)) {
            name = wc_model_printf(parser->model, "%s_", name);
            i = -1;
        }
    }
    return name;
}

static const char *declare(struct wc_parser *parser, CXCursor cursor,
                           const struct wc_member *parameter, bool has_own_name)
{
    const char *spelling = parameter->spelling;
    if (has_own_name && strpbrk(spelling, "([")) {
        CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
        clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_PolishForDeclaration, 1);
        spelling = wc_portable_spelling(parser, clang_getCursorPrettyPrinted(cursor, policy));
        clang_PrintingPolicy_dispose(policy);
    }
    /* `[*]` may stand in a prototype but not in a definition, and `[static 3]` not in a typeof. */
    g_autoptr(GString) text = g_string_new(spelling);
    g_string_replace(text, "[*]", strstr(spelling, "][*]") ? "[1]" : "[]", 0);
    if (spelling != parameter->spelling)
        return wc_model_string(parser->model, text->str);
    g_string_replace(text, "[static ", "[", 0);
    spelling = simple_spelling(parser, text->str);
    return wc_model_printf(parser->model, "%s%s%s", spelling,
                           g_str_has_suffix(spelling, "*") ? "" : " ", parameter->variable);
}

static struct wc_member *read_parameter(struct wc_parser *parser, CXCursor function, int number)
{
    CXCursor cursor = clang_Cursor_getArgument(function, (unsigned)number);
    CXType type = clang_getCursorType(cursor);
    struct wc_member *parameter = wc_model_alloc(parser->model, sizeof *parameter);
    const char *name = wc_take_string(parser, clang_getCursorSpelling(cursor));
    bool has_own_name = *name && !g_hash_table_contains(parser->object_macros, name);
    parameter->variable = has_own_name ? name : unused_variable(parser, function, number);
    parameter->name = *name ? name : parameter->variable;
    parameter->type = wc_read_parameter_type(parser, type);
    parameter->spelling = wc_portable_spelling(parser, clang_getTypeSpelling(type));
    parameter->declaration = declare(parser, cursor, parameter, has_own_name);
    if (parameter->type->kind == WC_KIND_POINTER)
        parameter->fixed_count = (uint32_t)MIN(parameter->type->length, UINT32_MAX);
    return parameter;
}

static bool names_parameters(struct wc_parser *parser, CXCursor function)
{
    return clang_Cursor_getNumArguments(function) > 0 &&
           *wc_take_string(parser, clang_getCursorSpelling(clang_Cursor_getArgument(function, 0)));
}

static void read_signature(struct wc_parser *parser, CXCursor cursor,
                           struct wc_declared_function *function)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    function->signature = wc_take_string(parser, clang_getTypeSpelling(type));
    function->has_prototype = type.kind == CXType_FunctionProto;
    function->is_variadic = clang_isFunctionTypeVariadic(type);
    function->parameters = wc_model_array(parser->model);
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
        g_ptr_array_add(function->parameters, read_parameter(parser, cursor, i));

    CXType result = clang_getCursorResultType(cursor);
    if (clang_isConstQualifiedType(result) || clang_isVolatileQualifiedType(result))
        result = clang_getUnqualifiedType(result);
    function->result = wc_model_alloc(parser->model, sizeof *function->result);
    function->result->name = "return";
    function->result->type = wc_read_type(parser, result);
    function->result->spelling =
        simple_spelling(parser, wc_portable_spelling(parser, clang_getTypeSpelling(result)));
}

/* Why no other file could call it through a pointer, or NULL. */
static const char *obstacle(CXCursor cursor, const struct wc_declared_function *function)
{
    if (clang_getFunctionTypeCallingConv(clang_getCursorType(cursor)) != CXCallingConv_C)
        return "it has another calling convention";
    for (unsigned i = 0; i <= function->parameters->len; i++) {
        const struct wc_member *member =
            i < function->parameters->len ? function->parameters->pdata[i] : function->result;
        const struct wc_type *type = wc_resolve(member->type);
        if (strstr(member->spelling, "(unnamed"))
            return "it uses a type that has no name";
        if (!type->is_complete && type->kind != WC_KIND_VOID)
            return "it passes an incomplete type by value";
    }
    return NULL;
}

static void read_function(struct wc_parser *parser, CXCursor cursor, const char *name)
{
    struct wc_declared_function *function = g_hash_table_lookup(parser->functions, name);
    if (!function) {
        function = wc_model_alloc(parser->model, sizeof *function);
        function->name = name;
        function->aliases = wc_model_array(parser->model);
        function->entry_versions = wc_model_array(parser->model);
        read_signature(parser, cursor, function);
        const char *reason = obstacle(cursor, function);
        if (reason) {
            wc_warn("leaving out %s: %s", name, reason);
            return;
        }
        g_hash_table_insert(parser->functions, (char *)name, function);
        g_ptr_array_add(parser->model->functions, function);
    } else if (!function->has_prototype || names_parameters(parser, cursor)) {
        read_signature(parser, cursor, function);
    }
    /* A later declaration may add either. */
    function->symbol = clang_Cursor_hasAttrs(cursor)
                           ? wc_take_string(parser, clang_Cursor_getMangling(cursor))
                           : name;
    function->is_deprecated = clang_getCursorAvailability(cursor) == CXAvailability_Deprecated;
}

static void read_functions(struct wc_parser *parser, const GArray *cursors)
{
    const GRegex *match = parser->source->match;
    for (unsigned i = 0; i < cursors->len; i++) {
        CXCursor cursor = g_array_index(cursors, CXCursor, i);
        const char *name = wc_take_string(parser, clang_getCursorSpelling(cursor));
        bool is_picked = match ? g_regex_match(match, name, 0, NULL)
                               : wc_belongs_to_api(parser, cursor, name) ||
                                     g_hash_table_contains(parser->functions, name);
        if (!is_picked || clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable)
            continue;
        if (match && file_of(cursor))
            g_hash_table_add(parser->files, file_of(cursor));
        if (clang_getCursorLinkage(cursor) == CXLinkage_External)
            read_function(parser, cursor, name);
        else if (clang_equalCursors(cursor, clang_getCanonicalCursor(cursor)))
            g_ptr_array_add(parser->model->inline_functions, (char *)name);
    }
}

static void note_input(CXFile file, CXSourceLocation *stack, unsigned depth, void *data)
{
    (void)stack;
    struct wc_parser *parser = data;
    if (depth)
        g_ptr_array_add(parser->model->inputs,
                        (char *)wc_take_string(parser, clang_getFileName(file)));
}

static wc_status read_unit(struct wc_parser *parser)
{
    WC_TRY(report_errors(parser));
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(CXCursor));
    g_autoptr(GArray) types = g_array_new(false, false, sizeof(CXCursor));
    g_autoptr(GArray) macros = g_array_new(false, false, sizeof(CXCursor));
    struct declarations found = {parser, functions, types, macros};
    clang_visitChildren(clang_getTranslationUnitCursor(parser->unit), collect, &found);
    clang_getInclusions(parser->unit, note_input, parser);
    g_hash_table_add(parser->files, clang_getFile(parser->unit, parser->source->header));

    wc_begin_types(parser);
    read_functions(parser, functions);
    for (unsigned i = 0; i < types->len; i++) {
        CXCursor cursor = g_array_index(types, CXCursor, i);
        const char *name = wc_take_string(parser, clang_getCursorSpelling(cursor));
        if (wc_belongs_to_api(parser, cursor, clang_Cursor_isAnonymous(cursor) ? "" : name))
            wc_read_type(parser, clang_getCursorType(cursor));
    }
    WC_TRY(wc_finish_types(parser));
    return wc_read_macros(parser, macros);
}

wc_status wc_parse(wc_model *model, const struct wc_header_source *source)
{
    g_autoptr(GHashTable) files = g_hash_table_new(hash_file, files_equal);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) object_macros = g_hash_table_new(g_str_hash, g_str_equal);
    struct wc_parser parser = {.model = model,
                               .source = source,
                               .index = clang_createIndex(false, false),
                               .files = files,
                               .functions = functions,
                               .object_macros = object_macros};
    parser.unit = wc_parse_text(&parser, model->prelude, false);
    wc_status status = parser.unit ? read_unit(&parser) : WC_FAILED;
    clang_disposeTranslationUnit(parser.unit);
    clang_disposeIndex(parser.index);
    return status;
}
