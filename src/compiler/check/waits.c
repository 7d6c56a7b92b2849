/* Names each barrier and warp operation to the checker, and tells it of fences. It also finds the
 * code that lies beyond each wait: a thread that gets there without it has skipped it. */
#include "compiler/check/steps.h"
#include "compiler/ir/vocabulary.h"
#include "devicelib/common/vocabulary.h"

enum { MAX_FOLLOWED_OPERATIONS = 64 };

static uint32_t add_callers(struct wc_instrumenter *in, LLVMMetadataRef location)
{
    LLVMMetadataRef call = location ? LLVMDILocationGetInlinedAt(location) : NULL;
    /* A kernel's entry has no line of its own. */
    if (!call || !LLVMDILocationGetColumn(call))
        return 0;
    unsigned length;
    const char *text =
        LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(call)), &length);
    g_autofree char *file = g_strndup(text, length);
    return wc_share_site(in, (struct wc_site){.file = g_intern_string(file),
                                              .line = LLVMDILocationGetLine(call),
                                              .caller = add_callers(in, call)});
}

static uint64_t bits_of(GHashTable *table, LLVMBasicBlockRef block)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(table, block));
}

static bool add_bits(GHashTable *table, LLVMBasicBlockRef block, uint64_t bits)
{
    uint64_t before = bits_of(table, block);
    g_hash_table_insert(table, block, GSIZE_TO_POINTER(before | bits));
    return bits & ~before;
}

/* In: each block's own operations, in both. Out: those that lead to it, and those it leads to. */
static void spread(LLVMValueRef function, GHashTable *behind, GHashTable *ahead)
{
    for (bool changed = true; changed;) {
        changed = false;
        WC_EACH_BLOCK(block, function) {
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
            for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
                changed |= add_bits(behind, LLVMGetSuccessor(end, i), bits_of(behind, block));
        }
        for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
             block = LLVMGetPreviousBasicBlock(block)) {
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
            for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
                changed |= add_bits(ahead, block, bits_of(ahead, LLVMGetSuccessor(end, i)));
        }
    }
}

static void announce_wait(struct wc_instrumenter *in, LLVMValueRef call, uint32_t first_operation,
                          uint64_t operation)
{
    struct wc_site site = wc_site_at(call);
    site.first_operation = first_operation;
    site.operations = operation;
    site.caller = add_callers(in, LLVMInstructionGetDebugLoc(call));
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    WC_CALL_CHECKER(in, builder, arrive, wc_void_type(), wc_int(32, wc_add_site(in, site)));
}

/* 0 if it is no fence between threads. */
static uint32_t how_fence_orders(LLVMValueRef instruction)
{
    if (wc_op_of(instruction) == WC_OP_FENCE) {
        bool is_within_block = LLVMGetOperand(instruction, 0) == wc_int(32, WC_SCOPE_BLOCK);
        return WC_CHECK_ACQUIRES | WC_CHECK_RELEASES |
               (is_within_block ? 0 : WC_CHECK_BEYOND_BLOCK);
    }
    if (!LLVMIsAFenceInst(instruction) || LLVMIsAtomicSingleThread(instruction))
        return 0;
    return wc_ordering_flags(LLVMGetOrdering(instruction)) | WC_CHECK_BEYOND_BLOCK;
}

static void announce_fence(const struct wc_instrumenter *in, LLVMValueRef instruction)
{
    uint32_t how = how_fence_orders(instruction);
    if (!how)
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    WC_CALL_CHECKER(in, builder, fence, wc_void_type(), wc_int(32, how));
}

struct wc_followers wc_instrument_waits(struct wc_instrumenter *in, LLVMValueRef function)
{
    GHashTable *behind = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ahead = g_hash_table_new(NULL, NULL);
    const uint32_t first = in->operation_count;
    WC_EACH_INSTRUCTION(instruction, function) {
        announce_fence(in, instruction);
        if (!wc_is_meeting(instruction))
            continue;
        uint64_t bit = 0;
        /* PTX's compiler may have merged the code of an early return with the code that follows. */
        if (!in->is_from_ptx && in->operation_count - first < MAX_FOLLOWED_OPERATIONS)
            bit = UINT64_C(1) << (in->operation_count++ - first);
        announce_wait(in, instruction, first, bit);
        add_bits(behind, LLVMGetInstructionParent(instruction), bit);
        add_bits(ahead, LLVMGetInstructionParent(instruction), bit);
    }
    spread(function, behind, ahead);
    /* Blocks lie in the source's order, so an early return in a loop comes before the loop's end.
     */
    uint64_t still_ahead = 0;
    WC_EACH_(LLVMBasicBlockRef, block, LLVMGetLastBasicBlock(function), LLVMGetPreviousBasicBlock)
    {
        still_ahead |= bits_of(ahead, block);
        g_hash_table_insert(behind, block, GSIZE_TO_POINTER(bits_of(behind, block) & ~still_ahead));
    }
    return (struct wc_followers){first, behind};
}
