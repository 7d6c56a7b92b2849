/* LLVM takes `noalias` to mean that no call changes the memory, not even a barrier behind which
 * other threads write it. So in a function that synchronises, and in the calls of one, only a
 * kernel's parameter that no thread writes through keeps the attribute. In: IR whose locals are in
 * registers. */
#include "compiler/ir/graph.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

/* The ABI's own `noalias`, on a struct in memory, is about a thread's private copy. */
static bool is_restrict(LLVMValueRef holder, LLVMAttributeIndex index)
{
    return wc_attribute(holder, index, "noalias") && !wc_attribute(holder, index, "sret") &&
           !wc_attribute(holder, index, "byval");
}

static bool synchronises(wc_graph *graph, LLVMValueRef function)
{
    g_autoptr(wc_reach) reach = wc_reach_from(graph, &function, 1);
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
        if (LLVMIsAFunction(global))
            WC_EACH_INSTRUCTION(instruction, global)
                if (wc_orders_memory(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
                    (LLVMIsALoadInst(instruction) && wc_may_poll(instruction)))
                    return true;
    return wc_reached_traits(reach) & WC_ORDERS_MEMORY;
}

/* Adds the values that take the pointer on, and says whether the use does no more than read. */
static bool follow_use(LLVMValueRef pointer, LLVMValueRef user, GPtrArray *derived)
{
    LLVMValueRef callee = wc_callee(user);
    if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user)) {
        g_ptr_array_add(derived, user);
    } else if (callee && !LLVMIsDeclaration(callee)) {
        for (unsigned i = 0; i < LLVMCountParams(callee); i++)
            if (LLVMGetOperand(user, i) == pointer && !wc_byval_type(callee, i))
                g_ptr_array_add(derived, LLVMGetParam(callee, i));
    } else if (LLVMIsALoadInst(user)) {
        return !LLVMIsAtomic(user) && !LLVMGetVolatile(user);
    } else if (LLVMIsAMemIntrinsic(user)) {
        return wc_written_pointer(user) != pointer;
    } else {
        return LLVMIsAICmpInst(user) || wc_calls_intrinsic(user, "llvm.assume");
    }
    return true;
}

/* LLVM's own inference would also state effects for each function, as if it ran alone. */
static bool is_only_read(LLVMValueRef parameter)
{
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(pointers, parameter);
    WC_EACH_ITEM(LLVMValueRef, pointer, pointers)
        if (g_hash_table_add(seen, pointer))
            WC_EACH_USE(use, pointer)
                if (!follow_use(pointer, LLVMGetUser(use), pointers))
                    return false;
    return true;
}

static void limit_parameters(wc_graph *graph, LLVMValueRef function)
{
    bool has_restrict = false;
    for (unsigned index = 1; index <= LLVMCountParams(function); index++)
        has_restrict |= is_restrict(function, index);
    if (!has_restrict || !synchronises(graph, function))
        return;
    for (unsigned index = 1; index <= LLVMCountParams(function); index++)
        if (is_restrict(function, index) &&
            !(wc_is_kernel(function) && is_only_read(LLVMGetParam(function, index - 1))))
            wc_remove_attribute(function, index, "noalias");
}

/* The inliner honours a call's attributes as well as its callee's, which are enough. */
static void limit_call(LLVMValueRef call)
{
    wc_remove_attribute(call, LLVMAttributeReturnIndex, "noalias");
    for (unsigned index = 1; index <= LLVMGetNumArgOperands(call); index++)
        if (is_restrict(call, index))
            wc_remove_attribute(call, index, "noalias");
}

void wc_limit_restrict(LLVMModuleRef module)
{
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    WC_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        /* An allocator may give a whole block's threads the same memory. */
        wc_remove_attribute(function, LLVMAttributeReturnIndex, "noalias");
        limit_parameters(graph, function);
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsACallInst(instruction))
                limit_call(instruction);
    }
}
