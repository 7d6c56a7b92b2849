/* From warpc_launch() to the back end. After a kernel's first launch in a context, this path takes
 * no lock and allocates nothing. */
#include "runtime/core/launch.h"

#include "runtime/core/devices.h"
#include "runtime/core/profile.h"
#include "runtime/core/shape.h"
#include "runtime/core/streams.h"
#include "runtime/core/units.h"

#include <dlfcn.h>
#include <string.h>

/* A pointer into a variable's shadow becomes the device's address. */
static warpc_status translate_argument(const struct wc_function *function,
                                       const struct wc_manifest_parameter *parameter, char *bytes)
{
    void *address;
    memcpy(&address, bytes, sizeof address);
    if (parameter->kind == WC_PARAMETER_POINTER) {
        enum wc_place place;
        WC_TRY(wc_units_translate(function->context, &address, 0, WC_ACCESS_ADDRESS, &place));
        memcpy(bytes, &address, sizeof address);
        return WARPC_SUCCESS;
    }

    Dl_info object;
    if (!function->context->backend->is_host && dladdr(address, &object))
        return wc_error(WARPC_ERROR_INVALID,
                        "the argument '%s' is a function of the host, which a GPU cannot call",
                        function->image->program->manifest.strings + parameter->name);
    return WARPC_SUCCESS;
}

/* Nothing says which member of a union is meant, and a number must not be changed. */
static warpc_status translate_member(const struct wc_function *function, uint32_t index,
                                     char *arguments)
{
    const struct wc_manifest *manifest = &function->image->program->manifest;
    struct wc_manifest_pointer pointer = wc_manifest_pointer_at(manifest, index);
    struct wc_manifest_parameter parameter = wc_manifest_parameter_at(manifest, pointer.parameter);
    char *bytes = arguments + parameter.offset_bytes + pointer.offset_bytes;
    void *address;
    enum wc_place place;
    memcpy(&address, bytes, sizeof address);
    WC_TRY(wc_units_translate(function->context, &address, 0, WC_ACCESS_ADDRESS, &place));
    if (place != WC_NO_VARIABLE && (pointer.flags & WC_POINTER_OVERLAID))
        return wc_error(WARPC_ERROR_INVALID,
                        "the union at offset %u of the argument '%s' holds the host's address of a "
                        "device variable, and may not mean a pointer: store "
                        "warpc_variable_address() of the variable there",
                        pointer.offset_bytes, manifest->strings + parameter.name);
    memcpy(bytes, &address, sizeof address);
    return WARPC_SUCCESS;
}

static warpc_status translate_arguments(const struct wc_function *function, char *arguments)
{
    WC_TRY(wc_units_refresh());
    if (!function->takes_functions && !(function->takes_pointers && wc_units_have_variables()))
        return WARPC_SUCCESS;
    for (uint32_t i = 0; i < function->kernel.parameter_count; i++) {
        struct wc_manifest_parameter parameter = wc_manifest_parameter_at(
            &function->image->program->manifest, function->kernel.first_parameter + i);
        if (parameter.kind == WC_PARAMETER_POINTER || parameter.kind == WC_PARAMETER_FUNCTION)
            WC_TRY(translate_argument(function, &parameter, arguments + parameter.offset_bytes));
    }
    for (uint32_t i = function->first_pointer; i < function->end_pointer; i++)
        WC_TRY(translate_member(function, i, arguments));
    return WARPC_SUCCESS;
}

warpc_status wc_occupancy(const struct wc_launch *launch, unsigned *blocks)
{
    const struct wc_backend *backend = launch->function->context->backend;
    *blocks = 1;
    return backend->occupancy ? backend->occupancy(launch, blocks) : WARPC_SUCCESS;
}

static warpc_status count_resident(const struct wc_launch *launch, size_t *blocks)
{
    unsigned each;
    WC_TRY(wc_occupancy(launch, &each));
    *blocks = (size_t)each * launch->function->context->device->info.multiprocessors;
    return WARPC_SUCCESS;
}

warpc_status wc_check_cooperation(const struct wc_launch *launch)
{
    if (!launch->is_cooperative)
        return WARPC_SUCCESS;
    const size_t blocks = (size_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    size_t most;
    WC_TRY(count_resident(launch, &most));
    if (blocks > most)
        return wc_error_because(WARPC_ERROR_LIMIT, WC_CAUSE_GRID_TOO_LARGE,
                                "its %zu blocks must all run at once, and the device holds %zu",
                                blocks, most);
    return WARPC_SUCCESS;
}

static inline warpc_status begin_launch(struct wc_loaded_program *program, uint32_t kernel_index,
                                        const warpc_config *config, struct wc_launch *launch)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    launch->function = wc_program_loaded_function(program, kernel_index, context);
    if (!launch->function)
        WC_TRY(wc_program_load_function(program, kernel_index, context, &launch->function));
    return wc_shape_launch(config, launch);
}

warpc_status wc_count_resident(struct wc_loaded_program *program, uint32_t kernel_index,
                               const warpc_config *config, size_t *blocks)
{
    WC_REQUIRE(blocks);
    warpc_config one_block = {.grid = {1}, .shared = config->shared};
    memcpy(one_block.block, config->block, sizeof one_block.block);
    struct wc_launch launch = {0};
    WC_TRY(begin_launch(program, kernel_index, &one_block, &launch));
    return count_resident(&launch, blocks);
}

static warpc_status submit(struct wc_loaded_program *program, uint32_t kernel_index,
                           const warpc_config *config, void *arguments, bool is_cooperative)
{
    struct wc_launch launch = {.arguments = arguments};
    WC_TRY(begin_launch(program, kernel_index, config, &launch));
    struct wc_context *context = launch.function->context;
    if (launch.grid[0] == 0)
        return WARPC_SUCCESS;
    launch.is_cooperative =
        is_cooperative || (launch.function->kernel.flags & WC_KERNEL_GRID_BARRIER);
    WC_TRY(wc_check_cooperation(&launch));
    WC_TRY(translate_arguments(launch.function, arguments));
    WC_RETURN_IF_CAPTURED(context, WC_REQUEST_LAUNCH, launch.stream, .launch = &launch);
    WC_TRY(wc_share(context, &launch.stream, WC_USE_TO_QUEUE));
    if (wc_profiling)
        return wc_profile_launch(context, &launch);
    return context->backend->launch(context, &launch);
}

warpc_status wc_launch(struct wc_loaded_program *program, uint32_t kernel_index,
                       const warpc_config *config, void *arguments, bool is_cooperative)
{
    warpc_status status = submit(program, kernel_index, config, arguments, is_cooperative);
    if (!status)
        return WARPC_SUCCESS;
    const struct wc_manifest *manifest = &program->manifest;
    return wc_explain(status, "cannot launch '%s': %s",
                      manifest->strings + wc_manifest_kernel_at(manifest, kernel_index).name,
                      warpc_last_error());
}

warpc_status wc_run_launch(const struct wc_launch *launch)
{
    struct wc_context *context = launch->function->context;
    warpc_status status =
        (wc_profiling ? wc_profile_launch : context->backend->launch)(context, launch);
    return status ? wc_explain(status, "cannot launch '%s': %s", launch->function->name,
                               warpc_last_error())
                  : WARPC_SUCCESS;
}

static warpc_status refuse_function(void (*function)(void))
{
    if (!function)
        return wc_error(WARPC_ERROR_INVALID, "cannot launch: the kernel is NULL");
    Dl_info object;
    bool named = dladdr((void *)function, &object) && object.dli_sname;
    return wc_error(WARPC_ERROR_INVALID,
                    "cannot launch %s at %p: it is not a kernel, which needs WARPC_KERNEL and "
                    "a C file compiled by `warpc cc`",
                    named ? object.dli_sname : "the function", (void *)function);
}

int warpc_launch_begin_(struct warpc_launch_frame_ *frame, void (*stub)(void))
{
    frame->outer_ = wc_self.frame;
    wc_self.frame = frame;
    frame->status_ = wc_units_refresh();
    if (!frame->status_ && !wc_units_have_kernel(stub))
        frame->status_ = refuse_function(stub);
    frame->stub_ = stub;
    frame->is_cooperative_ = false;
    return !frame->status_;
}

int warpc_launch_begin_cooperative_(struct warpc_launch_frame_ *frame, void (*stub)(void))
{
    const int is_kernel = warpc_launch_begin_(frame, stub);
    frame->is_cooperative_ = true;
    return is_kernel;
}

struct stub_search {
    void (*stub)(void);
    uint32_t index;
};

static bool has_stub(const struct wc_unit *unit, void *data)
{
    struct stub_search *search = data;
    for (search->index = 0; search->index < unit->kernel_count; search->index++)
        if (unit->stubs[search->index] == search->stub)
            return true;
    return false;
}

warpc_status warpc_resident_blocks_(void (*stub)(void), warpc_config config, size_t *blocks)
{
    struct stub_search search = {stub, 0};
    struct wc_unit *unit = wc_units_find(has_stub, &search);
    if (!unit)
        return refuse_function(stub);
    const struct wc_binding *binding;
    WC_TRY(wc_unit_binding(unit, &binding));
    return wc_count_resident(binding->program, binding->first_kernel + search.index, &config,
                             blocks);
}

warpc_status warpc_launch_end_(struct warpc_launch_frame_ *frame)
{
    wc_self.frame = frame->outer_;
    return frame->status_;
}

static _Noreturn void abort_direct_call(struct wc_unit *unit, uint32_t kernel_index)
{
    const struct wc_binding *binding;
    if (wc_unit_binding(unit, &binding))
        wc_abort("%s", warpc_last_error());
    const struct wc_manifest *manifest = &binding->program->manifest;
    uint32_t name = wc_manifest_kernel_at(manifest, binding->first_kernel + kernel_index).name;
    wc_abort("the kernel '%s' was called like a function: use warpc_launch()",
             manifest->strings + name);
}

void warpc_launch_submit_(struct wc_unit *unit, uint32_t kernel_index, void *arguments)
{
    struct warpc_launch_frame_ *frame = wc_self.frame;
    if (!frame || frame->stub_ != unit->stubs[kernel_index])
        abort_direct_call(unit, kernel_index);
    frame->stub_ = NULL;

    const struct wc_binding *binding;
    frame->status_ = wc_unit_binding(unit, &binding);
    if (!frame->status_)
        frame->status_ = wc_launch(binding->program, binding->first_kernel + kernel_index,
                                   &frame->config_, arguments, frame->is_cooperative_);
}
