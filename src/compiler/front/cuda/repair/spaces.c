/* Repairs of execution spaces. To clang, __host__ and __device__ are part of what tells one
 * function from another. To nvcc they are not, and a function has all that its declarations give.
 */
#include "compiler/front/cuda/repair/rules.h"

#include <string.h>

enum { HOST = 1, DEVICE = 2, KERNEL = 4 };

static bool is_function(CXCursor cursor)
{
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
           kind == CXCursor_Constructor || kind == CXCursor_Destructor ||
           kind == CXCursor_ConversionFunction || kind == CXCursor_FunctionTemplate;
}

static enum CXChildVisitResult add_space(CXCursor child, CXCursor parent G_GNUC_UNUSED, void *data)
{
    const enum CXCursorKind kind = clang_getCursorKind(child);
    *(unsigned *)data |= kind == CXCursor_CUDAHostAttr     ? HOST
                         : kind == CXCursor_CUDADeviceAttr ? DEVICE
                         : kind == CXCursor_CUDAGlobalAttr ? KERNEL
                                                           : 0;
    return CXChildVisit_Continue;
}

/* Those that are written. */
static unsigned spaces_of(CXCursor function)
{
    unsigned spaces = 0;
    clang_visitChildren(function, add_space, &spaces);
    return spaces;
}

/* Where a declaration that starts at the token can take another specifier. */
static struct wc_token skip_prefixes(struct wc_token token)
{
    for (;; token.index++) {
        const struct wc_token next = wc_token_after(token, 1);
        if (wc_token_is(token, "template") && wc_token_is(next, "<"))
            token = wc_closing_token(next);
        else if (wc_token_is(token, "["))
            token = wc_closing_token(token);
        else if (!wc_token_is(token, "template extern") && *wc_token_text(token) != '"')
            return token;
    }
}

/* No token if a macro declares it. */
static struct wc_token specifiers_of(struct wc_parse *parse, CXCursor function)
{
    const CXSourceLocation name = clang_getCursorLocation(function);
    const struct wc_token written = wc_token_at(parse, name),
                          expanded = wc_expanded_token_at(parse, name);
    if (written.file != expanded.file || written.index != expanded.index)
        return (struct wc_token){0};
    return skip_prefixes(
        wc_expanded_token_at(parse, clang_getRangeStart(clang_getCursorExtent(function))));
}

static void add_spaces(struct wc_token at, unsigned spaces)
{
    if (spaces & HOST)
        wc_insert_before(at, "__host__ ");
    if (spaces & DEVICE)
        wc_insert_before(at, "__device__ ");
}

/* Declarations that disagree */

static void append_and_free(GString *text, CXString part)
{
    g_string_append_printf(text, "%s;", clang_getCString(part));
    clang_disposeString(part);
}

/* A canonical type names a template's parameters by their places. */
static char *signature_of(CXCursor function)
{
    GString *text = g_string_new(NULL);
    append_and_free(text, clang_getCursorUSR(clang_getCursorSemanticParent(function)));
    append_and_free(text, clang_getCursorSpelling(function));
    append_and_free(text,
                    clang_getTypeSpelling(clang_getCanonicalType(clang_getCursorType(function))));
    return g_string_free(text, false);
}

static enum CXChildVisitResult list_function(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                             void *groups)
{
    if (!is_function(cursor))
        return clang_isDeclaration(clang_getCursorKind(cursor)) ||
                       clang_getCursorKind(cursor) == CXCursor_FriendDecl
                   ? CXChildVisit_Recurse
                   : CXChildVisit_Continue;
    g_autofree char *signature = signature_of(cursor);
    GArray *group = g_hash_table_lookup(groups, signature);
    if (!group) {
        group = g_array_new(false, false, sizeof(CXCursor));
        g_hash_table_insert(groups, g_steal_pointer(&signature), group);
    }
    g_array_append_val(group, cursor);
    return CXChildVisit_Continue;
}

/* Two definitions are overloads on purpose, as are the C library's functions and ours. */
static void merge_group(void *signature G_GNUC_UNUSED, void *value, void *parse)
{
    const GArray *group = value;
    unsigned all = 0, definitions = 0;
    bool is_in_library = false, is_refused = false;
    for (guint i = 0; group->len > 1 && i < group->len; i++) {
        const CXCursor function = g_array_index(group, CXCursor, i);
        all |= spaces_of(function);
        definitions += clang_isCursorDefinition(function);
        is_in_library |= clang_Location_isInSystemHeader(clang_getCursorLocation(function));
        is_refused |= clang_isInvalidDeclaration(function);
    }
    if (!(all & DEVICE) || all & KERNEL || definitions > 1 || (is_in_library && !is_refused))
        return;
    for (guint i = 0; i < group->len; i++) {
        const CXCursor function = g_array_index(group, CXCursor, i);
        if (spaces_of(function) != all)
            add_spaces(specifiers_of(parse, function), all & ~spaces_of(function));
    }
}

void wc_merge_declared_spaces(struct wc_parse *parse)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), list_function, groups);
    g_hash_table_foreach(groups, merge_group, parse);
}

/* A specialisation or an instantiation that leaves out the spaces of its template. */
void wc_copy_template_spaces(struct wc_parse *parse, CXDiagnostic error, struct wc_token at)
{
    CXDiagnosticSet notes = clang_getChildDiagnostics(error);
    unsigned spaces = 0;
    for (unsigned i = 0; !spaces && i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        const CXString text = clang_getDiagnosticSpelling(note);
        if (strstr(clang_getCString(text), "target attributes do not match"))
            spaces = spaces_of(clang_getCursor(parse->unit, clang_getDiagnosticLocation(note)));
        clang_disposeString(text);
    }
    const struct wc_token start = skip_prefixes(wc_statement_start(at));
    for (struct wc_token token = start; token.index < at.index; token.index++)
        spaces &= wc_token_is(token, "__host__")     ? ~HOST
                  : wc_token_is(token, "__device__") ? ~DEVICE
                                                     : ~0;
    add_spaces(start, spaces);
}

/* Traits that ask what a device's function object returns */

struct callable_search {
    struct wc_parse *parse;
    const char *message; /* which names the types */
};

static enum CXChildVisitResult show_callable(CXCursor cursor, CXCursor parent, void *data)
{
    const struct callable_search *search = data;
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (clang_getCursorKind(cursor) == CXCursor_LambdaExpr && strstr(search->message, "(lambda")) {
        const struct wc_token captures =
            wc_token_at(search->parse, clang_getRangeStart(clang_getCursorExtent(cursor)));
        const struct wc_token mark = wc_token_after(wc_closing_token(captures), 1);
        if (wc_token_is(mark, "__device__") && !wc_token_is(wc_token_after(mark, 1), "__host__"))
            add_spaces(mark, HOST);
    } else if (is_function(cursor) && spaces_of(cursor) == DEVICE) {
        const CXString name = clang_getCursorSpelling(cursor),
                       owner = clang_getCursorSpelling(parent);
        if (g_str_equal(clang_getCString(name), "operator()") &&
            strstr(search->message, clang_getCString(owner)))
            add_spaces(specifiers_of(search->parse, cursor), HOST);
        clang_disposeString(name);
        clang_disposeString(owner);
    }
    return CXChildVisit_Recurse;
}

/* clang answers std::invoke_result as if the host made the call. So the host gets the function too,
 * which does no harm while it is inline and the host never calls it. */
void wc_show_callables_to_host(struct wc_parse *parse, CXDiagnostic error,
                               struct wc_token at G_GNUC_UNUSED)
{
    g_autoptr(GString) message = g_string_new(NULL);
    append_and_free(message, clang_getDiagnosticSpelling(error));
    CXDiagnosticSet notes = clang_getChildDiagnostics(error);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++)
        append_and_free(message, clang_getDiagnosticSpelling(clang_getDiagnosticInSet(notes, i)));
    struct callable_search search = {parse, message->str};
    if (g_regex_match_simple("invoke_result|result_of|is_invocable|call to object of type",
                             message->str, G_REGEX_RAW, 0))
        clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), show_callable, &search);
}

/* Code for both sides that uses what only one has */

struct use_search {
    struct wc_parse *parse;
    struct wc_token at;
    CXCursor function, call; /* the outermost and the innermost that hold the token */
    bool is_in_library;      /* the token is */
    bool is_dead;            /* it follows an `if` whose condition is the constant 0 */
};

/* Visits the condition and then the first branch, which it leaves in place of a condition of 0. */
static enum CXChildVisitResult find_dead_branch(CXCursor child, CXCursor parent G_GNUC_UNUSED,
                                                void *data)
{
    CXCursor *found = data;
    const bool is_condition = clang_Cursor_isNull(*found);
    CXEvalResult value = is_condition && clang_isExpression(clang_getCursorKind(child))
                             ? clang_Cursor_Evaluate(child)
                             : NULL;
    const bool is_zero = value && clang_EvalResult_getKind(value) == CXEval_Int &&
                         clang_EvalResult_getAsLongLong(value) == 0;
    if (value)
        clang_EvalResult_dispose(value);
    if (is_zero || !is_condition)
        *found = child;
    return is_zero ? CXChildVisit_Continue : CXChildVisit_Break;
}

static bool is_dead_branch(CXCursor cursor, CXCursor parent)
{
    CXCursor dead = clang_getNullCursor();
    if (clang_getCursorKind(parent) == CXCursor_IfStmt)
        clang_visitChildren(parent, find_dead_branch, &dead);
    return clang_equalRanges(clang_getCursorExtent(dead), clang_getCursorExtent(cursor));
}

static enum CXChildVisitResult find_use(CXCursor cursor, CXCursor parent, void *data)
{
    struct use_search *search = data;
    const CXSourceRange extent = clang_getCursorExtent(cursor);
    if (!search->is_in_library && clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    const struct wc_token first = wc_expanded_token_at(search->parse, clang_getRangeStart(extent)),
                          end = wc_expanded_token_at(search->parse, clang_getRangeEnd(extent));
    if (first.file != search->at.file || first.index > search->at.index ||
        end.index < search->at.index)
        return CXChildVisit_Continue;
    if (is_function(cursor) && clang_Cursor_isNull(search->function))
        search->function = cursor;
    if (clang_getCursorKind(cursor) == CXCursor_CallExpr)
        search->call = cursor;
    search->is_dead |= is_dead_branch(cursor, parent);
    return CXChildVisit_Recurse;
}

static bool is_in_template(CXCursor cursor)
{
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    return kind == CXCursor_FunctionTemplate || kind == CXCursor_ClassTemplate ||
           kind == CXCursor_ClassTemplatePartialSpecialization ||
           (clang_isDeclaration(kind) && is_in_template(clang_getCursorSemanticParent(cursor)));
}

/* nvcc only warns of it, and the program works while that side does not get there. clang allows it
 * in a function that it need not emit. Failing that, the call ends the kernel or the program. */
void wc_excuse_wrong_side(struct wc_parse *parse, CXDiagnostic error, struct wc_token at)
{
    const CXString message = clang_getDiagnosticSpelling(error);
    const bool is_hosts = g_str_has_prefix(clang_getCString(message), "reference to __host__");
    clang_disposeString(message);
    const CXSourceLocation location = clang_getDiagnosticLocation(error);
    struct use_search search = {.parse = parse,
                                .at = wc_expanded_token_at(parse, location),
                                .function = clang_getNullCursor(),
                                .call = clang_getNullCursor(),
                                .is_in_library = clang_Location_isInSystemHeader(location)};
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), find_use, &search);
    if (clang_Cursor_isNull(search.function))
        return;
    if (is_hosts && !clang_Cursor_isFunctionInlined(search.function) &&
        !is_in_template(search.function)) {
        wc_insert_before(specifiers_of(parse, search.function), "WARPC_IF_KERNELS_USE_IT_ ");
        return;
    }
    /* A call that depends on a template's arguments may be right for others. */
    const CXCursor callee = clang_getCursorReferenced(search.call);
    const unsigned spaces = spaces_of(callee) & (HOST | DEVICE);
    const bool is_always_wrong =
        is_function(callee) && (is_hosts ? !(spaces & DEVICE) : spaces == DEVICE);
    struct wc_token first, last;
    if (!(is_always_wrong || (is_hosts && search.is_dead)) ||
        !wc_tokens_of(parse, clang_getCursorExtent(search.call), &first, &last) ||
        first.file != at.file ||
        wc_token_is(wc_token_after(first, -2), "WARPC_HOSTS_ WARPC_DEVICES_ WARPC_HOSTS_GENERIC_"))
        return;
    const char *macro = !is_hosts         ? "WARPC_DEVICES_"
                        : is_always_wrong ? "WARPC_HOSTS_"
                                          : "WARPC_HOSTS_GENERIC_";
    /* The comments keep the parentheses of nested calls apart. */
    g_autofree char *head = g_strdup_printf("%s(/*%d*/", macro, last.index);
    g_autofree char *tail = g_strdup_printf("/*%d*/)", first.index);
    wc_insert_before(first, head);
    wc_insert_after(last, tail);
}
