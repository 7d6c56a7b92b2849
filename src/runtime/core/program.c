/* Opens, shares and releases programs, and has back ends load them on first use. */
#include "runtime/core/program.h"

#include "runtime/core/exit.h"
#include "runtime/core/managed.h"
#include "runtime/core/streams.h"
#include "runtime/core/thread.h"
#include "runtime/os/lock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static struct wc_loaded_program *programs;

/* A load that fork() cut short has published nothing, so the child can start it again. */
static void abandon_loads(void)
{
    for (struct wc_loaded_program *program = programs; program; program = program->next)
        pthread_mutex_init(&program->loading, NULL);
}

WC_DEFINE_LOCK(programs_lock, abandon_loads())

static const char *read_bundle(const void *bytes, size_t size_bytes, struct wc_bundle *bundle,
                               struct wc_manifest *manifest)
{
    struct wc_bundle_entry entry;
    const char *problem = wc_bundle_open(bundle, bytes, size_bytes);
    if (problem)
        return problem;
    if (!wc_bundle_find(bundle, WC_ENTRY_MANIFEST, &entry))
        return "it has no manifest of its kernels, so it was not made by warpc";
    return wc_manifest_open(manifest, entry.bytes, entry.size_bytes);
}

static warpc_status create(const void *bytes, size_t size_bytes, struct wc_loaded_program **program)
{
    struct wc_bundle bundle;
    struct wc_manifest manifest;
    const char *problem = read_bundle(bytes, size_bytes, &bundle, &manifest);
    if (problem)
        return wc_error(WARPC_ERROR_BAD_BUNDLE, "cannot load the bundle: %s", problem);

    struct wc_loaded_program *created =
        calloc(1, sizeof *created + (manifest.header.kernel_count * sizeof *created->functions));
    if (!created)
        return wc_out_of_host_memory();
    created->references = 1;
    created->bundle = bundle;
    created->manifest = manifest;
    pthread_mutex_init(&created->loading, NULL);
    DL_PREPEND(programs, created);
    *program = created;
    return WARPC_SUCCESS;
}

warpc_status wc_program_open(const void *bundle, size_t size_bytes,
                             struct wc_loaded_program **program)
{
    WC_HOLD(&programs_lock);
    return create(bundle, size_bytes, program);
}

warpc_status wc_program_share(const struct wc_code *code, struct wc_loaded_program **program)
{
    WC_HOLD(&programs_lock);
    for (struct wc_loaded_program *known = programs; known; known = known->next) {
        if (known->code == code && known->references) {
            known->references++;
            *program = known;
            return WARPC_SUCCESS;
        }
    }
    WC_TRY(create(code->bundle, code->bundle_bytes, program));
    (*program)->code = code;
    return WARPC_SUCCESS;
}

static bool drop_reference(struct wc_loaded_program *program)
{
    WC_HOLD(&programs_lock);
    return --program->references == 0;
}

static void destroy(struct wc_loaded_program *program)
{
    for (uint32_t i = 0; i < program->manifest.header.kernel_count; i++) {
        for (struct wc_function *function = program->functions[i], *next; function;
             function = next) {
            next = function->next;
            free(function);
        }
    }
    for (struct wc_image *image = program->images, *next; image; image = next) {
        next = image->next;
        wc_free_managed_variables(image);
        free(image);
    }
    WC_HOLD(&programs_lock);
    DL_DELETE(programs, program);
    free(program);
}

static void take_from_graphs(const struct wc_loaded_program *program)
{
    const struct wc_sharing *sharing = wc_exiting() ? NULL : wc_sharing;
    for (uint32_t i = 0; sharing && i < program->manifest.header.kernel_count; i++)
        for (struct wc_function *function = program->functions[i]; function;
             function = function->next)
            if (function->captured_as)
                sharing->forget_kernel(function->captured_as);
}

void wc_program_release(struct wc_loaded_program *program)
{
    if (!program || !drop_reference(program))
        return;
    take_from_graphs(program);
    for (struct wc_image *image = program->images; image; image = image->next)
        image->context->backend->unload(image);
    /* Other threads go on through exit(), and may be in the middle of a launch. */
    if (!wc_exiting())
        destroy(program);
}

static struct wc_image *loaded_image(struct wc_loaded_program *program,
                                     const struct wc_context *context)
{
    struct wc_image *image = program->images;
    while (image && image->context != context)
        image = image->next;
    return image;
}

/* The caller holds program->loading. */
static warpc_status load_image(struct wc_loaded_program *program, struct wc_context *context,
                               struct wc_image **loaded)
{
    *loaded = loaded_image(program, context);
    if (*loaded)
        return WARPC_SUCCESS;

    struct wc_image *image = calloc(
        1, sizeof *image + (program->manifest.header.variable_count * sizeof *image->variables));
    if (!image)
        return wc_out_of_host_memory();
    image->next = program->images;
    image->program = program;
    image->context = context;
    warpc_status status = context->backend->load(image);
    if (!status && (status = wc_move_managed_variables(image))) {
        wc_free_managed_variables(image);
        context->backend->unload(image);
    }
    if (status) {
        free(image);
        return status;
    }
    program->images = image;
    *loaded = image;
    return WARPC_SUCCESS;
}

static void describe(struct wc_function *function, const struct wc_manifest *manifest)
{
    const struct wc_manifest_kernel *kernel = &function->kernel;
    function->kernel = wc_manifest_kernel_at(manifest, function->index);
    function->name = manifest->strings + kernel->name;
    function->static_shared_bytes = kernel->shared_bytes;
    function->max_threads = WC_MAX_BLOCK_THREADS;
    if (kernel->max_threads && kernel->max_threads < WC_MAX_BLOCK_THREADS)
        function->max_threads = kernel->max_threads;

    function->first_pointer = wc_manifest_pointers_from(manifest, kernel->first_parameter);
    function->end_pointer =
        wc_manifest_pointers_from(manifest, kernel->first_parameter + kernel->parameter_count);
    function->takes_pointers = function->first_pointer < function->end_pointer;
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        struct wc_manifest_parameter parameter =
            wc_manifest_parameter_at(manifest, kernel->first_parameter + i);
        function->takes_pointers |= parameter.kind == WC_PARAMETER_POINTER;
        function->takes_functions |= parameter.kind == WC_PARAMETER_FUNCTION;
        if (parameter.size_bytes)
            function->argument_bytes = (size_t)parameter.offset_bytes + parameter.size_bytes;
    }
}

warpc_status wc_program_load_function(struct wc_loaded_program *program, uint32_t index,
                                      struct wc_context *context, struct wc_function **function)
{
    WC_HOLD(&program->loading);
    *function = wc_program_loaded_function(program, index, context);
    if (*function)
        return WARPC_SUCCESS;

    struct wc_image *image;
    WC_TRY(load_image(program, context, &image));
    struct wc_function *created = calloc(1, sizeof *created);
    if (!created)
        return wc_out_of_host_memory();
    created->next = program->functions[index];
    created->context = context;
    created->image = image;
    created->index = index;
    describe(created, &program->manifest);
    warpc_status status = context->backend->find_function(created);
    if (status) {
        free(created);
        return status;
    }
    program->functions[index] = created;
    *function = created;
    return WARPC_SUCCESS;
}

warpc_status wc_program_variable(struct wc_loaded_program *program, uint32_t index,
                                 struct wc_context *context, void **address)
{
    struct wc_image *image = loaded_image(program, context);
    *address = image ? image->variables[index] : NULL;
    if (*address)
        return WARPC_SUCCESS;

    WC_HOLD(&program->loading);
    WC_TRY(load_image(program, context, &image));
    *address = image->variables[index];
    if (!*address)
        WC_TRY(context->backend->find_variable(image, index, address));
    image->variables[index] = *address;
    return WARPC_SUCCESS;
}

warpc_status wc_program_lacks(const struct wc_image *image, const char *target, const char *detail)
{
    const struct wc_loaded_program *program = image->program;
    char targets[512] = "";
    if (program->manifest.header.flags & WC_MANIFEST_HAS_CPU)
        snprintf(targets, sizeof targets, "cpu");

    struct wc_bundle_entry entry = {0};
    for (size_t i = 0; i < program->bundle.entry_count; i++) {
        const char *arch;
        wc_bundle_next(&program->bundle, &entry);
        wc_bundle_entry_kind(&entry, &arch);
        size_t used = strlen(targets);
        if (*arch)
            snprintf(targets + used, sizeof targets - used, "%s%s", used ? ", " : "", arch);
    }
    const warpc_device *device = &image->context->device->info;
    return wc_error(WARPC_ERROR_NO_CODE,
                    "there is no code for %s (%s, %s), only for %s: build with --targets=%s%s%s",
                    device->id, device->name, device->arch, *targets ? targets : "no device",
                    target, *detail ? "; " : "", detail);
}
