/* Texture and surface objects. */
#include "dropin/cudart/textures/arrays.h"

static cudaError_t read_memory(const struct cudaResourceDesc *resource,
                               struct wc_texture_source *source)
{
    warpc_format *format = &source->format;
    if (resource->resType == cudaResourceTypeLinear) {
        RT_TRY(wc_rt_read_channels(&resource->res.linear.desc, format));
        source->memory = resource->res.linear.devPtr;
        format->size[0] = resource->res.linear.sizeInBytes / wc_texel_bytes(format);
    } else {
        RT_REQUIRE(resource->resType == cudaResourceTypePitch2D && resource->res.pitch2D.height);
        RT_TRY(wc_rt_read_channels(&resource->res.pitch2D.desc, format));
        source->memory = resource->res.pitch2D.devPtr;
        source->pitch_bytes = resource->res.pitch2D.pitchInBytes;
        format->shape = WARPC_2D;
        format->size[0] = resource->res.pitch2D.width;
        format->size[1] = resource->res.pitch2D.height;
    }
    RT_REQUIRE(wc_allocation_of((uintptr_t)source->memory, 1) ||
               wc_rt_is_drivers_memory(source->memory));
    return cudaSuccess;
}

static cudaError_t read_sampler(const struct cudaTextureDesc *how, warpc_channel type,
                                struct wc_sampler *sampler)
{
    const bool as_float = how->readMode == cudaReadModeNormalizedFloat;
    RT_REQUIRE_ELSE(!as_float || wc_is_small_integer(type), cudaErrorInvalidNormSetting);
    RT_REQUIRE_ELSE(how->filterMode != cudaFilterModeLinear || as_float || type <= WARPC_HALF,
                    cudaErrorInvalidFilterSetting);
    *sampler = (struct wc_sampler){{.filter = (warpc_filter)how->filterMode,
                                    .normalised = how->normalizedCoords != 0,
                                    .as_float = as_float,
                                    .srgb = how->sRGB != 0,
                                    .level_filter = (warpc_filter)how->mipmapFilterMode,
                                    .level_bias = how->mipmapLevelBias},
                                   how->minMipmapLevelClamp,
                                   how->maxMipmapLevelClamp,
                                   how->maxAnisotropy,
                                   how->disableTrilinearOptimization,
                                   how->seamlessCubemap};
    for (int axis = 0; axis < 3; axis++)
        sampler->plain.address[axis] = wc_swap_address_mode(how->addressMode[axis]);
    memcpy(sampler->plain.border.f, how->borderColor, sizeof how->borderColor);
    return cudaSuccess;
}

static cudaError_t new_texture(cudaTextureObject_t *texture,
                               const struct cudaResourceDesc *resource,
                               const struct cudaTextureDesc *how)
{
    struct wc_texture_source source = {0};
    struct wc_api_array *array = NULL;
    struct wc_sampler sampler;
    RT_REQUIRE(texture && resource && how);
    if (resource->resType <= cudaResourceTypeMipmappedArray) {
        array = wc_object_find(resource->res.array.array, resource->resType == cudaResourceTypeArray
                                                              ? WC_KIND_array
                                                              : WC_KIND_mipmap);
        RT_REQUIRE_ELSE(array, cudaErrorInvalidResourceHandle);
    } else {
        RT_TRY(read_memory(resource, &source));
    }
    RT_TRY(read_sampler(how, array ? array->storage->format.type : source.format.type, &sampler));
    return wc_rt_result(wc_new_texture(wc_rt_context, array, source, &sampler, texture));
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *how,
                                    const struct cudaResourceViewDesc *view)
{
    RT_ENTER;
    RT_REQUIRE_ELSE(!view, cudaErrorNotSupported);
    return new_texture(texture, resource, how);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const struct cudaResourceDesc *resource)
{
    RT_ENTER;
    RT_REQUIRE(surface && resource && resource->resType == cudaResourceTypeArray);
    RT_ARRAY(array, array, resource->res.array.array);
    return wc_rt_result(wc_new_surface(wc_rt_context, array, surface));
}

static cudaError_t destroy(unsigned long long handle, unsigned kind)
{
    RT_ENTER;
    struct wc_api_texture *texture = wc_find_texture(handle, kind);
    RT_REQUIRE(texture || !handle);
    return texture ? wc_rt_end_wait(wc_free_texture(texture)) : cudaSuccess;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture)
{
    return destroy(texture, WC_KIND_texture);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface)
{
    return destroy(surface, WC_KIND_surface);
}

static cudaError_t describe_resource(struct cudaResourceDesc *resource, unsigned long long handle,
                                     unsigned kind)
{
    RT_ENTER;
    const struct wc_api_texture *texture = wc_find_texture(handle, kind);
    RT_REQUIRE(texture && resource);
    const struct wc_texture_source *source = &texture->source;
    const size_t *size = source->format.size;
    memset(resource, 0, sizeof *resource);
    if (texture->array) {
        resource->resType =
            source->is_one_level ? cudaResourceTypeArray : cudaResourceTypeMipmappedArray;
        resource->res.array.array = texture->array;
    } else if (source->format.shape == WARPC_1D) {
        resource->resType = cudaResourceTypeLinear;
        resource->res.linear = (__typeof__(resource->res.linear)){
            (void *)source->memory, wc_rt_channels_of(&source->format),
            size[0] * wc_texel_bytes(&source->format)};
    } else {
        resource->resType = cudaResourceTypePitch2D;
        resource->res.pitch2D = (__typeof__(resource->res.pitch2D)){
            (void *)source->memory, wc_rt_channels_of(&source->format), size[0], size[1],
            source->pitch_bytes};
    }
    return cudaSuccess;
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t texture)
{
    return describe_resource(resource, texture, WC_KIND_texture);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface)
{
    return describe_resource(resource, surface, WC_KIND_surface);
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *how, cudaTextureObject_t handle)
{
    RT_ENTER;
    const struct wc_api_texture *texture = wc_find_texture(handle, WC_KIND_texture);
    RT_REQUIRE(texture && how);
    const struct wc_sampler *sampler = &texture->sampler;
    const warpc_sampler *plain = &sampler->plain;
    *how = (struct cudaTextureDesc){.filterMode = (enum cudaTextureFilterMode)plain->filter,
                                    .readMode = plain->as_float,
                                    .sRGB = plain->srgb,
                                    .normalizedCoords = plain->normalised,
                                    .maxAnisotropy = sampler->anisotropy,
                                    .mipmapFilterMode =
                                        (enum cudaTextureFilterMode)plain->level_filter,
                                    .mipmapLevelBias = plain->level_bias,
                                    .minMipmapLevelClamp = sampler->least_level,
                                    .maxMipmapLevelClamp = sampler->most_level,
                                    .disableTrilinearOptimization = sampler->blends_levels_fully,
                                    .seamlessCubemap = sampler->is_seamless};
    for (int axis = 0; axis < 3; axis++)
        how->addressMode[axis] = wc_swap_address_mode(plain->address[axis]);
    memcpy(how->borderColor, plain->border.f, sizeof how->borderColor);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *texels,
                                                 const struct cudaChannelFormatDesc *format,
                                                 int device)
{
    RT_TRY(wc_rt_check_device(device));
    RT_TRY(wc_rt_read_channels(format, &(warpc_format){0}));
    return RT_GIVE(texels, WC_MAX_LINEAR_TEXELS);
}
