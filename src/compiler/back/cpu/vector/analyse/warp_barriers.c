/* Lanes run in step, so a warp barrier needs no code, unless the lanes that wait elsewhere have
 * work that it must wait for. flow.c runs most of that first, and this finds the rest. */
#include "compiler/back/cpu/vector/analyse/shapes.h"
#include "compiler/back/cpu/vector/prepare/kernel.h"
#include "compiler/ir/vocabulary.h"

/* In PTX the lanes of a shuffle or a vote, too, may meet from different instructions. */
static bool may_meet_elsewhere(LLVMValueRef instruction, bool is_from_ptx)
{
    enum wc_op op = wc_op_of(instruction);
    return op == WC_OP_WARP_BARRIER || (is_from_ptx && (op == WC_OP_SHUFFLE || op == WC_OP_BALLOT));
}

/* An access that another thread could see, or that could see another's. */
static bool is_shared_access(LLVMValueRef instruction)
{
    LLVMValueRef pointer = wc_accessed_pointer(instruction);
    return pointer ? !wc_is_invariant(instruction) && !LLVMIsAArgument(wc_base_object(pointer))
                   : wc_written_pointer(instruction) != NULL;
}

/* Where both sides have joined, only a store that LLVM may have merged from them counts. */
static bool must_precede(const struct wc_node *node, LLVMValueRef meeting, bool is_joined)
{
    bool orders_memory = wc_op_of(meeting) == WC_OP_WARP_BARRIER;
    WC_EACH_IN_BLOCK(instruction, node->block) {
        LLVMValueRef stored = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
        bool is_merged = LLVMIsAPHINode(stored) && node->predecessors->len > 1 &&
                         LLVMGetInstructionParent(stored) == node->block;
        if ((!is_joined && wc_op_of(instruction) == wc_op_of(meeting)) ||
            (orders_memory && (!is_joined || is_merged) && is_shared_access(instruction)))
            return true;
    }
    return false;
}

/* Whether lanes that wait while `own` runs have work that its meeting must wait for. */
static bool has_sibling(const wc_shapes *shapes, const struct wc_node *own, LLVMValueRef meeting)
{
    enum { OWN = 1, OTHERS = 2 };
    const GPtrArray *nodes = shapes->flow->nodes;
    g_autofree unsigned char *reached = g_new0(unsigned char, nodes->len);
    reached[own->index] = OWN;
    for (unsigned i = own->index; i < nodes->len; i++) {
        const struct wc_node *node = nodes->pdata[i];
        reached[i] |= wc_waits_at(shapes, own, i) ? OTHERS : 0;
        if (reached[i] & OTHERS && must_precede(node, meeting, reached[i] & OWN))
            return true;
        for (size_t j = 0; j < 2 && node->successors[j]; j++)
            reached[node->successors[j]->index] |= reached[i];
    }
    return false;
}

LLVMValueRef wc_find_split_meeting(LLVMValueRef region, bool is_from_ptx)
{
    g_autoptr(wc_shapes) shapes =
        wc_shapes_new(region, (struct wc_shape_options){.lanes = WC_CPU_WARP_LANES});
    WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes) {
        bool is_tried[WC_OP_COUNT] = {0};
        WC_EACH_IN_BLOCK(instruction, node->block) {
            if (!may_meet_elsewhere(instruction, is_from_ptx) || is_tried[wc_op_of(instruction)])
                continue;
            is_tried[wc_op_of(instruction)] = true;
            if (has_sibling(shapes, node, instruction))
                return instruction;
        }
    }
    return NULL;
}
