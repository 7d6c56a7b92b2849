/* warpc beside a program's own use of NVIDIA's driver. Other devices have nothing to do here. */
#include "api.h"

#include <dlfcn.h>

static void *driver;

/* Calls a function of the driver, which must succeed. */
#define CU(name, parameters, ...) \
    assert_int_equal(((int(*) parameters)dlsym(driver, #name))(__VA_ARGS__), 0)

static void assert_kernels_run(void)
{
    int *value = zeroed_ints(1);
    assert_ok(warpc_launch(add, warpc_cover(1), value, 1, 7));
    assert_int_equal(read_int(value), 7);
    warpc_free(value);
}

static void pointers_and_streams_are_the_drivers(void)
{
    int *theirs, *ours = zeroed_ints(1);
    void *stream;
    CU(cuMemAlloc_v2, (int **, size_t), &theirs, sizeof *theirs);
    CU(cuStreamCreate, (void **, unsigned), &stream, 0);
    CU(cuMemsetD32Async, (int *, unsigned, size_t, void *), theirs, 5, 1, stream);
    assert_ok(warpc_launch(add, WARPC_CONFIG(.threads = {1}, .stream = stream), theirs, 1, 1));
    CU(cuMemcpyAsync, (int *, int *, size_t, void *), ours, theirs, sizeof *ours, stream);
    assert_int_equal(read_int(ours), 6);
    CU(cuMemFree_v2, (int *), ours);
    warpc_free(theirs);
    warpc_stream_destroy(stream);
    assert_string_equal(warpc_last_error(), "");
}

static void the_callers_context_serves_until_it_is_destroyed(void)
{
    for (int i = 0; i < 2; i++) {
        void *own, *current;
        CU(cuCtxCreate_v2, (void **, unsigned, int), &own, 0, 0);
        assert_kernels_run();
        CU(cuCtxGetCurrent, (void **), &current);
        assert_ptr_equal(current, own);
        CU(cuCtxDestroy_v2, (void *), own);
        assert_kernels_run();
    }
}

static void the_primary_context_may_be_reset(void)
{
    int device;
    assert_kernels_run();
    CU(cuCtxGetDevice, (int *), &device);
    CU(cuDevicePrimaryCtxReset_v2, (int), device);
    assert_kernels_run();
}

int test_cuda(void)
{
    if (strcmp(warpc_current_device()->kind, "nvidia") != 0)
        return 0;
    driver = dlopen("libcuda.so.1", RTLD_NOW);
    const struct CMUnitTest tests[] = {
        TEST(pointers_and_streams_are_the_drivers),
        TEST(the_callers_context_serves_until_it_is_destroyed),
        TEST(the_primary_context_may_be_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
