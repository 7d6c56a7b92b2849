/* Lanes run in step, so a warp barrier needs no code, unless the lanes that wait elsewhere have
 * work that it must wait for. flow.c runs most of that first, and this finds the rest. */
#include "compiler/cpu/vector/kernel.h"
#include "compiler/cpu/vector/shapes.h"
#include "compiler/ir/vocabulary.h"

static LLVMValueRef warp_barrier_in(const struct wc_node *node)
{
    WC_EACH_IN_BLOCK(instruction, node->block)
        if (wc_op_of(instruction) == WC_OP_WARP_BARRIER)
            return instruction;
    return NULL;
}

/* An access that another thread could see, or that could see another's. */
static bool is_shared_access(LLVMValueRef instruction)
{
    LLVMValueRef pointer = wc_accessed_pointer(instruction);
    return pointer ? !wc_is_invariant(instruction) && !LLVMIsAArgument(wc_base_object(pointer))
                   : wc_written_pointer(instruction) != NULL;
}

/* Where both sides have joined, only a store that LLVM may have merged from them counts. */
static bool has_work(const struct wc_node *node, bool is_joined)
{
    WC_EACH_IN_BLOCK(instruction, node->block) {
        LLVMValueRef stored = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
        if (is_joined
                ? LLVMIsAPHINode(stored) && node->predecessors->len > 1 &&
                      LLVMGetInstructionParent(stored) == node->block &&
                      is_shared_access(instruction)
                : wc_op_of(instruction) == WC_OP_WARP_BARRIER || is_shared_access(instruction))
            return true;
    }
    return false;
}

/* Whether lanes that wait while `own` runs can get to a warp barrier, or to memory, where its lanes
 * cannot. */
static bool has_sibling(const wc_shapes *shapes, const struct wc_node *own)
{
    enum { OWN = 1, OTHERS = 2 };
    const GPtrArray *nodes = shapes->flow->nodes;
    g_autofree unsigned char *reached = g_new0(unsigned char, nodes->len);
    reached[own->index] = OWN;
    for (unsigned i = own->index; i < nodes->len; i++) {
        const struct wc_node *node = nodes->pdata[i];
        reached[i] |= wc_waits_at(shapes, own, i) ? OTHERS : 0;
        if (reached[i] & OTHERS && has_work(node, reached[i] & OWN))
            return true;
        for (size_t j = 0; j < 2 && node->successors[j]; j++)
            reached[node->successors[j]->index] |= reached[i];
    }
    return false;
}

LLVMValueRef wc_find_split_warp_barrier(LLVMValueRef region)
{
    g_autoptr(wc_shapes) shapes =
        wc_shapes_new(region, (struct wc_shape_options){.lanes = WC_CPU_WARP_LANES});
    WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes)
        if (warp_barrier_in(node) && has_sibling(shapes, node))
            return warp_barrier_in(node);
    return NULL;
}
