/* The targets that this machine's devices need. */
#ifndef WC_CLI_TARGETS_H
#define WC_CLI_TARGETS_H

#include <warpc/runtime.h>

#define WC_DEFAULT_TARGETS "cpu,sm_75"
#define WC_TARGETS_HELP "Any of cpu, sm_NN, gfxNNN and native"

/* "cpu", "sm_90", "gfx90a:xnack-" */
const char *wc_device_target(const warpc_device *device);

/* A user's list, or the default for NULL, with `native` replaced by the targets of all usable
 * devices, and with no name twice. warpc-compiler checks the names. The caller frees it. */
char *wc_expand_targets(const char *list);

/* The target of the device that a program started now would use. The caller frees it. NULL after a
 * failure, which is reported. */
char *wc_current_target(void);

#endif
