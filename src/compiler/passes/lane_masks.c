#include "compiler/passes/lane_masks.h"

#include "compiler/ir/vocabulary.h"

#include <warpc/kernel.h>

static LLVMValueRef build_operation(LLVMBuilderRef builder, enum wc_op op, unsigned result_bits,
                                    LLVMValueRef *arguments, size_t count)
{
    LLVMValueRef call =
        wc_build_named_call(builder, wc_op_name(op), wc_int_type(result_bits), arguments, count);
    wc_add_attribute(wc_callee(call), WC_FUNCTION_INDEX, "convergent", 0);
    return call;
}

static LLVMValueRef build_shuffle(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                                  LLVMValueRef word, LLVMValueRef lane)
{
    return build_operation(
        builder, WC_OP_SHUFFLE, 32,
        WC_VALUES(word, wc_int(32, WARPC_FROM_LANE_), lane, wc_int(32, lockstep->lanes)));
}

LLVMValueRef wc_build_votes(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                            LLVMValueRef condition)
{
    LLVMValueRef votes = build_operation(builder, WC_OP_BALLOT, 64,
                                         WC_VALUES(condition, wc_int(32, lockstep->lanes)));
    return LLVMBuildTruncOrBitCast(builder, votes, wc_int_type(lockstep->lanes), "");
}

/* A width or a mask; NULL for a barrier. */
static LLVMValueRef last_operand(LLVMValueRef meeting)
{
    unsigned count = LLVMGetNumArgOperands(meeting);
    return count ? LLVMGetOperand(meeting, count - 1) : NULL;
}

static bool has_mask(LLVMValueRef meeting)
{
    return wc_op_of(meeting) == WC_OP_SHUFFLE_AMONG || wc_op_of(meeting) == WC_OP_BALLOT_AMONG;
}

bool wc_have_same_members(LLVMValueRef a, LLVMValueRef b)
{
    return has_mask(a) == has_mask(b) && last_operand(a) == last_operand(b);
}

LLVMValueRef wc_build_members(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                              LLVMValueRef meeting)
{
    LLVMTypeRef type = wc_int_type(lockstep->lanes);
    LLVMValueRef operand = last_operand(meeting), all = LLVMConstAllOnes(type);
    if (has_mask(meeting))
        return LLVMBuildZExtOrBitCast(builder, operand, type, "");
    if (!operand || operand == wc_int(32, lockstep->lanes))
        return all;
    LLVMValueRef first = LLVMBuildAnd(builder, lockstep->build_lane(builder),
                                      LLVMBuildNeg(builder, operand, ""), "");
    LLVMValueRef others = LLVMBuildSub(builder, wc_int(32, lockstep->lanes), operand, "");
    LLVMValueRef group =
        LLVMBuildLShr(builder, all, LLVMBuildZExtOrBitCast(builder, others, type, ""), "");
    return LLVMBuildShl(builder, group, LLVMBuildZExtOrBitCast(builder, first, type, ""), "");
}

LLVMValueRef wc_build_any_missing(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                                  LLVMValueRef expected)
{
    LLVMValueRef idle =
        LLVMBuildNot(builder, wc_build_votes(builder, lockstep, wc_int(1, true)), "");
    LLVMValueRef misses =
        LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, expected, idle, ""), "");
    return LLVMBuildIsNotNull(builder, wc_build_votes(builder, lockstep, misses), "");
}

static LLVMValueRef build_matches(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                                  LLVMValueRef word, LLVMValueRef lane)
{
    return LLVMBuildICmp(builder, LLVMIntEQ, word, build_shuffle(builder, lockstep, word, lane),
                         "");
}

/* Lanes that agree with their lowest member, and have the same one, agree with each other. */
LLVMValueRef wc_build_is_complete(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                                  LLVMValueRef operation, LLVMValueRef members)
{
    LLVMTypeRef type = LLVMTypeOf(members), word = wc_int_type(32);
    LLVMValueRef leader = wc_build_intrinsic(builder, "llvm.cttz", WC_TYPES(type),
                                             WC_VALUES(members, wc_int(1, false)));
    leader = LLVMBuildAnd(builder, LLVMBuildTruncOrBitCast(builder, leader, word, ""),
                          wc_int(32, lockstep->lanes - 1), "");
    LLVMValueRef agrees = build_matches(builder, lockstep, operation, leader);
    for (unsigned shift = 0; shift < lockstep->lanes; shift += 32) {
        LLVMValueRef part = LLVMBuildLShr(builder, members, wc_int(lockstep->lanes, shift), "");
        part = LLVMBuildTruncOrBitCast(builder, part, word, "");
        agrees = LLVMBuildAnd(builder, agrees, build_matches(builder, lockstep, part, leader), "");
    }
    LLVMValueRef alike = wc_build_votes(builder, lockstep, agrees);
    for (unsigned bit = 1; bit < lockstep->lanes; bit *= 2) {
        LLVMValueRef is_set =
            LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, leader, wc_int(32, bit), ""), "");
        LLVMValueRef votes = wc_build_votes(builder, lockstep, is_set);
        votes = LLVMBuildSelect(builder, is_set, votes, LLVMBuildNot(builder, votes, ""), "");
        alike = LLVMBuildAnd(builder, alike, votes, "");
    }
    return LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildAnd(builder, alike, members, ""), members,
                         "");
}

void wc_build_yield(LLVMBuilderRef builder)
{
    build_operation(builder, WC_OP_BALLOT_AMONG, 32, WC_VALUES(wc_int(1, true), wc_int(32, 0)));
}

bool wc_is_yield(LLVMValueRef instruction)
{
    return wc_op_of(instruction) == WC_OP_BALLOT_AMONG &&
           last_operand(instruction) == wc_int(32, 0);
}

void wc_drop_lane_masks(LLVMValueRef function, const struct wc_lockstep *lockstep)
{
    WC_EACH_INSTRUCTION(call, function) {
        enum wc_op op = wc_op_of(call);
        if (op != WC_OP_SHUFFLE_AMONG && op != WC_OP_BALLOT_AMONG && op != WC_OP_ACTIVE_LANES)
            continue;
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        LLVMValueRef first = op == WC_OP_ACTIVE_LANES ? wc_int(1, true) : LLVMGetOperand(call, 0);
        LLVMValueRef result = op == WC_OP_SHUFFLE_AMONG
                                  ? build_shuffle(builder, lockstep, first, LLVMGetOperand(call, 1))
                                  : wc_build_votes(builder, lockstep, first);
        result = LLVMBuildTruncOrBitCast(builder, result, LLVMTypeOf(call), "");
        if (op == WC_OP_BALLOT_AMONG)
            result = LLVMBuildAnd(builder, result, LLVMGetOperand(call, 1), "");
        wc_replace(call, result);
    }
}
