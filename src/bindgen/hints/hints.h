/* A hints file says what a header does not. docs/bindgen.md describes its lines. */
#ifndef WC_BINDGEN_HINTS_H
#define WC_BINDGEN_HINTS_H

#include "bindgen/parse/model.h"
#include "support/status.h"

struct wc_hint {
    const char *file;
    unsigned line;
    const char *verb;
    const char **words; /* ends in NULL */
    bool is_optional;
    bool is_loose; /* matching nothing gets a warning */
};

/* Adds the file's wc_hint lines to `hints`. They live as long as the model. */
wc_status wc_read_hints(wc_model *model, const char *path, bool are_loose, GPtrArray *hints);
/* The last hint with this verb, or NULL. */
const struct wc_hint *wc_find_hint(const GPtrArray *hints, const char *verb);
/* Applies all hints but those on parsing and naming, in the file's order. */
wc_status wc_apply_hints(wc_model *model, const GPtrArray *hints);

wc_status wc_fail_hint(const struct wc_hint *hint, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Reports that `word` matches nothing. It fails unless the hint is optional or loose. */
wc_status wc_unmatched_hint(const struct wc_hint *hint, const char *word);

/* Each of these carries out the hints of some verbs; `argument` tells those apart. */
typedef wc_status wc_hint_action(wc_model *model, const struct wc_hint *hint, int argument);
wc_hint_action wc_hint_direction, wc_hint_style, wc_hint_names, wc_hint_count, wc_hint_tag,
    wc_hint_skip, wc_hint_role, wc_hint_status, wc_hint_failure, wc_hint_ignore, wc_hint_custom,
    wc_hint_entry_points;

/* Gives each function its base, version, variant, module and short name. */
wc_status wc_name_functions(wc_model *model, const GPtrArray *hints);

#endif
