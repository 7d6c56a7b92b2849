/* LLVM writes `c ? &tile[i] : NULL` as a choice between addresses of the variable's state space,
 * one of them converted from null, and takes it that converting back gives null again. Our
 * conversions keep only 32 bits, so they would not.
 *
 * Out: each conversion that such a null may reach tests for it. The others stay as cheap. */
#include "compiler/front/ptx/bases.h"

#include <string.h>

/* Far from any shared address, also in a register of 32 bits. */
static const int64_t shared_null = INT32_MIN;

static bool is_choice(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static bool converts_to_shared(LLVMValueRef value)
{
    return strcmp(wc_callee_name(value), PTX_TO_SHARED) == 0;
}

static bool is_zero(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMIsNull(value);
}

static bool may_choose_zero(LLVMValueRef instruction)
{
    for (int i = 0; is_choice(instruction) && i < LLVMGetNumOperands(instruction); i++)
        if (is_zero(LLVMGetOperand(instruction, i)))
            return true;
    return false;
}

static void test_for_null(LLVMValueRef conversion, bool is_shared)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(LLVMGetNextInstruction(conversion));
    LLVMValueRef address = LLVMGetOperand(conversion, 0), null = wc_int(64, 0);
    LLVMValueRef is_null =
        is_shared ? LLVMBuildICmp(builder, LLVMIntEQ,
                                  LLVMBuildTrunc(builder, address, wc_int_type(32), ""),
                                  wc_int(32, (uint32_t)shared_null), "")
                  : LLVMBuildIsNull(builder, address, "");
    LLVMValueRef generic = LLVMBuildSelect(builder, is_null, null, conversion, "");
    LLVMReplaceAllUsesWith(conversion, generic);
    LLVMSetOperand(generic, 2, conversion);
}

static void add_loads(GPtrArray *values, LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsALoadInst(instruction))
                g_ptr_array_add(values, instruction);
}

/* Tests at each conversion that a copy of one of the values reaches. Arguments and results pass
 * through memory too. Any zero may be a local or constant null, so those are not followed there. */
static void follow(LLVMModuleRef module, GPtrArray *values, bool is_shared)
{
    bool is_in_memory = false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) conversions = g_ptr_array_new();
    WC_EACH_ITEM(LLVMValueRef, value, values)
        WC_EACH_USE(use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if (is_shared && !is_in_memory && LLVMIsAStoreInst(user) &&
                LLVMGetOperand(user, 0) == value) {
                is_in_memory = true;
                add_loads(values, module);
            }
            if (!g_hash_table_add(seen, user))
                continue;
            if (is_choice(user) || LLVMIsACastInst(user) || LLVMIsAFreezeInst(user))
                g_ptr_array_add(values, user);
            else if (wc_ptx_is_conversion(user) && !converts_to_shared(user) &&
                     is_shared == (strcmp(wc_callee_name(user), PTX_FROM_SHARED) == 0))
                g_ptr_array_add(conversions, user);
        }
    WC_EACH_ITEM(LLVMValueRef, conversion, conversions)
        test_for_null(conversion, is_shared);
}

/* A local or constant null is 0, but 0 may be an address in shared memory. */
void wc_ptx_keep_nulls(LLVMModuleRef module)
{
    g_autoptr(GPtrArray) shared_nulls = g_ptr_array_new(), zeros = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (converts_to_shared(instruction) && is_zero(LLVMGetOperand(instruction, 0))) {
                g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
                LLVMValueRef null = LLVMBuildFreeze(builder, wc_int(64, shared_null), "");
                wc_replace(instruction, null);
                g_ptr_array_add(shared_nulls, null);
            } else if (may_choose_zero(instruction)) {
                g_ptr_array_add(zeros, instruction);
            }
    follow(module, shared_nulls, true);
    follow(module, zeros, false);
}
