/* LLVM sums up a function by the memory that its own instructions touch. So a function that only
 * takes a lock, or fences, seems to leave the guarded data alone, and its callers keep stale
 * values. Out: IR with an empty `asm`, which may touch anything, beside each such instruction. */
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

void wc_expose_ordering(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (wc_orders_memory(instruction) || wc_op_of(instruction) == WC_OP_FENCE) {
                g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
                wc_build_assembly(builder, "", "~{memory}", wc_void_type(), NULL, 0);
            }
}
