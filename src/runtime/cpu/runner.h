/* Runs a launch's blocks on this thread: on a stack of our own, in the default floating-point
 * environment, and with a way out of any depth when a kernel fails. */
#ifndef WC_RUNTIME_CPU_RUNNER_H
#define WC_RUNTIME_CPU_RUNNER_H

#include "abi/cpu.h"
#include "runtime/cpu/grids.h"
#include "runtime/cpu/queue.h"
#include "runtime/cpu/ranges.h"

#include <signal.h>

/* Blocks are numbered with x varying fastest. */
struct wc_cpu_launch {
    struct wc_cpu_command command;
    const char *name;
    const struct wc_cpu_kernel *kernel;
    const struct wc_cpu_vector_kernel *vector; /* NULL for the reference tier */
    const struct wc_cpu_services *services;
    void *wrapper; /* for a back end that replaces the command's `run` */
    uint32_t grid[3], block[3], dynamic_shared_bytes;
    atomic_bool failed;
    bool is_cooperative;
    bool keeps_order; /* a block gives way to the next only at a grid barrier */
    struct wc_cpu_grid meeting;
    const void *arguments;
    unsigned range_count;
    struct wc_cpu_range ranges[];
};

/* The `run` of such a command. */
void wc_cpu_run_launch(struct wc_cpu_command *command);

/* These are for a thread that is running a kernel. `self` may be NULL. */
void wc_cpu_fail(const struct wc_cpu_thread *self, const char *message) __attribute__((noreturn));
/* The service `fail`. Generated code names a thread only when that thread's assertion has failed.
 */
void wc_cpu_fail_in_kernel(const struct wc_cpu_thread *self, const char *message)
    __attribute__((noreturn));
void wc_cpu_leave_if_failed(void);

/* The service `grid_wait`. */
void wc_cpu_wait_for_grid(struct wc_cpu_thread *self);
/* For a thread that may be waiting for another block, which this OS thread may have to run. */
void wc_cpu_let_blocks_run(void);

/* From a signal handler. If the thread was in a kernel, returning will end the launch. */
bool wc_cpu_runner_take_signal(const siginfo_t *info, void *signal_context);

#endif
