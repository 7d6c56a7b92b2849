/* Keeps a command from writing over a file that it reads, under whatever name or link. */
#ifndef WC_SUPPORT_OUTPUTS_H
#define WC_SUPPORT_OUTPUTS_H

#include "support/status.h"

#include <stdbool.h>

/* Fails if both are one regular file. Either may be NULL, or "-" for the standard stream. */
wc_status wc_protect_input(const char *input, const char *output);

/* Fails if both would be written to one file, which need not exist yet. Either may be NULL. */
wc_status wc_check_outputs_differ(const char *first, const char *second);

/* Whether `path` is a regular file with `mark` in its first lines, as generated files have. */
bool wc_file_has_mark(const char *path, const char *mark);

#endif
