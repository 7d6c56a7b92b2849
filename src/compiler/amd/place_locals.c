/* A thread's stack is an address space of its own, with 32-bit addresses. Locals move there, and
 * code goes on using generic addresses of them, which LLVM's inference makes specific. */
#include "compiler/amd/amd.h"

/* `byval` and `sret` would have to point to the stack. A plain pointer serves for both. */
static void pass_by_pointer(LLVMValueRef holder, unsigned count)
{
    static const char *const untrue[] = {"byval", "align", "readnone", "writeonly", "initializes"};
    for (unsigned i = 0; i < count; i++) {
        wc_remove_attribute(holder, i + 1, "sret");
        if (!wc_byval_type(holder, i))
            continue;
        for (size_t j = 0; j < G_N_ELEMENTS(untrue); j++)
            wc_remove_attribute(holder, i + 1, untrue[j]);
        wc_remove_attribute(holder, WC_FUNCTION_INDEX, "memory");
        if (LLVMIsACallInst(holder))
            LLVMSetTailCall(holder, false);
    }
}

static void copy_by_value_parameters(LLVMValueRef function)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(wc_first_instruction(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = wc_byval_type(function, i);
        if (!type)
            continue;
        LLVMAttributeRef stated = wc_attribute(function, i + 1, "align");
        unsigned alignment = stated ? LLVMGetEnumAttributeValue(stated) : 1;
        LLVMValueRef original = LLVMGetParam(function, i);
        LLVMValueRef copy = wc_build_alloca(builder, type, alignment);
        LLVMReplaceAllUsesWith(original,
                               LLVMBuildAddrSpaceCast(builder, copy, wc_pointer_type(), ""));
        /* The stated alignment is the copy's: the caller's struct may have less. */
        LLVMBuildMemCpy(builder, copy, alignment, original, 1,
                        wc_int(64, wc_size_bytes(LLVMGetGlobalParent(function), type)));
    }
}

/* A lifetime marker must name the allocation itself. */
static void move_lifetime_marker(LLVMValueRef user, LLVMValueRef local)
{
    static const char *const markers[] = {"llvm.lifetime.start", "llvm.lifetime.end"};
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++)
        if (wc_calls_intrinsic(user, markers[i])) {
            g_auto(LLVMBuilderRef) builder = wc_builder_before(user);
            wc_replace(user, wc_build_intrinsic(builder, markers[i], WC_TYPES(LLVMTypeOf(local)),
                                                WC_VALUES(local)));
            return;
        }
}

static void move_to_stack(LLVMValueRef old)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(old);
    LLVMValueRef local =
        LLVMBuildArrayAlloca(builder, LLVMGetAllocatedType(old), LLVMGetOperand(old, 0), "");
    LLVMSetAlignment(local, LLVMGetAlignment(old));
    WC_EACH_USE(use, old)
        move_lifetime_marker(LLVMGetUser(use), local);
    /* The inliner hoists allocations in runs, so no cast comes between them. */
    LLVMValueRef next = old;
    while (LLVMIsAAllocaInst(next))
        next = LLVMGetNextInstruction(next);
    LLVMPositionBuilderBefore(builder, next);
    wc_replace(old, LLVMBuildAddrSpaceCast(builder, local, wc_pointer_type(), ""));
}

void wc_amd_place_locals(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        copy_by_value_parameters(function);
        pass_by_pointer(function, LLVMCountParams(function));
        g_autoptr(GPtrArray) locals = g_ptr_array_new();
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsACallInst(instruction))
                pass_by_pointer(instruction, LLVMGetNumArgOperands(instruction));
            else if (LLVMIsAAllocaInst(instruction) && LLVMTypeOf(instruction) == wc_pointer_type())
                g_ptr_array_add(locals, instruction);
        WC_EACH_ITEM(LLVMValueRef, local, locals)
            move_to_stack(local);
    }
}
