/* The checker, as the CPU back end sees it. It is on for the whole process once a checked object is
 * registered, or if WARPC_CHECK is set. Commands then run one at a time, each on one thread, and
 * the first fault ends the process with a report. */
#ifndef WC_RUNTIME_CHECK_CHECK_H
#define WC_RUNTIME_CHECK_CHECK_H

#include "abi/check.h"
#include "runtime/core/program.h"
#include "runtime/cpu/runner.h"

extern bool wc_checking;

/* modules.c */
/* Accepts NULL. */
void wc_check_notice_code(const struct wc_cpu_code *code);
/* These two take any code: checked and unchecked code cannot share a process's memory. */
warpc_status wc_check_load(const struct wc_cpu_code *code);
void wc_check_unload(const struct wc_cpu_code *code);

/* objects.c. Device memory is addresses that the host cannot use, with the bytes elsewhere. */
warpc_status wc_check_alloc(enum wc_memory_kind kind, size_t size_bytes, char **start);
void wc_check_free(void *start);

/* commands.c */
/* Takes the launch, even on failure. */
warpc_status wc_check_launch(struct wc_cpu_launch *queued, const struct wc_launch *launch,
                             const struct wc_cpu_code *code);
warpc_status wc_check_transfer(const struct wc_transfer *transfer, bool waits);

/* stream_order.c. What was queued on `from` so far comes before what `to` is given later. Each is a
 * stream, an event, or NULL: the default stream as `from`, and the host as `to`. */
void wc_check_order(const void *from, const void *to);
void wc_check_forget(const void *stream_or_event);

/* host_faults.c. Each returns only if the address is none of the checker's. */
/* For a pointer that starts no live allocation. */
void wc_check_stray_free(const void *pointer);
/* From a signal handler. */
void wc_check_host_fault(const siginfo_t *info, const void *signal_context);

#endif
