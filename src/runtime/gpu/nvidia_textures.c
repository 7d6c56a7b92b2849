/* NVIDIA's texture unit, through the driver's arrays, texture objects and surface objects. The
 * structs are the driver's, in our own declarations. */
#include "runtime/core/textures.h"
#include "runtime/gpu/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { WC_CUDA_CONSTANTS(WC_VENDOR_CONSTANT) };
enum { MEMORY_ARRAY = 3 };
enum { LAYERED = 1, ALLOWS_SURFACES = 2, CUBEMAP = 4, ALLOWS_GATHER = 8 };
enum { AS_INTEGER = 1, NORMALISED = 2, SRGB = 0x10, FULL_TRILINEAR = 0x20, SEAMLESS = 0x40 };

static const unsigned format_numbers[] = {[WARPC_UINT8] = 1, [WARPC_UINT16] = 2, [WARPC_UINT32] = 3,
                                          [WARPC_INT8] = 8,  [WARPC_INT16] = 9,  [WARPC_INT32] = 10,
                                          [WARPC_HALF] = 16, [WARPC_FLOAT] = 32};
static const unsigned address_numbers[] = {
    [WARPC_WRAP] = 0, [WARPC_CLAMP] = 1, [WARPC_MIRROR] = 2, [WARPC_BORDER] = 3};

/* CUDA_ARRAY3D_DESCRIPTOR */
struct cuda_array {
    size_t size[3];
    unsigned format, channels, flags;
};

/* CUDA_MEMCPY3D */
struct cuda_box_copy {
    struct cuda_box_end {
        size_t x_bytes, y, z, level;
        unsigned memory_type;
        const void *host, *device, *array, *reserved;
        size_t pitch_bytes, rows;
    } from, to;
    size_t row_bytes, rows, slices;
};

/* CUDA_RESOURCE_DESC. For linear memory the width is in bytes. */
struct cuda_resource {
    enum { ARRAY, MIPMAP, LINEAR, PITCHED } kind;
    const void *handle;
    unsigned format, channels;
    size_t width, height, pitch_bytes;
    char reserved[96];
};

/* CUDA_TEXTURE_DESC */
struct cuda_sampler {
    unsigned address[3], filter, flags, anisotropy, level_filter;
    float level_bias, least_level, most_level;
    warpc_texel border;
    int reserved[12];
};

#define CALLS(X)                                                                                  \
    X(cuArray3DCreate_v2, (void **, const struct cuda_array *))                                   \
    X(cuArrayDestroy, (void *))                                                                   \
    X(cuMipmappedArrayCreate, (void **, const struct cuda_array *, unsigned))                     \
    X(cuMipmappedArrayGetLevel, (void **, void *, unsigned))                                      \
    X(cuMipmappedArrayDestroy, (void *))                                                          \
    X(cuMemcpy3DAsync_v2, (const struct cuda_box_copy *, wc_gpu_stream))                          \
    X(cuTexObjectCreate,                                                                          \
      (warpc_texture *, const struct cuda_resource *, const struct cuda_sampler *, const void *)) \
    X(cuTexObjectDestroy, (warpc_texture))                                                        \
    X(cuSurfObjectCreate, (warpc_surface *, const struct cuda_resource *))                        \
    X(cuSurfObjectDestroy, (warpc_surface))

static struct {
    CALLS(WC_VENDOR_POINTER)
} cuda;
static const char *missing_call;

/* Most programs have no textures, so these are found at the first use. */
static void find_calls(void)
{
#define X(name, parameters) {#name, (void *)&cuda.name},
    static const struct wc_gpu_symbol symbols[] = {CALLS(X)};
#undef X
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    for (size_t i = 0; i < WC_COUNT(symbols); i++) {
        void *function = library ? dlsym(library, symbols[i].name) : NULL;
        missing_call = function ? missing_call : symbols[i].name;
        memcpy(symbols[i].slot, (const void *)&function, sizeof function);
    }
}

static warpc_status open_calls(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_calls);
    return missing_call ? wc_error(WARPC_ERROR_DRIVER, "NVIDIA's driver lacks %s", missing_call)
                        : WARPC_SUCCESS;
}

#define CALL(context, call) wc_gpu_check(wc_gpu_of(context), cuda.call)

/* Arrays */

static struct cuda_array describe_array(const warpc_array *array)
{
    const warpc_format *format = &array->format;
    const warpc_shape shape = format->shape;
    const bool has_rows = shape != WARPC_1D && shape != WARPC_1D_LAYERS;
    /* Surfaces have a lower limit on the width of a line. */
    const bool allows_surfaces = has_rows || format->size[0] <= WC_MAX_LAYERED_SIZE;
    return (struct cuda_array){
        {format->size[0], has_rows ? format->size[1] : 0, shape > WARPC_2D ? format->size[2] : 0},
        format_numbers[format->type],
        format->channels,
        (shape >= WARPC_1D_LAYERS ? LAYERED : 0) | (wc_is_cube(shape) ? CUBEMAP : 0) |
            (allows_surfaces ? ALLOWS_SURFACES : 0) | (array->allows_gather ? ALLOWS_GATHER : 0)};
}

static void array_destroy(warpc_array *array)
{
    (array->is_mipmap ? cuda.cuMipmappedArrayDestroy : cuda.cuArrayDestroy)(array->storage);
}

static warpc_status array_create(struct wc_context *context, warpc_array *array)
{
    const struct cuda_array description = describe_array(array);
    WC_TRY(open_calls());
    if (!array->is_mipmap) {
        WC_TRY(CALL(context, cuArray3DCreate_v2(&array->storage, &description)));
        array->levels->start.opaque = array->storage;
        return WARPC_SUCCESS;
    }
    const unsigned count = array->format.levels;
    WC_TRY(CALL(context, cuMipmappedArrayCreate(&array->storage, &description, count)));
    warpc_status status = WARPC_SUCCESS;
    for (unsigned i = 0; i < count && !status; i++)
        status = CALL(context,
                      cuMipmappedArrayGetLevel(&array->levels[i].start.opaque, array->storage, i));
    if (status)
        array_destroy(array);
    return status;
}

static struct cuda_box_end describe_end(struct wc_context *context, const struct wc_box_end *end,
                                        const struct wc_box_copy *copy)
{
    struct cuda_box_end described = {end->x_bytes, end->y, end->z, .memory_type = MEMORY_ARRAY,
                                     .array = end->opaque};
    if (end->opaque)
        return described;
    /* The driver checks these even where there is no next row or slice. */
    const size_t least_pitch = end->x_bytes + copy->row_bytes, least_rows = end->y + copy->rows;
    described.pitch_bytes = end->pitch_bytes ? end->pitch_bytes : least_pitch;
    described.rows = end->z || copy->slices > 1 ? end->rows : least_rows;
    const bool is_ordinary = wc_gpu_is_ordinary(context, end->base);
    described.memory_type = is_ordinary ? WC_GPU_MEMORY_HOST : WC_CU_MEMORYTYPE_UNIFIED;
    *(is_ordinary ? &described.host : &described.device) = end->base;
    return described;
}

static warpc_status copy_box(struct wc_context *context, const struct wc_box_copy *copy)
{
    const struct cuda_box_copy box = {describe_end(context, &copy->from, copy),
                                      describe_end(context, &copy->to, copy), copy->row_bytes,
                                      copy->rows, copy->slices};
    WC_TRY(wc_gpu_check_handle(copy->stream));
    WC_TRY(CALL(context, cuMemcpy3DAsync_v2(&box, copy->stream)));
    return box.to.host ? wc_gpu_stream_sync(context, copy->stream) : WARPC_SUCCESS;
}

/* Textures and surfaces */

static struct cuda_resource describe_source(const struct wc_texture_source *source)
{
    const warpc_array *array = source->array;
    const warpc_format *format = &source->format;
    if (array && array->is_mipmap && !source->is_one_level)
        return (struct cuda_resource){MIPMAP, .handle = array->storage};
    if (array)
        return (struct cuda_resource){ARRAY, .handle = array->levels[source->level].start.opaque};
    const unsigned number = format_numbers[format->type];
    if (format->shape == WARPC_1D)
        return (struct cuda_resource){LINEAR, source->memory, number, format->channels,
                                      .width = format->size[0] * wc_texel_bytes(format)};
    return (struct cuda_resource){PITCHED,
                                  source->memory,
                                  number,
                                  format->channels,
                                  format->size[0],
                                  format->size[1],
                                  .pitch_bytes = source->pitch_bytes};
}

static warpc_status texture_create(struct wc_context *context,
                                   const struct wc_texture_source *source,
                                   const struct wc_sampler *sampler, warpc_texture *texture)
{
    const warpc_sampler *plain = &sampler->plain;
    const bool is_integer = source->format.type > WARPC_HALF && !plain->as_float;
    const struct cuda_resource resource = describe_source(source);
    const struct cuda_sampler described = {
        {address_numbers[plain->address[0]], address_numbers[plain->address[1]],
         address_numbers[plain->address[2]]},
        plain->filter,
        (is_integer ? AS_INTEGER : 0) | (plain->normalised ? NORMALISED : 0) |
            (plain->srgb ? SRGB : 0) | (sampler->blends_levels_fully ? FULL_TRILINEAR : 0) |
            (sampler->is_seamless ? SEAMLESS : 0),
        sampler->anisotropy,
        plain->level_filter,
        plain->level_bias,
        sampler->least_level,
        sampler->most_level,
        .border = plain->border};
    WC_TRY(open_calls());
    return CALL(context, cuTexObjectCreate(texture, &resource, &described, NULL));
}

static warpc_status surface_create(struct wc_context *context, void *opaque, warpc_surface *surface)
{
    return CALL(context,
                cuSurfObjectCreate(surface, &(struct cuda_resource){ARRAY, .handle = opaque}));
}

static void destroy(unsigned long long handle, bool is_surface)
{
    if (!open_calls())
        (is_surface ? cuda.cuSurfObjectDestroy : cuda.cuTexObjectDestroy)(handle);
}

const struct wc_texture_unit wc_nvidia_texture_unit = {array_create,   array_destroy,  copy_box,
                                                       texture_create, surface_create, destroy};
