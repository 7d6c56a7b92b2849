/* The API for textures and surfaces: checks them, and makes the descriptors of a device that
 * samples in software. */
#include "runtime/core/textures.h"

#include "abi/texture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static warpc_status check_memory(struct wc_context *context, struct wc_texture_source *source)
{
    warpc_format *format = &source->format;
    /* A line may be empty, and all its fetches then give 0. */
    const size_t width = format->size[0];
    format->size[0] += format->shape == WARPC_1D && !width;
    WC_TRY(wc_complete_format(format));
    format->size[0] = width;
    if (format->shape > WARPC_2D || format->levels > 1)
        return wc_error(WARPC_ERROR_INVALID,
                        "a texture on memory has one or two dimensions, and one level");
    const bool is_flat = format->shape == WARPC_1D;
    if (format->size[0] > (is_flat ? WC_MAX_LINEAR_TEXELS : WC_MAX_TEXTURE_WIDTH) ||
        format->size[1] > WC_MAX_TEXTURE_HEIGHT || (!is_flat && source->pitch_bytes > INT32_MAX))
        return wc_error(WARPC_ERROR_LIMIT, "a texture cannot have %zu by %zu texels",
                        format->size[0], format->size[1]);
    if (!source->memory || (uintptr_t)source->memory % WC_TEXTURE_ALIGNMENT)
        return wc_error(WARPC_ERROR_INVALID, "a texture's memory, %p, must be aligned to %d bytes",
                        source->memory, WC_TEXTURE_ALIGNMENT);
    if (!context->backend->is_host && context->backend->is_ordinary(context, source->memory))
        return wc_error(WARPC_ERROR_INVALID, "a texture cannot read ordinary host memory");
    if (is_flat)
        source->pitch_bytes = 0;
    else if (source->pitch_bytes % WC_TEXTURE_PITCH_ALIGNMENT ||
             source->pitch_bytes < format->size[0] * wc_texel_bytes(format))
        return wc_error(WARPC_ERROR_INVALID,
                        "a texture's pitch, %zu, must hold a row and be a multiple of %d",
                        source->pitch_bytes, WC_TEXTURE_PITCH_ALIGNMENT);
    return WARPC_SUCCESS;
}

static warpc_status check_sampler(const warpc_sampler *sampler, warpc_channel type)
{
    if ((unsigned)(sampler->filter | sampler->level_filter) > WARPC_LINEAR ||
        (unsigned)(sampler->address[0] | sampler->address[1] | sampler->address[2]) > WARPC_BORDER)
        return wc_error(WARPC_ERROR_INVALID, "the sampler's filter or address is not a known one");
    if (sampler->as_float && !wc_is_small_integer(type))
        return wc_error(WARPC_ERROR_INVALID, "only integers of 8 or 16 bits can be read as floats");
    if ((sampler->filter || sampler->level_filter) && type > WARPC_HALF && !sampler->as_float)
        return wc_error(WARPC_ERROR_INVALID,
                        "a linear filter needs texels that are read as floats");
    return WARPC_SUCCESS;
}

/* Descriptors */

static void describe_channels(struct wc_texture *texture, const warpc_format *format,
                              const warpc_sampler *sampler)
{
    const warpc_channel type = format->type;
    const bool is_signed = type == WARPC_INT8 || type == WARPC_INT16;
    const bool is_srgb = sampler->srgb && sampler->as_float && type == WARPC_UINT8;
    texture->channels = format->channels;
    texture->channel_bytes = (uint32_t)wc_channel_bytes(type);
    texture->texel_bytes = (uint32_t)wc_texel_bytes(format);
    texture->conversion = type == WARPC_FLOAT  ? WC_CONVERT_FLOAT
                          : type == WARPC_HALF ? WC_CONVERT_HALF
                          : is_srgb            ? WC_CONVERT_SRGB
                                               : WC_CONVERT_INTEGER;
    const unsigned spare = 32 - (8 * texture->channel_bytes);
    texture->sign_shift = is_signed ? spare : 0;
    if (sampler->as_float)
        texture->largest = is_srgb ? UINT16_MAX : (int32_t)(UINT32_MAX >> (spare + is_signed));
}

static uint16_t half_towards_zero(float value)
{
    __extension__ const _Float16 nearest = (_Float16)value;
    uint16_t bits;
    memcpy(&bits, &nearest, sizeof bits);
    return bits - (fabsf((float)nearest) > fabsf(value));
}

/* NVIDIA's texture unit cuts the border down to the texels' precision. */
static uint32_t store_border(const struct wc_texture *texture, const warpc_texel *border, int i)
{
    const uint32_t ones = UINT32_MAX >> (32 - (8 * texture->channel_bytes));
    if (texture->conversion == WC_CONVERT_HALF)
        return half_towards_zero(border->f[i]);
    if (!texture->largest)
        return border->u[i] & ones;
    double value = fmin(fmax(border->f[i], texture->sign_shift ? -1 : 0), 1);
    if (texture->conversion == WC_CONVERT_SRGB && i < 3)
        value = value <= 0.0031308 ? 12.92 * value : (1.055 * pow(value, 1 / 2.4)) - 0.055 + 1e-9;
    return (uint32_t)(int32_t)floor(value * (ones >> (texture->sign_shift != 0))) & ones;
}

static void fill_srgb_table(uint16_t *table)
{
    for (int i = 0; i <= UINT8_MAX; i++) {
        const double value = i / 255.0;
        const double linear = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
        table[i] = (uint16_t)lrint(linear * UINT16_MAX);
    }
}

static int32_t in_256ths(float level, float least, float most)
{
    return (int32_t)(256 * fminf(fmaxf(level, least), most));
}

static void describe_sampler(struct wc_texture *texture, const struct wc_sampler *sampler,
                             bool is_mipmap)
{
    const warpc_sampler *plain = &sampler->plain;
    const float last_level = (float)texture->level_count - 1;
    texture->is_linear = plain->filter;
    texture->is_normalised = plain->normalised || is_mipmap;
    for (int axis = 0; axis < 3; axis++) {
        const warpc_address mode = plain->address[axis];
        const bool is_repeating = mode == WARPC_WRAP || mode == WARPC_MIRROR;
        const int32_t size = texture->levels->size[axis];
        texture->address[axis] = is_repeating && !texture->is_normalised ? WARPC_CLAMP : mode;
        texture->fraction_bits[axis] = 21 + (size > 1 << 13) + (size > 1 << 16);
    }
    for (int i = 0; i < 4; i++)
        texture->border[i] = store_border(texture, &plain->border, i);
    texture->blends_levels = plain->level_filter && texture->level_count > 1;
    texture->is_anisotropic = sampler->anisotropy > 1;
    texture->level_bias = in_256ths(plain->level_bias, -32, 32);
    texture->least_level = in_256ths(sampler->least_level, 0, last_level);
    texture->most_level = in_256ths(sampler->most_level, 0, last_level);
}

static struct wc_texture_level describe_level(const char *texels, size_t pitch_bytes,
                                              const size_t *size)
{
    return (struct wc_texture_level){texels,
                                     pitch_bytes * size[1],
                                     (uint32_t)pitch_bytes,
                                     {(int32_t)size[0], (int32_t)size[1], (int32_t)size[2]}};
}

/* A stream of its own keeps the copy from waiting for the program's work. */
static warpc_status upload(void *to, const void *from, size_t bytes)
{
    warpc_stream stream;
    WC_TRY(warpc_stream_create(&stream));
    warpc_status status = warpc_copy_async(to, from, bytes, stream);
    status = status ? status : warpc_stream_sync(stream);
    warpc_stream_destroy(stream);
    return status;
}

static warpc_status place_on_device(const struct wc_context *context, const void *descriptor,
                                    size_t bytes, unsigned long long *handle)
{
    const bool is_host = context->backend->is_host;
    void *placed = is_host ? warpc_alloc_pinned(bytes) : warpc_alloc(bytes);
    warpc_status status = placed ? WARPC_SUCCESS : WARPC_ERROR_OUT_OF_MEMORY;
    if (placed && is_host)
        memcpy(placed, descriptor, bytes);
    else if (placed)
        status = upload(placed, descriptor, bytes);
    if (status)
        warpc_free(placed);
    else
        *handle = (uintptr_t)placed;
    return status;
}

static warpc_status make_descriptor(const struct wc_context *context,
                                    const struct wc_texture_source *source,
                                    const struct wc_sampler *sampler, unsigned long long *handle)
{
    const warpc_array *array = source->array;
    const unsigned count = array && !source->is_one_level ? array->format.levels : 1;
    const size_t bytes = sizeof(struct wc_texture) + (count * sizeof(struct wc_texture_level)) +
                         (sampler->plain.srgb ? (UINT8_MAX + 1) * sizeof(uint16_t) : 0);
    if (sampler->is_seamless && wc_is_cube(source->format.shape))
        return wc_error_because(WARPC_ERROR_LIMIT, WC_CAUSE_NOT_SUPPORTED,
                                "%s cannot filter across the seams of a cube", context->device->id);
    struct wc_texture *texture = calloc(1, bytes);
    if (!texture)
        return wc_out_of_host_memory();
    texture->level_count = count;
    if (!array)
        *texture->levels = describe_level(source->memory, source->pitch_bytes, source->format.size);
    for (unsigned i = 0; array && i < count; i++) {
        const struct wc_array_level *level = &array->levels[source->level + i];
        texture->levels[i] =
            describe_level(level->start.base, level->start.pitch_bytes, level->size);
    }
    describe_channels(texture, &source->format, &sampler->plain);
    describe_sampler(texture, sampler, array && array->is_mipmap && !source->is_one_level);
    if (sampler->plain.srgb)
        fill_srgb_table((uint16_t *)&texture->levels[count]);
    const warpc_status status = place_on_device(context, texture, bytes, handle);
    free(texture);
    return status;
}

/* The API */

warpc_status wc_texture_create(warpc_texture *texture, struct wc_texture_source source,
                               const struct wc_sampler *sampler)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    if (source.array) {
        WC_TRY(wc_check_array(context, source.array, source.level));
        source.format = source.array->format;
    } else {
        WC_TRY(check_memory(context, &source));
    }
    WC_TRY(check_sampler(&sampler->plain, source.format.type));
    const struct wc_texture_unit *unit = context->backend->texture_unit;
    return unit ? unit->texture_create(context, &source, sampler, texture)
                : make_descriptor(context, &source, sampler, texture);
}

/* The vendors' APIs ignore the settings that these refuse. */
static warpc_status create(warpc_texture *texture, struct wc_texture_source source,
                           warpc_sampler plain)
{
    WC_REQUIRE(texture);
    *texture = 0;
    for (int axis = 0; axis < 3; axis++)
        if (!plain.normalised &&
            (plain.address[axis] == WARPC_WRAP || plain.address[axis] == WARPC_MIRROR))
            return wc_error(WARPC_ERROR_INVALID, "wrapping and mirroring need .normalised");
    if (!plain.normalised && source.array && source.array->is_mipmap)
        return wc_error(WARPC_ERROR_INVALID, "a texture with several levels needs .normalised");
    const warpc_channel type = source.array ? source.array->format.type : source.format.type;
    if (plain.srgb && (type != WARPC_UINT8 || !plain.as_float))
        return wc_error(WARPC_ERROR_INVALID, ".srgb needs WARPC_UINT8 and .as_float");
    const float most_level = source.array ? (float)source.array->format.levels - 1 : 0;
    return wc_texture_create(
        texture, source,
        &(struct wc_sampler){plain, .most_level = most_level, .blends_levels_fully = true});
}

warpc_status warpc_texture_create(warpc_texture *texture, const warpc_array *array,
                                  warpc_sampler sampler)
{
    WC_REQUIRE(array);
    return create(texture, (struct wc_texture_source){.array = array}, sampler);
}

warpc_status warpc_texture_create_on_memory(warpc_texture *texture, const void *memory,
                                            size_t pitch_bytes, warpc_format format,
                                            warpc_sampler sampler)
{
    return create(
        texture,
        (struct wc_texture_source){.memory = memory, .pitch_bytes = pitch_bytes, .format = format},
        sampler);
}

warpc_status warpc_surface_create(warpc_surface *surface, warpc_array *array, unsigned level)
{
    struct wc_context *context;
    WC_REQUIRE(surface);
    *surface = 0;
    WC_TRY(wc_enter(&context));
    WC_TRY(wc_check_array(context, array, level));
    const struct wc_texture_unit *unit = context->backend->texture_unit;
    if (unit)
        return unit->surface_create(context, array->levels[level].start.opaque, surface);
    const struct wc_texture_source source = {array, true, level, .format = array->format};
    return make_descriptor(context, &source, &(struct wc_sampler){0}, surface);
}

static void destroy(unsigned long long handle, bool is_surface, bool waits)
{
    struct wc_context *context;
    if (!handle || wc_enter(&context))
        return;
    const struct wc_texture_unit *unit = context->backend->texture_unit;
    if (unit && waits)
        context->backend->sync(context);
    if (unit)
        unit->destroy(handle, is_surface);
    else
        warpc_free((void *)(uintptr_t)handle);
}

void wc_texture_destroy(unsigned long long handle, bool is_surface)
{
    destroy(handle, is_surface, false);
}

void warpc_texture_destroy(warpc_texture texture)
{
    destroy(texture, false, true);
}

void warpc_surface_destroy(warpc_surface surface)
{
    destroy(surface, true, true);
}
