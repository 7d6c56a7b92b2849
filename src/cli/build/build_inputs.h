/* Which files decide the result of a finished build, for the cache.
 *
 * Clang and the linker list the files that they read. A new file can change a build too, if it is
 * found before one of those or answers a __has_include, so every place where that could happen is
 * an input as well. */
#ifndef WC_CLI_BUILD_INPUTS_H
#define WC_CLI_BUILD_INPUTS_H

#include "cli/build/compile.h"

/* The build had `list_inputs` set. Returns paths, or NULL if files alone do not decide the result,
 * as when a source uses __TIME__. */
GStrv wc_build_inputs(const struct wc_build *build);

#endif
