/* Modules, libraries, linking, functions and launches. */
#include "fixture.h"

#define HEAD ".version 7.0\n.target sm_75\n.address_size 64\n"

static void bad_ptx_is_logged(void)
{
    start();
    CUmodule module;
    char log[1024] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    FAILS(INVALID_PTX,
          cuModuleLoadDataEx(&module, HEAD ".entry k() {\nfrobnicate;\n}\n", 2, options, values));
    HOLDS(strstr(log, "frobnicate") && strstr(log, "5"));
    FAILS(INVALID_IMAGE, cuModuleLoadData(&module, "This is a note, and no module at all."));
    FAILS(INVALID_PTX,
          cuModuleLoadData(&module,
                           ".version 8.7\n.target sm_120\n.address_size 64\n.entry k() { ret; }"));
    FAILS(INVALID_VALUE, cuModuleLoadData(&module, NULL));
    FAILS(FILE_NOT_FOUND, cuModuleLoad(&module, "absent.ptx"));
}

static void each_module_has_its_own_variables(void)
{
    start();
    CUmodule modules[2];
    CUfunction function, functions[5] = {0};
    CUdeviceptr counter, steps;
    size_t bytes = 0;
    unsigned count = 0;
    for (unsigned i = 0; i < 2; i++) {
        OK(cuModuleLoad(&modules[i], KERNELS));
        OK(cuModuleGetGlobal(&steps, &bytes, modules[i], "steps"));
        EQUAL(bytes, 8);
        OK(cuMemcpyHtoD(steps, (unsigned[]){0, 1 + i}, 8));
        OK(cuModuleGetFunction(&function, modules[i], "count"));
        OK(cuLaunchKernel(function, 2, 3, 1, 5, 1, 2, 0, NULL, NULL, NULL));
        OK(cuModuleGetGlobal(&counter, NULL, modules[i], "counter"));
        EQUAL(word_at(counter, 0), 40 + 60 * (1 + i));
    }
    FAILS(NOT_FOUND, cuModuleGetFunction(&function, modules[0], "counter"));
    FAILS(INVALID_VALUE, cuModuleGetGlobal(&counter, &bytes, modules[0], "count"));
    OK(cuModuleGetFunctionCount(&count, modules[0]));
    EQUAL(count, 5);
    OK(cuModuleEnumerateFunctions(functions, 5, modules[0]));
    OK(cuFuncGetModule(&modules[1], functions[3]));
    HOLDS(modules[1] == modules[0]);
    OK(cuModuleUnload(modules[0]));
    FAILS(INVALID_HANDLE, cuModuleUnload(NULL));
}

static void every_way_to_launch(void)
{
    start();
    CUfunction function = load("append");
    struct {
        CUdeviceptr data;
        unsigned digit;
    } packed = {zeros(200), 1};
    size_t bytes = 12;
    void *arguments[] = {&packed.data, &packed.digit};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     CU_LAUNCH_PARAM_END};
    OK(cuLaunchKernel(function, 2, 1, 1, 100, 1, 1, 0, NULL, arguments, NULL));
    packed.digit++;
    OK(cuLaunchKernel(function, 2, 1, 1, 100, 1, 1, 0, NULL, NULL, extra));
    packed.digit++;
    OK(cuLaunchKernelEx(&(CUlaunchConfig){2, 1, 1, 100, 1, 1, .hStream = NULL}, function, arguments,
                        NULL));
    packed.digit++;
    OK(cuLaunchCooperativeKernel(function, 1, 1, 1, 200, 1, 1, 0, NULL, arguments));
    OK(cuFuncSetBlockShape(function, 100, 1, 1));
    OK(cuParamSetv(function, 0, &packed.data, 8));
    OK(cuParamSeti(function, 8, 5));
    OK(cuParamSetSize(function, 12));
    OK(cuLaunchGrid(function, 2, 1));
    packed.digit = 6;
    OK(cuLaunchCooperativeKernelMultiDevice(
        &(CUDA_LAUNCH_PARAMS){function, 1, 1, 1, 200, 1, 1, 0, new_stream(0), arguments}, 1, 0));
    EQUAL(word_at(packed.data, 199), 123456);

    FAILS(INVALID_VALUE, cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, extra));
    FAILS(INVALID_VALUE, cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    bytes = sizeof packed;
    FAILS(LAUNCH_OUT_OF_RESOURCES,
          cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
}

static void launches_have_limits(void)
{
    start();
    CUfunction function = load("reverse");
    CUdeviceptr data = zeros(64);
    void *arguments[] = {&data};
    int value = 0;
    FAILS(INVALID_VALUE, cuLaunchKernel(function, 0, 1, 1, 64, 1, 1, 256, NULL, arguments, NULL));
    FAILS(INVALID_VALUE,
          cuLaunchKernel(function, 1, 65536, 1, 64, 1, 1, 256, NULL, arguments, NULL));
    FAILS(INVALID_VALUE, cuLaunchKernel(function, 1, 1, 1, 65, 1, 1, 256, NULL, arguments, NULL));
    FAILS(INVALID_VALUE, cuLaunchKernel(function, 1, 1, 1, 64, 1, 1, 50000, NULL, arguments, NULL));
    FAILS(INVALID_HANDLE, cuLaunchKernel(NULL, 1, 1, 1, 64, 1, 1, 256, NULL, arguments, NULL));
    FAILS(INVALID_VALUE,
          cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 20));
    OK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 50000));
    OK(cuLaunchKernel(function, 1, 1, 1, 64, 1, 1, 50000, NULL, arguments, NULL));
    EQUAL(word_at(data, 3), 60);
    OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    EQUAL(value, 64);
    OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_PTX_VERSION, function));
    EQUAL(value, 75);
    OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, function));
    EQUAL(value, 8);
    CUcontext other;
    OK(cuCtxCreate(&other, NULL, 0, 0));
    FAILS(INVALID_HANDLE, cuLaunchKernel(function, 1, 1, 1, 64, 1, 1, 256, NULL, arguments, NULL));
}

static void reqntid_allows_one_shape(void)
{
    start();
    CUmodule module;
    CUfunction function;
    CUdeviceptr data = zeros(1);
    void *arguments[] = {&data};
    int threads = 0;
    OK(cuModuleLoadData(&module, HEAD ".visible .entry k(.param .u64 p) .reqntid 8, 4, 2 {\n"
                                      ".reg .b64 a; ld.param.u64 a, [p];\n"
                                      "red.global.add.u32 [a], 1; ret; }"));
    OK(cuModuleGetFunction(&function, module, "k"));
    OK(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    EQUAL(threads, 1024);
    OK(cuLaunchKernel(function, 1, 1, 1, 8, 4, 2, 0, NULL, arguments, NULL));
    OK(cuLaunchKernel(function, 2, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    EQUAL(word_at(data, 0), 3 * 64);
    FAILS(INVALID_VALUE, cuLaunchKernel(function, 1, 1, 1, 64, 1, 1, 0, NULL, arguments, NULL));
    FAILS(INVALID_VALUE, cuLaunchKernel(function, 1, 1, 1, 8, 4, 1, 0, NULL, arguments, NULL));
    FAILS(INVALID_PTX, cuModuleLoadData(&module, HEAD ".entry k() .reqntid 0 { ret; }"));
    FAILS(INVALID_PTX, cuModuleLoadData(&module, HEAD ".entry k() .maxntid 8 .reqntid 8 { ret; }"));
}

static void a_grid_sized_by_occupancy_runs_at_once(void)
{
    start();
    CUfunction function = load("meet");
    CUdeviceptr data = zeros(1);
    int blocks = 0, multiprocessors = 0, threads = 0;
    OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, function, NULL, 0, 96));
    HOLDS(blocks > 0 && threads > 0 && threads <= 96);
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 1, 0));
    OK(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    const unsigned most = (unsigned)(blocks * multiprocessors);
    OK(cuLaunchCooperativeKernel(function, most, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&data}));
    EQUAL(word_at(data, 0), most);
    FAILS(COOPERATIVE_LAUNCH_TOO_LARGE,
          cuLaunchCooperativeKernel(function, most + 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&data}));
}

static void a_library_serves_each_context(void)
{
    CUlibrary library, owner;
    CUkernel kernel;
    CUcontext context;
    CUfunction function;
    const char *name = "";
    size_t offset = 0, bytes = 0;
    OK(cuInit(0));
    OK(cuLibraryLoadFromFile(&library, KERNELS, NULL, NULL, 0, NULL, NULL, 0));
    FAILS(NOT_FOUND, cuLibraryGetKernel(&kernel, library, "absent"));
    OK(cuLibraryGetKernel(&kernel, library, "append"));
    OK(cuKernelGetLibrary(&owner, kernel));
    OK(cuKernelGetName(&name, kernel));
    HOLDS(owner == library && strcmp(name, "append") == 0);
    for (int i = 0; i < 2; i++) {
        OK(cuCtxCreate(&context, NULL, 0, 0));
        CUdeviceptr counter, data = zeros(1);
        void *arguments[] = {&data, &(unsigned){7}};
        OK(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
        OK(cuKernelGetFunction(&function, kernel));
        OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
        EQUAL(word_at(data, 0), 77);
        OK(cuLibraryGetGlobal(&counter, NULL, library, "counter"));
        EQUAL(word_at(counter, 0), 40);
        OK(cuMemsetD32(counter, 0, 1));
    }
    OK(cuKernelGetParamInfo(kernel, 1, &offset, &bytes));
    HOLDS(offset == 8 && bytes == 4);
    FAILS(INVALID_VALUE, cuFuncGetParamInfo(function, 2, &offset, &bytes));
    OK(cuCtxDestroy(context));
    OK(cuLibraryUnload(library));
}

static void a_managed_variable_is_the_hosts_too(void)
{
    static const char text[] =
        HEAD ".visible .global .attribute(.managed) .align 4 .u32 both[1] = {3};\n"
             ".visible .global .align 4 .u32 bot = 4;\n";
    start();
    CUlibrary library;
    CUdeviceptr address = 0;
    unsigned is_managed = false;
    OK(cuLibraryLoadData(&library, text, NULL, NULL, 0, NULL, NULL, 0));
    FAILS(NOT_FOUND, cuLibraryGetManaged(&address, NULL, library, "bot"));
    OK(cuLibraryGetManaged(&address, NULL, library, "both"));
    OK(cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, address));
    HOLDS(is_managed && *(unsigned *)address == 3);
}

static void linking_joins_files(void)
{
    char caller[] = HEAD ".extern .func (.param .u32 r) answer();\n"
                         ".visible .entry ask(.param .u64 p) { .reg .b32 %r; .reg .b64 %a;\n"
                         "{ .param .u32 r; call (r), answer, (); ld.param.u32 %r, [r]; }\n"
                         "ld.param.u64 %a, [p]; st.global.u32 [%a], %r; ret; }\n";
    char callee[] = HEAD ".visible .func (.param .u32 r) answer() { st.param.u32 [r], 42; ret; }\n";
    start();
    CUlinkState link;
    CUmodule module;
    CUfunction function;
    CUdeviceptr data = zeros(1);
    void *image = NULL;
    size_t bytes;
    OK(cuLinkCreate(0, NULL, NULL, &link));
    OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, caller, sizeof caller, "caller", 0, NULL, NULL));
    OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, callee, sizeof callee, "callee", 0, NULL, NULL));
    FAILS(FILE_NOT_FOUND, cuLinkAddFile(link, CU_JIT_INPUT_PTX, "absent.ptx", 0, NULL, NULL));
    OK(cuLinkComplete(link, &image, &bytes));
    OK(cuModuleLoadData(&module, image));
    OK(cuLinkDestroy(link));
    OK(cuModuleGetFunction(&function, module, "ask"));
    OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&data}, NULL));
    EQUAL(word_at(data, 0), 42);
}

/* Each input has a private `own`, and a copy of the weak `total` and `add`. */
#define LINKED(value)                                                                 \
    HEAD "// .visible {\n.global .align 4 .u32 spare[2] = {1, 2}, own = " value ";\n" \
         ".weak .global .align 4 .u32 total;\n"                                       \
         ".weak .func add(.param .u32 n) { .reg .b32 %r; ld.param.u32 %r, [n]; "      \
         "red.global.add.u32 [total], %r; ret; }\n"                                   \
         ".visible .entry add_" value                                                 \
         "() { .reg .b32 %r; .param .u32 n; ld.global.u32 %r, [own];\n"               \
         "st.param.u32 [n], %r; call add, (n); ret; }\n"

static void linking_keeps_private_names_apart_and_merges_weak_ones(void)
{
    char first[] = LINKED("40"), second[] = LINKED("2");
    start();
    CUlinkState link;
    CUmodule module;
    CUfunction function;
    CUdeviceptr total = 0;
    void *image = NULL;
    OK(cuLinkCreate(0, NULL, NULL, &link));
    OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, first, sizeof first, "first", 0, NULL, NULL));
    OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, second, sizeof second, "second", 0, NULL, NULL));
    OK(cuLinkComplete(link, &image, NULL));
    OK(cuModuleLoadData(&module, image));
    for (int i = 0; i < 2; i++) {
        OK(cuModuleGetFunction(&function, module, i ? "add_2" : "add_40"));
        OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    }
    OK(cuModuleGetGlobal(&total, NULL, module, "total"));
    EQUAL(word_at(total, 0), 42);
}

static void a_bad_input_of_a_link_is_logged(void)
{
    char input[] = HEAD ".entry k() {\nfrobnicate;\n}\n", log[1024] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    CUlinkState link;
    start();
    OK(cuLinkCreate(2, options, values, &link));
    OK(cuLinkAddFile(link, CU_JIT_INPUT_PTX, KERNELS, 0, NULL, NULL));
    FAILS(INVALID_PTX,
          cuLinkAddData(link, CU_JIT_INPUT_PTX, input, sizeof input, "second", 0, NULL, NULL));
    HOLDS(strstr(log, "frobnicate") && strstr(log, "5"));
}

static void a_fault_spoils_the_context(void)
{
    start();
    CUdeviceptr data = zeros(1);
    OK(append(16, 1, NULL));
    FAILS(ILLEGAL_ADDRESS, cuCtxSynchronize());
    FAILS(ILLEGAL_ADDRESS, cuStreamSynchronize(NULL));
    FAILS(ILLEGAL_ADDRESS, cuMemAlloc(&data, 4));
    FAILS(ILLEGAL_ADDRESS, cuMemFree(data));
    FAILS(ILLEGAL_ADDRESS, cuCtxCreate(&(CUcontext){0}, NULL, 0, 0));
}

MAIN(TEST(linking_keeps_private_names_apart_and_merges_weak_ones),
     TEST(a_managed_variable_is_the_hosts_too), TEST(a_bad_input_of_a_link_is_logged),
     TEST(bad_ptx_is_logged), TEST(each_module_has_its_own_variables), TEST(every_way_to_launch),
     TEST(launches_have_limits), TEST(reqntid_allows_one_shape),
     TEST(a_grid_sized_by_occupancy_runs_at_once), TEST(a_library_serves_each_context),
     TEST(linking_joins_files), TEST(a_fault_spoils_the_context))
