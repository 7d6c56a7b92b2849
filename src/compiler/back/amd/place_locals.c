/* A thread's stack is an address space of its own, with 32-bit addresses. Locals move there, and
 * code goes on using generic addresses of them, which LLVM's inference makes specific. */
#include "compiler/back/amd/amd.h"

/* With `sret`, a result's address would have to be one of those. */
static void return_by_plain_pointer(LLVMValueRef function_or_call)
{
    wc_remove_attribute(function_or_call, 1, "sret");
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
    LLVMPositionBuilderBefore(builder, wc_skip_allocas(old));
    wc_replace(old, LLVMBuildAddrSpaceCast(builder, local, wc_pointer_type(), ""));
}

void wc_amd_place_locals(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module) {
        return_by_plain_pointer(function);
        g_autoptr(GPtrArray) locals = g_ptr_array_new();
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsACallInst(instruction))
                return_by_plain_pointer(instruction);
            else if (LLVMIsAAllocaInst(instruction) && LLVMTypeOf(instruction) == wc_pointer_type())
                g_ptr_array_add(locals, instruction);
        WC_EACH_ITEM(LLVMValueRef, local, locals)
            move_to_stack(local);
    }
}
