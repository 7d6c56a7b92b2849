/* In: a program that will be linked no further. Out: its only symbols are its kernels and device
 * variables, and all are visible, since drivers find them by name. */
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

void wc_keep_only_entries(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        if (wc_is_kernel(function))
            LLVMSetVisibility(function, LLVMDefaultVisibility);
        else if (wc_is_export(function))
            wc_make_local(function);
    WC_EACH_GLOBAL(global, module)
        if (wc_is_device_variable(global))
            LLVMSetVisibility(global, LLVMDefaultVisibility);
    wc_optimise(module, NULL, "globaldce");
}
