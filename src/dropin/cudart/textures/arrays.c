/* CUDA arrays: their formats, and the copies that name them. */
#include "dropin/cudart/textures/arrays.h"

/* Formats */

static const enum cudaChannelFormatKind kinds[] = {
    [WARPC_FLOAT] = cudaChannelFormatKindFloat,     [WARPC_HALF] = cudaChannelFormatKindFloat,
    [WARPC_UINT8] = cudaChannelFormatKindUnsigned,  [WARPC_INT8] = cudaChannelFormatKindSigned,
    [WARPC_UINT16] = cudaChannelFormatKindUnsigned, [WARPC_INT16] = cudaChannelFormatKindSigned,
    [WARPC_UINT32] = cudaChannelFormatKindUnsigned, [WARPC_INT32] = cudaChannelFormatKindSigned};

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

struct cudaChannelFormatDesc wc_rt_channels_of(const warpc_format *format)
{
    const int bits = 8 * (int)wc_channel_bytes(format->type);
    const int second = format->channels > 1 ? bits : 0, rest = format->channels > 2 ? bits : 0;
    return cudaCreateChannelDesc(bits, second, rest, rest, kinds[format->type]);
}

cudaError_t wc_rt_read_channels(const struct cudaChannelFormatDesc *channels, warpc_format *format)
{
    RT_REQUIRE(channels);
    format->channels = channels->z ? 4 : channels->y ? 2 : 1;
    for (format->type = 0; format->type < WC_COUNT(kinds); format->type++) {
        const struct cudaChannelFormatDesc candidate = wc_rt_channels_of(format);
        if (memcmp(&candidate, channels, sizeof candidate) == 0)
            return cudaSuccess;
    }
    return wc_rt_fail(cudaErrorInvalidChannelDescriptor);
}

/* Arrays */

static cudaError_t allocate(void *handle, const struct cudaChannelFormatDesc *channels,
                            struct cudaExtent extent, unsigned levels, unsigned flags)
{
    RT_ENTER;
    warpc_format format = {.size = {extent.width, extent.height, extent.depth}, .levels = levels};
    RT_TRY(RT_GIVE((void **)handle, NULL));
    RT_CALL(wc_refuse_unsafe_call());
    RT_TRY(wc_rt_read_channels(channels, &format));
    return wc_rt_result(wc_new_array(wc_rt_context, format, flags, (void **)handle));
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned flags)
{
    return allocate((void *)array, format, extent, 0, flags);
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                            size_t width, size_t height, unsigned flags)
{
    return cudaMalloc3DArray(array, format, (struct cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const struct cudaChannelFormatDesc *format,
                                     struct cudaExtent extent, unsigned levels, unsigned flags)
{
    return allocate((void *)mipmap, format, extent, levels ? levels : 1, flags);
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t handle,
                                       unsigned level)
{
    RT_ENTER;
    RT_ARRAY(mipmap, mipmap, handle);
    RT_REQUIRE(level < mipmap->levels.count);
    return RT_GIVE(array, mipmap->levels.items[level]);
}

static cudaError_t free_array(void *handle, unsigned kind)
{
    RT_ENTER;
    RT_CALL(wc_refuse_unsafe_call());
    struct wc_api_array *array = wc_object_find(handle, kind);
    RT_REQUIRE_ELSE(array || !handle, cudaErrorInvalidResourceHandle);
    return array ? wc_rt_end_wait(wc_free_array(array)) : cudaSuccess;
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    return free_array(array, WC_KIND_array);
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap)
{
    return free_array(mipmap, WC_KIND_mipmap);
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                             unsigned *flags, cudaArray_t handle)
{
    RT_ENTER;
    RT_ARRAY(array, array, handle);
    size_t size[3];
    wc_extent_of(array, size);
    RT_OFFER(format, wc_rt_channels_of(&array->storage->format));
    RT_OFFER(extent, ((struct cudaExtent){size[0], size[1], size[2]}));
    RT_OFFER(flags, array->flags);
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array)
{
    RT_REQUIRE(format);
    return cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array);
}

/* Copies of rectangles, and of runs that go on from row to row */

struct corner {
    cudaArray_const_t array;
    size_t x_bytes, y;
    bool is_memory;
    const char *memory;
    size_t pitch_bytes;
};
#define IN_ARRAY(array, x, y) ((struct corner){array, x, y, .is_memory = false})
#define IN_MEMORY(start, pitch) \
    ((struct corner){.is_memory = true, .memory = (start), .pitch_bytes = (pitch)})

static cudaError_t submit(struct corner to, struct corner from, size_t row_bytes, size_t rows,
                          enum cudaMemcpyKind kind, cudaStream_t stream, bool waits)
{
    RT_REQUIRE_ELSE((to.is_memory || to.array) && (from.is_memory || from.array),
                    cudaErrorInvalidResourceHandle);
    const struct cudaMemcpy3DParms copy = {(cudaArray_t)from.array,
                                           {from.x_bytes, from.y, 0},
                                           {(void *)from.memory, from.pitch_bytes, row_bytes, rows},
                                           (cudaArray_t)to.array,
                                           {to.x_bytes, to.y, 0},
                                           {(void *)to.memory, to.pitch_bytes, row_bytes, rows},
                                           {row_bytes, rows, 1},
                                           kind};
    return wc_rt_copy_bytes_with_array(&copy, stream, waits);
}

static cudaError_t copy_rectangle(struct corner to, struct corner from, size_t row_bytes,
                                  size_t rows, enum cudaMemcpyKind kind, cudaStream_t stream,
                                  bool waits)
{
    RT_ENTER;
    return submit(to, from, row_bytes, rows, kind, stream, waits);
}

/* Gives an array's corner the length of its rows as a pitch. */
static cudaError_t check_run(struct corner *at, size_t bytes)
{
    if (at->is_memory)
        return cudaSuccess;
    RT_ARRAY(array, array, at->array);
    const size_t *size = array->storage->levels[array->level].size;
    at->pitch_bytes = size[0] * wc_texel_bytes(&array->storage->format);
    RT_REQUIRE(at->x_bytes < at->pitch_bytes && at->y < size[1] &&
               bytes <= ((size[1] - at->y) * at->pitch_bytes) - at->x_bytes);
    return cudaSuccess;
}

static size_t within_row(const struct corner *at, size_t bytes)
{
    const size_t room = at->pitch_bytes - at->x_bytes;
    return at->is_memory || bytes < room ? bytes : room;
}

static void advance(struct corner *at, size_t bytes)
{
    if (at->is_memory) {
        at->memory += bytes;
    } else {
        at->y += (at->x_bytes + bytes) / at->pitch_bytes;
        at->x_bytes = (at->x_bytes + bytes) % at->pitch_bytes;
    }
}

static cudaError_t copy_run(struct corner to, struct corner from, size_t bytes,
                            enum cudaMemcpyKind kind, cudaStream_t stream, bool waits)
{
    RT_ENTER;
    while (bytes) {
        RT_TRY(check_run(&to, bytes));
        RT_TRY(check_run(&from, bytes));
        const size_t row_bytes = within_row(&to, within_row(&from, bytes));
        to.pitch_bytes = to.is_memory ? row_bytes : to.pitch_bytes;
        from.pitch_bytes = from.is_memory ? row_bytes : from.pitch_bytes;
        const bool has_whole_rows = row_bytes == to.pitch_bytes && row_bytes == from.pitch_bytes;
        const size_t rows = has_whole_rows ? bytes / row_bytes : 1;
        bytes -= row_bytes * rows;
        RT_TRY(submit(to, from, row_bytes, rows, kind, stream, waits && !bytes));
        advance(&to, row_bytes * rows);
        advance(&from, row_bytes * rows);
    }
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t row_bytes, size_t rows,
                                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_rectangle(IN_ARRAY(to, x, y), IN_MEMORY(from, pitch), row_bytes, rows, kind, stream,
                          false);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t row_bytes, size_t rows, enum cudaMemcpyKind kind)
{
    return copy_rectangle(IN_ARRAY(to, x, y), IN_MEMORY(from, pitch), row_bytes, rows, kind, NULL,
                          true);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t row_bytes, size_t rows,
                                       enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_rectangle(IN_MEMORY(to, pitch), IN_ARRAY(from, x, y), row_bytes, rows, kind, stream,
                          false);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t row_bytes, size_t rows, enum cudaMemcpyKind kind)
{
    return copy_rectangle(IN_MEMORY(to, pitch), IN_ARRAY(from, x, y), row_bytes, rows, kind, NULL,
                          true);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t row_bytes, size_t rows, enum cudaMemcpyKind kind)
{
    return copy_rectangle(IN_ARRAY(to, to_x, to_y), IN_ARRAY(from, from_x, from_y), row_bytes, rows,
                          kind, NULL, true);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_run(IN_ARRAY(to, x, y), IN_MEMORY(from, 0), bytes, kind, stream, false);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              enum cudaMemcpyKind kind)
{
    return copy_run(IN_ARRAY(to, x, y), IN_MEMORY(from, 0), bytes, kind, NULL, true);
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_run(IN_MEMORY(to, 0), IN_ARRAY(from, x, y), bytes, kind, stream, false);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                enum cudaMemcpyKind kind)
{
    return copy_run(IN_MEMORY(to, 0), IN_ARRAY(from, x, y), bytes, kind, NULL, true);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes,
                                   enum cudaMemcpyKind kind)
{
    return copy_run(IN_ARRAY(to, to_x, to_y), IN_ARRAY(from, from_x, from_y), bytes, kind, NULL,
                    true);
}
