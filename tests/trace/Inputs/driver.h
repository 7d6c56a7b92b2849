/* Enough of a GPU driver's interface to load a module and launch a kernel. driver.hints gives its
 * parameters their roles, so the tracer's part is tested where NVIDIA's headers are not installed.
 */
#ifndef DRIVER_H
#define DRIVER_H

#include <stddef.h>

typedef enum { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE } result;
typedef struct module *module_handle;
typedef struct function *function_handle;

result cuMemAlloc(unsigned *dptr, unsigned bytesize);
result cuMemAlloc_v2(void **dptr, size_t bytesize);
result cuStreamQuery(void *hStream);
result cuStreamQuery_ptsz(void *hStream);
result cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion, unsigned long flags,
                           int *symbolStatus);
result cuModuleLoad(module_handle *module, const char *fname);
result cuModuleLoadData(module_handle *module, const void *image);
result cuModuleUnload(module_handle hmod);
result cuModuleGetFunction(function_handle *hfunc, module_handle hmod, const char *name);
result cuFuncGetName(const char **name, function_handle hfunc);
result cuFuncGetParamInfo(function_handle func, size_t index, size_t *offset, size_t *size);
result cuLaunchKernel(function_handle f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                      unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                      unsigned sharedMemBytes, void *hStream, void **kernelParams, void **extra);

typedef result (*PFN_cuMemAlloc_v2000)(unsigned *, unsigned);
typedef result (*PFN_cuMemAlloc_v3020)(void **, size_t);
typedef result (*PFN_cuStreamQuery_v2000)(void *);
typedef result (*PFN_cuStreamQuery_v7000_ptsz)(void *);
typedef result (*PFN_cuLaunchKernel_v4000)(function_handle, unsigned, unsigned, unsigned, unsigned,
                                           unsigned, unsigned, unsigned, void *, void **, void **);

#endif
