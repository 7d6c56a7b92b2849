/* Wraps each kernel's entry in a function of the form that clang gives a HIP kernel: pointers are
 * global, and aggregates are read in place from the kernarg segment. Each parameter keeps its size
 * and alignment, and so the offset that the manifest gives it. */
#include "compiler/amd/amd.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/passes.h"

#include <string.h>

static LLVMTypeRef parameter_type(LLVMValueRef inner, unsigned i)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(inner, i));
    if (type != wc_pointer_type())
        return type;
    return LLVMPointerTypeInContext(wc_context(),
                                    wc_byval_type(inner, i) ? WC_CONSTANT_SPACE : WC_GLOBAL_SPACE);
}

/* `inner` only reads an aggregate, so it needs no copy. */
static void take_over_parameter(LLVMValueRef entry, LLVMValueRef inner, unsigned i)
{
    wc_rename(LLVMGetParam(entry, i), "%s", wc_name(LLVMGetParam(inner, i)));
    wc_copy_attributes(entry, inner, i + 1);
    if (!wc_byval_type(inner, i))
        return;
    wc_add_type_attribute(entry, i + 1, "byref", wc_byval_type(inner, i));
    wc_remove_attribute(entry, i + 1, "byval");
    wc_remove_attribute(inner, i + 1, "byval");
}

static LLVMValueRef wrap(LLVMValueRef inner, const char *symbol)
{
    unsigned count = LLVMCountParams(inner);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = parameter_type(inner, i);
    wc_rename(inner, "%s.entry", symbol);
    wc_make_local(inner);
    wc_add_attribute(inner, WC_FUNCTION_INDEX, "alwaysinline", 0);
    LLVMValueRef entry = LLVMAddFunction(LLVMGetGlobalParent(inner), symbol,
                                         LLVMFunctionType(wc_void_type(), types, count, false));
    LLVMSetFunctionCallConv(entry, LLVMAMDGPUKERNELCallConv);
    LLVMSetVisibility(entry, LLVMProtectedVisibility);
    wc_add_attribute(entry, WC_FUNCTION_INDEX, "convergent", 0);
    wc_add_attribute(entry, WC_FUNCTION_INDEX, "nounwind", 0);

    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(entry, ""));
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        take_over_parameter(entry, inner, i);
        arguments[i] = LLVMGetParam(entry, i);
        if (wc_is_kind(types[i], LLVMPointerTypeKind))
            arguments[i] = LLVMBuildAddrSpaceCast(builder, arguments[i], wc_pointer_type(), "");
    }
    wc_build_call(builder, inner, arguments, count);
    LLVMBuildRetVoid(builder);
    return entry;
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

static LLVMValueRef body_of(LLVMValueRef inner)
{
    LLVMValueRef body = inner;
    WC_EACH_INSTRUCTION(instruction, inner)
        if (wc_callee(instruction) && LLVMGetSubprogram(wc_callee(instruction)))
            body = wc_callee(instruction);
    return body;
}

/* LLVM writes lines only for a function that has a description, whatever is inlined into it. */
static void describe(LLVMValueRef entry, struct wc_location place)
{
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(LLVMGetGlobalParent(entry));
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, place.file, strlen(place.file), ".", 1);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC11, file, "", 0, true, "", 0, 0,
                                   "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0,
                                   "", 0);
    LLVMMetadataRef scope = LLVMDIBuilderCreateFunction(
        builder, file, wc_name(entry), strlen(wc_name(entry)), "", 0, file, place.line,
        LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero), false, true,
        place.line, LLVMDIFlagZero, true);
    LLVMSetSubprogram(entry, scope);
    WC_EACH_INSTRUCTION(instruction, entry)
        LLVMInstructionSetDebugLoc(instruction, LLVMDIBuilderCreateDebugLocation(
                                                    wc_context(), place.line, 0, scope, NULL));
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
}

void wc_amd_add_entries(const struct wc_compilation *compilation)
{
    WC_EACH_ITEM(struct wc_kernel *, kernel, compilation->program->kernels) {
        LLVMValueRef inner = LLVMGetNamedFunction(compilation->module, kernel->symbol);
        LLVMValueRef entry = wrap(inner, kernel->symbol);
        set_bounds(entry, kernel, wc_amd_warp_size(compilation->target));
        if (compilation->options->has_debug_info)
            describe(entry, wc_location_of(body_of(inner)));
    }
}
