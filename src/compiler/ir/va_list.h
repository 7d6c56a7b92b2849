#ifndef WC_COMPILER_IR_VA_LIST_H
#define WC_COMPILER_IR_VA_LIST_H

#include "abi/host.h"
#include "compiler/ir/llvm.h"

/* The va_list that the host's ABI would give a callee with `fixed` parameters for this call. */
LLVMValueRef wc_build_va_list(LLVMBuilderRef builder, LLVMValueRef call, unsigned fixed);

#endif
