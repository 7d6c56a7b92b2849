/* The host has a stub in place of each kernel, and only a stand-in for each device variable. Using
 * either directly is an error in code that is only the host's. In code that both sides share, the
 * host aborts if it gets there; it may read constants, whose stand-ins the runtime keeps current.
 */
#include "compiler/front/c/steps.h"

/* The device variable that an instruction reads or writes in place, else NULL. */
static LLVMValueRef variable_used(const wc_source *source, LLVMValueRef instruction, bool *writes)
{
    LLVMValueRef pointers[] = {wc_written_pointer(instruction),
                               LLVMIsALoadInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL,
                               LLVMIsAMemCpyInst(instruction) || LLVMIsAMemMoveInst(instruction)
                                   ? LLVMGetOperand(instruction, 1)
                                   : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++) {
        LLVMValueRef global =
            pointers[i] ? LLVMIsAGlobalVariable(wc_base_object(pointers[i])) : NULL;
        *writes = i == 0;
        if (global && wc_mark_of(source, global))
            return global;
    }
    return NULL;
}

static void guard(LLVMValueRef instruction, LLVMValueRef variable)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    g_autofree char *what = g_strdup_printf("the device variable '%s'", wc_source_name(variable));
    LLVMTypeRef type = LLVMFunctionType(wc_pointer_type(), WC_TYPES(wc_pointer_type()), true);
    const char name[] = "warpc_kernel_only_";
    wc_build_call(builder,
                  LLVMGetOrInsertFunction(wc_builder_module(builder), name, sizeof name - 1, type),
                  WC_VALUES(LLVMBuildGlobalString(builder, what, "")));
}

static wc_status check_function(const wc_source *source, LLVMValueRef function, bool is_shared)
{
    wc_status status = WC_OK;
    WC_EACH_INSTRUCTION(instruction, function) {
        LLVMValueRef callee = wc_callee(instruction);
        if (!is_shared && callee && wc_mark_of(source, callee) == WC_MARK_KERNEL)
            status = wc_error_at(wc_location_of(instruction),
                                 "the host cannot call kernel '%s': use warpc_launch",
                                 wc_source_name(callee));
        bool writes;
        LLVMValueRef variable = variable_used(source, instruction, &writes);
        if (!variable)
            continue;
        enum wc_mark_kind kind = wc_mark_of(source, variable);
        if (!is_shared && kind != WC_MARK_SHARED)
            status = wc_error_at(wc_location_of(instruction),
                                 "the host cannot use the device variable '%s' directly: use "
                                 "warpc_copy with its address",
                                 wc_source_name(variable));
        else if (writes || (kind != WC_MARK_CONSTANT && !LLVMIsGlobalConstant(variable)))
            guard(instruction, variable);
    }
    return status;
}

wc_status wc_check_host_uses(wc_source *source)
{
    wc_status status = WC_OK;
    WC_EACH_FUNCTION(function, source->host) {
        LLVMValueRef on_device = LLVMGetNamedFunction(source->program->module, wc_name(function));
        bool is_shared = wc_mark_of(source, function) || on_device;
        /* What serves the device serves the host too, even if it is `inline` with no definition
         * elsewhere. */
        if (is_shared && LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            wc_make_local(function);
        status |= check_function(source, function, is_shared);
    }
    return status;
}
