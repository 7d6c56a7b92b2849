/* Texture and surface references. To bind one is to make an object, and to write its handle to the
 * variable on the device. These functions are made of others of the API. */
#include "dropin/cudart/textures/arrays.h"

#include <pthread.h>
#include <search.h>

struct reference_binding {
    const void *variable; /* the host's */
    unsigned long long context_id, handle;
    struct cudaResourceDesc resource;
    struct cudaTextureDesc how;
    size_t offset_bytes;
    bool is_bound;
};

static void *bindings; /* a tree */
static pthread_mutex_t bindings_lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_variables(const void *left, const void *right)
{
    const struct reference_binding *a = left, *b = right;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

static cudaError_t find_context_id(unsigned long long *id)
{
    RT_ENTER;
    *id = wc_rt_context->id;
    return cudaSuccess;
}

/* Gives it with the lock held. A reset of the device ends all bindings. */
static cudaError_t hold_binding(const void *variable, cudaError_t if_unknown,
                                struct reference_binding **binding)
{
    struct reference_binding fresh = {.variable = variable};
    size_t bytes;
    RT_TRY(find_context_id(&fresh.context_id));
    RT_REQUIRE_ELSE(!cudaGetSymbolSize(&bytes, variable) && bytes == sizeof fresh.handle,
                    if_unknown);
    pthread_mutex_lock(&bindings_lock);
    void **found = tfind(&fresh, &bindings, compare_variables);
    *binding = found ? *found : wc_duplicate(&fresh, sizeof fresh);
    if (!found)
        tsearch(*binding, &bindings, compare_variables);
    if ((*binding)->context_id != fresh.context_id)
        **binding = fresh;
    return cudaSuccess;
}

/* Kernels that are already queued, on any stream, must keep the old handle. */
static cudaError_t replace_handle(struct reference_binding *binding, unsigned long long *handle)
{
    const unsigned long long old = binding->handle;
    if (old)
        RT_TRY(cudaDeviceSynchronize());
    RT_TRY(cudaMemcpyToSymbol(binding->variable, handle, sizeof *handle, 0, cudaMemcpyDefault));
    binding->handle = *handle;
    *handle = old;
    return cudaSuccess;
}

/* `how` is NULL for a surface. Programs often bind again what is bound, before each launch. */
static cudaError_t rebind(struct reference_binding *binding,
                          const struct cudaResourceDesc *resource,
                          const struct cudaTextureDesc *how)
{
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison): a false difference only costs time
    if (binding->handle && memcmp(&binding->resource, resource, sizeof *resource) == 0 &&
        (!how || memcmp(&binding->how, how, sizeof *how) == 0))
        return cudaSuccess;
    // NOLINTEND(bugprone-suspicious-memory-comparison)
    unsigned long long handle;
    RT_TRY(how ? cudaCreateTextureObject(&handle, resource, how, NULL)
               : cudaCreateSurfaceObject(&handle, resource));
    const cudaError_t error = replace_handle(binding, &handle);
    (how ? cudaDestroyTextureObject : cudaDestroySurfaceObject)(handle);
    RT_TRY(error);
    memcpy(&binding->resource, resource, sizeof *resource);
    binding->how = how ? *how : binding->how;
    return cudaSuccess;
}

static cudaError_t bind(const void *variable, const struct cudaResourceDesc *resource,
                        const struct cudaTextureDesc *how, size_t offset_bytes)
{
    struct reference_binding *binding;
    RT_TRY(
        hold_binding(variable, how ? cudaErrorInvalidTexture : cudaErrorInvalidSurface, &binding));
    const cudaError_t error = rebind(binding, resource, how);
    binding->is_bound = !error;
    binding->offset_bytes = offset_bytes;
    pthread_mutex_unlock(&bindings_lock);
    return error;
}

static cudaError_t bind_texture(const struct textureReference *texture,
                                const struct cudaResourceDesc *resource, size_t offset_bytes)
{
    RT_REQUIRE_ELSE(texture, cudaErrorInvalidTexture);
    const enum cudaTextureAddressMode *address = texture->addressMode;
    /* A reference that reads floats from shorts also serves for halves. */
    struct cudaChannelFormatDesc format = resource->res.linear.desc;
    if (resource->resType == cudaResourceTypeArray)
        RT_TRY(cudaGetChannelDesc(&format, resource->res.array.array));
    const struct cudaTextureDesc how = {
        {address[0], address[1], address[2]},
        resource->resType == cudaResourceTypeLinear ? cudaFilterModePoint : texture->filterMode,
        format.f == cudaChannelFormatKindFloat ? cudaReadModeElementType : texture->readMode_,
        texture->sRGB,
        .normalizedCoords = texture->normalized,
        .maxAnisotropy = texture->maxAnisotropy,
        .mipmapFilterMode = texture->mipmapFilterMode,
        .mipmapLevelBias = texture->mipmapLevelBias,
        .minMipmapLevelClamp = texture->minMipmapLevelClamp,
        .maxMipmapLevelClamp = texture->maxMipmapLevelClamp,
        .disableTrilinearOptimization = texture->disableTrilinearOptimization};
    return bind(texture, resource, &how, offset_bytes);
}

/* A texture starts at the aligned address before the memory, and the program adds the offset. */
static cudaError_t find_offset(const void *memory, size_t *wanted, size_t *offset_bytes)
{
    int alignment;
    RT_TRY(cudaDeviceGetAttribute(&alignment, cudaDevAttrTextureAlignment, 0));
    *offset_bytes = (uintptr_t)memory % (unsigned)alignment;
    RT_REQUIRE(wanted || !*offset_bytes);
    RT_OFFER(wanted, *offset_bytes);
    return cudaSuccess;
}

/* The size may be left out, and then reaches the end of the allocation. */
static cudaError_t limit_to_allocation(const void *memory, size_t *bytes)
{
    RT_ENTER;
    const struct wc_allocation *allocation = wc_allocation_of((uintptr_t)memory, 1);
    if (allocation && !wc_allocation_of((uintptr_t)memory, *bytes))
        *bytes = allocation->start + allocation->size_bytes - (uintptr_t)memory;
    return cudaSuccess;
}

cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *texture,
                            const void *memory, const struct cudaChannelFormatDesc *format,
                            size_t bytes)
{
    struct cudaResourceDesc resource = {.resType = cudaResourceTypeLinear};
    size_t offset_bytes;
    RT_REQUIRE(format);
    RT_TRY(find_offset(memory, offset, &offset_bytes));
    RT_TRY(limit_to_allocation(memory, &bytes));
    resource.res.linear.devPtr = (char *)memory - offset_bytes;
    resource.res.linear.desc = *format;
    resource.res.linear.sizeInBytes = bytes + offset_bytes;
    return bind_texture(texture, &resource, offset_bytes);
}

cudaError_t cudaBindTexture2D(size_t *offset, const struct textureReference *texture,
                              const void *memory, const struct cudaChannelFormatDesc *format,
                              size_t width, size_t height, size_t pitch)
{
    struct cudaResourceDesc resource = {.resType = cudaResourceTypePitch2D};
    warpc_format texel;
    size_t offset_bytes;
    RT_TRY(wc_rt_read_channels(format, &texel));
    RT_TRY(find_offset(memory, offset, &offset_bytes));
    resource.res.pitch2D.devPtr = (char *)memory - offset_bytes;
    resource.res.pitch2D.desc = *format;
    resource.res.pitch2D.width = width + (offset_bytes / wc_texel_bytes(&texel));
    resource.res.pitch2D.height = height;
    resource.res.pitch2D.pitchInBytes = pitch;
    return bind_texture(texture, &resource, offset_bytes);
}

static struct cudaResourceDesc resource_of(enum cudaResourceType type, const void *array)
{
    struct cudaResourceDesc resource;
    memset(&resource, 0, sizeof resource);
    resource.resType = type;
    resource.res.array.array = (cudaArray_t)array;
    return resource;
}

/* An array has its own format. */

cudaError_t cudaBindTextureToArray(const struct textureReference *texture, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format)
{
    const struct cudaResourceDesc resource = resource_of(cudaResourceTypeArray, array);
    (void)format;
    return bind_texture(texture, &resource, 0);
}

cudaError_t cudaBindTextureToMipmappedArray(const struct textureReference *texture,
                                            cudaMipmappedArray_const_t mipmap,
                                            const struct cudaChannelFormatDesc *format)
{
    const struct cudaResourceDesc resource = resource_of(cudaResourceTypeMipmappedArray, mipmap);
    (void)format;
    return bind_texture(texture, &resource, 0);
}

cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *surface, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format)
{
    const struct cudaResourceDesc resource = resource_of(cudaResourceTypeArray, array);
    (void)format;
    return bind(surface, &resource, NULL, 0);
}

/* The object stays, for the kernels that are queued and for the next binding. */
cudaError_t cudaUnbindTexture(const struct textureReference *texture)
{
    struct reference_binding *binding;
    RT_TRY(hold_binding(texture, cudaErrorInvalidTexture, &binding));
    binding->is_bound = false;
    pthread_mutex_unlock(&bindings_lock);
    return cudaSuccess;
}

cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const struct textureReference *texture)
{
    struct reference_binding *binding;
    RT_TRY(hold_binding(texture, cudaErrorInvalidTexture, &binding));
    const struct reference_binding seen = *binding;
    pthread_mutex_unlock(&bindings_lock);
    RT_REQUIRE_ELSE(seen.is_bound, cudaErrorInvalidTextureBinding);
    return RT_GIVE(offset, seen.offset_bytes);
}

cudaError_t cudaGetTextureReference(const struct textureReference **texture, const void *symbol)
{
    RT_REQUIRE_ELSE(!cudaGetSymbolSize(&(size_t){0}, symbol), cudaErrorInvalidTexture);
    return RT_GIVE(texture, symbol);
}

cudaError_t cudaGetSurfaceReference(const struct surfaceReference **surface, const void *symbol)
{
    RT_REQUIRE_ELSE(!cudaGetSymbolSize(&(size_t){0}, symbol), cudaErrorInvalidSurface);
    return RT_GIVE(surface, symbol);
}
