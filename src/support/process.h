/* Starts other programs, always from an argument vector. They share our standard streams. */
#ifndef WC_SUPPORT_PROCESS_H
#define WC_SUPPORT_PROCESS_H

#include "support/status.h"

#include <glib.h>

/* A command line that owns its words. Free it with g_ptr_array_unref(). */
GPtrArray *wc_command(const char *program, ...) G_GNUC_NULL_TERMINATED;
void wc_command_add(GPtrArray *command, ...) G_GNUC_NULL_TERMINATED;
/* `words` ends in NULL, or is NULL. */
void wc_command_add_all(GPtrArray *command, char *const *words);

/* Starts it with its standard output and error on these descriptors. -1 leaves one as ours. */
wc_status wc_start_redirected(const GPtrArray *command, int output_fd, int error_fd, GPid *pid);
/* A program that exits with a failure has said why; one that is killed is reported here. */
wc_status wc_wait(const GPtrArray *command, GPid pid);
wc_status wc_run(const GPtrArray *command);
/* Replaces this process, so it returns only on failure. */
wc_status wc_exec(const GPtrArray *command);

#endif
