/* Runs kernels that `warpc cc` built, on the device that WARPC_ON names. */
#include "runner.h"

#include <warpc.h>

static bench_launcher *launcher;

static void require(bool succeeded)
{
    if (!succeeded)
        bench_fail("%s", warpc_last_error());
}

void runner_select(const char *kernel, const struct bench_workload *w)
{
    (void)w;
    launcher = bench_function(kernel, "launch");
}

void runner_launch(const struct bench_workload *w)
{
    require(launcher(w) == 0);
}

void runner_wait(void)
{
    require(warpc_sync() == WARPC_SUCCESS);
}

void *runner_upload(void *host, size_t bytes)
{
    void *device = warpc_alloc(bytes);
    require(device && warpc_copy(device, host, bytes) == WARPC_SUCCESS);
    return device;
}

void runner_download(void *host, void *device, size_t bytes)
{
    require(warpc_copy(host, device, bytes) == WARPC_SUCCESS);
}

void runner_free(void *device)
{
    warpc_free(device);
}
