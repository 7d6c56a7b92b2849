/* Finds kernels and variables among the units that the runtime has registered. The first use of a
 * program enters its variables in the table of allocations and saves their values, since
 * cudaDeviceReset() must bring those back and the CPU's code cannot be loaded again. */
#include "dropin/cudart/code.h"

#include "runtime/core/units.h"

#include <sys/mman.h>

enum { KIND_KERNEL = WC_FIRST_CUDART_KIND };
enum { DEFAULT_ARCH = 75, PIECE_BYTES = 1 << 20 };

/* Part of a variable's first value. */
struct saved_piece {
    char *address;
    size_t size_bytes;
    char *bytes; /* owned; NULL if they are all 0 */
};

/* A program in one context. */
struct wc_rt_program {
    struct wc_loaded_program *loaded;
    struct wc_context *context;
    struct wc_list kernels, pieces;
    struct wc_list variables; /* the handles of their allocations */
};

static struct wc_list programs;

/* Programs */

/* It has a stream of its own, so that it waits for nothing that the program has queued. */
static warpc_status save(struct wc_rt_program *program, struct wc_context *context, char *address,
                         size_t size_bytes, warpc_stream stream)
{
    for (size_t done = 0, bytes; done < size_bytes; done += bytes) {
        bytes = size_bytes - done < PIECE_BYTES ? size_bytes - done : PIECE_BYTES;
        struct saved_piece *piece = wc_new(sizeof *piece);
        *piece = (struct saved_piece){address + done, bytes, wc_new(bytes)};
        wc_list_add(&program->pieces, piece);
        if (context->backend->is_host)
            memcpy(piece->bytes, piece->address, bytes);
        else
            WC_TRY(context->backend->transfer(
                context, &(struct wc_transfer){piece->bytes, piece->address, bytes, bytes, bytes, 1,
                                               .from_variable = true, .stream = stream}));
        if (!piece->bytes[0] && memcmp(piece->bytes, piece->bytes + 1, bytes - 1) == 0) {
            free(piece->bytes);
            piece->bytes = NULL;
        }
    }
    return WARPC_SUCCESS;
}

static warpc_status meet_variables(struct wc_rt_program *program, struct wc_context *context,
                                   warpc_stream stream)
{
    const struct wc_manifest *manifest = &program->loaded->manifest;
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        const struct wc_manifest_variable variable = wc_manifest_variable_at(manifest, i);
        void *address;
        WC_TRY(wc_program_variable(program->loaded, i, context, &address));
        struct wc_allocation *allocation =
            wc_record_allocation(NULL, WC_ORIGIN_VARIABLE, address, variable.size_bytes);
        if (!allocation)
            continue;
        wc_list_add(&program->variables, allocation->object.handle);
        allocation->is_managed = variable.flags & WC_VARIABLE_MANAGED;
        if (variable.flags & WC_VARIABLE_READ_ONLY)
            allocation->access = PROT_READ;
        else
            WC_TRY(save(program, context, address, variable.size_bytes, stream));
    }
    return WARPC_SUCCESS;
}

static void forget(struct wc_rt_program *program)
{
    WC_EACH_ITEM(void, kernel, program->kernels)
        wc_object_destroy(kernel);
    WC_EACH_ITEM(void, handle, program->variables)
        wc_object_destroy(wc_object_find(handle, WC_KIND_allocation));
    WC_EACH_ITEM(struct saved_piece, piece, program->pieces) {
        free(piece->bytes);
        free(piece);
    }
    wc_list_clear(&program->kernels);
    wc_list_clear(&program->variables);
    wc_list_clear(&program->pieces);
    wc_list_remove(&programs, program);
    free(program);
}

static warpc_status meet_program(struct wc_unit *unit, struct wc_context *context,
                                 const struct wc_binding **binding, struct wc_rt_program **met)
{
    WC_TRY(wc_unit_binding(unit, binding));
    unit->runtime[WC_UNIT_CUDART_SLOT] = (*binding)->program;
    WC_EACH_ITEM(struct wc_rt_program, known, programs) {
        *met = known;
        if (known->loaded == (*binding)->program && known->context == context)
            return WARPC_SUCCESS;
    }

    warpc_stream stream = NULL;
    if ((*binding)->program->manifest.header.variable_count && !context->backend->is_host)
        WC_TRY(context->backend->stream_create(context, &stream));
    struct wc_rt_program *program = *met = wc_new(sizeof *program);
    program->loaded = (*binding)->program;
    program->context = context;
    wc_list_add(&programs, program);
    const warpc_status status = meet_variables(program, context, stream);
    if (stream)
        context->backend->stream_destroy(context, stream);
    if (status)
        forget(program);
    return status;
}

static bool is_part_of(const struct wc_unit *unit, void *program)
{
    return unit->runtime[WC_UNIT_CUDART_SLOT] == program;
}

void wc_rt_forget_unloaded_code(void)
{
    for (size_t i = programs.count; i-- > 0;)
        if (!wc_units_find(is_part_of, ((struct wc_rt_program *)programs.items[i])->loaded))
            forget(programs.items[i]);
}

static void use_first_settings(struct wc_rt_kernel *kernel)
{
    const size_t taken_bytes = kernel->function->static_shared_bytes;
    const size_t most_bytes = kernel->function->kernel.flags & WC_KERNEL_FROM_HIP
                                  ? wc_api_device->info.max_shared_bytes
                                  : WC_DEFAULT_SHARED_BYTES;
    kernel->max_dynamic_shared_bytes = taken_bytes < most_bytes ? most_bytes - taken_bytes : 0;
    kernel->carveout = cudaSharedmemCarveoutDefault;
}

cudaError_t wc_rt_reset_code(void)
{
    WC_EACH_ITEM(struct wc_rt_program, program, programs) {
        if (program->context != wc_self.context)
            continue;
        WC_EACH_ITEM(struct wc_rt_kernel, kernel, program->kernels)
            use_first_settings(kernel);
        WC_EACH_ITEM(struct saved_piece, piece, program->pieces) {
            const size_t bytes = piece->size_bytes;
            RT_CALL(wc_run_transfer(&(struct wc_transfer){piece->address, piece->bytes, bytes,
                                                          bytes, bytes, 1, .to_variable = true,
                                                          .blocking = true}));
        }
    }
    return cudaSuccess;
}

/* Kernels and variables */

struct unit_search {
    const void *address;
    uint32_t index;
};

static bool has_stub(const struct wc_unit *unit, void *data)
{
    struct unit_search *search = data;
    for (search->index = 0; search->index < unit->kernel_count; search->index++)
        if ((const void *)unit->stubs[search->index] == search->address)
            return true;
    return false;
}

static bool has_shadow(const struct wc_unit *unit, void *data)
{
    struct unit_search *search = data;
    for (search->index = 0; search->index < unit->variable_count; search->index++)
        if (unit->shadows[search->index].address == search->address)
            return true;
    return false;
}

/* `first` is the same kernel in another context, or NULL. */
static cudaError_t load_kernel(const void *stub, struct wc_context *context,
                               struct wc_rt_kernel *first, struct wc_rt_kernel **kernel)
{
    struct unit_search search = {.address = stub};
    struct wc_unit *unit = wc_units_find(has_stub, &search);
    RT_REQUIRE_ELSE(unit, stub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
    const struct wc_binding *binding;
    struct wc_function *function;
    struct wc_rt_program *program;
    RT_CALL(meet_program(unit, context, &binding, &program));
    RT_CALL(wc_program_load_function(binding->program, binding->first_kernel + search.index,
                                     context, &function));
    *kernel = wc_object_new(sizeof **kernel, KIND_KERNEL, NULL, NULL);
    wc_list_add(&program->kernels, *kernel);
    if (first) {
        (*kernel)->next = first->next;
        first->next = *kernel;
    } else {
        wc_object_rename(&(*kernel)->object, (void *)stub);
    }
    (*kernel)->function = function;
    use_first_settings(*kernel);
    return cudaSuccess;
}

cudaError_t wc_rt_find_kernel(const void *stub, struct wc_rt_kernel **kernel)
{
    struct wc_rt_kernel *first = wc_object_find(stub, KIND_KERNEL);
    for (*kernel = first; *kernel; *kernel = (*kernel)->next)
        if ((*kernel)->function->context == wc_self.context)
            return cudaSuccess;
    struct wc_context *context = NULL;
    RT_CALL(wc_enter(&context));
    return load_kernel(stub, context, first, kernel);
}

cudaError_t wc_rt_find_variable(const void *symbol, char **address, size_t *size_bytes)
{
    /* The host's code names a managed variable by its real address. */
    const struct wc_allocation *moved = wc_allocation_of((uintptr_t)symbol, 1);
    if (moved && moved->origin == WC_ORIGIN_VARIABLE && moved->is_managed &&
        moved->start == (uintptr_t)symbol) {
        *address = (char *)symbol;
        return RT_GIVE(size_bytes, moved->size_bytes);
    }
    struct unit_search search = {.address = symbol};
    struct wc_unit *unit = wc_units_find(has_shadow, &search);
    RT_REQUIRE_ELSE(unit, cudaErrorInvalidSymbol);
    struct wc_context *context = NULL;
    const struct wc_binding *binding;
    enum wc_place place;
    RT_CALL(wc_enter(&context));
    RT_CALL(meet_program(unit, context, &binding, &(struct wc_rt_program *){NULL}));
    RT_CALL(wc_units_refresh());
    *address = (char *)symbol;
    *size_bytes = unit->shadows[search.index].size_bytes;
    return wc_rt_result(
        wc_units_translate(context, (void **)address, 0, WC_ACCESS_ADDRESS, &place));
}

static cudaError_t find_managed(const void *shadow, char **address)
{
    size_t size_bytes;
    RT_ENTER_EVEN_AFTER_FAULT;
    return wc_rt_find_variable(shadow, address, &size_bytes);
}

void *warpc_cuda_managed_address_(const void *shadow, _Atomic(char *) *cache)
{
    char *address = *cache;
    if (address)
        return address;
    if (find_managed(shadow, &address))
        wc_abort("the host cannot reach a __managed__ variable: %s", warpc_last_error());
    return *cache = address;
}

/* Architectures */

int wc_rt_arch_of(const struct wc_bundle *bundle)
{
    long oldest = 0;
    struct wc_bundle_entry entry = {0};
    for (size_t i = 0; i < bundle->entry_count; i++) {
        const char *arch;
        wc_bundle_next(bundle, &entry);
        if (wc_bundle_entry_kind(&entry, &arch) != WC_ENTRY_KIND_NVIDIA || !strchr(arch, '_'))
            continue;
        const long number = strtol(strchr(arch, '_') + 1, NULL, 10);
        if (!oldest || number < oldest)
            oldest = number;
    }
    return oldest ? (int)oldest : DEFAULT_ARCH;
}

static bool raise_arch(const struct wc_unit *unit, void *data)
{
    int *newest = data;
    struct wc_bundle bundle;
    if (!wc_bundle_open(&bundle, unit->code->bundle, unit->code->bundle_bytes) &&
        wc_rt_arch_of(&bundle) > *newest)
        *newest = wc_rt_arch_of(&bundle);
    return false;
}

int wc_rt_newest_arch(void)
{
    int newest = DEFAULT_ARCH;
    wc_units_find(raise_arch, &newest);
    return newest;
}
