/* Turns the names of chips that nvcc and hipcc take into warpc's targets. */
#ifndef WC_CLI_NVCC_CHIPS_H
#define WC_CLI_NVCC_CHIPS_H

#include "support/status.h"

#include <glib.h>

#define WC_OLDEST_NVIDIA_CHIP "75"

/* Appends the targets for the value of -arch, -code, -gencode or --offload-arch, which is `flag`.
 * warpc-compiler judges a name that only looks right. */
wc_status wc_add_chips(const char *flag, const char *value, GPtrArray *targets);

#endif
