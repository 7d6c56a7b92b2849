/* The reference tier: each kernel as a plain function that runs one thread, and calls the runtime
 * to wait for others. It is the oracle of the fast tier, and runs what that cannot. */
#include "compiler/back/cpu/cpu.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <string.h>

#define YIELD "warpc.cpu.yield"

static LLVMValueRef place_in_block(LLVMBuilderRef builder, LLVMValueRef variable,
                                   void *unused G_GNUC_UNUSED)
{
    return wc_build_named_call(builder, "warpc.cpu.shared", wc_pointer_type(),
                               WC_VALUES(wc_int(64, wc_number_of(variable, WC_SHARED_OFFSET))));
}

static void place_shared_in_block(LLVMModuleRef module)
{
    wc_place_shared(module, place_in_block, NULL);
}

/* Threads of a block take turns, so one that may be waiting for another must give way. */
static void yield_in_spins(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (wc_may_poll(instruction)) {
                g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
                wc_build_named_call(builder, YIELD, wc_void_type(), NULL, 0);
            }
}

/* An atomic operation that changes the value, other than to take a lock, is no way to wait. */
static bool watches_memory(LLVMValueRef instruction)
{
    return wc_may_poll(instruction) &&
           (!LLVMIsAAtomicRMWInst(instruction) || LLVMIsNull(LLVMGetOperand(instruction, 1)) ||
            LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
}

/* `watching` has the functions that watch memory or call one that does. */
static bool has_waiting_loop(const wc_reach *reach, GHashTable *watching)
{
    WC_EACH_ITEM(LLVMValueRef, function, reach->globals) {
        if (!g_hash_table_contains(watching, function) || LLVMIsDeclaration(function))
            continue;
        wc_prepare_flow(function);
        g_autoptr(wc_flow) flow = wc_flow_new(function);
        WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
            WC_EACH_IN_BLOCK(instruction, node->block)
                if ((watches_memory(instruction) || wc_calls_one_of(instruction, watching)) &&
                    wc_may_wait_for_block(flow, instruction))
                    return true;
    }
    return false;
}

static uint64_t private_bytes(const wc_reach *reach)
{
    uint64_t total = 0;
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
        if (LLVMIsAFunction(global) && !LLVMIsDeclaration(global))
            WC_EACH_IN_BLOCK(instruction, LLVMGetEntryBasicBlock(global))
                if (LLVMIsAAllocaInst(instruction))
                    total += LLVMGetAlignment(instruction) +
                             (wc_size_bytes(LLVMGetGlobalParent(global),
                                            LLVMGetAllocatedType(instruction)) *
                              LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0)));
    return total;
}

static LLVMValueRef add_thread_function(LLVMValueRef entry, const struct wc_kernel *kernel)
{
    g_autofree char *name = g_strconcat(kernel->name, ".thread", NULL);
    LLVMValueRef function =
        LLVMAddFunction(LLVMGetGlobalParent(entry), name,
                        LLVMFunctionType(wc_void_type(), WC_TYPES(wc_pointer_type()), false));
    wc_make_local(function);
    wc_make_local(entry);
    wc_rename(entry, "%s.entry", kernel->name);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    wc_build_entry_call(builder, entry,
                        wc_build_named_call(builder, "warpc.cpu.enter", wc_pointer_type(),
                                            WC_VALUES(LLVMGetParam(function, 0))));
    LLVMBuildRetVoid(builder);
    return function;
}

/* As struct wc_cpu_kernel. */
static LLVMValueRef add_kernel_table(const struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    LLVMValueRef yield = LLVMGetNamedFunction(module, YIELD);
    LLVMValueRef converge = LLVMGetNamedFunction(module, WC_CPU_CONVERGE);
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GHashTable) watching = wc_find_callers(module, watches_memory);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_kernel *, kernel, compilation->program->kernels) {
        LLVMValueRef entry = LLVMGetNamedFunction(module, kernel->symbol);
        g_autoptr(wc_reach) reach = wc_reach_from(graph, &entry, 1);
        bool cooperates = wc_reached_traits(reach) & WC_COOPERATES || wc_reaches(reach, yield) ||
                          wc_reaches(reach, converge);
        unsigned flags = (cooperates ? WC_CPU_COOPERATES : 0) |
                         (g_hash_table_contains(watching, entry) ? WC_CPU_WATCHES : 0) |
                         (has_waiting_loop(reach, watching) ? WC_CPU_WAITS : 0);
        g_ptr_array_add(rows,
                        wc_struct(WC_VALUES(add_thread_function(entry, kernel),
                                            wc_int(64, wc_number_of(entry, WC_SHARED_BYTES)),
                                            wc_int(64, private_bytes(reach)), wc_int(64, flags))));
    }
    return wc_add_array(module, "warpc.kernels", rows->len ? LLVMTypeOf(rows->pdata[0]) : NULL,
                        rows);
}

/* Metadata still leads to the tables once all variables have been renamed. */
void wc_extend_cpu_code(LLVMModuleRef module, uint64_t version, LLVMValueRef tables)
{
    LLVMMetadataRef fields[] = {LLVMValueAsMetadata(wc_int(64, version)),
                                LLVMValueAsMetadata(tables)};
    LLVMSetLinkage(tables, LLVMExternalLinkage);
    LLVMAddNamedMetadataOperand(
        module, WC_CPU_EXTENSION,
        LLVMMetadataAsValue(wc_context(), LLVMMDNodeInContext2(wc_context(), fields, 2)));
}

/* As struct wc_cpu_code. */
static wc_status add_code_table(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    LLVMValueRef nothing = LLVMConstNull(wc_pointer_type()), tables[WC_CPU_VARIANT_COUNT];
    for (int variant = 0; variant < WC_CPU_VARIANT_COUNT; variant++) {
        g_autofree char *name = wc_vector_table_symbol(variant);
        LLVMValueRef table = LLVMGetNamedGlobal(module, name);
        tables[variant] = table ? table : nothing;
    }
    LLVMValueRef variables = LLVMGetNamedGlobal(module, WC_CPU_VARIABLES);
    LLVMValueRef extension = NULL;
    LLVMGetNamedMetadataOperands(module, WC_CPU_EXTENSION, &extension);
    LLVMValueRef fields[] = {extension ? LLVMGetOperand(extension, 0) : wc_int(64, WC_CPU_VERSION),
                             add_kernel_table(compilation), variables ? variables : nothing,
                             LLVMConstArray2(wc_pointer_type(), tables, WC_CPU_VARIANT_COUNT),
                             extension ? LLVMGetOperand(extension, 1) : NULL};
    LLVMValueRef code = wc_add_constant(module, WC_CPU_CODE_LOCAL_SYMBOL,
                                        wc_struct(fields, G_N_ELEMENTS(fields) - !extension));
    LLVMSetLinkage(code, LLVMExternalLinkage);
    LLVMSetVisibility(code, LLVMProtectedVisibility);
    return WC_OK;
}

/* A sanitizer's calls go to the library that the host's code links. */
static wc_status apply_sanitizers(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    bool checks_addresses = false;
    WC_EACH_FUNCTION(function, module) {
        checks_addresses |= wc_attribute(function, WC_FUNCTION_INDEX, "sanitize_address") != NULL;
        if (g_str_has_prefix(wc_name(function), WC_SANITIZER_PREFIX))
            wc_rename(function, "%s", wc_name(function) + strlen(WC_SANITIZER_PREFIX));
    }
    if (checks_addresses)
        wc_optimise(module, compilation->machine, "asan");
    return WC_OK;
}

static wc_status optimise_lightly(struct wc_compilation *compilation)
{
    wc_optimise(compilation->module, compilation->machine,
                wc_is_debug_build(compilation->options)
                    ? "globaldce"
                    : "cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce");
    return WC_OK;
}

static const struct wc_pass reference_passes[] = {
    WC_PASS(wc_converge_lanes),
    WC_PASS(yield_in_spins),
    /* After those two, since it says which kernels need fibers. */
    WC_PASS(add_code_table),
    WC_PASS(place_shared_in_block),
    WC_PASS(wc_route_maths),
    WC_PASS(wc_link_cpu_maths),
    WC_PASS(wc_link_cpu_operations),
    WC_PASS(wc_answer_machine_questions),
    WC_PASS(wc_reset_attributes),
    WC_PASS(wc_lower_estimates),
    WC_PASS(wc_choose_cpu_machine),
    WC_STAGE("reference"),
    /* Before an optimiser can drop an access. */
    WC_PASS(apply_sanitizers),
    WC_PASS(optimise_lightly),
    WC_PASS(wc_keep_product_signs),
};
const struct wc_pipeline wc_reference_pipeline = WC_PIPELINE("for-cpu-reference", reference_passes);

wc_status wc_compile_reference_tier(void *data)
{
    struct wc_compilation *compilation = data;
    const struct wc_target target = {&wc_cpu_backend, wc_cpu_target_with(WC_CPU_VARIANT_COUNT), 0};
    struct wc_compilation alone = *compilation;
    alone.target = &target;
    g_autofree char *path = wc_cpu_object_path(compilation, "reference");
    return wc_run_pipeline(&wc_reference_pipeline, &alone) ||
           wc_generate_code(alone.module, alone.machine, LLVMObjectFile, path);
}
