/* Makes and destroys the APIs' arrays, textures and surfaces. */
#include "runtime/work/arrays.h"

/* Arrays */

static bool owns_storage(const struct wc_api_array *array)
{
    return array->object.kind == WC_KIND_mipmap || !array->storage->is_mipmap;
}

static size_t bytes_of(const warpc_array *storage)
{
    size_t texels = 0;
    for (unsigned i = 0; i < storage->format.levels; i++) {
        const size_t *size = storage->levels[i].size;
        texels += size[0] * size[1] * size[2];
    }
    return texels * wc_texel_bytes(&storage->format);
}

static void release_array(void *object)
{
    struct wc_api_array *array = object;
    WC_EACH_ITEM(void, level, array->levels)
        wc_object_destroy(wc_object_find(level, WC_KIND_array));
    wc_list_clear(&array->levels);
    wc_loss_count++;
    wc_count_device_bytes(-(ptrdiff_t)bytes_of(array->storage));
    warpc_array_destroy(array->storage);
}

static warpc_status find_shape(warpc_format *format, unsigned flags)
{
    const bool has_rows = format->size[1], has_slices = format->size[2];
    const bool is_layered = flags & WC_ARRAY_LAYERED;
    if (flags & WC_ARRAY_CUBEMAP)
        format->shape = is_layered ? WARPC_CUBE_LAYERS : WARPC_CUBE;
    else if (is_layered)
        format->shape = has_rows ? WARPC_2D_LAYERS : WARPC_1D_LAYERS;
    else
        format->shape = has_slices ? WARPC_3D : has_rows ? WARPC_2D : WARPC_1D;
    WC_DEMAND(flags < 2 * WC_ARRAY_GATHER &&
                  (!(flags & WC_ARRAY_GATHER) || format->shape == WARPC_2D),
              INVALID_VALUE, "an array cannot have these flags");
    WC_DEMAND(format->shape <= WARPC_2D ||
                  (has_slices && (has_rows || format->shape == WARPC_1D_LAYERS)),
              INVALID_VALUE, "the array's extent lacks a dimension");
    return WARPC_SUCCESS;
}

warpc_status wc_new_array(struct wc_api_context *context, warpc_format format, unsigned flags,
                          void **handle)
{
    const bool is_mipmap = format.levels;
    warpc_array *storage;
    WC_TRY(find_shape(&format, flags));
    if (format.levels > wc_most_levels(&format))
        format.levels = wc_most_levels(&format);
    const warpc_status status =
        wc_array_create(&storage, format, is_mipmap, flags & WC_ARRAY_GATHER);
    if (status == WARPC_ERROR_LIMIT || status == WARPC_ERROR_INVALID)
        return wc_error_because(WARPC_ERROR_INVALID, WC_CAUSE_INVALID_VALUE, "%s",
                                warpc_last_error());
    WC_TRY(status);
    wc_count_device_bytes((ptrdiff_t)bytes_of(storage));
    struct wc_api_array *array =
        is_mipmap ? WC_NEW(mipmap, context, release_array) : WC_NEW(array, context, release_array);
    array->storage = storage;
    array->flags = flags;
    for (unsigned i = 0; is_mipmap && i < storage->format.levels; i++) {
        struct wc_api_array *level = WC_NEW(array, NULL, NULL);
        level->storage = storage;
        level->level = i;
        level->flags = flags;
        wc_list_add(&array->levels, level->object.handle);
    }
    *handle = array->object.handle;
    return WARPC_SUCCESS;
}

/* Its release waits too, but with the lock held. */
static warpc_status destroy_after_wait(const struct wc_object *object)
{
    const void *handle = object->handle;
    const unsigned kind = object->kind;
    const warpc_status status = wc_drain();
    wc_object_destroy(wc_object_find(handle, kind));
    return status;
}

warpc_status wc_free_array(struct wc_api_array *array)
{
    if (!owns_storage(array))
        return WARPC_SUCCESS;
    WC_TRY(wc_go_to(array->object.context->home));
    return destroy_after_wait(&array->object);
}

void wc_extent_of(const struct wc_api_array *array, size_t extent[3])
{
    const warpc_shape shape = array->storage->format.shape;
    const size_t *size = array->storage->levels[array->level].size;
    extent[0] = size[0];
    extent[1] = shape == WARPC_1D || shape == WARPC_1D_LAYERS ? 0 : size[1];
    extent[2] = shape <= WARPC_2D ? 0 : size[2];
}

static bool lies_within(size_t start, size_t count, size_t size)
{
    return start <= size && count <= size - start;
}

warpc_status wc_copy_with_array(struct wc_copy_end *end, const struct wc_copy_work *copy,
                                const struct wc_api_array *array)
{
    const struct wc_array_level *level = &array->storage->levels[array->level];
    const size_t texel_bytes = wc_texel_bytes(&array->storage->format);
    WC_DEMAND(array->storage->device == wc_self.device, INVALID_HANDLE,
              "the array is on another device");
    WC_DEMAND(lies_within(end->x_bytes, copy->row_bytes, level->size[0] * texel_bytes) &&
                  lies_within(end->y, copy->rows, level->size[1]) &&
                  lies_within(end->z, copy->slices, level->size[2]),
              INVALID_VALUE, "the copy passes the end of an array");
    end->array = array->object.handle;
    end->opaque = level->start.opaque;
    end->base = (uintptr_t)level->start.base;
    end->pitch_bytes = level->start.pitch_bytes;
    end->rows = level->start.rows;
    end->memory = WC_END_DEVICE;
    return WARPC_SUCCESS;
}

/* Textures and surfaces */

/* A GPU's handles are small numbers, which could be taken for each other's or for a stream's. */
static void *key_of(unsigned long long handle, unsigned kind)
{
    return (void *)(uintptr_t)(handle ^ (kind == WC_KIND_surface ? 0xDAULL : 0xDBULL) << 56);
}

struct wc_api_texture *wc_find_texture(unsigned long long handle, unsigned kind)
{
    return wc_object_find(key_of(handle, kind), kind);
}

static void release_texture(void *object)
{
    const struct wc_api_texture *texture = object;
    wc_texture_destroy(texture->handle, texture->object.kind == WC_KIND_surface);
}

static struct wc_api_texture *record(struct wc_api_context *context, unsigned kind,
                                     unsigned long long handle, const struct wc_api_array *array)
{
    /* <warpc.h> may have destroyed an earlier one that had this handle. */
    struct wc_api_texture *texture = wc_find_texture(handle, kind);
    if (!texture) {
        texture = wc_object_new(sizeof *texture, kind, context, release_texture);
        wc_object_rename(&texture->object, key_of(handle, kind));
    }
    texture->handle = handle;
    texture->array = array ? array->object.handle : NULL;
    return texture;
}

warpc_status wc_new_texture(struct wc_api_context *context, const struct wc_api_array *array,
                            struct wc_texture_source source, const struct wc_sampler *sampler,
                            unsigned long long *handle)
{
    if (array)
        source = (struct wc_texture_source){array->storage, array->object.kind == WC_KIND_array,
                                            array->level, .format = array->storage->format};
    const warpc_status status = wc_texture_create(handle, source, sampler);
    if (status && !wc_last_cause() &&
        (status == WARPC_ERROR_LIMIT || status == WARPC_ERROR_INVALID))
        return wc_error_because(WARPC_ERROR_INVALID, WC_CAUSE_INVALID_VALUE, "%s",
                                warpc_last_error());
    WC_TRY(status);
    struct wc_api_texture *texture = record(context, WC_KIND_texture, *handle, array);
    texture->source = source;
    texture->sampler = *sampler;
    return WARPC_SUCCESS;
}

warpc_status wc_new_surface(struct wc_api_context *context, const struct wc_api_array *array,
                            unsigned long long *handle)
{
    WC_TRY(warpc_surface_create(handle, array->storage, array->level));
    record(context, WC_KIND_surface, *handle, array)->source.is_one_level = true;
    return WARPC_SUCCESS;
}

warpc_status wc_free_texture(struct wc_api_texture *texture)
{
    WC_TRY(wc_go_to(texture->object.context->home));
    if (!wc_self.device->backend->texture_unit)
        return destroy_after_wait(&texture->object);
    wc_object_destroy(texture);
    return WARPC_SUCCESS;
}
