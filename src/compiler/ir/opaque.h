/* Hides values from LLVM's code generators, where one of their folds is wrong. A hidden value is
 * xor-ed with a zero that comes out of empty assembly. Unlike a `freeze`, no pass removes that, and
 * a value that is the same in every thread stays so. Use it after the optimiser has run. */
#ifndef WC_COMPILER_IR_OPAQUE_H
#define WC_COMPILER_IR_OPAQUE_H

#include "compiler/ir/llvm.h"

/* A zero of an integer type of at most 64 bits, or of a vector of such integers. */
LLVMValueRef wc_build_opaque_zero(LLVMBuilderRef builder, LLVMTypeRef type);
/* Hides one operand, which is an integer or a floating-point number, or a vector of them. */
void wc_hide_operand(LLVMValueRef instruction, unsigned index);
/* Hides an instruction's result from all of its users. */
void wc_hide_result(LLVMValueRef instruction);

/* Whether `value` reaches a user that `is_goal`, through a few users that each `is_step`. */
bool wc_flows_to(LLVMValueRef value, bool (*is_step)(LLVMValueRef user),
                 bool (*is_goal)(LLVMValueRef user));

#endif
