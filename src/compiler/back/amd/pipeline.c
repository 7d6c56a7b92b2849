/* In: checked device IR. Out: the optimised IR that LLVM makes a code object of. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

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

static wc_status amd_link_maths(struct wc_compilation *compilation)
{
    bool is_portable = wc_meaning_of(compilation->module).math == WC_MATH_PORTABLE;
    return wc_link_device_library(compilation->module,
                                  is_portable ? "maths-portable" : "maths-amd");
}

/* The library's module flag sets the version of the code object. */
static wc_status amd_link_libraries(struct wc_compilation *compilation)
{
    WC_TRY(wc_link_device_library(compilation->module, "amd"));
    if (wc_amd_has_dot_products(compilation->target))
        WC_TRY(wc_link_device_library(compilation->module, "amd-dot"));
    wc_fold_op(compilation->module, WC_OP_WARP_SIZE, wc_amd_wave_lanes(compilation->target));
    return WC_OK;
}

static wc_status amd_describe_to_llvm(struct wc_compilation *compilation)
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
        if (wc_meaning_of(module).math == WC_MATH_FAST)
            wc_set_text_attribute(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    }
    WC_EACH_ITEM(struct wc_variable *, variable, compilation->program->variables)
        LLVMSetVisibility(LLVMGetNamedGlobal(module, variable->symbol), LLVMProtectedVisibility);
    return WC_OK;
}

static wc_status amd_choose_machine(struct wc_compilation *compilation)
{
    g_autofree char *processor = NULL, *features = NULL;
    wc_amd_split_name(compilation->target, &processor, &features);
    compilation->machine =
        wc_target_machine("amdgcn-amd-amdhsa", processor, features, LLVMCodeGenLevelAggressive);
    wc_set_target(compilation->module, compilation->machine);
    wc_amd_place_locals(compilation->module); /* without which the IR is not valid for AMD */
    return WC_OK;
}

static void amd_set_llvm_options(LLVMModuleRef module)
{
    /* That pass drops the mask of a 24-bit factor, which a 64-bit multiply-add then misses. */
    const char *keep_masks = "-amdgpu-codegenprepare-mul24=false";
    /* Adding up a wave's operands before one atomic sum rounds as no order of the threads would. */
    const char *atomics = wc_meaning_of(module).math == WC_MATH_PORTABLE
                              ? "-amdgpu-atomic-optimizer-strategy=None"
                              : "-amdgpu-atomic-optimizer-strategy=Iterative";
    /* That pass would take libclc's functions for those of ROCm's library. */
    const char *keep_calls = "-amdgpu-simplify-libcall=false";
    /* LLVM would fill shared memory with private arrays, leaving none for the launch to ask for. */
    const char *keep_private = "-disable-promote-alloca-to-lds";
    /* That pass drops the shuffle of a uniform value that only some lanes have set. */
    const char *keep_shuffles = "-amdgpu-enable-uniform-intrinsic-combine=false";
    wc_set_llvm_options(
        WC_LIST(const char *, atomics, keep_calls, keep_masks, keep_private, keep_shuffles));
}

static const struct wc_pass passes[] = {
    WC_PASS(amd_set_llvm_options),
    WC_PASS(wc_keep_only_entries),
    /* Before anything infers what a function touches, as regrouping does. */
    WC_PASS(wc_expose_ordering),
    /* While barriers and warp operations are still calls. */
    WC_PASS(wc_amd_pair_warps),
    WC_PASS(wc_amd_regroup_lanes),
    /* These two leave calls of the libraries. */
    WC_PASS(wc_amd_lower_log_calls),
    WC_PASS(wc_route_maths),
    WC_PASS(keep_double_division_exact),
    WC_PASS(amd_link_maths),
    /* AMD's own library already has its address spaces and scopes, so these come before it. */
    WC_PASS(wc_keep_line_tables),
    WC_PASS(wc_copy_arguments),
    WC_PASS(wc_unfold_shared_tables),
    WC_PASS(wc_place_variables),
    WC_PASS(translate_scopes),
    WC_PASS(amd_choose_machine),
    WC_PASS(amd_link_libraries),
    WC_PASS(wc_define_grid_state),
    WC_PASS(wc_reset_attributes),
    WC_PASS(wc_amd_adapt_entries),
    WC_PASS(amd_describe_to_llvm),
    WC_STAGE("amd"),

    /* Bodies go once they are in their entries, so that a function with one caller is seen so. */
    WC_LLVM_PASSES("inline_bodies", "always-inline,globaldce"),
    WC_LLVM_PASSES("amd_optimise", "default<O3>"),
    /* Before the passes below add assembly. */
    WC_PASS(wc_amd_lay_out_shared),
    /* The optimiser would undo all that follow. */
    WC_PASS(wc_expand_wide_conversions),
    WC_PASS(wc_keep_index_wraps),
    WC_PASS(wc_keep_zero_signs),
    /* The guard needs the final frames, and may write to the log. */
    WC_PASS(wc_amd_guard_stack),
    WC_PASS(wc_amd_define_log),
    /* The code generator's bugs (docs/llvm.md). The first changes the control flow and the phis. */
    WC_PASS(wc_amd_pin_loop_results),
    WC_PASS(wc_amd_avoid_wrong_folds),
    WC_PASS(wc_amd_pin_phi_operands),
    WC_STAGE("amd-optimised"),
};
const struct wc_pipeline wc_amd_pipeline = WC_PIPELINE("for-amd", passes);
