/* Writes the header of `warpc pack --header`: a bundle, and a typed launcher for each of its
 * kernels. It is C99 and C++11 with GNU extensions, and any number of files may include it. */
#ifndef WC_CLI_LAUNCHER_HEADER_H
#define WC_CLI_LAUNCHER_HEADER_H

#include "support/status.h"

#include <glib.h>

/* Names start with `name`, made into an identifier. `includes` ends in NULL, or is NULL. */
wc_status wc_launcher_header(GBytes *bundle, const char *name, char *const *includes, GString *out);

#endif
