/* A struct that a call passes in memory goes by address, and the callee copies it. The optimiser
 * can then drop the copy, and LLVM cannot address a `byval` one with 32-bit local pointers. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

static void copy_on_entry(LLVMValueRef function, unsigned parameter)
{
    LLVMTypeRef type = wc_byval_type(function, parameter);
    LLVMAttributeRef stated = wc_attribute(function, parameter + 1, "align");
    unsigned alignment = stated ? LLVMGetEnumAttributeValue(stated) : 1;
    LLVMValueRef start = wc_skip_allocas(wc_first_instruction(function));
    g_auto(LLVMBuilderRef) builder = wc_builder_before(start);
    LLVMValueRef original = LLVMGetParam(function, parameter);
    LLVMValueRef copy = wc_build_alloca(builder, type, alignment);
    LLVMReplaceAllUsesWith(original, copy);
    LLVMBuildMemCpy(builder, copy, alignment, original, alignment,
                    wc_int(64, wc_size_bytes(LLVMGetGlobalParent(function), type)));
    static const char *const untrue[] = {"byval", "noalias", "readnone", "writeonly"};
    for (size_t i = 0; i < G_N_ELEMENTS(untrue); i++)
        wc_remove_attribute(function, parameter + 1, untrue[i]);
    wc_remove_attribute(function, WC_FUNCTION_INDEX, "memory");
}

static void pass_by_address(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (wc_byval_type(call, i)) {
            wc_remove_attribute(call, i + 1, "byval");
            wc_remove_attribute(call, WC_FUNCTION_INDEX, "memory");
        }
}

void wc_copy_arguments(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module) {
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            if (wc_byval_type(function, i) && !wc_is_kernel(function))
                copy_on_entry(function, i);
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsACallInst(instruction))
                pass_by_address(instruction);
    }
}
