/* Allocating and freeing: device, pitched, managed, pinned and registered memory. */
#include "dropin/cuda/memory/memory.h"

#include "dropin/cuda/streams/work.h"
#include "runtime/check/check.h"

#include <search.h>

enum { PITCH_ALIGNMENT = 512, MAX_RETIRED_COUNT = 4096, RETIRED_SHARE = 16 };

static void *allocations; /* a tree, in which ranges that overlap are equal */
static size_t device_bytes;

/* Memory that the program has given up. The runtime frees only after a wait for the device, so it
 * is kept until there is one anyway. */
static struct wc_list retired;
static size_t retired_bytes;

static int compare_ranges(const void *left, const void *right)
{
    const struct wc_cu_allocation *a = left, *b = right;
    if (a->start < b->start)
        return b->start - a->start >= a->size_bytes ? -1 : 0;
    return a->start - b->start >= b->size_bytes;
}

static struct wc_cu_allocation *overlapping(CUdeviceptr start, size_t size_bytes)
{
    const struct wc_cu_allocation key = {.start = start, .size_bytes = size_bytes};
    void **found = tfind(&key, &allocations, compare_ranges);
    return found ? *found : NULL;
}

struct wc_cu_allocation *wc_allocation_of(CUdeviceptr start, size_t size_bytes)
{
    struct wc_cu_allocation *found = overlapping(start, 1);
    return found && size_bytes <= found->size_bytes - (start - found->start) ? found : NULL;
}

static void release(void *object)
{
    struct wc_cu_allocation *allocation = object;
    tdelete(allocation, &allocations, compare_ranges);
    wc_pool_take_back(allocation);
    if (allocation->origin <= WC_ORIGIN_GRAPH)
        device_bytes -= allocation->size_bytes;
    if (allocation->origin <= WC_ORIGIN_PINNED) {
        wc_list_add(&retired, (void *)allocation->start);
        retired_bytes += allocation->size_bytes;
    }
}

static warpc_status free_after_wait(struct wc_list *memory)
{
    warpc_status status = warpc_sync();
    WC_EACH_ITEM(void, start, *memory)
        warpc_free(start);
    wc_list_clear(memory);
    return status;
}

CUresult wc_drain(void)
{
    struct wc_list memory = retired;
    retired = (struct wc_list){0};
    retired_bytes = 0;
    const CUresult result = WC_UNLOCKED(free_after_wait(&memory));
    return result ? result : wc_fault;
}

struct wc_cu_allocation *wc_record_allocation(struct wc_cu_context *context, enum wc_origin origin,
                                              void *start, size_t size_bytes)
{
    if (!size_bytes || overlapping((CUdeviceptr)start, size_bytes))
        return NULL;
    struct wc_cu_allocation *allocation = WC_NEW(allocation, context, release);
    allocation->start = (CUdeviceptr)start;
    allocation->size_bytes = size_bytes;
    allocation->origin = origin;
    allocation->is_managed = origin == WC_ORIGIN_MANAGED;
    allocation->syncs_copies = origin == WC_ORIGIN_DEVICE;
    device_bytes += origin <= WC_ORIGIN_GRAPH ? size_bytes : 0;
    tsearch(allocation, &allocations, compare_ranges);
    return allocation;
}

/* The host counts only pages that were touched, so the free amount is reckoned here: it falls by
 * each allocation, as programs expect. */
size_t wc_free_device_bytes(void)
{
    static size_t budget_bytes;
    if (!budget_bytes &&
        (warpc_memory_available(&budget_bytes) || budget_bytes > wc_exec_device->memory_bytes))
        budget_bytes = wc_exec_device->memory_bytes;
    return budget_bytes > device_bytes ? budget_bytes - device_bytes : 0;
}

void wc_count_device_bytes(ptrdiff_t change)
{
    device_bytes += (size_t)change;
}

CUresult wc_allocate(struct wc_cu_context *context, enum wc_origin origin, size_t size_bytes,
                     struct wc_cu_allocation **allocation)
{
    /* The host would promise any amount, and kill the program for touching it. */
    CU_REQUIRE_ELSE(origin > WC_ORIGIN_GRAPH || size_bytes <= wc_free_device_bytes(),
                    CUDA_ERROR_OUT_OF_MEMORY);
    void *start = origin == WC_ORIGIN_PINNED    ? warpc_alloc_pinned(size_bytes)
                  : origin == WC_ORIGIN_MANAGED ? warpc_alloc_managed(size_bytes)
                                                : warpc_alloc(size_bytes);
    CU_REQUIRE_ELSE(start, CUDA_ERROR_OUT_OF_MEMORY);
    /* What overlaps is memory that the program freed while it was still registered. */
    for (struct wc_cu_allocation *stale; (stale = overlapping((CUdeviceptr)start, size_bytes));)
        wc_object_destroy(stale);
    return CU_GIVE(allocation, wc_record_allocation(context, origin, start, size_bytes));
}

static CUresult allocate(enum wc_origin origin, size_t size_bytes, unsigned host_flags,
                         void *pointer)
{
    CU_CURRENT(context);
    CU_REQUIRE(pointer && size_bytes);
    CU_TRY(wc_refuse_unsafe_call());
    struct wc_cu_allocation *allocation;
    CU_TRY(wc_allocate(context, origin, size_bytes, &allocation));
    allocation->host_flags = host_flags;
    memcpy(pointer, &allocation->start, sizeof allocation->start);
    return CUDA_SUCCESS;
}

static CUresult free_host_memory(void *start, enum wc_origin origin)
{
    struct wc_cu_allocation *allocation = wc_allocation_of((CUdeviceptr)start, 1);
    CU_REQUIRE(allocation && allocation->start == (CUdeviceptr)start);
    CU_REQUIRE(allocation->origin == origin);
    wc_object_destroy(allocation);
    return wc_drain();
}

/* The checker can tell of a use after free only once the runtime has had the memory back. */
static bool has_retired_enough(void)
{
    return wc_checking || retired.count > MAX_RETIRED_COUNT ||
           retired_bytes > wc_exec_device->memory_bytes / RETIRED_SHARE;
}

CUresult wc_free_device_memory(CUdeviceptr start, bool waits)
{
    if (!start)
        return CUDA_SUCCESS;
    struct wc_cu_allocation *allocation = wc_allocation_of(start, 1);
    CU_REQUIRE(allocation && allocation->start == start && allocation->origin <= WC_ORIGIN_MANAGED);
    waits = waits && !allocation->pool;
    if (allocation->origin == WC_ORIGIN_GRAPH)
        CU_TRY(wc_free_graph_memory(allocation));
    else
        wc_object_destroy(allocation);
    return waits || has_retired_enough() ? wc_drain() : CUDA_SUCCESS;
}

CUresult wc_cu_memory_alloc_v2(CUdeviceptr *pointer, size_t bytes)
{
    return allocate(WC_ORIGIN_DEVICE, bytes, 0, pointer);
}

CUresult wc_cu_memory_alloc_pitch_v2(CUdeviceptr *pointer, size_t *pitch_bytes, size_t row_bytes,
                                     size_t rows, unsigned element_bytes)
{
    CU_REQUIRE(pitch_bytes && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16));
    size_t pitch = (row_bytes + PITCH_ALIGNMENT - 1) & -(size_t)PITCH_ALIGNMENT, bytes;
    CU_REQUIRE(!__builtin_mul_overflow(pitch, rows, &bytes));
    CU_TRY(allocate(WC_ORIGIN_DEVICE, bytes, 0, pointer));
    return CU_GIVE(pitch_bytes, pitch);
}

CUresult wc_cu_memory_alloc_managed(CUdeviceptr *pointer, size_t bytes, unsigned flags)
{
    CU_REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
    return allocate(WC_ORIGIN_MANAGED, bytes, 0, pointer);
}

CUresult wc_cu_memory_free_v2(CUdeviceptr pointer)
{
    CU_TRY(wc_refuse_unsafe_call());
    return wc_free_device_memory(pointer, true);
}

CUresult wc_cu_memory_host_alloc(void **pointer, size_t bytes, unsigned flags)
{
    CU_CURRENT(context);
    CU_REQUIRE(flags < 2 * CU_MEMHOSTALLOC_WRITECOMBINED);
    if (bytes == 0)
        return CU_GIVE(pointer, NULL);
    return allocate(WC_ORIGIN_PINNED, bytes, flags | CU_MEMHOSTALLOC_DEVICEMAP, pointer);
}

CUresult wc_cu_memory_alloc_host_v2(void **pointer, size_t bytes)
{
    return wc_cu_memory_host_alloc(pointer, bytes, 0);
}

CUresult wc_cu_memory_free_host(void *pointer)
{
    CU_TRY(wc_refuse_unsafe_call());
    return pointer ? free_host_memory(pointer, WC_ORIGIN_PINNED) : CUDA_SUCCESS;
}

CUresult wc_cu_memory_host_register_v2(void *pointer, size_t bytes, unsigned flags)
{
    CU_CURRENT(context);
    CU_REQUIRE(pointer && bytes && flags < 2 * CU_MEMHOSTREGISTER_READ_ONLY);
    CU_REQUIRE_ELSE(wc_is_on_cpu(), CUDA_ERROR_NOT_SUPPORTED);
    CU_TRY(wc_refuse_unsafe_call());
    const struct wc_cu_allocation *known = overlapping((CUdeviceptr)pointer, bytes);
    CU_REQUIRE(!known || known->origin == WC_ORIGIN_REGISTERED);
    CU_REQUIRE_ELSE(!known, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    wc_record_allocation(context, WC_ORIGIN_REGISTERED, pointer, bytes)->host_flags =
        (flags & CU_MEMHOSTREGISTER_PORTABLE) | CU_MEMHOSTALLOC_DEVICEMAP;
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_memory_host_register, wc_cu_memory_host_register_v2);

CUresult wc_cu_memory_host_unregister(void *pointer)
{
    CU_REQUIRE(pointer);
    CU_REQUIRE_ELSE(wc_allocation_of((CUdeviceptr)pointer, 1),
                    CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    return free_host_memory(pointer, WC_ORIGIN_REGISTERED);
}

CUresult wc_cu_memory_host_get_flags(unsigned *flags, void *pointer)
{
    CU_CURRENT(context);
    const struct wc_cu_allocation *allocation = wc_allocation_of((CUdeviceptr)pointer, 1);
    CU_REQUIRE(allocation && wc_is_host_memory(allocation));
    return CU_GIVE(flags, allocation->host_flags);
}

CUresult wc_cu_memory_host_get_device_pointer_v2(CUdeviceptr *address, void *pointer,
                                                 unsigned flags)
{
    CU_REQUIRE(flags == 0);
    CU_TRY(wc_cu_memory_host_get_flags(&flags, pointer));
    if (wc_checking && wc_allocation_of((CUdeviceptr)pointer, 1)->origin == WC_ORIGIN_REGISTERED) {
        wc_say("with --check, kernels cannot use registered memory: take it from cuMemHostAlloc");
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    return CU_GIVE(address, (CUdeviceptr)pointer);
}

CUresult wc_cu_memory_get_address_range_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr pointer)
{
    CU_CURRENT(context);
    const struct wc_cu_allocation *allocation = wc_allocation_of(pointer, 1);
    CU_REQUIRE_ELSE(allocation, CUDA_ERROR_NOT_FOUND);
    CU_OFFER(start, allocation->start);
    CU_OFFER(bytes, allocation->size_bytes);
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_get_info_v2(size_t *free_bytes, size_t *total_bytes)
{
    CU_CURRENT(context);
    CU_OFFER(free_bytes, wc_free_device_bytes());
    CU_OFFER(total_bytes, wc_exec_device->memory_bytes);
    return CUDA_SUCCESS;
}

/* Hints for managed memory. They are checked, and never change a result. */

static CUresult find_managed(CUdeviceptr start, size_t bytes, struct wc_cu_allocation **allocation)
{
    *allocation = wc_allocation_of(start, bytes);
    CU_REQUIRE(bytes && *allocation && (*allocation)->is_managed);
    return CUDA_SUCCESS;
}

static CUdevice device_at(CUmemLocation location)
{
    return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : CU_DEVICE_CPU;
}

CUresult wc_cu_memory_prefetch_async(CUdeviceptr start, size_t bytes, CUdevice device,
                                     CUstream handle)
{
    struct wc_cu_allocation *allocation;
    CU_STREAM(stream, handle);
    CU_TRY(wc_refuse_in_capture(stream));
    CU_TRY(find_managed(start, bytes, &allocation));
    return device == CU_DEVICE_CPU ? CUDA_SUCCESS : wc_check_device(device);
}

CUresult wc_cu_memory_prefetch_async_v2(CUdeviceptr start, size_t bytes, CUmemLocation location,
                                        unsigned flags, CUstream stream)
{
    CU_REQUIRE(flags == 0 && location.type != CU_MEM_LOCATION_TYPE_INVALID);
    return wc_cu_memory_prefetch_async(start, bytes, device_at(location), stream);
}

CUresult wc_cu_memory_advise(CUdeviceptr start, size_t bytes, CUmem_advise advice, CUdevice device)
{
    struct wc_cu_allocation *allocation;
    CU_CURRENT(context);
    CU_TRY(find_managed(start, bytes, &allocation));
    CU_REQUIRE(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY &&
               advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY);
    bool names_device =
        advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
    return names_device && device != CU_DEVICE_CPU ? wc_check_device(device) : CUDA_SUCCESS;
}

CUresult wc_cu_memory_advise_v2(CUdeviceptr start, size_t bytes, CUmem_advise advice,
                                CUmemLocation location)
{
    CU_REQUIRE(location.type != CU_MEM_LOCATION_TYPE_INVALID);
    return wc_cu_memory_advise(start, bytes, advice, device_at(location));
}

CUresult wc_cu_stream_attach_mem_async(CUstream handle, CUdeviceptr start, size_t bytes,
                                       unsigned flags)
{
    struct wc_cu_allocation *allocation;
    CU_STREAM(stream, handle);
    CU_REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
               flags == CU_MEM_ATTACH_SINGLE);
    return find_managed(start, bytes ? bytes : 1, &allocation);
}
