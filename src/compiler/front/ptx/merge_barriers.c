/* In PTX, warps may meet from different barrier instructions, but in device IR they meet at one
 * call. Where a branch on a thread's id or an argument leads to different barriers, all of the
 * function's become one, after which each thread goes back to where it was. */
#include "compiler/front/ptx/translate.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"

/* Maps each block to the barrier that comes next from its start: none, a call, or for several the
 * function itself. */
static GHashTable *find_next_barriers(LLVMValueRef function)
{
    GHashTable *next = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    WC_EACH_INSTRUCTION(call, function) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
        if (wc_op_of(call) == WC_OP_BARRIER && !g_hash_table_contains(next, block)) {
            g_hash_table_insert(next, block, call);
            g_ptr_array_add(work, block);
        }
    }
    WC_EACH_ITEM(LLVMBasicBlockRef, block, work)
        WC_EACH_USE(use, LLVMBasicBlockAsValue(block)) {
            LLVMBasicBlockRef before = LLVMGetInstructionParent(LLVMGetUser(use));
            LLVMValueRef old = g_hash_table_lookup(next, before);
            LLVMValueRef barrier = g_hash_table_lookup(next, block);
            if (old == barrier || old == function ||
                (old && LLVMGetInstructionParent(old) == before))
                continue;
            g_hash_table_insert(next, before, old ? function : barrier);
            g_ptr_array_add(work, before);
        }
    return next;
}

static bool leads_apart(GHashTable *next, LLVMValueRef branch)
{
    LLVMValueRef seen = NULL;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        LLVMValueRef barrier = g_hash_table_lookup(next, LLVMGetSuccessor(branch, i));
        if (seen && barrier && barrier != seen)
            return true;
        seen = seen ? seen : barrier;
    }
    return false;
}

static bool threads_may_wait_apart(LLVMValueRef function)
{
    g_autoptr(GHashTable) next = find_next_barriers(function);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) varying = g_ptr_array_new();
    WC_EACH_INSTRUCTION(call, function)
        if (wc_op_traits(wc_op_of(call)) & WC_PER_THREAD)
            g_ptr_array_add(varying, call);
    for (unsigned i = 0; !wc_is_kernel(function) && i < LLVMCountParams(function); i++)
        g_ptr_array_add(varying, LLVMGetParam(function, i));
    WC_EACH_ITEM(LLVMValueRef, value, varying) {
        if (LLVMIsATerminatorInst(value) && leads_apart(next, value))
            return true;
        LLVMValueRef local = LLVMIsAStoreInst(value)
                                 ? LLVMIsAAllocaInst(wc_base_object(LLVMGetOperand(value, 1)))
                                 : NULL;
        if (local && g_hash_table_add(seen, local))
            g_ptr_array_add(varying, local);
        WC_EACH_USE(use, value)
            if (g_hash_table_add(seen, LLVMGetUser(use)))
                g_ptr_array_add(varying, LLVMGetUser(use));
    }
    return false;
}

void wc_ptx_merge_barriers(LLVMValueRef function)
{
    if (!threads_may_wait_apart(function))
        return;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    WC_EACH_INSTRUCTION(call, function)
        if (wc_op_of(call) == WC_OP_BARRIER)
            g_ptr_array_add(calls, call);
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        wc_split_block_before(call);
    wc_optimise_function(function, NULL, "reg2mem");

    LLVMBasicBlockRef meeting = wc_add_block(function, "");
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(meeting);
    LLVMValueRef origin = LLVMBuildPhi(builder, wc_int_type(32), ""), way_back = NULL;
    LLVMInsertIntoBuilder(builder, LLVMInstructionClone(calls->pdata[0]));
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        LLVMBasicBlockRef rest = LLVMGetInstructionParent(call);
        LLVMValueRef jump = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(rest)));
        LLVMSetSuccessor(jump, 0, meeting);
        wc_add_incoming(origin, wc_int(32, call_index), LLVMGetInstructionParent(jump));
        if (way_back)
            LLVMAddCase(way_back, wc_int(32, call_index), rest);
        else
            way_back = LLVMBuildSwitch(builder, origin, rest, calls->len);
        LLVMInstructionEraseFromParent(call);
    }
    wc_optimise_function(function, NULL, "mem2reg,instsimplify,adce");
}
