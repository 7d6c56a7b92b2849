/* Small questions about instructions, and edits of them, that LLVM-C has no call for. */
#ifndef WC_COMPILER_IR_IDIOMS_H
#define WC_COMPILER_IR_IDIOMS_H

#include "compiler/ir/llvm.h"

/* An integer, a floating-point number or a pointer. */
bool wc_is_scalar(LLVMTypeRef type);
/* An `or` that is known to be an addition. */
bool wc_is_disjoint_or(LLVMValueRef value);
/* Of a load or a store. */
LLVMTypeRef wc_accessed_type(LLVMValueRef access);
/* Whether the instruction reads memory in a way that can see another thread's write at once. */
bool wc_may_poll(LLVMValueRef instruction);
/* Whether it is a fence, or an atomic access that is more than relaxed. */
bool wc_orders_memory(LLVMValueRef instruction);
/* An invariant load reads what never changes while a kernel runs. */
void wc_mark_invariant(LLVMValueRef load);
bool wc_is_invariant(LLVMValueRef instruction);
/* The type that holds such a value in memory, which has no i1 and packs vectors of odd integers. */
LLVMTypeRef wc_stored_type(LLVMTypeRef type);
/* NULL if the phi has no edge from there. */
LLVMValueRef wc_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);

/* A pure function touches no memory, and calling it needlessly does no harm. */
void wc_mark_pure(LLVMValueRef function);
bool wc_touches_no_memory(LLVMValueRef function);
void wc_set_result_range(LLVMValueRef function, uint64_t low, uint64_t end);

/* These speak of a conditional branch's first successor. */
void wc_mark_likely(LLVMValueRef branch);
void wc_mark_unlikely(LLVMValueRef branch);
/* NULL if neither is. */
LLVMBasicBlockRef wc_unlikely_successor(LLVMValueRef branch);

/* Moves the instruction and those after it to a new block, which it returns. */
LLVMBasicBlockRef wc_split_block_before(LLVMValueRef instruction);

/* An operation like `original` on other operands, which promises nothing of overflow. NULL unless
 * it is a binary operation, a cast or a getelementptr with one index. */
LLVMValueRef wc_build_wrapping(LLVMBuilderRef builder, LLVMValueRef original, LLVMValueRef first,
                               LLVMValueRef second);
/* Also folds if only the condition is constant. */
LLVMValueRef wc_build_select(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef a,
                             LLVMValueRef b);
/* Of a struct, an array or a vector. */
LLVMValueRef wc_build_part(LLVMBuilderRef builder, LLVMValueRef whole, unsigned index);

#endif
