/* Finds what the patterns of hints name. A pattern is globs joined by `|`. Results live as long as
 * the model, and may be empty. */
#ifndef WC_BINDGEN_SELECT_H
#define WC_BINDGEN_SELECT_H

#include "bindgen/parse/model.h"

/* A parameter, result or member. */
struct wc_hint_place {
    struct wc_member *member;
    const GPtrArray *siblings;
    struct wc_declared_function *function; /* NULL in a struct or union */
};

/* By name or by base name. */
GPtrArray *wc_select_functions(wc_model *model, const char *pattern);
/* By tag or by typedef name. */
GPtrArray *wc_select_types(wc_model *model, const char *pattern);
/* The integer macros and the enumerators, or those of `type` alone. */
GPtrArray *wc_select_constants(wc_model *model, const char *pattern, const struct wc_type *type);
/* `path` is OWNER.MEMBER, with more members to go into nested records. A function's result is
 * "return", and an anonymous member "union" or "struct". */
GPtrArray *wc_select_places(wc_model *model, const char *path);

#endif
