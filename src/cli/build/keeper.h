/* Runs a program so that nothing of it outlives warpc, not even the programs that it starts. */
#ifndef WC_CLI_KEEPER_H
#define WC_CLI_KEEPER_H

#include "support/status.h"

#include <glib.h>

/* Starts a process, the keeper, that runs `command` with its standard error on `error_fd` (-1
 * leaves it as ours) and its temporary files in `folder`. It exits with 0 if the command does. */
wc_status wc_start_kept(const GPtrArray *command, int error_fd, const char *folder, GPid *keeper);

/* From now on, a signal that ends warpc first ends all kept programs and removes the scratch
 * folders. After SIGKILL the same happens a moment later. */
void wc_clean_up_on_signals(void);

#endif
