/* Runs the steps for the device's side of a file. */
#include "abi/host.h"
#include "compiler/front/cuda/steps.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

enum { CUDA_LANES = 32 };

void wc_define_as_trap(LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function || !LLVMIsDeclaration(function))
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    wc_build_intrinsic(builder, "llvm.trap", NULL, 0, NULL, 0);
    LLVMBuildUnreachable(builder);
}

/* The feature that an instruction stands for, if warpc lacks it. */
static const char *missing_feature(LLVMValueRef instruction)
{
    const char *callee = wc_callee_name(instruction);
    if (strcmp(callee, WC_HOST_PREFIX "cudaLaunchDevice") == 0)
        return "a launch from device code (dynamic parallelism)";
    return g_str_has_prefix(callee, "llvm.nvvm.") ? "this __nvvm builtin" : NULL;
}

static wc_status refuse_missing_features(LLVMModuleRef module)
{
    wc_status status = WC_OK;
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (missing_feature(instruction))
                status = wc_error_at(wc_location_of(instruction), "%s is not supported",
                                     missing_feature(instruction));
    return status;
}

/* The C front end would lower these for the host's va_list, and NVPTX has another. */
static wc_status refuse_variadic_definitions(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
            return wc_error_at(wc_location_of(function),
                               "the variadic device function '%s' is not supported",
                               wc_source_name(function));
    return WC_OK;
}

/* With -rdc, what the device side only declares is another file's. */
static void import_declarations(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        if (g_str_has_prefix(wc_name(function), WC_HOST_PREFIX))
            wc_rename(function, "%s", wc_name(function) + strlen(WC_HOST_PREFIX));
}

wc_status wc_parse_cuda(const struct wc_options *options, const char *path, wc_source **result)
{
    wc_source *source = *result = wc_source_new(options, path);
    WC_TRY(wc_read_cuda_ir(source, WC_FOR_DEVICE) || refuse_variadic_definitions(source->host));
    /* A class's table of virtual functions names these for each that is pure or deleted. */
    wc_define_as_trap(source->host, "__cxa_pure_virtual");
    wc_define_as_trap(source->host, "__cxa_deleted_virtual");
    wc_lower_nvvm_builtins(source->host);
    wc_lower_thread_exits(source->host);
    WC_TRY(wc_read_cuda_marks(source) || wc_extract_device_code(source));
    LLVMModuleRef module = source->program->module;
    WC_TRY(refuse_missing_features(module));
    if (options->is_relocatable)
        import_declarations(module);

    /* Its layout is frozen by now, so it can become what the C front end would have made. */
    g_auto(LLVMTargetMachineRef) host =
        wc_target_machine(WC_HOST_TRIPLE, "", "", LLVMCodeGenLevelNone);
    wc_set_target(module, host);
    wc_drop_module_flag(module, "nvvm-reflect-ftz");
    wc_wrap_narrow_casts(module);
    wc_define_long_shifts(module);
    WC_TRY(wc_lower_inline_ptx(source));
    struct wc_meaning meaning = options->meaning;
    meaning.lanes = CUDA_LANES;
    wc_record_meaning(module, meaning);
    if (options->language == WC_LANGUAGE_HIP) {
        wc_suspect_64_lanes(module);
        WC_EACH_ITEM(struct wc_kernel *, kernel, source->program->kernels)
            kernel->flags |= WC_KERNEL_FROM_HIP;
    }
    wc_add_unit(source);
    return WC_OK;
}
