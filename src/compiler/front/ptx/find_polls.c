/* PTX may wait for another thread with a load that is neither volatile nor atomic. One with .ca or
 * .cg reads a cache that other threads write to, and a plain one is read again after a fence. To
 * LLVM such a loop is a race, and it would load once. But most such loads only read data, and would
 * be slow as volatile ones.
 *
 * In: accesses with a cache operator are unordered atomics. Out: none is, and each load on which a
 * loop may be waiting is volatile. */
#include "compiler/front/ptx/translate.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"

/* A set that is also a list, for walks that add to it as they go. */
typedef struct ptx_value_set {
    GHashTable *members;
    GPtrArray *list;
} ptx_value_set;

static ptx_value_set new_set(void)
{
    return (ptx_value_set){g_hash_table_new(NULL, NULL), g_ptr_array_new()};
}

static void clear_set(ptx_value_set *set)
{
    g_hash_table_unref(set->members);
    g_ptr_array_unref(set->list);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ptx_value_set, clear_set)

static bool has(const ptx_value_set *set, void *value)
{
    return g_hash_table_contains(set->members, value);
}

static void add(ptx_value_set *set, void *value)
{
    if (g_hash_table_add(set->members, value))
        g_ptr_array_add(set->list, value);
}

static bool is_inside(const ptx_value_set *loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && has(loop, LLVMGetInstructionParent(value));
}

static void add_users(ptx_value_set *set, const ptx_value_set *loop)
{
    WC_EACH_ITEM(LLVMValueRef, value, set->list)
        WC_EACH_USE(use, value)
            if (is_inside(loop, LLVMGetUser(use)))
                add(set, LLVMGetUser(use));
}

static void add_operands(ptx_value_set *set, const ptx_value_set *loop)
{
    WC_EACH_ITEM(LLVMValueRef, value, set->list)
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            if (is_inside(loop, LLVMGetOperand(value, i)))
                add(set, LLVMGetOperand(value, i));
}

/* What is computed from its own value of an earlier trip, as a counter or a list's pointer is. */
static ptx_value_set find_advancing(const ptx_value_set *loop)
{
    g_auto(ptx_value_set) carried = new_set();
    ptx_value_set advancing = new_set();
    WC_EACH_PHI(phi, loop->list->pdata[0])
        add(&carried, phi);
    add_users(&carried, loop);
    WC_EACH_PHI(phi, loop->list->pdata[0])
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (has(&carried, LLVMGetIncomingValue(phi, i)))
                add(&advancing, phi);
    add_users(&advancing, loop);
    return advancing;
}

static bool has_cache_operator(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingUnordered;
}

/* No argument is a pointer to global memory yet. */
static bool is_private(LLVMValueRef access)
{
    LLVMValueRef object = wc_base_object(wc_accessed_pointer(access));
    return LLVMIsAAllocaInst(object) || LLVMIsAArgument(object);
}

static bool leaves(const ptx_value_set *loop, LLVMValueRef branch)
{
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (!has(loop, LLVMGetSuccessor(branch, i)))
            return true;
    return false;
}

static bool may_write(LLVMValueRef instruction)
{
    return wc_written_pointer(instruction) ||
           (LLVMIsACallInst(instruction) && !wc_op_of(instruction) &&
            !LLVMIsAIntrinsicInst(instruction) &&
            !(wc_callee(instruction) && LLVMIsDeclaration(wc_callee(instruction))));
}

/* A load with a cache operator polls if the loop branches on it. A plain one polls if the loop's
 * end depends on it alone, and the loop either has a fence or cannot change it. */
static void mark_polls(const ptx_value_set *loop, GHashTable *in_loops)
{
    g_auto(ptx_value_set) advancing = find_advancing(loop);
    g_auto(ptx_value_set) steering = new_set(), ending = new_set();
    bool has_fence = false, writes = false;
    WC_EACH_ITEM(LLVMBasicBlockRef, block, loop->list) {
        g_hash_table_add(in_loops, block);
        WC_EACH_IN_BLOCK(instruction, block) {
            has_fence |= LLVMIsAFenceInst(instruction) || wc_op_of(instruction) == WC_OP_FENCE;
            writes |= may_write(instruction);
            if (LLVMIsAStoreInst(instruction) && is_private(instruction))
                add(&steering, instruction);
        }
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        add(&steering, branch);
        if (leaves(loop, branch) && !has(&advancing, branch))
            add(&ending, branch);
    }
    add_operands(&steering, loop);
    add_operands(&ending, loop);
    WC_EACH_ITEM(LLVMValueRef, load, steering.list)
        if (LLVMIsALoadInst(load) && !has(&advancing, load) && !is_private(load) &&
            (has_cache_operator(load) ||
             (!LLVMIsAtomic(load) && has(&ending, load) && (has_fence || !writes))))
            LLVMSetVolatile(load, true);
}

/* Maps the target of each edge that closes a cycle to the blocks that such edges come from.
 * `finished` gets each block's place in postorder, from 1. */
static GHashTable *find_latches(LLVMValueRef function, GHashTable *finished)
{
    GHashTable *latches =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL); /* block -> its edges so far */
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_ptr_array_add(path, LLVMGetEntryBasicBlock(function));
    while (path->len) {
        LLVMBasicBlockRef block = path->pdata[path->len - 1];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        unsigned edge = GPOINTER_TO_UINT(g_hash_table_lookup(taken, block));
        g_hash_table_insert(taken, block, GUINT_TO_POINTER(edge + 1));
        LLVMBasicBlockRef next =
            edge < LLVMGetNumSuccessors(branch) ? LLVMGetSuccessor(branch, edge) : NULL;
        if (!next) {
            g_hash_table_insert(finished, block, GUINT_TO_POINTER(g_hash_table_size(finished) + 1));
            g_ptr_array_steal_index(path, path->len - 1);
        } else if (!g_hash_table_contains(taken, next)) {
            g_ptr_array_add(path, next);
        } else if (!g_hash_table_contains(finished, next)) {
            if (!g_hash_table_contains(latches, next))
                g_hash_table_insert(latches, next, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(latches, next), block);
        }
    }
    return latches;
}

/* The header comes first. A block that finished after it is outside, though it may enter the loop.
 */
static ptx_value_set find_loop(LLVMBasicBlockRef header, const GPtrArray *latches,
                               GHashTable *finished)
{
    ptx_value_set loop = new_set();
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(finished, header));
    add(&loop, header);
    WC_EACH_ITEM(LLVMBasicBlockRef, latch, latches)
        add(&loop, latch);
    WC_EACH_ITEM(LLVMBasicBlockRef, block, loop.list)
        WC_EACH_USE(use, LLVMBasicBlockAsValue(block)) {
            LLVMBasicBlockRef before = LLVMGetInstructionParent(LLVMGetUser(use));
            if (block != header && GPOINTER_TO_UINT(g_hash_table_lookup(finished, before)) < place)
                add(&loop, before);
        }
    return loop;
}

/* Returns whether the function may wait, in this way or any other. */
static bool mark_function(LLVMValueRef function)
{
    g_autoptr(GHashTable) finished = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) latches = find_latches(function, finished);
    g_autoptr(GHashTable) in_loops = g_hash_table_new(NULL, NULL);
    WC_EACH_BLOCK(header, function)
        if (g_hash_table_contains(latches, header)) {
            g_auto(ptx_value_set) loop =
                find_loop(header, g_hash_table_lookup(latches, header), finished);
            mark_polls(&loop, in_loops);
        }
    bool may_wait = false;
    WC_EACH_INSTRUCTION(load, function) {
        if (LLVMIsALoadInst(load) && has_cache_operator(load)) {
            /* The loop may be a caller's. */
            if (!wc_is_kernel(function) &&
                !g_hash_table_contains(in_loops, LLVMGetInstructionParent(load)))
                LLVMSetVolatile(load, true);
            LLVMSetOrdering(load, LLVMAtomicOrderingNotAtomic);
        }
        may_wait |= wc_may_poll(load);
    }
    return may_wait;
}

void wc_ptx_find_polls(LLVMModuleRef module)
{
    bool may_wait = false;
    WC_EACH_FUNCTION(function, module)
        may_wait |= !LLVMIsDeclaration(function) && mark_function(function);
    /* A store that another thread answers must not sink past the wait for the answer. */
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(store, function)
            if (has_cache_operator(store)) {
                LLVMSetOrdering(store, LLVMAtomicOrderingNotAtomic);
                LLVMSetVolatile(store, may_wait);
            }
}
