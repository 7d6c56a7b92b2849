/* The link step: clang links a build's objects with the runtime. */
#ifndef WC_CLI_LINK_H
#define WC_CLI_LINK_H

#include "cli/compile.h"

/* Follows wc_compile_sources(). */
wc_status wc_link(const struct wc_build *build, const char *output);

#endif
