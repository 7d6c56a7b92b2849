/* A pretended driver. It runs nothing, and has one kernel at a time, always at one address.
 * lint-flags: -Wno-unused-parameter */
#include "driver.h"

#include <errno.h>
#include <string.h>

/* NOLINTBEGIN(misc-unused-parameters) */
static struct function {
    const char *name;
} kernel;

static result allocate(void **dptr, size_t bytesize)
{
    *dptr = (void *)0x7f3c40000000;
    return CUDA_SUCCESS;
}

static result succeed(void *stream)
{
    return CUDA_SUCCESS;
}

result cuMemAlloc_v2(void **dptr, size_t bytesize)
{
    return allocate(dptr, bytesize);
}

result cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion, unsigned long flags,
                           int *symbolStatus)
{
    *pfn = !strcmp(symbol, "cuMemAlloc")       ? (void *)allocate
           : !strcmp(symbol, "cuLaunchKernel") ? (void *)cuLaunchKernel
                                               : (void *)succeed;
    return CUDA_SUCCESS;
}

result cuModuleLoad(module_handle *module, const char *fname)
{
    return CUDA_SUCCESS;
}

result cuModuleLoadData(module_handle *module, const void *image)
{
    return CUDA_SUCCESS;
}

result cuModuleUnload(module_handle hmod)
{
    kernel.name = "successor";
    return CUDA_SUCCESS;
}

result cuModuleGetFunction(function_handle *hfunc, module_handle hmod, const char *name)
{
    kernel.name = name;
    *hfunc = &kernel;
    return CUDA_SUCCESS;
}

result cuFuncGetName(const char **name, function_handle hfunc)
{
    *name = hfunc->name;
    errno = EIO;
    return CUDA_SUCCESS;
}

result cuFuncGetParamInfo(function_handle func, size_t index, size_t *offset, size_t *size)
{
    static const size_t offsets[] = {0, 4, 8, 16, 24, 40};
    if (index >= (strcmp(func->name, "saxpy") ? 1 : 5))
        return CUDA_ERROR_INVALID_VALUE;
    *offset = offsets[index];
    *size = offsets[index + 1] - offsets[index];
    return CUDA_SUCCESS;
}

result cuLaunchKernel(function_handle f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                      unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                      unsigned sharedMemBytes, void *hStream, void **kernelParams, void **extra)
{
    return f == &kernel && blockDimX <= 1024 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
/* NOLINTEND(misc-unused-parameters) */
