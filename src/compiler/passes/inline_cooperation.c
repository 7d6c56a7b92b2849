/* In: any device IR. Out: each function that may wait for other threads is marked always-inline,
 * unless it is a kernel or recursive. */
#include "compiler/ir/graph.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

bool wc_inline_cooperation(LLVMModuleRef module)
{
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    WC_EACH_FUNCTION(function, module)
        if (wc_op_traits(wc_op_of(function)) & WC_COOPERATES)
            g_ptr_array_add(waiting, function);
    WC_EACH_ITEM(LLVMValueRef, callee, waiting)
        WC_EACH_USE(use, callee) {
            LLVMValueRef call = LLVMIsAInstruction(LLVMGetUser(use));
            LLVMValueRef caller = call ? wc_function_of(call) : NULL;
            if (!caller || !g_hash_table_add(seen, caller))
                continue;
            g_ptr_array_add(waiting, caller);
            if (wc_is_kernel(caller) || wc_closes_cycle(graph, caller))
                continue;
            wc_remove_attribute(caller, WC_FUNCTION_INDEX, "noinline");
            wc_add_attribute(caller, WC_FUNCTION_INDEX, "alwaysinline", 0);
        }
    return g_hash_table_size(seen);
}
