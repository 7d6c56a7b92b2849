/* Builds the base and the guard of a strided value, by the rule that strides.c chose. The first
 * lane may not be running, so a base is computed without any flag that could make it poison. */
#include "compiler/back/cpu/vector/analyse/strides.h"
#include "compiler/back/cpu/vector/widen/widen.h"

enum { MAX_DEPTH = 10 };

static int64_t span_of(const struct wc_widener *w, LLVMValueRef value)
{
    return wc_shape_of(w->shapes, value).stride * (w->lanes - 1);
}

LLVMValueRef wc_build_last(const struct wc_widener *w, LLVMValueRef value)
{
    LLVMValueRef base = wc_scalar_of(w, value);
    return LLVMBuildAdd(w->builder, base, wc_int(wc_int_bits(LLVMTypeOf(base)), span_of(w, value)),
                        "");
}

LLVMValueRef wc_build_no_wrap(const struct wc_widener *w, LLVMValueRef value, bool is_signed)
{
    int64_t span = span_of(w, value);
    if (!span)
        return wc_int(1, true);
    unsigned bits = wc_int_bits(LLVMTypeOf(value));
    uint64_t lowest = is_signed ? 1ULL << (bits - 1) : 0;
    LLVMIntPredicate predicate =
        span > 0 ? (is_signed ? LLVMIntSLE : LLVMIntULE) : (is_signed ? LLVMIntSGE : LLVMIntUGE);
    return LLVMBuildICmp(w->builder, predicate, wc_scalar_of(w, value),
                         wc_int(bits, lowest - (span > 0) - span), "");
}

static bool cannot_wrap(LLVMValueRef instruction, bool is_signed)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl)
        return wc_is_disjoint_or(instruction);
    return is_signed ? LLVMGetNSW(instruction) : LLVMGetNUW(instruction);
}

/* The value in a wider type. Arithmetic that cannot wrap in a running lane is done again in that
 * type, so only what it starts from needs a guard, and most accesses share theirs. */
static struct wc_wide extend(const struct wc_widener *w, LLVMValueRef value, LLVMTypeRef type,
                             bool is_signed, unsigned depth)
{
    struct wc_wide own = wc_wide_of(w, value);
    if (span_of(w, value) && depth && cannot_wrap(value, is_signed)) {
        LLVMValueRef second = LLVMGetOperand(value, 1);
        struct wc_wide a = extend(w, LLVMGetOperand(value, 0), type, is_signed, depth - 1);
        struct wc_wide b = extend(w, second, type, is_signed,
                                  span_of(w, LLVMGetOperand(value, 0)) ? depth / 2 : depth - 1);
        LLVMOpcode opcode = wc_is_disjoint_or(value) ? LLVMAdd : LLVMGetInstructionOpcode(value);
        /* A negative factor is a large one to an unsigned product. */
        if (opcode != LLVMMul || is_signed || LLVMConstIntGetSExtValue(second) > 0)
            return (struct wc_wide){LLVMBuildBinOp(w->builder, opcode, a.scalar, b.scalar, ""),
                                    wc_build_both(w, a.guard, b.guard), NULL};
    }
    return (struct wc_wide){LLVMBuildIntCast2(w->builder, own.scalar, type, is_signed, ""),
                            wc_build_both(w, own.guard, wc_build_no_wrap(w, value, is_signed)),
                            NULL};
}

static struct wc_wide build_extension(const struct wc_widener *w, LLVMValueRef cast)
{
    LLVMValueRef value = LLVMGetOperand(cast, 0);
    bool is_signed = LLVMIsASExtInst(cast);
    /* Of a value that is not negative, either will do. */
    if (!is_signed && LLVMGetNNeg(cast))
        is_signed = !cannot_wrap(value, false) || cannot_wrap(value, true);
    return extend(w, value, LLVMTypeOf(cast), is_signed, MAX_DEPTH);
}

static LLVMValueRef build_same(const struct wc_widener *w, LLVMValueRef instruction)
{
    if (LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction))
        return wc_build_wrapping(
            w->builder, instruction, wc_scalar_of(w, LLVMGetOperand(instruction, 0)),
            wc_scalar_of(w, LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1)));
    LLVMValueRef copy = wc_build_scalar_copy(w, instruction);
    if (LLVMIsAGetElementPtrInst(copy))
        LLVMGEPSetNoWrapFlags(copy, 0);
    if (LLVMIsACallInst(copy))
        wc_remove_attribute(copy, LLVMAttributeReturnIndex, "range");
    return copy;
}

static LLVMValueRef build_operand_guards(const struct wc_widener *w, LLVMValueRef instruction)
{
    if (LLVMIsASelectInst(instruction))
        return wc_build_select(w->builder, wc_scalar_of(w, LLVMGetOperand(instruction, 0)),
                               wc_wide_of(w, LLVMGetOperand(instruction, 1)).guard,
                               wc_wide_of(w, LLVMGetOperand(instruction, 2)).guard);
    LLVMValueRef guard = wc_int(1, true);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        guard = wc_build_both(w, guard, wc_wide_of(w, LLVMGetOperand(instruction, i)).guard);
    return guard;
}

static LLVMValueRef build_shift_guard(const struct wc_widener *w, LLVMValueRef shift,
                                      LLVMValueRef base)
{
    LLVMValueRef value = LLVMGetOperand(shift, 0);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(shift);
    if (span_of(w, shift))
        return wc_build_no_wrap(w, value, opcode == LLVMAShr);
    LLVMValueRef last = LLVMBuildBinOp(w->builder, opcode, wc_build_last(w, value),
                                       wc_scalar_of(w, LLVMGetOperand(shift, 1)), "");
    return LLVMBuildICmp(w->builder, LLVMIntEQ, base, last, "");
}

static LLVMValueRef build_high_bits_guard(const struct wc_widener *w, LLVMValueRef value,
                                          unsigned bits)
{
    int64_t span = span_of(w, value);
    unsigned width = wc_int_bits(LLVMTypeOf(value));
    uint64_t low = (1ULL << bits) - 1;
    LLVMValueRef place = LLVMBuildAnd(w->builder, wc_scalar_of(w, value), wc_int(width, low), "");
    return LLVMBuildICmp(w->builder, span > 0 ? LLVMIntULE : LLVMIntUGE, place,
                         wc_int(width, span > 0 ? low - span : (uint64_t)-span), "");
}

/* Unsigned, which cannot trap here, and right for what the guard lets through. */
static struct wc_wide build_division(const struct wc_widener *w, LLVMValueRef division)
{
    LLVMBuilderRef builder = w->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    LLVMValueRef value = LLVMGetOperand(division, 0);
    LLVMValueRef base = LLVMBuildFreeze(builder, wc_scalar_of(w, value), "");
    LLVMValueRef divisor = wc_scalar_of(w, LLVMGetOperand(division, 1));
    LLVMValueRef rest = LLVMBuildURem(builder, base, divisor, "");
    LLVMValueRef span = wc_int(wc_int_bits(LLVMTypeOf(base)), span_of(w, value));
    LLVMValueRef signs =
        LLVMBuildOr(builder, LLVMBuildOr(builder, base, LLVMBuildAdd(builder, base, span, ""), ""),
                    divisor, "");
    LLVMValueRef guard = wc_build_both(
        w, LLVMBuildICmp(builder, LLVMIntSGE, signs, LLVMConstNull(LLVMTypeOf(base)), ""),
        LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildAdd(builder, rest, span, ""), divisor, ""));
    return (struct wc_wide){
        opcode == LLVMURem || opcode == LLVMSRem ? rest : LLVMBuildUDiv(builder, base, divisor, ""),
        guard, NULL};
}

static struct wc_wide build_checked(const struct wc_widener *w, LLVMValueRef vector, int64_t stride)
{
    vector = LLVMBuildFreeze(w->builder, vector, "");
    LLVMValueRef base = LLVMBuildExtractElement(w->builder, vector, wc_int(32, 0), "");
    LLVMValueRef matches =
        LLVMBuildICmp(w->builder, LLVMIntEQ, vector, wc_build_strided(w, base, stride), "");
    return (struct wc_wide){base, wc_build_all(w, matches), vector};
}

struct wc_wide wc_build_base(const struct wc_widener *w, LLVMValueRef instruction,
                             LLVMValueRef vector)
{
    struct wc_stride stride = wc_stride_of(w->shapes, instruction);
    struct wc_wide wide = {NULL, wc_int(1, true), NULL};
    switch (stride.rule) {
    case WC_RULE_LANE:
        return (struct wc_wide){wc_int(32, 0), wide.guard, NULL};
    case WC_RULE_CHECKED:
        return build_checked(w, vector, stride.stride);
    case WC_RULE_EXTEND:
        wide = build_extension(w, instruction);
        wide.vector = vector;
        return wide;
    case WC_RULE_DIVIDE:
        wide = build_division(w, instruction);
        break;
    default:
        wide.scalar = build_same(w, instruction);
        if (stride.rule == WC_RULE_SHIFT)
            wide.guard = build_shift_guard(w, instruction, wide.scalar);
        if (stride.rule == WC_RULE_HIGH_BITS)
            wide.guard = build_high_bits_guard(w, LLVMGetOperand(instruction, 0), stride.bits);
    }
    return (struct wc_wide){
        wide.scalar, wc_build_both(w, build_operand_guards(w, instruction), wide.guard), vector};
}
