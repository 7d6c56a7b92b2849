/* On the CPU, code for one instruction set calls functions that were compiled for another. Which
 * registers carry a vector of more than 16 bytes depends on that set. Out: IR that passes and
 * returns such vectors in memory. Where a call is inlined, they go back into registers. */
#include "compiler/back/cpu/cpu.h"

enum { COMMON_REGISTER_BYTES = 16 };

static bool is_wide(LLVMModuleRef module, LLVMTypeRef type)
{
    if (wc_is_kind(type, LLVMStructTypeKind))
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (is_wide(module, LLVMStructGetTypeAtIndex(type, i)))
                return true;
    return wc_is_kind(type, LLVMVectorTypeKind) &&
           wc_size_bytes(module, type) > COMMON_REGISTER_BYTES;
}

/* Each wide parameter becomes a pointer, and a last one takes a wide result. */
static LLVMTypeRef lowered_type(LLVMModuleRef module, LLVMTypeRef type)
{
    unsigned count = LLVMCountParamTypes(type);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, parameters);
    for (unsigned i = 0; i < count; i++)
        if (is_wide(module, parameters[i]))
            parameters[i] = wc_pointer_type();
    LLVMTypeRef result = LLVMGetReturnType(type);
    if (is_wide(module, result)) {
        parameters[count++] = wc_pointer_type();
        result = wc_void_type();
    }
    return LLVMFunctionType(result, parameters, count, LLVMIsFunctionVarArg(type));
}

static void lower_call(LLVMModuleRef module, LLVMValueRef call)
{
    LLVMTypeRef old_type = LLVMGetCalledFunctionType(call), type = lowered_type(module, old_type);
    if (type == old_type)
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef value = arguments[i] = LLVMGetOperand(call, i);
        if (is_wide(module, LLVMTypeOf(value))) {
            arguments[i] = wc_build_alloca(builder, LLVMTypeOf(value), COMMON_REGISTER_BYTES);
            wc_build_store(builder, value, arguments[i], COMMON_REGISTER_BYTES);
        }
    }
    LLVMTypeRef result = LLVMTypeOf(call);
    bool has_wide_result = is_wide(module, result);
    if (has_wide_result)
        arguments[count] = wc_build_alloca(builder, result, COMMON_REGISTER_BYTES);
    LLVMValueRef new = LLVMBuildCall2(builder, type, LLVMGetCalledValue(call), arguments,
                                      count + has_wide_result, "");
    for (unsigned i = 0; i < count; i++)
        if (arguments[i] == LLVMGetOperand(call, i))
            wc_copy_attributes(new, call, i + 1);
    wc_add_attribute(new, WC_FUNCTION_INDEX, "convergent", 0);
    wc_replace(call, has_wide_result
                         ? wc_build_load(builder, result, arguments[count], COMMON_REGISTER_BYTES)
                         : new);
}

static void return_in_memory(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (LLVMIsAReturnInst(instruction)) {
            g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
            wc_build_store(builder, LLVMGetOperand(instruction, 0), LLVMGetLastParam(function),
                           COMMON_REGISTER_BYTES);
            wc_replace(instruction, LLVMBuildRetVoid(builder));
        }
}

/* What the optimiser has inferred of a vector cannot be said of a pointer, or of no result. */
static void forget_value(LLVMValueRef function, LLVMAttributeIndex index)
{
    static const char *const facts[] = {"nofpclass", "range", "noundef", "returned"};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        wc_remove_attribute(function, index, facts[i]);
}

static void lower_function(LLVMModuleRef module, LLVMValueRef old)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_name(old));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        lower_call(module, call);
    LLVMValueRef function =
        wc_add_successor(old, lowered_type(module, LLVMGlobalGetValueType(old)));
    wc_remove_attribute(function, WC_FUNCTION_INDEX, "memory");
    wc_move_body(function, old);
    for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(old); index++)
        forget_value(function, index);
    if (LLVMCountParams(function) > LLVMCountParams(old))
        return_in_memory(function);
    LLVMReplaceAllUsesWith(old, function);
    LLVMDeleteFunction(old);
}

void wc_pass_vectors_by_address(LLVMModuleRef module)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module) {
        LLVMTypeRef type = LLVMGlobalGetValueType(function);
        if (!LLVMIsDeclaration(function) && lowered_type(module, type) != type)
            g_ptr_array_add(functions, function);
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsACallInst(instruction) && !wc_callee(instruction))
                lower_call(module, instruction);
    }
    WC_EACH_ITEM(LLVMValueRef, function, functions)
        lower_function(module, function);
}
