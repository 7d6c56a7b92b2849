/* The three functions behind ISPC's `launch` and `sync`, on OpenMP. A launch finishes before it
 * returns, and tasks do not launch tasks, so one block of parameters at a time is enough.
 * Each task is told that it has a thread of its own. */
#include "workload.h"

typedef void task_function(void *parameters, int thread, int threads, int task, int tasks, int x,
                           int y, int z, int count_x, int count_y, int count_z);

void *ISPCAlloc(void **handle, int64_t bytes, int32_t alignment)
{
    static _Alignas(64) char parameters[1024];
    if (bytes > (int64_t)sizeof parameters || alignment > 64)
        bench_fail("an ISPC task has more than %zu bytes of parameters", sizeof parameters);
    *handle = parameters;
    return parameters;
}

void ISPCLaunch(void **handle, task_function *function, void *parameters, int count_x, int count_y,
                int count_z)
{
    (void)handle;
    int tasks = count_x * count_y * count_z;
#pragma omp parallel for schedule(dynamic)
    for (int task = 0; task < tasks; task++)
        function(parameters, task, tasks, task, tasks, task % count_x, task / count_x % count_y,
                 task / count_x / count_y, count_x, count_y, count_z);
}

void ISPCSync(void *handle)
{
    (void)handle;
}
