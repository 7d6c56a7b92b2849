/* LLVM takes `noalias` to mean that no call changes the memory, not even a barrier behind which
 * other threads write it. So in a function that synchronises, only a kernel's parameter that no
 * thread writes through keeps the attribute. In: IR whose locals are in registers. */
#include "compiler/ir/graph.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

static bool has_restrict(LLVMValueRef function)
{
    for (unsigned index = 1; index <= LLVMCountParams(function); index++)
        if (wc_attribute(function, index, "noalias") && !wc_attribute(function, index, "sret") &&
            !wc_attribute(function, index, "byval"))
            return !LLVMIsDeclaration(function);
    return false;
}

static bool synchronises(const wc_reach *reach)
{
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
        if (LLVMIsAFunction(global))
            WC_EACH_INSTRUCTION(instruction, global)
                if (LLVMIsAFenceInst(instruction) ||
                    ((LLVMIsALoadInst(instruction) || LLVMIsAAtomicRMWInst(instruction)) &&
                     LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic) ||
                    LLVMIsAAtomicCmpXchgInst(instruction))
                    return true;
    return wc_reached_traits(reach) & WC_ORDERS_MEMORY;
}

void wc_limit_restrict(LLVMModuleRef module)
{
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module) {
        g_autoptr(wc_reach) reach =
            has_restrict(function) ? wc_reach_from(graph, &function, 1) : NULL;
        if (reach && synchronises(reach))
            g_ptr_array_add(functions, function);
    }
    if (!functions->len)
        return;

    wc_optimise(module, NULL, "cgscc(function-attrs)");
    WC_EACH_ITEM(LLVMValueRef, function, functions)
        for (unsigned index = 1; index <= LLVMCountParams(function); index++)
            if (!wc_is_kernel(function) || !wc_attribute(function, index, "readonly"))
                wc_remove_attribute(function, index, "noalias");
}
