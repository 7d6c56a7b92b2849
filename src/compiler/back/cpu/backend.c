#include "compiler/back/cpu/cpu.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/jobs.h"
#include "compiler/passes/passes.h"

#include <string.h>

/* "cpu" has every variant of the fast tier. The others have one, or none, and compile sooner. */
const char *wc_cpu_target_with(int variant)
{
    g_autofree char *name = g_strconcat(
        "cpu:", variant < WC_CPU_VARIANT_COUNT ? wc_cpu_traits(variant)->name : "reference", NULL);
    return g_intern_string(name);
}

static void list(GPtrArray *names)
{
    g_ptr_array_add(names, "cpu");
    for (int variant = 0; variant <= WC_CPU_VARIANT_COUNT; variant++)
        g_ptr_array_add(names, (char *)wc_cpu_target_with(variant));
}

static bool recognise(struct wc_target *target)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    list(names);
    return g_ptr_array_find_with_equal_func(names, target->name, g_str_equal, NULL);
}

char *wc_vector_table_symbol(enum wc_cpu_variant variant)
{
    return g_strconcat(WC_LOCAL_PREFIX "kernels.", wc_cpu_traits(variant)->name, NULL);
}

enum wc_cpu_variant wc_variant_of(const struct wc_compilation *compilation)
{
    for (int variant = 0; variant < WC_CPU_VARIANT_COUNT; variant++)
        if (compilation->target->name == wc_cpu_target_with(variant))
            return variant;
    return WC_CPU_BASELINE;
}

wc_status wc_link_cpu_maths(struct wc_compilation *compilation)
{
    bool is_portable = wc_meaning_of(compilation->module).math == WC_MATH_PORTABLE;
    return wc_link_device_library(compilation->module,
                                  is_portable ? "maths-portable" : "maths-cpu");
}

/* It also makes warpc.printf the C library's. */
wc_status wc_link_cpu_operations(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    LLVMValueRef self = LLVMAddGlobal(module, wc_pointer_type(), WC_CPU_SELF);
    LLVMSetThreadLocalMode(self, LLVMLocalDynamicTLSModel);
    LLVMSetVisibility(self, LLVMHiddenVisibility);
    if (LLVMGetNamedGlobal(module, WC_CPU_CODE_LOCAL_SYMBOL))
        LLVMSetInitializer(self, LLVMConstNull(wc_pointer_type()));
    WC_TRY(wc_link_device_library(module, "cpu"));

    LLVMValueRef own = LLVMGetNamedFunction(module, "printf");
    LLVMValueRef function = LLVMGetNamedFunction(module, wc_op_name(WC_OP_PRINTF));
    if (own)
        wc_rename(own, "printf.own");
    if (function)
        wc_rename(function, "printf");
    return WC_OK;
}

LLVMValueRef wc_build_entry_call(LLVMBuilderRef builder, LLVMValueRef entry, LLVMValueRef buffer)
{
    unsigned count = LLVMCountParams(entry);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
    uint64_t end = 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef in_memory = wc_byval_type(entry, i);
        LLVMTypeRef type = in_memory ? in_memory : LLVMTypeOf(LLVMGetParam(entry, i));
        uint64_t size_bytes = wc_size_bytes(wc_builder_module(builder), type);
        uint64_t alignment =
            in_memory ? LLVMGetEnumAttributeValue(wc_attribute(entry, i + 1, "align")) : size_bytes;
        end = wc_align_up(end, alignment);
        LLVMValueRef address = wc_build_offset(builder, buffer, end);
        arguments[i] = in_memory ? address : wc_build_load(builder, type, address, alignment);
        /* An entry only reads it, so it needs no copy. */
        wc_remove_attribute(entry, i + 1, "byval");
        if (in_memory)
            wc_add_attribute(entry, i + 1, "dereferenceable", size_bytes);
        end += size_bytes;
    }
    return wc_build_call(builder, entry, arguments, count);
}

static void share_between_objects(LLVMValueRef global, unsigned number)
{
    wc_rename(global, WC_LOCAL_PREFIX "%s.%u", wc_name(global), number);
    LLVMSetLinkage(global, LLVMExternalLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
}

/* A CPU's streaming stores are slow one at a time, and not ordered with other stores. */
static void drop_streaming_hints(LLVMModuleRef module)
{
    unsigned streaming = wc_metadata_kind("nontemporal");
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            LLVMSetMetadata(instruction, streaming, NULL);
}

/* The variables, and the functions that cannot be inlined, exist once: in the reference tier. */
static wc_status share_with_fast_tier(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_variable *, variable, compilation->program->variables)
        g_ptr_array_add(variables, wc_place_if_large(LLVMGetNamedGlobal(module, variable->symbol)));
    LLVMValueRef table = wc_add_array(module, WC_CPU_VARIABLES, wc_pointer_type(), variables);

    unsigned number = 0;
    WC_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && !wc_is_kernel(function) &&
            (wc_is_address_taken(function) || wc_closes_cycle(graph, function)))
            share_between_objects(function, number++);
    WC_EACH_GLOBAL(global, module)
        if (!wc_is_shared(global) && global != table) {
            LLVMSetSection(global, "");
            share_between_objects(global, number++);
        }
    for (int variant = 0; variant < WC_CPU_VARIANT_COUNT; variant++) {
        g_autofree char *name = wc_vector_table_symbol(variant);
        if (wc_has_variant(compilation, variant))
            LLVMAddGlobal(module, wc_int_type(8), name);
    }
    return WC_OK;
}

/* What both tiers start from. */
static const struct wc_pass common_passes[] = {
    WC_PASS(wc_keep_only_entries),       WC_PASS(drop_streaming_hints),
    WC_PASS(wc_pass_vectors_by_address), WC_PASS(wc_unfold_shared_tables),
    WC_PASS(wc_lay_out_shared),          WC_PASS(share_with_fast_tier),
};
const struct wc_pipeline wc_cpu_pipeline = WC_PIPELINE("for-cpu", common_passes);

char *wc_cpu_object_path(const struct wc_compilation *compilation, const char *tier)
{
    return wc_scratch_path(compilation->options, "cpu-%s.o", tier);
}

bool wc_has_variant(const struct wc_compilation *compilation, enum wc_cpu_variant variant)
{
    const char *target = compilation->target->name;
    return (strcmp(target, "cpu") == 0 || target == wc_cpu_target_with(variant)) &&
           compilation->program->kernels->len && !wc_is_debug_build(compilation->options) &&
           !LLVMGetNamedMetadataNumOperands(compilation->module, WC_CPU_EXTENSION) &&
           !wc_is_sanitized(compilation->module);
}

static void start(struct wc_compilation *compilation)
{
    wc_run_pipeline(&wc_cpu_pipeline, compilation); /* none of its passes can fail */
    bool has_fast_tier = false;
    for (int variant = 0; variant < WC_CPU_VARIANT_COUNT; variant++)
        has_fast_tier |= wc_has_variant(compilation, variant);
    if (has_fast_tier)
        wc_start_job("vectorising for the CPU", wc_compile_fast_tier, compilation);
    wc_start_job("compiling for the CPU", wc_compile_reference_tier, compilation);
}

static wc_status collect(const struct wc_compilation *compilation, wc_outputs *outputs)
{
    g_ptr_array_add(outputs->cpu_objects, wc_cpu_object_path(compilation, "reference"));
    for (int variant = 0; variant < WC_CPU_VARIANT_COUNT; variant++)
        if (wc_has_variant(compilation, variant))
            g_ptr_array_add(outputs->cpu_objects,
                            wc_cpu_object_path(compilation, wc_cpu_traits(variant)->name));
    return WC_OK;
}

const struct wc_code_generator wc_cpu_backend = {WARPC_TARGET_CPU, list, recognise, NULL, start,
                                                 collect};
