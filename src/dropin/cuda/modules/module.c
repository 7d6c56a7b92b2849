/* Modules: their functions and variables by name, and the compiling of units on first use. */
#include "dropin/cuda/modules/module.h"

#include "dropin/cuda/memory/memory.h"
#include "dropin/cuda/streams/work.h"

static void release_function(void *function)
{
    free(((struct wc_cu_function *)function)->old_launch);
}

static void release(void *object)
{
    struct wc_cu_module *module = object;
    HASH_CLEAR(by_name, module->names);
    WC_EACH_ITEM(struct wc_cu_function, function, module->functions)
        wc_object_destroy(function);
    WC_EACH_ITEM(void, handle, module->variables)
        wc_object_destroy(wc_object_find(handle, WC_KIND_allocation));
    for (uint32_t i = 0; i < module->ptx->manifest.header.unit_count; i++)
        warpc_module_unload(module->units[i]);
    wc_list_clear(&module->functions);
    wc_list_clear(&module->variables);
    free(module->units);
    wc_ptx_release(module->ptx);
}

struct wc_cu_module *wc_module_new(struct wc_ptx *ptx, struct wc_cu_context *context)
{
    const struct wc_manifest *manifest = &ptx->manifest;
    struct wc_cu_module *module = WC_NEW(module, context, release);
    module->ptx = ptx;
    module->units = wc_new(manifest->header.unit_count * sizeof *module->units);
    for (uint32_t i = 0; i < manifest->header.kernel_count; i++) {
        struct wc_cu_function *function = WC_NEW(function, NULL, release_function);
        function->module = module;
        function->index = i;
        function->kernel = wc_manifest_kernel_at(manifest, i);
        function->name = manifest->strings + function->kernel.name;
        function->max_dynamic_shared_bytes =
            WC_DEFAULT_SHARED_BYTES - (int)function->kernel.shared_bytes;
        function->carveout = CU_SHAREDMEM_CARVEOUT_DEFAULT;
        wc_list_add(&module->functions, function);
        HASH_ADD_KEYPTR(by_name, module->names, function->name, strlen(function->name), function);
    }
    return module;
}

/* The last unit that starts at or before a kernel or a variable. */
static uint32_t unit_of(const struct wc_manifest *manifest, uint32_t index, bool is_variable)
{
    uint32_t low = 0, high = manifest->header.unit_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        struct wc_manifest_unit unit = wc_manifest_unit_at(manifest, middle);
        if ((is_variable ? unit.first_variable : unit.first_kernel) <= index)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Lets copies reach the unit's variables, wherever the program learns their addresses. */
static CUresult record_variables(struct wc_cu_module *module, uint32_t unit)
{
    const struct wc_manifest *manifest = &module->ptx->manifest;
    for (uint32_t i = wc_manifest_unit_at(manifest, unit).first_variable;
         i < manifest->header.variable_count && unit_of(manifest, i, true) == unit; i++) {
        void *address;
        size_t bytes;
        const char *name = manifest->strings + wc_manifest_variable_at(manifest, i).name;
        CU_TRY(wc_result_of(warpc_module_variable(module->units[unit], name, &address, &bytes)));
        struct wc_cu_allocation *allocation =
            wc_record_allocation(module->object.context, WC_ORIGIN_VARIABLE, address, bytes);
        if (!allocation)
            continue;
        allocation->is_managed = wc_is_on_cpu() && wc_ptx_is_managed(module->ptx, name);
        wc_list_add(&module->variables, allocation->object.handle);
    }
    return CUDA_SUCCESS;
}

static CUresult compile(struct wc_cu_module *module, uint32_t unit, const char *name,
                        warpc_module **code)
{
    if (!module->units[unit]) {
        CU_TRY(wc_ptx_compile(module->ptx, name, &module->units[unit]));
        CU_TRY(record_variables(module, unit));
    }
    return CU_GIVE(code, module->units[unit]);
}

CUresult wc_function_code(const struct wc_cu_function *function, warpc_module **code)
{
    struct wc_cu_module *module = function->module;
    return compile(module, unit_of(&module->ptx->manifest, function->index, false), function->name,
                   code);
}

bool wc_function_is_compiled(const struct wc_cu_function *function)
{
    const struct wc_cu_module *module = function->module;
    return module->units[unit_of(&module->ptx->manifest, function->index, false)];
}

CUresult wc_cu_module_load_data_ex(CUmodule *handle, const void *image, unsigned count,
                                   CUjit_option *names, void **values)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle);
    struct wc_ptx *ptx;
    CU_TRY(wc_ptx_open(image, &(struct wc_jit_options){count, names, values, NULL}, &ptx));
    return CU_GIVE(handle, wc_module_new(ptx, context)->object.handle);
}

CUresult wc_cu_module_load_data(CUmodule *handle, const void *image)
{
    return wc_cu_module_load_data_ex(handle, image, 0, NULL, NULL);
}
WC_SAME_AS(wc_cu_module_load_fat_binary, wc_cu_module_load_data);

CUresult wc_cu_module_load(CUmodule *handle, const char *path)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle);
    struct wc_ptx *ptx;
    CU_TRY(wc_ptx_open_file(path, NULL, &ptx));
    return CU_GIVE(handle, wc_module_new(ptx, context)->object.handle);
}

CUresult wc_cu_module_unload(CUmodule handle)
{
    CU_TRY(wc_refuse_unsafe_call());
    wc_drain();
    CU_FIND(module, module, handle);
    CU_REQUIRE_ELSE(!module->library, CUDA_ERROR_NOT_PERMITTED);
    wc_object_destroy(module);
    return wc_fault;
}

CUresult wc_cu_module_get_loading_mode(CUmoduleLoadingMode *mode)
{
    return CU_GIVE(mode, CU_MODULE_LAZY_LOADING);
}

CUresult wc_module_function(struct wc_cu_module *module, const char *name, void **handle)
{
    CU_REQUIRE(handle && name && *name);
    struct wc_cu_function *function;
    HASH_FIND(by_name, module->names, name, strlen(name), function);
    CU_REQUIRE_ELSE(function, CUDA_ERROR_NOT_FOUND);
    return CU_GIVE(handle, function->object.handle);
}

CUresult wc_cu_module_get_function(CUfunction *function, CUmodule handle, const char *name)
{
    CU_FIND(module, module, handle);
    CU_TRY(wc_fault);
    return wc_module_function(module, name, (void **)function);
}

CUresult wc_cu_module_get_function_count(unsigned *count, CUmodule handle)
{
    CU_FIND(module, module, handle);
    return CU_GIVE(count, (unsigned)module->functions.count);
}

CUresult wc_module_list_functions(const struct wc_cu_module *module, void **handles, unsigned count)
{
    CU_REQUIRE(handles);
    for (size_t i = 0; i < count && i < module->functions.count; i++)
        handles[i] = ((struct wc_object *)module->functions.items[i])->handle;
    return CUDA_SUCCESS;
}

CUresult wc_cu_module_enumerate_functions(CUfunction *functions, unsigned count, CUmodule handle)
{
    CU_FIND(module, module, handle);
    return wc_module_list_functions(module, (void **)functions, count);
}

CUresult wc_cu_module_get_global_v2(CUdeviceptr *address, size_t *bytes, CUmodule handle,
                                    const char *name)
{
    CU_FIND(module, module, handle);
    CU_REQUIRE(name && (address || bytes));
    const struct wc_manifest *manifest = &module->ptx->manifest;
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        if (strcmp(manifest->strings + wc_manifest_variable_at(manifest, i).name, name) != 0)
            continue;
        warpc_module *code;
        void *pointer;
        CU_TRY(compile(module, unit_of(manifest, i, true), name, &code));
        CU_TRY(wc_result_of(warpc_module_variable(code, name, &pointer, bytes)));
        CU_OFFER(address, (CUdeviceptr)pointer);
        return CUDA_SUCCESS;
    }
    void *kernel;
    return wc_module_function(module, name, &kernel) ? CUDA_ERROR_NOT_FOUND
                                                     : CUDA_ERROR_INVALID_VALUE;
}
