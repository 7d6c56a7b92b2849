/* A C compiler's command line, with warpc's own options, sorted by what each argument is for.
 * A flag that is not known here goes to clang, which judges it. */
#ifndef WC_CLI_CC_LINE_H
#define WC_CLI_CC_LINE_H

#include "support/status.h"

#include <glib.h>
#include <stdbool.h>

/* Bits, so that a step can ask for several. */
enum wc_argument_role {
    WC_ROLE_FLAG = 1 << 0,         /* for compiling and linking */
    WC_ROLE_LINK_FLAG = 1 << 1,    /* libraries among them */
    WC_ROLE_DEPENDENCY = 1 << 2,   /* -MD and its kin */
    WC_ROLE_OWN = 1 << 3,          /* warpc's, for warpc-compiler */
    WC_ROLE_OUTPUT = 1 << 4,       /* -o */
    WC_ROLE_LANGUAGE = 1 << 5,     /* -x */
    WC_ROLE_NO_LINK = 1 << 6,      /* -c */
    WC_ROLE_NO_OBJECT = 1 << 7,    /* -E, -S, --version...: work for clang alone */
    WC_ROLE_C_SOURCE = 1 << 8,     /* may hold kernels */
    WC_ROLE_OTHER_SOURCE = 1 << 9, /* assembly, C++ */
    WC_ROLE_HEADER = 1 << 10,      /* to precompile */
    WC_ROLE_LINK_INPUT = 1 << 11,  /* objects, archives, anything else */
    WC_ROLE_DROPPED = 1 << 12,     /* a flag of gcc's, or a vendor's runtime, that no tool gets */
    WC_ROLE_CUDA_SOURCE = 1 << 13, /* or HIP */
    WC_ROLE_STEP = 1 << 14,        /* -lib, -run...: for `warpc nvcc` itself */

    WC_ROLE_KERNEL_SOURCE = WC_ROLE_C_SOURCE | WC_ROLE_CUDA_SOURCE,
    WC_ROLE_SOURCE = WC_ROLE_KERNEL_SOURCE | WC_ROLE_OTHER_SOURCE,
    WC_ROLE_INPUT = WC_ROLE_SOURCE | WC_ROLE_HEADER | WC_ROLE_LINK_INPUT,
};

struct wc_argument {
    enum wc_argument_role role;
    const char *word;
    const char *next_word; /* the value of a flag that takes two words, else NULL */
    const char *name;      /* of a known flag, without its value; else NULL */
    const char *value;     /* of a known flag that has one; of an input, the language from -x */
    const char *copy;      /* of a kernel source that is a pipe, once wc_save_pipes() has run */
    int copy_fd;
    const char *object; /* of a source, once wc_compile_sources() has run */
};

/* The compiler that the line was written for. */
enum wc_dialect { WC_DIALECT_CC, WC_DIALECT_NVCC, WC_DIALECT_HIPCC };

typedef struct wc_cc_line {
    enum wc_dialect dialect;
    GArray *arguments;         /* of struct wc_argument, in the user's order */
    GPtrArray *texts;          /* owns what they point to */
    GPtrArray *response_files; /* the paths of those that were read */
} wc_cc_line;

static inline const char *wc_source_path(const struct wc_argument *source)
{
    return source->copy ? source->copy : source->word;
}

static inline bool wc_matches(const char *pattern, const char *word)
{
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

#define WC_EACH_ARGUMENT(argument, line)                                                   \
    for (struct wc_argument *argument = (void *)(line)->arguments->data; (argument)->word; \
         (argument)++)

wc_cc_line *wc_cc_line_new(void);
void wc_cc_line_free(wc_cc_line *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_cc_line, wc_cc_line_free)

/* Appends `words`, which ends in NULL and may name response files. */
wc_status wc_cc_line_add(wc_cc_line *line, char *const *words);
/* Whether the word after this flag is its value. */
bool wc_flag_takes_next_word(const char *word);
/* As if -x had named `language` for it. With NULL, its suffix decides. */
void wc_set_input_language(struct wc_argument *input, const char *language);
/* Makes the line the owner of `text`, and returns it. */
const char *wc_cc_line_keep(wc_cc_line *line, char *text);

unsigned wc_cc_line_count(const wc_cc_line *line, unsigned roles);
/* The last argument with one of these roles, or NULL. */
const struct wc_argument *wc_cc_line_last(const wc_cc_line *line, unsigned roles);
/* These two take the name of a known flag, such as "-o" or "--targets". The last value counts. */
bool wc_cc_line_has(const wc_cc_line *line, const char *name);
const char *wc_cc_line_value(const wc_cc_line *line, const char *name);

/* These two append words to a command from wc_command(). */
void wc_argument_copy(const struct wc_argument *argument, GPtrArray *command);
void wc_cc_line_copy(const wc_cc_line *line, unsigned roles, GPtrArray *command);

/* Lists the options that every command which compiles takes. */
void wc_print_compile_options(void);

#endif
