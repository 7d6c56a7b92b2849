/* A value that is live across a barrier is computed again if that is cheap, kept once if the whole
 * block agrees on it, and kept for each thread otherwise. */
#include "compiler/back/cpu/vector/prepare/carried.h"

#include <string.h>

enum { MAX_RECOMPUTE_COST = 64 };

void wc_free_slot(void *data)
{
    struct wc_slot *slot = data;
    g_hash_table_unref(slot->barriers);
    g_free(slot);
}

static unsigned own_cost(LLVMValueRef instruction)
{
    enum { NEVER = MAX_RECOMPUTE_COST + 1 };
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (LLVMIsAPHINode(instruction) || wc_has_effects(instruction) ||
        LLVMIsAFreezeInst(instruction) ||
        (LLVMIsALoadInst(instruction) && !wc_is_invariant(instruction)))
        return NEVER;
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem)
        return LLVMIsAConstant(LLVMGetOperand(instruction, 1)) ? 4 : NEVER;
    if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction))
        return g_str_has_prefix(wc_callee_name(instruction), "warpc.cpu.") ? 1 : NEVER;
    /* Addresses are nearly free, since they are mostly scalar. Arithmetic on data is not. */
    if (LLVMCanValueUseFastMathFlags(instruction))
        return MAX_RECOMPUTE_COST / 2;
    return !LLVMIsALoadInst(instruction) && !LLVMIsACastInst(instruction);
}

static unsigned recompute_cost(struct wc_splitter *s, LLVMValueRef value)
{
    void *known;
    if (!LLVMIsAInstruction(value))
        return 0;
    if (g_hash_table_lookup_extended(s->costs, value, NULL, &known))
        return GPOINTER_TO_UINT(known);
    unsigned cost = own_cost(value);
    for (int i = 0; i < LLVMGetNumOperands(value) && cost <= MAX_RECOMPUTE_COST; i++)
        cost += recompute_cost(s, LLVMGetOperand(value, i));
    g_hash_table_insert(s->costs, value, GUINT_TO_POINTER(cost));
    return cost;
}

static void carry(struct wc_splitter *s, LLVMValueRef value, struct wc_barrier *barrier)
{
    struct wc_carried *carried = g_hash_table_lookup(s->carried, value);
    if (!carried) {
        carried = g_new0(struct wc_carried, 1);
        carried->value = value;
        g_ptr_array_add(s->all_carried, carried);
        g_hash_table_insert(s->carried, value, carried);
        if (recompute_cost(s, value) > MAX_RECOMPUTE_COST) {
            carried->slot = g_new0(struct wc_slot, 1);
            carried->slot->barriers = g_hash_table_new(NULL, NULL);
            g_ptr_array_add(s->slots, carried->slot);
        }
    }
    g_ptr_array_add(barrier->live, carried);
    if (carried->slot)
        g_hash_table_add(carried->slot->barriers, barrier);
}

/* Walks back from a use to the definition. `seen` has, by node, the last value that was live. */
static void mark_live(struct wc_splitter *s, LLVMValueRef value, const struct wc_node *node,
                      LLVMValueRef *seen)
{
    if (node->block == LLVMGetInstructionParent(value) || seen[node->index] == value)
        return;
    seen[node->index] = value;
    struct wc_barrier *barrier = g_hash_table_lookup(s->barrier_before, node->block);
    if (barrier)
        carry(s, value, barrier);
    WC_EACH_ITEM(struct wc_node *, predecessor, node->predecessors)
        mark_live(s, value, predecessor, seen);
}

static void find_live_values(struct wc_splitter *s, const wc_flow *flow)
{
    g_autofree LLVMValueRef *seen = g_new0(LLVMValueRef, flow->nodes->len);
    WC_EACH_INSTRUCTION(value, s->kernel->function)
        WC_EACH_USE(use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!LLVMIsAPHINode(user))
                mark_live(s, value, wc_node_of(flow, LLVMGetInstructionParent(user)), seen);
            for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
                if (LLVMGetIncomingValue(user, i) == value)
                    mark_live(s, value, wc_node_of(flow, LLVMGetIncomingBlock(user, i)), seen);
        }
}

static void mark_before_barrier(const struct wc_node *node, bool *precedes)
{
    if (precedes[node->index])
        return;
    precedes[node->index] = true;
    WC_EACH_ITEM(struct wc_node *, predecessor, node->predecessors)
        mark_before_barrier(predecessor, precedes);
}

/* Whether threads that miss a barrier meet no other. If not, those at one barrier may have come
 * there in different rounds of a loop, and agree on nothing. */
static bool threads_keep_together(const struct wc_splitter *s, const wc_shapes *across_block)
{
    const wc_flow *flow = across_block->flow;
    g_autofree bool *precedes = g_new0(bool, flow->nodes->len);
    for (guint i = 1; i < s->barriers->len; i++)
        mark_before_barrier(wc_node_of(flow, ((struct wc_barrier *)s->barriers->pdata[i])->next),
                            precedes);
    WC_EACH_ITEM(struct wc_barrier *, barrier, s->barriers)
        for (unsigned i = 0; i < flow->nodes->len; i++)
            if (precedes[i] && wc_waits_at(across_block, wc_node_of(flow, barrier->next), i))
                return false;
    return true;
}

/* Whether all threads meet the same barriers, even if they race for a flag that lets them return.
 */
static bool threads_all_live(const struct wc_splitter *s)
{
    g_autoptr(wc_shapes) shapes =
        wc_shapes_new(s->kernel->function, wc_shape_in_racing_block,
                      (struct wc_shape_options){.lanes = WC_MAX_BLOCK_THREADS});
    WC_EACH_ITEM(struct wc_barrier *, barrier, s->barriers)
        if (wc_first_waiting(shapes, wc_node_of(shapes->flow, barrier->next)) != UINT_MAX)
            return false;
    return true;
}

static struct wc_slot *root_of(struct wc_slot *slot)
{
    while (slot->merged_into)
        slot = slot->merged_into;
    return slot;
}

static void try_merge(struct wc_slot *a, struct wc_slot *b)
{
    a = root_of(a);
    b = root_of(b);
    if (a == b || a->is_shared != b->is_shared)
        return;
    g_autoptr(GList) barriers = g_hash_table_get_keys(b->barriers);
    for (const GList *link = barriers; link; link = link->next)
        if (g_hash_table_contains(a->barriers, link->data))
            return;
    for (const GList *link = barriers; link; link = link->next)
        g_hash_table_add(a->barriers, link->data);
    b->merged_into = a;
}

static void merge_with_inputs(struct wc_splitter *s, struct wc_slot *slot, LLVMValueRef phi,
                              GHashTable *seen)
{
    for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef input = LLVMGetIncomingValue(phi, i);
        const struct wc_carried *carried = g_hash_table_lookup(s->carried, input);
        if (carried && carried->slot)
            try_merge(slot, carried->slot);
        else if (g_hash_table_add(seen, input))
            merge_with_inputs(s, slot, input, seen);
    }
}

void wc_plan_storage(struct wc_splitter *s)
{
    LLVMValueRef function = s->kernel->function;
    g_autoptr(wc_shapes) across_block = wc_shapes_new(
        function, wc_shape_in_block, (struct wc_shape_options){.lanes = WC_MAX_BLOCK_THREADS});
    g_autoptr(wc_shapes) across_lanes = wc_shapes_new(
        function, wc_shape_in_vector, (struct wc_shape_options){.lanes = s->kernel->group_lanes});
    find_live_values(s, across_block->flow);
    s->kernel->is_all_live = threads_all_live(s);
    bool keep_together = threads_keep_together(s, across_block);
    s->kernel->may_part = !keep_together && s->barriers->len > 2;
    if (s->kernel->may_part)
        s->kernel->awaited_offset = wc_reserve_state(s->kernel, sizeof(uint32_t), sizeof(uint32_t));
    WC_EACH_ITEM(struct wc_carried *, carried, s->all_carried) {
        LLVMTypeRef type = LLVMTypeOf(carried->value);
        struct wc_shape shape = wc_shape_of(across_lanes, carried->value);
        carried->stride = shape.stride;
        carried->has_stride =
            shape.kind != WC_VARYING && (wc_int_bits(type) == 32 || wc_int_bits(type) == 64 ||
                                         wc_is_kind(type, LLVMPointerTypeKind));
        if (carried->slot)
            carried->slot->is_shared = keep_together && wc_is_uniform(across_block, carried->value);
    }
    WC_EACH_ITEM(struct wc_carried *, carried, s->all_carried)
        if (carried->slot) {
            g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
            merge_with_inputs(s, carried->slot, carried->value, seen);
        }
    WC_EACH_ITEM(struct wc_carried *, carried, s->all_carried)
        if (carried->slot)
            carried->slot = root_of(carried->slot);
}

LLVMValueRef wc_build_slot_address(struct wc_splitter *s, LLVMBuilderRef builder,
                                   const struct wc_carried *carried, enum wc_region_parameter side)
{
    struct wc_vector_kernel *kernel = s->kernel;
    struct wc_slot *slot = carried->slot;
    uint64_t size_bytes =
        wc_size_bytes(wc_builder_module(builder), wc_stored_type(LLVMTypeOf(carried->value)));
    if (!slot->is_placed && slot->is_shared) {
        slot->offset = kernel->shared_state_bytes;
        kernel->shared_state_bytes += wc_align_up(size_bytes, 8);
    } else if (!slot->is_placed) {
        slot->offset = wc_reserve_state(kernel, size_bytes, MIN(size_bytes & -size_bytes, 8));
    }
    slot->is_placed = true;
    if (!slot->is_shared)
        return wc_build_state_address(builder, slot->offset, size_bytes);
    return wc_build_offset(builder,
                           LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)), side),
                           slot->offset);
}
