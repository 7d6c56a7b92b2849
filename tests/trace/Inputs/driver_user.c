/* Uses the pretended driver as a framework would. Its arguments are modules to load from memory. */
#include "driver.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void *entry_point(const char *name, unsigned long flags)
{
    void *address;
    cuGetProcAddress_v2(name, &address, 13000, flags, NULL);
    return address;
}

static void load(const char *path)
{
    static char image[1 << 20];
    module_handle module;
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    memset(image, 'x', sizeof image);
    image[fread(image, 1, sizeof image - 1, file)] = '\0';
    fclose(file);
    cuModuleLoadData(&module, image);
}

int main(int argc, char **argv)
{
    struct {
        int n;
        float a;
        void *x;
        double scale;
        long pair[2];
    } block = {100003, 2.5f, NULL, -0.125, {1, 255}};
    ((PFN_cuMemAlloc_v3020)entry_point("cuMemAlloc", 0))(&block.x, 400012);
    ((PFN_cuStreamQuery_v2000)entry_point("cuStreamQuery", 0))(NULL);
    ((PFN_cuStreamQuery_v2000)entry_point("cuStreamQuery", 2))(NULL);
    ((PFN_cuStreamQuery_v2000)entry_point("cuOfTomorrow", 0))(NULL);

    for (int i = 1; i < argc; i++)
        load(argv[i]);
    module_handle module = NULL;
    cuModuleLoadData(&module, (void *)16);
    cuModuleLoad(&module, "on-disk.ptx");

    function_handle kernel;
    size_t size_bytes = sizeof block;
    void *pointers[] = {&block.n, &block.a, &block.x, &block.scale, &block.pair};
    void *extra[] = {(void *)1, &block, (void *)2, &size_bytes, NULL};
    PFN_cuLaunchKernel_v4000 launch = (PFN_cuLaunchKernel_v4000)entry_point("cuLaunchKernel", 0);
    cuModuleGetFunction(&kernel, module, "saxpy");
    errno = 0;
    launch(kernel, 1, 1, 1, 2048, 1, 1, 0, NULL, pointers, NULL);
    launch(kernel, 391, 2, 1, 256, 1, 1, 64, NULL, NULL, extra);
    launch((function_handle)8, 1, 1, 1, 1, 1, 1, 0, NULL, pointers, NULL);
    cuModuleUnload(module);
    launch(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, pointers, NULL);
    return errno;
}
