/* The one context, and the steps of the loops over the IR. */
#include "compiler/ir/llvm.h"

LLVMContextRef wc_context(void)
{
    static LLVMContextRef context;
    if (!context)
        context = LLVMContextCreate();
    return context;
}

static LLVMValueRef first_instruction_from(LLVMBasicBlockRef block)
{
    while (block && !LLVMGetFirstInstruction(block))
        block = LLVMGetNextBasicBlock(block);
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef wc_first_instruction(LLVMValueRef function)
{
    return first_instruction_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef wc_next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next
                : first_instruction_from(
                      LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef wc_next_phi(LLVMValueRef phi)
{
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

LLVMValueRef wc_first_non_phi(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef wc_skip_allocas(LLVMValueRef instruction)
{
    while (LLVMIsAAllocaInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef wc_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}
