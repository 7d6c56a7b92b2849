/* Defines the variable of abi/grid.h, if the device library has brought in a use of it. A library's
 * own definition would be local, and the runtime must find this one by its name. */
#include "abi/grid.h"
#include "compiler/passes/passes.h"

void wc_define_grid_state(LLVMModuleRef module)
{
    LLVMValueRef state = LLVMGetNamedGlobal(module, WC_GRID_SYMBOL);
    if (!state)
        return;
    LLVMSetInitializer(state, LLVMConstNull(LLVMGlobalGetValueType(state)));
    LLVMSetExternallyInitialized(state, true);
    LLVMSetVisibility(state, LLVMProtectedVisibility);
}
