/* Moves the arithmetic of a block's addresses above its first side effect. Their guards can then
 * all be checked while the region may still retreat, and the accesses need no second, slow form. */
#include "compiler/back/cpu/vector/prepare/kernel.h"

static bool is_arithmetic(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool divides =
        opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
    return LLVMIsAGetElementPtrInst(instruction) || LLVMIsACastInst(instruction) ||
           (LLVMIsABinaryOperator(instruction) && !divides);
}

/* `later` has the instructions that are still at or after the builder's position. */
static bool hoist(LLVMBuilderRef builder, LLVMValueRef value, GHashTable *later, unsigned depth)
{
    if (!g_hash_table_contains(later, value))
        return true;
    if (!depth || !is_arithmetic(value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!hoist(builder, LLVMGetOperand(value, i), later, depth - 1))
            return false;
    LLVMInstructionRemoveFromParent(value);
    LLVMInsertIntoBuilder(builder, value);
    g_hash_table_remove(later, value);
    return true;
}

void wc_hoist_addresses(LLVMValueRef region)
{
    enum { DEPTH = 10 };
    WC_EACH_BLOCK(block, region) {
        LLVMValueRef first = LLVMGetFirstInstruction(block);
        while (first && !wc_has_effects(first))
            first = LLVMGetNextInstruction(first);
        if (!first)
            continue;
        g_auto(LLVMBuilderRef) builder = wc_builder_before(first);
        g_autoptr(GHashTable) later = g_hash_table_new(NULL, NULL);
        WC_EACH_(LLVMValueRef, instruction, first, LLVMGetNextInstruction)
        {
            g_hash_table_add(later, instruction);
            if (wc_accessed_pointer(instruction))
                hoist(builder, wc_accessed_pointer(instruction), later, DEPTH);
        }
    }
}
