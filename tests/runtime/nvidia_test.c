/* What the runtime asks of NVIDIA's driver, shown by a mock of it. */
#include "check.h"
#include "handmade.h"
#include "mock_cuda.h"

#include <elf.h>

#define CUBIN(arch, text) \
    {WC_ENTRY_NVIDIA arch, &(struct cubin){{.e_ident = ELFMAG "\2"}, text}, sizeof(struct cubin)}
#define PTX(arch, text) {WC_ENTRY_NVIDIA arch, text, 0}
#define ENTRIES(...) ((struct built_entry[]){__VA_ARGS__, {0}})

struct cubin {
    Elf64_Ehdr header;
    char text[32];
};

static void use_entries(const struct built_entry *entries)
{
    register_handmade((struct handmade){.entries = entries});
}

static void use_ptx(void)
{
    use_entries(ENTRIES(PTX("sm_75", "ptx")));
}

static warpc_status launch(void)
{
    return warpc_launch(handmade, warpc_cover(1), NULL, 0);
}

/* Devices */

static void print_device(void)
{
    const warpc_device *device = warpc_current_device();
    printf("[%s]", device ? device->id : warpc_last_error());
}

static void assert_choice(const char *warpc_on, const char *output)
{
    setenv("WARPC_ON", warpc_on, 1);
    assert_string_equal(run_in_child(print_device).output, output);
}

static void the_first_usable_gpu_serves(void)
{
    memcpy(mock.archs, (int[]){70, 86, 90}, sizeof(int[3]));
    assert_choice("", "[nvidia:1]");
    assert_choice("nvidia", "[nvidia:1]");
    assert_choice("nvidia:2", "[nvidia:2]");
    assert_choice("nvidia:0",
                  "[WARPC_ON: nvidia:0 is unusable: it is sm_70, and warpc needs sm_75 or newer]");
    assert_choice("nvidia:3", "[WARPC_ON: there is no device nvidia:3: the last is nvidia:2]");
    assert_choice("nvidia:x", "[WARPC_ON: 'nvidia:x' is not a device: write cpu, nvidia or amd, "
                              "and :N for the Nth]");
    assert_string_equal(warpc_device_at(0)->name, "Mock 1");
    assert_string_equal(warpc_device_at(warpc_device_count() - 1)->id, "cpu");
    assert_contains(warpc_unusable_device_at(0)->problem, "sm_70");
}

static void the_cpu_serves_with_a_warning_only_if_a_gpu_is_unusable(void)
{
    if (access("/dev/kfd", F_OK) == 0)
        exit(SKIPPED);
    mock.init_result = WC_GPU_NO_DEVICE;
    assert_choice("", "[cpu]");
    assert_choice("nvidia", "[WARPC_ON: nvidia is unusable: its driver finds no GPU]");
    mock.init_result = 803;
    assert_choice("", "warpc: warning: running on the CPU, as nvidia is unusable: its driver does "
                      "not start: the mock's refusal (CUDA_ERROR_MOCK)\n[cpu]");
}

static void choosing_the_cpu_opens_no_driver(void)
{
    setenv("WARPC_ON", "cpu", 1);
    warpc_free(warpc_alloc(1));
    assert_ok(warpc_sync());
    assert_int_equal(mock.inits, 0);
}

/* Code */

static const char *entry_loaded_on(int arch, const struct built_entry *entries)
{
    char id[32];
    int device = 0;
    while (mock.archs[device] != arch)
        device++;
    snprintf(id, sizeof id, "nvidia:%d", device);
    assert_ok(warpc_select_device(id));
    use_entries(entries);
    return launch() ? warpc_last_error() : mock.loaded;
}

static void the_best_entry_is_loaded(void)
{
    memcpy(mock.archs, (int[]){86, 90, 103}, sizeof(int[3]));
    const struct built_entry *entries =
        ENTRIES(PTX("sm_75", "ptx 75"), CUBIN("sm_80", "cubin 80"), PTX("compute_80", "ptx 80"),
                PTX("sm_86", "ptx 86"), CUBIN("sm_89", "cubin 89"), PTX("sm_120", "ptx 120"));
    assert_string_equal(entry_loaded_on(86, entries), "cubin 80");
    assert_string_equal(entry_loaded_on(90, entries), "ptx 86");

    entries = ENTRIES(PTX("sm_90", "ptx 90"), PTX("sm_90a", "ptx 90a"), CUBIN("sm_100a", "100a"));
    assert_string_equal(entry_loaded_on(90, entries), "ptx 90a");
    assert_string_equal(entry_loaded_on(103, entries), "ptx 90");
    assert_string_equal(entry_loaded_on(103, ENTRIES(CUBIN("sm_100f", "100f"))), "100f");
}

static void ptx_serves_if_the_cubin_is_refused(void)
{
    assert_string_equal(
        entry_loaded_on(90, ENTRIES(CUBIN("sm_90", "refused"), PTX("compute_90", "ptx"))), "ptx");
    assert_contains(entry_loaded_on(90, ENTRIES(PTX("sm_90", "refused"))),
                    "sm_90: the mock's refusal (CUDA_ERROR_MOCK): line 1: no good");
}

static void missing_code_is_explained(void)
{
    use_entries(ENTRIES(CUBIN("sm_80", "cubin"), {WC_ENTRY_AMD "gfx942", "code", 0}));
    assert_refused(launch(), WARPC_ERROR_NO_CODE,
                   "cannot launch 'handmade': there is no code for nvidia:0 (Mock 0, sm_90), only "
                   "for sm_80, gfx942: build with --targets=sm_90");
    assert_ok(warpc_select_device("cpu"));
    assert_refused(launch(), WARPC_ERROR_NO_CODE, "build with --targets=cpu");
}

static void a_launch_reaches_the_driver_intact(void)
{
    warpc_stream stream;
    struct handmade_arguments arguments;
    use_ptx();
    assert_ok(warpc_stream_create(&stream));
    assert_int_equal(mock.loads, 0);
    for (int i = 0; i < 2; i++)
        assert_ok(warpc_launch(
            handmade,
            WARPC_CONFIG(.grid = {2, 3}, .block = {4, 5, 6}, .shared = 7, .stream = stream),
            &stream, -8));
    assert_int_equal(mock.loads, 1);
    assert_memory_equal(mock.launch.grid, ((unsigned[]){2, 3, 1}), sizeof mock.launch.grid);
    assert_memory_equal(mock.launch.block, ((unsigned[]){4, 5, 6}), sizeof mock.launch.block);
    assert_int_equal(mock.launch.shared_bytes, 7);
    assert_ptr_equal(mock.launch.stream, stream);
    assert_int_equal(mock.launch.argument_bytes, 12);
    memcpy(&arguments, mock.launch.arguments, sizeof arguments);
    assert_ptr_equal(arguments.data, &stream);
    assert_int_equal(arguments.value, -8);
    assert_int_equal(mock.stack_bytes, 1024);

    assert_ok(warpc_launch(handmade, warpc_cover(1), &counter[1], 0));
    memcpy(&arguments, mock.launch.arguments, sizeof arguments);
    assert_ptr_equal(arguments.data, (int *)warpc_variable_address(counter) + 1);
    assert_ptr_not_equal(arguments.data, &counter[1]);
}

static void the_drivers_limits_are_raised_or_respected(void)
{
    const size_t most = MOCK_SHARED_BYTES - MOCK_STATIC_SHARED_BYTES;
    mock.register_limited_threads = 128;
    register_handmade((struct handmade){.entries = ENTRIES(PTX("sm_75", "ptx")),
                                        .listed = {.flags = WC_KERNEL_UNBOUNDED_STACK}});
    assert_ok(warpc_launch(handmade, WARPC_CONFIG(.threads = {1000}, .shared = most), NULL, 0));
    assert_int_equal(mock.launch.block[0], 128);
    assert_int_equal(mock.stack_bytes, 8192);
    assert_refused(
        warpc_launch(handmade, WARPC_CONFIG(.threads = {1}, .shared = most + 1), NULL, 0),
        WARPC_ERROR_LIMIT, "limit of 102400");
    assert_refused(warpc_launch(handmade, WARPC_CONFIG(.grid = {1}, .block = {129}), NULL, 0),
                   WARPC_ERROR_LIMIT, "registers");
}

static void a_host_function_is_no_argument_for_a_gpu(void)
{
    warpc_module *module;
    struct built bundle = build_bundle((struct built_kernel[]){{.name = "apply", "f"}, {0}}, NULL,
                                       ENTRIES(PTX("sm_75", "ptx")));
    assert_ok(warpc_module_load_memory(&module, bundle.bytes, bundle.size_bytes));
    free(bundle.bytes);
    void (*function)(void) = NULL;
    const warpc_argument arguments[] = {WARPC_ARGUMENT(function)};
    assert_ok(warpc_module_launch(module, "apply", warpc_cover(1), arguments, 1));
    function = use_ptx;
    assert_refused(warpc_module_launch(module, "apply", warpc_cover(1), arguments, 1),
                   WARPC_ERROR_INVALID, "'a' is a function of the host");
    warpc_module_unload(module);
    assert_int_equal(mock.unloads, 1);
}

/* Contexts */

static void the_callers_context_is_followed(void)
{
    void *current;
    mock.archs[1] = 80;
    use_ptx();
    void *own = mock_create_context(1);
    assert_ok(launch());
    assert_int_equal(mock.launch.device, 1);
    assert_string_equal(warpc_device_name(), "Mock 1");
    cuCtxGetCurrent(&current);
    assert_ptr_equal(current, own);

    assert_ok(warpc_select_device("nvidia:0"));
    assert_ok(launch());
    assert_int_equal(mock.launch.device, 0);
    cuCtxSetCurrent(own);
    assert_ok(launch());
    assert_int_equal(mock.launch.device, 1);
    assert_int_equal(mock.loads, 2);

    use_ptx();
    assert_int_equal(mock.unloads, 2);
    cuCtxGetCurrent(&current);
    assert_ptr_equal(current, own);
}

static void code_is_loaded_again_after_a_context_has_gone(void)
{
    use_ptx();
    assert_ok(launch());
    mock_reset_primary(0);
    assert_ok(launch());
    void *own = mock_create_context(0);
    assert_ok(launch());
    mock_destroy_context(own);
    assert_ptr_equal(mock_create_context(0), own);
    assert_ok(launch());
    assert_int_equal(mock.loads, 4);
    mock_destroy_context(own);
    assert_ok(launch());
    use_ptx();
    assert_int_equal(mock.loads, 4);
    assert_int_equal(mock.unloads, 1);
}

static void use_the_gpu_in_a_child(void)
{
    assert_refused(launch(), WARPC_ERROR_NO_DEVICE, "before fork()");
    assert_ok(warpc_select_device("cpu"));
    assert_non_null(warpc_alloc(1));
}

static void a_forked_child_is_refused_the_gpu(void)
{
    use_ptx();
    assert_ok(launch());
    assert_int_equal(run_in_child(use_the_gpu_in_a_child).exit_code, 0);
}

static void launch_at_exit(void)
{
    printf("[%s]", launch() ? warpc_last_error() : "launched");
}

static void register_handlers_around_the_first_launch(void)
{
    use_ptx();
    atexit(launch_at_exit);
    assert_ok(launch());
    atexit(launch_at_exit);
}

static void exit_handlers_run_before_the_driver_shuts_down(void)
{
    assert_string_equal(run_in_child(register_handlers_around_the_first_launch).output,
                        "[launched][launched]");
}

/* Memory */

static void memory_of_each_kind_and_owner_is_freed(void)
{
    void *pointers[] = {warpc_alloc(0), warpc_alloc_pinned(8), warpc_alloc_managed(8), NULL};
    assert_int_equal(cuMemAlloc_v2(&pointers[3], 8), 0);
    assert_int_equal(mock.allocations, 4);
    assert_ok(warpc_select_device("cpu"));
    cuCtxSetCurrent(NULL);
    for (size_t i = 0; i < COUNT(pointers); i++)
        warpc_free(pointers[i]);
    assert_int_equal(mock.allocations, 0);
}

static void more_than_is_free_is_refused(void)
{
    assert_null(warpc_alloc(MOCK_MEMORY_BYTES));
    assert_string_equal(warpc_last_error(),
                        "cannot allocate 1048576 bytes of device memory: out of "
                        "memory: nvidia:0 has 524288 bytes free of 1048576");
    assert_null(warpc_alloc_managed(MOCK_MEMORY_BYTES / 2 + 1));
    assert_contains(warpc_last_error(), "managed memory: out of memory");
}

static void rows_are_copied_and_ordinary_memory_is_filled(void)
{
    char *device = warpc_alloc(8), host[] = "........";
    assert_ok(warpc_fill(device, '-', 8));
    assert_ok(warpc_copy_2d(device, 4, "ab cd", 3, 2, 2));
    assert_ok(warpc_copy(host, device, 8));
    assert_ok(warpc_fill(host, 'x', 1));
    assert_string_equal(host, "xb--cd--");
    assert_refused(warpc_copy(device + 1, host, 8), WARPC_ERROR_INVALID, "past the end");
}

static void the_cpus_streams_never_reach_the_driver(void)
{
    warpc_stream stream;
    assert_ok(warpc_select_device("cpu"));
    assert_ok(warpc_stream_create(&stream));
    assert_ok(warpc_select_device(NULL));
    assert_refused(warpc_stream_sync(stream), WARPC_ERROR_INVALID, "is the CPU's");
}

static void a_fault_is_a_kernels_failure(void)
{
    void *own = mock_create_context(0), *current;
    assert_ok(warpc_sync());
    mock.fault = WC_GPU_ILLEGAL_ADDRESS;
    assert_refused(warpc_sync(), WARPC_ERROR_KERNEL, "a kernel failed: the mock's refusal");
    assert_string_equal(warpc_device_name(), "Mock 0");
    cuCtxGetCurrent(&current);
    assert_ptr_equal(current, own);
}

static void launch_and_copy(void)
{
    use_ptx();
    for (int i = 0; i < 4; i++)
        assert_ok(launch());
    assert_ok(warpc_copy(warpc_alloc(500000), warpc_alloc(500000), 500000));
}

/* The mock says that everything takes 0.25 ms. */
static void the_profile_adds_up_device_time(void)
{
    extern bool wc_profiling;
    wc_profiling = true;
    assert_string_equal(run_in_child(launch_and_copy).output,
                        "warpc: profile\n"
                        "    total ms      calls      mean us     GB/s  device    name\n"
                        "       1.000          4       250.00           nvidia:0  handmade\n"
                        "       0.250          1       250.00     2.00  nvidia:0  [copy]\n");
}

int main(void)
{
    unsetenv("WARPC_ON");
    const struct CMUnitTest tests[] = {
        ISOLATED(the_first_usable_gpu_serves),
        ISOLATED(the_cpu_serves_with_a_warning_only_if_a_gpu_is_unusable),
        ISOLATED(choosing_the_cpu_opens_no_driver),
        ISOLATED(the_best_entry_is_loaded),
        ISOLATED(ptx_serves_if_the_cubin_is_refused),
        ISOLATED(missing_code_is_explained),
        ISOLATED(a_launch_reaches_the_driver_intact),
        ISOLATED(the_drivers_limits_are_raised_or_respected),
        ISOLATED(a_host_function_is_no_argument_for_a_gpu),
        ISOLATED(the_callers_context_is_followed),
        ISOLATED(code_is_loaded_again_after_a_context_has_gone),
        ISOLATED(a_forked_child_is_refused_the_gpu),
        TEST(exit_handlers_run_before_the_driver_shuts_down),
        ISOLATED(memory_of_each_kind_and_owner_is_freed),
        ISOLATED(more_than_is_free_is_refused),
        ISOLATED(rows_are_copied_and_ordinary_memory_is_filled),
        ISOLATED(the_cpus_streams_never_reach_the_driver),
        ISOLATED(a_fault_is_a_kernels_failure),
        ISOLATED(the_profile_adds_up_device_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
