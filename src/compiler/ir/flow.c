#include "compiler/ir/flow.h"

/* What only the ordering needs. Until that is done, a node's index is its reverse postorder's. */
struct dominance {
    struct wc_node *dominator;
    GSList *inside; /* the nodes that it dominates immediately */
    GSList *after;  /* for a header: those that its loop does, as if it were one node */
};

static void free_node(void *data)
{
    struct wc_node *node = data;
    g_ptr_array_unref(node->predecessors);
    g_free(node);
}

struct wc_node *wc_node_of(const wc_flow *flow, LLVMBasicBlockRef block)
{
    return g_hash_table_lookup(flow->by_block, block);
}

bool wc_in_loop(const struct wc_node *node, const struct wc_node *header)
{
    const struct wc_node *loop = node->loop;
    while (loop && loop != header)
        loop = loop->outer;
    return loop;
}

static struct wc_node *search(wc_flow *flow, LLVMBasicBlockRef block, GQueue *reverse_postorder)
{
    struct wc_node *node = wc_node_of(flow, block);
    if (node)
        return node;
    node = g_new0(struct wc_node, 1);
    node->block = block;
    node->predecessors = g_ptr_array_new();
    g_hash_table_insert(flow->by_block, block, node);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    unsigned count = LLVMGetNumSuccessors(terminator);
    g_assert(count <= 2);
    if (count == 2 && LLVMGetSuccessor(terminator, 0) == LLVMGetSuccessor(terminator, 1))
        count = 1;
    while (count--) {
        node->successors[count] =
            search(flow, LLVMGetSuccessor(terminator, count), reverse_postorder);
        g_ptr_array_add(node->successors[count]->predecessors, node);
    }
    g_queue_push_head(reverse_postorder, node);
    return node;
}

/* Cooper, Harvey and Kennedy's method, which needs one round on a reducible graph. */
static void find_dominator(struct dominance *tree, struct wc_node *node)
{
    struct wc_node *common = NULL;
    WC_EACH_ITEM(struct wc_node *, other, node->predecessors) {
        if (other->index >= node->index)
            continue;
        while (common && common != other)
            if (common->index > other->index)
                common = tree[common->index].dominator;
            else
                other = tree[other->index].dominator;
        common = other;
    }
    tree[node->index].dominator = common;
}

/* Walks back from a back edge. Inner loops are already known. */
static void claim_for_loop(struct wc_node *header, struct wc_node *node)
{
    struct wc_node *outermost = node->loop;
    while (outermost && outermost->outer)
        outermost = outermost->outer;
    if (outermost == header)
        return;
    if (outermost)
        (node = outermost)->outer = header;
    else
        node->loop = header;
    WC_EACH_ITEM(struct wc_node *, predecessor, node->predecessors)
        claim_for_loop(header, predecessor);
}

static void find_loop(struct wc_node *node)
{
    WC_EACH_ITEM(struct wc_node *, predecessor, node->predecessors)
        if (predecessor->index >= node->index) {
            node->loop = node;
            claim_for_loop(node, predecessor);
        }
}

/* Such as a failed assertion. */
static bool is_dead_end(const struct wc_node *node)
{
    return node->predecessors->len == 1 &&
           LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(node->block));
}

static void adopt(struct dominance *tree, struct wc_node *node)
{
    struct wc_node *parent = tree[node->index].dominator;
    GSList **list = &tree[parent->index].inside;
    for (struct wc_node *loop = parent->loop; loop && !wc_in_loop(node, loop); loop = loop->outer)
        list = &tree[loop->index].after;
    *list = g_slist_prepend(*list, node);
}

static void place(GPtrArray *order, struct dominance *tree, struct wc_node *node)
{
    g_ptr_array_add(order, node);
    /* A dead end comes at once, so that no lanes are left waiting for it. */
    for (size_t i = 0; i < 2; i++)
        if (node->successors[i] && is_dead_end(node->successors[i]))
            place(order, tree, node->successors[i]);
    g_autoptr(GSList) children = g_slist_concat(tree[node->index].inside, tree[node->index].after);
    for (const GSList *child = children; child; child = child->next)
        place(order, tree, child->data);
}

wc_flow *wc_flow_new(LLVMValueRef function)
{
    wc_flow *flow = g_new(wc_flow, 1);
    *flow = (wc_flow){g_ptr_array_new_with_free_func(free_node), g_hash_table_new(NULL, NULL)};
    g_autoptr(GQueue) order = g_queue_new();
    struct wc_node *entry = search(flow, LLVMGetEntryBasicBlock(function), order);
    g_autofree struct dominance *tree = g_new0(struct dominance, order->length);
    unsigned index = 0;
    for (const GList *link = order->head; link; link = link->next)
        ((struct wc_node *)link->data)->index = index++;
    for (const GList *link = order->head; link; link = link->next)
        find_dominator(tree, link->data);
    for (const GList *link = order->tail; link; link = link->prev)
        find_loop(link->data);
    for (const GList *link = order->tail; link != order->head; link = link->prev)
        if (!is_dead_end(link->data))
            adopt(tree, link->data);
    place(flow->nodes, tree, entry);

    WC_EACH_ITEM(struct wc_node *, node, flow->nodes) {
        node->index = node_index;
        for (const struct wc_node *loop = node->loop; loop; loop = loop->outer)
            node->depth++;
    }
    return flow;
}

void wc_flow_free(wc_flow *flow)
{
    g_hash_table_unref(flow->by_block);
    g_ptr_array_unref(flow->nodes);
    g_free(flow);
}
