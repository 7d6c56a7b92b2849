/* What functions say of themselves, their settings, and their occupancy. */
#include "dropin/cuda/modules/module.h"

enum { NOMINAL_REGISTERS = 32 };

struct wc_manifest_parameter wc_function_parameter(const struct wc_cu_function *function,
                                                   size_t index)
{
    return wc_manifest_parameter_at(&function->module->ptx->manifest,
                                    function->kernel.first_parameter + (uint32_t)index);
}

unsigned wc_function_max_threads(const struct wc_cu_function *function)
{
    const unsigned stated = function->kernel.max_threads, most = wc_exec_device->max_block_threads;
    /* NVIDIA's driver counts .maxntid here, but not .reqntid. */
    return stated && stated < most && !function->kernel.required_y ? stated : most;
}

static int constant_bytes(const struct wc_manifest *manifest)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        struct wc_manifest_variable variable = wc_manifest_variable_at(manifest, i);
        bytes += variable.flags & WC_VARIABLE_CONSTANT ? variable.size_bytes : 0;
    }
    return (int)bytes;
}

static int attribute_of(const struct wc_cu_function *function, CUfunction_attribute attribute)
{
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        return (int)wc_function_max_threads(function);
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
        return (int)function->kernel.shared_bytes;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
        return constant_bytes(&function->module->ptx->manifest);
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
        return NOMINAL_REGISTERS;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
        return (int)function->module->ptx->outline->target;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
        return 10 * WC_COMPUTE_MAJOR + WC_COMPUTE_MINOR;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        return function->max_dynamic_shared_bytes;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        return function->carveout;
    default:
        return 0;
    }
}

CUresult wc_cu_function_get_attribute(int *value, CUfunction_attribute attribute, CUfunction handle)
{
    CU_FIND(function, function, handle);
    CU_TRY(wc_fault);
    CU_REQUIRE(attribute < CU_FUNC_ATTRIBUTE_MAX);
    return CU_GIVE(value, attribute_of(function, attribute));
}

static size_t room_for_dynamic_shared(const struct wc_cu_function *function)
{
    return wc_exec_device->max_shared_bytes - function->kernel.shared_bytes;
}

static CUresult set_attribute(struct wc_cu_function *function, CUfunction_attribute attribute,
                              int value)
{
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
        CU_REQUIRE(value >= 0 && (size_t)value <= room_for_dynamic_shared(function));
        function->max_dynamic_shared_bytes = value;
        return CUDA_SUCCESS;
    }
    /* These bear only on clusters, which a launch refuses. */
    if (attribute == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED ||
        attribute == CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE)
        return CUDA_SUCCESS;
    CU_REQUIRE(attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
    CU_REQUIRE(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
    function->carveout = value;
    return CUDA_SUCCESS;
}

CUresult wc_cu_function_set_attribute(CUfunction handle, CUfunction_attribute attribute, int value)
{
    CU_FIND(function, function, handle);
    CU_TRY(set_attribute(function, attribute, value));
    function->own_settings |= 1U << attribute;
    if (function->module->object.context)
        return CUDA_SUCCESS;
    /* A kernel's setting holds for its function in every context, unless that has its own. */
    CU_FIND(library, library, function->module->library);
    WC_EACH_ITEM(void, module_handle, library->modules) {
        const struct wc_cu_module *module = wc_object_find(module_handle, WC_KIND_module);
        struct wc_cu_function *loaded = module ? module->functions.items[function->index] : NULL;
        if (loaded && !(loaded->own_settings >> attribute & 1))
            CU_TRY(set_attribute(loaded, attribute, value));
    }
    return CUDA_SUCCESS;
}

/* These two are preferences, which a device is free to ignore. */
CUresult wc_cu_function_set_cache_config(CUfunction handle, CUfunc_cache config)
{
    CU_FIND(function, function, handle);
    CU_REQUIRE(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    return CUDA_SUCCESS;
}

CUresult wc_cu_function_set_shared_mem_config(CUfunction handle, CUsharedconfig config)
{
    CU_FIND(function, function, handle);
    CU_REQUIRE(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
    return CUDA_SUCCESS;
}

CUresult wc_cu_function_get_module(CUmodule *module, CUfunction handle)
{
    CU_REQUIRE(handle);
    CU_FIND(function, function, handle);
    CU_REQUIRE_ELSE(function->module->object.context, CUDA_ERROR_INVALID_HANDLE);
    return CU_GIVE(module, function->module->object.handle);
}

CUresult wc_cu_function_get_name(const char **name, CUfunction handle)
{
    CU_REQUIRE(handle);
    CU_FIND(function, function, handle);
    return CU_GIVE(name, function->name);
}

CUresult wc_cu_function_get_param_info(CUfunction handle, size_t index, size_t *offset_bytes,
                                       size_t *size_bytes)
{
    CU_REQUIRE(handle);
    CU_FIND(function, function, handle);
    CU_REQUIRE(index < function->kernel.parameter_count);
    struct wc_manifest_parameter parameter = wc_function_parameter(function, index);
    CU_OFFER(size_bytes, parameter.size_bytes);
    return CU_GIVE(offset_bytes, parameter.offset_bytes);
}

CUresult wc_cu_function_load(CUfunction handle)
{
    CU_TRY(wc_compile_function(handle));
    CU_FIND(function, function, handle);
    if (!function->module->object.context) {
        CU_CURRENT(context);
        CU_TRY(wc_function_in(context, handle, &function));
    }
    warpc_module *code;
    return wc_function_code(function, &code);
}

CUresult wc_cu_function_is_loaded(CUfunctionLoadingState *state, CUfunction handle)
{
    CU_FIND(function, function, handle);
    return CU_GIVE(state, wc_function_is_compiled(function) ? CU_FUNCTION_LOADING_STATE_LOADED
                                                            : CU_FUNCTION_LOADING_STATE_UNLOADED);
}

/* Occupancy. A multiprocessor holds one block, so a grid that is sized by these answers runs all at
 * once, as its barriers need. */

CUresult wc_cu_function_occupancy_max_active_blocks_per_multiprocessor_with_flags(
    int *blocks, CUfunction handle, int threads, size_t shared_bytes, unsigned flags)
{
    CU_CURRENT(context);
    CU_FIND(function, function, handle);
    CU_REQUIRE(threads > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    return CU_GIVE(blocks, (unsigned)threads <= wc_function_max_threads(function) &&
                               shared_bytes <= (size_t)function->max_dynamic_shared_bytes);
}

CUresult wc_cu_function_occupancy_max_active_blocks_per_multiprocessor(int *blocks,
                                                                       CUfunction handle,
                                                                       int threads,
                                                                       size_t shared_bytes)
{
    return wc_cu_function_occupancy_max_active_blocks_per_multiprocessor_with_flags(
        blocks, handle, threads, shared_bytes, 0);
}

static size_t ask_program(CUoccupancyB2DSize shared_bytes_for, int threads)
{
    wc_unlock_objects();
    size_t bytes = shared_bytes_for(threads);
    wc_lock_objects();
    return bytes;
}

CUresult wc_cu_function_occupancy_max_potential_block_size_with_flags(
    int *blocks, int *threads, CUfunction handle, CUoccupancyB2DSize shared_bytes_for,
    size_t shared_bytes, int thread_limit, unsigned flags)
{
    CU_CURRENT(context);
    CU_FIND(function, function, handle);
    CU_REQUIRE(blocks && threads && thread_limit >= 0);
    CU_REQUIRE(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    const size_t room_bytes = (size_t)function->max_dynamic_shared_bytes;
    int size = (int)wc_function_max_threads(function);
    if (thread_limit && thread_limit < size)
        size = thread_limit;
    while (size &&
           (shared_bytes_for ? ask_program(shared_bytes_for, size) : shared_bytes) > room_bytes)
        size = (size - 1) / WC_CUDA_WARP_LANES * WC_CUDA_WARP_LANES;
    *threads = size;
    *blocks = size ? (int)wc_exec_device->multiprocessors : 0;
    return CUDA_SUCCESS;
}

CUresult wc_cu_function_occupancy_max_potential_block_size(int *blocks, int *threads,
                                                           CUfunction handle,
                                                           CUoccupancyB2DSize shared_bytes_for,
                                                           size_t shared_bytes, int thread_limit)
{
    return wc_cu_function_occupancy_max_potential_block_size_with_flags(
        blocks, threads, handle, shared_bytes_for, shared_bytes, thread_limit, 0);
}

CUresult wc_cu_function_occupancy_available_dynamic_s_mem_per_block(size_t *bytes,
                                                                    CUfunction handle, int blocks,
                                                                    int threads)
{
    CU_CURRENT(context);
    CU_FIND(function, function, handle);
    CU_REQUIRE(blocks > 0 && threads > 0);
    const size_t share = room_for_dynamic_shared(function) / (size_t)blocks;
    const size_t most = (size_t)function->max_dynamic_shared_bytes;
    return CU_GIVE(bytes, share < most ? share : most);
}
