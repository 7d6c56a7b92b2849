/* Loads the bundle entry that suits a GPU best, and launches its kernels. An entry that the driver
 * refuses gives way to the next best, and if none is left, the device IR is compiled. */
#include "runtime/gpu/driver.h"

#include "runtime/core/thread.h"
#include "runtime/gpu/retarget.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RECURSION_STACK_BYTES = 8 << 10 };

/* Returns the best rank that is under `below`, or 0. */
static unsigned best_entry(const struct wc_context *context, const struct wc_bundle *bundle,
                           unsigned below, struct wc_bundle_entry *best)
{
    const struct wc_gpu *gpu = wc_gpu_of(context);
    unsigned best_rank = 0;
    struct wc_bundle_entry entry = {0};
    for (size_t i = 0; i < bundle->entry_count; i++) {
        const char *arch;
        wc_bundle_next(bundle, &entry);
        if (wc_bundle_entry_kind(&entry, &arch) != gpu->entry_kind)
            continue;
        unsigned rank = gpu->rank(arch, wc_bundle_entry_is_elf(&entry), context->device);
        if (rank > best_rank && rank < below) {
            best_rank = rank;
            *best = entry;
        }
    }
    return best_rank;
}

/* Drivers take no size, so they get an aligned copy that is sure to end. */
static warpc_status load_entry(struct wc_image *image, const struct wc_bundle_entry *entry)
{
    if (wc_bundle_entry_is_elf(entry) && !wc_bundle_entry_is_whole_elf(entry))
        return wc_error(WARPC_ERROR_BAD_BUNDLE, "the entry %s is corrupt", entry->id);
    struct wc_gpu_image *loaded = calloc(1, sizeof *loaded);
    char *bytes = malloc(entry->size_bytes + 1), log[1024] = "";
    if (!loaded || !bytes) {
        free(loaded);
        free(bytes);
        return wc_out_of_host_memory();
    }
    memcpy(bytes, entry->bytes, entry->size_bytes);
    bytes[entry->size_bytes] = '\0';
    loaded->bytes = bytes;

    const struct wc_gpu *gpu = wc_gpu_of(image->context);
    warpc_status status = wc_gpu_check(gpu, gpu->load(&loaded->module, bytes, log, sizeof log - 1));
    if (!status) {
        image->handle = loaded;
        return WARPC_SUCCESS;
    }
    free(loaded);
    free(bytes);
    if (status == WARPC_ERROR_KERNEL)
        return status;
    return wc_explain(status, "the driver refuses the entry %s: %s%s%s", entry->id,
                      warpc_last_error(), *log ? ": " : "", log);
}

/* Whether other code would fare no better. */
static bool is_final(warpc_status status)
{
    return !status || status == WARPC_ERROR_KERNEL || status == WARPC_ERROR_OUT_OF_MEMORY;
}

/* Gives WARPC_ERROR_NO_CODE if no entry fits. */
static warpc_status load_best(struct wc_image *image, const struct wc_bundle *bundle)
{
    warpc_status status = WARPC_ERROR_NO_CODE;
    struct wc_bundle_entry entry;
    for (unsigned rank = UINT_MAX;
         !is_final(status) && (rank = best_entry(image->context, bundle, rank, &entry));)
        status = load_entry(image, &entry);
    return status;
}

static warpc_status load_retargeted(struct wc_image *image, const char *target)
{
    void *bytes;
    size_t size_bytes;
    WC_TRY(wc_retarget(&image->program->bundle, target, &bytes, &size_bytes));
    struct wc_bundle bundle;
    warpc_status status = WARPC_ERROR_NO_CODE;
    if (!wc_bundle_open(&bundle, bytes, size_bytes))
        status = load_best(image, &bundle);
    free(bytes);
    if (status == WARPC_ERROR_NO_CODE)
        return wc_error(status, "`warpc retarget` gave no code for it");
    return status;
}

warpc_status wc_gpu_load(struct wc_image *image)
{
    warpc_status status = load_best(image, &image->program->bundle);
    if (is_final(status))
        return status;

    const char *arch = image->context->device->arch;
    char target[64], refusal[2048];
    snprintf(target, sizeof target, "%.*s", (int)strcspn(arch, ":"), arch);
    snprintf(refusal, sizeof refusal, "%s", warpc_last_error());
    const enum wc_cause cause = wc_last_cause();
    warpc_status retargeted = load_retargeted(image, target);
    if (is_final(retargeted))
        return retargeted;
    if (status == WARPC_ERROR_NO_CODE)
        return wc_program_lacks(image, target, warpc_last_error());
    return wc_error_because(status, cause, "%s", refusal);
}

void wc_gpu_unload(struct wc_image *image, bool is_current)
{
    const struct wc_gpu *gpu = wc_gpu_of(image->context);
    struct wc_gpu_image *loaded = image->handle;
    if (is_current) {
        gpu->calls.sync();
        gpu->calls.module_unload(loaded->module);
    }
    free(loaded->bytes);
    free(loaded);
}

warpc_status wc_gpu_find_function(struct wc_function *function)
{
    struct wc_context *context = function->context;
    const struct wc_gpu_image *loaded = function->image->handle;
    const char *symbol = function->image->program->manifest.strings + function->kernel.symbol;
    wc_gpu_function handle;
    int threads, shared_bytes, local_bytes;
    WC_TRY(WC_GPU_CALL(context, module_function(&handle, loaded->module, symbol)));
    WC_TRY(WC_GPU_CALL(context, function_attribute(&threads, WC_GPU_FUNCTION_THREADS, handle)));
    WC_TRY(WC_GPU_CALL(context, function_attribute(&shared_bytes, WC_GPU_FUNCTION_SHARED, handle)));
    function->handle = handle;
    function->static_shared_bytes = (uint32_t)shared_bytes;
    if (threads > 0 && (uint32_t)threads < function->max_threads)
        function->max_threads = (uint32_t)threads;
    if (!(function->kernel.flags & WC_KERNEL_UNBOUNDED_STACK))
        return WARPC_SUCCESS;

    const struct wc_gpu *gpu = wc_gpu_of(context);
    WC_TRY(WC_GPU_CALL(context, function_attribute(&local_bytes, WC_GPU_FUNCTION_LOCAL, handle)));
    return wc_gpu_check(gpu, gpu->reserve_stack(RECURSION_STACK_BYTES + (size_t)local_bytes));
}

warpc_status wc_gpu_find_variable(struct wc_image *image, uint32_t index, void **address)
{
    const struct wc_manifest *manifest = &image->program->manifest;
    const struct wc_gpu_image *loaded = image->handle;
    struct wc_manifest_variable variable = wc_manifest_variable_at(manifest, index);
    size_t bytes;
    warpc_status status =
        WC_GPU_CALL(image->context, module_global(address, &bytes, loaded->module,
                                                  manifest->strings + variable.symbol));
    if (status && status != WARPC_ERROR_KERNEL)
        return wc_explain(status, "cannot find '%s' on the device: %s",
                          manifest->strings + variable.name, warpc_last_error());
    return status;
}

warpc_status wc_gpu_launch(struct wc_context *context, const struct wc_launch *launch)
{
    const struct wc_gpu *gpu = wc_gpu_of(context);
    const uint32_t *grid = launch->grid, *block = launch->block;
    size_t argument_bytes = launch->function->argument_bytes;
    void *buffer[] = {(void *)WC_GPU_ARGUMENT_BUFFER, launch->arguments,
                      (void *)WC_GPU_ARGUMENT_SIZE, &argument_bytes, (void *)gpu->end_of_arguments};
    const bool has_buffer = argument_bytes || gpu->entry_kind == WC_ENTRY_KIND_AMD;
    WC_TRY(wc_gpu_check_handle(launch->stream));
    return wc_gpu_check(gpu, gpu->calls.launch(launch->function->handle, grid[0], grid[1], grid[2],
                                               block[0], block[1], block[2], launch->shared_bytes,
                                               launch->stream, NULL, has_buffer ? buffer : NULL));
}
