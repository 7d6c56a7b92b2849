/* The link step: links a program or library with the runtime. */
#ifndef WC_CLI_LINK_STEP_H
#define WC_CLI_LINK_STEP_H

#include "cli/build/compile.h"

/* The file that the line's link writes. */
const char *wc_linked_output(const wc_cc_line *line);

/* Completes and runs a compiler's command that links `output`. Every link ends here. */
wc_status wc_run_linker(const struct wc_cc_build *build, GPtrArray *command, const char *output);

/* Links with clang, after wc_compile_sources(). */
wc_status wc_link(const struct wc_cc_build *build, const char *output);

#endif
