/* Gives shared variables their addresses with LLVM's own pass, ahead of the code generator, which
 * then finds nothing left to do. That pass has two bugs, listed in docs/llvm.md. It takes assembly
 * for an indirect call, so this must run before the passes that add some. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/module.h"

/* The pass says that an instruction which has one variable's address leaves the others alone. That
 * holds only if it is the address that the instruction accesses. */
static bool may_only_pass_address(LLVMValueRef instruction)
{
    unsigned pointers = 0;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        pointers += wc_is_kind(LLVMTypeOf(LLVMGetOperand(instruction, i)), LLVMPointerTypeKind);
    return pointers > 1; /* A callee is one too. */
}

wc_status wc_amd_lay_out_shared(struct wc_compilation *compilation)
{
    wc_optimise(compilation->module, compilation->machine, "amdgpu-lower-module-lds");
    WC_EACH_FUNCTION(function, compilation->module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (may_only_pass_address(instruction)) {
                LLVMSetMetadata(instruction, wc_metadata_kind("alias.scope"), NULL);
                LLVMSetMetadata(instruction, wc_metadata_kind("noalias"), NULL);
            }
    return WC_OK;
}
