/* What a library shares among contexts, and what each context has for itself. */
#include "fixture.h"

/* `step` adds 1 to both variables, and stores where it found the managed one. */
static const char text[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".visible .global .attribute(.managed) .align 4 .u32 managed[2] = {0, 10};\n"
    ".visible .global .align 4 .u32 plain = 20;\n"
    ".visible .entry step(.param .u64 p) { .reg .b64 %a<2>;\n"
    "red.global.add.u32 [managed+4], 1; red.global.add.u32 [plain], 1;\n"
    "ld.param.u64 %a0, [p]; cvta.global.u64 %a1, managed; st.global.u64 [%a0], %a1; ret; }\n";

static CUlibrary library;

static CUkernel load_library(void)
{
    CUkernel kernel = NULL;
    OK(cuLibraryLoadData(&library, text, NULL, NULL, 0, NULL, NULL, 0));
    OK(cuLibraryGetKernel(&kernel, library, "step"));
    return kernel;
}

static void a_managed_variable_is_one_in_all_contexts(void)
{
    OK(cuInit(0));
    CUkernel kernel = load_library();
    CUdeviceptr first = 0;
    for (unsigned i = 1; i <= 3; i++) {
        CUcontext context;
        CUmodule module;
        CUdeviceptr managed = 0, plain = 0, seen = 0, global = 0;
        size_t bytes = 0;
        OK(cuCtxCreate(&context, NULL, 0, 0));
        CUdeviceptr out = zeros(2);
        OK(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&out}, NULL));
        OK(cuMemcpyDtoH(&seen, out, sizeof seen));
        OK(cuLibraryGetManaged(&managed, &bytes, library, "managed"));
        first = first ? first : managed;
        HOLDS(managed == first && seen == first && bytes == 8);
        EQUAL(word_at(managed, 1), 10 + i);
        EQUAL(((unsigned *)managed)[1], 10 + i);
        OK(cuLibraryGetModule(&module, library));
        OK(cuModuleGetGlobal(&global, NULL, module, "managed"));
        HOLDS(global == first);
        OK(cuLibraryGetGlobal(&global, NULL, library, "managed"));
        OK(cuLibraryGetGlobal(&plain, NULL, library, "plain"));
        EQUAL(word_at(plain, 0), 21);
        /* The first context stays, and the second goes. */
        if (i == 2)
            OK(cuCtxDestroy(context));
    }
}

static void a_managed_variable_outlives_the_context_that_first_used_it(void)
{
    CUcontext first, second;
    CUdeviceptr before = 0, after = 0;
    OK(cuInit(0));
    OK(cuCtxCreate(&second, NULL, 0, 0));
    OK(cuCtxCreate(&first, NULL, 0, 0));
    load_library();
    OK(cuLibraryGetManaged(&before, NULL, library, "managed"));
    OK(cuMemsetD32(before, 5, 1));
    OK(cuCtxSynchronize());
    OK(cuCtxDestroy(first));
    OK(cuLibraryGetManaged(&after, NULL, library, "managed"));
    HOLDS(before == after);
    EQUAL(word_at(after, 0), 5);
}

static void a_first_value_points_at_that_one_variable(void)
{
    static const char pointing[] =
        ".version 7.0\n.target sm_75\n.address_size 64\n"
        ".visible .global .attribute(.managed) .align 4 .u32 managed[2];\n"
        ".visible .global .align 8 .u64 pointer = generic(managed) + 4;\n";
    CUdeviceptr managed = 0, pointer = 0, value = 0;
    start();
    OK(cuLibraryLoadData(&library, pointing, NULL, NULL, 0, NULL, NULL, 0));
    OK(cuLibraryGetManaged(&managed, NULL, library, "managed"));
    OK(cuLibraryGetGlobal(&pointer, NULL, library, "pointer"));
    OK(cuMemcpyDtoH(&value, pointer, sizeof value));
    EQUAL(value - managed, 4);
}

static void a_functions_setting_overrides_its_kernels(void)
{
    const CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    start();
    CUkernel kernel = load_library();
    CUfunction function;
    int bytes = 0;
    OK(cuKernelGetFunction(&function, kernel));
    OK(cuKernelSetAttribute(limit, 1000, kernel, 0));
    OK(cuFuncGetAttribute(&bytes, limit, function));
    EQUAL(bytes, 1000);
    OK(cuFuncSetAttribute(function, limit, 60000));
    OK(cuKernelSetAttribute(limit, 2000, kernel, 0));
    OK(cuFuncGetAttribute(&bytes, limit, function));
    EQUAL(bytes, 60000);
    OK(cuKernelGetAttribute(&bytes, limit, kernel, 0));
    EQUAL(bytes, 2000);
}

MAIN(TEST(a_first_value_points_at_that_one_variable),
     TEST(a_managed_variable_is_one_in_all_contexts),
     TEST(a_managed_variable_outlives_the_context_that_first_used_it),
     TEST(a_functions_setting_overrides_its_kernels))
