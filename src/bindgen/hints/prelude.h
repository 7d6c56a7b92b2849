/* Composes the lines of C that include a header, with the macros and further headers that flags and
 * hints ask for. Clang parses these lines and generated sources compile them, so both see one API.
 */
#ifndef WC_BINDGEN_PRELUDE_H
#define WC_BINDGEN_PRELUDE_H

#include "bindgen/parse/parse.h"

/* Sets the model's prelude and the source's. */
wc_status wc_compose_preludes(wc_model *model, struct wc_header_source *source,
                              const GPtrArray *hints);

#endif
