/* Has the driver capture warpc's launches into a graph, while another stream goes on working. */
#include <dlfcn.h>
#include <stdio.h>
#include <warpc.h>

#define TRY(call) \
    if (call)     \
    return printf("%s failed: %s\n", #call, warpc_last_error())
#define CU(name, parameters, ...) TRY(((int(*) parameters)dlsym(driver, #name))(__VA_ARGS__))

WARPC_KERNEL void bump(int *count)
{
    *count += 1;
}

static warpc_status bump_on(warpc_stream stream, int *count)
{
    return warpc_launch(bump, WARPC_CONFIG(.grid = {1}, .block = {1}, .stream = stream), count);
}

int main(void)
{
    int *counts = warpc_alloc(3 * sizeof *counts), host[3];
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *graph, *executable;
    size_t nodes;
    warpc_stream captured, other;
    TRY(warpc_stream_create(&captured) || warpc_stream_create(&other));
    TRY(warpc_fill(counts, 0, sizeof host) || bump_on(other, &counts[0]));

    CU(cuStreamBeginCapture_v2, (void *, int), captured, 0);
    TRY(warpc_fill_async(&counts[1], 0, sizeof *counts, captured) || bump_on(other, &counts[2]));
    for (int i = 0; i < 3; i++)
        TRY(bump_on(captured, &counts[1]));
    CU(cuStreamEndCapture, (void *, void **), captured, &graph);

    CU(cuGraphGetNodes, (void *, void **, size_t *), graph, NULL, &nodes);
    CU(cuGraphInstantiateWithFlags, (void **, void *, unsigned long long), &executable, graph, 0);
    CU(cuGraphLaunch, (void *, void *), executable, captured);
    TRY(warpc_copy(host, counts, sizeof host));
    printf("%zu nodes, and the sum is %d\n", nodes, host[0] + host[1] + host[2]);
    return fflush(stdout);
}
