/* Catches the signals of a kernel's faults, and keeps failures until a wait reports them. */
#ifndef WC_RUNTIME_CPU_FAULTS_H
#define WC_RUNTIME_CPU_FAULTS_H

#include "runtime/core/cause.h"

#include <warpc/runtime.h>

/* Puts our handlers in front of the program's, again if it has replaced them since. */
void wc_cpu_catch_faults(void);

/* A fault whose signal is blocked would end the process, whatever the handler. */
void wc_cpu_unblock_faults(void);

/* Of failures that no wait has reported yet, the first is kept. */
void wc_cpu_record_failure(enum wc_cause cause, const char *sentence);
warpc_status wc_cpu_report_failure(void);

#endif
