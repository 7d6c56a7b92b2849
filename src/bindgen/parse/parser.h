/* What the parts of the parser share: parse.c, types.c and macros.c. */
#ifndef WC_BINDGEN_PARSER_H
#define WC_BINDGEN_PARSER_H

#include "bindgen/parse/parse.h"

#include <clang-c/Index.h>

struct wc_parser {
    wc_model *model;
    const struct wc_header_source *source;
    CXIndex index;
    CXTranslationUnit unit;
    GHashTable *files;         /* whose types and macros belong to the API */
    GHashTable *functions;     /* by name */
    GHashTable *object_macros; /* their names */
    GHashTable *types;         /* by declaration */
    GArray *unread_records;    /* of CXType: reading them later keeps the recursion shallow */
    unsigned type_depth;
    bool is_too_deep;
};

/* Disposes of the string, and returns the model's copy. */
const char *wc_take_string(struct wc_parser *parser, CXString string);
/* Returns NULL, having said so, only if libclang itself fails. */
CXTranslationUnit wc_parse_text(struct wc_parser *parser, const char *text, bool is_probe);
bool wc_belongs_to_api(struct wc_parser *parser, CXCursor cursor, const char *name);

void wc_begin_types(struct wc_parser *parser);
struct wc_type *wc_read_type(struct wc_parser *parser, CXType type);
/* Arrays and functions become pointers. */
struct wc_type *wc_read_parameter_type(struct wc_parser *parser, CXType type);
/* Without what only clang understands. Disposes of the string. */
const char *wc_portable_spelling(struct wc_parser *parser, CXString spelling);
/* As C spells it without typedefs, enums or qualifiers. */
const char *wc_number_type(struct wc_parser *parser, CXType type);
wc_status wc_finish_types(struct wc_parser *parser);

/* `definitions` holds the cursors of object-like macros. */
wc_status wc_read_macros(struct wc_parser *parser, const GArray *definitions);

#endif
