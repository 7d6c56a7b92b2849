/* Response files: an argument @FILE stands for the words in FILE, in gcc's syntax. */
#ifndef WC_CLI_RESPONSE_FILES_H
#define WC_CLI_RESPONSE_FILES_H

#include "support/status.h"

#include <glib.h>

/* Appends copies of `arguments`, which ends in NULL, to `words`, with response files expanded.
 * Appends the paths of those to `files`. */
wc_status wc_expand_response_files(char *const *arguments, GPtrArray *words, GPtrArray *files);
/* Moves the arguments of a command that is too long for exec into a new response file. */
wc_status wc_shorten_command(GPtrArray *command, const char *response_path);

#endif
