/* What the repairs work with: one parse of the source, its files as tokens, and edits of those. */
#ifndef WC_COMPILER_CUDA_RULES_H
#define WC_COMPILER_CUDA_RULES_H

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

struct wc_parse {
    CXTranslationUnit unit;
    GHashTable *files; /* name -> struct wc_parsed_file, once a place is in it */
};

struct wc_parsed_file {
    const char *bytes;
    size_t size_bytes;
    GArray *tokens, *edits;
};

/* A token as it is written, so in a macro's definition if it came from there. One that is in no
 * file, or beyond its ends, has the text "" and cannot be edited. */
struct wc_token {
    struct wc_parsed_file *file;
    int index;
};

/* tokens.c */
struct wc_parse wc_parse_of(CXTranslationUnit unit);
/* Applies the edits to `texts`, and frees the parse. Returns whether there were any. */
bool wc_finish_parse(struct wc_parse *parse, GHashTable *texts);
/* The last token that starts at or before the location. */
struct wc_token wc_token_at(struct wc_parse *parse, CXSourceLocation location);
/* Like that, but for what came from a macro it is the macro's name. */
struct wc_token wc_expanded_token_at(struct wc_parse *parse, CXSourceLocation location);
/* The ends of a range, unless it starts or ends within a macro. */
bool wc_tokens_of(struct wc_parse *parse, CXSourceRange range, struct wc_token *first,
                  struct wc_token *last);
struct wc_token wc_token_after(struct wc_token token, int distance);
const char *wc_token_text(struct wc_token token); /* interned */
/* `words` has a space between its choices. */
bool wc_token_is(struct wc_token token, const char *words);
bool wc_token_starts_line(struct wc_token token);
/* The bracket, of any of the four kinds, that closes this one. */
struct wc_token wc_closing_token(struct wc_token opening);
/* The first token of the simple declaration or statement that has this one. */
struct wc_token wc_statement_start(struct wc_token token);

/* An edit that has been made before in this parse is ignored. */
void wc_insert_before(struct wc_token token, const char *text);
void wc_insert_after(struct wc_token token, const char *text);
void wc_replace_token(struct wc_token token, const char *text);

/* A repair of an error at a token. It does nothing unless the code has the form that it knows. */
typedef void wc_repair(struct wc_parse *parse, CXDiagnostic error, struct wc_token at);

/* syntax.c */
wc_repair wc_escape_registers, wc_drop_unroll_pragma, wc_join_chevrons, wc_name_launch_sizes,
    wc_add_template_keyword, wc_cast_through_integer, wc_compare_with_null, wc_count_void_in_bytes,
    wc_enclose_case;
/* shared.c */
wc_repair wc_leave_shared_unconstructed, wc_define_extern_shared, wc_drop_device_beside_shared;
/* spaces.c */
wc_repair wc_copy_template_spaces, wc_show_callables_to_host, wc_excuse_wrong_side;
/* This one needs no error, since clang takes most such declarations for overloads. */
void wc_merge_declared_spaces(struct wc_parse *parse);

#endif
