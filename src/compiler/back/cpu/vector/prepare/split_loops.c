/* A GPU's thread has registers for a large tile of sums, and a vector unit does not. A loop that
 * only reads, and carries more independent sums than fit, becomes several loops in a row with a
 * share of them each. Reading the operands again costs less than spilling a sum in every round. */
#include "compiler/back/cpu/vector/prepare/kernel.h"

struct loop {
    LLVMBasicBlockRef before, body;
};

/* Whether nothing in the loop depends on `value`, other than the next value of `sum`. */
static bool feeds_only(LLVMValueRef value, LLVMValueRef sum, GHashTable *seen)
{
    WC_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user == sum || LLVMGetInstructionParent(user) != LLVMGetInstructionParent(sum) ||
            !g_hash_table_add(seen, user))
            continue;
        if (LLVMIsAPHINode(user) || LLVMIsATerminatorInst(user) || !feeds_only(user, sum, seen))
            return false;
    }
    return true;
}

static GPtrArray *find_sums(const wc_shapes *shapes, LLVMBasicBlockRef body)
{
    GPtrArray *sums = g_ptr_array_new();
    WC_EACH_IN_BLOCK(instruction, body)
        if (wc_has_effects(instruction) || wc_may_poll(instruction))
            return sums;
    WC_EACH_PHI(phi, body) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        if (wc_shape_of(shapes, phi).kind == WC_VARYING && feeds_only(phi, phi, seen))
            g_ptr_array_add(sums, phi);
    }
    return sums;
}

static LLVMValueRef copy_of(GHashTable *copies, LLVMValueRef value)
{
    LLVMValueRef copy = g_hash_table_lookup(copies, value);
    return copy ? copy : value;
}

/* Puts a whole copy of the loop before it. */
static void copy_loop(struct loop *loop, GHashTable *copies)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(loop->before);
    LLVMBasicBlockRef first = loop->before, between = loop->before = wc_split_block_before(jump);
    LLVMBasicBlockRef body = LLVMInsertBasicBlockInContext(wc_context(), between, "");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(first), 0, body);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(body);
    WC_EACH_IN_BLOCK(original, loop->body) {
        LLVMValueRef copy = LLVMIsAPHINode(original)
                                ? LLVMBuildPhi(builder, LLVMTypeOf(original), "")
                                : LLVMInstructionClone(original);
        g_hash_table_insert(copies, original, copy);
        if (LLVMIsAPHINode(original))
            continue;
        for (int i = 0; i < LLVMGetNumOperands(copy); i++)
            LLVMSetOperand(copy, i, copy_of(copies, LLVMGetOperand(copy, i)));
        LLVMInsertIntoBuilder(builder, copy);
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(body);
    for (unsigned i = 0; i < 2; i++)
        LLVMSetSuccessor(branch, i, LLVMGetSuccessor(branch, i) == loop->body ? body : between);
    WC_EACH_PHI(phi, loop->body) {
        wc_add_incoming(copy_of(copies, phi), wc_incoming_value(phi, between), first);
        wc_add_incoming(copy_of(copies, phi), copy_of(copies, wc_incoming_value(phi, loop->body)),
                        body);
    }
}

/* What follows the loop now takes these sums from a copy. Dead code removal does the rest. */
static void move_to_copy(struct loop *loop, GPtrArray *results)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    copy_loop(loop, copies);
    WC_EACH_ITEM(LLVMValueRef, result, results)
        WC_EACH_USE(use, result) {
            LLVMValueRef user = LLVMGetUser(use);
            for (int i = 0;
                 LLVMGetInstructionParent(user) != loop->body && i < LLVMGetNumOperands(user); i++)
                if (LLVMGetOperand(user, i) == result)
                    LLVMSetOperand(user, i, copy_of(copies, result));
        }
}

static bool split_loop(const wc_shapes *shapes, const struct wc_node *node, unsigned capacity)
{
    g_autoptr(GPtrArray) sums = find_sums(shapes, node->block);
    if (sums->len <= capacity + (capacity / 2))
        return false;
    /* Splitting a block makes its successor's phis anew, but their next values stay. */
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    WC_EACH_ITEM(LLVMValueRef, sum, sums)
        if (LLVMIsAInstruction(wc_incoming_value(sum, node->block)) &&
            !LLVMIsAPHINode(wc_incoming_value(sum, node->block)))
            g_ptr_array_add(results, wc_incoming_value(sum, node->block));
    const struct wc_node *before = node->predecessors->pdata[node->predecessors->pdata[0] == node];
    struct loop loop = {before->block, node->block};
    for (guint first = 0; first + capacity < results->len; first += capacity) {
        g_autoptr(GPtrArray) share = g_ptr_array_new();
        for (guint i = first; i < first + capacity; i++)
            g_ptr_array_add(share, results->pdata[i]);
        move_to_copy(&loop, share);
    }
    return true;
}

static bool split_loops(LLVMValueRef region, unsigned capacity)
{
    g_autoptr(wc_shapes) shapes = wc_shapes_new(
        region, wc_shape_in_vector, (struct wc_shape_options){.lanes = WC_CPU_WARP_LANES});
    bool changed = false;
    WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes)
        if (node->successors[1] && (node->successors[0] == node || node->successors[1] == node))
            changed |= split_loop(shapes, node, capacity);
    return changed;
}

wc_status wc_split_crowded_loops(struct wc_compilation *compilation)
{
    /* Half of the registers hold sums. Only the widest machines hold one in a single register. */
    const struct wc_cpu_traits *traits = wc_cpu_traits(wc_variant_of(compilation));
    const unsigned capacity = traits->register_count / (traits->register_bits < 512 ? 4 : 2);
    WC_EACH_FUNCTION(function, compilation->module)
        if (wc_is_region(function) && split_loops(function, capacity)) {
            wc_optimise_function(function, NULL, "adce");
            wc_prepare_flow(function);
        }
    return WC_OK;
}
