/* In: any function. Out: one in which each loop has a single entry, as the CPU's vectoriser, AMD's
 * code generator and ptxas need. A function that is so already is left exactly as it is. */
#include "compiler/ir/flow.h"
#include "compiler/ir/module.h"

/* When a depth-first search entered and left a block. One block descends from another exactly if
 * its interval lies within the other's. */
struct visit {
    LLVMBasicBlockRef block;
    unsigned entered, left, next_successor;
    const struct visit *claimed_by; /* the last header whose loop was found to hold it */
};

static bool descends_from(const struct visit *visit, const struct visit *ancestor)
{
    return ancestor->entered <= visit->entered && visit->left <= ancestor->left;
}

static GHashTable *search(LLVMValueRef function)
{
    GHashTable *visits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    unsigned clock = 0;
    for (LLVMBasicBlockRef next = LLVMGetEntryBasicBlock(function); next || path->len;) {
        if (next && !g_hash_table_contains(visits, next)) {
            struct visit *visit = g_new0(struct visit, 1);
            *visit = (struct visit){.block = next, .entered = ++clock};
            g_hash_table_insert(visits, next, visit);
            g_ptr_array_add(path, visit);
        }
        struct visit *last = path->pdata[path->len - 1];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(last->block);
        next = NULL;
        if (last->next_successor < LLVMGetNumSuccessors(terminator)) {
            next = LLVMGetSuccessor(terminator, last->next_successor++);
        } else {
            last->left = ++clock;
            g_ptr_array_set_size(path, (int)path->len - 1);
        }
    }
    return visits;
}

/* Walks back from the header's back edges. Leaving its descendants means another way in. */
static bool has_second_entry(GHashTable *visits, struct visit *header)
{
    g_autoptr(GPtrArray) loop = g_ptr_array_new();
    g_ptr_array_add(loop, header);
    header->claimed_by = header;
    WC_EACH_ITEM(struct visit *, member, loop)
        WC_EACH_USE(use, LLVMBasicBlockAsValue(member->block)) {
            LLVMValueRef jump = LLVMIsAInstruction(LLVMGetUser(use));
            struct visit *before =
                jump ? g_hash_table_lookup(visits, LLVMGetInstructionParent(jump)) : NULL;
            if (!before || before->claimed_by == header)
                continue;
            if (descends_from(before, header)) {
                before->claimed_by = header;
                g_ptr_array_add(loop, before);
            } else if (member != header) {
                return true;
            }
        }
    return false;
}

static bool is_reducible(LLVMValueRef function)
{
    g_autoptr(GHashTable) visits = search(function);
    WC_EACH_BLOCK(block, function) {
        struct visit *visit = g_hash_table_lookup(visits, block);
        if (visit && has_second_entry(visits, visit))
            return false;
    }
    return true;
}

void wc_make_reducible(LLVMValueRef function)
{
    /* fix-irreducible loses a phi's value where one branch leads to two of a loop's entries. No
     * branch does once the critical edges are split. See docs/llvm.md. */
    if (!is_reducible(function))
        wc_optimise_function(function, NULL,
                             "lower-switch,unreachableblockelim,break-crit-edges,fix-irreducible");
}

void wc_prepare_flow(LLVMValueRef function)
{
    wc_make_reducible(function);
    wc_optimise_function(function, NULL, "lower-switch,unreachableblockelim,loop-simplify,lcssa");
}
