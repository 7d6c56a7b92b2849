/* Libraries: PTX that belongs to no context, and becomes a module in each that uses it. */
#include "dropin/cuda/modules/module.h"

static void release(void *object)
{
    struct wc_cu_library *library = object;
    WC_EACH_ITEM(void, handle, library->modules)
        wc_object_destroy(wc_object_find(handle, WC_KIND_module));
    wc_list_clear(&library->modules);
    wc_object_destroy(library->kernels);
}

static CUlibrary create(struct wc_ptx *ptx)
{
    struct wc_cu_library *library = WC_NEW(library, NULL, release);
    library->kernels = wc_module_new(ptx, NULL);
    return library->kernels->library = library->object.handle;
}

struct wc_cu_module *wc_library_module(struct wc_cu_library *library,
                                       struct wc_api_context *context)
{
    WC_EACH_ITEM(void, handle, library->modules) {
        struct wc_cu_module *module = wc_object_find(handle, WC_KIND_module);
        if (module && module->object.context == context)
            return module;
    }
    library->kernels->ptx->references++;
    struct wc_cu_module *module = wc_module_new(library->kernels->ptx, context);
    module->library = library->object.handle;
    wc_list_add(&library->modules, module->object.handle);
    WC_EACH_ITEM(struct wc_cu_function, function, module->functions) {
        const struct wc_cu_function *kernel = library->kernels->functions.items[function->index];
        function->max_dynamic_shared_bytes = kernel->max_dynamic_shared_bytes;
        function->carveout = kernel->carveout;
    }
    return module;
}

/* A library's own options say how long its bytes last, and the text is copied anyway. */
CUresult wc_cu_library_load_data(CUlibrary *handle, const void *image, CUjit_option *names,
                                 void **values, unsigned count, CUlibraryOption *own_names,
                                 void **own_values, unsigned own_count)
{
    CU_REQUIRE(handle && (!own_count || (own_names && own_values)));
    struct wc_ptx *ptx;
    CU_TRY(wc_ptx_open(image, &(struct wc_jit_options){count, names, values, NULL}, &ptx));
    return CU_GIVE(handle, create(ptx));
}

CUresult wc_cu_library_load_from_file(CUlibrary *handle, const char *path, CUjit_option *names,
                                      void **values, unsigned count, CUlibraryOption *own_names,
                                      void **own_values, unsigned own_count)
{
    CU_REQUIRE(handle && (!own_count || (own_names && own_values)));
    struct wc_ptx *ptx;
    CU_TRY(wc_ptx_open_file(path, &(struct wc_jit_options){count, names, values, NULL}, &ptx));
    return CU_GIVE(handle, create(ptx));
}

CUresult wc_cu_library_unload(CUlibrary handle)
{
    wc_wait_for_device();
    CU_FIND(library, library, handle);
    wc_object_destroy(library);
    return CUDA_SUCCESS;
}

CUresult wc_cu_library_get_kernel(CUkernel *kernel, CUlibrary handle, const char *name)
{
    CU_FIND(library, library, handle);
    return wc_module_function(library->kernels, name, (void **)kernel);
}

CUresult wc_cu_library_get_kernel_count(unsigned *count, CUlibrary handle)
{
    CU_FIND(library, library, handle);
    return CU_GIVE(count, (unsigned)library->kernels->functions.count);
}

CUresult wc_cu_library_enumerate_kernels(CUkernel *kernels, unsigned count, CUlibrary handle)
{
    CU_FIND(library, library, handle);
    return wc_module_list_functions(library->kernels, (void **)kernels, count);
}

CUresult wc_cu_library_get_module(CUmodule *module, CUlibrary handle)
{
    CU_FIND(library, library, handle);
    CU_CURRENT(context);
    return CU_GIVE(module, wc_library_module(library, context)->object.handle);
}

CUresult wc_cu_library_get_global(CUdeviceptr *address, size_t *bytes, CUlibrary handle,
                                  const char *name)
{
    CUmodule module;
    CU_TRY(wc_cu_library_get_module(&module, handle));
    return wc_cu_module_get_global_v2(address, bytes, module, name);
}

CUresult wc_cu_library_get_managed(CUdeviceptr *address, size_t *bytes, CUlibrary handle,
                                   const char *name)
{
    CU_FIND(library, library, handle);
    CU_REQUIRE(name);
    CU_REQUIRE_ELSE(wc_ptx_is_managed(library->kernels->ptx, name), CUDA_ERROR_NOT_FOUND);
    return wc_cu_library_get_global(address, bytes, handle, name);
}
