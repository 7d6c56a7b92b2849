/* In: kernels that call functions. Out: each kernel as one function, which calls only the device
 * operations and what cannot be inlined. A kernel for which that is not possible is refused. */
#include "compiler/back/cpu/vector/prepare/kernel.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/vocabulary.h"

enum { MAX_INLINED_INSTRUCTIONS = 500000 };

/* The maths library keeps its rarest paths out of line, and so does PTX's its printf. */
static bool is_inlined(wc_graph *graph, LLVMValueRef function)
{
    bool is_rare_and_pure =
        wc_attribute(function, WC_FUNCTION_INDEX, "cold") && wc_touches_no_memory(function);
    return !LLVMIsDeclaration(function) && !is_rare_and_pure &&
           !g_str_has_prefix(wc_name(function), "warpc.ptx.print") &&
           !wc_closes_cycle(graph, function);
}

static size_t inlined_size(wc_graph *graph, GHashTable *sizes, LLVMValueRef function)
{
    size_t size = GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, function));
    if (size)
        return size;
    WC_EACH_INSTRUCTION(instruction, function) {
        LLVMValueRef callee = wc_callee(instruction);
        size += callee && is_inlined(graph, callee) ? inlined_size(graph, sizes, callee) : 1;
        size = MIN(size, MAX_INLINED_INSTRUCTIONS);
    }
    g_hash_table_insert(sizes, function, GSIZE_TO_POINTER(size));
    return size;
}

/* A function that runs lane by lane cannot wait for other lanes. */
static bool may_wait(wc_graph *graph, LLVMValueRef function)
{
    g_autoptr(wc_reach) reach = wc_reach_from(graph, &function, 1);
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
        if (LLVMIsAFunction(global))
            WC_EACH_INSTRUCTION(instruction, global)
                if (wc_may_poll(instruction) || wc_needs_lockstep(instruction))
                    return true;
    return wc_reached_traits(reach) & WC_COOPERATES;
}

/* Returns why not, or NULL. */
static const char *objection_to(wc_graph *graph, GHashTable *sizes, LLVMValueRef *culprit)
{
    LLVMValueRef entry = *culprit;
    g_autoptr(wc_reach) reach = wc_reach_from(graph, &entry, 1);
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
        if (LLVMIsAFunction(global) &&
            (wc_closes_cycle(graph, global) ||
             (reach->calls_indirectly && wc_is_address_taken(global))) &&
            may_wait(graph, global)) {
            *culprit = global;
            return "a function that is recursive or called through a pointer may wait for other "
                   "threads";
        }
    return inlined_size(graph, sizes, entry) < MAX_INLINED_INSTRUCTIONS
               ? NULL
               : "it is too large to inline";
}

/* No function refers to a kernel's entry, so the graph outlives those that are refused. */
static void admit_kernels(const struct wc_compilation *compilation, wc_graph *graph)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    WC_EACH_ITEM(struct wc_kernel *, described, compilation->program->kernels) {
        struct wc_vector_kernel kernel = wc_read_vector_kernel(compilation, described);
        LLVMValueRef culprit = kernel.function;
        const char *objection = objection_to(graph, sizes, &culprit);
        if (objection)
            wc_refuse(&kernel, culprit, objection);
    }
}

/* The reference tier's object defines whatever is not local. */
static void choose_linkage(wc_graph *graph, LLVMModuleRef module)
{
    g_autoptr(GPtrArray) recursive = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function) || wc_is_kernel(function))
            continue;
        bool inlined = is_inlined(graph, function);
        wc_remove_attribute(function, WC_FUNCTION_INDEX, inlined ? "noinline" : "alwaysinline");
        wc_add_attribute(function, WC_FUNCTION_INDEX, inlined ? "alwaysinline" : "noinline", 0);
        if (wc_closes_cycle(graph, function))
            g_ptr_array_add(recursive, function);
        else if (!wc_is_local(function))
            LLVMSetLinkage(function, LLVMAvailableExternallyLinkage);
    }
    WC_EACH_ITEM(LLVMValueRef, function, recursive)
        wc_make_declaration(function);
    WC_EACH_GLOBAL(global, module)
        if (!wc_is_local(global) && LLVMIsGlobalConstant(global) && !LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMAvailableExternallyLinkage);
        else if (!wc_is_local(global))
            wc_make_declaration(global);
}

static void state_ranges(LLVMModuleRef module)
{
    static const struct {
        enum wc_op op;
        uint64_t low, end;
    } ranges[] = {
        {WC_OP_THREAD_ID, 0, WC_MAX_BLOCK_THREADS},
        {WC_OP_BLOCK_SIZE, 1, WC_MAX_BLOCK_THREADS + 1},
        {WC_OP_LANE_ID, 0, WC_CPU_WARP_LANES},
        {WC_OP_GLOBAL_ID, 0, (uint64_t)WC_MAX_BLOCK_THREADS << 32},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, wc_op_name(ranges[i].op));
        if (function)
            wc_set_result_range(function, ranges[i].low, ranges[i].end);
    }
    wc_fold_op(module, WC_OP_WARP_SIZE, WC_CPU_WARP_LANES);
}

void wc_drop_hints(LLVMValueRef function)
{
    static const char *const hints[] = {"llvm.assume", "llvm.experimental.noalias.scope.decl",
                                        "llvm.fake.use", "llvm.lifetime", "llvm.var.annotation"};
    WC_EACH_INSTRUCTION(instruction, function)
        for (size_t i = 0; LLVMIsAIntrinsicInst(instruction) && i < G_N_ELEMENTS(hints); i++)
            if (wc_calls_intrinsic(instruction, hints[i])) {
                LLVMInstructionEraseFromParent(instruction);
                break;
            }
}

wc_status wc_flatten_kernels(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    LLVMValueRef variables = LLVMGetNamedGlobal(module, WC_CPU_VARIABLES);
    if (variables)
        LLVMDeleteGlobal(variables);
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    admit_kernels(compilation, graph);
    choose_linkage(graph, module);
    state_ranges(module);

    /* The machine decides which types are legal and how far to unroll. */
    compilation->machine = wc_cpu_machine(WC_CPU_TYPICAL, LLVMCodeGenLevelDefault);
    wc_optimise(module, compilation->machine, "globaldce,always-inline");
    WC_EACH_FUNCTION(function, module)
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            wc_make_declaration(function);
    return WC_OK;
}
