/* Lanes run in step, so a warp barrier needs no code, unless two sides of a branch meet at one
 * each. Then the side that runs first would go on before the other has arrived. */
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

/* Whether lanes that wait while `own` runs can get to a warp barrier that its lanes cannot. */
static bool has_sibling(const wc_shapes *shapes, const struct wc_node *own)
{
    enum { OWN = 1, OTHERS = 2 };
    const GPtrArray *nodes = shapes->flow->nodes;
    g_autofree unsigned char *reached = g_new0(unsigned char, nodes->len);
    reached[own->index] = OWN;
    for (unsigned i = own->index; i < nodes->len; i++) {
        const struct wc_node *node = nodes->pdata[i];
        reached[i] |= wc_waits_at(shapes, own, i) ? OTHERS : 0;
        if (reached[i] == OTHERS && warp_barrier_in(node))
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
