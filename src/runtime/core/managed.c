#include "runtime/core/managed.h"

#include "runtime/core/thread.h"

static bool moves(const struct wc_image *image, uint32_t index)
{
    return image->program->code && !image->context->backend->is_host &&
           wc_manifest_variable_at(&image->program->manifest, index).flags & WC_VARIABLE_MANAGED;
}

/* It has a stream of its own, so that it waits for nothing that the program has queued. */
static warpc_status copy(struct wc_context *context, warpc_stream stream, void *to,
                         const void *from, size_t bytes)
{
    WC_TRY(context->backend->transfer(
        context, &(struct wc_transfer){to, from, bytes, bytes, bytes, 1, .stream = stream}));
    return context->backend->stream_sync(context, stream);
}

/* `index` is that of the pointer through which kernels reach a managed variable. */
static warpc_status redirect(struct wc_image *image, warpc_stream stream, uint32_t index)
{
    struct wc_context *context = image->context;
    const struct wc_manifest *manifest = &image->program->manifest;
    void *pointer, *target;
    WC_TRY(context->backend->find_variable(image, index, &pointer));
    WC_TRY(copy(context, stream, (void *)&target, pointer, sizeof target));
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        void *own, *moved;
        if (!moves(image, i))
            continue;
        WC_TRY(context->backend->find_variable(image, i, &own));
        if (own != target)
            continue;
        const size_t bytes = wc_manifest_variable_at(manifest, i).size_bytes;
        WC_TRY(context->backend->alloc(context, WC_MEMORY_MANAGED, bytes ? bytes : 1, &moved));
        image->variables[i] = moved;
        if (bytes)
            WC_TRY(copy(context, stream, moved, own, bytes));
        return copy(context, stream, pointer, (const void *)&moved, sizeof moved);
    }
    return WARPC_SUCCESS;
}

warpc_status wc_move_managed_variables(struct wc_image *image)
{
    struct wc_context *context = image->context;
    const struct wc_manifest *manifest = &image->program->manifest;
    if (!image->program->code || context->backend->is_host)
        return WARPC_SUCCESS;
    warpc_stream stream = NULL;
    warpc_status status = WARPC_SUCCESS;
    for (uint32_t i = 0; !status && i < manifest->header.variable_count; i++) {
        if (!(wc_manifest_variable_at(manifest, i).flags & WC_VARIABLE_POINTS_AT_MANAGED))
            continue;
        if (!stream)
            WC_TRY(context->backend->stream_create(context, &stream));
        status = redirect(image, stream, i);
    }
    if (stream)
        context->backend->stream_destroy(context, stream);
    return status;
}

void wc_free_managed_variables(struct wc_image *image)
{
    for (uint32_t i = 0; i < image->program->manifest.header.variable_count; i++)
        if (moves(image, i) && image->variables[i])
            image->context->backend->free(image->variables[i]);
}
