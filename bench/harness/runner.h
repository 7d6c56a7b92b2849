/* What the harness needs from a way of running kernels. A program links exactly one runner.
 * Any failure ends the program through bench_fail(). */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "workload.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes `kernel` the one that runner_launch() queues. The arrays are already on the device. */
void runner_select(const char *kernel, const struct bench_workload *w);
void runner_launch(const struct bench_workload *w);
void runner_wait(void);

/* Returns a copy on the device, which the caller passes to runner_free(). */
void *runner_upload(void *host, size_t bytes);
void runner_download(void *host, void *device, size_t bytes);
void runner_free(void *device);

/* From the harness: the program's own function KERNEL_SUFFIX. */
void *bench_function(const char *kernel, const char *suffix);

/* KERNEL_launch, which is generated from the kernel's parameters. It returns 0 for success. */
typedef int bench_launcher(const struct bench_workload *w);

#ifdef __cplusplus
}
#endif

#endif
