/* What the parser's files share. An error leaves by longjmp, so whatever is allocated belongs to
 * the module or the parser at once. */
#ifndef WC_COMPILER_PTX_PARSER_H
#define WC_COMPILER_PTX_PARSER_H

#include "compiler/front/ptx/module.h"

#include <setjmp.h>

enum ptx_token_kind {
    PTX_TOKEN_END,
    PTX_TOKEN_WORD, /* with any dots inside it: "ld.global.f32", "%tid.x" */
    PTX_TOKEN_DIRECTIVE,
    PTX_TOKEN_NUMBER,
    PTX_TOKEN_STRING,
    PTX_TOKEN_PUNCTUATION,
};

struct ptx_scope {
    GHashTable *symbols, *ranges;
    guint first_pending;
};

/* A use of a label, which may come before it. */
struct ptx_pending {
    const char *name;
    struct ptx_position position;
    struct ptx_symbol **symbol;
};

struct ptx_parser {
    const char *next, *end, *line_start;
    unsigned line;
    /* The current token. */
    enum ptx_token_kind kind;
    GString *text, *spare_text;
    struct ptx_position position;

    ptx_module *module;
    GHashTable *opcodes;
    GArray *pending, *operands;
    struct ptx_scope scopes[PTX_MAX_NESTING];
    unsigned scope_count, expression_depth;
    struct ptx_symbol *definition; /* the function or variable that is being read */
    enum ptx_linkage linkage;      /* of the piece that is being read */
    struct ptx_line location;      /* of its last .loc */
    /* A bit for each barrier that the function only arrives at, or waits at with all threads. */
    uint32_t arrived_barriers, whole_barriers;
    struct ptx_error *error;
    jmp_buf escape;
};

/* lexer.c */

_Noreturn void wc_ptx_fail(struct ptx_parser *p, struct ptx_position position, const char *format,
                           ...) G_GNUC_PRINTF(3, 4);
_Noreturn void wc_ptx_expected(struct ptx_parser *p, const char *what);
void wc_ptx_advance(struct ptx_parser *p);
bool wc_ptx_is(const struct ptx_parser *p, const char *text);
bool wc_ptx_accept(struct ptx_parser *p, const char *text);
void wc_ptx_expect(struct ptx_parser *p, const char *text);
/* Both look past the current token, and take nothing. */
bool wc_ptx_is_next(struct ptx_parser *p, const char *text);
unsigned wc_ptx_commas_in_statement(struct ptx_parser *p);

/* constants.c */

/* The bits of a constant expression as a value of the type. */
uint64_t wc_ptx_constant(struct ptx_parser *p, enum ptx_type type);
/* Its own bits. *real_type is PTX_F32 or PTX_F64, or PTX_NO_TYPE for an integer. */
uint64_t wc_ptx_untyped_constant(struct ptx_parser *p, enum ptx_type *real_type);
/* Returns false if a floating-point constant cannot have that type. */
bool wc_ptx_convert_real(uint64_t *bits, enum ptx_type from, enum ptx_type to);
/* One integer, with no operator after it. */
uint64_t wc_ptx_count(struct ptx_parser *p, uint64_t limit, const char *what);
bool wc_ptx_at_name(const struct ptx_parser *p);

/* scopes.c */

void *wc_ptx_allocate(struct ptx_parser *p, size_t size_bytes);
GPtrArray *wc_ptx_new_list(struct ptx_parser *p);
void wc_ptx_open_scope(struct ptx_parser *p);
void wc_ptx_close_scope(struct ptx_parser *p);
void wc_ptx_free_scopes(struct ptx_parser *p);
/* Takes the current word as the name of a symbol that is in no scope yet. */
struct ptx_symbol *wc_ptx_new_symbol(struct ptx_parser *p, enum ptx_space space);
void wc_ptx_declare(struct ptx_parser *p, struct ptx_symbol *symbol);
/* Takes the current word as a use of a name. */
struct ptx_symbol *wc_ptx_use_symbol(struct ptx_parser *p);
/* The same for a label. *symbol is set by the time that the function ends. */
void wc_ptx_use_label(struct ptx_parser *p, struct ptx_symbol **symbol);
/* Whether the current word names a whole vector of registers. */
bool wc_ptx_at_vector(struct ptx_parser *p);

/* declarations.c */

/* Returns false, and takes nothing, if no variable's declaration starts here. */
bool wc_ptx_variables(struct ptx_parser *p, bool is_extern);
/* What follows .callprototype. */
struct ptx_function *wc_ptx_prototype(struct ptx_parser *p);
/* Takes a directive that is only for debuggers or optimisers, if one starts here. */
bool wc_ptx_skip_directive(struct ptx_parser *p);

/* initialisers.c */

/* What follows the variable's `=`. Returns the size that it fills. */
uint64_t wc_ptx_initialiser(struct ptx_parser *p, struct ptx_symbol *variable,
                            const uint64_t *extents, unsigned rank);

/* statements.c */

/* Up to and with the closing brace. */
void wc_ptx_statements(struct ptx_parser *p);

#endif
