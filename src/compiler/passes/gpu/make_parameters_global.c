/* A pointer that the host passes can only be to global memory. Saying so in the kernel's type lets
 * the optimiser tell such accesses from shared ones, and needs no conversion of the address. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

static LLVMTypeRef global_type(LLVMValueRef kernel, unsigned aggregate_space)
{
    unsigned count = LLVMCountParams(kernel);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(LLVMGetParam(kernel, i));
        unsigned space = wc_byval_type(kernel, i) ? aggregate_space : WC_GLOBAL_SPACE;
        if (types[i] == wc_pointer_type())
            types[i] = LLVMPointerTypeInContext(wc_context(), space);
    }
    return LLVMFunctionType(wc_void_type(), types, count, false);
}

void wc_make_parameters_global(LLVMModuleRef module, unsigned aggregate_space)
{
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module)
        if (wc_is_kernel(function) &&
            global_type(function, aggregate_space) != LLVMGlobalGetValueType(function))
            g_ptr_array_add(kernels, function);
    WC_EACH_ITEM(LLVMValueRef, kernel, kernels) {
        wc_move_body(wc_add_successor(kernel, global_type(kernel, aggregate_space)), kernel);
        LLVMDeleteFunction(kernel);
    }
}
