/* Has warpc-compiler make a bundle from one self-contained file, unless the cache has it. */
#ifndef WC_CLI_CONVERT_H
#define WC_CLI_CONVERT_H

#include "support/status.h"

#include <glib.h>

/* `command` is warpc-compiler with its action and options. Its files are added to it.
 * `key` is NULL, or a digest of the command, the input and warpc that the caller has made. */
wc_status wc_convert_through_cache(GPtrArray *command, const char *input, const char *output,
                                   const char *key);

#endif
