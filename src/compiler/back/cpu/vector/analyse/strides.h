/* Integers and pointers that grow by a constant from lane to lane.
 *
 * A stride is an expectation. Beside its vector, such a value has a scalar base and a scalar guard,
 * and if the guard holds, each running lane i has base + i * stride, modulo its width. Most guards
 * are the constant true; the rest say that nothing wrapped, crossed a row or was clamped. */
#ifndef WC_COMPILER_CPU_VECTOR_STRIDES_H
#define WC_COMPILER_CPU_VECTOR_STRIDES_H

#include "compiler/back/cpu/vector/analyse/analyse.h"

enum wc_stride_rule {
    WC_RULE_NONE,
    WC_RULE_LANE,   /* the lane's number */
    WC_RULE_SAME,   /* the same operation on the bases gives the base */
    WC_RULE_EXTEND, /* the same, if the operand does not wrap */
    WC_RULE_SHIFT,  /* likewise; with a stride of 0, if the last lane has the first one's value */
    WC_RULE_HIGH_BITS, /* the same, if the lanes agree from bit `bits` up */
    WC_RULE_DIVIDE,    /* the same, if the lanes have one quotient */
    WC_RULE_CHECKED,   /* the first lane is the base, if the vector says so */
    WC_RULE_LOAD,      /* from an address with a stride of 0 */
};

struct wc_stride {
    enum wc_stride_rule rule;
    int64_t stride;
    unsigned bits;
};

/* For an instruction that is neither uniform nor a phi. */
struct wc_stride wc_stride_of(const wc_shapes *shapes, LLVMValueRef instruction);
struct wc_shape wc_expected_shape(const wc_shapes *shapes, LLVMValueRef instruction);

#endif
