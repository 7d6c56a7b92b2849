/* Copies and fills. Each is first put in its most general form, a 3-D copy or a 2-D fill. One that
 * is synchronous is the asynchronous one on the default stream, and then a wait. */
#include "dropin/cuda/memory/memory.h"
#include "dropin/cuda/streams/work.h"
#include "runtime/core/backend.h"

/* One end of a copy. */
struct end {
    CUmemorytype type;
    CUdeviceptr base;
    size_t x_bytes, y, z, pitch_bytes, rows;
};

#define END_OF(copy, side)                                                                         \
    ((struct end){(copy)->side##MemoryType,                                                        \
                  (copy)->side##MemoryType == CU_MEMORYTYPE_HOST ? (CUdeviceptr)(copy)->side##Host \
                                                                 : (copy)->side##Device,           \
                  (copy)->side##XInBytes, (copy)->side##Y, (copy)->side##Z, (copy)->side##Pitch,   \
                  (copy)->side##Height})

/* Where a byte lies from the base. Returns false if that overflows. */
static bool offset_of(struct end end, size_t x_bytes, size_t y, size_t z, size_t *offset)
{
    return !(__builtin_add_overflow(z, end.z, offset) ||
             __builtin_mul_overflow(*offset, end.rows, offset) ||
             __builtin_add_overflow(*offset, end.y, offset) ||
             __builtin_add_overflow(*offset, y, offset) ||
             __builtin_mul_overflow(*offset, end.pitch_bytes, offset) ||
             __builtin_add_overflow(*offset, end.x_bytes, offset) ||
             __builtin_add_overflow(*offset, x_bytes, offset));
}

static char *start_of_slice(struct end end, size_t z)
{
    size_t offset;
    offset_of(end, 0, 0, z, &offset);
    return (char *)(end.base + offset);
}

static CUresult check_end(struct end end, size_t row_bytes, size_t rows, size_t slices,
                          CUmemAccess_flags access)
{
    CU_REQUIRE(end.type == CU_MEMORYTYPE_HOST || end.type == CU_MEMORYTYPE_DEVICE ||
               end.type == CU_MEMORYTYPE_UNIFIED);
    size_t first, past_last;
    CU_REQUIRE(end.base && offset_of(end, 0, 0, 0, &first) &&
               offset_of(end, row_bytes, rows - 1, slices - 1, &past_last));
    CU_REQUIRE((rows == 1 && slices == 1) || end.x_bytes + row_bytes <= end.pitch_bytes);
    CU_REQUIRE(slices == 1 || end.y + rows <= end.rows);
    const CUdeviceptr start = end.base + first;
    const struct wc_cu_allocation *allocation = wc_allocation_of(start, 1);
    if (wc_is_reserved(start))
        return wc_is_mapped(start, past_last - first, access) ? CUDA_SUCCESS
                                                              : CUDA_ERROR_INVALID_VALUE;
    if (!allocation)
        return end.type == CU_MEMORYTYPE_DEVICE ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
    CU_REQUIRE(wc_allocation_of(start, past_last - first));
    return CUDA_SUCCESS;
}

static bool is_empty(const CUDA_MEMCPY3D *copy)
{
    return !copy->WidthInBytes || !copy->Height || !copy->Depth;
}

CUresult wc_copy_work(const CUDA_MEMCPY3D *copy, struct wc_work *work)
{
    CU_REQUIRE(copy);
    if (!is_empty(copy)) {
        CU_TRY(check_end(END_OF(copy, src), copy->WidthInBytes, copy->Height, copy->Depth,
                         CU_MEM_ACCESS_FLAGS_PROT_READ));
        CU_TRY(check_end(END_OF(copy, dst), copy->WidthInBytes, copy->Height, copy->Depth,
                         CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
    }
    *work = (struct wc_work){.type = CU_GRAPH_NODE_TYPE_MEMCPY, .copy = *copy};
    return CUDA_SUCCESS;
}

bool wc_copy_is_pinned(const CUDA_MEMCPY3D *copy)
{
    return wc_allocation_of((CUdeviceptr)start_of_slice(END_OF(copy, src), 0), 1) &&
           wc_allocation_of((CUdeviceptr)start_of_slice(END_OF(copy, dst), 0), 1);
}

warpc_status wc_run_copy(const CUDA_MEMCPY3D *copy, bool is_pinned, warpc_stream queue)
{
    const struct end from = END_OF(copy, src), to = END_OF(copy, dst);
    const size_t bytes = copy->WidthInBytes, rows = copy->Height;
    warpc_status status = WARPC_SUCCESS;
    for (size_t z = 0; z < copy->Depth && !is_empty(copy) && !status; z++)
        status = wc_run_transfer(
            &(struct wc_transfer){.to = start_of_slice(to, z),
                                  .from = start_of_slice(from, z),
                                  .to_pitch_bytes = rows > 1 ? to.pitch_bytes : bytes,
                                  .from_pitch_bytes = rows > 1 ? from.pitch_bytes : bytes,
                                  .row_bytes = bytes,
                                  .rows = rows,
                                  .is_pinned = is_pinned,
                                  .stream = queue});
    return status;
}

CUresult wc_fill_work(const CUDA_MEMSET_NODE_PARAMS *fill, struct wc_work *work)
{
    CU_REQUIRE(fill &&
               (fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4));
    size_t row_bytes;
    CU_REQUIRE(!__builtin_mul_overflow(fill->width, fill->elementSize, &row_bytes));
    if (row_bytes && fill->height) {
        const struct end end = {CU_MEMORYTYPE_DEVICE, fill->dst, .pitch_bytes = fill->pitch};
        CU_REQUIRE((fill->dst | (fill->height > 1 ? fill->pitch : 0)) % fill->elementSize == 0);
        CU_TRY(check_end(end, row_bytes, fill->height, 1, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
    }
    *work = (struct wc_work){.type = CU_GRAPH_NODE_TYPE_MEMSET, .fill = *fill};
    return CUDA_SUCCESS;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static warpc_status fill_bytes(char *to, unsigned char byte, size_t bytes, warpc_stream queue)
{
    return wc_run_transfer(&(struct wc_transfer){.to = to,
                                                 .to_pitch_bytes = bytes,
                                                 .row_bytes = bytes,
                                                 .rows = 1,
                                                 .byte = byte,
                                                 .is_pinned = true,
                                                 .stream = queue});
}

static warpc_status repeat(char *to, const char *from, size_t pitch_bytes, size_t row_bytes,
                           size_t rows, warpc_stream queue)
{
    return wc_run_transfer(&(struct wc_transfer){to, from, pitch_bytes, pitch_bytes, row_bytes,
                                                 rows, .is_pinned = true, .stream = queue});
}

/* The runtime fills with one byte. Any other pattern is written once and then doubled. */
static warpc_status fill_row(char *row, size_t row_bytes, unsigned value, unsigned element_bytes,
                             warpc_stream queue)
{
    const unsigned char *bytes = (const unsigned char *)&value;
    if (memcmp(bytes, bytes + 1, element_bytes - 1) == 0)
        return fill_bytes(row, bytes[0], row_bytes, queue);
    warpc_status status = WARPC_SUCCESS;
    for (unsigned i = 0; i < element_bytes && !status; i++)
        status = fill_bytes(row + i, bytes[i], 1, queue);
    for (size_t done = element_bytes; done < row_bytes && !status; done *= 2)
        status = repeat(row + done, row, smaller(done, row_bytes - done),
                        smaller(done, row_bytes - done), 1, queue);
    return status;
}

warpc_status wc_run_fill(const CUDA_MEMSET_NODE_PARAMS *fill, warpc_stream queue)
{
    char *start = (char *)fill->dst;
    const size_t row_bytes = fill->width * fill->elementSize, pitch = fill->pitch;
    if (!row_bytes || !fill->height)
        return WARPC_SUCCESS;
    warpc_status status = fill_row(start, row_bytes, fill->value, fill->elementSize, queue);
    for (size_t done = 1; done < fill->height && !status; done *= 2)
        status = repeat(start + done * pitch, start, pitch, row_bytes,
                        smaller(done, fill->height - done), queue);
    return status;
}

/* Copies of two and three dimensions */

CUresult wc_cu_memory_memcpy_3d_async_v2(const CUDA_MEMCPY3D *copy, CUstream handle)
{
    CU_STREAM(stream, handle);
    struct wc_work work;
    CU_TRY(wc_copy_work(copy, &work));
    return is_empty(copy) ? CUDA_SUCCESS : wc_submit(stream, &work);
}

CUresult wc_cu_memory_memcpy_3d_v2(const CUDA_MEMCPY3D *copy)
{
    return wc_then_wait(wc_cu_memory_memcpy_3d_async_v2(copy, NULL));
}

/* The members that the descriptions of all copies have. */
#define SIDE(copy, side)                                                            \
    .side##XInBytes = (copy)->side##XInBytes, .side##Y = (copy)->side##Y,           \
    .side##MemoryType = (copy)->side##MemoryType, .side##Host = (copy)->side##Host, \
    .side##Device = (copy)->side##Device, .side##Pitch = (copy)->side##Pitch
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
    struct wc_cu_context *context;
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
    return fill->width && fill->height ? wc_submit(stream, &work) : CUDA_SUCCESS;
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
