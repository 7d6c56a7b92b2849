#include "compiler/back/cpu/vector/prepare/kernel.h"

#include "compiler/ir/diagnostic.h"

#define REGION_ATTRIBUTE "warpc.region"

struct wc_vector_kernel wc_read_vector_kernel(const struct wc_compilation *compilation,
                                              const struct wc_kernel *kernel)
{
    struct wc_vector_kernel read = {.compilation = compilation,
                                    .kernel = kernel,
                                    .function =
                                        LLVMGetNamedFunction(compilation->module, kernel->symbol)};
#define X(type, name) read.name = read.function ? wc_number_of(read.function, "warpc." #name) : 0;
    WC_KERNEL_FACTS(X)
#undef X
    read.state_alignment = MAX(read.state_alignment, 4);
    return read;
}

wc_status wc_change_kernels(const struct wc_compilation *compilation,
                            void (*step)(struct wc_vector_kernel *kernel))
{
    WC_EACH_ITEM(struct wc_kernel *, described, compilation->program->kernels) {
        struct wc_vector_kernel kernel = wc_read_vector_kernel(compilation, described);
        if (kernel.function)
            step(&kernel);
#define X(type, name)                   \
    if (kernel.function && kernel.name) \
        wc_set_number(kernel.function, "warpc." #name, kernel.name);
        WC_KERNEL_FACTS(X)
#undef X
    }
    return WC_OK;
}

void wc_refuse(struct wc_vector_kernel *kernel, LLVMValueRef where, const char *reason)
{
    if (kernel->compilation->options->remarks)
        wc_remark_at(wc_location_of(where),
                     "kernel '%s' is not vectorised, and runs on the reference tier: %s",
                     kernel->kernel->name, reason);
    while (kernel->region_count)
        LLVMDeleteFunction(wc_region_of(kernel, --kernel->region_count));
    LLVMDeleteFunction(g_steal_pointer(&kernel->function));
}

static char *region_name(const struct wc_vector_kernel *kernel, unsigned number)
{
    return g_strdup_printf("%s.region.%u", kernel->kernel->symbol, number);
}

LLVMValueRef wc_add_region(struct wc_vector_kernel *kernel)
{
    g_autofree char *name = region_name(kernel, kernel->region_count++);
    LLVMValueRef region = wc_add_region_function(kernel->compilation->module, wc_int_type(32));
    wc_rename(region, "%s", name);
    wc_set_text_attribute(region, REGION_ATTRIBUTE, "");
    return region;
}

LLVMValueRef wc_region_of(const struct wc_vector_kernel *kernel, unsigned number)
{
    g_autofree char *name = region_name(kernel, number);
    return LLVMGetNamedFunction(kernel->compilation->module, name);
}

bool wc_is_region(LLVMValueRef function)
{
    return wc_has_text_attribute(function, REGION_ATTRIBUTE);
}

LLVMValueRef wc_add_region_function(LLVMModuleRef module, LLVMTypeRef result)
{
    LLVMTypeRef pointer = wc_pointer_type(), word = wc_int_type(32);
    LLVMTypeRef parameters[WC_REGION_PARAMETER_COUNT] = {
        pointer, word, word, word, word, pointer, wc_int_type(64), pointer, pointer};
    LLVMValueRef region = LLVMAddFunction(
        module, "", LLVMFunctionType(result, parameters, WC_REGION_PARAMETER_COUNT, false));
    /* In PTX an access at address 0 is a fault, where LLVM would delete the path to it. */
    if (wc_meaning_of(module).is_from_ptx)
        wc_add_attribute(region, WC_FUNCTION_INDEX, "null_pointer_is_valid", 0);
    return region;
}

uint64_t wc_reserve_state(struct wc_vector_kernel *kernel, uint64_t size_bytes, unsigned alignment)
{
    uint64_t offset = wc_align_up(kernel->thread_bytes, alignment);
    kernel->thread_bytes = offset + size_bytes;
    kernel->state_alignment = MAX(kernel->state_alignment, alignment);
    return offset * kernel->group_lanes;
}

static LLVMValueRef build_pure_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef type,
                                    LLVMValueRef *arguments, size_t count)
{
    LLVMValueRef call = wc_build_named_call(builder, name, type, arguments, count);
    wc_mark_pure(wc_callee(call));
    return call;
}

LLVMValueRef wc_build_lane(LLVMBuilderRef builder)
{
    LLVMValueRef lane = build_pure_call(builder, WC_LANE, wc_int_type(32), NULL, 0);
    wc_set_result_range(wc_callee(lane), 0, WC_CPU_WARP_LANES);
    return lane;
}

LLVMValueRef wc_build_state_address(LLVMBuilderRef builder, uint64_t offset, uint64_t size_bytes)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMValueRef slot =
        LLVMBuildAdd(builder, LLVMGetParam(function, WC_REGION_SLOT),
                     LLVMBuildZExt(builder, wc_build_lane(builder), wc_int_type(64), ""), "");
    return wc_build_offset(builder,
                           LLVMBuildGEP2(builder, wc_bytes_type(size_bytes),
                                         LLVMGetParam(function, WC_REGION_GROUP), &slot, 1, ""),
                           offset);
}

LLVMValueRef wc_build_expected_stride(LLVMBuilderRef builder, LLVMValueRef value, int64_t stride)
{
    g_autofree char *name = g_strdup_printf(WC_EXPECT_STRIDE ".%u", wc_int_bits(LLVMTypeOf(value)));
    return build_pure_call(builder, name, LLVMTypeOf(value), WC_VALUES(value, wc_int(64, stride)));
}

void wc_mark_interleaved(LLVMValueRef access)
{
    wc_set_metadata(access, "warpc.interleaved", NULL, 0);
}

bool wc_is_interleaved(LLVMValueRef access)
{
    return LLVMGetMetadata(access, wc_metadata_kind("warpc.interleaved"));
}
