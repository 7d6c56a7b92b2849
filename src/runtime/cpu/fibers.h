/* The reference tier for kernels whose threads cooperate: each thread of a block is a fiber. */
#ifndef WC_RUNTIME_CPU_FIBERS_H
#define WC_RUNTIME_CPU_FIBERS_H

#include "abi/cpu.h"

#include <stddef.h>

/* No more fibers than this are kept between launches, and a launch runs no more at once unless all
 * of its blocks can run at once. */
enum { WC_CPU_MAX_FIBERS = 16384 };

struct wc_cpu_fibers;

extern const struct wc_cpu_services wc_cpu_services;

/* Returns NULL if there is no memory. */
struct wc_cpu_fibers *wc_cpu_fibers_borrow(uint32_t threads, size_t private_bytes);
/* Accepts NULL, and fibers that were left in the middle of a block. */
void wc_cpu_fibers_return(struct wc_cpu_fibers *fibers);

/* Returns when every thread has. A deadlock goes to wc_cpu_fail(). */
void wc_cpu_fibers_run(struct wc_cpu_fibers *fibers, const struct wc_cpu_block *block,
                       const struct wc_cpu_kernel *kernel);
const struct wc_cpu_thread *wc_cpu_fibers_current(const struct wc_cpu_fibers *fibers);
const struct wc_guarded_region *wc_cpu_fibers_stacks(const struct wc_cpu_fibers *fibers);

#endif
