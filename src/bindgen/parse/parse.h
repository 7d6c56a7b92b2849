/* Reads a header into the model, with libclang. */
#ifndef WC_BINDGEN_PARSE_H
#define WC_BINDGEN_PARSE_H

#include "bindgen/parse/model.h"
#include "support/status.h"

struct wc_header_source {
    const char *header; /* an absolute path */
    /* Picks functions, types and macros by name, in any file. NULL picks those of the header. */
    const GRegex *match;
    char *const *clang_flags; /* ends in NULL */
    /* The lines of C that include the header as its users do. The model's prelude may reveal more
     * functions than these, and undefine their aliases to do so. */
    const char *users_prelude;
};

/* The model needs its prelude. Clang's errors go to stderr. */
wc_status wc_parse(wc_model *model, const struct wc_header_source *source);

#endif
