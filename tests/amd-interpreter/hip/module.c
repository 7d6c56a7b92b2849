/* Modules, and launches of their kernels. */
#include "hip/hip.h"

#include "isa/scheduler.h"
#include "machine/regions.h"

#include <string.h>

HIP_API hipModuleLoadDataEx(struct code_object **module, const void *image, unsigned option_count,
                            void *options, void **values)
{
    (void)option_count, (void)options, (void)values;
    HOLD_MACHINE();
    *module = load_code_object(image);
    return *module ? hipSuccess : hipErrorNoBinaryForGpu;
}

HIP_API hipModuleUnload(struct code_object *module)
{
    HOLD_MACHINE();
    unload_code_object(module);
    return hipSuccess;
}

HIP_API hipModuleGetFunction(struct kernel **kernel, struct code_object *module, const char *name)
{
    *kernel = g_hash_table_lookup(module->kernels, name);
    return *kernel ? hipSuccess : hipErrorNotFound;
}

HIP_API hipModuleGetGlobal(void **address, size_t *size_bytes, struct code_object *module,
                           const char *name)
{
    const Elf64_Sym *symbol = g_hash_table_lookup(module->symbols, name);
    if (!symbol || ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT)
        return hipErrorNotFound;
    *address = module->image + symbol->st_value;
    *size_bytes = symbol->st_size;
    return hipSuccess;
}

HIP_API hipFuncGetAttribute(int *value, unsigned attribute, const struct kernel *kernel)
{
    /* Threads in a block, then the bytes of shared, constant and local memory. */
    const unsigned values[] = {kernel->max_threads, kernel->descriptor->lds_bytes, 0,
                               kernel->descriptor->scratch_bytes};
    if (attribute >= G_N_ELEMENTS(values))
        return hipErrorInvalidValue;
    *value = (int)values[attribute];
    return hipSuccess;
}

/* Launches */

/* Those that need the runtime's services stay junk. */
static bool hidden_value(const struct dispatch *dispatch, const char *kind, uint64_t *value)
{
    const uint32_t *grid = dispatch->grid, *block = dispatch->block;
    const unsigned axis = kind[strlen(kind) - 1] - 'x';
    if (g_str_has_prefix(kind, "hidden_block_count_"))
        *value = grid[axis];
    else if (g_str_has_prefix(kind, "hidden_group_size_"))
        *value = block[axis];
    else if (g_str_has_prefix(kind, "hidden_remainder_") ||
             g_str_has_prefix(kind, "hidden_global_offset_"))
        *value = 0;
    else if (g_str_equal(kind, "hidden_grid_dims"))
        *value = 3;
    else if (g_str_equal(kind, "hidden_dynamic_lds_size"))
        *value = dispatch->lds_bytes - dispatch->kernel->descriptor->lds_bytes;
    else
        return false;
    return true;
}

/* HIP copies each argument from the buffer, or from its own pointer, to the metadata's offset. */
static bool fill_arguments(const struct dispatch *dispatch, void *const *pointers,
                           void *const *extra)
{
    const GArray *arguments = dispatch->kernel->arguments;
    for (unsigned i = 0; i < arguments->len; i++) {
        const struct kernel_argument *argument =
            &g_array_index(arguments, struct kernel_argument, i);
        char *to = (char *)dispatch->arguments + argument->offset;
        uint64_t value;
        if (hidden_value(dispatch, argument->kind, &value))
            memcpy(to, &value, argument->size_bytes);
        else if (g_str_has_prefix(argument->kind, "hidden_") || !argument->size_bytes)
            continue;
        else if (pointers)
            memcpy(to, pointers[i], argument->size_bytes);
        else if (extra && argument->offset + argument->size_bytes <= *(size_t *)extra[3])
            memcpy(to, (char *)extra[1] + argument->offset, argument->size_bytes);
        else
            return false;
    }
    return true;
}

/* hsa_kernel_dispatch_packet_t. */
struct packet {
    uint16_t header, dimensions, block[3], reserved;
    uint32_t threads[3], scratch_bytes, lds_bytes;
    const void *descriptor, *arguments;
    uint64_t more_reserved, signal;
};

static void fill_packet(const struct dispatch *dispatch)
{
    struct packet *packet = dispatch->packet;
    *packet = (struct packet){.dimensions = 3,
                              .scratch_bytes = dispatch->scratch_bytes,
                              .lds_bytes = dispatch->lds_bytes,
                              .descriptor = dispatch->kernel->descriptor,
                              .arguments = dispatch->arguments};
    for (unsigned axis = 0; axis < 3; axis++) {
        packet->block[axis] = dispatch->block[axis];
        packet->threads[axis] = dispatch->grid[axis] * dispatch->block[axis];
    }
}

/* As HIP 6 has it. */
static uint32_t scratch_bytes_of(const struct kernel *kernel)
{
    enum { USES_DYNAMIC_STACK = 1 << 11, MOST_DYNAMIC_BYTES = 16 << 10 };
    const uint32_t fixed_bytes = kernel->descriptor->scratch_bytes;
    if (!(kernel->descriptor->properties & USES_DYNAMIC_STACK))
        return fixed_bytes;
    return MIN(MAX(fixed_bytes, stack_limit_bytes), MOST_DYNAMIC_BYTES);
}

static hipError_t run(struct dispatch *dispatch, void *const *pointers, void *const *extra)
{
    static const hipError_t errors[] = {[BAD_ADDRESS] = hipErrorIllegalAddress,
                                        [BAD_INSTRUCTION] = hipErrorLaunchFailure,
                                        [TRAP] = hipErrorLaunchFailure,
                                        [HANG] = hipErrorLaunchTimeOut};
    if (!dispatch->arguments || !dispatch->packet)
        return hipErrorOutOfMemory;
    if (!fill_arguments(dispatch, pointers, extra))
        return hipErrorInvalidValue;
    fill_packet(dispatch);
    lasting_error = errors[run_dispatch(dispatch)];
    return hipSuccess;
}

HIP_API hipModuleLaunchKernel(const struct kernel *kernel, unsigned grid_x, unsigned grid_y,
                              unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                              unsigned shared_bytes, void *stream, void **pointers, void **extra)
{
    (void)stream;
    HOLD_MACHINE();
    const uint64_t threads = (uint64_t)block_x * block_y * block_z;
    const uint64_t lds_bytes = (uint64_t)kernel->descriptor->lds_bytes + shared_bytes;
    if (lasting_error)
        return lasting_error;
    if (!grid_x || !grid_y || !grid_z || !threads || threads > kernel->max_threads)
        return hipErrorInvalidConfiguration;
    if (lds_bytes > MAX_LDS_BYTES)
        return hipErrorInvalidValue;

    struct dispatch dispatch = {
        .kernel = kernel,
        .grid = {grid_x, grid_y, grid_z},
        .block = {block_x, block_y, block_z},
        .lds_bytes = lds_bytes,
        .scratch_bytes = scratch_bytes_of(kernel),
        .arguments = allocate_region(MAX(kernel->descriptor->argument_bytes, 1), READ_ONLY),
        .packet = allocate_region(sizeof(struct packet), READ_ONLY),
    };
    const hipError_t error = run(&dispatch, pointers, extra);
    if (dispatch.arguments)
        free_region(dispatch.arguments);
    if (dispatch.packet)
        free_region(dispatch.packet);
    return error;
}
