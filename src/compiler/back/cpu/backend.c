#include "compiler/back/cpu/cpu.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/jobs.h"
#include "compiler/passes/passes.h"

#include <string.h>

/* "cpu" has every variant of the fast tier. The others have one, or none, and compile sooner. */
static const char *target_with(int variant)
{
    g_autofree char *name = g_strconcat(
        "cpu:", variant < WC_CPU_VARIANT_COUNT ? wc_cpu_traits(variant)->name : "reference", NULL);
    return g_intern_string(name);
}

static void list(GPtrArray *names)
{
    g_ptr_array_add(names, "cpu");
    for (int variant = 0; variant <= WC_CPU_VARIANT_COUNT; variant++)
        g_ptr_array_add(names, (char *)target_with(variant));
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

uint64_t wc_shared_offset(const struct wc_cpu_plan *plan, LLVMValueRef variable)
{
    return GPOINTER_TO_SIZE(
        g_hash_table_lookup(plan->shared_offsets, g_intern_string(wc_name(variable))));
}

wc_status wc_link_cpu_maths(const struct wc_cpu_plan *plan)
{
    LLVMModuleRef module = plan->compilation->module;
    enum wc_math math = wc_meaning_of(module).math;
    wc_route_maths(module);
    return wc_link_device_library(module,
                                  math == WC_MATH_PORTABLE ? "maths-portable" : "maths-cpu");
}

LLVMValueRef wc_declare_cpu_self(LLVMModuleRef module)
{
    LLVMValueRef self = LLVMAddGlobal(module, wc_pointer_type(), WC_CPU_SELF);
    LLVMSetThreadLocalMode(self, LLVMLocalDynamicTLSModel);
    LLVMSetVisibility(self, LLVMHiddenVisibility);
    return self;
}

void wc_bind_printf(LLVMModuleRef module)
{
    LLVMValueRef own = LLVMGetNamedFunction(module, "printf");
    LLVMValueRef function = LLVMGetNamedFunction(module, wc_op_name(WC_OP_PRINTF));
    if (own)
        wc_rename(own, "printf.own");
    if (function)
        wc_rename(function, "printf");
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

/* A variable has one offset in all kernels that reach it, since they may share its functions. */
static void place_variable(struct wc_cpu_plan *plan, LLVMValueRef variable, const GArray *kernels)
{
    uint64_t size_bytes =
        wc_size_bytes(plan->compilation->module, LLVMGlobalGetValueType(variable));
    uint64_t offset = 0;
    if (size_bytes >= WC_CACHE_LINE_BYTES)
        LLVMSetAlignment(variable, MAX(LLVMGetAlignment(variable), WC_CACHE_LINE_BYTES));
    for (guint i = 0; i < kernels->len; i++)
        offset = MAX(offset, plan->shared_bytes[g_array_index(kernels, guint, i)]);
    offset = wc_align_up(offset, LLVMGetAlignment(variable));
    for (guint i = 0; i < kernels->len; i++)
        plan->shared_bytes[g_array_index(kernels, guint, i)] = offset + size_bytes;
    g_hash_table_insert(plan->shared_offsets, (char *)g_intern_string(wc_name(variable)),
                        GSIZE_TO_POINTER(offset));
}

static void lay_out_shared(struct wc_cpu_plan *plan, wc_graph *graph)
{
    LLVMModuleRef module = plan->compilation->module;
    g_autoptr(GHashTable) users =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    WC_EACH_GLOBAL(global, module)
        if (wc_is_shared(global))
            g_hash_table_insert(users, global, g_array_new(false, false, sizeof(guint)));
    LLVMValueRef dynamic = LLVMGetNamedFunction(module, wc_op_name(WC_OP_DYNAMIC_SHARED));
    g_autoptr(GArray) dynamic_users = g_array_new(false, false, sizeof(guint));
    WC_EACH_ITEM(struct wc_kernel *, kernel, plan->compilation->program->kernels) {
        g_autoptr(wc_reach) reach =
            wc_reach_from(graph, WC_VALUES(LLVMGetNamedFunction(module, kernel->symbol)));
        if (wc_reaches(reach, dynamic))
            g_array_append_val(dynamic_users, kernel_index);
        WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
            if (wc_is_shared(global))
                g_array_append_val(g_hash_table_lookup(users, global), kernel_index);
    }
    WC_EACH_GLOBAL(global, module)
        if (wc_is_shared(global))
            place_variable(plan, global, g_hash_table_lookup(users, global));
    /* The dynamic memory starts where the variables end. */
    for (guint i = 0; i < dynamic_users->len; i++) {
        uint64_t *end = &plan->shared_bytes[g_array_index(dynamic_users, guint, i)];
        *end = wc_align_up(*end, wc_dynamic_shared_alignment(module));
    }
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

/* What both tiers start from. */
static const struct wc_pass common_passes[] = {
    WC_PASS(wc_keep_only_entries),
    WC_PASS(drop_streaming_hints),
    WC_PASS(wc_pass_vectors_by_address),
    WC_PASS(wc_unfold_shared_tables),
};
const struct wc_pipeline wc_cpu_pipeline = WC_PIPELINE("for-cpu", common_passes);

/* The variables, and the functions that cannot be inlined, exist once: in the reference tier. */
static void prepare_module(struct wc_cpu_plan *plan)
{
    LLVMModuleRef module = plan->compilation->module;
    wc_run_pipeline(&wc_cpu_pipeline, plan->compilation); /* none of its passes can fail */
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    lay_out_shared(plan, graph);

    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_variable *, variable, plan->compilation->program->variables)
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
}

char *wc_cpu_object_path(const struct wc_compilation *compilation, const char *tier)
{
    return wc_scratch_path(compilation->options, "cpu-%s.o", tier);
}

static wc_status compile_reference(void *data)
{
    const struct wc_cpu_plan *plan = data;
    g_autofree char *path = wc_cpu_object_path(plan->compilation, "reference");
    return wc_compile_reference_tier(plan, path);
}

static wc_status compile_fast_tier(void *plan)
{
    return wc_compile_fast_tier(plan);
}

static bool has_variant(const struct wc_compilation *compilation, enum wc_cpu_variant variant)
{
    const char *target = compilation->target->name;
    return (strcmp(target, "cpu") == 0 || target == target_with(variant)) &&
           compilation->program->kernels->len && !wc_is_debug_build(compilation->options) &&
           !LLVMGetNamedMetadataNumOperands(compilation->module, WC_CPU_EXTENSION) &&
           !wc_is_sanitized(compilation->module);
}

static void start(struct wc_compilation *compilation)
{
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    g_autofree uint64_t *sizes = g_new0(uint64_t, compilation->program->kernels->len);
    struct wc_cpu_plan plan = {compilation, offsets, sizes, 0};
    for (int variant = 0; variant < WC_CPU_VARIANT_COUNT; variant++)
        plan.variants |= has_variant(compilation, variant) << variant;
    prepare_module(&plan);
    if (plan.variants)
        wc_start_job("vectorising for the CPU", compile_fast_tier, &plan);
    wc_start_job("compiling for the CPU", compile_reference, &plan);
}

static wc_status collect(const struct wc_compilation *compilation, wc_outputs *outputs)
{
    g_ptr_array_add(outputs->cpu_objects, wc_cpu_object_path(compilation, "reference"));
    for (int variant = 0; variant < WC_CPU_VARIANT_COUNT; variant++)
        if (has_variant(compilation, variant))
            g_ptr_array_add(outputs->cpu_objects,
                            wc_cpu_object_path(compilation, wc_cpu_traits(variant)->name));
    return WC_OK;
}

const struct wc_backend wc_cpu_backend = {WARPC_TARGET_CPU, list, recognise, NULL, start, collect};
