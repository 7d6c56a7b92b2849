/* Texture and surface objects. */
#include "dropin/cuda/textures/arrays.h"

static CUresult read_memory(const CUDA_RESOURCE_DESC *resource, struct wc_texture_source *source)
{
    warpc_format *format = &source->format;
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR) {
        CU_TRY(
            wc_read_format(resource->res.linear.format, resource->res.linear.numChannels, format));
        source->memory = (void *)resource->res.linear.devPtr;
        format->size[0] = resource->res.linear.sizeInBytes / wc_texel_bytes(format);
    } else {
        CU_REQUIRE(resource->resType == CU_RESOURCE_TYPE_PITCH2D && resource->res.pitch2D.height);
        CU_TRY(wc_read_format(resource->res.pitch2D.format, resource->res.pitch2D.numChannels,
                              format));
        source->memory = (void *)resource->res.pitch2D.devPtr;
        source->pitch_bytes = resource->res.pitch2D.pitchInBytes;
        format->shape = WARPC_2D;
        format->size[0] = resource->res.pitch2D.width;
        format->size[1] = resource->res.pitch2D.height;
    }
    CU_REQUIRE(wc_allocation_of((uintptr_t)source->memory, 1));
    return CUDA_SUCCESS;
}

static struct wc_sampler read_sampler(const CUDA_TEXTURE_DESC *how, warpc_channel type)
{
    struct wc_sampler sampler = {
        {.filter = (warpc_filter)how->filterMode,
         .normalised = (how->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
         .as_float = !(how->flags & CU_TRSF_READ_AS_INTEGER) && wc_is_small_integer(type),
         .srgb = (how->flags & CU_TRSF_SRGB) != 0,
         .level_filter = (warpc_filter)how->mipmapFilterMode,
         .level_bias = how->mipmapLevelBias},
        how->minMipmapLevelClamp,
        how->maxMipmapLevelClamp,
        how->maxAnisotropy,
        how->flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION,
        how->flags & CU_TRSF_SEAMLESS_CUBEMAP};
    for (int axis = 0; axis < 3; axis++)
        sampler.plain.address[axis] = wc_swap_address_mode(how->addressMode[axis]);
    memcpy(sampler.plain.border.f, how->borderColor, sizeof how->borderColor);
    return sampler;
}

CUresult wc_cu_texture_object_create(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                                     const CUDA_TEXTURE_DESC *how,
                                     const CUDA_RESOURCE_VIEW_DESC *view)
{
    CU_CURRENT(context);
    CU_REQUIRE(texture && resource && how && !resource->flags);
    CU_REQUIRE_ELSE(!view, CUDA_ERROR_NOT_SUPPORTED);
    struct wc_texture_source source = {0};
    struct wc_api_array *array = NULL;
    if (resource->resType <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
        array = wc_object_find(resource->res.array.hArray,
                               resource->resType == CU_RESOURCE_TYPE_ARRAY ? WC_KIND_array
                                                                           : WC_KIND_mipmap);
        CU_REQUIRE_ELSE(array, CUDA_ERROR_INVALID_HANDLE);
    } else {
        CU_TRY(read_memory(resource, &source));
    }
    const struct wc_sampler sampler =
        read_sampler(how, array ? array->storage->format.type : source.format.type);
    return wc_result_of(wc_new_texture(context, array, source, &sampler, texture));
}

CUresult wc_cu_surface_object_create(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource)
{
    CU_CURRENT(context);
    CU_REQUIRE(surface && resource && resource->resType == CU_RESOURCE_TYPE_ARRAY);
    CU_FIND(array, array, resource->res.array.hArray);
    return wc_result_of(wc_new_surface(context, array, surface));
}

static CUresult destroy(unsigned long long handle, unsigned kind)
{
    struct wc_api_texture *texture = wc_find_texture(handle, kind);
    CU_REQUIRE(texture || !handle);
    return texture ? wc_result_of(wc_free_texture(texture)) : CUDA_SUCCESS;
}

CUresult wc_cu_texture_object_destroy(CUtexObject texture)
{
    return destroy(texture, WC_KIND_texture);
}

CUresult wc_cu_surface_object_destroy(CUsurfObject surface)
{
    return destroy(surface, WC_KIND_surface);
}

static CUresult describe_resource(CUDA_RESOURCE_DESC *resource,
                                  const struct wc_api_texture *texture)
{
    CU_REQUIRE(texture && resource);
    const struct wc_texture_source *source = &texture->source;
    const warpc_format *format = &source->format;
    memset(resource, 0, sizeof *resource);
    if (texture->array) {
        resource->resType =
            source->is_one_level ? CU_RESOURCE_TYPE_ARRAY : CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        resource->res.array.hArray = texture->array;
    } else if (format->shape == WARPC_1D) {
        resource->resType = CU_RESOURCE_TYPE_LINEAR;
        resource->res.linear = (__typeof__(resource->res.linear)){
            (CUdeviceptr)source->memory, wc_format_number(format->type), format->channels,
            format->size[0] * wc_texel_bytes(format)};
    } else {
        resource->resType = CU_RESOURCE_TYPE_PITCH2D;
        resource->res.pitch2D = (__typeof__(resource->res.pitch2D)){(CUdeviceptr)source->memory,
                                                                    wc_format_number(format->type),
                                                                    format->channels,
                                                                    format->size[0],
                                                                    format->size[1],
                                                                    source->pitch_bytes};
    }
    return CUDA_SUCCESS;
}

CUresult wc_cu_texture_object_get_resource_desc(CUDA_RESOURCE_DESC *resource, CUtexObject texture)
{
    return describe_resource(resource, wc_find_texture(texture, WC_KIND_texture));
}

CUresult wc_cu_surface_object_get_resource_desc(CUDA_RESOURCE_DESC *resource, CUsurfObject surface)
{
    return describe_resource(resource, wc_find_texture(surface, WC_KIND_surface));
}

CUresult wc_cu_texture_object_get_texture_desc(CUDA_TEXTURE_DESC *how, CUtexObject handle)
{
    const struct wc_api_texture *texture = wc_find_texture(handle, WC_KIND_texture);
    CU_REQUIRE(texture && how);
    const struct wc_sampler *sampler = &texture->sampler;
    const warpc_sampler *plain = &sampler->plain;
    const bool is_integer = texture->source.format.type > WARPC_HALF && !plain->as_float;
    *how = (CUDA_TEXTURE_DESC){
        .filterMode = (CUfilter_mode)plain->filter,
        .flags = (is_integer ? CU_TRSF_READ_AS_INTEGER : 0) |
                 (plain->normalised ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
                 (plain->srgb ? CU_TRSF_SRGB : 0) |
                 (sampler->blends_levels_fully ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
                 (sampler->is_seamless ? CU_TRSF_SEAMLESS_CUBEMAP : 0),
        .maxAnisotropy = sampler->anisotropy,
        .mipmapFilterMode = (CUfilter_mode)plain->level_filter,
        .mipmapLevelBias = plain->level_bias,
        .minMipmapLevelClamp = sampler->least_level,
        .maxMipmapLevelClamp = sampler->most_level};
    for (int axis = 0; axis < 3; axis++)
        how->addressMode[axis] = wc_swap_address_mode(plain->address[axis]);
    memcpy(how->borderColor, plain->border.f, sizeof how->borderColor);
    return CUDA_SUCCESS;
}

CUresult wc_cu_device_get_texture_1d_linear_max_width(size_t *texels, CUarray_format number,
                                                      unsigned channels, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_TRY(wc_read_format(number, channels, &(warpc_format){0}));
    return CU_GIVE(texels, WC_MAX_LINEAR_TEXELS);
}
