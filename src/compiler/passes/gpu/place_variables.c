/* Moves each variable to its address space on a GPU. Code goes on using generic addresses, and
 * LLVM's inference makes them specific. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

static void place_dynamic_shared(LLVMModuleRef module)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_op_name(WC_OP_DYNAMIC_SHARED));
    if (!calls->len)
        return;
    LLVMValueRef bytes = LLVMAddGlobalInAddressSpace(module, wc_bytes_type(0),
                                                     "warpc$dynamic_shared", WC_SHARED_SPACE);
    LLVMSetAlignment(bytes, wc_dynamic_shared_alignment(module));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        wc_replace(call, LLVMConstAddrSpaceCast(bytes, wc_pointer_type()));
}

static void place_shared_start(LLVMModuleRef module)
{
    LLVMValueRef zero = LLVMConstNull(LLVMPointerTypeInContext(wc_context(), WC_SHARED_SPACE));
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_op_name(WC_OP_SHARED_START));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        wc_replace(call, LLVMConstAddrSpaceCast(zero, wc_pointer_type()));
}

void wc_place_variables(LLVMModuleRef module)
{
    place_dynamic_shared(module);
    place_shared_start(module);
    WC_EACH_GLOBAL(global, module) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)))
            continue;
        unsigned space = wc_is_shared(global)                         ? WC_SHARED_SPACE
                         : wc_in_section(global, WC_SECTION_CONSTANT) ? WC_CONSTANT_SPACE
                                                                      : WC_GLOBAL_SPACE;
        LLVMTypeRef type = LLVMGlobalGetValueType(global);
        LLVMValueRef value = LLVMGetInitializer(global);
        /* Neither PTX nor a loader has empty variables. */
        if (!wc_size_bytes(module, type)) {
            type = wc_int_type(8);
            value = LLVMGetUndef(type);
        }
        LLVMSetSection(global, "");
        wc_replace_global(global, type, value, space);
    }
}
