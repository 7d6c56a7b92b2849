/* Shuffles and ballots, where the vector is the whole warp. Their operands are nearly always
 * constants, for which the builder folds all the lanes' arithmetic. */
#include "compiler/back/cpu/vector/widen/widen.h"

static LLVMValueRef splat(const struct wc_widener *w, uint32_t number)
{
    return wc_series(32, w->lanes, number, 0);
}

/* The first lane of each lane's group. */
static LLVMValueRef build_starts(const struct wc_widener *w, LLVMValueRef width)
{
    return LLVMBuildAnd(w->builder, wc_series(32, w->lanes, 0, 1),
                        LLVMBuildNeg(w->builder, width, ""), "");
}

static LLVMValueRef build_sources(const struct wc_widener *w, LLVMValueRef call)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef source = wc_vector_of(w, LLVMGetOperand(call, 2)),
                 width = wc_vector_of(w, LLVMGetOperand(call, 3));
    LLVMValueRef starts = build_starts(w, width);
    LLVMValueRef own = LLVMBuildSub(builder, wc_series(32, w->lanes, 0, 1), starts, ""),
                 other = source;
    static const int opcodes[] = {
        [WARPC_FROM_ABOVE_] = LLVMAdd, [WARPC_FROM_BELOW_] = LLVMSub, [WARPC_FROM_XOR_] = LLVMXor};
    for (unsigned from = WARPC_FROM_ABOVE_; from <= WARPC_FROM_XOR_; from++)
        other = wc_build_select(
            builder,
            LLVMBuildICmp(builder, LLVMIntEQ, wc_narrowest_of(w, LLVMGetOperand(call, 1)),
                          wc_is_uniform(w->shapes, LLVMGetOperand(call, 1)) ? wc_int(32, from)
                                                                            : splat(w, from),
                          ""),
            LLVMBuildBinOp(builder, opcodes[from], own, source, ""), other);
    other = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, other, width, ""), other,
                            own, "");
    return LLVMBuildAdd(builder, starts, other, "");
}

static LLVMValueRef build_permutation(const struct wc_widener *w, LLVMValueRef vector,
                                      LLVMValueRef sources)
{
    if (LLVMIsAConstant(sources))
        return LLVMBuildShuffleVector(w->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                      sources, "");
    sources = LLVMBuildAnd(w->builder, LLVMBuildFreeze(w->builder, sources, ""),
                           splat(w, w->lanes - 1), "");
    return wc_build_warp_permutation(w->builder, w->traits, vector, sources);
}

LLVMValueRef wc_widen_shuffle(const struct wc_widener *w, LLVMValueRef call)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef value = wc_vector_of(w, LLVMGetOperand(call, 0)), sources = build_sources(w, call);
    LLVMValueRef moved = build_permutation(w, value, sources);
    if (w->is_full)
        return moved;
    /* As on the reference tier, a source that is not running gives the lane's own value. */
    LLVMValueRef running = wc_build_splat(builder, wc_build_mask_bits(w, w->mask), w->lanes);
    LLVMValueRef is_there =
        LLVMBuildAnd(builder, running, LLVMBuildShl(builder, splat(w, 1), sources, ""), "");
    return LLVMBuildSelect(builder, LLVMBuildIsNotNull(builder, is_there, ""), moved, value, "");
}

struct wc_wide wc_widen_ballot(const struct wc_widener *w, LLVMValueRef call)
{
    LLVMBuilderRef builder = w->builder;
    /* One lane's unset vote must not spoil the others'. */
    LLVMValueRef votes = LLVMBuildFreeze(builder, wc_vector_of(w, LLVMGetOperand(call, 0)), "");
    votes = wc_build_mask_bits(w, wc_build_both(w, w->mask, votes));
    if (wc_is_uniform(w->shapes, call))
        return (struct wc_wide){.scalar = LLVMBuildZExt(builder, votes, LLVMTypeOf(call), "")};
    LLVMValueRef width = wc_vector_of(w, LLVMGetOperand(call, 1));
    LLVMValueRef members = LLVMBuildLShr(builder, splat(w, UINT32_MAX),
                                         LLVMBuildSub(builder, splat(w, w->lanes), width, ""), "");
    votes = LLVMBuildLShr(builder, wc_build_splat(builder, votes, w->lanes), build_starts(w, width),
                          "");
    return (struct wc_wide){.vector =
                                LLVMBuildZExt(builder, LLVMBuildAnd(builder, votes, members, ""),
                                              wc_wide_type(w, LLVMTypeOf(call)), "")};
}
