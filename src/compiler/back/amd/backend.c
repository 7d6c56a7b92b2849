#include "compiler/back/amd/amd.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/jobs.h"
#include "compiler/passes/passes.h"
#include "support/files.h"
#include "support/process.h"

#include <string.h>

static unsigned scope_named(const char *name)
{
    return LLVMGetSyncScopeID(wc_context(), name, strlen(name));
}

/* No atomic is marked as avoiding fine-grained or remote memory, so where an instruction is not
 * right for all memory, LLVM uses a compare-exchange loop. */
static void translate_scopes(LLVMModuleRef module)
{
    const unsigned scopes[][2] = {{scope_named("device"), scope_named("agent")},
                                  {scope_named("block"), scope_named("workgroup")}};
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            for (size_t i = 0; LLVMIsAtomic(instruction) && i < G_N_ELEMENTS(scopes); i++)
                if (LLVMGetAtomicSyncScopeID(instruction) == scopes[i][0])
                    LLVMSetAtomicSyncScopeID(instruction, scopes[i][1]);
}

/* LLVM's relaxed division of doubles gives NaN for a zero or infinite operand. A new instruction
 * is the only way to lose flags. */
static void keep_double_division_exact(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            if (LLVMGetInstructionOpcode(instruction) != LLVMFDiv ||
                !wc_is_kind(wc_element_type(LLVMTypeOf(instruction)), LLVMDoubleTypeKind) ||
                !(LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc))
                continue;
            g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
            wc_replace(instruction, LLVMBuildFDiv(builder, LLVMGetOperand(instruction, 0),
                                                  LLVMGetOperand(instruction, 1), ""));
        }
}

static wc_status link_maths(LLVMModuleRef module, enum wc_math math)
{
    wc_route_maths(module, math);
    keep_double_division_exact(module);
    return wc_link_device_library(module,
                                  math == WC_MATH_PORTABLE ? "maths-portable" : "maths-amd");
}

static void describe_to_llvm(const struct wc_compilation *compilation)
{
    /* Past an indirect call LLVM would assume these, and HIP would have to set them up. */
    static const char *const unused_services[] = {
        "amdgpu-no-hostcall-ptr", "amdgpu-no-heap-ptr", "amdgpu-no-default-queue",
        "amdgpu-no-completion-action", "amdgpu-no-multigrid-sync-arg"};
    LLVMModuleRef module = compilation->module;
    WC_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(unused_services); i++)
            wc_set_text_attribute(function, unused_services[i], "");
        if (compilation->options->math == WC_MATH_FAST)
            wc_set_text_attribute(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    }
    WC_EACH_ITEM(struct wc_variable *, variable, compilation->program->variables)
        LLVMSetVisibility(LLVMGetNamedGlobal(module, variable->symbol), LLVMProtectedVisibility);
}

static LLVMTargetMachineRef machine_for(const struct wc_target *target)
{
    g_autofree char *processor = NULL, *features = NULL;
    wc_amd_split_name(target, &processor, &features);
    return wc_target_machine("amdgcn-amd-amdhsa", processor, features, LLVMCodeGenLevelAggressive);
}

static void set_llvm_options(const struct wc_options *options)
{
    /* That pass drops the mask of a 24-bit factor, which a 64-bit multiply-add then misses. */
    const char *keep_masks = "-amdgpu-codegenprepare-mul24=false";
    /* Adding up a wave's operands before one atomic sum rounds as no order of the threads would. */
    const char *atomics = options->math == WC_MATH_PORTABLE
                              ? "-amdgpu-atomic-optimizer-strategy=None"
                              : "-amdgpu-atomic-optimizer-strategy=Iterative";
    /* That pass would take libclc's functions for those of ROCm's library. */
    const char *keep_calls = "-amdgpu-simplify-libcall=false";
    /* LLVM would fill shared memory with private arrays, leaving none for the launch to ask for. */
    const char *keep_private = "-disable-promote-alloca-to-lds";
    wc_set_llvm_options(WC_LIST(const char *, atomics, keep_calls, keep_masks, keep_private));
}

static wc_status generate(struct wc_compilation *compilation, LLVMCodeGenFileType type,
                          const char *path)
{
    set_llvm_options(compilation->options);
    LLVMModuleRef module = compilation->module;
    wc_keep_only_entries(module);
    wc_amd_regroup_lanes(module, wc_amd_warp_size(compilation->target));
    WC_TRY(wc_amd_lower_log_calls(module) || link_maths(module, compilation->options->math));
    if (compilation->options->has_debug_info)
        wc_optimise(module, NULL, "strip-nonlinetable-debuginfo");
    else
        LLVMStripModuleDebugInfo(module);
    wc_copy_arguments(module);
    wc_expose_ordering(module);
    wc_place_variables(module);
    translate_scopes(module);

    g_auto(LLVMTargetMachineRef) machine = machine_for(compilation->target);
    wc_set_target(module, machine);
    /* The library's module flag sets the version of the code object. */
    WC_TRY(wc_link_device_library(module, "amd"));
    if (wc_amd_has_dot_products(compilation->target))
        WC_TRY(wc_link_device_library(module, "amd-dot"));
    wc_fold_op(module, WC_OP_WARP_SIZE, wc_amd_warp_size(compilation->target));
    wc_reset_attributes(module);
    wc_amd_adapt_entries(compilation);
    wc_amd_place_locals(module);
    describe_to_llvm(compilation);
    WC_TRY(wc_verify(module, "amd"));

    /* Bodies go once they are in their entries, so that a function with one caller is seen so. */
    wc_optimise(module, machine, "always-inline,globaldce");
    wc_optimise(module, machine, "default<O3>");
    wc_expand_wide_conversions(module);
    wc_keep_index_wraps(module);
    wc_keep_zero_signs(module);
    WC_TRY(wc_amd_guard_stack(module, compilation->target));
    wc_amd_define_log(module);
    WC_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function))
            wc_amd_pin_loop_results(function);
    wc_amd_avoid_wrong_folds(module, machine);
    wc_pin_phi_operands(module);
    wc_dump_stage(module, "amd-optimised");
    return wc_generate_code(module, machine, type, path);
}

static char *path_of(const struct wc_compilation *compilation, const char *suffix)
{
    return wc_scratch_path(compilation->options, "%s.%s", compilation->target->name, suffix);
}

wc_status wc_emit_amdgcn(struct wc_compilation *compilation, const char *output)
{
    g_autofree char *path = path_of(compilation, "s");
    g_autoptr(GBytes) text = NULL;
    WC_TRY(generate(compilation, LLVMAssemblyFile, path) || wc_read_file(path, &text));
    return wc_write_bytes(output, text);
}

static wc_status compile(void *data)
{
    g_autofree char *object = path_of(data, "o"), *code_object = path_of(data, "hsaco");
    WC_TRY(generate(data, LLVMObjectFile, object));
    g_autoptr(GPtrArray) link = wc_command(WC_LLVM_BIN "/ld.lld", "-shared", "--no-undefined",
                                           "--threads=1", "-o", code_object, object, NULL);
    return wc_run(link);
}

static void start(struct wc_compilation *compilation)
{
    g_autofree char *what = g_strconcat("compiling for ", compilation->target->name, NULL);
    wc_start_job(what, compile, compilation);
}

static wc_status collect(const struct wc_compilation *compilation, wc_outputs *outputs)
{
    g_autofree char *path = path_of(compilation, "hsaco");
    GBytes *code_object = NULL;
    WC_TRY(wc_read_file(path, &code_object));
    wc_add_entry(outputs, wc_amd_keep_large_stacks(code_object), WC_ENTRY_AMD,
                 compilation->target->name);
    return WC_OK;
}

const struct wc_backend wc_amd_backend = {WARPC_TARGET_AMD, wc_amd_list, wc_amd_recognise, start,
                                          collect};
