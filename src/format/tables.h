/* An API as tables: how each function is called and how each value is shown. This is the format of
 * NAME.api, which holds no pointers and so is used where it lies.
 *
 * A call's arguments are laid out as one block, like a struct, so parameters and members are both
 * "fields". Names are offsets into the strings; all other references are indices. */
#ifndef WC_FORMAT_TABLES_H
#define WC_FORMAT_TABLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WC_API_MAGIC "warpcAPI"
enum { WC_API_VERSION = 1 };

enum wc_value_shape {
    WC_SHAPE_VOID,
    WC_SHAPE_BOOL,
    WC_SHAPE_INTEGER,
    WC_SHAPE_FLOAT,       /* of 2, 4 or 8 bytes */
    WC_SHAPE_LONG_DOUBLE, /* the x87's 80 bits */
    WC_SHAPE_ENUM,        /* `count` constants from `first` */
    WC_SHAPE_FLAGS,       /* the same */
    WC_SHAPE_HEX,         /* a number of any size */
    WC_SHAPE_ADDRESS,     /* a pointer that is not followed */
    WC_SHAPE_UUID,
    WC_SHAPE_HIDDEN,
    WC_SHAPE_CHARS,   /* an array of them, up to a NUL */
    WC_SHAPE_STRING,  /* a pointer to them, up to a NUL or a count */
    WC_SHAPE_BUFFER,  /* a pointer to counted bytes, NULs too */
    WC_SHAPE_POINTER, /* to one `target`, or to a count of them */
    WC_SHAPE_ARRAY,   /* `count` of `target` */
    WC_SHAPE_STRUCT,  /* `count` fields from `first` */
    WC_SHAPE_UNION,   /* the same */
};

struct wc_api_type {
    uint8_t shape;
    bool is_signed;
    bool has_pointers; /* that are followed */
    uint32_t size_bytes;
    uint32_t target;
    uint32_t first;
    uint32_t count;
    uint32_t custom; /* 1 + the number of its hand-written formatter, or 0 */
};

/* When a parameter's target is read: before the call, after it, or both. */
enum { WC_IN = 1, WC_OUT = 2 };

/* What a parameter means to the tracer. */
/* clang-format off */
#define WC_ROLES(X)                                                                               \
    X(KERNEL, "kernel")                     /* the handle that is launched, or looked up */       \
    X(KERNEL_NAME, "kernel-name")           /* the name that is looked up */                      \
    X(KERNEL_ARGUMENTS, "kernel-arguments") /* a pointer to each argument */                      \
    X(KERNEL_EXTRA, "kernel-extra")         /* options, among them a buffer of arguments */       \
    X(MODULE_IMAGE, "module-image")                                                               \
    X(MODULE_PATH, "module-path")                                                                 \
    X(UNLOADED, "unloaded")                 /* a handle whose kernels' handles may be reused */   \
    X(SYMBOL_NAME, "symbol-name")           /* these four are those of cuGetProcAddress */        \
    X(SYMBOL_ADDRESS, "symbol-address")                                                           \
    X(SYMBOL_VERSION, "symbol-version")                                                           \
    X(SYMBOL_FLAGS, "symbol-flags")
/* clang-format on */

#define WC_ROLE_ID(id, name) WC_ROLE_##id,
enum wc_role { WC_ROLE_NONE, WC_ROLES(WC_ROLE_ID) WC_ROLE_COUNT };
#undef WC_ROLE_ID

/* Where the x86-64 ABI puts each eight bytes of a value. Up to WC_PLACE_COUNT, a place indexes the
 * six integer registers and then the halves of eight vector registers. */
enum {
    WC_PLACE_VECTOR = 6,
    WC_PLACE_COUNT = 22,
    WC_PLACE_NOWHERE = 23,
    WC_PLACE_MEMORY = 24, /* the stack; for a result, where the caller's hidden pointer leads */
    WC_PLACE_X87 = 25,
};

struct wc_api_field {
    uint32_t name; /* empty for an anonymous member */
    uint32_t type;
    uint32_t offset_bytes;
    uint32_t stack_offset_bytes;
    uint32_t fixed_count; /* of a pointer's targets, or 0 */
    uint32_t count_field; /* 1 + the sibling that counts them, or 0 */
    uint32_t tag_field;   /* 1 + the sibling that picks this union's member, or 0 */
    uint32_t first_case;  /* constants: a tag's value, with a member's number for a name */
    uint32_t case_count;
    uint8_t bit_offset;
    uint8_t bit_width; /* 0 unless it is a bit-field */
    uint8_t direction;
    uint8_t role;
    uint8_t places[2];
    bool is_skipped;
};

struct wc_api_constant {
    uint64_t value;
    uint32_t name;
};

enum wc_failure {
    WC_FAILS_NEVER,
    WC_FAILS_IF_NULL,
    WC_FAILS_IF_NEGATIVE,
    WC_FAILS_UNLESS_SUCCESS, /* and then has written no output */
};

struct wc_api_function {
    uint64_t success;
    uint32_t symbol;
    uint32_t name;
    uint32_t base;  /* the name without its version and variant */
    uint32_t first; /* `count` parameters, then the result */
    uint32_t count;
    uint32_t block_bytes;
    uint32_t stack_bytes;
    uint16_t roles;     /* a bit for each role of a parameter */
    uint8_t directions; /* those of the parameters that have pointers */
    uint8_t failure;
    bool is_variadic;
    bool is_opaque; /* its arguments' places depend on the caller's flags */
};

/* The function that a request for `base` at `version` or later gives. */
struct wc_api_entry_point {
    uint32_t base;
    uint32_t version;
    uint32_t function;
    uint32_t is_variant;
};

struct wc_api_section {
    uint32_t offset_bytes; /* from the start of the tables, a multiple of 8 */
    uint32_t count;
};

struct wc_api {
    char magic[8];
    uint32_t version;
    uint32_t size_bytes;
    uint32_t library;                /* the start of its file's name, or empty */
    uint32_t first_macro;            /* constants from here on are the header's macros */
    struct wc_api_section functions; /* sorted by symbol */
    struct wc_api_section types, fields, constants, entry_points, strings;
};

#define WC_API_SECTION(type, section)                                                       \
    static inline const type *wc_api_##section(const struct wc_api *api)                    \
    {                                                                                       \
        return (const type *)(const void *)((const char *)api + api->section.offset_bytes); \
    }
WC_API_SECTION(struct wc_api_function, functions)
WC_API_SECTION(struct wc_api_type, types)
WC_API_SECTION(struct wc_api_field, fields)
WC_API_SECTION(struct wc_api_constant, constants)
WC_API_SECTION(struct wc_api_entry_point, entry_points)
WC_API_SECTION(char, strings)

#endif
