/* Virtual memory, on the CPU: the host's own mappings. Physical memory is a shared mapping that
 * nobody touches, and mapping it makes a second view of its pages within a reservation. */
#include "dropin/cuda/memory/memory.h"

#include <sys/mman.h>

enum { GRANULE_BYTES = 2 << 20 };

struct wc_cu_physical {
    struct wc_object object;
    void *pages;
    size_t size_bytes;
    CUmemAllocationProp properties;
    unsigned references, mappings;
};

struct reservation {
    CUdeviceptr start;
    size_t size_bytes, mappings;
};

static struct wc_list reservations;

bool wc_has_virtual_memory(void)
{
    return wc_is_on_cpu() && !wc_checking;
}

static CUresult check_support(void)
{
    if (wc_has_virtual_memory())
        return CUDA_SUCCESS;
    wc_say("virtual memory works only on the CPU, and without --check");
    return CUDA_ERROR_NOT_SUPPORTED;
}

static bool is_granular(size_t bytes)
{
    return bytes % GRANULE_BYTES == 0;
}

/* Reservations */

static void *map_nothing(CUdeviceptr start, size_t bytes, int flags)
{
    return mmap((void *)start, bytes, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

static CUresult reserve(CUdeviceptr wish, size_t bytes, size_t alignment, CUdeviceptr *start)
{
    if (wish && wish % alignment == 0 &&
        map_nothing(wish, bytes, MAP_FIXED_NOREPLACE) != MAP_FAILED)
        return CU_GIVE(start, wish);
    char *room = bytes < SIZE_MAX - alignment ? map_nothing(0, bytes + alignment, 0) : MAP_FAILED;
    CU_REQUIRE_ELSE(room != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
    const size_t before = -(uintptr_t)room & (alignment - 1);
    if (before)
        munmap(room, before);
    munmap(room + before + bytes, alignment - before);
    return CU_GIVE(start, (CUdeviceptr)room + before);
}

static struct reservation *reservation_of(CUdeviceptr start, size_t bytes)
{
    WC_EACH_ITEM(struct reservation, range, reservations)
        if (start - range->start < range->size_bytes &&
            bytes <= range->size_bytes - (start - range->start))
            return range;
    return NULL;
}

bool wc_is_reserved(CUdeviceptr address)
{
    return reservation_of(address, 1);
}

CUresult wc_cu_memory_address_reserve(CUdeviceptr *start, size_t bytes, size_t alignment,
                                      CUdeviceptr wish, unsigned long long flags)
{
    CU_TRY(check_support());
    CU_REQUIRE(start && bytes && is_granular(bytes) && !(alignment & (alignment - 1)) && !flags);
    CU_TRY(reserve(wish, bytes, alignment > GRANULE_BYTES ? alignment : GRANULE_BYTES, start));
    wc_list_add(&reservations,
                wc_duplicate(&(struct reservation){*start, bytes, 0}, sizeof(struct reservation)));
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_address_free(CUdeviceptr start, size_t bytes)
{
    struct reservation *range = reservation_of(start, bytes);
    CU_REQUIRE(range && range->size_bytes == bytes && !range->mappings);
    munmap((void *)start, bytes);
    wc_list_remove(&reservations, range);
    free(range);
    return CUDA_SUCCESS;
}

/* Physical memory */

static void destroy_if_unused(struct wc_cu_physical *physical)
{
    if (physical->references || physical->mappings)
        return;
    munmap(physical->pages, physical->size_bytes);
    wc_count_device_bytes(-(ptrdiff_t)physical->size_bytes);
    wc_object_destroy(physical);
}

static CUresult check_properties(const CUmemAllocationProp *properties)
{
    CU_TRY(check_support());
    CU_REQUIRE(properties);
    return wc_check_place(&properties->location, properties->type);
}

CUresult wc_cu_memory_get_allocation_granularity(size_t *bytes,
                                                 const CUmemAllocationProp *properties,
                                                 CUmemAllocationGranularity_flags option)
{
    CU_TRY(check_properties(properties));
    CU_REQUIRE(option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    return CU_GIVE(bytes, GRANULE_BYTES);
}

CUresult wc_cu_memory_create(CUmemGenericAllocationHandle *handle, size_t bytes,
                             const CUmemAllocationProp *properties, unsigned long long flags)
{
    CU_TRY(check_properties(properties));
    CU_REQUIRE(handle && bytes && is_granular(bytes) && !flags);
    CU_REQUIRE_ELSE(!properties->requestedHandleTypes, CUDA_ERROR_NOT_SUPPORTED);
    CU_REQUIRE_ELSE(bytes <= wc_free_device_bytes(), CUDA_ERROR_OUT_OF_MEMORY);
    void *pages = mmap(NULL, bytes, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CU_REQUIRE_ELSE(pages != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
    wc_count_device_bytes((ptrdiff_t)bytes);
    struct wc_cu_physical *physical = WC_NEW(physical, NULL, NULL);
    physical->pages = pages;
    physical->size_bytes = bytes;
    physical->properties = *properties;
    physical->references = 1;
    return CU_GIVE(handle, (uintptr_t)physical->object.handle);
}

CUresult wc_cu_memory_release(CUmemGenericAllocationHandle handle)
{
    CU_FIND(physical, physical, (void *)handle);
    CU_REQUIRE(physical->references);
    physical->references--;
    destroy_if_unused(physical);
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_retain_allocation_handle(CUmemGenericAllocationHandle *handle, void *address)
{
    const struct wc_allocation *mapping = wc_allocation_of((CUdeviceptr)address, 1);
    CU_REQUIRE(handle && mapping && mapping->physical);
    struct wc_cu_physical *physical = mapping->physical;
    physical->references++;
    return CU_GIVE(handle, (uintptr_t)physical->object.handle);
}

CUresult wc_cu_memory_get_allocation_properties_from_handle(CUmemAllocationProp *properties,
                                                            CUmemGenericAllocationHandle handle)
{
    CU_FIND(physical, physical, (void *)handle);
    return CU_GIVE(properties, physical->properties);
}

/* Mappings */

CUresult wc_cu_memory_map(CUdeviceptr start, size_t bytes, size_t offset_bytes,
                          CUmemGenericAllocationHandle handle, unsigned long long flags)
{
    CU_FIND(physical, physical, (void *)handle);
    struct reservation *range = reservation_of(start, bytes);
    CU_REQUIRE(range && bytes && is_granular(start | bytes) && !flags);
    CU_REQUIRE_ELSE(!offset_bytes && bytes == physical->size_bytes, CUDA_ERROR_NOT_SUPPORTED);
    struct wc_allocation *mapping =
        wc_record_allocation(NULL, WC_ORIGIN_MAPPED, (void *)start, bytes);
    CU_REQUIRE(mapping);
    if (mremap(physical->pages, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, start) == MAP_FAILED) {
        wc_object_destroy(mapping);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    mapping->physical = physical;
    physical->mappings++;
    range->mappings++;
    return CUDA_SUCCESS;
}

static CUresult check_whole_mappings(CUdeviceptr start, size_t bytes)
{
    CU_REQUIRE(bytes && wc_is_accessible(start, bytes, PROT_NONE) &&
               wc_allocation_of(start, 1)->physical);
    CU_REQUIRE(wc_allocation_of(start, 1)->start == start);
    CU_REQUIRE(!wc_allocation_of(start + bytes - 1, 2));
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_unmap(CUdeviceptr start, size_t bytes)
{
    wc_wait_for_device();
    CU_TRY(check_whole_mappings(start, bytes));
    map_nothing(start, bytes, MAP_FIXED);
    for (const CUdeviceptr end = start + bytes; start < end;) {
        struct wc_allocation *mapping = wc_allocation_of(start, 1);
        struct wc_cu_physical *physical = mapping->physical;
        reservation_of(start, 1)->mappings--;
        start += mapping->size_bytes;
        wc_object_destroy(mapping);
        physical->mappings--;
        destroy_if_unused(physical);
    }
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_set_access(CUdeviceptr start, size_t bytes, const CUmemAccessDesc *accesses,
                                 size_t count)
{
    _Static_assert(CU_MEM_ACCESS_FLAGS_PROT_READ == PROT_READ &&
                       CU_MEM_ACCESS_FLAGS_PROT_READWRITE == (PROT_READ | PROT_WRITE),
                   "the flags serve mprotect()");
    CU_REQUIRE(accesses && count);
    for (size_t i = 0; i < count; i++) {
        CU_TRY(wc_check_place(&accesses[i].location, CU_MEM_ALLOCATION_TYPE_PINNED));
        CU_REQUIRE(accesses[i].flags <= CU_MEM_ACCESS_FLAGS_PROT_READWRITE &&
                   accesses[i].flags != PROT_WRITE);
    }
    const CUmemAccess_flags access = accesses[count - 1].flags;
    if (access != CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
        wc_wait_for_device(); /* a queued copy counts on the access that it was checked for */
    CU_TRY(check_whole_mappings(start, bytes));
    CU_REQUIRE_ELSE(!mprotect((void *)start, bytes, (int)access), CUDA_ERROR_OUT_OF_MEMORY);
    for (const CUdeviceptr end = start + bytes; start < end;) {
        struct wc_allocation *mapping = wc_allocation_of(start, 1);
        mapping->access = (int)access;
        start += mapping->size_bytes;
    }
    return CUDA_SUCCESS;
}

CUresult wc_cu_memory_get_access(unsigned long long *flags, const CUmemLocation *location,
                                 CUdeviceptr address)
{
    const struct wc_allocation *mapping = wc_allocation_of(address, 1);
    CU_TRY(wc_check_place(location, CU_MEM_ALLOCATION_TYPE_PINNED));
    CU_REQUIRE(mapping && mapping->physical);
    return CU_GIVE(flags, (unsigned)mapping->access);
}
