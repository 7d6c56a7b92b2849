/* Allocations, pointers, copies and fills. */
#include "fixture.h"

static void allocations_have_bounds(void)
{
    start();
    CUdeviceptr data, base;
    size_t bytes, free_before, free_after;
    char host[2048] = "";
    FAILS(INVALID_VALUE, cuMemAlloc(&data, 0));
    FAILS(INVALID_VALUE, cuMemAlloc(NULL, 4));
    FAILS(OUT_OF_MEMORY, cuMemAlloc(&data, 1ULL << 50));
    OK(cuMemAlloc(&data, 1024));
    EQUAL(data % 256, 0);
    OK(cuMemGetAddressRange(&base, &bytes, data + 100));
    HOLDS(base == data && bytes == 1024);
    FAILS(INVALID_VALUE, cuMemcpyHtoD(data, host, 1025));
    FAILS(INVALID_VALUE, cuMemcpyDtoH(host, data + 1000, 25));
    FAILS(INVALID_VALUE, cuMemcpyHtoD(0, host, 4));
    FAILS(INVALID_VALUE, cuMemcpyHtoD(data, NULL, 4));
    OK(cuMemcpyHtoD(0, NULL, 0));
    FAILS(INVALID_VALUE, cuMemsetD8(data, 0, 1025));
    FAILS(INVALID_VALUE, cuMemsetD32(data + 2, 0, 1));
    FAILS(INVALID_VALUE, cuMemFree(data + 4));
    FAILS(INVALID_VALUE, cuMemFreeHost((void *)data));
    OK(cuMemFree(data));
    FAILS(INVALID_VALUE, cuMemFree(data));
    FAILS(INVALID_VALUE, cuMemcpyDtoH(host, data, 4));
    FAILS(NOT_FOUND, cuMemGetAddressRange(&base, &bytes, data));
    OK(cuMemFree(0));

    OK(cuMemGetInfo(&free_before, &bytes));
    OK(cuMemAlloc(&data, 64 << 20));
    OK(cuMemGetInfo(&free_after, &bytes));
    HOLDS(free_after < free_before && free_before <= bytes);
}

static unsigned attribute_of(CUpointer_attribute attribute, CUdeviceptr pointer)
{
    unsigned long long value = 0;
    OK(cuPointerGetAttributes(1, &attribute, (void *[]){&value}, pointer));
    return (unsigned)value;
}

static void pointers_know_their_kind(void)
{
    CUcontext owner, context = start();
    CUdeviceptr managed, mapped, data = zeros(4);
    void *pinned, *host;
    unsigned flags;
    OK(cuMemHostAlloc(&pinned, 64, CU_MEMHOSTALLOC_PORTABLE));
    FAILS(INVALID_VALUE, cuMemHostAlloc(&host, 64, 64));
    FAILS(INVALID_VALUE, cuMemAllocManaged(&managed, 64, 0));
    OK(cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL));
    EQUAL(attribute_of(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, data + 4), CU_MEMORYTYPE_DEVICE);
    EQUAL(attribute_of(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)pinned), CU_MEMORYTYPE_HOST);
    EQUAL(attribute_of(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)&flags), 0);
    EQUAL(attribute_of(CU_POINTER_ATTRIBUTE_IS_MANAGED, managed), 1);
    EQUAL(attribute_of(CU_POINTER_ATTRIBUTE_IS_MANAGED, data), 0);
    EQUAL(attribute_of(CU_POINTER_ATTRIBUTE_RANGE_SIZE, data), 16);
    OK(cuPointerSetAttribute(&(unsigned){1}, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, data));
    EQUAL(attribute_of(CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, data), 1);
    OK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, data));
    HOLDS(owner == context);
    FAILS(INVALID_VALUE, cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, data));
    FAILS(INVALID_VALUE,
          cuPointerGetAttribute(&flags, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)&flags));
    OK(cuMemHostGetFlags(&flags, pinned));
    EQUAL(flags, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    OK(cuMemHostGetDevicePointer(&mapped, pinned, 0));
    HOLDS(mapped == (CUdeviceptr)pinned);
    FAILS(INVALID_VALUE, cuMemFree(mapped));
    OK(cuMemFreeHost(pinned));

    const CUmemLocation device = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    OK(cuMemAdvise(managed, 64, CU_MEM_ADVISE_SET_READ_MOSTLY, device));
    FAILS(INVALID_VALUE, cuMemPrefetchAsync(data, 16, device, 0, NULL));
    OK(cuStreamAttachMemAsync(NULL, managed, 0, CU_MEM_ATTACH_GLOBAL));
    OK(cuMemFree(managed));
}

static void host_memory_is_registered_once(void)
{
    start();
    unsigned *host = aligned_alloc(4096, 4096);
    CUdeviceptr mapped = 0;
    FAILS(INVALID_VALUE, cuMemHostGetDevicePointer(&mapped, host, 0));
    OK(cuMemHostRegister(host, 4096, CU_MEMHOSTREGISTER_DEVICEMAP));
    FAILS(HOST_MEMORY_ALREADY_REGISTERED, cuMemHostRegister(host, 4096, 0));
    OK(cuMemHostGetDevicePointer(&mapped, host, 0));
    OK(cuMemsetD32(mapped, 0x01020304, 1024));
    OK(cuCtxSynchronize());
    EQUAL(host[1023], 0x01020304);
    OK(cuMemHostUnregister(host));
    FAILS(HOST_MEMORY_NOT_REGISTERED, cuMemHostUnregister(host));
    free(host);
}

static void fills_keep_to_their_elements(void)
{
    start();
    CUdeviceptr data = zeros(1000);
    OK(cuMemsetD32(data + 4, 0xa1b2c3d4, 997));
    HOLDS(word_at(data, 0) == 0 && word_at(data, 997) == 0xa1b2c3d4 && word_at(data, 998) == 0);
    OK(cuMemsetD16Async(data + 2, 0x1234, 2, NULL));
    OK(cuMemsetD8Async(data + 7, 0x77, 1, NULL));
    HOLDS(word_at(data, 0) == 0x12340000 && word_at(data, 1) == 0x77b21234);

    size_t pitch;
    FAILS(INVALID_VALUE, cuMemAllocPitch(&data, &pitch, 40, 6, 3));
    OK(cuMemAllocPitch(&data, &pitch, 40, 6, 4));
    OK(cuMemsetD2D8(data, pitch, 0, 40, 6));
    OK(cuMemsetD2D32(data, pitch, 0x10203, 3, 5));
    for (size_t row = 0; row < 6; row++)
        for (size_t x = 0; x < 4; x++)
            EQUAL(word_at(data + row * pitch, x), row < 5 && x < 3 ? 0x10203 : 0);
    FAILS(INVALID_VALUE, cuMemsetD2D8(data, 8, 0, 40, 2));
}

static void copies_take_a_box(void)
{
    CUcontext context = start();
    unsigned cube[4][5][6], box[2][3][4] = {0}, plane[2][2] = {0};
    for (unsigned i = 0; i < 120; i++)
        cube[i / 30][i / 6 % 5][i % 6] = i;
    CUdeviceptr first = zeros(120), second = zeros(120), third = zeros(120);
    OK(cuMemcpy(first, (CUdeviceptr)cube, sizeof cube));
    OK(cuMemcpyDtoD(second, first, sizeof cube));
    OK(cuMemcpyPeer(third, context, second, context, sizeof cube));
    CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = third,
                          .srcXInBytes = 8,
                          .srcY = 1,
                          .srcZ = 2,
                          .srcPitch = 24,
                          .srcHeight = 5,
                          .dstMemoryType = CU_MEMORYTYPE_HOST,
                          .dstHost = box,
                          .dstPitch = 16,
                          .dstHeight = 3,
                          .WidthInBytes = 16,
                          .Height = 3,
                          .Depth = 2};
    OK(cuMemcpy3D(&copy));
    for (unsigned i = 0; i < 24; i++)
        EQUAL(box[i / 12][i / 4 % 3][i % 4], cube[2 + i / 12][1 + i / 4 % 3][2 + i % 4]);
    copy.srcZ = 3;
    FAILS(INVALID_VALUE, cuMemcpy3D(&copy));

    CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = third,
                          .srcXInBytes = 4,
                          .srcY = 2,
                          .srcPitch = 24,
                          .dstMemoryType = CU_MEMORYTYPE_HOST,
                          .dstHost = plane,
                          .dstPitch = 8,
                          .WidthInBytes = 8,
                          .Height = 2};
    OK(cuMemcpy2DUnaligned(&rows));
    HOLDS(plane[0][0] == 13 && plane[1][1] == 20);
    rows.dstPitch = 4;
    FAILS(INVALID_VALUE, cuMemcpy2D(&rows));
}

static void copies_come_in_batches(void)
{
    start();
    CUstream stream = new_stream(0);
    const unsigned words[2][3] = {{1, 2, 3}, {4, 5, 6}};
    CUdeviceptr data = zeros(6), to[] = {data + 4, data};
    CUdeviceptr from[] = {(CUdeviceptr)words[0], (CUdeviceptr)words[1]};
    size_t bytes[] = {8, 4}, first = 0;
    CUmemcpyAttributes attributes = {.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_ANY};
    FAILS(INVALID_VALUE, cuMemcpyBatchAsync(to, from, bytes, 2, &attributes, &first, 1, NULL));
    OK(cuMemcpyBatchAsync(to, from, bytes, 2, &attributes, &first, 1, stream));
    HOLDS(word_at(data, 0) == 4 && word_at(data, 2) == 2 && word_at(data, 3) == 0);

    CUDA_MEMCPY3D_BATCH_OP column = {
        .src = {CU_MEMCPY_OPERAND_TYPE_POINTER,
                .op.ptr = {(CUdeviceptr)&words[0][2], .rowLength = 12}},
        .dst = {CU_MEMCPY_OPERAND_TYPE_POINTER, .op.ptr = {.ptr = data + 16}},
        .extent = {4, 2, 1},
        .srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_ANY};
    OK(cuMemcpy3DBatchAsync(1, &column, 0, stream));
    HOLDS(word_at(data, 4) == 3 && word_at(data, 5) == 6);
}

static void pools_count_their_memory(void)
{
    start();
    CUstream stream = new_stream(0);
    CUmemoryPool pool, found;
    CUdeviceptr data;
    cuuint64_t bytes = 0;
    OK(cuMemAllocAsync(&data, 4096, stream));
    OK(cuMemsetD32Async(data, 7, 1024, stream));
    EQUAL(word_at(data, 1023), 7);
    OK(cuMemFreeAsync(data, stream));
    OK(cuDeviceGetDefaultMemPool(&pool, 0));
    FAILS(INVALID_VALUE, cuMemPoolDestroy(pool));

    OK(cuMemPoolCreate(&pool, &(CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                .location.type = CU_MEM_LOCATION_TYPE_DEVICE}));
    OK(cuDeviceSetMemPool(0, pool));
    OK(cuDeviceGetMemPool(&found, 0));
    HOLDS(found == pool);
    OK(cuMemAllocFromPoolAsync(&data, 4096, pool, stream));
    OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &bytes));
    EQUAL(bytes, 4096);
    OK(cuMemFree(data));
    OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &bytes));
    OK(cuMemPoolTrimTo(pool, 0));
    OK(cuMemPoolDestroy(pool));
}

/* How many allocations of a size a new pool gives, up to 100. */
static int count_allocations(size_t pool_bytes, size_t bytes)
{
    CUmemoryPool pool;
    CUdeviceptr last = 0, next;
    CUresult result;
    int count = 0;
    OK(cuMemPoolCreate(&pool, &(CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                .location.type = CU_MEM_LOCATION_TYPE_DEVICE,
                                                .maxSize = pool_bytes}));
    for (; count < 100 && !(result = cuMemAllocFromPoolAsync(&next, bytes, pool, NULL)); count++)
        last = next;
    FAILS(OUT_OF_MEMORY, result);
    if (last) {
        OK(cuMemFreeAsync(last, NULL));
        OK(cuMemAllocFromPoolAsync(&next, bytes, pool, NULL));
    }
    return count;
}

static void a_pool_has_a_greatest_size(void)
{
    const size_t mebibyte = 1 << 20;
    start();
    EQUAL(count_allocations(32 * mebibyte, 256 * mebibyte), 0);
    EQUAL(count_allocations(32 * mebibyte, 32 * mebibyte), 1);
    EQUAL(count_allocations(64 * mebibyte, 10 * mebibyte), 6);
    EQUAL(count_allocations(40 * mebibyte, mebibyte), 64);
    EQUAL(count_allocations(2 * mebibyte, mebibyte), 32);
    EQUAL(count_allocations(1000, mebibyte), 32);
}

static void freeing_a_pools_memory_waits_for_nothing(void)
{
    static atomic_bool is_open;
    start();
    CUdeviceptr data;
    OK(cuMemAllocAsync(&data, 4096, NULL));
    OK(cuCtxSynchronize());
    OK(cuLaunchHostFunc(new_stream(0), wait_for_gate, &is_open));
    OK(cuMemFree(data));
    is_open = true;
}

static void the_device_runs_out_of_memory(void)
{
    start();
    size_t free_bytes = 0, total_bytes = 0;
    CUdeviceptr first, second;
    OK(cuMemGetInfo(&free_bytes, &total_bytes));
    FAILS(OUT_OF_MEMORY, cuMemAlloc(&first, total_bytes + 1));
    OK(cuMemAlloc(&first, free_bytes / 16 * 9));
    FAILS(OUT_OF_MEMORY, cuMemAlloc(&second, free_bytes / 16 * 9));
    OK(cuMemFree(first));
    OK(cuMemAlloc(&second, free_bytes / 16 * 9));
}

static void physical_memory_shows_wherever_it_is_mapped(void)
{
    start();
    const CUmemLocation device = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    const CUmemAllocationProp kind = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = device};
    const CUmemAccessDesc access = {device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle pages[2], retained = 0;
    CUdeviceptr range;
    size_t size = 0;
    unsigned long long flags = 1;
    OK(cuMemGetAllocationGranularity(&size, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    FAILS(INVALID_VALUE, cuMemCreate(&pages[0], size + 1, &kind, 0));
    OK(cuMemAddressReserve(&range, 4 * size, 0, 0, 0));
    for (size_t i = 0; i < 3; i++) {
        if (i < 2)
            OK(cuMemCreate(&pages[i], size, &kind, 0));
        OK(cuMemMap(range + i * size, size, 0, pages[i % 2], 0));
    }
    FAILS(INVALID_VALUE, cuMemMap(range, size, 0, pages[1], 0));
    OK(cuMemRelease(pages[0]));
    OK(cuMemGetAccess(&flags, &device, range));
    EQUAL(flags, CU_MEM_ACCESS_FLAGS_PROT_NONE);
    FAILS(INVALID_VALUE, cuMemSetAccess(range, 4 * size, &access, 1));
    OK(cuMemSetAccess(range, 3 * size, &access, 1));
    OK(cuMemsetD32(range, 4, size / 2));
    OK(append(range, 2, NULL));
    EQUAL(word_at(range + size, 0), 4);
    EQUAL(word_at(range + 2 * size, 0), 42);
    FAILS(INVALID_VALUE, cuMemsetD8(range + 3 * size, 0, 1));
    OK(cuMemRetainAllocationHandle(&retained, (void *)(range + size + 8)));
    EQUAL(retained, pages[1]);
    FAILS(INVALID_VALUE, cuMemAddressFree(range, 4 * size));
    OK(cuMemUnmap(range, 3 * size));
    OK(cuMemAddressFree(range, 4 * size));
}

MAIN(TEST(a_pool_has_a_greatest_size), TEST(freeing_a_pools_memory_waits_for_nothing),
     TEST(the_device_runs_out_of_memory), TEST(physical_memory_shows_wherever_it_is_mapped),
     TEST(copies_come_in_batches), TEST(allocations_have_bounds), TEST(pointers_know_their_kind),
     TEST(host_memory_is_registered_once), TEST(fills_keep_to_their_elements),
     TEST(copies_take_a_box), TEST(pools_count_their_memory))
