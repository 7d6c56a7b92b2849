/* Runs work in parallel, each job in a copy of this process. So a job may change any module and
 * set LLVM's global options, its results come back as files, and a crash in it is only an error. */
#ifndef WC_COMPILER_JOBS_H
#define WC_COMPILER_JOBS_H

#include "support/status.h"

/* Waits for room first. Does nothing once a job has failed. `what` completes "while ...". */
void wc_start_job(const char *what, wc_status (*run)(void *data), void *data);
wc_status wc_wait_for_jobs(void);

#endif
