/* Regrouping gathers lanes only within one call of a function, and a function that is recursive or
 * called through a pointer cannot be inlined. A lane that is missing at a meeting in one is of no
 * harm if it never meets again, and only the running code can tell. So each thread keeps a record
 * of the lanes that it has missed, which devicelib/amd/attendance.c checks.
 *
 * Out: the record lies in the kernel's frame, and such functions take its address last. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/lane_masks.h"

#define ATTEND "warpc.amd.attend"

/* Whether it is given the record: `callers` is from wc_find_callers(). */
static bool takes_record(GHashTable *callers, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function))
        return g_str_equal(wc_name(function), ATTEND);
    return !wc_is_kernel(function) &&
           (g_hash_table_contains(callers, function) ||
            (g_hash_table_contains(callers, NULL) && wc_is_address_taken(function)));
}

void wc_amd_note_attendance(const struct wc_lockstep *wave, LLVMValueRef meeting)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(meeting);
    LLVMValueRef members = wc_build_members(builder, wave, meeting);
    wc_build_named_call(builder, ATTEND, wc_void_type(),
                        WC_VALUES(LLVMBuildZExtOrBitCast(builder, members, wc_int_type(64), ""),
                                  wc_int(32, wc_op_of(meeting) == WC_OP_BARRIER)));
}

static bool attends(LLVMValueRef instruction)
{
    return g_str_equal(wc_callee_name(instruction), ATTEND);
}

static LLVMTypeRef type_with_record(LLVMTypeRef type)
{
    unsigned count = LLVMCountParamTypes(type);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, parameters);
    parameters[count] = wc_pointer_type();
    return LLVMFunctionType(LLVMGetReturnType(type), parameters, count + 1, false);
}

static LLVMValueRef add_parameter(LLVMValueRef old, bool uses_record)
{
    LLVMValueRef function = wc_add_successor(old, type_with_record(LLVMGlobalGetValueType(old)));
    if (!LLVMIsDeclaration(old))
        wc_move_body(function, old);
    LLVMReplaceAllUsesWith(old, function);
    LLVMDeleteFunction(old);
    if (uses_record) {
        wc_remove_attribute(function, WC_FUNCTION_INDEX, "memory");
        wc_remove_attribute(function, WC_FUNCTION_INDEX, "willreturn");
    }
    return function;
}

static void add_argument(LLVMValueRef call, LLVMValueRef record)
{
    const unsigned count = LLVMGetNumArgOperands(call);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    arguments[count] = record;
    LLVMValueRef longer = LLVMBuildCall2(builder, type_with_record(LLVMGetCalledFunctionType(call)),
                                         LLVMGetCalledValue(call), arguments, count + 1, "");
    for (unsigned index = 0; index <= count; index++)
        wc_copy_attributes(longer, call, index);
    wc_replace(call, longer);
}

/* The last check needs all lanes, and they come together at a kernel's only return. */
static LLVMValueRef add_record(LLVMValueRef kernel)
{
    wc_remove_attribute(kernel, WC_FUNCTION_INDEX, "memory");
    wc_remove_attribute(kernel, WC_FUNCTION_INDEX, "willreturn");
    wc_optimise_function(kernel, NULL, "mergereturn");
    LLVMTypeRef type = LLVMArrayType2(wc_int_type(64), 2);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(wc_first_instruction(kernel));
    LLVMValueRef record = wc_build_alloca(builder, type, sizeof(uint64_t));
    wc_build_store(builder, LLVMConstNull(type), record, sizeof(uint64_t));
    WC_EACH_INSTRUCTION(instruction, kernel)
        if (LLVMIsAReturnInst(instruction)) {
            LLVMPositionBuilderBefore(builder, instruction);
            wc_build_named_call(builder, "warpc.amd.leave", wc_void_type(), WC_VALUES(record));
        }
    return record;
}

void wc_amd_pass_attendance(LLVMModuleRef module)
{
    g_autoptr(GHashTable) callers = wc_find_callers(module, attends);
    g_autoptr(GHashTable) takers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module)
        if (takes_record(callers, function))
            g_ptr_array_add(old, function);
    WC_EACH_ITEM(LLVMValueRef, function, old)
        g_hash_table_add(takers, add_parameter(function, g_hash_table_contains(callers, function)));
    if (g_hash_table_contains(callers, NULL))
        g_hash_table_add(takers, NULL);

    WC_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMValueRef record = LLVMConstNull(wc_pointer_type());
        if (g_hash_table_contains(takers, function))
            record = LLVMGetLastParam(function);
        else if (wc_is_kernel(function) && g_hash_table_contains(callers, function))
            record = add_record(function);
        WC_EACH_INSTRUCTION(instruction, function)
            if (wc_calls_one_of(instruction, takers))
                add_argument(instruction, record);
    }
}
