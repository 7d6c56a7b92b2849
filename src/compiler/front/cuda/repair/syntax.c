/* Repairs of what nvcc's parser lets pass, with a warning at most. */
#include "compiler/front/cuda/repair/rules.h"

#include <string.h>

static bool is_string(struct wc_token token)
{
    return g_str_has_suffix(wc_token_text(token), "\"");
}

/* nvcc has no modifiers of operands, so a letter after % starts a register, as in %laneid. */
void wc_escape_registers(struct wc_parse *parse G_GNUC_UNUSED, CXDiagnostic error G_GNUC_UNUSED,
                         struct wc_token at)
{
    g_autoptr(GRegex) name = g_regex_new("%%|%(?=[A-Za-z_])", G_REGEX_RAW, 0, NULL);
    while (is_string(wc_token_after(at, -1)))
        at.index--;
    for (; is_string(at); at.index++) {
        g_autofree char *escaped =
            g_regex_replace_literal(name, wc_token_text(at), -1, 0, "%%", 0, NULL);
        wc_replace_token(at, escaped);
    }
}

/* The hint is repeated, has no loop or has an odd count. The error is in it, or just after it. */
void wc_drop_unroll_pragma(struct wc_parse *parse G_GNUC_UNUSED, CXDiagnostic error G_GNUC_UNUSED,
                           struct wc_token at)
{
    if (!wc_token_is(at, "#"))
        do
            at.index--;
        while (!wc_token_starts_line(at));
    if (!wc_token_is(at, "#") || !wc_token_is(wc_token_after(at, 2), "unroll nounroll"))
        return;
    do {
        wc_replace_token(at, "");
        at.index++;
    } while (!wc_token_starts_line(at));
}

static bool join(struct wc_token token, const char *first, const char *second, const char *whole)
{
    if (!wc_token_is(token, first) || !wc_token_is(wc_token_after(token, 1), second))
        return false;
    wc_replace_token(token, whole);
    wc_replace_token(wc_token_after(token, 1), "");
    return true;
}

/* Formatters for C++ turn a launch into `kernel << <grid, block >> >(...)`. */
void wc_join_chevrons(struct wc_parse *parse G_GNUC_UNUSED, CXDiagnostic error G_GNUC_UNUSED,
                      struct wc_token at)
{
    bool is_in_launch = false;
    for (struct wc_token token = {at.file, 0}; *wc_token_text(token); token.index++) {
        if (!wc_token_is(wc_token_after(token, -1), "operator") &&
            (wc_token_is(token, "<<<") || join(token, "<<", "<", "<<<")))
            is_in_launch = true;
        else if (is_in_launch)
            is_in_launch = !wc_token_is(token, ">>> ;") &&
                           !(wc_token_is(wc_token_after(token, 2), "(") &&
                             (join(token, ">>", ">", ">>>") || join(token, ">", ">>", ">>>")));
    }
}

/* As in `kernel<<<{columns, rows}, 256>>>`. */
void wc_name_launch_sizes(struct wc_parse *parse G_GNUC_UNUSED, CXDiagnostic error G_GNUC_UNUSED,
                          struct wc_token at)
{
    struct wc_token before = at;
    while (*wc_token_text(before) && !wc_token_is(before, "<<< >>> ;"))
        before.index--;
    if (!wc_token_is(at, "{") || !wc_token_is(before, "<<<"))
        return;
    wc_insert_before(at, "dim3");
    const struct wc_token next = wc_token_after(wc_closing_token(at), 2);
    if (wc_token_is(next, "{"))
        wc_insert_before(next, "dim3");
}

void wc_add_template_keyword(struct wc_parse *parse G_GNUC_UNUSED, CXDiagnostic error G_GNUC_UNUSED,
                             struct wc_token at)
{
    if (wc_token_is(wc_token_after(at, -1), ". -> ::"))
        wc_insert_before(at, "template ");
}

/* As in `(unsigned)pointer % 16`. */
void wc_cast_through_integer(struct wc_parse *parse G_GNUC_UNUSED, CXDiagnostic error G_GNUC_UNUSED,
                             struct wc_token at)
{
    const struct wc_token next = wc_token_after(at, 1), end = wc_closing_token(next);
    if (wc_token_is(at, "(")) {
        wc_insert_after(wc_closing_token(at), "(__UINTPTR_TYPE__)");
    } else if (wc_token_is(next, "(")) {
        wc_insert_after(next, "(__UINTPTR_TYPE__)(");
        wc_insert_before(end, ")");
    } else if (wc_token_is(at, "reinterpret_cast") && wc_token_is(end, ">")) {
        wc_replace_token(at, "(");
        wc_replace_token(next, "(");
        wc_replace_token(end, ")(__UINTPTR_TYPE__)");
        wc_insert_after(wc_closing_token(wc_token_after(end, 1)), " )");
    }
}

/* As in `pointer > 0`. */
void wc_compare_with_null(struct wc_parse *parse G_GNUC_UNUSED, CXDiagnostic error G_GNUC_UNUSED,
                          struct wc_token at)
{
    if (wc_token_is(wc_token_after(at, 1), "0 NULL"))
        wc_insert_after(at, "(void *)");
}

/* The error's ranges are the operands that are pointers. In a template they may have other types
 * too, so a cast would not do. */
void wc_count_void_in_bytes(struct wc_parse *parse, CXDiagnostic error,
                            struct wc_token at G_GNUC_UNUSED)
{
    struct wc_token first, last;
    for (unsigned i = 0; i < clang_getDiagnosticNumRanges(error); i++)
        if (wc_tokens_of(parse, clang_getDiagnosticRange(error, i), &first, &last)) {
            wc_insert_before(first, "(__warpc_in_bytes(");
            wc_insert_after(last, "))");
        }
}

/* A case declares a variable with a value, and the next case lies in its scope. */
void wc_enclose_case(struct wc_parse *parse, CXDiagnostic error, struct wc_token at G_GNUC_UNUSED)
{
    CXDiagnosticSet notes = clang_getChildDiagnostics(error);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        const struct wc_token start = wc_statement_start(
            wc_token_at(parse, clang_getDiagnosticLocation(clang_getDiagnosticInSet(notes, i))));
        struct wc_token end = start;
        for (; *wc_token_text(end) && !wc_token_is(end, "case default }"); end.index++)
            if (wc_token_is(end, "{"))
                end = wc_closing_token(end);
        if (!wc_token_is(end, "case default"))
            continue;
        /* The comment keeps the braces of several variables apart. */
        g_autofree char *brace = g_strdup_printf("/*%d*/}", start.index);
        wc_insert_before(start, "{");
        wc_insert_before(end, brace);
    }
}
