/* Refuses a command line of cc whose outputs would replace a file that it reads. */
#ifndef WC_CLI_PROTECT_INPUTS_H
#define WC_CLI_PROTECT_INPUTS_H

#include "cli/build/cc_line.h"

/* Compares the line's outputs, named or implied, and `other_output` unless it is NULL, with its
 * inputs, response files and linker scripts, and with the files that its sources include. */
wc_status wc_protect_inputs(const wc_cc_line *line, const char *other_output);

#endif
