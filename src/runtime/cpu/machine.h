/* How the CPU back end uses the processor. The files named after the architecture define it. */
#ifndef WC_RUNTIME_CPU_MACHINE_H
#define WC_RUNTIME_CPU_MACHINE_H

#include "abi/cpu.h"

#include <stddef.h>

/* The newest that this processor and kernel can run. */
enum wc_cpu_variant wc_cpu_best_variant(void);
void wc_cpu_model_name(char *name, size_t size_bytes);

/* The body of a spin loop. */
void wc_cpu_relax(void);

/* Sets the default floating-point environment, and returns what to restore. */
uint64_t wc_cpu_reset_float_modes(void);
void wc_cpu_restore_float_modes(uint64_t saved);

/* A stack that is not running. It can be resumed once. */
typedef struct wc_cpu_suspended *wc_cpu_suspended;

/* Suspends into *self and calls `body` on the stack that ends at `top`, which is 16-byte aligned.
 * What `body` returns is resumed. */
void wc_cpu_start(wc_cpu_suspended *self, void *top, wc_cpu_suspended (*body)(void *), void *data);
void wc_cpu_switch(wc_cpu_suspended *self, wc_cpu_suspended next);

/* These take a signal handler's third argument. */
uintptr_t wc_cpu_interrupted_stack(const void *signal_context);
const void *wc_cpu_interrupted_instruction(const void *signal_context);
/* Makes the return from the handler resume `next` instead of what was interrupted. */
void wc_cpu_resume_after_signal(void *signal_context, wc_cpu_suspended next);

#endif
