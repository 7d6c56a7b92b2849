/* Code that comes and goes while the program runs: bundles and shared libraries. */
#include "api.h"

#include <dlfcn.h>

static const warpc_config one_thread = {.grid = {1}, .block = {1}};
static char bundle[1 << 20];
static size_t bundle_bytes;
static int *out;

static int count_with(warpc_module *module, char step)
{
    const warpc_argument arguments[] = {WARPC_ARGUMENT(out), WARPC_ARGUMENT(step)};
    assert_ok(warpc_module_launch(module, "count_into", one_thread, arguments, 2));
    return read_int(out);
}

static void each_module_has_its_own_variables(void)
{
    warpc_module *from_file, *from_memory;
    assert_ok(warpc_module_load(&from_file, path_of("plugin.hipfb")));
    assert_ok(warpc_module_load_memory(&from_memory, bundle, bundle_bytes));
    assert_int_equal(count_with(from_file, 1), 101);
    assert_int_equal(count_with(from_memory, 2), 102);
    assert_int_equal(count_with(from_file, 3), 104);

    void *address;
    size_t bytes;
    assert_ok(warpc_module_variable(from_memory, "launches", &address, &bytes));
    assert_int_equal(bytes, sizeof(int));
    assert_int_equal(read_int(address), 102);
    warpc_module_unload(from_file);
    warpc_module_unload(from_memory);
}

static void names_and_arguments_are_checked(void)
{
    warpc_module *module;
    int step = 1;
    const warpc_argument arguments[] = {WARPC_ARGUMENT(out), WARPC_ARGUMENT(step)};
    assert_ok(warpc_module_load_memory(&module, bundle, bundle_bytes));
    assert_refused(warpc_module_launch(module, "count", one_thread, arguments, 2),
                   WARPC_ERROR_NOT_FOUND, "no kernel 'count'");
    assert_refused(warpc_module_launch(module, "count_into", one_thread, arguments, 1),
                   WARPC_ERROR_INVALID, "it takes 2 arguments, not 1");
    assert_refused(warpc_module_launch(module, "count_into", one_thread, arguments, 2),
                   WARPC_ERROR_INVALID, "argument 2 has 4 bytes, but 'step' (char) has 1");
    assert_refused(warpc_module_launch_packed(module, "count_into", one_thread, bundle, 12),
                   WARPC_ERROR_INVALID, "it takes 9 bytes");
    assert_refused(warpc_module_variable(module, "count_into", NULL, NULL), WARPC_ERROR_NOT_FOUND,
                   "no variable 'count_into'");
    warpc_module_unload(module);
}

static void what_is_not_a_whole_bundle_is_refused(void)
{
    warpc_module *module;
    assert_refused(warpc_module_load(&module, "no such file"), WARPC_ERROR_NOT_FOUND,
                   "cannot open no such file: No such file");
    assert_refused(warpc_module_load(&module, "."), WARPC_ERROR_NOT_FOUND, "not a regular file");
    assert_refused(warpc_module_load(&module, path_of("plugin.so")), WARPC_ERROR_BAD_BUNDLE,
                   "not a clang offload bundle");
    assert_refused(warpc_module_load_memory(&module, bundle, bundle_bytes / 2),
                   WARPC_ERROR_BAD_BUNDLE, "truncated");
    assert_refused(warpc_module_load_memory(&module, (char[32]){"__CLANG_OFFLOAD_BUNDLE__"}, 32),
                   WARPC_ERROR_BAD_BUNDLE, "not made by warpc");
    assert_null(module);
}

static void an_embedded_bundle_loads_once_and_unloads_after_its_launches(void)
{
    warpc_embedded embedded = {bundle, bundle_bytes, NULL};
    const struct {
        int *out;
        char step;
    } arguments = {out, 5};
    for (int loads = 0; loads < 2; loads++) {
        for (int i = 0; i < 10; i++)
            assert_ok(warpc_embedded_launch(&embedded, "count_into", one_thread, &arguments,
                                            sizeof arguments));
        warpc_embedded_unload(&embedded);
        assert_int_equal(read_int(out), 150);
    }
}

static void a_library_may_be_closed_with_launches_pending(void)
{
    for (char step = 1; step <= 3; step++) {
        void *library = dlopen(path_of("plugin.so"), RTLD_NOW);
        assert_non_null(library);
        void (*kernel)(int *, char) = (void (*)(int *, char))dlsym(library, "count_into");
        for (int i = 0; i < 10; i++)
            assert_ok(warpc_launch(kernel, one_thread, out, step));
        assert_int_equal(dlclose(library), 0);
        assert_int_equal(read_int(out), 100 + 10 * step);
        assert_refused(warpc_launch(kernel, one_thread, out, 1), WARPC_ERROR_INVALID,
                       "not a kernel");
    }
}

int test_modules(void)
{
    FILE *file = fopen(path_of("plugin.hipfb"), "rb");
    if (!file)
        return 1;
    bundle_bytes = fread(bundle, 1, sizeof bundle, file);
    fclose(file);
    out = warpc_alloc(sizeof *out);
    const struct CMUnitTest tests[] = {
        TEST(each_module_has_its_own_variables),
        TEST(names_and_arguments_are_checked),
        TEST(what_is_not_a_whole_bundle_is_refused),
        TEST(an_embedded_bundle_loads_once_and_unloads_after_its_launches),
        TEST(a_library_may_be_closed_with_launches_pending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
