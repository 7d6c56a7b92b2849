/* In: variadic functions whose va_arg is inline code for the host's ABI. Out: no variadic function
 * but warpc.printf. A caller fills in the va_list that the ABI would have given the callee. */
#include "compiler/ir/va_list.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

static LLVMTypeRef lowered_type(LLVMTypeRef type)
{
    unsigned count = LLVMCountParamTypes(type);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, parameters);
    parameters[count] = wc_pointer_type();
    return LLVMFunctionType(LLVMGetReturnType(type), parameters, count + 1, false);
}

/* A call through a declaration with no prototype has a variadic type, whatever its callee. */
static void lower_call(LLVMValueRef call)
{
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    LLVMValueRef callee = wc_callee(call);
    unsigned fixed = LLVMCountParamTypes(type);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, fixed + 1);
    for (unsigned i = 0; i < fixed; i++)
        arguments[i] = LLVMGetOperand(call, i);

    bool needs_list = !callee || LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee));
    if (needs_list)
        arguments[fixed] = wc_build_va_list(builder, call, fixed);
    LLVMValueRef lowered =
        LLVMBuildCall2(builder, needs_list ? lowered_type(type) : LLVMGlobalGetValueType(callee),
                       LLVMGetCalledValue(call), arguments, fixed + needs_list, "");
    for (unsigned index = 0; index <= fixed; index++)
        wc_copy_attributes(lowered, call, index);
    wc_replace(call, lowered);
}

static void lower_function(LLVMValueRef function)
{
    LLVMValueRef lowered =
        wc_add_successor(function, lowered_type(LLVMGlobalGetValueType(function)));
    wc_move_body(lowered, function);
    LLVMReplaceAllUsesWith(function, lowered);
    LLVMDeleteFunction(function);
}

static void lower_list_operation(LLVMValueRef call)
{
    bool starts = wc_calls_intrinsic(call, "llvm.va_start");
    if (starts || wc_calls_intrinsic(call, "llvm.va_copy")) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        LLVMBuildMemCpy(builder, LLVMGetOperand(call, 0), 8,
                        starts ? LLVMGetLastParam(wc_function_of(call)) : LLVMGetOperand(call, 1),
                        8, wc_int(64, WC_HOST_VA_LIST_BYTES));
    }
    LLVMInstructionEraseFromParent(call);
}

static bool stays_variadic(LLVMValueRef function)
{
    return function && (wc_op_of(function) || LLVMGetIntrinsicID(function));
}

static bool can_lower_call(LLVMValueRef call)
{
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    LLVMValueRef callee = wc_callee(call);
    if (!LLVMIsFunctionVarArg(type) || stays_variadic(callee))
        return false;
    if (!callee || LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)))
        return true;
    /* If they differ, the check of device code reports the call. */
    return lowered_type(type) == lowered_type(LLVMGlobalGetValueType(callee));
}

void wc_lower_variadics(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsACallInst(instruction) && can_lower_call(instruction))
                lower_call(instruction);
    WC_EACH_FUNCTION(function, module)
        if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) && !stays_variadic(function))
            lower_function(function);
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (g_str_has_prefix(wc_callee_name(instruction), "llvm.va_"))
                lower_list_operation(instruction);
}
