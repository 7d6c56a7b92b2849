/* Repairs of declarations of __shared__ variables. */
#include "compiler/front/cuda/repair/rules.h"

/* The token of the declaration that has this text, or else its semicolon. */
static struct wc_token find_in_declaration(struct wc_token at, const char *text)
{
    struct wc_token token = wc_statement_start(at);
    while (*wc_token_text(token) && !wc_token_is(token, ";") && !wc_token_is(token, text))
        token.index++;
    return token;
}

/* The names that it declares, or NULL if one has a first value. */
static GPtrArray *declared_names(struct wc_token start, struct wc_token end)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (struct wc_token token = start; token.index < end.index; token.index++) {
        if (wc_token_is(token, "= {"))
            return NULL;
        if (wc_token_is(token, "( [ <"))
            token = wc_closing_token(token);
        else if (wc_token_is(wc_token_after(token, 1), "[ , ;"))
            g_ptr_array_add(names, (char *)wc_token_text(token));
    }
    return g_steal_pointer(&names);
}

/* nvcc never runs such a variable's constructor. So it becomes a member of a union whose
 * constructor does nothing, and its name a static reference, which no lambda would copy. */
void wc_leave_shared_unconstructed(struct wc_parse *parse G_GNUC_UNUSED,
                                   CXDiagnostic error G_GNUC_UNUSED, struct wc_token at)
{
    const struct wc_token start = wc_statement_start(at), end = find_in_declaration(at, ";");
    g_autoptr(GPtrArray) names = declared_names(start, end);
    if (!names || !names->len || !wc_token_is(find_in_declaration(at, "__shared__"), "__shared__"))
        return;
    for (struct wc_token token = start; token.index < end.index; token.index++)
        if (wc_token_is(token, "__shared__ __device__ static"))
            wc_replace_token(token, "");

    const char *first = names->pdata[0];
    g_autofree char *head = g_strdup_printf("union %s_type_ { struct { ", first);
    g_autoptr(GString) tail = g_string_new(NULL);
    g_string_printf(tail,
                    " } all; __device__ %s_type_() {} __device__ ~%s_type_() {} }; "
                    "static __shared__ %s_type_ %s_raw_;",
                    first, first, first, first);
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(tail, " static constexpr auto &%s = %s_raw_.all.%s;",
                               (char *)names->pdata[i], first, (char *)names->pdata[i]);
    wc_insert_before(start, head);
    wc_insert_after(end, tail->str);
}

/* Only an array of no size is the launch's shared memory. nvcc defines any other. */
void wc_define_extern_shared(struct wc_parse *parse, CXDiagnostic error, struct wc_token at)
{
    at = wc_expanded_token_at(parse, clang_getDiagnosticLocation(error));
    const struct wc_token keyword = find_in_declaration(at, "extern");
    if (wc_token_is(keyword, "extern") && !wc_token_is(find_in_declaration(at, ","), ","))
        wc_replace_token(keyword, "static");
}

void wc_drop_device_beside_shared(struct wc_parse *parse, CXDiagnostic error,
                                  struct wc_token at G_GNUC_UNUSED)
{
    const struct wc_token mark = wc_expanded_token_at(parse, clang_getDiagnosticLocation(error));
    if (wc_token_is(mark, "__device__") &&
        wc_token_is(find_in_declaration(mark, "__shared__"), "__shared__"))
        wc_replace_token(mark, "");
}
