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

static LLVMValueRef build_shuffle(LLVMBuilderRef builder, LLVMValueRef word, LLVMValueRef lane,
                                  unsigned width)
{
    return build_operation(builder, WC_OP_SHUFFLE, 32,
                           WC_VALUES(word, wc_int(32, WARPC_FROM_LANE_), lane, wc_int(32, width)));
}

static LLVMValueRef build_ballot(LLVMBuilderRef builder, LLVMValueRef condition, unsigned width)
{
    return build_operation(builder, WC_OP_BALLOT, 64, WC_VALUES(condition, wc_int(32, width)));
}

LLVMValueRef wc_build_votes(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                            LLVMValueRef condition)
{
    return LLVMBuildTruncOrBitCast(builder, build_ballot(builder, condition, lockstep->lanes),
                                   wc_int_type(lockstep->lanes), "");
}

void wc_build_gathering(LLVMBuilderRef builder, const struct wc_lockstep *lockstep)
{
    build_ballot(builder, wc_int(1, true), lockstep->lanes);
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

static bool is_block_barrier(LLVMValueRef meeting)
{
    return wc_op_of(meeting) == WC_OP_BARRIER;
}

bool wc_have_same_members(LLVMValueRef a, LLVMValueRef b)
{
    return has_mask(a) == has_mask(b) && is_block_barrier(a) == is_block_barrier(b) &&
           last_operand(a) == last_operand(b);
}

LLVMValueRef wc_meeting_width(const struct wc_lockstep *lockstep, LLVMValueRef meeting)
{
    if (last_operand(meeting) && !has_mask(meeting))
        return last_operand(meeting);
    return wc_int(32, is_block_barrier(meeting) ? lockstep->lanes : lockstep->warp_lanes);
}

LLVMValueRef wc_build_members(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                              LLVMValueRef meeting)
{
    LLVMTypeRef type = wc_int_type(lockstep->lanes);
    LLVMValueRef width = wc_meeting_width(lockstep, meeting), lanes = wc_int(32, lockstep->lanes);
    LLVMValueRef others =
        LLVMBuildZExtOrBitCast(builder, LLVMBuildSub(builder, lanes, width, ""), type, "");
    LLVMValueRef group = has_mask(meeting)
                             ? LLVMBuildZExtOrBitCast(builder, last_operand(meeting), type, "")
                             : LLVMBuildLShr(builder, LLVMConstAllOnes(type), others, "");
    if (width == lanes)
        return group;
    LLVMValueRef first =
        LLVMBuildAnd(builder, lockstep->build_lane(builder), LLVMBuildNeg(builder, width, ""), "");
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
    return LLVMBuildICmp(builder, LLVMIntEQ, word,
                         build_shuffle(builder, word, lane, lockstep->lanes), "");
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

/* A lane past the warp's end wraps round, and must not reach into the warp beside it. */
static LLVMValueRef build_source(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                                 LLVMValueRef shuffle)
{
    LLVMValueRef lane = LLVMGetOperand(shuffle, 1);
    return lockstep->warp_lanes == lockstep->lanes
               ? lane
               : LLVMBuildAnd(builder, lane, wc_int(32, lockstep->warp_lanes - 1), "");
}

void wc_drop_lane_masks(LLVMValueRef function, const struct wc_lockstep *lockstep)
{
    WC_EACH_INSTRUCTION(call, function) {
        enum wc_op op = wc_op_of(call);
        if (op != WC_OP_SHUFFLE_AMONG && op != WC_OP_BALLOT_AMONG && op != WC_OP_ACTIVE_LANES)
            continue;
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        LLVMValueRef first = op == WC_OP_ACTIVE_LANES ? wc_int(1, true) : LLVMGetOperand(call, 0);
        LLVMValueRef result =
            op == WC_OP_SHUFFLE_AMONG
                ? build_shuffle(builder, first, build_source(builder, lockstep, call),
                                lockstep->warp_lanes)
                : build_ballot(builder, first, lockstep->warp_lanes);
        result = LLVMBuildTruncOrBitCast(builder, result, LLVMTypeOf(call), "");
        if (op == WC_OP_BALLOT_AMONG)
            result = LLVMBuildAnd(builder, result, LLVMGetOperand(call, 1), "");
        wc_replace(call, result);
    }
}
