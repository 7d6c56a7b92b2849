/* In: checked device IR. Out: the optimised IR that LLVM makes PTX of. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/assembly.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"
#include "support/cuda_toolkit.h"

#include <string.h>

static bool holds_address(LLVMValueRef variable)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_ptr_array_add(values, LLVMGetInitializer(variable));
    WC_EACH_ITEM(LLVMValueRef, value, values) {
        if (LLVMIsAGlobalValue(value))
            return true;
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            g_ptr_array_add(values, LLVMGetOperand(value, i));
    }
    return false;
}

static unsigned ptx_version(const struct wc_compilation *compilation)
{
    enum { OLD_ARGUMENT_LIMIT_BYTES = 4096 };
    unsigned version = wc_oldest_ptx_version(compilation->target);
    WC_EACH_ITEM(struct wc_kernel *, kernel, compilation->program->kernels)
        if (kernel->argument_bytes > OLD_ARGUMENT_LIMIT_BYTES)
            version = MAX(version, 81);
    WC_EACH_FUNCTION(function, compilation->module)
        if (g_str_has_prefix(wc_name(function), "llvm.tanh") ||
            g_str_has_prefix(wc_name(function), "llvm.nvvm.tanh"))
            version = MAX(version, 70);
    WC_EACH_FUNCTION(function, compilation->module)
        if (g_str_has_prefix(wc_name(function), "llvm.nvvm.mbarrier.test.wait.parity"))
            version = MAX(version, 71);
    /* Assembly may use any instruction, and this version has all of those before Blackwell's. */
    if (wc_has_assembly(compilation->module))
        version = MAX(version, 83);
    /* The tables of names that -gsplit-dwarf adds subtract labels. */
    if (compilation->options->has_debug_info)
        version = MAX(version, 75);
    /* An address at an odd offset in a variable's value needs mask(). */
    WC_EACH_GLOBAL(global, compilation->module)
        if (holds_address(global))
            version = MAX(version, 71);
    return version;
}

static wc_status link_maths(LLVMModuleRef module)
{
    struct wc_meaning meaning = wc_meaning_of(module);
    if (meaning.math == WC_MATH_PORTABLE)
        return wc_link_device_library(module, "maths-portable");
    g_autofree char *path = meaning.no_libdevice ? NULL : wc_find_libdevice();
    WC_TRY(wc_link_device_library(module, path ? "maths-libdevice" : "maths-nvidia"));
    WC_EACH_FUNCTION(function, module)
        if (path && g_str_has_prefix(wc_name(function), "__nv_")) {
            LLVMModuleRef libdevice;
            WC_TRY(wc_open_library(path, &libdevice));
            return wc_link_library(module, libdevice);
        }
    return WC_OK;
}

static void set_number_attribute(LLVMValueRef function, const char *key, unsigned number)
{
    g_autofree char *text = g_strdup_printf("%u", number);
    if (number)
        wc_set_text_attribute(function, key, text);
}

static wc_status nvidia_describe_to_llvm(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    WC_EACH_ITEM(struct wc_kernel *, kernel, compilation->program->kernels) {
        LLVMValueRef entry = LLVMGetNamedFunction(module, kernel->symbol);
        LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
        set_number_attribute(entry, "nvvm.maxntid", kernel->max_threads);
        set_number_attribute(entry, "nvvm.minctasm", kernel->min_blocks);
    }
    /* libdevice reads these through __nvvm_reflect(). */
    bool is_fast = wc_meaning_of(module).math == WC_MATH_FAST;
    const char *const flags[] = {"nvvm-reflect-ftz", "nvvm-reflect-prec-sqrt"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorOverride, flags[i], strlen(flags[i]),
                          LLVMValueAsMetadata(wc_int(32, is_fast == (i == 0))));
    WC_EACH_FUNCTION(function, module)
        if (is_fast && !LLVMIsDeclaration(function))
            wc_set_text_attribute(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    return WC_OK;
}

static const char *const llvm_options[] = {
    /* An array stays in registers only if the loops over it are unrolled. */
    "-unroll-threshold=4000",
    /* Other loops need several loads in flight. */
    "-unroll-partial-threshold=400",
    "-unroll-max-count=16",
    /* A call hides which memory its pointers are in. */
    "-inline-threshold=1000",
    /* ptxas makes better jump tables for threads that diverge. */
    "-min-jump-table-entries=100000",
    /* Shared, constant and local addresses have 32 bits. */
    "-nvptx-short-ptr",
    /* The host's ABI pairs floats that have nothing in common. */
    "-nvptx-no-f32x2",
};

static wc_status nvidia_choose_machine(struct wc_compilation *compilation)
{
    wc_set_llvm_options(llvm_options, G_N_ELEMENTS(llvm_options));
    g_autofree char *features = g_strdup_printf("+ptx%u", ptx_version(compilation));
    compilation->machine = wc_target_machine("nvptx64-nvidia-cuda", compilation->target->name,
                                             features, LLVMCodeGenLevelAggressive);
    wc_set_target(compilation->module, compilation->machine);
    return WC_OK;
}

/* Each may call those that follow it. */
static wc_status nvidia_link_libraries(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    if (compilation->target->arch >= 80)
        WC_TRY(wc_link_device_library(module, "nvidia-80"));
    if (LLVMGetNamedFunction(module, wc_op_name(WC_OP_UNIT_SAMPLE)) ||
        LLVMGetNamedFunction(module, wc_op_name(WC_OP_UNIT_SURFACE)))
        WC_TRY(wc_link_device_library(module, "nvidia-textures"));
    WC_TRY(link_maths(module));
    return wc_link_device_library(module, "nvidia");
}

/* LLVM derives the name of a block's copy from its own, if it has one. */
static void name_blocks(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_BLOCK(block, function)
            wc_rename(LLVMBasicBlockAsValue(block), "block");
}

/* LLVM unrolls by eight and tells ptxas to leave the remainder alone. But short loops, such as
 * those over a sparse matrix's rows, spend half their trips there, with one load in flight. */
static void let_remainders_unroll(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_BLOCK(block, function)
            if (strstr(wc_name(LLVMBasicBlockAsValue(block)), ".epil") ||
                strstr(wc_name(LLVMBasicBlockAsValue(block)), ".prol"))
                LLVMSetMetadata(LLVMGetBasicBlockTerminator(block), wc_metadata_kind("llvm.loop"),
                                NULL);
}

/* The code generator turns a widened `shl nsw` into a product, whose factor is negative for a shift
 * into the sign bit. */
static void keep_shifts_to_sign(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            int64_t count;
            if (LLVMGetInstructionOpcode(instruction) == LLVMShl &&
                wc_is_int(LLVMGetOperand(instruction, 1), &count) &&
                count + 1 == wc_int_bits(LLVMTypeOf(instruction)))
                LLVMSetNSW(instruction, false);
        }
}

static void nvidia_adapt_entries(LLVMModuleRef module)
{
    wc_make_parameters_global(module, 0);
}

static const struct wc_pass passes[] = {
    WC_PASS(wc_keep_only_entries),
    /* These two leave calls of the libraries. */
    WC_PASS(wc_nvidia_lower_printf),
    WC_PASS(wc_route_maths),
    WC_PASS(nvidia_link_libraries),
    WC_PASS(wc_define_grid_state),
    WC_PASS(wc_keep_line_tables),
    /* The libraries were compiled for the host's triple. */
    WC_PASS(wc_reset_attributes),
    /* The version of PTX depends on all that is linked. */
    WC_PASS(nvidia_choose_machine),
    WC_PASS(wc_copy_arguments),
    WC_PASS(wc_expose_ordering),
    WC_PASS(nvidia_adapt_entries),
    WC_PASS(nvidia_describe_to_llvm),
    WC_PASS(wc_unfold_shared_tables),
    WC_PASS(wc_place_variables),
    WC_PASS(wc_nvidia_lower_atomics),
    WC_STAGE("nvidia"),

    WC_PASS(name_blocks),
    /* Inference comes last. It casts local variables to their space, and InstCombine would keep the
     * cast when it replaces one by the parameter or table that it is a copy of. */
    WC_LLVM_PASSES("nvidia_optimise",
                   "always-inline,globaldce,default<O3>,function(infer-address-spaces)"),
    WC_PASS(let_remainders_unroll),
    /* The optimiser would undo these three, and the last needs its address spaces. */
    WC_PASS(wc_expand_copies),
    WC_PASS(wc_expand_wide_conversions),
    WC_PASS(wc_nvidia_guard_private_atomics),
    WC_LLVM_PASSES("inline_expansions",
                   "always-inline,function(infer-address-spaces,adce),globaldce"),
    /* Assembly hides an access, so it waits until each has its final width and space. */
    WC_PASS(wc_nvidia_lower_streaming),
    WC_PASS(wc_nvidia_lower_saturation),
    /* The bugs of ptxas and of the code generator (docs/llvm.md). No optimiser may follow. */
    WC_PASS(wc_make_reducible),
    WC_PASS(wc_nvidia_separate_atomic_loops),
    WC_PASS(wc_nvidia_doubt_recursion),
    WC_PASS(wc_keep_index_wraps),
    WC_PASS(wc_keep_zero_signs),
    WC_PASS(keep_shifts_to_sign),
    WC_PASS(wc_nvidia_break_cycles),
    WC_STAGE("nvidia-optimised"),
};
const struct wc_pipeline wc_nvidia_pipeline = WC_PIPELINE("for-nvidia", passes);
