/* Building vectors out of scalars and other vectors. */
#ifndef WC_COMPILER_IR_VECTORS_H
#define WC_COMPILER_IR_VECTORS_H

#include "compiler/ir/llvm.h"

enum { WC_ANY_LANE = -1 };

unsigned wc_lane_count(LLVMValueRef vector);
/* first, first + step, ... */
LLVMValueRef wc_series(unsigned bits, unsigned lanes, int64_t first, int64_t step);
LLVMValueRef wc_build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned lanes);
/* `second` may be NULL. Its lanes are numbered after those of `first`. */
LLVMValueRef wc_build_shuffle(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef second,
                              const int *sources, unsigned lanes);
/* Lanes past the vector's end are poison. */
LLVMValueRef wc_build_slice(LLVMBuilderRef builder, LLVMValueRef vector, unsigned first,
                            unsigned lanes);
LLVMValueRef wc_build_join(LLVMBuilderRef builder, LLVMValueRef low, LLVMValueRef high);

#endif
