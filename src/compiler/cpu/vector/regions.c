/* In: a kernel with barriers anywhere. Out: one scalar function for its start and one for each
 * barrier, each with the blocks that follow up to the next barriers. A value that is live across a
 * barrier is computed again if that is cheap, kept once if the whole block agrees on it, and kept
 * for each thread otherwise. */
#include "compiler/cpu/vector/kernel.h"
#include "compiler/cpu/vector/shapes.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

enum {
    MAX_REGION_INSTRUCTIONS = 200000, /* of all regions together */
    MAX_BARRIERS = 4096,
    MAX_RECOMPUTE_COST = 64,
};

/* Memory for values of which no two are live at one barrier. A phi shares it with its inputs where
 * it can, so that a sum which a region does not touch stays where it is. */
struct slot {
    struct slot *merged_into;
    GHashTable *barriers;
    bool is_shared, is_placed;
    uint64_t offset;
};

struct carried {
    LLVMValueRef value;
    struct slot *slot; /* NULL if it is computed again */
    bool has_stride;
    int64_t stride;
    LLVMValueRef variable; /* in the region being built */
};

struct barrier {
    unsigned number;
    LLVMBasicBlockRef next; /* its only predecessor is the block that ends in the barrier */
    GPtrArray *live;        /* struct carried */
};

struct splitter {
    struct wc_vector_kernel *kernel;
    GPtrArray *barriers;        /* the first stands for the kernel's start */
    GHashTable *barrier_before; /* block -> struct barrier */
    GPtrArray *all_carried, *slots;
    GHashTable *carried; /* value -> struct carried */
    GHashTable *costs;
};

static void free_barrier(void *data)
{
    struct barrier *barrier = data;
    g_ptr_array_unref(barrier->live);
    g_free(barrier);
}

static void free_slot(void *data)
{
    struct slot *slot = data;
    g_hash_table_unref(slot->barriers);
    g_free(slot);
}

static struct barrier *add_barrier(struct splitter *s, LLVMBasicBlockRef next)
{
    struct barrier *barrier = g_new(struct barrier, 1);
    *barrier = (struct barrier){s->barriers->len, next, g_ptr_array_new()};
    g_ptr_array_add(s->barriers, barrier);
    return barrier;
}

/* Each barrier becomes an edge. */
static void cut_at_barriers(struct splitter *s)
{
    LLVMValueRef function = s->kernel->function;
    add_barrier(s, LLVMGetEntryBasicBlock(function));
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_op_of(instruction) == WC_OP_BARRIER) {
            add_barrier(s, wc_split_block_before(instruction));
            LLVMInstructionEraseFromParent(instruction);
        }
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

static unsigned recompute_cost(struct splitter *s, LLVMValueRef value)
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

static void carry(struct splitter *s, LLVMValueRef value, struct barrier *barrier)
{
    struct carried *carried = g_hash_table_lookup(s->carried, value);
    if (!carried) {
        carried = g_new0(struct carried, 1);
        carried->value = value;
        g_ptr_array_add(s->all_carried, carried);
        g_hash_table_insert(s->carried, value, carried);
        if (recompute_cost(s, value) > MAX_RECOMPUTE_COST) {
            carried->slot = g_new0(struct slot, 1);
            carried->slot->barriers = g_hash_table_new(NULL, NULL);
            g_ptr_array_add(s->slots, carried->slot);
        }
    }
    g_ptr_array_add(barrier->live, carried);
    if (carried->slot)
        g_hash_table_add(carried->slot->barriers, barrier);
}

/* Walks back from a use to the definition. `seen` has, by node, the last value that was live. */
static void mark_live(struct splitter *s, LLVMValueRef value, const struct wc_node *node,
                      LLVMValueRef *seen)
{
    if (node->block == LLVMGetInstructionParent(value) || seen[node->index] == value)
        return;
    seen[node->index] = value;
    struct barrier *barrier = g_hash_table_lookup(s->barrier_before, node->block);
    if (barrier)
        carry(s, value, barrier);
    WC_EACH_ITEM(struct wc_node *, predecessor, node->predecessors)
        mark_live(s, value, predecessor, seen);
}

static void find_live_values(struct splitter *s, const wc_flow *flow)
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
static bool threads_keep_together(const struct splitter *s, const wc_shapes *across_block)
{
    const wc_flow *flow = across_block->flow;
    g_autofree bool *precedes = g_new0(bool, flow->nodes->len);
    for (guint i = 1; i < s->barriers->len; i++)
        mark_before_barrier(wc_node_of(flow, ((struct barrier *)s->barriers->pdata[i])->next),
                            precedes);
    WC_EACH_ITEM(struct barrier *, barrier, s->barriers)
        for (unsigned i = 0; i < flow->nodes->len; i++)
            if (precedes[i] && wc_waits_at(across_block, wc_node_of(flow, barrier->next), i))
                return false;
    return true;
}

/* Whether all threads meet the same barriers, even if they race for a flag that lets them return.
 */
static bool threads_all_live(const struct splitter *s)
{
    g_autoptr(wc_shapes) shapes =
        wc_shapes_new(s->kernel->function, (struct wc_shape_options){.lanes = WC_MAX_BLOCK_THREADS,
                                                                     .spans_block = true,
                                                                     .distrusts_memory = true});
    WC_EACH_ITEM(struct barrier *, barrier, s->barriers)
        if (wc_first_waiting(shapes, wc_node_of(shapes->flow, barrier->next)) != UINT_MAX)
            return false;
    return true;
}

static struct slot *root_of(struct slot *slot)
{
    while (slot->merged_into)
        slot = slot->merged_into;
    return slot;
}

static void try_merge(struct slot *a, struct slot *b)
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

static void merge_with_inputs(struct splitter *s, struct slot *slot, LLVMValueRef phi,
                              GHashTable *seen)
{
    for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef input = LLVMGetIncomingValue(phi, i);
        const struct carried *carried = g_hash_table_lookup(s->carried, input);
        if (carried && carried->slot)
            try_merge(slot, carried->slot);
        else if (g_hash_table_add(seen, input))
            merge_with_inputs(s, slot, input, seen);
    }
}

static void plan_storage(struct splitter *s)
{
    LLVMValueRef function = s->kernel->function;
    g_autoptr(wc_shapes) across_block = wc_shapes_new(
        function, (struct wc_shape_options){.lanes = WC_MAX_BLOCK_THREADS, .spans_block = true});
    g_autoptr(wc_shapes) across_lanes =
        wc_shapes_new(function, (struct wc_shape_options){.lanes = s->kernel->group_lanes});
    find_live_values(s, across_block->flow);
    s->kernel->is_all_live = threads_all_live(s);
    bool keep_together = threads_keep_together(s, across_block);
    WC_EACH_ITEM(struct carried *, carried, s->all_carried) {
        LLVMTypeRef type = LLVMTypeOf(carried->value);
        struct wc_shape shape = wc_shape_of(across_lanes, carried->value);
        carried->stride = shape.stride;
        carried->has_stride =
            shape.kind != WC_VARYING && (wc_int_bits(type) == 32 || wc_int_bits(type) == 64 ||
                                         wc_is_kind(type, LLVMPointerTypeKind));
        if (carried->slot)
            carried->slot->is_shared = keep_together && wc_is_uniform(across_block, carried->value);
    }
    WC_EACH_ITEM(struct carried *, carried, s->all_carried)
        if (carried->slot) {
            g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
            merge_with_inputs(s, carried->slot, carried->value, seen);
        }
}

/* Memory has no i1, and vectors of odd integers are packed. */
static LLVMTypeRef stored_type(LLVMTypeRef type)
{
    unsigned bits = wc_int_bits(type);
    return bits ? wc_int_type(MAX(8, 1U << g_bit_storage(bits - 1))) : type;
}

static LLVMValueRef build_slot_address(struct splitter *s, LLVMBuilderRef builder,
                                       const struct carried *carried, enum wc_region_parameter side)
{
    struct wc_vector_kernel *kernel = s->kernel;
    struct slot *slot = root_of(carried->slot);
    uint64_t size_bytes =
        wc_size_bytes(wc_builder_module(builder), stored_type(LLVMTypeOf(carried->value)));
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

struct region {
    struct splitter *splitter;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    GHashTable *copies;     /* of parameters, blocks and instructions */
    GHashTable *recomputed; /* on entry */
    GPtrArray *blocks;      /* the originals */
    GHashTable *addresses;  /* of slots in the state, built on entry */
    GPtrArray *saves;
};

static LLVMValueRef recompute(struct region *r, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return LLVMIsAArgument(value) ? g_hash_table_lookup(r->copies, value) : value;
    LLVMValueRef copy = g_hash_table_lookup(r->recomputed, value);
    if (copy)
        return copy;
    copy = LLVMInstructionClone(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, recompute(r, LLVMGetOperand(value, i)));
    LLVMInsertIntoBuilder(r->builder, copy);
    g_hash_table_insert(r->recomputed, value, copy);
    return copy;
}

/* In a region, a carried value is a variable, which mem2reg turns back into registers. */
static LLVMValueRef variable_of(struct region *r, struct carried *carried)
{
    if (!carried->variable)
        carried->variable = wc_build_alloca(r->builder, LLVMTypeOf(carried->value), 0);
    return carried->variable;
}

static void restore(struct region *r, struct carried *carried)
{
    LLVMTypeRef type = LLVMTypeOf(carried->value);
    LLVMValueRef value;
    if (carried->slot) {
        LLVMValueRef address =
            build_slot_address(r->splitter, r->builder, carried, WC_REGION_SHARED_IN);
        if (!root_of(carried->slot)->is_shared)
            g_hash_table_insert(r->addresses, root_of(carried->slot), address);
        value = wc_build_load(r->builder, stored_type(type), address, 1);
        value = LLVMBuildTruncOrBitCast(r->builder, value, type, "");
        if (carried->has_stride && !root_of(carried->slot)->is_shared)
            value = wc_build_expected_stride(r->builder, value, carried->stride);

    } else {
        value = recompute(r, carried->value);
    }
    LLVMBuildStore(r->builder, value, variable_of(r, carried));
}

static void build_stop(struct region *r, const struct barrier *barrier)
{
    WC_EACH_ITEM(struct carried *, carried, barrier->live) {
        if (!carried->slot)
            continue;
        LLVMTypeRef type = LLVMTypeOf(carried->value);
        LLVMValueRef value = LLVMBuildLoad2(r->builder, type, variable_of(r, carried), "");
        LLVMValueRef address = g_hash_table_lookup(r->addresses, root_of(carried->slot));
        if (!address)
            address = build_slot_address(r->splitter, r->builder, carried, WC_REGION_SHARED_OUT);
        value = LLVMBuildZExtOrBitCast(r->builder, value, stored_type(type), "");
        g_ptr_array_add(r->saves, wc_build_store(r->builder, value, address, 1));
    }
    LLVMBuildRet(r->builder, wc_int(32, barrier->number));
}

static LLVMBasicBlockRef copy_of_block(struct region *r, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef copy = g_hash_table_lookup(r->copies, block);
    if (!copy) {
        copy = wc_add_block(r->function, "");
        g_hash_table_insert(r->copies, block, copy);
        g_ptr_array_add(r->blocks, block);
    }
    return copy;
}

/* Builds at the builder's position. */
static LLVMValueRef copy_of_value(struct region *r, LLVMValueRef value)
{
    struct carried *carried = g_hash_table_lookup(r->splitter->carried, value);
    if (carried)
        return LLVMBuildLoad2(r->builder, LLVMTypeOf(value), variable_of(r, carried), "");
    if (LLVMValueIsBasicBlock(value))
        return LLVMBasicBlockAsValue(copy_of_block(r, LLVMValueAsBasicBlock(value)));
    return LLVMIsAInstruction(value) || LLVMIsAArgument(value)
               ? g_hash_table_lookup(r->copies, value)
               : value;
}

static void define(struct region *r, LLVMValueRef original)
{
    struct carried *carried = g_hash_table_lookup(r->splitter->carried, original);
    if (carried)
        LLVMBuildStore(r->builder, g_hash_table_lookup(r->copies, original),
                       variable_of(r, carried));
}

/* Blocks come in the order of a search from the region's start, so definitions precede their uses.
 */
static void copy_block(struct region *r, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(r->builder, g_hash_table_lookup(r->copies, block));
    WC_EACH_PHI(phi, block)
        g_hash_table_insert(r->copies, phi, LLVMBuildPhi(r->builder, LLVMTypeOf(phi), ""));
    WC_EACH_PHI(phi, block)
        define(r, phi);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    const struct barrier *barrier =
        LLVMGetNumSuccessors(terminator) == 1
            ? g_hash_table_lookup(r->splitter->barrier_before, LLVMGetSuccessor(terminator, 0))
            : NULL;
    for (LLVMValueRef original = wc_first_non_phi(block); original;
         original = LLVMGetNextInstruction(original)) {
        LLVMSetCurrentDebugLocation2(r->builder, LLVMInstructionGetDebugLoc(original));
        if (original == terminator && barrier) {
            build_stop(r, barrier);
        } else if (LLVMIsAReturnInst(original)) {
            LLVMBuildRet(r->builder, wc_int(32, 0));
        } else {
            LLVMValueRef copy = LLVMInstructionClone(original);
            for (int i = 0; i < LLVMGetNumOperands(original); i++)
                LLVMSetOperand(copy, i, copy_of_value(r, LLVMGetOperand(original, i)));
            LLVMInsertIntoBuilder(r->builder, copy);
            g_hash_table_insert(r->copies, original, copy);
            define(r, original);
        }
    }
}

static void connect_phis(struct region *r, LLVMBasicBlockRef block)
{
    WC_EACH_PHI(phi, block)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef from = g_hash_table_lookup(r->copies, LLVMGetIncomingBlock(phi, i));
            if (!from)
                continue;
            LLVMPositionBuilderBefore(r->builder, LLVMGetBasicBlockTerminator(from));
            LLVMValueRef copy = g_hash_table_lookup(r->copies, phi);
            LLVMValueRef earlier = wc_incoming_value(copy, from); /* of a second edge from there */
            wc_add_incoming(
                copy, earlier ? earlier : copy_of_value(r, LLVMGetIncomingValue(phi, i)), from);
        }
}

static void drop_needless_saves(const struct region *r)
{
    WC_EACH_ITEM(LLVMValueRef, save, r->saves) {
        LLVMValueRef value = LLVMGetOperand(save, 0);
        if (g_str_has_prefix(wc_callee_name(value), WC_EXPECT_STRIDE))
            value = LLVMGetOperand(value, 0);
        if (LLVMIsALoadInst(value) && wc_accessed_pointer(value) == wc_accessed_pointer(save))
            LLVMInstructionEraseFromParent(save);
    }
}

static LLVMValueRef build_region(struct splitter *s, const struct barrier *start)
{
    LLVMValueRef whole = s->kernel->function;
    LLVMValueRef function =
        LLVMAddFunction(LLVMGetGlobalParent(whole), "", wc_region_type(wc_int_type(32)));
    wc_rename(function, "%s.%u", s->kernel->kernel->name, start->number);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) recomputed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_autoptr(GPtrArray) saves = g_ptr_array_new();
    struct region r = {s, function, builder, copies, recomputed, blocks, addresses, saves};
    for (unsigned i = 0; i < WC_REGION_PARAMETER_COUNT; i++)
        g_hash_table_insert(copies, LLVMGetParam(whole, i), LLVMGetParam(function, i));
    WC_EACH_ITEM(struct carried *, carried, s->all_carried)
        carried->variable = NULL;

    WC_EACH_ITEM(struct carried *, carried, start->live)
        restore(&r, carried);
    LLVMBuildBr(builder, copy_of_block(&r, start->next));
    WC_EACH_ITEM(LLVMBasicBlockRef, block, blocks)
        copy_block(&r, block);
    WC_EACH_ITEM(LLVMBasicBlockRef, block, blocks)
        connect_phis(&r, block);
    wc_optimise_function(function, NULL, "mem2reg,instsimplify");
    drop_needless_saves(&r);
    return function;
}

static bool split(struct splitter *s)
{
    struct wc_vector_kernel *kernel = s->kernel;
    cut_at_barriers(s);
    if (s->barriers->len > MAX_BARRIERS)
        return wc_refuse(kernel, kernel->function, "it has too many barriers");
    for (guint i = 1; i < s->barriers->len; i++)
        g_hash_table_insert(s->barrier_before, ((struct barrier *)s->barriers->pdata[i])->next,
                            s->barriers->pdata[i]);
    if (s->barriers->len > 1)
        plan_storage(s);

    size_t size = 0;
    WC_EACH_ITEM(struct barrier *, barrier, s->barriers) {
        LLVMValueRef region = build_region(s, barrier);
        g_ptr_array_add(kernel->regions, region);
        WC_EACH_INSTRUCTION(instruction, region)
            size++;
        if (size > MAX_REGION_INSTRUCTIONS)
            return wc_refuse(kernel, kernel->function, "it is too large");
    }
    return true;
}

bool wc_split_regions(struct wc_vector_kernel *kernel)
{
    g_autoptr(GPtrArray) barriers = g_ptr_array_new_with_free_func(free_barrier);
    g_autoptr(GPtrArray) all_carried = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) slots = g_ptr_array_new_with_free_func(free_slot);
    g_autoptr(GHashTable) barrier_before = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) carried = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) costs = g_hash_table_new(NULL, NULL);
    return split(
        &(struct splitter){kernel, barriers, barrier_before, all_carried, slots, carried, costs});
}
