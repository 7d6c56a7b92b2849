/* load_ptx FILE.ptx KERNEL: loads the module, launches one thread with zeros as arguments, waits.
 * It declares what it calls, so that it builds without NVIDIA's headers. */
#include <stddef.h>
#include <stdio.h>

int cuInit(unsigned flags);
int cuCtxCreate_v2(void **context, unsigned flags, int device);
int cuModuleLoad(void **module, const char *path);
int cuModuleGetFunction(void **function, void *module, const char *name);
int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **arguments, void **extra);
int cuCtxSynchronize(void);

int main(int argc, char **argv)
{
    static size_t zeros[4];
    void *context, *module, *function, *arguments[8];
    for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++)
        arguments[i] = zeros;
    if (argc == 3 && !cuInit(0) && !cuCtxCreate_v2(&context, 0, 0) &&
        !cuModuleLoad(&module, argv[1]) && !cuModuleGetFunction(&function, module, argv[2]) &&
        !cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL) &&
        !cuCtxSynchronize())
        return 0;
    fputs("load_ptx: cannot load and launch the kernel\n", stderr);
    return 1;
}
