/* Threads of a block take turns on the CPU, so one that waits in a loop for another must give way.
 * It can only be waiting if what it reads from memory, atomically or as volatile, decides whether
 * the loop goes on. In: a function whose locals are in registers. */
#include "compiler/cpu/cpu.h"

static bool sees_other_threads(LLVMValueRef instruction)
{
    return wc_accessed_pointer(instruction) && !LLVMIsAStoreInst(instruction) &&
           (LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction));
}

GPtrArray *wc_find_spins(LLVMValueRef function)
{
    GPtrArray *spins = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function)
        if (sees_other_threads(instruction) && LLVMGetFirstUse(instruction))
            g_ptr_array_add(spins, instruction);
    return spins;
}
