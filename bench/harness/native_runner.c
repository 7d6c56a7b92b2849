/* Runs rewrites of the kernels that are ordinary functions: ISPC's, and plain C loops. They take
 * the kernel's arguments, spread the work over the cores themselves and return when it is done. */
#include "runner.h"

#include <stdlib.h>
#include <string.h>

static bench_launcher *launcher;

void runner_select(const char *kernel, const struct bench_workload *w)
{
    (void)w;
    launcher = bench_function(kernel, "launch");
}

void runner_launch(const struct bench_workload *w)
{
    launcher(w);
}

void runner_wait(void)
{
}

void *runner_upload(void *host, size_t bytes)
{
    return memcpy(bench_allocate(bytes), host, bytes);
}

void runner_download(void *host, void *device, size_t bytes)
{
    memcpy(host, device, bytes);
}

void runner_free(void *device)
{
    free(device);
}
