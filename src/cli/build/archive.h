/* nvcc's -lib: a static library in place of a link. */
#ifndef WC_CLI_ARCHIVE_H
#define WC_CLI_ARCHIVE_H

#include "cli/build/compile.h"

/* After wc_compile_sources(). An older archive is replaced, not added to. */
wc_status wc_make_archive(const struct wc_cc_build *build, const char *output);

#endif
