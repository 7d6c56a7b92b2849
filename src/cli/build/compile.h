/* The compile step: turns a command line into calls of warpc-compiler, and of clang for sources
 * that cannot hold kernels. */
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

/* warpc-compiler reads a source more than once, so each source of its that is a pipe gets a `copy`.
 */
wc_status wc_save_pipes(wc_cc_line *line);

/* `warpc-compiler ACTION` with the build's options. Sources and clang's flags follow. */
GPtrArray *wc_compiler_command(const struct wc_cc_build *build, const char *action,
                               const char *output);
/* Appends warpc's flags for clang: what makes <warpc.h> work. */
void wc_add_header_flags(GPtrArray *command);

/* Compiles every source and sets its `object`: where the user wants it under -c or --emit, else in
 * the scratch folder. */
wc_status wc_compile_sources(const struct wc_cc_build *build);
/* Compiles the kernels of all sources, which have one language, into one bundle. */
wc_status wc_compile_bundle(const struct wc_cc_build *build, const char *output);
/* Does -E, -M or -fsyntax-only for each source in turn, on a line that uses CUDA. */
wc_status wc_preprocess_sources(const struct wc_cc_build *build);

#endif
