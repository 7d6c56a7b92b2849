/* Copies and fills. Each is first put in its most general form, a 3-D copy or a 2-D fill. One that
 * is synchronous is the asynchronous one on the default stream, and then a wait, unless the host
 * cannot see the memory. */
#include "dropin/cudart/code.h"
#include "runtime/work/arrays.h"

#include <sys/mman.h>

/* The stream of a synchronous call. */
#define AND_WAIT ((cudaStream_t) - 1)

static bool is_only_devices(uintptr_t address)
{
    const struct wc_allocation *allocation = wc_allocation_of(address, 1);
    return allocation && !allocation->is_managed && !wc_is_host_memory(allocation);
}

/* Copies */

/* Also finds what kind of memory it is. The runtime's transfers tell that by the address, so the
 * copy's direction only says which ends may not be ordinary memory. */
static cudaError_t check_end(struct wc_copy_end *end, const struct wc_copy_work *copy,
                             bool is_said_to_be_devices)
{
    uintptr_t start;
    size_t bytes;
    if (end->array)
        return cudaSuccess;
    RT_REQUIRE_ELSE((copy->rows == 1 && copy->slices == 1) || copy->row_bytes <= end->pitch_bytes,
                    cudaErrorInvalidPitchValue);
    RT_REQUIRE(!end->pitch_bytes || end->x_bytes + copy->row_bytes <= end->pitch_bytes);
    RT_REQUIRE(end->base && wc_span_of(end, copy, &start, &bytes));
    RT_REQUIRE(copy->slices == 1 || end->y + copy->rows <= end->rows);
    const struct wc_allocation *allocation = wc_allocation_of(start, 1);
    if (allocation)
        end->memory = wc_is_host_memory(allocation) ? WC_END_HOST : WC_END_DEVICE;
    else
        RT_REQUIRE(!is_said_to_be_devices || wc_rt_is_drivers_memory((void *)start));
    return cudaSuccess;
}

static struct wc_copy_end end_at(struct cudaPitchedPtr memory, struct cudaPos corner)
{
    return (struct wc_copy_end){(uintptr_t)memory.ptr, corner.x, corner.y, corner.z, memory.pitch,
                                .rows = memory.ysize};
}

/* NVIDIA's runtime counts both corners in texels, even one that is in plain memory. */
static cudaError_t count_in_bytes(struct wc_copy_work *copy, const struct wc_api_array *to,
                                  const struct wc_api_array *from)
{
    const size_t texel_bytes = wc_texel_bytes(&(to ? to : from)->storage->format);
    RT_REQUIRE(!from || wc_texel_bytes(&from->storage->format) == texel_bytes);
    RT_REQUIRE(!__builtin_mul_overflow(copy->row_bytes, texel_bytes, &copy->row_bytes) &&
               !__builtin_mul_overflow(copy->to.x_bytes, texel_bytes, &copy->to.x_bytes) &&
               !__builtin_mul_overflow(copy->from.x_bytes, texel_bytes, &copy->from.x_bytes));
    return cudaSuccess;
}

static cudaError_t find_arrays(const struct cudaMemcpy3DParms *described, bool is_in_bytes,
                               struct wc_copy_work *copy)
{
    if (!described->dstArray && !described->srcArray)
        return cudaSuccess;
    const struct wc_api_array *to = wc_object_find(described->dstArray, WC_KIND_array),
                              *from = wc_object_find(described->srcArray, WC_KIND_array);
    const unsigned on_device =
        (to ? cudaMemcpyHostToDevice : 0) | (from ? cudaMemcpyDeviceToHost : 0);
    RT_REQUIRE_ELSE(!to == !described->dstArray && !from == !described->srcArray,
                    cudaErrorInvalidResourceHandle);
    RT_REQUIRE(!(to && copy->to.base) && !(from && copy->from.base));
    RT_REQUIRE_ELSE(described->kind == cudaMemcpyDefault || !(on_device & ~described->kind),
                    cudaErrorInvalidMemcpyDirection);
    if (!is_in_bytes)
        RT_TRY(count_in_bytes(copy, to, from));
    if (from)
        RT_CALL(wc_copy_with_array(&copy->from, copy, from));
    return to ? wc_rt_result(wc_copy_with_array(&copy->to, copy, to)) : cudaSuccess;
}

/* Where an end is an array, the API's descriptions count its texels and not bytes. */
static cudaError_t describe_copy(const struct cudaMemcpy3DParms *copy, bool is_in_bytes,
                                 struct wc_work *work)
{
    RT_REQUIRE(copy);
    RT_REQUIRE_ELSE(copy->kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    *work = (struct wc_work){WC_WORK_COPY,
                             .copy = {end_at(copy->dstPtr, copy->dstPos),
                                      end_at(copy->srcPtr, copy->srcPos), copy->extent.width,
                                      copy->extent.height, copy->extent.depth, copy->kind}};
    if (wc_copy_is_empty(&work->copy))
        return cudaSuccess;
    RT_TRY(find_arrays(copy, is_in_bytes, &work->copy));
    RT_TRY(check_end(&work->copy.from, &work->copy, copy->kind & cudaMemcpyDeviceToHost));
    RT_TRY(check_end(&work->copy.to, &work->copy, copy->kind & cudaMemcpyHostToDevice));
    RT_REQUIRE(wc_copy_is_accessible(&work->copy));
    return cudaSuccess;
}

/* The device that has the memory, if that is another than the call's; else -1. */
static int other_owner(uintptr_t address)
{
    const struct wc_allocation *allocation = wc_allocation_of(address, 1);
    return allocation && !wc_is_host_memory(allocation) &&
                   allocation->home->device != wc_self.device
               ? wc_rt_number_of(allocation->home->device)
               : -1;
}

/* A synchronous copy also follows the work of the other devices whose memory it uses. */
static cudaError_t wait_for_owners(const struct cudaMemcpy3DParms *copy, bool *has_any)
{
    const int current = wc_rt_number_of(wc_self.device);
    const int owners[] = {other_owner((uintptr_t)copy->dstPtr.ptr),
                          other_owner((uintptr_t)copy->srcPtr.ptr)};
    for (size_t i = 0; i < WC_COUNT(owners); i++) {
        if (owners[i] < 0)
            continue;
        *has_any = true;
        RT_TRY(wc_rt_go_to(owners[i]));
        RT_TRY(wc_rt_wait_for_default());
    }
    return wc_rt_go_to(current);
}

cudaError_t wc_rt_copy_work(const struct cudaMemcpy3DParms *copy, struct wc_work *work)
{
    return describe_copy(copy, false, work);
}

static bool is_seen_by_host(const struct wc_copy_end *end)
{
    return !end->array && !is_only_devices(end->base);
}

static cudaError_t submit_copy(const struct cudaMemcpy3DParms *copy, bool is_in_bytes,
                               cudaStream_t handle)
{
    bool is_seen = false;
    if (wc_rt_device_count > 1 && handle == AND_WAIT && copy)
        RT_TRY(wait_for_owners(copy, &is_seen));
    RT_STREAM(stream, handle == AND_WAIT ? NULL : handle);
    struct wc_work work;
    RT_TRY(describe_copy(copy, is_in_bytes, &work));
    if (wc_copy_is_empty(&work.copy))
        return cudaSuccess;
    is_seen |= is_seen_by_host(&work.copy.to) || is_seen_by_host(&work.copy.from);
    RT_CALL(wc_submit(stream, &work));
    return handle == AND_WAIT && is_seen ? wc_rt_wait_for_default() : cudaSuccess;
}

cudaError_t wc_rt_copy_bytes_with_array(const struct cudaMemcpy3DParms *copy, cudaStream_t stream,
                                        bool waits)
{
    return submit_copy(copy, true, waits ? AND_WAIT : stream);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    RT_ENTER;
    return submit_copy(copy, false, stream);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    return cudaMemcpy3DAsync(copy, AND_WAIT);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t row_bytes, size_t rows, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    struct cudaMemcpy3DParms copy = wc_rt_copy_of_bytes(to, from, row_bytes, kind);
    copy.dstPtr.pitch = to_pitch;
    copy.srcPtr.pitch = from_pitch;
    copy.extent.height = rows;
    return cudaMemcpy3DAsync(&copy, stream);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t row_bytes, size_t rows, enum cudaMemcpyKind kind)
{
    return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, kind, AND_WAIT);
}

struct cudaMemcpy3DParms wc_rt_copy_of_bytes(void *to, const void *from, size_t bytes,
                                             enum cudaMemcpyKind kind)
{
    return (struct cudaMemcpy3DParms){.srcPtr = {(void *)from, bytes, bytes, 1},
                                      .dstPtr = {to, bytes, bytes, 1},
                                      .extent = {bytes, 1, 1},
                                      .kind = kind};
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return cudaMemcpyAsync(to, from, bytes, kind, AND_WAIT);
}

/* Addresses tell which devices are meant. */
static cudaError_t copy_between(const struct cudaMemcpy3DParms *copy, int to_device,
                                int from_device, cudaStream_t stream)
{
    RT_ENTER;
    RT_TRY(wc_rt_check_device(to_device));
    RT_TRY(wc_rt_check_device(from_device));
    return submit_copy(copy, false, stream);
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *peers, cudaStream_t stream)
{
    RT_REQUIRE(peers);
    const struct cudaMemcpy3DParms copy = {peers->srcArray, peers->srcPos,           peers->srcPtr,
                                           peers->dstArray, peers->dstPos,           peers->dstPtr,
                                           peers->extent,   cudaMemcpyDeviceToDevice};
    return copy_between(&copy, peers->dstDevice, peers->srcDevice, stream);
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy)
{
    return cudaMemcpy3DPeerAsync(copy, AND_WAIT);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream)
{
    const struct cudaMemcpy3DParms copy =
        wc_rt_copy_of_bytes(to, from, bytes, cudaMemcpyDeviceToDevice);
    return copy_between(&copy, to_device, from_device, stream);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, AND_WAIT);
}

/* Variables */

cudaError_t wc_rt_resolve_symbol(struct cudaMemcpy3DParms *copy, struct cudaPitchedPtr *end,
                                 size_t offset)
{
    const enum cudaMemcpyKind side =
        end == &copy->dstPtr ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    char *start;
    size_t size_bytes;
    RT_TRY(wc_rt_find_variable(end->ptr, &start, &size_bytes));
    RT_REQUIRE(offset <= size_bytes && copy->extent.width <= size_bytes - offset);
    RT_REQUIRE_ELSE(copy->kind == cudaMemcpyDefault || (copy->kind & side),
                    cudaErrorInvalidMemcpyDirection);
    const struct wc_allocation *variable = wc_allocation_of((uintptr_t)start, 1);
    if (end == &copy->dstPtr && variable && !(variable->access & PROT_WRITE))
        wc_rt_say("cudaMemcpyToSymbol() cannot write a const variable, whose value is compiled in");
    end->ptr = start + offset;
    return cudaSuccess;
}

static cudaError_t copy_variable(struct cudaMemcpy3DParms *copy, struct cudaPitchedPtr *end,
                                 size_t offset, cudaStream_t stream)
{
    RT_ENTER;
    if (copy->extent.width == 0)
        return cudaSuccess;
    RT_TRY(wc_rt_resolve_symbol(copy, end, offset));
    return submit_copy(copy, false, stream);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct cudaMemcpy3DParms copy = wc_rt_copy_of_bytes((void *)symbol, from, bytes, kind);
    return copy_variable(&copy, &copy.dstPtr, offset, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, AND_WAIT);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct cudaMemcpy3DParms copy = wc_rt_copy_of_bytes(to, symbol, bytes, kind);
    return copy_variable(&copy, &copy.srcPtr, offset, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, AND_WAIT);
}

/* Fills */

cudaError_t wc_rt_fill_work(const struct cudaMemsetParams *fill, struct wc_work *work)
{
    RT_REQUIRE(fill &&
               (fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4));
    const uintptr_t to = (uintptr_t)fill->dst;
    size_t row_bytes;
    RT_REQUIRE(!__builtin_mul_overflow(fill->width, fill->elementSize, &row_bytes));
    *work =
        (struct wc_work){WC_WORK_FILL, .fill = {to, fill->pitch, fill->width, fill->height,
                                                fill->value, .element_bytes = fill->elementSize}};
    if (!row_bytes || !fill->height)
        return cudaSuccess;
    RT_REQUIRE((to | (fill->height > 1 ? fill->pitch : 0)) % fill->elementSize == 0);
    RT_REQUIRE(fill->height == 1 || row_bytes <= fill->pitch);
    work->fill.is_unlisted = !wc_allocation_of(to, 1) && wc_rt_is_drivers_memory(fill->dst);
    RT_REQUIRE(wc_fill_is_accessible(&work->fill));
    return cudaSuccess;
}

cudaError_t warpc_cuda_fill_(const struct cudaMemsetParams *fill, cudaStream_t handle, int is_async)
{
    RT_ENTER;
    RT_STREAM(stream, handle);
    struct wc_work work;
    RT_TRY(wc_rt_fill_work(fill, &work));
    if (!fill->width || !fill->height)
        return cudaSuccess;
    RT_CALL(wc_submit(stream, &work));
    return is_async || is_only_devices((uintptr_t)fill->dst) ? cudaSuccess
                                                             : wc_rt_wait_for_default();
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t row_bytes, size_t rows,
                              cudaStream_t stream)
{
    const struct cudaMemsetParams fill = {to, pitch, (unsigned char)byte, 1, row_bytes, rows};
    return warpc_cuda_fill_(&fill, stream == AND_WAIT ? NULL : stream, stream != AND_WAIT);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t row_bytes, size_t rows)
{
    return cudaMemset2DAsync(to, pitch, byte, row_bytes, rows, AND_WAIT);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream)
{
    return cudaMemset2DAsync(to, bytes, byte, bytes, 1, stream);
}

cudaError_t cudaMemset(void *to, int byte, size_t bytes)
{
    return cudaMemsetAsync(to, byte, bytes, AND_WAIT);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int byte, struct cudaExtent extent,
                              cudaStream_t stream)
{
    size_t rows;
    RT_REQUIRE(extent.depth <= 1 || extent.height <= to.ysize);
    RT_REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &rows));
    if (extent.height == to.ysize || !rows || !extent.width)
        return cudaMemset2DAsync(to.ptr, to.pitch, byte, extent.width, rows, stream);
    for (size_t z = 0; z < extent.depth; z++)
        RT_TRY(cudaMemset2DAsync((char *)to.ptr + (z * to.ysize * to.pitch), to.pitch, byte,
                                 extent.width, extent.height, stream));
    return cudaSuccess;
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int byte, struct cudaExtent extent)
{
    return cudaMemset3DAsync(to, byte, extent, AND_WAIT);
}
