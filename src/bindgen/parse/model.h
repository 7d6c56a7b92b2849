/* The model of an API: what libclang read in a header, and what hints and guesses added to it.
 * Every output is written from this alone. The model owns all that it points at. */
#ifndef WC_BINDGEN_MODEL_H
#define WC_BINDGEN_MODEL_H

#include "format/values.h"

#include <glib.h>

#define WC_EACH_ITEM(type, item, array)                                                          \
    for (type **item##_at = (type **)(array)->pdata, *item;                                      \
         item##_at && item##_at < (type **)(array)->pdata + (array)->len && (item = *item##_at); \
         item##_at++)

/* clang-format off */
#define WC_KINDS(X)                                                                               \
    X(VOID, "void") X(BOOL, "bool") X(INTEGER, "integer") X(FLOAT, "float")                       \
    X(LONG_DOUBLE, "long double") X(OTHER_FLOAT, "other float") X(COMPLEX, "complex")             \
    X(VECTOR, "vector") X(ENUM, "enum") X(POINTER, "pointer") X(ARRAY, "array")                   \
    X(STRUCT, "struct") X(UNION, "union") X(FUNCTION, "function") X(TYPEDEF, "typedef")           \
    X(OPAQUE, "opaque")
/* clang-format on */

#define X(id, name) WC_KIND_##id,
enum wc_kind { WC_KINDS(X) };
#undef X

/* How a value is shown, where its type would suggest otherwise. */
/* clang-format off */
#define WC_STYLES(X)                                                                              \
    X(DEFAULT, "") X(HANDLE, "handle") X(HEX, "hex") X(STRING, "string") X(UUID, "uuid")          \
    X(ENUM, "enum") X(FLAGS, "flags") X(HIDDEN, "hidden")
/* clang-format on */

#define X(id, name) WC_STYLE_##id,
enum wc_style { WC_STYLES(X) };
#undef X

struct wc_look {
    enum wc_style style;
    GPtrArray *names; /* of wc_constant, for an enum or flags */
};

struct wc_constant {
    const char *name;
    enum { WC_CONSTANT_INTEGER, WC_CONSTANT_FLOAT, WC_CONSTANT_STRING } kind;
    uint64_t integer;
    bool is_signed;
    double real;
    const char *string; /* may hold NULs */
    size_t string_bytes;
    const char
        *type; /* of a number, without typedefs or enums; NULL for an enumerator that is an int */
};

struct wc_type {
    enum wc_kind kind;
    const char *name;       /* as C spells it: "int", "struct point", "point_t"; or NULL */
    const char *spelling;   /* of what a typedef stands for */
    const char *signature;  /* of a function type, with typedefs resolved */
    struct wc_type *target; /* what it points at, holds or stands for */
    uint64_t size_bytes, align_bytes;
    uint64_t length;      /* of an array, vector or complex number */
    GPtrArray *members;   /* of wc_member */
    GPtrArray *constants; /* of wc_constant */
    bool is_complete, is_signed, is_char;
    bool has_const_target;
    struct wc_look look;
    const struct wc_type *custom; /* the name under which it is formatted by hand */
};

struct wc_case {
    const struct wc_constant *value;
    struct wc_member *member;
};

/* A member of a struct or union, a parameter or a result. */
struct wc_member {
    const char *name;        /* empty for an anonymous member */
    const char *variable;    /* of a parameter: its name, unless a macro has taken that */
    const char *spelling;    /* of its type */
    const char *declaration; /* of a parameter */
    struct wc_type *type;
    uint64_t offset_bits;
    unsigned bit_width;
    struct wc_look look;
    unsigned direction;
    enum wc_role role;
    uint32_t fixed_count;
    struct wc_member *count, *tag; /* siblings */
    GPtrArray *cases;              /* of wc_case */
    bool is_skipped;
};

struct wc_declared_function {
    const char *name, *symbol;
    const char *signature;
    GPtrArray *parameters; /* of wc_member */
    struct wc_member *result;
    bool is_variadic, has_prototype, is_deprecated;
    bool is_custom;
    enum wc_failure failure;
    const struct wc_constant *success;
    const struct wc_constant *missing; /* what the loader returns if it is absent, or NULL */
    /* cuMemAlloc_v2_ptsz has the base cuMemAlloc, the version 2, the variant ptsz, the module
     * memory and the short name alloc. */
    const char *base, *variant, *module, *short_name;
    unsigned version;
    GPtrArray *aliases;        /* the names of macros that stand for it */
    GPtrArray *entry_versions; /* of the API, as numbers, from which a look-up of `base` gives it */
};

struct wc_model {
    const char *name;    /* of the output files */
    const char *stem;    /* starts each generated identifier, and none of the header's */
    const char *prelude; /* the lines of C that include the header */
    const char *library;
    GPtrArray *functions; /* in the header's order */
    GPtrArray *types;     /* those with a declared name */
    GPtrArray *records;   /* every struct and union */
    GPtrArray *enums;
    GPtrArray *macros;                              /* of wc_constant */
    GPtrArray *inline_functions, *exports, *inputs; /* of strings */
    GHashTable *identifiers; /* all that the header and its includes declare or define */

    GStringChunk *strings;
    GPtrArray *blocks, *arrays;
};

typedef struct wc_model wc_model;
wc_model *wc_model_new(void);
void wc_model_free(wc_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_model, wc_model_free)

/* These live as long as the model. Equal strings have one address. */
void *wc_model_alloc(wc_model *model, size_t size_bytes);
GPtrArray *wc_model_array(wc_model *model);
const char *wc_model_string(wc_model *model, const char *string);
const char *wc_model_printf(wc_model *model, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Looks through typedefs. */
struct wc_type *wc_resolve(struct wc_type *type);
bool wc_is_record(const struct wc_type *type);
/* Whether it is an integer, a bool or an enum of at most 64 bits. */
bool wc_is_integer(struct wc_type *type);
/* Its name without "struct", "union" or "enum". */
const char *wc_bare_name(const struct wc_type *type);
/* Its name as one word: "struct_point" or "point_t". The caller frees it. */
char *wc_type_identifier(const struct wc_type *type);
/* The struct, union or enum without a tag that a typedef names; otherwise the type itself. */
struct wc_type *wc_definition(struct wc_type *type);
/* The look of the outermost typedef that has one, else the type's own. */
struct wc_look wc_type_look(const struct wc_type *type);
/* Looks through typedefs, pointers and arrays. */
struct wc_type *wc_innermost(struct wc_type *type);
struct wc_member *wc_find_member(const GPtrArray *members, const char *name);
/* WC_IN, WC_OUT or both. Unless a hint says, what is not const may be written. */
unsigned wc_direction(const struct wc_member *parameter);

#endif
