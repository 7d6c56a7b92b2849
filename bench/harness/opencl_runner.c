/* Runs KERNEL.cl, from the working directory, on the one platform that OCL_ICD_VENDORS names. */
#include "runner.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

/* Multiplies and adds may fuse, as in CUDA and warpc. Nothing else is relaxed. */
static const char build_options[] = "-cl-std=CL3.0 -cl-mad-enable -cl-uniform-work-group-size";

static cl_device_id device_id;
static cl_context context;
static cl_command_queue queue;
static cl_kernel selected;

static void require(cl_int error, const char *action)
{
    if (error != CL_SUCCESS)
        bench_fail("cannot %s: OpenCL error %d", action, error);
}

static void open_device(void)
{
    if (context)
        return;
    cl_platform_id platform;
    cl_int error;
    require(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device_id, NULL), "find a CPU");
    context = clCreateContext(NULL, 1, &device_id, NULL, NULL, &error);
    require(error, "create a context");
    queue = clCreateCommandQueueWithProperties(context, device_id, NULL, &error);
    require(error, "create a queue");
}

/* The caller frees the text. */
static char *read_source(const char *kernel)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s.cl", kernel);
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    if (!file || getdelim(&text, &capacity, '\0', file) < 0)
        bench_fail("cannot read %s", path);
    fclose(file);
    return text;
}

static cl_program build(const char *kernel)
{
    char *source = read_source(kernel);
    cl_int error;
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)&source, NULL, &error);
    free(source);
    require(error, "create a program");
    if (clBuildProgram(program, 1, &device_id, build_options, NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device_id, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        bench_fail("%s", log);
    }
    return program;
}

void runner_select(const char *kernel, const struct bench_workload *w)
{
    open_device();
    if (selected)
        clReleaseKernel(selected);
    cl_program program = build(kernel);
    cl_int error;
    selected = clCreateKernel(program, kernel, &error);
    require(error, "create a kernel");
    clReleaseProgram(program);
    for (unsigned i = 0; i < w->argument_count; i++) {
        size_t bytes = w->arguments[i].is_array ? sizeof(cl_mem) : w->arguments[i].bytes;
        require(clSetKernelArg(selected, i, bytes, bench_argument(w, i, bytes)), "set an argument");
    }
}

void runner_launch(const struct bench_workload *w)
{
    size_t block[] = {w->block.x, w->block.y, w->block.z};
    size_t threads[] = {w->grid.x * block[0], w->grid.y * block[1], w->grid.z * block[2]};
    cl_uint dimensions = 3;
    while (dimensions > 1 && threads[dimensions - 1] == 1)
        dimensions--;
    require(
        clEnqueueNDRangeKernel(queue, selected, dimensions, NULL, threads, block, 0, NULL, NULL),
        "launch");
}

void runner_wait(void)
{
    require(clFinish(queue), "wait");
}

void *runner_upload(void *host, size_t bytes)
{
    open_device();
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host, &error);
    require(error, "create a buffer");
    return buffer;
}

void runner_download(void *host, void *device, size_t bytes)
{
    require(clEnqueueReadBuffer(queue, device, CL_TRUE, 0, bytes, host, 0, NULL, NULL), "copy");
}

void runner_free(void *device)
{
    clReleaseMemObject(device);
}
