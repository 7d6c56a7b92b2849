/* Lanes run in step, and warps one after another, so a thread that waits in a loop for another of
 * its block would wait for ever. A loop can only be waiting if it branches on what it polls. */
#include "compiler/ir/flow.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"

static bool is_inside(const wc_flow *flow, LLVMValueRef value, const struct wc_node *loop)
{
    return LLVMIsAInstruction(value) &&
           wc_in_loop(wc_node_of(flow, LLVMGetInstructionParent(value)), loop);
}

/* Whether the value comes from a phi of the loop's header, other than through a choice. */
static bool advances(const wc_flow *flow, LLVMValueRef value, const struct wc_node *loop,
                     unsigned depth)
{
    if (!is_inside(flow, value, loop) || !depth || LLVMIsASelectInst(value))
        return false;
    if (LLVMIsAPHINode(value))
        return LLVMGetInstructionParent(value) == loop->block;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (advances(flow, LLVMGetOperand(value, i), loop, depth - 1))
            return true;
    return false;
}

static bool is_only_access(const wc_flow *flow, LLVMValueRef access, const struct wc_node *loop)
{
    WC_EACH_USE(use, wc_accessed_pointer(access))
        if (LLVMGetUser(use) != access && is_inside(flow, LLVMGetUser(use), loop))
            return false;
    return true;
}

/* Lock-free idioms: a retry with the value just seen, a probe of the next slot, and taking a
 * ticket. */
static bool makes_progress(const wc_flow *flow, LLVMValueRef access, const struct wc_node *loop)
{
    enum { DEPTH = 6 };
    if (LLVMIsAAtomicCmpXchgInst(access))
        return advances(flow, LLVMGetOperand(access, 0), loop, DEPTH) ||
               advances(flow, LLVMGetOperand(access, 1), loop, DEPTH);
    if (!LLVMIsAAtomicRMWInst(access))
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    LLVMValueRef amount = LLVMGetOperand(access, 1);
    return advances(flow, LLVMGetOperand(access, 0), loop, DEPTH) ||
           ((operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub) &&
            LLVMIsAConstantInt(amount) && !LLVMIsNull(amount) &&
            is_only_access(flow, access, loop));
}

static bool steers(const wc_flow *flow, LLVMValueRef value, const struct wc_node *loop,
                   GHashTable *seen)
{
    if (!is_inside(flow, value, loop) || !g_hash_table_add(seen, value))
        return false;
    /* What it stores, it may load again. */
    if (LLVMIsABranchInst(value) || (LLVMIsAStoreInst(value) && !LLVMGetVolatile(value)))
        return true;
    WC_EACH_USE(use, value)
        if (steers(flow, LLVMGetUser(use), loop, seen))
            return true;
    return false;
}

/* Whether it is a phi of the header to which each trip adds the same, or that sum. */
static bool is_counter(const wc_flow *flow, LLVMValueRef value, const struct wc_node *loop,
                       const struct wc_node *latch)
{
    LLVMValueRef phi = LLVMIsAPHINode(
        LLVMGetInstructionOpcode(value) == LLVMAdd ? LLVMGetOperand(value, 0) : value);
    if (!phi || LLVMGetInstructionParent(phi) != loop->block)
        return false;
    LLVMValueRef next = wc_incoming_value(phi, latch->block);
    return (value == phi || value == next) && LLVMGetInstructionOpcode(next) == LLVMAdd &&
           LLVMGetOperand(next, 0) == phi && !is_inside(flow, LLVMGetOperand(next, 1), loop);
}

static bool leaves_by_count(const wc_flow *flow, const struct wc_node *node,
                            const struct wc_node *loop, const struct wc_node *latch)
{
    if (!node->successors[1] ||
        (wc_in_loop(node->successors[0], loop) && wc_in_loop(node->successors[1], loop)))
        return false;
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)));
    for (int i = 0; test && i < 2; i++)
        if (is_counter(flow, LLVMGetOperand(test, i), loop, latch) &&
            !is_inside(flow, LLVMGetOperand(test, !i), loop))
            return true;
    return false;
}

/* A loop that ends after a count which nothing in memory changes waits for no one. Its test is at
 * the top until the optimiser has rotated it. */
static bool is_counted(const wc_flow *flow, const struct wc_node *loop)
{
    WC_EACH_ITEM(struct wc_node *, latch, loop->predecessors)
        if (wc_in_loop(latch, loop) &&
            (leaves_by_count(flow, latch, loop, latch) || leaves_by_count(flow, loop, loop, latch)))
            return true;
    return false;
}

/* Unless it does next to nothing else: then the count is only there to give up. */
static bool has_other_work(const wc_flow *flow, LLVMValueRef access, const struct wc_node *loop)
{
    enum { MOST_IDLE_INSTRUCTIONS = 16 };
    unsigned count = 0;
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
        WC_EACH_IN_BLOCK(instruction, node->block) {
            if (!wc_in_loop(node, loop))
                break;
            if (wc_accessed_pointer(instruction) && !wc_may_poll(instruction))
                return true;
            count += !LLVMIsAPHINode(instruction) && !LLVMIsABranchInst(instruction);
        }
    return count > MOST_IDLE_INSTRUCTIONS || is_inside(flow, wc_accessed_pointer(access), loop);
}

static bool has_barrier(const struct wc_node *node)
{
    WC_EACH_IN_BLOCK(instruction, node->block)
        if (wc_op_of(instruction) == WC_OP_BARRIER)
            return true;
    return false;
}

/* A block's barrier lets all its other threads catch up. */
static bool meets_on_every_trip(const struct wc_node *loop)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(reached, (void *)loop);
    WC_EACH_ITEM(struct wc_node *, node, reached) {
        if (has_barrier(node))
            continue;
        for (size_t i = 0; i < 2 && node->successors[i]; i++) {
            struct wc_node *next = node->successors[i];
            if (next == loop)
                return false;
            if (wc_in_loop(next, loop) && g_hash_table_add(seen, next))
                g_ptr_array_add(reached, next);
        }
    }
    return true;
}

static bool may_wait(const wc_flow *flow, LLVMValueRef access, const struct wc_node *loop)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return !(is_counted(flow, loop) && has_other_work(flow, access, loop)) &&
           !makes_progress(flow, access, loop) && steers(flow, access, loop, seen);
}

const struct wc_node *wc_spinning_loop(const wc_flow *flow, LLVMValueRef access)
{
    const struct wc_node *node = wc_node_of(flow, LLVMGetInstructionParent(access));
    for (const struct wc_node *loop = node->loop; loop; loop = loop->outer)
        if (may_wait(flow, access, loop) && !meets_on_every_trip(loop))
            return loop;
    return NULL;
}

bool wc_may_wait_for_block(const wc_flow *flow, LLVMValueRef access)
{
    const struct wc_node *node = wc_node_of(flow, LLVMGetInstructionParent(access));
    for (const struct wc_node *loop = node->loop; loop; loop = loop->outer)
        if (may_wait(flow, access, loop))
            return true;
    return false;
}

LLVMValueRef wc_find_spin(LLVMValueRef function)
{
    g_autoptr(wc_flow) flow = wc_flow_new(function);
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
        WC_EACH_IN_BLOCK(instruction, node->block)
            if (wc_may_poll(instruction) && wc_spinning_loop(flow, instruction))
                return instruction;
    return NULL;
}
