/* The compile step: turns a command line into calls of warpc-compiler, and of clang for sources
 * that are not C. */
#ifndef WC_CLI_COMPILE_H
#define WC_CLI_COMPILE_H

#include "cli/build/cc_line.h"
#include "support/files.h"

/* What the steps of one build share. It owns none of it. */
struct wc_cc_build {
    wc_cc_line *line;
    const char *targets; /* without `native` */
    const wc_scratch *scratch;
    GString *log; /* gathers the tools' messages unless it is NULL */
};

/* Fails if the input is missing. */
wc_status wc_check_input(const struct wc_argument *input);

/* warpc-compiler reads a source more than once, so each C source that is a pipe gets a `copy`. */
wc_status wc_save_pipes(wc_cc_line *line);

/* `warpc-compiler ACTION` with the build's options. Sources and wc_add_clang_flags() follow. */
GPtrArray *wc_compiler_command(const struct wc_cc_build *build, const char *action,
                               const char *output);
/* Appends the user's flags for compiling, and warpc's. */
void wc_add_clang_flags(const wc_cc_line *line, GPtrArray *command);
/* Appends only warpc's: what makes <warpc.h> work. */
void wc_add_header_flags(GPtrArray *command);

/* Compiles every source and sets its `object`: where the user wants it under -c or --emit, else in
 * the scratch folder. */
wc_status wc_compile_sources(const struct wc_cc_build *build);
/* Compiles the kernels of all sources, which are C files, into one bundle. */
wc_status wc_compile_bundle(const struct wc_cc_build *build, const char *output);

#endif
