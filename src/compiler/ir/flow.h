/* A function's blocks in the order in which a warp runs them: every edge but a loop's back edge
 * leads forward, and each loop, and each block with those that it dominates, is one unbroken run,
 * but for dead ends, which come early. */
#ifndef WC_COMPILER_IR_FLOW_H
#define WC_COMPILER_IR_FLOW_H

#include "compiler/ir/llvm.h"

/* reducible.c: gives each loop a single entry. */
void wc_make_reducible(LLVMValueRef function);
/* reducible.c: gives a function the form that wc_flow_new() needs: two-way branches, and loops with
 * one entry and one back edge, whose values leave them only through phis. */
void wc_prepare_flow(LLVMValueRef function);

struct wc_node {
    LLVMBasicBlockRef block;
    unsigned index;
    struct wc_node *successors[2]; /* NULL past the last; the first is for a true condition */
    GPtrArray *predecessors;
    struct wc_node *loop;  /* the header of the innermost loop that holds it, or NULL */
    struct wc_node *outer; /* for a header: that of the loop around its own */
    unsigned depth;        /* of loops */
};

typedef struct wc_flow {
    GPtrArray *nodes;
    GHashTable *by_block;
} wc_flow;

wc_flow *wc_flow_new(LLVMValueRef function);
void wc_flow_free(wc_flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_flow, wc_flow_free)

struct wc_node *wc_node_of(const wc_flow *flow, LLVMBasicBlockRef block);
bool wc_in_loop(const struct wc_node *node, const struct wc_node *header);

/* spins.c: the header of the loop that may wait for another thread with this access, or NULL.
 * The access is one that may poll, or a call that leads to one. */
const struct wc_node *wc_spinning_loop(const wc_flow *flow, LLVMValueRef access);
/* spins.c: whether a loop may wait with it for another block, as one with a barrier may too. */
bool wc_may_wait_for_block(const wc_flow *flow, LLVMValueRef access);
/* spins.c: the first access that has such a loop, or NULL. */
LLVMValueRef wc_find_spin(LLVMValueRef function);

#endif
