/* Modules: their functions and variables by name, and the compiling of units on first use. */
#include "dropin/cuda/modules/module.h"

#include "dropin/cuda/memory/memory.h"
#include "dropin/cuda/streams/stream.h"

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
    for (uint32_t i = 0; i < module->ptx->manifest.header.variable_count; i++)
        if (module->moved[i])
            warpc_free(module->moved[i]);
    free(module->moved);
    wc_list_clear(&module->functions);
    wc_list_clear(&module->variables);
    free(module->units);
    wc_ptx_release(module->ptx);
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

struct wc_cu_module *wc_module_new(struct wc_ptx *ptx, struct wc_api_context *context)
{
    const struct wc_manifest *manifest = &ptx->manifest;
    struct wc_cu_module *module = WC_NEW(module, context, release);
    module->ptx = ptx;
    module->units = wc_new(manifest->header.unit_count * sizeof *module->units);
    module->moved = wc_new(manifest->header.variable_count * sizeof *module->moved);
    for (uint32_t i = 0; i < manifest->header.kernel_count; i++) {
        struct wc_cu_function *function = WC_NEW(function, NULL, release_function);
        function->module = module;
        function->index = i;
        function->unit = unit_of(manifest, i, false);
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

#define WC_EACH_VARIABLE(i, manifest, unit)                               \
    for (uint32_t i = wc_manifest_unit_at(manifest, unit).first_variable; \
         (i) < (manifest)->header.variable_count && unit_of(manifest, i, true) == (unit); (i)++)

static CUresult load_unit(struct wc_cu_module *module, uint32_t unit, warpc_module **code);

static CUresult own_address(struct wc_cu_module *module, uint32_t index, void **address)
{
    const struct wc_manifest *manifest = &module->ptx->manifest;
    const char *name = manifest->strings + wc_manifest_variable_at(manifest, index).name;
    warpc_module *code;
    CU_TRY(load_unit(module, unit_of(manifest, index, true), &code));
    return wc_result_of(warpc_module_variable(code, name, address, NULL));
}

/* A GPU's managed variable has moved from its own address. */
static CUresult present_address(struct wc_cu_module *module, uint32_t index, void **address)
{
    CU_TRY(own_address(module, index, address));
    return module->moved[index] ? CU_GIVE(address, module->moved[index]) : CUDA_SUCCESS;
}

static bool is_managed(const struct wc_cu_module *module, uint32_t index)
{
    return wc_manifest_variable_at(&module->ptx->manifest, index).flags & WC_VARIABLE_MANAGED;
}

/* A library's managed variable is one in all contexts: that of the library's own module. */
static struct wc_cu_module *owner_of(struct wc_cu_module *module, uint32_t index)
{
    const struct wc_cu_library *library = wc_object_find(module->library, WC_KIND_library);
    return library && is_managed(module, index) ? library->kernels : module;
}

/* A GPU keeps a module's variables where the host cannot reach them. */
static CUresult move_to_managed_memory(struct wc_cu_module *module, uint32_t index)
{
    const size_t size_bytes = wc_manifest_variable_at(&module->ptx->manifest, index).size_bytes;
    void *own;
    CU_TRY(own_address(module, index, &own));
    if (!module->moved[index])
        module->moved[index] = warpc_alloc_managed(size_bytes ? size_bytes : 1);
    CU_REQUIRE_ELSE(module->moved[index], CUDA_ERROR_OUT_OF_MEMORY);
    return wc_result_of(warpc_copy(module->moved[index], own, size_bytes));
}

/* On the CPU, warpc_copy() would needlessly wait for the queued work. */
static warpc_status copy_words(void *to, const void *from, size_t size_bytes)
{
    if (!wc_is_on_cpu())
        return warpc_copy(to, from, size_bytes);
    memcpy(to, from, size_bytes);
    return WARPC_SUCCESS;
}

/* Makes the unit's pointers into its own copy of a variable point to where the owner has it. */
static CUresult redirect_pointers(struct wc_cu_module *module, uint32_t unit, uint32_t index)
{
    const struct wc_manifest *manifest = &module->ptx->manifest;
    const size_t size_bytes = wc_manifest_variable_at(manifest, index).size_bytes;
    uintptr_t own, shared;
    CU_TRY(own_address(module, index, (void **)&own));
    CU_TRY(present_address(owner_of(module, index), index, (void **)&shared));
    if (own == shared)
        return CUDA_SUCCESS;
    WC_EACH_VARIABLE(i, manifest, unit) {
        const struct wc_manifest_variable holder = wc_manifest_variable_at(manifest, i);
        if (!(holder.flags & WC_VARIABLE_POINTS_AT_MANAGED))
            continue;
        void *address;
        CU_TRY(present_address(module, i, &address));
        uintptr_t *words = wc_new(holder.size_bytes);
        warpc_status status = copy_words(words, address, holder.size_bytes);
        for (size_t j = 0; j < holder.size_bytes / sizeof *words; j++)
            words[j] += words[j] - own < size_bytes ? shared - own : 0;
        status = status ? status : copy_words(address, words, holder.size_bytes);
        free(words);
        CU_CALL(status);
    }
    return CUDA_SUCCESS;
}

/* Lets copies reach the variable, wherever the program learns its address. */
static CUresult record_variable(struct wc_cu_module *module, uint32_t index)
{
    void *address;
    CU_TRY(present_address(module, index, &address));
    struct wc_allocation *allocation =
        wc_record_allocation(module->object.context, WC_ORIGIN_VARIABLE, address,
                             wc_manifest_variable_at(&module->ptx->manifest, index).size_bytes);
    if (allocation) {
        allocation->is_managed = is_managed(module, index);
        wc_list_add(&module->variables, allocation->object.handle);
    }
    return CUDA_SUCCESS;
}

static CUresult place_variables(struct wc_cu_module *module, uint32_t unit)
{
    const struct wc_manifest *manifest = &module->ptx->manifest;
    WC_EACH_VARIABLE(i, manifest, unit)
        if (is_managed(module, i) && owner_of(module, i) == module && !wc_is_on_cpu())
            CU_TRY(move_to_managed_memory(module, i));
    WC_EACH_VARIABLE(i, manifest, unit)
        if (is_managed(module, i))
            CU_TRY(redirect_pointers(module, unit, i));
    WC_EACH_VARIABLE(i, manifest, unit)
        if (owner_of(module, i) == module)
            CU_TRY(record_variable(module, i));
    return CUDA_SUCCESS;
}

/* The module's own copy of a compiled unit, with its own variables. */
static CUresult load_unit(struct wc_cu_module *module, uint32_t unit, warpc_module **code)
{
    if (!module->units[unit]) {
        const struct wc_ptx_unit *compiled = &module->ptx->units[unit];
        warpc_embedded borrowed = {.bundle = compiled->bundle, .bytes = compiled->size_bytes};
        CU_CALL(warpc_embedded_module(&borrowed, &module->units[unit]));
        const CUresult result = place_variables(module, unit);
        if (result) {
            warpc_module_unload(module->units[unit]);
            module->units[unit] = NULL;
            return result;
        }
    }
    return CU_GIVE(code, module->units[unit]);
}

CUresult wc_compile_function(const void *handle)
{
    const struct wc_cu_function *function = wc_object_find(handle, WC_KIND_function);
    return function ? wc_ptx_compile(function->module->ptx, function->unit) : CUDA_SUCCESS;
}

CUresult wc_function_code(const struct wc_cu_function *function, warpc_module **code)
{
    return load_unit(function->module, function->unit, code);
}

bool wc_function_is_compiled(const struct wc_cu_function *function)
{
    return function->module->units[function->unit];
}

/* Takes `ptx`. The context may have been destroyed while that was read. */
static CUresult give_module(CUmodule *handle, struct wc_ptx *ptx)
{
    struct wc_api_context *context;
    const CUresult result = wc_use_context(NULL, &context);
    if (result)
        wc_ptx_release(ptx);
    return result ? result : CU_GIVE(handle, wc_module_new(ptx, context)->object.handle);
}

CUresult wc_cu_module_load_data_ex(CUmodule *handle, const void *image, unsigned count,
                                   CUjit_option *names, void **values)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle);
    struct wc_ptx *ptx;
    CU_TRY(wc_ptx_open(image, &(struct wc_jit_options){count, names, values, NULL}, &ptx));
    return give_module(handle, ptx);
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
    return give_module(handle, ptx);
}

CUresult wc_cu_module_unload(CUmodule handle)
{
    CU_CALL(wc_refuse_unsafe_call());
    wc_wait_for_device();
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
    uint32_t index;
    void *pointer;
    if (!wc_ptx_find_variable(module->ptx, name, &index))
        return wc_module_function(module, name, &pointer) ? CUDA_ERROR_NOT_FOUND
                                                          : CUDA_ERROR_INVALID_VALUE;
    const uint32_t unit = unit_of(&module->ptx->manifest, index, true);
    CU_TRY(wc_ptx_compile(module->ptx, unit));
    CU_FIND(module, still_loaded, handle);
    CU_TRY(present_address(owner_of(still_loaded, index), index, &pointer));
    CU_OFFER(bytes, wc_manifest_variable_at(&still_loaded->ptx->manifest, index).size_bytes);
    CU_OFFER(address, (CUdeviceptr)pointer);
    return CUDA_SUCCESS;
}
