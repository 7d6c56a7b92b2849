/* In: the device side of a CUDA file, in which `asm("exit;")` may end a thread from any function.
 * Out: such functions are inlined into their kernels, and there the statement is a return. It stays
 * in a function that is recursive or called through a pointer. */
#include "compiler/front/cuda/steps.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/module.h"

static bool is_exit(LLVMValueRef call)
{
    if (!LLVMIsACallInst(call) || !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return false;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    g_autofree char *copy = g_strndup(text, length);
    return g_regex_match_simple("^\\s*exit\\s*;\\s*$", copy, G_REGEX_RAW, 0);
}

static bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv;
}

/* The other functions keep their calls, for error messages and for back ends to replace. */
static void inline_only(LLVMModuleRef module, GHashTable *chosen)
{
    g_autoptr(GPtrArray) spared = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module) {
        if (g_hash_table_contains(chosen, function) && !is_kernel(function)) {
            wc_remove_attribute(function, WC_FUNCTION_INDEX, "optnone");
            wc_remove_attribute(function, WC_FUNCTION_INDEX, "noinline");
            wc_add_attribute(function, WC_FUNCTION_INDEX, "alwaysinline", 0);
        } else if (wc_attribute(function, WC_FUNCTION_INDEX, "alwaysinline")) {
            wc_remove_attribute(function, WC_FUNCTION_INDEX, "alwaysinline");
            g_ptr_array_add(spared, function);
        }
    }
    wc_optimise(module, NULL, "always-inline");
    WC_EACH_ITEM(LLVMValueRef, function, spared)
        wc_add_attribute(function, WC_FUNCTION_INDEX, "alwaysinline", 0);
}

static void return_at(LLVMValueRef call)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
    wc_split_block_before(call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(block);
    LLVMInstructionSetDebugLoc(LLVMBuildRetVoid(builder), LLVMInstructionGetDebugLoc(call));
    LLVMInstructionEraseFromParent(call);
}

void wc_lower_thread_exits(LLVMModuleRef module)
{
    g_autoptr(GHashTable) exiting = wc_find_callers(module, is_exit);
    if (!g_hash_table_size(exiting))
        return;
    inline_only(module, exiting);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(call, function)
            if (is_kernel(function) && is_exit(call))
                g_ptr_array_add(calls, call);
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        return_at(call);
}
