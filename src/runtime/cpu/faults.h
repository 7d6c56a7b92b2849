/* Catches the signals that a kernel's faults raise, and keeps failures until a wait reports them.
 */
#ifndef WC_RUNTIME_CPU_FAULTS_H
#define WC_RUNTIME_CPU_FAULTS_H

#include <signal.h>
#include <stdbool.h>
#include <warpc/runtime.h>

/* Puts our handlers in front of the program's, again if it has replaced them since. */
void wc_cpu_catch_faults(void);

/* All but the signals that a worker causes itself. */
void wc_cpu_signals_to_block(sigset_t *signals);

/* Of failures that no wait has reported yet, the first is kept. */
void wc_cpu_record_failure(const char *sentence);
warpc_status wc_cpu_report_failure(void);

#endif
