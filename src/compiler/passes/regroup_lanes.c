/* Lanes nearly always do come to a meeting together, so the function's own code stays as fast as it
 * was, with a test before each meeting that may be split. Lanes that find others missing escape to
 * a second copy of the code, in which every meeting happens at one place, the top of a loop:
 *
 *     while (this lane has not returned)
 *         if (all that it waits for are here) { meet; run the copy up to its next meeting; }
 *
 * Lanes that return from the first copy pass that place too, so all their work comes before it.
 * The second copy keeps its values in memory, as phis would grow with meetings times values. */
#include "compiler/passes/regroup_lanes.h"

#include "compiler/ir/diagnostic.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/lane_masks.h"

enum { MAX_OPERANDS = 4 };

/* The variables in which a lane leaves the operands of one kind of meeting. */
struct mailbox {
    LLVMValueRef callee, operands[MAX_OPERANDS], result;
};

struct regrouper {
    const struct wc_lockstep *lockstep;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    GHashTable *copies; /* of blocks */
    GHashTable *twins;  /* variable -> the one that the second copy uses */
    GHashTable *live;   /* block -> the variables that it needs on entry */
    LLVMBasicBlockRef top;
    LLVMValueRef dispatch; /* the switch that sends lanes on from the top */
    /* Variables: the operation that the lane waits in, or WC_OP_NONE once it has returned; the
     * lanes that it waits for; where it goes on; what it returns. */
    LLVMValueRef operation, members, site, returned;
    struct mailbox mailboxes[WC_OP_COUNT];
};

static LLVMValueRef load(const struct regrouper *r, LLVMValueRef variable)
{
    return LLVMBuildLoad2(r->builder, LLVMGetAllocatedType(variable), variable, "");
}

static LLVMBasicBlockRef begin_block(const struct regrouper *r)
{
    LLVMBasicBlockRef block = wc_add_block(r->function, "");
    LLVMPositionBuilderAtEnd(r->builder, block);
    return block;
}

/* Variables */

static bool is_read_before_written(LLVMValueRef read, LLVMValueRef variable)
{
    WC_EACH_(LLVMValueRef, earlier, read, LLVMGetPreviousInstruction)
    if (wc_written_pointer(earlier) == variable)
        return false;
    return true;
}

static void mark_live(const struct regrouper *r, LLVMValueRef variable, GHashTable *writers)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    WC_EACH_USE(use, variable) {
        LLVMValueRef read = LLVMIsALoadInst(LLVMGetUser(use));
        LLVMBasicBlockRef block = read ? LLVMGetInstructionParent(read) : NULL;
        if (block &&
            (!g_hash_table_contains(writers, block) || is_read_before_written(read, variable)) &&
            g_hash_table_add(seen, block))
            g_ptr_array_add(blocks, block);
    }
    WC_EACH_ITEM(LLVMBasicBlockRef, block, blocks) {
        GPtrArray *live = g_hash_table_lookup(r->live, block);
        if (live)
            g_ptr_array_add(live, variable);
        WC_EACH_USE(use, LLVMBasicBlockAsValue(block)) {
            LLVMBasicBlockRef before = LLVMGetInstructionParent(LLVMGetUser(use));
            if (!g_hash_table_contains(writers, before) && g_hash_table_add(seen, before))
                g_ptr_array_add(blocks, before);
        }
    }
}

/* What the entry block alone sets is the same in both copies, and needs no twin. */
static void add_twin(const struct regrouper *r, LLVMValueRef variable)
{
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    WC_EACH_USE(use, variable)
        if (LLVMIsAStoreInst(LLVMGetUser(use)))
            g_hash_table_add(writers, LLVMGetInstructionParent(LLVMGetUser(use)));
    if (g_hash_table_size(writers) == 1 &&
        g_hash_table_contains(writers, LLVMGetEntryBasicBlock(r->function)))
        return;
    LLVMTypeRef type = wc_stored_type(LLVMGetAllocatedType(variable));
    g_hash_table_insert(r->twins, variable, wc_build_alloca(r->builder, type, 0));
    mark_live(r, variable, writers);
}

/* Leaves no value that is used outside its block, but for the function's own allocas. */
static void demote_values(const struct regrouper *r)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    WC_EACH_IN_BLOCK(instruction, LLVMGetEntryBasicBlock(r->function))
        g_hash_table_add(own, instruction);
    wc_optimise_function(r->function, NULL, "reg2mem");
    LLVMPositionBuilderAtEnd(r->builder, LLVMGetEntryBasicBlock(r->function));
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    WC_EACH_IN_BLOCK(instruction, LLVMGetEntryBasicBlock(r->function))
        if (LLVMIsAAllocaInst(instruction) && !g_hash_table_contains(own, instruction))
            g_ptr_array_add(variables, instruction);
    WC_EACH_ITEM(LLVMValueRef, variable, variables)
        add_twin(r, variable);
}

static void store_twin(const struct regrouper *r, LLVMValueRef value, LLVMValueRef twin)
{
    value = LLVMBuildZExtOrBitCast(r->builder, value, LLVMGetAllocatedType(twin), "");
    LLVMSetVolatile(LLVMBuildStore(r->builder, value, twin), true);
}

static LLVMValueRef load_twin(const struct regrouper *r, LLVMTypeRef type, LLVMValueRef twin)
{
    LLVMValueRef value = load(r, twin);
    LLVMSetVolatile(value, true);
    return LLVMBuildTruncOrBitCast(r->builder, value, type, "");
}

/* The second copy */

static LLVMBasicBlockRef block_after(LLVMValueRef meeting)
{
    return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(meeting)), 0);
}

static struct mailbox *mailbox_of(struct regrouper *r, LLVMValueRef meeting)
{
    struct mailbox *mailbox = &r->mailboxes[wc_op_of(meeting)];
    if (mailbox->callee)
        return mailbox;
    mailbox->callee = wc_callee(meeting);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(meeting); i++)
        mailbox->operands[i] =
            wc_build_alloca(r->builder, LLVMTypeOf(LLVMGetOperand(meeting, i)), 0);
    if (!wc_is_kind(LLVMTypeOf(meeting), LLVMVoidTypeKind))
        mailbox->result = wc_build_alloca(r->builder, LLVMTypeOf(meeting), 0);
    return mailbox;
}

/* Goes to the top of the loop, to wait there in the operation of this call. */
static void build_wait(struct regrouper *r, LLVMValueRef call, LLVMValueRef site)
{
    const struct mailbox *mailbox = mailbox_of(r, call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        LLVMBuildStore(r->builder, LLVMGetOperand(call, i), mailbox->operands[i]);
    LLVMBuildStore(r->builder, wc_int(32, wc_op_of(call)), r->operation);
    LLVMBuildStore(r->builder, wc_build_members(r->builder, r->lockstep, call), r->members);
    LLVMBuildStore(r->builder, site, r->site);
    LLVMBuildBr(r->builder, r->top);
}

static LLVMValueRef site_of(const GPtrArray *meetings, LLVMValueRef meeting)
{
    guint index = 0;
    g_ptr_array_find((GPtrArray *)meetings, meeting, &index);
    return wc_int(32, index);
}

static LLVMValueRef copy_instruction(const struct regrouper *r, GHashTable *values,
                                     LLVMValueRef original)
{
    LLVMValueRef twin = g_hash_table_lookup(r->twins, wc_accessed_pointer(original));
    if (twin && LLVMIsALoadInst(original))
        return load_twin(r, LLVMTypeOf(original), twin);
    LLVMValueRef copy = LLVMInstructionClone(original);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++) {
        LLVMValueRef operand = LLVMGetOperand(copy, i);
        LLVMValueRef other =
            g_hash_table_lookup(LLVMValueIsBasicBlock(operand) ? r->copies : values, operand);
        if (other)
            LLVMSetOperand(copy, i, other);
    }
    LLVMInsertIntoBuilder(r->builder, copy);
    LLVMInstructionSetDebugLoc(copy, LLVMGetCurrentDebugLocation2(r->builder));
    if (!twin)
        return copy;
    store_twin(r, LLVMGetOperand(copy, 0), twin);
    LLVMInstructionEraseFromParent(copy);
    return NULL;
}

static void copy_block(struct regrouper *r, LLVMBasicBlockRef block, const GPtrArray *meetings)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    LLVMPositionBuilderAtEnd(r->builder, g_hash_table_lookup(r->copies, block));
    WC_EACH_IN_BLOCK(original, block) {
        /* Remarks on code that hardly runs would mislead. */
        LLVMSetCurrentDebugLocation2(
            r->builder, r->lockstep->remarks ? NULL : LLVMInstructionGetDebugLoc(original));
        LLVMValueRef copy = copy_instruction(r, values, original);
        if (wc_is_meeting(original)) {
            build_wait(r, copy, site_of(meetings, original));
            LLVMInstructionEraseFromParent(copy);
            LLVMAddCase(r->dispatch, site_of(meetings, original), begin_block(r));
            LLVMValueRef result = mailbox_of(r, original)->result;
            copy = result ? load(r, result) : NULL;
        }
        g_hash_table_insert(values, original, copy);
    }
}

/* Copies the blocks of these meetings, and all that follow them. */
static void copy_code(struct regrouper *r, const GPtrArray *tested, const GPtrArray *meetings)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    WC_EACH_ITEM(LLVMValueRef, meeting, tested) {
        g_ptr_array_add(blocks, LLVMGetInstructionParent(meeting));
        g_hash_table_insert(r->copies, LLVMGetInstructionParent(meeting), begin_block(r));
    }
    WC_EACH_ITEM(LLVMBasicBlockRef, block, blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
            if (!g_hash_table_contains(r->copies, next)) {
                g_hash_table_insert(r->copies, next, begin_block(r));
                g_ptr_array_add(blocks, next);
            }
        }
        copy_block(r, block, meetings);
    }
}

/* The first copy */

static void add_escape(struct regrouper *r, LLVMValueRef meeting, LLVMValueRef site,
                       LLVMValueRef entered)
{
    const GPtrArray *live = g_hash_table_lookup(r->live, block_after(meeting));
    LLVMBasicBlockRef block = LLVMGetInstructionParent(meeting);
    LLVMBasicBlockRef together = wc_split_block_before(meeting), escape = begin_block(r);
    LLVMSetCurrentDebugLocation2(r->builder, LLVMInstructionGetDebugLoc(meeting));
    WC_EACH_ITEM(LLVMValueRef, variable, live)
        store_twin(r, load(r, variable), g_hash_table_lookup(r->twins, variable));
    build_wait(r, meeting, site);

    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(r->builder, block);
    LLVMValueRef members = wc_build_members(r->builder, r->lockstep, meeting);
    LLVMValueRef expected =
        wc_is_yield(meeting) ? entered : LLVMBuildAnd(r->builder, members, entered, "");
    wc_mark_unlikely(LLVMBuildCondBr(
        r->builder, wc_build_any_missing(r->builder, r->lockstep, expected), escape, together));
}

/* The loop */

/* Returns the block from which lanes that have returned leave the function. */
static LLVMBasicBlockRef build_top(struct regrouper *r, LLVMBasicBlockRef met)
{
    LLVMBuilderRef builder = r->builder;
    LLVMBasicBlockRef end = begin_block(r), stuck = begin_block(r);
    r->lockstep->build_deadlock(builder);
    LLVMBuildUnreachable(builder);

    LLVMBasicBlockRef test = begin_block(r), choose = begin_block(r);
    LLVMPositionBuilderAtEnd(builder, r->top);
    LLVMValueRef operation = load(r, r->operation);
    LLVMValueRef waits = LLVMBuildIsNotNull(builder, operation, "");
    LLVMValueRef waiting = wc_build_votes(builder, r->lockstep, waits);
    LLVMBuildCondBr(builder, waits, test, end);

    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef is_ready = wc_build_is_complete(
        builder, r->lockstep, operation, LLVMBuildAnd(builder, load(r, r->members), waiting, ""));
    LLVMBuildCondBr(builder,
                    LLVMBuildIsNull(builder, wc_build_votes(builder, r->lockstep, is_ready), ""),
                    stuck, choose);

    LLVMPositionBuilderAtEnd(builder, choose);
    LLVMValueRef choice = LLVMBuildSwitch(
        builder, LLVMBuildSelect(builder, is_ready, operation, wc_int(32, WC_OP_NONE), ""), r->top,
        0);
    for (enum wc_op op = 0; op < WC_OP_COUNT; op++) {
        const struct mailbox *mailbox = &r->mailboxes[op];
        if (!mailbox->callee)
            continue;
        LLVMAddCase(choice, wc_int(32, op), begin_block(r));
        LLVMValueRef operands[MAX_OPERANDS];
        const unsigned count = LLVMCountParams(mailbox->callee);
        for (unsigned i = 0; i < count; i++)
            operands[i] = load(r, mailbox->operands[i]);
        LLVMValueRef result = wc_build_call(builder, mailbox->callee, operands, count);
        if (mailbox->result)
            LLVMBuildStore(builder, result, mailbox->result);
        LLVMBuildBr(builder, met);
        if (r->lockstep->note_meeting)
            r->lockstep->note_meeting(r->lockstep, result);
    }
    return end;
}

/* Each constant keeps a return of its own, as the CPU's regions need. */
static void return_through_top(const struct regrouper *r, const GPtrArray *returns,
                               LLVMBasicBlockRef end)
{
    LLVMBuilderRef builder = r->builder;
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    bool all_constant = true;
    WC_EACH_ITEM(LLVMValueRef, instruction, returns) {
        LLVMValueRef value = r->returned ? LLVMGetOperand(instruction, 0) : NULL;
        all_constant &= LLVMIsAConstantInt(value) != NULL;
        if (all_constant && !g_ptr_array_find(constants, value, NULL))
            g_ptr_array_add(constants, value);
        LLVMPositionBuilderBefore(builder, instruction);
        if (value)
            LLVMBuildStore(builder, value, r->returned);
        LLVMBuildStore(builder, wc_int(32, WC_OP_NONE), r->operation);
        LLVMBuildBr(builder, r->top);
        LLVMInstructionEraseFromParent(instruction);
    }
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMValueRef value = r->returned ? load(r, r->returned) : NULL, choice = NULL;
    if (!returns->len)
        LLVMBuildUnreachable(builder);
    else if (!all_constant)
        LLVMBuildRet(builder, value);
    for (guint i = 0; all_constant && i < constants->len; i++) {
        LLVMBasicBlockRef way_out = wc_add_block(r->function, "");
        if (choice)
            LLVMAddCase(choice, constants->pdata[i], way_out);
        else
            choice = LLVMBuildSwitch(builder, value, way_out, constants->len);
        LLVMPositionBuilderAtEnd(builder, way_out);
        LLVMBuildRet(builder, constants->pdata[i]);
    }
}

static void build_loop(struct regrouper *r, const GPtrArray *tested, const GPtrArray *meetings)
{
    LLVMBuilderRef builder = r->builder;
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(r->function));
    r->operation = wc_build_alloca(builder, wc_int_type(32), 0);
    r->members = wc_build_alloca(builder, wc_int_type(r->lockstep->lanes), 0);
    r->site = wc_build_alloca(builder, wc_int_type(32), 0);
    r->returned = wc_is_kind(result, LLVMVoidTypeKind) ? NULL : wc_build_alloca(builder, result, 0);
    LLVMPositionBuilderBefore(builder,
                              LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(r->function)));
    LLVMValueRef entered = wc_build_votes(builder, r->lockstep, wc_int(1, true));

    r->top = begin_block(r);
    LLVMBasicBlockRef met = begin_block(r);
    r->dispatch = LLVMBuildSwitch(builder, load(r, r->site), r->top, meetings->len);
    copy_code(r, tested, meetings);
    WC_EACH_ITEM(LLVMValueRef, meeting, tested)
        add_escape(r, meeting, site_of(meetings, meeting), entered);

    g_autoptr(GPtrArray) returns = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, r->function)
        if (LLVMIsAReturnInst(instruction))
            g_ptr_array_add(returns, instruction);
    return_through_top(r, returns, build_top(r, met));
}

/* Lanes that were together at one meeting still are at the next in its block. */
static bool needs_test(GHashTable *split, LLVMValueRef meeting, LLVMValueRef previous)
{
    return g_hash_table_contains(split, meeting) &&
           !(previous && LLVMGetInstructionParent(previous) == LLVMGetInstructionParent(meeting) &&
             wc_have_same_members(previous, meeting));
}

static bool regroup(LLVMValueRef function, const struct wc_lockstep *lockstep)
{
    g_autoptr(GHashTable) split = wc_find_split_meetings(function, lockstep);
    g_autoptr(GPtrArray) meetings = g_ptr_array_new(), tested = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function) {
        if (!wc_is_meeting(instruction))
            continue;
        if (needs_test(split, instruction,
                       meetings->len ? meetings->pdata[meetings->len - 1] : NULL))
            g_ptr_array_add(tested, instruction);
        g_ptr_array_add(meetings, instruction);
    }
    if (!tested->len)
        return false;
    if (lockstep->remarks)
        wc_remark_at(wc_location_of(tested->pdata[0]),
                     "a warp's lanes may come to this operation at different times, and are slower "
                     "from here on if they do");

    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(wc_context());
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) live =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    /* A meeting has a block to itself, so that a lane can go on from just after it. */
    WC_EACH_ITEM(LLVMValueRef, meeting, meetings) {
        if (LLVMGetInstructionParent(meeting) == LLVMGetEntryBasicBlock(function))
            continue;
        wc_split_block_before(meeting);
        g_hash_table_insert(live, wc_split_block_before(LLVMGetNextInstruction(meeting)),
                            g_ptr_array_new());
    }
    struct regrouper r = {.lockstep = lockstep,
                          .function = function,
                          .builder = builder,
                          .copies = copies,
                          .twins = twins,
                          .live = live};
    demote_values(&r);
    build_loop(&r, tested, meetings);
    return true;
}

bool wc_regroup_lanes(LLVMValueRef function, const struct wc_lockstep *lockstep)
{
    g_autoptr(GPtrArray) noted = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function)
        if (lockstep->note_meeting && wc_is_meeting(instruction))
            g_ptr_array_add(noted, instruction);
    const bool has_copy = regroup(function, lockstep);
    WC_EACH_ITEM(LLVMValueRef, meeting, noted)
        lockstep->note_meeting(lockstep, meeting);
    wc_drop_lane_masks(function, lockstep);
    if (has_copy) {
        wc_optimise_function(function, NULL, "unreachableblockelim,mem2reg,instsimplify,adce");
        wc_prepare_flow(function);
    }
    return has_copy;
}
