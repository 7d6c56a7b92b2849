/* Copies and fills. Each is first put in its most general form, a 3-D copy or a 2-D fill. One that
 * is synchronous is the asynchronous one on the default stream, and then a wait. */
#include "dropin/cuda/memory/memory.h"
#include "dropin/cuda/streams/stream.h"
#include "runtime/work/arrays.h"

#define END_OF(copy, side)                                                            \
    {(copy)->side##MemoryType == CU_MEMORYTYPE_HOST ? (CUdeviceptr)(copy)->side##Host \
                                                    : (copy)->side##Device,           \
     (copy)->side##XInBytes,                                                          \
     (copy)->side##Y,                                                                 \
     (copy)->side##Z,                                                                 \
     (copy)->side##Pitch,                                                             \
     (copy)->side##Height,                                                            \
     .declared_kind = (copy)->side##MemoryType,                                       \
     .array = (copy)->side##MemoryType == CU_MEMORYTYPE_ARRAY ? (copy)->side##Array : NULL}

#define DESCRIBE_END(end, side)                                                                   \
    .side##MemoryType = (end).declared_kind, .side##XInBytes = (end).x_bytes, .side##Y = (end).y, \
    .side##Z = (end).z,                                                                           \
    .side##Host = (end).declared_kind == CU_MEMORYTYPE_HOST ? (void *)(end).base : NULL,          \
    .side##Array = (end).array,                                                                   \
    .side##Device = (end).declared_kind == CU_MEMORYTYPE_HOST || (end).array ? 0 : (end).base,    \
    .side##Pitch = (end).pitch_bytes, .side##Height = (end).rows

CUDA_MEMCPY3D wc_describe_copy(const struct wc_copy_work *copy)
{
    return (CUDA_MEMCPY3D){DESCRIBE_END(copy->from, src), DESCRIBE_END(copy->to, dst),
                           .WidthInBytes = copy->row_bytes, .Height = copy->rows,
                           .Depth = copy->slices};
}

/* Also finds what kind of memory it is. */
static CUresult check_end(struct wc_copy_end *end, const struct wc_copy_work *copy)
{
    const CUmemorytype type = end->declared_kind;
    uintptr_t start;
    size_t bytes;
    if (end->array) {
        CU_FIND(array, array, end->array);
        return wc_result_of(wc_copy_with_array(end, copy, array));
    }
    CU_REQUIRE(type == CU_MEMORYTYPE_HOST || type == CU_MEMORYTYPE_DEVICE ||
               type == CU_MEMORYTYPE_UNIFIED);
    CU_REQUIRE(end->base && wc_span_of(end, copy, &start, &bytes));
    CU_REQUIRE((copy->rows == 1 && copy->slices == 1) ||
               end->x_bytes + copy->row_bytes <= end->pitch_bytes);
    CU_REQUIRE(copy->slices == 1 || end->y + copy->rows <= end->rows);
    const struct wc_allocation *allocation = wc_allocation_of(start, 1);
    CU_REQUIRE(allocation || (type != CU_MEMORYTYPE_DEVICE && !wc_is_reserved(start)));
    if (allocation)
        end->memory = wc_is_host_memory(allocation) ? WC_END_HOST : WC_END_DEVICE;
    return CUDA_SUCCESS;
}

CUresult wc_copy_work(const CUDA_MEMCPY3D *copy, struct wc_work *work)
{
    CU_REQUIRE(copy);
    *work = (struct wc_work){WC_WORK_COPY, .copy = {.to = END_OF(copy, dst),
                                                    .from = END_OF(copy, src),
                                                    .row_bytes = copy->WidthInBytes,
                                                    .rows = copy->Height,
                                                    .slices = copy->Depth}};
    if (wc_copy_is_empty(&work->copy))
        return CUDA_SUCCESS;
    CU_TRY(check_end(&work->copy.from, &work->copy));
    CU_TRY(check_end(&work->copy.to, &work->copy));
    CU_REQUIRE(wc_copy_is_accessible(&work->copy));
    return CUDA_SUCCESS;
}

CUresult wc_fill_work(const CUDA_MEMSET_NODE_PARAMS *fill, struct wc_work *work)
{
    CU_REQUIRE(fill &&
               (fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4));
    size_t row_bytes;
    CU_REQUIRE(!__builtin_mul_overflow(fill->width, fill->elementSize, &row_bytes));
    *work =
        (struct wc_work){WC_WORK_FILL, .fill = {fill->dst, fill->pitch, fill->width, fill->height,
                                                fill->value, .element_bytes = fill->elementSize}};
    if (!row_bytes || !fill->height)
        return CUDA_SUCCESS;
    CU_REQUIRE((fill->dst | (fill->height > 1 ? fill->pitch : 0)) % fill->elementSize == 0);
    CU_REQUIRE((fill->height == 1 || row_bytes <= fill->pitch) &&
               wc_fill_is_accessible(&work->fill));
    return CUDA_SUCCESS;
}

/* Copies of two and three dimensions */

CUresult wc_cu_memory_memcpy_3d_async_v2(const CUDA_MEMCPY3D *copy, CUstream handle)
{
    CU_STREAM(stream, handle);
    struct wc_work work;
    CU_TRY(wc_copy_work(copy, &work));
    return wc_copy_is_empty(&work.copy) ? CUDA_SUCCESS : wc_result_of(wc_submit(stream, &work));
}

CUresult wc_cu_memory_memcpy_3d_v2(const CUDA_MEMCPY3D *copy)
{
    return wc_then_wait(wc_cu_memory_memcpy_3d_async_v2(copy, NULL));
}

/* The members that the descriptions of all copies have. */
#define SIDE(copy, side)                                                            \
    .side##XInBytes = (copy)->side##XInBytes, .side##Y = (copy)->side##Y,           \
    .side##MemoryType = (copy)->side##MemoryType, .side##Host = (copy)->side##Host, \
    .side##Device = (copy)->side##Device, .side##Pitch = (copy)->side##Pitch,       \
    .side##Array = (copy)->side##Array
#define PLANE(copy) \
    SIDE(copy, src), SIDE(copy, dst), .WidthInBytes = (copy)->WidthInBytes, .Height = (copy)->Height

CUresult wc_cu_memory_memcpy_3d_peer_async(const CUDA_MEMCPY3D_PEER *copy, CUstream stream)
{
    CU_REQUIRE(copy);
    const CUDA_MEMCPY3D plain = {
        PLANE(copy),        .Depth = copy->Depth,         .srcZ = copy->srcZ,
        .dstZ = copy->dstZ, .srcHeight = copy->srcHeight, .dstHeight = copy->dstHeight};
    return wc_cu_memory_memcpy_3d_async_v2(&plain, stream);
}

CUresult wc_cu_memory_memcpy_3d_peer(const CUDA_MEMCPY3D_PEER *copy)
{
    return wc_then_wait(wc_cu_memory_memcpy_3d_peer_async(copy, NULL));
}

CUresult wc_cu_memory_memcpy_2d_async_v2(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    CU_REQUIRE(copy);
    return wc_cu_memory_memcpy_3d_async_v2(&(CUDA_MEMCPY3D){PLANE(copy), .Depth = 1}, stream);
}

CUresult wc_cu_memory_memcpy_2d_v2(const CUDA_MEMCPY2D *copy)
{
    return wc_then_wait(wc_cu_memory_memcpy_2d_async_v2(copy, NULL));
}
WC_SAME_AS(wc_cu_memory_memcpy_2d_unaligned_v2, wc_cu_memory_memcpy_2d_v2);

/* Copies of one dimension */

static CUresult copy_bytes(CUmemorytype to_type, CUdeviceptr to, CUmemorytype from_type,
                           CUdeviceptr from, size_t bytes, CUstream stream)
{
    const CUDA_MEMCPY3D copy = {.srcMemoryType = from_type,
                                .srcHost = (void *)from,
                                .srcDevice = from,
                                .dstMemoryType = to_type,
                                .dstHost = (void *)to,
                                .dstDevice = to,
                                .WidthInBytes = bytes,
                                .Height = 1,
                                .Depth = 1};
    return wc_cu_memory_memcpy_3d_async_v2(&copy, stream);
}

#define DEFINE_COPY(synchronous, asynchronous, To, to_type, From, from_type)                   \
    CUresult wc_cu_memory_##asynchronous(To to, From from, size_t bytes, CUstream stream)      \
    {                                                                                          \
        return copy_bytes(CU_MEMORYTYPE_##to_type, (CUdeviceptr)to, CU_MEMORYTYPE_##from_type, \
                          (CUdeviceptr)from, bytes, stream);                                   \
    }                                                                                          \
    CUresult wc_cu_memory_##synchronous(To to, From from, size_t bytes)                        \
    {                                                                                          \
        return wc_then_wait(wc_cu_memory_##asynchronous(to, from, bytes, NULL));               \
    }

DEFINE_COPY(memcpy, memcpy_async, CUdeviceptr, UNIFIED, CUdeviceptr, UNIFIED)
DEFINE_COPY(memcpy_htod_v2, memcpy_htod_async_v2, CUdeviceptr, DEVICE, const void *, HOST)
DEFINE_COPY(memcpy_dtoh_v2, memcpy_dtoh_async_v2, void *, HOST, CUdeviceptr, DEVICE)
DEFINE_COPY(memcpy_dtod_v2, memcpy_dtod_async_v2, CUdeviceptr, DEVICE, CUdeviceptr, DEVICE)

CUresult wc_cu_memory_memcpy_peer_async(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                                        CUcontext from_context, size_t bytes, CUstream stream)
{
    struct wc_api_context *context;
    CU_TRY(wc_use_context(to_context, &context));
    CU_TRY(wc_use_context(from_context, &context));
    return wc_cu_memory_memcpy_dtod_async_v2(to, from, bytes, stream);
}

CUresult wc_cu_memory_memcpy_peer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                                  CUcontext from_context, size_t bytes)
{
    return wc_then_wait(
        wc_cu_memory_memcpy_peer_async(to, to_context, from, from_context, bytes, NULL));
}

/* Batches. Their copies may run in any order, and what else they say is only hints. */

static CUresult check_batch(size_t count, CUstream handle)
{
    CU_STREAM(stream, handle);
    CU_REQUIRE(count && stream != stream->object.context->legacy_stream);
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_memcpy_batch_async_v2(CUdeviceptr *to, CUdeviceptr *from, size_t *bytes,
                                            size_t count, CUmemcpyAttributes *attributes,
                                            size_t *first_copies, size_t attribute_count,
                                            CUstream stream)
{
    CU_REQUIRE(to && from && bytes && attributes && first_copies);
    CU_REQUIRE(attribute_count && attribute_count <= count && *first_copies == 0);
    CU_TRY(check_batch(count, stream));
    for (size_t i = 0; i < count; i++)
        CU_TRY(wc_cu_memory_memcpy_async(to[i], from[i], bytes[i], stream));
    return CUDA_SUCCESS;
}

#define OPERAND(copy, side)                                                                   \
    .side##MemoryType = CU_MEMORYTYPE_UNIFIED, .side##Device = (copy)->side.op.ptr.ptr,       \
    .side##Pitch =                                                                            \
        (copy)->side.op.ptr.rowLength ? (copy)->side.op.ptr.rowLength : (copy)->extent.width, \
    .side##Height =                                                                           \
        (copy)->side.op.ptr.layerHeight ? (copy)->side.op.ptr.layerHeight : (copy)->extent.height

CUresult wc_cu_memory_memcpy_3d_batch_async_v2(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies,
                                               unsigned long long flags, CUstream stream)
{
    CU_REQUIRE(copies && flags == 0);
    CU_TRY(check_batch(count, stream));
    for (const CUDA_MEMCPY3D_BATCH_OP *copy = copies; copy < copies + count; copy++) {
        CU_REQUIRE(copy->src.type == CU_MEMCPY_OPERAND_TYPE_POINTER &&
                   copy->dst.type == CU_MEMCPY_OPERAND_TYPE_POINTER);
        const CUDA_MEMCPY3D plain = {OPERAND(copy, src), OPERAND(copy, dst),
                                     .WidthInBytes = copy->extent.width,
                                     .Height = copy->extent.height, .Depth = copy->extent.depth};
        CU_TRY(wc_cu_memory_memcpy_3d_async_v2(&plain, stream));
    }
    return CUDA_SUCCESS;
}

/* Fills */

static CUresult submit_fill(const CUDA_MEMSET_NODE_PARAMS *fill, CUstream handle)
{
    CU_STREAM(stream, handle);
    struct wc_work work;
    CU_TRY(wc_fill_work(fill, &work));
    return fill->width && fill->height ? wc_result_of(wc_submit(stream, &work)) : CUDA_SUCCESS;
}

#define DEFINE_FILLS(bits, Element)                                                                \
    CUresult wc_cu_memory_memset_d2d##bits##_async(CUdeviceptr to, size_t pitch_bytes,             \
                                                   Element value, size_t width, size_t height,     \
                                                   CUstream stream)                                \
    {                                                                                              \
        return submit_fill(                                                                        \
            &(CUDA_MEMSET_NODE_PARAMS){to, pitch_bytes, value, sizeof value, width, height},       \
            stream);                                                                               \
    }                                                                                              \
    CUresult wc_cu_memory_memset_d2d##bits##_v2(CUdeviceptr to, size_t pitch_bytes, Element value, \
                                                size_t width, size_t height)                       \
    {                                                                                              \
        return wc_then_wait(                                                                       \
            wc_cu_memory_memset_d2d##bits##_async(to, pitch_bytes, value, width, height, NULL));   \
    }                                                                                              \
    CUresult wc_cu_memory_memset_d##bits##_async(CUdeviceptr to, Element value, size_t count,      \
                                                 CUstream stream)                                  \
    {                                                                                              \
        return wc_cu_memory_memset_d2d##bits##_async(to, 0, value, count, 1, stream);              \
    }                                                                                              \
    CUresult wc_cu_memory_memset_d##bits##_v2(CUdeviceptr to, Element value, size_t count)         \
    {                                                                                              \
        return wc_cu_memory_memset_d2d##bits##_v2(to, 0, value, count, 1);                         \
    }

DEFINE_FILLS(8, unsigned char)
DEFINE_FILLS(16, unsigned short)
DEFINE_FILLS(32, unsigned)
