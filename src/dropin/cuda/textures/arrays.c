/* Arrays and mipmaps, and the copies that take an array for one row of bytes. */
#include "dropin/cuda/textures/arrays.h"

#include "dropin/cuda/streams/stream.h"

static const CUarray_format numbers[] = {
    [WARPC_FLOAT] = CU_AD_FORMAT_FLOAT,           [WARPC_HALF] = CU_AD_FORMAT_HALF,
    [WARPC_UINT8] = CU_AD_FORMAT_UNSIGNED_INT8,   [WARPC_INT8] = CU_AD_FORMAT_SIGNED_INT8,
    [WARPC_UINT16] = CU_AD_FORMAT_UNSIGNED_INT16, [WARPC_INT16] = CU_AD_FORMAT_SIGNED_INT16,
    [WARPC_UINT32] = CU_AD_FORMAT_UNSIGNED_INT32, [WARPC_INT32] = CU_AD_FORMAT_SIGNED_INT32};

CUarray_format wc_format_number(warpc_channel type)
{
    return numbers[type];
}

CUresult wc_read_format(CUarray_format number, unsigned channels, warpc_format *format)
{
    CU_REQUIRE(channels);
    format->channels = channels;
    for (format->type = 0; format->type < WC_COUNT(numbers); format->type++)
        if (numbers[format->type] == number)
            return CUDA_SUCCESS;
    return number > CU_AD_FORMAT_FLOAT ? CUDA_ERROR_NOT_SUPPORTED : CUDA_ERROR_INVALID_VALUE;
}

static CUresult create(void *handle, const CUDA_ARRAY3D_DESCRIPTOR *described, unsigned levels)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle && described);
    CU_CALL(wc_refuse_unsafe_call());
    warpc_format format = {.size = {described->Width, described->Height, described->Depth},
                           .levels = levels};
    CU_TRY(wc_read_format(described->Format, described->NumChannels, &format));
    return wc_result_of(wc_new_array(context, format, described->Flags, (void **)handle));
}

CUresult wc_cu_array_3d_create_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *described)
{
    return create((void *)array, described, 0);
}

CUresult wc_cu_array_create_v2(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *described)
{
    CU_REQUIRE(described);
    const CUDA_ARRAY3D_DESCRIPTOR full = {described->Width, described->Height, 0, described->Format,
                                          .NumChannels = described->NumChannels};
    return wc_cu_array_3d_create_v2(array, &full);
}

CUresult wc_cu_array_mipmapped_array_create(CUmipmappedArray *mipmap,
                                            const CUDA_ARRAY3D_DESCRIPTOR *described,
                                            unsigned levels)
{
    return create((void *)mipmap, described, levels ? levels : 1);
}

CUresult wc_cu_array_mipmapped_array_get_level(CUarray *array, CUmipmappedArray handle,
                                               unsigned level)
{
    CU_FIND(mipmap, mipmap, handle);
    CU_REQUIRE(level < mipmap->levels.count);
    return CU_GIVE(array, mipmap->levels.items[level]);
}

CUresult wc_cu_array_destroy(CUarray handle)
{
    CU_FIND(array, array, handle);
    CU_CALL(wc_refuse_unsafe_call());
    return wc_result_of(wc_free_array(array));
}

CUresult wc_cu_array_mipmapped_array_destroy(CUmipmappedArray handle)
{
    CU_FIND(mipmap, mipmap, handle);
    CU_CALL(wc_refuse_unsafe_call());
    return wc_result_of(wc_free_array(mipmap));
}

CUresult wc_cu_array_3d_get_descriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *described, CUarray handle)
{
    CU_FIND(array, array, handle);
    const warpc_format *format = &array->storage->format;
    size_t size[3];
    wc_extent_of(array, size);
    return CU_GIVE(described,
                   ((CUDA_ARRAY3D_DESCRIPTOR){size[0], size[1], size[2], numbers[format->type],
                                              format->channels, array->flags}));
}

CUresult wc_cu_array_get_descriptor_v2(CUDA_ARRAY_DESCRIPTOR *described, CUarray array)
{
    CUDA_ARRAY3D_DESCRIPTOR full;
    CU_TRY(wc_cu_array_3d_get_descriptor_v2(&full, array));
    CU_REQUIRE(!full.Depth);
    return CU_GIVE(described, ((CUDA_ARRAY_DESCRIPTOR){full.Width, full.Height, full.Format,
                                                       full.NumChannels}));
}

/* Copies */

#define IN_ARRAY(side, array, offset) \
    .side##MemoryType = CU_MEMORYTYPE_ARRAY, .side##Array = (array), .side##XInBytes = (offset)
#define ON_HOST(side, pointer) .side##MemoryType = CU_MEMORYTYPE_HOST, .side##Host = (pointer)
#define ON_DEVICE(side, address) .side##MemoryType = CU_MEMORYTYPE_DEVICE, .side##Device = (address)
#define ROW(to, from) &(CUDA_MEMCPY2D){to, from, .WidthInBytes = bytes, .Height = 1}

CUresult wc_cu_memory_memcpy_htoa_async_v2(CUarray to, size_t offset, const void *from,
                                           size_t bytes, CUstream stream)
{
    return wc_cu_memory_memcpy_2d_async_v2(ROW(IN_ARRAY(dst, to, offset), ON_HOST(src, from)),
                                           stream);
}

CUresult wc_cu_memory_memcpy_atoh_async_v2(void *to, CUarray from, size_t offset, size_t bytes,
                                           CUstream stream)
{
    return wc_cu_memory_memcpy_2d_async_v2(ROW(ON_HOST(dst, to), IN_ARRAY(src, from, offset)),
                                           stream);
}

CUresult wc_cu_memory_memcpy_htoa_v2(CUarray to, size_t offset, const void *from, size_t bytes)
{
    return wc_then_wait(wc_cu_memory_memcpy_htoa_async_v2(to, offset, from, bytes, NULL));
}

CUresult wc_cu_memory_memcpy_atoh_v2(void *to, CUarray from, size_t offset, size_t bytes)
{
    return wc_then_wait(wc_cu_memory_memcpy_atoh_async_v2(to, from, offset, bytes, NULL));
}

CUresult wc_cu_memory_memcpy_dtoa_v2(CUarray to, size_t offset, CUdeviceptr from, size_t bytes)
{
    return wc_cu_memory_memcpy_2d_v2(ROW(IN_ARRAY(dst, to, offset), ON_DEVICE(src, from)));
}

CUresult wc_cu_memory_memcpy_atod_v2(CUdeviceptr to, CUarray from, size_t offset, size_t bytes)
{
    return wc_cu_memory_memcpy_2d_v2(ROW(ON_DEVICE(dst, to), IN_ARRAY(src, from, offset)));
}

CUresult wc_cu_memory_memcpy_atoa_v2(CUarray to, size_t to_offset, CUarray from, size_t from_offset,
                                     size_t bytes)
{
    return wc_cu_memory_memcpy_2d_v2(
        ROW(IN_ARRAY(dst, to, to_offset), IN_ARRAY(src, from, from_offset)));
}
