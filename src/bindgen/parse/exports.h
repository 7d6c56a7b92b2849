/* Finds the functions that a shared library exports and the header does not declare. */
#ifndef WC_BINDGEN_EXPORTS_H
#define WC_BINDGEN_EXPORTS_H

#include "bindgen/parse/model.h"
#include "support/status.h"

/* Adds them to the model's exports, sorted. `match` may be NULL. */
wc_status wc_add_exports(wc_model *model, const char *library, const GRegex *match);

#endif
