/* In: a kernel with barriers anywhere. Out: one scalar function for its start and one for each
 * barrier, each with the blocks that follow up to the next barriers. */
#include "compiler/back/cpu/vector/prepare/carried.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

enum {
    MAX_REGION_INSTRUCTIONS = 200000, /* of all regions together */
    MAX_BARRIERS = 4096,
};

static void free_barrier(void *data)
{
    struct wc_barrier *barrier = data;
    g_ptr_array_unref(barrier->live);
    g_free(barrier);
}

static struct wc_barrier *add_barrier(struct wc_splitter *s, LLVMBasicBlockRef next)
{
    struct wc_barrier *barrier = g_new(struct wc_barrier, 1);
    *barrier = (struct wc_barrier){s->barriers->len, next, g_ptr_array_new()};
    g_ptr_array_add(s->barriers, barrier);
    return barrier;
}

/* Each barrier becomes an edge. */
static void cut_at_barriers(struct wc_splitter *s)
{
    LLVMValueRef function = s->kernel->function;
    add_barrier(s, LLVMGetEntryBasicBlock(function));
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_op_of(instruction) == WC_OP_BARRIER) {
            add_barrier(s, wc_split_block_before(instruction));
            LLVMInstructionEraseFromParent(instruction);
        }
}

struct region {
    struct wc_splitter *splitter;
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
static LLVMValueRef variable_of(struct region *r, struct wc_carried *carried)
{
    if (!carried->variable)
        carried->variable = wc_build_alloca(r->builder, LLVMTypeOf(carried->value), 0);
    return carried->variable;
}

static void restore(struct region *r, struct wc_carried *carried)
{
    LLVMTypeRef type = LLVMTypeOf(carried->value);
    LLVMValueRef value;
    if (carried->slot) {
        LLVMValueRef address =
            wc_build_slot_address(r->splitter, r->builder, carried, WC_REGION_SHARED_IN);
        if (!carried->slot->is_shared)
            g_hash_table_insert(r->addresses, carried->slot, address);
        value = wc_build_load(r->builder, wc_stored_type(type), address, 1);
        value = LLVMBuildTruncOrBitCast(r->builder, value, type, "");
        if (carried->has_stride && !carried->slot->is_shared)
            value = wc_build_expected_stride(r->builder, value, carried->stride);

    } else {
        value = recompute(r, carried->value);
    }
    LLVMBuildStore(r->builder, value, variable_of(r, carried));
}

static void build_stop(struct region *r, const struct wc_barrier *barrier)
{
    WC_EACH_ITEM(struct wc_carried *, carried, barrier->live) {
        if (!carried->slot)
            continue;
        LLVMTypeRef type = LLVMTypeOf(carried->value);
        LLVMValueRef value = LLVMBuildLoad2(r->builder, type, variable_of(r, carried), "");
        LLVMValueRef address = g_hash_table_lookup(r->addresses, carried->slot);
        if (!address)
            address = wc_build_slot_address(r->splitter, r->builder, carried, WC_REGION_SHARED_OUT);
        value = LLVMBuildZExtOrBitCast(r->builder, value, wc_stored_type(type), "");
        g_ptr_array_add(r->saves, wc_build_store(r->builder, value, address, 1));
    }
    const struct wc_vector_kernel *kernel = r->splitter->kernel;
    LLVMValueRef number = wc_int(32, barrier->number);
    if (kernel->may_part)
        wc_build_store(r->builder, number,
                       wc_build_state_address(r->builder, kernel->awaited_offset, sizeof(uint32_t)),
                       1);
    LLVMBuildRet(r->builder, number);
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
    struct wc_carried *carried = g_hash_table_lookup(r->splitter->carried, value);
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
    struct wc_carried *carried = g_hash_table_lookup(r->splitter->carried, original);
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
    const struct wc_barrier *barrier =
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

static LLVMValueRef build_region(struct wc_splitter *s, const struct wc_barrier *start)
{
    LLVMValueRef whole = s->kernel->function, function = wc_add_region(s->kernel);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) recomputed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_autoptr(GPtrArray) saves = g_ptr_array_new();
    struct region r = {s, function, builder, copies, recomputed, blocks, addresses, saves};
    for (unsigned i = 0; i < WC_REGION_PARAMETER_COUNT; i++)
        g_hash_table_insert(copies, LLVMGetParam(whole, i), LLVMGetParam(function, i));
    WC_EACH_ITEM(struct wc_carried *, carried, s->all_carried)
        carried->variable = NULL;

    WC_EACH_ITEM(struct wc_carried *, carried, start->live)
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

/* Returns why it cannot, or NULL. */
static const char *split(struct wc_splitter *s)
{
    cut_at_barriers(s);
    if (s->barriers->len > MAX_BARRIERS)
        return "it has too many barriers";
    for (guint i = 1; i < s->barriers->len; i++)
        g_hash_table_insert(s->barrier_before, ((struct wc_barrier *)s->barriers->pdata[i])->next,
                            s->barriers->pdata[i]);
    if (s->barriers->len > 1)
        wc_plan_storage(s);

    size_t size = 0;
    WC_EACH_ITEM(struct wc_barrier *, barrier, s->barriers) {
        LLVMValueRef region = build_region(s, barrier);
        WC_EACH_INSTRUCTION(instruction, region)
            size++;
        if (size > MAX_REGION_INSTRUCTIONS)
            return "it is too large";
    }
    return NULL;
}

static void split_kernel(struct wc_vector_kernel *kernel)
{
    g_autoptr(GPtrArray) barriers = g_ptr_array_new_with_free_func(free_barrier);
    g_autoptr(GPtrArray) all_carried = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) slots = g_ptr_array_new_with_free_func(wc_free_slot);
    g_autoptr(GHashTable) barrier_before = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) carried = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) costs = g_hash_table_new(NULL, NULL);
    kernel->has_narrow_rows = !kernel->is_mergeable && wc_has_narrow_rows(kernel->function);
    const char *objection = split(&(struct wc_splitter){kernel, barriers, barrier_before,
                                                        all_carried, slots, carried, costs});
    if (objection) {
        wc_refuse(kernel, kernel->function, objection);
        return;
    }
    wc_make_declaration(kernel->function);
    kernel->function = LLVMGetNamedFunction(kernel->compilation->module, kernel->kernel->symbol);
}

wc_status wc_split_regions(struct wc_compilation *compilation)
{
    return wc_change_kernels(compilation, split_kernel);
}
