/* Catches the signals of a kernel's faults, and keeps failures until a wait reports them. */
#ifndef WC_RUNTIME_CPU_FAULTS_H
#define WC_RUNTIME_CPU_FAULTS_H

#include "runtime/core/cause.h"

#include <signal.h>
#include <warpc/runtime.h>

/* Puts our handlers in front of the program's, again if it has replaced them since. */
void wc_cpu_catch_faults(void);

/* It sees each fault that no kernel caused, before the program's handler does. */
typedef void wc_cpu_fault_watcher(const siginfo_t *info, const void *signal_context);
void wc_cpu_watch_host_faults(wc_cpu_fault_watcher *watcher);

/* A fault whose signal is blocked would end the process, whatever the handler. */
void wc_cpu_unblock_faults(void);

/* Of failures that no wait has reported yet, the first is kept. If the device stops at it, every
 * wait from then on reports it. */
void wc_cpu_record_failure(enum wc_cause cause, const char *sentence);
warpc_status wc_cpu_report_failure(void);

#endif
