/* Compiles the model into the tables of format/tables.h, which decide how each value is shown. */
#ifndef WC_BINDGEN_TABULATE_H
#define WC_BINDGEN_TABULATE_H

#include "bindgen/parse/model.h"

struct wc_tables {
    GByteArray *bytes;   /* a wc_api */
    GHashTable *indices; /* of the model's functions and named types */
    GPtrArray *customs;  /* the types that are formatted by hand, in the tables' order */
};

typedef struct wc_tables wc_tables;
wc_tables *wc_tabulate(const wc_model *model);
void wc_tables_free(wc_tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_tables, wc_tables_free)

#endif
