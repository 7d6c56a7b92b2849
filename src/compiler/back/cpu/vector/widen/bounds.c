/* Tests of ids against bounds, decided for a whole vector by its first or last lane. */
#include "compiler/back/cpu/vector/widen/widen.h"

enum { MAX_DEPTH = 8 };

/* `value` against `bound`, as the orders between them that make the condition have its truth. */
struct comparison {
    LLVMValueRef value, bound;
    unsigned orders;
    bool is_signed;
};

enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };

static const struct {
    unsigned predicates[2]; /* an unsigned LLVMIntPredicate, then a signed one */
} by_orders[] = {
    [BELOW] = {{LLVMIntULT, LLVMIntSLT}},         [EQUAL] = {{LLVMIntEQ, LLVMIntEQ}},
    [BELOW | EQUAL] = {{LLVMIntULE, LLVMIntSLE}}, [ABOVE] = {{LLVMIntUGT, LLVMIntSGT}},
    [BELOW | ABOVE] = {{LLVMIntNE, LLVMIntNE}},   [EQUAL | ABOVE] = {{LLVMIntUGE, LLVMIntSGE}},
};

/* False unless it compares an integer that has a stride with a uniform one. */
static bool read_comparison(const wc_shapes *shapes, LLVMValueRef condition, bool truth,
                            struct comparison *c)
{
    if (!LLVMIsAICmpInst(condition))
        return false;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
    bool is_swapped = wc_is_uniform(shapes, LLVMGetOperand(condition, 0));
    *c =
        (struct comparison){LLVMGetOperand(condition, is_swapped),
                            LLVMGetOperand(condition, !is_swapped), BELOW, predicate >= LLVMIntSGT};
    while (by_orders[c->orders].predicates[c->is_signed] != predicate)
        c->orders++;
    if (is_swapped && !(c->orders & BELOW) != !(c->orders & ABOVE))
        c->orders ^= BELOW | ABOVE;
    if (!truth)
        c->orders ^= BELOW | EQUAL | ABOVE;
    return wc_is_uniform(shapes, c->bound) && wc_shape_of(shapes, c->value).stride &&
           wc_int_bits(LLVMTypeOf(c->value));
}

static LLVMValueRef build_test(const struct wc_widener *w, struct comparison c, LLVMValueRef end)
{
    LLVMValueRef holds = LLVMBuildICmp(w->builder, by_orders[c.orders].predicates[c.is_signed], end,
                                       wc_scalar_of(w, c.bound), "");
    return wc_build_both(w, wc_wide_of(w, c.value).guard, holds);
}

/* Splits `a && b` that should be true, and `a || b` that should be false. */
static bool split_condition(LLVMValueRef condition, bool truth, LLVMValueRef parts[2])
{
    bool is_select =
        LLVMIsASelectInst(condition) && LLVMGetOperand(condition, 1 + truth) == wc_int(1, !truth);
    if (!is_select && LLVMGetInstructionOpcode(condition) != (truth ? LLVMAnd : LLVMOr))
        return false;
    parts[0] = LLVMGetOperand(condition, 0);
    parts[1] = LLVMGetOperand(condition, is_select ? 2 - truth : 1);
    return true;
}

static LLVMValueRef build_agreement(const struct wc_widener *w, LLVMValueRef condition, bool truth,
                                    unsigned depth)
{
    LLVMValueRef parts[2];
    if (wc_is_uniform(w->shapes, condition))
        return LLVMBuildXor(w->builder, wc_scalar_of(w, condition), wc_int(1, !truth), "");
    if (depth && split_condition(condition, truth, parts)) {
        LLVMValueRef first = build_agreement(w, parts[0], truth, depth - 1);
        return wc_build_both(w, first, build_agreement(w, parts[1], truth, depth - 1));
    }
    struct comparison c;
    if (!read_comparison(w->shapes, condition, truth, &c) ||
        !(c.orders & BELOW) == !(c.orders & ABOVE)) {
        LLVMValueRef vector = wc_vector_of(w, condition);
        return wc_build_all(w, truth ? vector : LLVMBuildNot(w->builder, vector, ""));
    }
    bool last_decides = (wc_shape_of(w->shapes, c.value).stride > 0) == (c.orders & BELOW);
    LLVMValueRef holds =
        build_test(w, c, last_decides ? wc_build_last(w, c.value) : wc_scalar_of(w, c.value));
    return wc_build_both(w, holds, wc_build_no_wrap(w, c.value, c.is_signed));
}

LLVMValueRef wc_build_agreement(const struct wc_widener *w, LLVMValueRef condition, bool truth)
{
    return build_agreement(w, condition, truth, MAX_DEPTH);
}

/* Whether no later thread of the row has a smaller value. */
static bool rises(const wc_shapes *shapes, LLVMValueRef value, bool is_signed, unsigned depth)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (!depth || wc_shape_of(shapes, value).stride <= 0)
        return false;
    if (opcode == LLVMZExt || opcode == LLVMSExt)
        return (is_signed || opcode == LLVMZExt) &&
               rises(shapes, LLVMGetOperand(value, 0), opcode == LLVMSExt, depth - 1);
    if (opcode != LLVMAdd && opcode != LLVMMul && opcode != LLVMShl)
        return false;
    bool is_second = wc_is_uniform(shapes, LLVMGetOperand(value, 0));
    LLVMValueRef moving = LLVMGetOperand(value, is_second),
                 fixed = LLVMGetOperand(value, !is_second);
    if (fixed == LLVMGetParam(shapes->function, WC_REGION_X))
        return opcode == LLVMAdd && g_str_equal(wc_callee_name(moving), WC_LANE);
    return (is_signed ? LLVMGetNSW(value) : LLVMGetNUW(value)) && wc_is_uniform(shapes, fixed) &&
           rises(shapes, moving, is_signed, depth - 1);
}

LLVMValueRef wc_build_lasting_agreement(const struct wc_widener *w, LLVMValueRef condition,
                                        bool truth)
{
    struct comparison c;
    if (!read_comparison(w->shapes, condition, truth, &c) || !(c.orders & ABOVE) ||
        !rises(w->shapes, c.value, c.is_signed, MAX_DEPTH))
        return NULL;
    c.orders &= ~BELOW;
    return build_test(w, c, wc_scalar_of(w, c.value));
}
