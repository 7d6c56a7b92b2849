/* Types and constants. */
#include "compiler/ir/llvm.h"

LLVMTypeRef wc_int_type(unsigned bits)
{
    return LLVMIntTypeInContext(wc_context(), bits);
}

LLVMTypeRef wc_pointer_type(void)
{
    return LLVMPointerTypeInContext(wc_context(), 0);
}

LLVMTypeRef wc_void_type(void)
{
    return LLVMVoidTypeInContext(wc_context());
}

LLVMTypeRef wc_bytes_type(uint64_t size_bytes)
{
    return LLVMArrayType2(wc_int_type(8), size_bytes);
}

LLVMTypeRef wc_element_type(LLVMTypeRef vector_or_scalar)
{
    return wc_is_kind(vector_or_scalar, LLVMVectorTypeKind) ? LLVMGetElementType(vector_or_scalar)
                                                            : vector_or_scalar;
}

bool wc_is_kind(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

unsigned wc_int_bits(LLVMTypeRef type)
{
    return wc_is_kind(type, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(type) : 0;
}

uint64_t wc_size_bytes(LLVMModuleRef module, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
}

uint64_t wc_align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

LLVMValueRef wc_int(unsigned bits, uint64_t value)
{
    return LLVMConstInt(wc_int_type(bits), bits < 64 ? value & ((1ULL << bits) - 1) : value, false);
}

LLVMValueRef wc_struct(LLVMValueRef *fields, size_t count)
{
    return LLVMConstStructInContext(wc_context(), fields, count, false);
}

bool wc_is_int(LLVMValueRef value, int64_t *number)
{
    unsigned bits = LLVMIsAConstantInt(value) ? wc_int_bits(LLVMTypeOf(value)) : 0;
    if (!bits || bits > 64)
        return false;
    *number = LLVMConstIntGetSExtValue(value);
    return true;
}
