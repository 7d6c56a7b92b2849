/* Atomic read-modify-writes. Those of a warp on one address become one, and those on a block's own
 * memory need no lock. */
#include "compiler/back/cpu/vector/widen/widen.h"

#include <math.h>

static const struct reduction {
    int opcode; /* an LLVMOpcode, or else 0 and: */
    const char *intrinsic;
    LLVMAtomicRMWBinOp combined_by; /* how two operands make one */
    enum { ZERO, ONES, LOWEST, HIGHEST, NEGATIVE_ZERO, NOT_A_NUMBER } neutral;
} operations[] = {
    [LLVMAtomicRMWBinOpAdd] = {LLVMAdd, NULL, LLVMAtomicRMWBinOpAdd, ZERO},
    [LLVMAtomicRMWBinOpSub] = {LLVMSub, NULL, LLVMAtomicRMWBinOpAdd, ZERO},
    [LLVMAtomicRMWBinOpAnd] = {LLVMAnd, NULL, LLVMAtomicRMWBinOpAnd, ONES},
    [LLVMAtomicRMWBinOpOr] = {LLVMOr, NULL, LLVMAtomicRMWBinOpOr, ZERO},
    [LLVMAtomicRMWBinOpXor] = {LLVMXor, NULL, LLVMAtomicRMWBinOpXor, ZERO},
    [LLVMAtomicRMWBinOpMax] = {0, "llvm.smax", LLVMAtomicRMWBinOpMax, LOWEST},
    [LLVMAtomicRMWBinOpMin] = {0, "llvm.smin", LLVMAtomicRMWBinOpMin, HIGHEST},
    [LLVMAtomicRMWBinOpUMax] = {0, "llvm.umax", LLVMAtomicRMWBinOpUMax, ZERO},
    [LLVMAtomicRMWBinOpUMin] = {0, "llvm.umin", LLVMAtomicRMWBinOpUMin, ONES},
    [LLVMAtomicRMWBinOpFAdd] = {LLVMFAdd, NULL, LLVMAtomicRMWBinOpFAdd, NEGATIVE_ZERO},
    [LLVMAtomicRMWBinOpFSub] = {LLVMFSub, NULL, LLVMAtomicRMWBinOpFAdd, NEGATIVE_ZERO},
    [LLVMAtomicRMWBinOpFMax] = {0, "llvm.maxnum", LLVMAtomicRMWBinOpFMax, NOT_A_NUMBER},
    [LLVMAtomicRMWBinOpFMin] = {0, "llvm.minnum", LLVMAtomicRMWBinOpFMin, NOT_A_NUMBER},
};

static const struct reduction *operation_of(LLVMValueRef atomic)
{
    if (!LLVMIsAAtomicRMWInst(atomic) || LLVMGetAtomicRMWBinOp(atomic) >= G_N_ELEMENTS(operations))
        return NULL;
    const struct reduction *operation = &operations[LLVMGetAtomicRMWBinOp(atomic)];
    return operation->opcode || operation->intrinsic ? operation : NULL;
}

static LLVMValueRef apply(LLVMBuilderRef builder, const struct reduction *operation, LLVMValueRef a,
                          LLVMValueRef b)
{
    return operation->opcode ? LLVMBuildBinOp(builder, operation->opcode, a, b, "")
                             : wc_build_intrinsic(builder, operation->intrinsic,
                                                  WC_TYPES(LLVMTypeOf(a)), WC_VALUES(a, b));
}

static LLVMValueRef neutral_value(const struct reduction *operation, LLVMTypeRef type)
{
    unsigned bits = wc_int_bits(type);
    if (!bits)
        return LLVMConstReal(type, operation->neutral == NOT_A_NUMBER ? NAN : -0.0);
    uint64_t lowest = 1ULL << (bits - 1);
    const uint64_t values[] = {
        [ZERO] = 0, [ONES] = UINT64_MAX, [LOWEST] = lowest, [HIGHEST] = lowest - 1};
    return wc_int(bits, values[operation->neutral]);
}

/* Moves lanes up by `count`, and fills in from `fill`. */
static LLVMValueRef shift_up(const struct wc_widener *w, LLVMValueRef vector, LLVMValueRef fill,
                             unsigned count)
{
    int sources[WC_CPU_WARP_LANES];
    for (unsigned lane = 0; lane < w->lanes; lane++)
        sources[lane] = (int)(lane < count ? w->lanes + lane : lane - count);
    return wc_build_shuffle(w->builder, vector, fill, sources, w->lanes);
}

/* Each lane sees the old value as if the lanes before it had gone first. */
static LLVMValueRef combine(const struct wc_widener *w, LLVMValueRef atomic,
                            const struct reduction *operation)
{
    LLVMBuilderRef builder = w->builder;
    const struct reduction *combiner = &operations[operation->combined_by];
    LLVMValueRef neutral =
        wc_build_splat(builder, neutral_value(operation, LLVMTypeOf(atomic)), w->lanes);
    LLVMValueRef sums =
        LLVMBuildSelect(builder, w->mask, wc_vector_of(w, LLVMGetOperand(atomic, 1)), neutral, "");
    for (unsigned step = 1; step < w->lanes; step *= 2)
        sums = apply(builder, combiner, sums, shift_up(w, sums, neutral, step));
    LLVMValueRef total = LLVMBuildExtractElement(builder, sums, wc_int(32, w->lanes - 1), "");
    LLVMValueRef old = wc_build_copy(
        w, atomic, (LLVMValueRef[]){wc_scalar_of(w, LLVMGetOperand(atomic, 0)), total});
    return apply(builder, operation, wc_build_splat(builder, old, w->lanes),
                 shift_up(w, sums, neutral, 1));
}

/* With no lock, a loop over lanes would cost more than the updates. */
static void update_block_memory(const struct wc_widener *w, LLVMValueRef atomic)
{
    LLVMBasicBlockRef some = wc_new_block(w, ""), join = wc_new_block(w, "");
    wc_build_expectation(w, wc_build_is_full(w), some);
    wc_build_all_lanes(w, atomic);
    LLVMBuildBr(w->builder, join);
    LLVMPositionBuilderAtEnd(w->builder, some);
    wc_build_each_lane(w, atomic);
    LLVMBuildBr(w->builder, join);
    LLVMPositionBuilderAtEnd(w->builder, join);
}

LLVMValueRef wc_widen_atomic(const struct wc_widener *w, LLVMValueRef atomic)
{
    const struct reduction *operation = operation_of(atomic);
    /* A sum of halves in another order can differ by more than any order of threads would explain.
     */
    bool is_half = !wc_int_bits(LLVMTypeOf(atomic)) && operation &&
                   wc_size_bytes(wc_builder_module(w->builder), LLVMTypeOf(atomic)) < 4;
    if (operation && !is_half && wc_is_uniform(w->shapes, LLVMGetOperand(atomic, 0)))
        return combine(w, atomic, operation);
    wc_remark(w, atomic, "this atomic operation runs lane by lane");
    if (!LLVMIsAtomicSingleThread(atomic) || LLVMGetFirstUse(atomic) || !w->shapes->options.is_full)
        return wc_build_each_lane(w, atomic);
    update_block_memory(w, atomic);
    return NULL;
}

static void unlock(LLVMValueRef atomic)
{
    const struct reduction *operation = operation_of(atomic);
    bool compares = LLVMIsAAtomicCmpXchgInst(atomic);
    if (!operation && !compares && LLVMGetAtomicRMWBinOp(atomic) != LLVMAtomicRMWBinOpXchg)
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(atomic);
    LLVMValueRef address = LLVMGetOperand(atomic, 0), value = LLVMGetOperand(atomic, 1);
    LLVMValueRef old = wc_build_load(builder, LLVMTypeOf(value), address, LLVMGetAlignment(atomic)),
                 result = old;
    if (compares) {
        LLVMValueRef matches = LLVMBuildICmp(builder, LLVMIntEQ, old, value, "");
        value = LLVMBuildSelect(builder, matches, LLVMGetOperand(atomic, 2), old, "");
        result = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(atomic)), old, 0, "");
        result = LLVMBuildInsertValue(builder, result, matches, 1, "");
    }
    wc_build_store(builder, operation ? apply(builder, operation, old, value) : value, address,
                   LLVMGetAlignment(atomic));
    wc_replace(atomic, result);
}

void wc_unlock_block_atomics(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if ((LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) &&
            LLVMIsAtomicSingleThread(instruction))
            unlock(instruction);
}
