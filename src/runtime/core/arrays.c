/* The API for arrays: their formats, their storage, and copies of boxes to and from them. */
#include "runtime/core/streams.h"
#include "runtime/core/textures.h"
#include "runtime/core/units.h"

#include <stdlib.h>

enum { FACES = 6 };

/* clang-format off */
static const struct {
    const char *name;
    size_t most[3];
} shapes[] = {
    [WARPC_1D]          = {"WARPC_1D",          {WC_MAX_TEXTURE_WIDTH, 1, 1}},
    [WARPC_2D]          = {"WARPC_2D",          {WC_MAX_TEXTURE_WIDTH, WC_MAX_TEXTURE_HEIGHT, 1}},
    [WARPC_3D]          = {"WARPC_3D",          {WC_MAX_TEXTURE_3D_SIZE, WC_MAX_TEXTURE_3D_SIZE, WC_MAX_TEXTURE_3D_SIZE}},
    [WARPC_CUBE]        = {"WARPC_CUBE",        {WC_MAX_LAYERED_SIZE, WC_MAX_LAYERED_SIZE, FACES}},
    [WARPC_1D_LAYERS]   = {"WARPC_1D_LAYERS",   {WC_MAX_LAYERED_SIZE, 1, WC_MAX_TEXTURE_LAYERS}},
    [WARPC_2D_LAYERS]   = {"WARPC_2D_LAYERS",   {WC_MAX_LAYERED_SIZE, WC_MAX_LAYERED_SIZE, WC_MAX_TEXTURE_LAYERS}},
    [WARPC_CUBE_LAYERS] = {"WARPC_CUBE_LAYERS", {WC_MAX_LAYERED_SIZE, WC_MAX_LAYERED_SIZE, WC_MAX_TEXTURE_LAYERS}},
};
/* clang-format on */

static size_t or_else(size_t given, size_t otherwise)
{
    return given ? given : otherwise;
}

static size_t round_up(size_t bytes, size_t alignment)
{
    return (bytes + alignment - 1) & -alignment;
}

unsigned wc_most_levels(const warpc_format *format)
{
    const size_t depth = format->shape == WARPC_3D ? format->size[2] : 1;
    return 64 - (unsigned)__builtin_clzll(format->size[0] | format->size[1] | depth | 1);
}

warpc_status wc_complete_format(warpc_format *format)
{
    size_t *size = format->size;
    if ((unsigned)format->shape >= WC_COUNT(shapes) || (unsigned)format->type > WARPC_INT32)
        return wc_error(WARPC_ERROR_INVALID, "the format's shape or type is not a known one");
    format->channels = (unsigned)or_else(format->channels, 1);
    format->levels = (unsigned)or_else(format->levels, 1);
    size[1] = or_else(size[1], wc_is_cube(format->shape) ? size[0] : 1);
    size[2] = or_else(size[2], wc_is_cube(format->shape) ? FACES : 1);
    if (4 % format->channels)
        return wc_error(WARPC_ERROR_INVALID, "a texel has 1, 2 or 4 channels, not %u",
                        format->channels);
    const size_t *most = shapes[format->shape].most;
    if (!size[0] || (most[1] == 1 && size[1] > 1) || (most[2] == 1 && size[2] > 1) ||
        (wc_is_cube(format->shape) && (size[0] != size[1] || size[2] % FACES)))
        return wc_error(WARPC_ERROR_INVALID, "%s cannot have %zu by %zu by %zu texels",
                        shapes[format->shape].name, size[0], size[1], size[2]);
    if (format->levels > wc_most_levels(format))
        return wc_error(WARPC_ERROR_INVALID, "an array of this size has at most %u levels, not %u",
                        wc_most_levels(format), format->levels);
    return WARPC_SUCCESS;
}

static warpc_status check_limits(const warpc_format *format, bool is_mipmap)
{
    for (int axis = 0; axis < 3; axis++) {
        size_t most = shapes[format->shape].most[axis];
        most = is_mipmap && most > WC_MAX_LAYERED_SIZE ? WC_MAX_LAYERED_SIZE : most;
        if (format->size[axis] > most)
            return wc_error(WARPC_ERROR_LIMIT, "%s allows a size[%d] of %zu, not %zu",
                            shapes[format->shape].name, axis, most, format->size[axis]);
    }
    return WARPC_SUCCESS;
}

/* A surface's widest value may start anywhere within a row. The limits rule out overflow. */
static warpc_status allocate_levels(warpc_array *array)
{
    size_t offsets[8 * sizeof(size_t)], bytes = 0;
    for (unsigned i = 0; i < array->format.levels; i++) {
        struct wc_array_level *level = &array->levels[i];
        level->start.pitch_bytes = round_up(level->size[0] * wc_texel_bytes(&array->format), 16);
        level->start.rows = level->size[1];
        offsets[i] = round_up(bytes, WC_TEXTURE_ALIGNMENT);
        bytes = offsets[i] + (level->start.pitch_bytes * level->size[1] * level->size[2]);
    }
    array->storage = warpc_alloc(bytes);
    if (!array->storage)
        return WARPC_ERROR_OUT_OF_MEMORY;
    for (unsigned i = 0; i < array->format.levels; i++)
        array->levels[i].start.base = (char *)array->storage + offsets[i];
    return WARPC_SUCCESS;
}

warpc_status wc_array_create(warpc_array **created, warpc_format format, bool is_mipmap,
                             bool allows_gather)
{
    struct wc_context *context;
    WC_TRY(wc_complete_format(&format));
    WC_TRY(check_limits(&format, is_mipmap));
    WC_TRY(wc_enter(&context));
    warpc_array *array = calloc(1, sizeof *array + (format.levels * sizeof *array->levels));
    if (!array)
        return wc_out_of_host_memory();
    *array = (warpc_array){format, context->device, is_mipmap, .allows_gather = allows_gather};
    for (unsigned i = 0; i < format.levels; i++)
        for (int axis = 0; axis < 3; axis++) {
            const bool shrinks = axis < 2 || format.shape == WARPC_3D;
            array->levels[i].size[axis] = or_else(format.size[axis] >> (shrinks ? i : 0), 1);
        }
    const struct wc_texture_unit *unit = context->backend->texture_unit;
    const warpc_status status = unit ? unit->array_create(context, array) : allocate_levels(array);
    if (status)
        free(array);
    else
        *created = array;
    return status;
}

warpc_status warpc_array_create(warpc_array **array, warpc_format format)
{
    WC_REQUIRE(array);
    *array = NULL;
    const bool allows_gather = format.shape == WARPC_2D && format.size[0] <= WC_MAX_LAYERED_SIZE &&
                               format.size[1] <= WC_MAX_LAYERED_SIZE;
    return wc_array_create(array, format, format.levels > 1, allows_gather);
}

void warpc_array_destroy(warpc_array *array)
{
    if (!array)
        return;
    const struct wc_texture_unit *unit = array->device->backend->texture_unit;
    struct wc_context *context;
    if (!unit) {
        warpc_free(array->storage);
    } else if (!wc_enter(&context)) {
        context->backend->sync(context);
        unit->array_destroy(array);
    }
    free(array);
}

warpc_status wc_check_array(const struct wc_context *context, const warpc_array *array,
                            unsigned level)
{
    if (!array)
        return wc_error(WARPC_ERROR_INVALID, "the array is NULL");
    if (array->device != context->device)
        return wc_error(WARPC_ERROR_INVALID, "the array is on %s, and the current device is %s",
                        array->device->id, context->device->id);
    if (level >= array->format.levels)
        return wc_error(WARPC_ERROR_INVALID, "an array of %u levels has no level %u",
                        array->format.levels, level);
    return WARPC_SUCCESS;
}

/* Copies */

/* Describes it as a copy to the array. */
static warpc_status describe_copy(const warpc_array *array, char *memory, warpc_region region,
                                  struct wc_box_copy *copy)
{
    const struct wc_array_level *level = &array->levels[region.level];
    const size_t texel_bytes = wc_texel_bytes(&array->format);
    if (!memory)
        return wc_error(WARPC_ERROR_INVALID, "the memory of a copy with an array is NULL");
    for (int axis = 0; axis < 3; axis++) {
        const size_t start = region.start[axis], end = level->size[axis];
        if (start >= end || region.size[axis] > end - start)
            return wc_error(WARPC_ERROR_INVALID, "the region passes the array's size[%d] of %zu",
                            axis, end);
        region.size[axis] = or_else(region.size[axis], end - start);
    }
    *copy = (struct wc_box_copy){level->start, .row_bytes = region.size[0] * texel_bytes,
                                 .rows = region.size[1], .slices = region.size[2]};
    copy->to.x_bytes = region.start[0] * texel_bytes;
    copy->to.y = region.start[1];
    copy->to.z = region.start[2];
    copy->from =
        (struct wc_box_end){memory, .pitch_bytes = or_else(region.pitch_bytes, copy->row_bytes),
                            .rows = or_else(region.slice_rows, copy->rows)};
    if (copy->from.pitch_bytes < copy->row_bytes || copy->from.rows < copy->rows)
        return wc_error(WARPC_ERROR_INVALID, "the memory's rows or slices would overlap");
    return WARPC_SUCCESS;
}

static char *corner_of(const struct wc_box_end *end, size_t slice)
{
    return end->base + ((((end->z + slice) * end->rows) + end->y) * end->pitch_bytes) +
           end->x_bytes;
}

static warpc_status copy_slices(const struct wc_box_copy *copy)
{
    for (size_t z = 0; z < copy->slices; z++)
        WC_TRY(warpc_copy_2d_async(corner_of(&copy->to, z), copy->to.pitch_bytes,
                                   corner_of(&copy->from, z), copy->from.pitch_bytes,
                                   copy->row_bytes, copy->rows, copy->stream));
    return WARPC_SUCCESS;
}

static warpc_status copy_opaque(struct wc_context *context, struct wc_box_copy *copy)
{
    struct wc_box_end *memory = copy->to.opaque ? &copy->from : &copy->to;
    const size_t last_row = ((copy->slices - 1) * memory->rows) + copy->rows - 1;
    void *address = memory->base;
    enum wc_place place;
    WC_TRY(wc_share(context, &copy->stream, WC_USE_TO_QUEUE));
    WC_TRY(wc_units_refresh());
    WC_TRY(wc_units_translate(context, &address, (last_row * memory->pitch_bytes) + copy->row_bytes,
                              copy->to.opaque ? WC_ACCESS_READ : WC_ACCESS_WRITE, &place));
    memory->base = address;
    return context->backend->texture_unit->copy(context, copy);
}

static warpc_status start_copy(const warpc_array *array, const void *memory, warpc_region region,
                               warpc_stream stream, bool is_to_array)
{
    struct wc_context *context;
    struct wc_box_copy copy;
    WC_TRY(wc_enter(&context));
    WC_TRY(wc_check_array(context, array, region.level));
    WC_TRY(describe_copy(array, (char *)memory, region, &copy));
    copy.stream = stream;
    if (!is_to_array) {
        const struct wc_box_end in_array = copy.to;
        copy.to = copy.from;
        copy.from = in_array;
    }
    return context->backend->texture_unit ? copy_opaque(context, &copy) : copy_slices(&copy);
}

warpc_status warpc_copy_to_array_async(warpc_array *to, const void *from, warpc_region region,
                                       warpc_stream stream)
{
    return start_copy(to, from, region, stream, true);
}

warpc_status warpc_copy_from_array_async(void *to, const warpc_array *from, warpc_region region,
                                         warpc_stream stream)
{
    return start_copy(from, to, region, stream, false);
}

warpc_status warpc_copy_to_array(warpc_array *to, const void *from, warpc_region region)
{
    WC_TRY(warpc_copy_to_array_async(to, from, region, NULL));
    return warpc_stream_sync(NULL);
}

warpc_status warpc_copy_from_array(void *to, const warpc_array *from, warpc_region region)
{
    WC_TRY(warpc_copy_from_array_async(to, from, region, NULL));
    return warpc_stream_sync(NULL);
}
