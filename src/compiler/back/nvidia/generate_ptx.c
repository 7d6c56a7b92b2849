/* In: checked device IR. Out: its PTX. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/assembly.h"
#include "compiler/ir/module.h"
#include "compiler/passes/passes.h"
#include "support/cuda_toolkit.h"
#include "support/files.h"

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

static wc_status link_maths(LLVMModuleRef module, const struct wc_options *options)
{
    wc_route_maths(module, options->math);
    if (options->math == WC_MATH_PORTABLE)
        return wc_link_device_library(module, "maths-portable");
    g_autofree char *path = options->no_libdevice ? NULL : wc_find_libdevice();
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

static void describe_to_llvm(const struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    WC_EACH_ITEM(struct wc_kernel *, kernel, compilation->program->kernels) {
        LLVMValueRef entry = LLVMGetNamedFunction(module, kernel->symbol);
        LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
        set_number_attribute(entry, "nvvm.maxntid", kernel->max_threads);
        set_number_attribute(entry, "nvvm.minctasm", kernel->min_blocks);
    }
    /* libdevice reads these through __nvvm_reflect(). */
    bool is_fast = compilation->options->math == WC_MATH_FAST;
    const char *const flags[] = {"nvvm-reflect-ftz", "nvvm-reflect-prec-sqrt"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorOverride, flags[i], strlen(flags[i]),
                          LLVMValueAsMetadata(wc_int(32, is_fast == (i == 0))));
    WC_EACH_FUNCTION(function, module)
        if (is_fast && !LLVMIsDeclaration(function))
            wc_set_text_attribute(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

static LLVMTargetMachineRef machine_for(const struct wc_compilation *compilation)
{
    g_autofree char *features = g_strdup_printf("+ptx%u", ptx_version(compilation));
    return wc_target_machine("nvptx64-nvidia-cuda", compilation->target->name, features,
                             LLVMCodeGenLevelAggressive);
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

static wc_status link_libraries(const struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    wc_keep_only_entries(module);
    if (compilation->target->arch >= 80)
        WC_TRY(wc_link_device_library(module, "nvidia-80"));
    WC_TRY(wc_nvidia_lower_printf(module) || link_maths(module, compilation->options) ||
           wc_link_device_library(module, "nvidia"));
    if (compilation->options->has_debug_info)
        wc_optimise(module, NULL, "strip-nonlinetable-debuginfo");
    else
        LLVMStripModuleDebugInfo(module);
    wc_reset_attributes(module);
    return WC_OK;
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

static void optimise(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    name_blocks(module);
    /* Inference comes last. It casts local variables to their space, and InstCombine would keep the
     * cast when it replaces one by the parameter or table that it is a copy of. */
    wc_optimise(module, machine,
                "always-inline,globaldce,default<O3>,function(infer-address-spaces)");
    let_remainders_unroll(module);
    wc_expand_copies(module);
    wc_expand_wide_conversions(module);
    wc_nvidia_guard_private_atomics(module);
    wc_optimise(module, machine, "always-inline,function(infer-address-spaces,adce),globaldce");
    wc_nvidia_lower_streaming(module);
    wc_keep_index_wraps(module);
    wc_keep_zero_signs(module);
    keep_shifts_to_sign(module);
}

/* LLVM asks for unoptimised code if there are line tables, but ptxas keeps them without that. */
static void drop_debug_option(GString *ptx, const char *chip)
{
    g_autofree char *plain = g_strconcat(".target ", chip, NULL);
    g_autofree char *debug = g_strconcat(plain, ", debug", NULL);
    g_string_replace(ptx, debug, plain, 1);
}

/* LLVM escapes a quote in a file's name with a backslash, but in PTX any quote ends the string. */
static void hide_quotes_in_file_names(GString *ptx)
{
    for (const char *line = ptx->str; (line = strstr(line, "\n\t.file\t"));) {
        size_t at = (size_t)(line - ptx->str) + 1;
        for (; ptx->str[at] && ptx->str[at] != '\n'; at++)
            if (ptx->str[at] == '\\' && ptx->str[++at] == '"')
                g_string_insert(g_string_erase(ptx, (gssize)at, 1), (gssize)at, "042");
        line = ptx->str + at;
    }
}

wc_status wc_generate_ptx(struct wc_compilation *compilation, GString *ptx)
{
    LLVMModuleRef module = compilation->module;
    wc_set_llvm_options(llvm_options, G_N_ELEMENTS(llvm_options));
    WC_TRY(link_libraries(compilation));
    g_auto(LLVMTargetMachineRef) machine = machine_for(compilation);
    wc_set_target(module, machine);
    wc_copy_arguments(module);
    wc_expose_ordering(module);
    wc_make_parameters_global(module, 0);
    describe_to_llvm(compilation);
    wc_place_variables(module);
    wc_nvidia_lower_atomics(module);
    WC_TRY(wc_verify(module, "nvidia"));
    optimise(module, machine);
    g_autoptr(GPtrArray) cyclic = wc_nvidia_break_cycles(module);
    wc_dump_stage(module, "nvidia-optimised");

    g_autofree char *path =
        wc_scratch_path(compilation->options, "%s.s", compilation->target->name);
    g_autoptr(GBytes) text = NULL;
    WC_TRY(wc_generate_code(module, machine, LLVMAssemblyFile, path) || wc_read_file(path, &text));
    g_string_assign(ptx, g_bytes_get_data(text, NULL));
    wc_nvidia_declare_ahead(ptx, cyclic);
    wc_nvidia_narrow_stores(ptx);
    drop_debug_option(ptx, compilation->target->name);
    hide_quotes_in_file_names(ptx);
    return WC_OK;
}
