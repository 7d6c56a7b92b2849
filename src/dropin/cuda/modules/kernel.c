/* A CUkernel is a function of a library's own module, so most calls are those of functions. */
#include "dropin/cuda/modules/module.h"

CUresult wc_function_in(struct wc_api_context *context, const void *handle,
                        struct wc_cu_function **function)
{
    CU_FIND(function, found, handle);
    if (!found->module->object.context) {
        CU_FIND(library, library, found->module->library);
        found = wc_library_module(library, context)->functions.items[found->index];
    }
    CU_REQUIRE_ELSE(found->module->object.context == context, CUDA_ERROR_INVALID_HANDLE);
    return CU_GIVE(function, found);
}

CUresult wc_cu_kernel_get_function(CUfunction *handle, CUkernel kernel)
{
    CU_CURRENT(context);
    struct wc_cu_function *function;
    CU_TRY(wc_function_in(context, kernel, &function));
    return CU_GIVE(handle, function->object.handle);
}

CUresult wc_cu_kernel_get_library(CUlibrary *library, CUkernel handle)
{
    CU_FIND(function, kernel, handle);
    CU_REQUIRE_ELSE(kernel->module->library, CUDA_ERROR_INVALID_HANDLE);
    return CU_GIVE(library, kernel->module->library);
}

CUresult wc_cu_kernel_get_name(const char **name, CUkernel kernel)
{
    return wc_cu_function_get_name(name, (CUfunction)kernel);
}

CUresult wc_cu_kernel_get_param_info(CUkernel kernel, size_t index, size_t *offset_bytes,
                                     size_t *size_bytes)
{
    CU_CURRENT(context);
    return wc_cu_function_get_param_info((CUfunction)kernel, index, offset_bytes, size_bytes);
}

CUresult wc_cu_kernel_get_attribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                                    CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return wc_cu_function_get_attribute(value, attribute, (CUfunction)kernel);
}

CUresult wc_cu_kernel_set_attribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                                    CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return wc_cu_function_set_attribute((CUfunction)kernel, attribute, value);
}

CUresult wc_cu_kernel_set_cache_config(CUkernel kernel, CUfunc_cache config, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    return wc_cu_function_set_cache_config((CUfunction)kernel, config);
}
