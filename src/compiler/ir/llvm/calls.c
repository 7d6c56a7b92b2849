/* What an instruction calls, and what memory it touches. */
#include "compiler/ir/llvm.h"

#include <string.h>

LLVMValueRef wc_callee(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

const char *wc_callee_name(LLVMValueRef instruction)
{
    LLVMValueRef callee = wc_callee(instruction);
    return callee ? wc_name(callee) : "";
}

bool wc_calls_intrinsic(LLVMValueRef instruction, const char *name)
{
    const char *callee = wc_callee_name(instruction);
    size_t length = strlen(name);
    return strncmp(callee, name, length) == 0 && (!callee[length] || callee[length] == '.');
}

static bool is_call_use(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsACallInst(user) && LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1) == use;
}

GPtrArray *wc_calls_of(LLVMModuleRef module, const char *name)
{
    GPtrArray *calls = g_ptr_array_new();
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (function)
        WC_EACH_USE(use, function)
            if (is_call_use(use))
                g_ptr_array_add(calls, LLVMGetUser(use));
    return calls;
}

bool wc_is_address_taken(LLVMValueRef function)
{
    WC_EACH_USE(use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_dead_constant =
            LLVMIsAConstant(user) && !LLVMIsAGlobalValue(user) && !LLVMGetFirstUse(user);
        if (!is_call_use(use) && !is_dead_constant)
            return true;
    }
    return false;
}

LLVMValueRef wc_accessed_pointer(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(instruction, 0);
    case LLVMStore:
        return LLVMGetOperand(instruction, 1);
    default:
        return NULL;
    }
}

LLVMValueRef wc_written_pointer(LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return LLVMGetOperand(instruction, 0);
    return LLVMIsALoadInst(instruction) ? NULL : wc_accessed_pointer(instruction);
}
