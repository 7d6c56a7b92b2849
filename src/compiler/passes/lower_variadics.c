/* In: variadic functions whose va_arg is inline code for the x86-64 ABI. Out: no variadic function
 * but warpc.printf. A caller fills in the va_list that the ABI would have given the callee. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

/* System V AMD64 ABI, 3.5.7. */
enum { INTEGER_AREA_BYTES = 48, REGISTER_AREA_BYTES = 176, VA_LIST_BYTES = 24 };

struct areas {
    unsigned integer, floating; /* the next offsets among the saved registers */
    uint64_t stack;             /* likewise, of what overflows them */
    unsigned alignment;
};

/* The offset of argument `i` in a buffer with the overflow area at `stack_start`. */
static uint64_t assign(struct areas *areas, LLVMValueRef call, unsigned i, uint64_t stack_start)
{
    LLVMModuleRef module = LLVMGetGlobalParent(wc_function_of(call));
    LLVMTypeRef in_memory = wc_byval_type(call, i);
    LLVMTypeRef type = in_memory ? in_memory : LLVMTypeOf(LLVMGetOperand(call, i));
    uint64_t size_bytes = wc_align_up(wc_size_bytes(module, type), 8);
    bool is_integer = wc_int_bits(type) || wc_is_kind(type, LLVMPointerTypeKind);
    if (!in_memory && is_integer && areas->integer + size_bytes <= INTEGER_AREA_BYTES)
        return (areas->integer += size_bytes) - size_bytes;
    if (!in_memory && !is_integer && areas->floating < REGISTER_AREA_BYTES)
        return (areas->floating += 16) - 16;

    LLVMAttributeRef stated = in_memory ? wc_attribute(call, i + 1, "align") : NULL;
    unsigned alignment = stated ? LLVMGetEnumAttributeValue(stated) : MIN(size_bytes, 16);
    areas->alignment = MAX(areas->alignment, alignment);
    areas->stack = wc_align_up(areas->stack, MAX(alignment, 8)) + size_bytes;
    return stack_start + areas->stack - size_bytes;
}

static LLVMValueRef build_va_list(LLVMBuilderRef builder, LLVMValueRef call, unsigned fixed)
{
    const struct areas empty = {.floating = INTEGER_AREA_BYTES, .alignment = 16};
    unsigned count = LLVMGetNumArgOperands(call);
    struct areas total = empty, areas = empty;
    for (unsigned i = 0; i < count; i++)
        assign(&total, call, i, 0);
    uint64_t stack_start = wc_align_up(REGISTER_AREA_BYTES, total.alignment);
    LLVMValueRef buffer =
        wc_build_alloca(builder, wc_bytes_type(stack_start + total.stack), total.alignment);
    for (unsigned i = 0; i < fixed; i++)
        assign(&areas, call, i, stack_start);

    LLVMValueRef list = wc_build_alloca(builder, wc_bytes_type(VA_LIST_BYTES), 16);
    wc_build_store(builder, wc_int(32, areas.integer), list, 4);
    wc_build_store(builder, wc_int(32, areas.floating), wc_build_offset(builder, list, 4), 4);
    wc_build_store(builder, wc_build_offset(builder, buffer, stack_start + areas.stack),
                   wc_build_offset(builder, list, 8), 8);
    wc_build_store(builder, buffer, wc_build_offset(builder, list, 16), 8);

    for (unsigned i = fixed; i < count; i++) {
        LLVMValueRef slot = wc_build_offset(builder, buffer, assign(&areas, call, i, stack_start));
        LLVMTypeRef in_memory = wc_byval_type(call, i);
        if (in_memory)
            LLVMBuildMemCpy(builder, slot, 8, LLVMGetOperand(call, i), 1,
                            wc_int(64, wc_size_bytes(wc_builder_module(builder), in_memory)));
        else
            wc_build_store(builder, LLVMGetOperand(call, i), slot, 8);
    }
    return list;
}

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
        arguments[fixed] = build_va_list(builder, call, fixed);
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
                        8, wc_int(64, VA_LIST_BYTES));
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
