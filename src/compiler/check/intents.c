/* What an access is for, as far as the uses of its value show: that decides what it may race with,
 * and how many of its bytes must have been written. */
#include "compiler/check/steps.h"
#include "compiler/ir/idioms.h"

enum { MAX_DEPENDENTS = 64, MAX_SPIN_BLOCKS = 6 };

LLVMValueRef wc_only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* The bits that may be set in a value, as clang prepares it for a bit-field. */
static uint64_t possible_bits(LLVMValueRef value)
{
    int64_t constant;
    if (wc_is_int(value, &constant))
        return constant;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMZExt && wc_int_bits(LLVMTypeOf(LLVMGetOperand(value, 0))) == 1)
        return 1;
    if (opcode == LLVMAnd && wc_is_int(LLVMGetOperand(value, 1), &constant))
        return constant;
    if (opcode == LLVMShl && wc_is_int(LLVMGetOperand(value, 1), &constant) &&
        (uint64_t)constant < 64)
        return possible_bits(LLVMGetOperand(value, 0)) << constant;
    return UINT64_MAX;
}

bool wc_stays_in_field(LLVMValueRef load)
{
    LLVMValueRef cleared = wc_only_user(load), set = wc_only_user(cleared);
    int64_t kept;
    return !wc_is_int(LLVMGetOperand(cleared, 1), &kept) ||
           !(kept & possible_bits(LLVMGetOperand(set, LLVMGetOperand(set, 0) == cleared)));
}

bool wc_only_keeps_neighbours(LLVMValueRef instruction)
{
    LLVMValueRef load = LLVMIsALoadInst(instruction);
    if (!load)
        return false;
    LLVMValueRef cleared = wc_only_user(load), set = cleared ? wc_only_user(cleared) : NULL;
    LLVMValueRef store = set ? wc_only_user(set) : NULL;
    return store && LLVMGetInstructionOpcode(cleared) == LLVMAnd &&
           LLVMIsAConstantInt(LLVMGetOperand(cleared, 1)) &&
           LLVMGetInstructionOpcode(set) == LLVMOr && LLVMIsAStoreInst(store) &&
           wc_accessed_pointer(store) == wc_accessed_pointer(load);
}

/* With a frozen layout, a member is a constant number of bytes on. A phi walks through an array. */
bool wc_is_element(LLVMModuleRef module, LLVMValueRef pointer, LLVMValueRef size)
{
    if (wc_base_object(pointer) == pointer)
        return LLVMIsAPHINode(pointer);
    LLVMTypeRef step = LLVMGetGEPSourceElementType(pointer);
    return step == wc_int_type(8) ? !LLVMIsAConstant(LLVMGetOperand(pointer, 1))
                                  : size == wc_int(64, wc_size_bytes(module, step));
}

static bool is_plain(LLVMValueRef access)
{
    return !LLVMIsAtomic(access) && !LLVMGetVolatile(access);
}

/* The next instruction of the block that may touch memory, else NULL. */
static LLVMValueRef next_access(LLVMValueRef instruction)
{
    do
        instruction = LLVMGetNextInstruction(instruction);
    while (instruction && !wc_accessed_pointer(instruction) && !LLVMIsACallInst(instruction));
    return instruction;
}

LLVMValueRef wc_store_that_copies(LLVMValueRef load)
{
    LLVMValueRef store = LLVMIsAStoreInst(wc_only_user(load));
    return store && store == next_access(load) && LLVMGetOperand(store, 0) == load &&
                   is_plain(store)
               ? store
               : NULL;
}

bool wc_may_go_unused(LLVMValueRef load)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(load);
    WC_EACH_USE(use, load) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user)
                ? wc_incoming_value(user, block) == load
                : LLVMGetInstructionParent(user) == block &&
                      (!LLVMIsASelectInst(user) || LLVMGetOperand(user, 0) == load))
            return false;
    }
    return wc_is_scalar(LLVMTypeOf(load));
}

/* The local variable in which a function's prologue stores a parameter, else NULL. */
static LLVMValueRef home_of(LLVMValueRef function, unsigned index)
{
    LLVMValueRef store = LLVMIsAStoreInst(wc_only_user(LLVMGetParam(function, index)));
    return store ? LLVMIsAAllocaInst(wc_base_object(wc_accessed_pointer(store))) : NULL;
}

/* Strips the constant steps from a load's address, and adds them to *offset_bytes. */
static LLVMValueRef start_of(LLVMValueRef load, int64_t *offset_bytes)
{
    LLVMModuleRef module = LLVMGetGlobalParent(wc_function_of(load));
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    for (int64_t index; wc_base_object(pointer) != pointer && LLVMGetNumOperands(pointer) == 2 &&
                        wc_is_int(LLVMGetOperand(pointer, 1), &index);
         pointer = LLVMGetOperand(pointer, 0))
        *offset_bytes +=
            index * (int64_t)wc_size_bytes(module, LLVMGetGEPSourceElementType(pointer));
    return pointer;
}

LLVMValueRef wc_second_half_of(LLVMValueRef load)
{
    LLVMValueRef call = wc_only_user(load), callee = call ? wc_callee(call) : NULL;
    unsigned count = callee ? MIN(LLVMCountParams(callee), LLVMGetNumArgOperands(call)) : 0, i = 1;
    while (i < count && LLVMGetOperand(call, i - 1) != load)
        i++;
    LLVMValueRef second = i < count ? LLVMIsALoadInst(LLVMGetOperand(call, i)) : NULL;
    int64_t end = sizeof(uint64_t), offset = 0;
    return second && second == next_access(load) && is_plain(second) && wc_only_user(second) &&
                   start_of(load, &end) == start_of(second, &offset) && offset == end &&
                   home_of(callee, i) && home_of(callee, i) == home_of(callee, i - 1)
               ? second
               : NULL;
}

/* A small struct is also loaded as one number, padding and all, but only to be passed on. */
static bool is_computed_with(LLVMValueRef load)
{
    static const LLVMOpcode arithmetic[] = {
        LLVMAdd,   LLVMSub,     LLVMMul,    LLVMUDiv,   LLVMSDiv,         LLVMURem,
        LLVMSRem,  LLVMICmp,    LLVMSExt,   LLVMFAdd,   LLVMFSub,         LLVMFMul,
        LLVMFDiv,  LLVMFCmp,    LLVMSIToFP, LLVMUIToFP, LLVMFNeg,         LLVMFRem,
        LLVMFPExt, LLVMFPTrunc, LLVMFPToSI, LLVMFPToUI, LLVMGetElementPtr};
    if (!wc_is_scalar(LLVMTypeOf(load)))
        return false;
    WC_EACH_USE(use, load)
        for (size_t i = 0; i < G_N_ELEMENTS(arithmetic); i++)
            if (LLVMGetInstructionOpcode(LLVMGetUser(use)) == arithmetic[i])
                return true;
    return false;
}

/* Whether a value, or one that is computed from it, has such a use. It is followed through local
 * variables and the results of calls. */
static bool reaches(LLVMValueRef start, bool (*is_wanted)(LLVMValueRef start, LLVMUseRef use))
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(values, start);
    WC_EACH_ITEM(LLVMValueRef, value, values)
        WC_EACH_USE(use, value) {
            LLVMValueRef next = LLVMGetUser(use), written = wc_written_pointer(next);
            if (is_wanted(start, use))
                return true;
            if (written && LLVMIsAAllocaInst(wc_base_object(written)))
                next = wc_base_object(written);
            if (values->len < MAX_DEPENDENTS && g_hash_table_add(seen, next))
                g_ptr_array_add(values, next);
        }
    return false;
}

/* What leaves the function may decide a branch elsewhere. */
static bool may_steer(LLVMValueRef load G_GNUC_UNUSED, LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsATerminatorInst(user) || (wc_callee(user) && !LLVMIsDeclaration(wc_callee(user)));
}

/* As in a reduction. Shared variables are constant addresses by now. */
static bool goes_back_to_shared(LLVMValueRef load, LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use), base = wc_base_object(wc_accessed_pointer(load));
    return LLVMIsAStoreInst(user) && LLVMIsAConstantExpr(base) &&
           wc_base_object(wc_accessed_pointer(user)) == base;
}

static bool expects(LLVMValueRef load G_GNUC_UNUSED, LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsAAtomicCmpXchgInst(user) && LLVMGetOperandUse(user, 1) == use;
}

bool wc_is_first_guess(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && reaches(instruction, expects);
}

/* Whether going through a block again can get a thread no further. */
static bool is_idle(LLVMBasicBlockRef block, LLVMValueRef poll)
{
    WC_EACH_PHI(phi, block)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (!LLVMIsAConstant(LLVMGetIncomingValue(phi, i)) &&
                !LLVMIsAExtractValueInst(LLVMGetIncomingValue(phi, i)))
                return false;
    WC_EACH_IN_BLOCK(instruction, block)
        if (instruction != poll && wc_written_pointer(instruction))
            return false;
    return true;
}

static bool leads_idly_to(LLVMValueRef poll, LLVMBasicBlockRef block, unsigned steps)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (!steps || !LLVMIsABranchInst(end) || !is_idle(block, poll))
        return false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
        if (LLVMGetSuccessor(end, i) == LLVMGetInstructionParent(poll) ||
            leads_idly_to(poll, LLVMGetSuccessor(end, i), steps - 1))
            return true;
    return false;
}

static uint32_t polling_flags(LLVMValueRef instruction)
{
    if (!wc_may_poll(instruction))
        return 0;
    bool spins = leads_idly_to(instruction, LLVMGetInstructionParent(instruction), MAX_SPIN_BLOCKS);
    return WC_CHECK_POLLS | (spins ? WC_CHECK_SPINS : 0);
}

uint32_t wc_ordering_flags(LLVMAtomicOrdering ordering)
{
    bool acquires = ordering >= LLVMAtomicOrderingAcquire && ordering != LLVMAtomicOrderingRelease;
    return (acquires ? WC_CHECK_ACQUIRES : 0) |
           (ordering >= LLVMAtomicOrderingRelease ? WC_CHECK_RELEASES : 0);
}

static uint32_t load_flags(LLVMValueRef load)
{
    if (wc_only_keeps_neighbours(load))
        return 0;
    bool is_data = LLVMGetVolatile(load) && !LLVMIsAtomic(load) &&
                   (!reaches(load, may_steer) || (reaches(load, goes_back_to_shared) &&
                                                  !(polling_flags(load) & WC_CHECK_SPINS)));
    return WC_CHECK_READS | (is_computed_with(load) ? WC_CHECK_NEEDS_ALL : 0) |
           (is_data ? WC_CHECK_VOLATILE : 0);
}

uint32_t wc_access_flags(LLVMValueRef instruction)
{
    uint32_t flags = wc_ordering_flags(LLVMIsAAtomicCmpXchgInst(instruction)
                                           ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                           : LLVMGetOrdering(instruction)) |
                     polling_flags(instruction);
    if (LLVMIsALoadInst(instruction))
        return flags | load_flags(instruction);
    if (LLVMIsAStoreInst(instruction))
        return flags | WC_CHECK_WRITES |
               (LLVMIsAtomic(instruction) || is_plain(instruction) ? 0 : WC_CHECK_VOLATILE);
    /* An exchange whose result is dropped is how kernels store atomically. */
    bool only_writes = LLVMIsAAtomicRMWInst(instruction) && !LLVMGetFirstUse(instruction) &&
                       LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg;
    return flags | WC_CHECK_WRITES | (only_writes ? 0 : WC_CHECK_READS);
}
