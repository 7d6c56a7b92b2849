/* Runs kernels that nvcc built, through the CUDA runtime. */
#include "runner.h"

static bench_launcher *launcher;

static void require(cudaError_t error)
{
    if (error != cudaSuccess)
        bench_fail("%s", cudaGetErrorString(error));
}

void runner_select(const char *kernel, const bench_workload *)
{
    launcher = reinterpret_cast<bench_launcher *>(bench_function(kernel, "launch"));
}

/* Errors are collected at the wait, so that a launch costs no more than a bare <<<>>>. */
void runner_launch(const bench_workload *w)
{
    launcher(w);
}

void runner_wait(void)
{
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
}

void *runner_upload(void *host, size_t bytes)
{
    void *device;
    require(cudaMalloc(&device, bytes));
    require(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    return device;
}

void runner_download(void *host, void *device, size_t bytes)
{
    require(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
}

void runner_free(void *device)
{
    require(cudaFree(device));
}
