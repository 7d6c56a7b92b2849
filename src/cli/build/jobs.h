/* Runs the compilers and the linker. They end when warpc does. */
#ifndef WC_CLI_JOBS_H
#define WC_CLI_JOBS_H

#include "support/status.h"

#include <glib.h>
#include <stdbool.h>

/* Runs `commands`, each from wc_command(), at most `width` at a time, and fails if any does.
 * Their messages come out whole and in order, and are appended to `log` too unless it is NULL. */
wc_status wc_run_jobs(const GPtrArray *commands, unsigned width, GString *log);
wc_status wc_run_job(GPtrArray *command, GString *log);
/* Only appends the messages, for the caller to drop or to pass on. */
wc_status wc_run_job_quietly(GPtrArray *command, GString *messages);
void wc_pass_on_messages(const GString *messages, GString *log);

/* Whether the user's terminal takes colours. A job cannot tell, as its messages are gathered. */
bool wc_messages_have_colour(void);

#endif
