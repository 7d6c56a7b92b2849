/* Gives each kernel's entry the form that clang gives a HIP kernel: pointers are global, and
 * aggregates are read in place from the kernarg segment, at the offsets that the manifest gives. */
#include "compiler/back/amd/amd.h"
#include "compiler/passes/passes.h"

/* The host's ABI has a kernel's body expect an aggregate at a multiple of 8 bytes. One that is
 * known to lie so need not be copied to the stack. */
static void read_aggregates_in_place(LLVMValueRef entry)
{
    enum { HOST_ALIGNMENT = 8 };
    uint64_t end = 0;
    for (unsigned i = 0; i < LLVMCountParams(entry); i++) {
        LLVMTypeRef aggregate = wc_byval_type(entry, i);
        uint64_t size_bytes = wc_size_bytes(
            LLVMGetGlobalParent(entry), aggregate ? aggregate : LLVMTypeOf(LLVMGetParam(entry, i)));
        uint64_t alignment =
            aggregate ? LLVMGetEnumAttributeValue(wc_attribute(entry, i + 1, "align")) : size_bytes;
        uint64_t offset = wc_align_up(end, alignment);
        end = offset + size_bytes;
        if (!aggregate)
            continue;
        wc_remove_attribute(entry, i + 1, "byval");
        wc_add_type_attribute(entry, i + 1, "byref", aggregate);
        if (offset % HOST_ALIGNMENT == 0)
            wc_add_attribute(entry, i + 1, "align", MAX(alignment, HOST_ALIGNMENT));
    }
}

/* Registers are shared out by waves a SIMD, and what HIP calls a multiprocessor has four SIMDs. */
static void set_bounds(LLVMValueRef entry, const struct wc_kernel *kernel, unsigned warp_size)
{
    enum { SIMDS = 4 };
    unsigned threads = kernel->max_threads ? kernel->max_threads : WC_MAX_BLOCK_THREADS;
    unsigned waves = kernel->min_blocks * (wc_align_up(threads, warp_size) / warp_size);
    g_autofree char *sizes = g_strdup_printf("1,%u", threads);
    g_autofree char *least_waves = g_strdup_printf("%u", (waves + SIMDS - 1) / SIMDS);
    wc_set_text_attribute(entry, "amdgpu-flat-work-group-size", sizes);
    wc_set_text_attribute(entry, "uniform-work-group-size", "true");
    if (waves)
        wc_set_text_attribute(entry, "amdgpu-waves-per-eu", least_waves);
}

wc_status wc_amd_adapt_entries(struct wc_compilation *compilation)
{
    wc_make_parameters_global(compilation->module, WC_CONSTANT_SPACE);
    WC_EACH_ITEM(struct wc_kernel *, kernel, compilation->program->kernels) {
        LLVMValueRef entry = LLVMGetNamedFunction(compilation->module, kernel->symbol);
        LLVMSetFunctionCallConv(entry, LLVMAMDGPUKERNELCallConv);
        LLVMSetVisibility(entry, LLVMProtectedVisibility);
        read_aggregates_in_place(entry);
        set_bounds(entry, kernel, wc_amd_wave_lanes(compilation->target));
    }
    return WC_OK;
}
