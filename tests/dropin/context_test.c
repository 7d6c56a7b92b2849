/* The driver, its device and contexts. */
#include "fixture.h"

#include <dlfcn.h>
#include <pthread.h>

static void little_works_before_init(void)
{
    int number = 0;
    const char *text = "";
    CUcontext context;
    FAILS(NOT_INITIALIZED, cuDeviceGetCount(&number));
    FAILS(NOT_INITIALIZED, cuCtxGetCurrent(&context));
    OK(cuDriverGetVersion(&number));
    HOLDS(number >= 13000);
    OK(cuGetErrorName(CUDA_ERROR_NOT_READY, &text));
    HOLDS(strcmp(text, "CUDA_ERROR_NOT_READY") == 0);
    OK(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
    HOLDS(strcmp(text, "out of memory") == 0);
    FAILS(INVALID_VALUE, cuGetErrorName(12345, &text));
    HOLDS(!text);
    FAILS(INVALID_VALUE, cuInit(1));
}

static void entry_points_follow_version_and_flags(void)
{
    void *function;
    CUdriverProcAddressQueryResult outcome;
    OK(cuGetProcAddress("cuMemAlloc", &function, 12000, 0, &outcome));
    HOLDS(function == dlsym(RTLD_DEFAULT, "cuMemAlloc_v2"));
    OK(cuGetProcAddress("cuCtxCreate", &function, 11000, 0, &outcome));
    HOLDS(function == dlsym(RTLD_DEFAULT, "cuCtxCreate_v2"));
    OK(cuGetProcAddress("cuLaunchKernel", &function, 12000,
                        CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, &outcome));
    HOLDS(function == dlsym(RTLD_DEFAULT, "cuLaunchKernel_ptsz"));
    OK(cuGetProcAddress("cuNothing", &function, 12000, 0, &outcome));
    HOLDS(!function && outcome == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    OK(cuGetProcAddress("cuGraphCreate", &function, 9000, 0, &outcome));
    HOLDS(!function && outcome == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
    FAILS(INVALID_VALUE, cuGetProcAddress("cuInit", &function, 99000, 0, &outcome));
}

static void the_device_describes_itself(void)
{
    CUdevice device = -1;
    int count = 0, value = 0, major = 0, minor;
    char text[64] = "";
    size_t bytes = 0;
    CUuuid uuid;
    CUdevprop properties;
    OK(cuInit(0));
    OK(cuDeviceGetCount(&count));
    FAILS(INVALID_DEVICE, cuDeviceGet(&device, count));
    FAILS(INVALID_VALUE, cuDeviceGet(NULL, 0));
    OK(cuDeviceGet(&device, 0));
    OK(cuDeviceGetName(text, sizeof text, device));
    HOLDS(*text);
    OK(cuDeviceTotalMem(&bytes, device));
    HOLDS(bytes > 1 << 20);
    OK(cuDeviceGetUuid(&uuid, device));
    OK(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
    EQUAL(value, 32);
    FAILS(INVALID_VALUE, cuDeviceGetAttribute(&value, 9999, device));
    FAILS(INVALID_DEVICE, cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, count));
    OK(cuDeviceComputeCapability(&major, &minor, device));
    HOLDS(major >= 7);
    OK(cuDeviceGetProperties(&properties, device));
    EQUAL(properties.maxThreadsDim[2], 64);
    EQUAL(properties.sharedMemPerBlock, 48 << 10);
    OK(cuDeviceGetPCIBusId(text, sizeof text, device));
    OK(cuDeviceGetByPCIBusId(&value, text));
    EQUAL(value, device);
    OK(cuDeviceCanAccessPeer(&value, device, device));
    EQUAL(value, 0);
}

static CUcontext current(void)
{
    CUcontext context = NULL;
    OK(cuCtxGetCurrent(&context));
    return context;
}

static void *has_no_context(void *unused)
{
    CUdeviceptr data;
    HOLDS(!current());
    FAILS(INVALID_CONTEXT, cuMemAlloc(&data, 4));
    FAILS(INVALID_CONTEXT, cuCtxSynchronize());
    FAILS(INVALID_CONTEXT, cuStreamSynchronize(NULL));
    return unused;
}

static void each_thread_has_a_stack(void)
{
    CUcontext first, second, popped;
    pthread_t thread;
    OK(cuInit(0));
    FAILS(INVALID_CONTEXT, cuCtxPopCurrent(&popped));
    FAILS(INVALID_VALUE, cuCtxPushCurrent(NULL));
    FAILS(INVALID_VALUE, cuCtxCreate(&first, NULL, 3, 0));
    FAILS(INVALID_DEVICE, cuCtxCreate(&first, NULL, 0, 99));
    OK(cuCtxCreate(&first, NULL, 0, 0));
    OK(cuCtxCreate(&second, NULL, 0, 0));
    OK(pthread_create(&thread, NULL, has_no_context, NULL));
    OK(pthread_join(thread, NULL));
    OK(cuCtxPopCurrent(&popped));
    HOLDS(popped == second && current() == first);
    OK(cuCtxPushCurrent(second));
    OK(cuCtxSetCurrent(NULL));
    HOLDS(current() == first);
    FAILS(PEER_ACCESS_NOT_ENABLED, cuCtxDisablePeerAccess(second));
    OK(cuCtxSetCurrent(second));
    OK(cuCtxDestroy(second));
    HOLDS(!current());
    FAILS(INVALID_VALUE, cuCtxDestroy(NULL));
}

static void the_primary_context_counts_references(void)
{
    CUcontext again, primary = start();
    CUdeviceptr data = zeros(1);
    unsigned long long id = 0, new_id = 0;
    unsigned flags;
    int is_active;
    OK(cuCtxGetId(NULL, &id));
    OK(cuDevicePrimaryCtxRetain(&again, 0));
    HOLDS(again == primary);
    FAILS(INVALID_CONTEXT, cuCtxDestroy(primary));
    OK(cuDevicePrimaryCtxRelease(0));
    EQUAL(word_at(data, 0), 0);
    OK(cuDevicePrimaryCtxRelease(0));
    OK(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    HOLDS(!is_active);
    FAILS(INVALID_CONTEXT, cuDevicePrimaryCtxRelease(0));
    FAILS(CONTEXT_IS_DESTROYED, cuMemAlloc(&data, 4));

    OK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    OK(cuDevicePrimaryCtxRetain(&again, 0));
    OK(cuCtxGetId(again, &new_id));
    HOLDS(again == primary && new_id != id);
    OK(cuCtxGetFlags(&flags));
    EQUAL(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
    OK(cuDevicePrimaryCtxReset(0));
    FAILS(CONTEXT_IS_DESTROYED, cuMemAlloc(&data, 4));
}

static void settings_are_kept(void)
{
    size_t bytes = 0;
    CUfunc_cache cache;
    int least, greatest;
    unsigned version;
    OK(cuCtxGetApiVersion(start(), &version));
    EQUAL(version, 3020);
    OK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2048));
    OK(cuCtxGetLimit(&bytes, CU_LIMIT_STACK_SIZE));
    EQUAL(bytes, 2048);
    FAILS(INVALID_VALUE, cuCtxGetLimit(&bytes, 99));
    OK(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1));
    OK(cuCtxGetCacheConfig(&cache));
    EQUAL(cache, CU_FUNC_CACHE_PREFER_L1);
    OK(cuCtxGetStreamPriorityRange(&least, &greatest));
    HOLDS(least == 0 && greatest < 0);
}

static void a_forked_child_has_no_driver(void)
{
    start();
    int status;
    if (fork() == 0)
        _exit(cuCtxSynchronize());
    wait(&status);
    EQUAL(WEXITSTATUS(status), CUDA_ERROR_NOT_INITIALIZED);
}

MAIN(TEST(little_works_before_init), TEST(entry_points_follow_version_and_flags),
     TEST(the_device_describes_itself), TEST(each_thread_has_a_stack),
     TEST(the_primary_context_counts_references), TEST(settings_are_kept),
     TEST(a_forked_child_has_no_driver))
