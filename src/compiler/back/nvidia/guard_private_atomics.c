/* C allows an atomic operation on a local variable, but a GPU faults on one in local memory. No
 * other thread sees that memory, so an operation whose address may be there tests it, and then does
 * the same with plain accesses. In: optimised IR with its address spaces inferred. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/module.h"

enum { MAX_OPERANDS = 3 };

static void build_return(LLVMBuilderRef builder, LLVMValueRef value)
{
    if (wc_is_kind(LLVMTypeOf(value), LLVMVoidTypeKind))
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, value);
}

/* Repeats the instruction on the parameters of the builder's function. */
static void return_copy(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef function)
{
    LLVMValueRef copy = LLVMInstructionClone(atomic);
    LLVMInstructionSetDebugLoc(copy, NULL);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        LLVMSetOperand(copy, i, LLVMGetParam(function, i));
    LLVMInsertIntoBuilder(builder, copy);
    build_return(builder, copy);
}

static LLVMValueRef add_guarded(LLVMModuleRef module, LLVMValueRef atomic, LLVMValueRef *operands,
                                unsigned count)
{
    LLVMValueRef function = wc_add_inline_function(module, LLVMTypeOf(atomic), operands, count);
    LLVMBasicBlockRef entry = wc_add_block(function, ""), local = wc_add_block(function, ""),
                      other = wc_add_block(function, "");
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(entry);
    LLVMValueRef pointer = LLVMGetParam(function, LLVMIsAStoreInst(atomic) ? 1 : 0);
    pointer = LLVMBuildPointerCast(builder, pointer, wc_pointer_type(), "");
    LLVMBuildCondBr(builder,
                    wc_build_intrinsic(builder, "llvm.nvvm.isspacep.local", NULL, 0, &pointer, 1),
                    local, other);
    LLVMPositionBuilderAtEnd(builder, other);
    LLVMValueRef placeholder = LLVMBuildUnreachable(builder);

    LLVMPositionBuilderAtEnd(builder, local);
    return_copy(builder, atomic, function);
    wc_optimise_function(function, NULL, "lower-atomic");

    LLVMInstructionEraseFromParent(placeholder);
    LLVMPositionBuilderAtEnd(builder, other);
    return_copy(builder, atomic, function);
    return function;
}

static void guard(LLVMModuleRef module, LLVMValueRef atomic)
{
    LLVMValueRef operands[MAX_OPERANDS];
    unsigned count = LLVMGetNumOperands(atomic);
    for (unsigned i = 0; i < count; i++)
        operands[i] = LLVMGetOperand(atomic, i);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(atomic);
    wc_replace(atomic, wc_build_call(builder, add_guarded(module, atomic, operands, count),
                                     operands, count));
}

void wc_nvidia_guard_private_atomics(LLVMModuleRef module)
{
    enum { GENERIC_SPACE = 0, LOCAL_SPACE = 5 };
    g_autoptr(GPtrArray) atomics = g_ptr_array_new();
    bool has_local_memory = false;
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            has_local_memory |= LLVMIsAAllocaInst(instruction) ||
                                (wc_callee(instruction) && !LLVMIsAIntrinsicInst(instruction));
            LLVMValueRef pointer = wc_accessed_pointer(instruction);
            if (!pointer || !LLVMIsAtomic(instruction))
                continue;
            unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
            if (space == GENERIC_SPACE || space == LOCAL_SPACE)
                g_ptr_array_add(atomics, instruction);
        }
    if (has_local_memory)
        WC_EACH_ITEM(LLVMValueRef, atomic, atomics)
            guard(module, atomic);
}
