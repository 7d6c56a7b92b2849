/* va_list.h for x86-64, by section 3.5.7 of the System V ABI. */
#include "compiler/ir/va_list.h"

enum {
    INTEGER_AREA_BYTES = 8 * WC_HOST_INTEGER_ARGUMENTS,
    REGISTER_AREA_BYTES = INTEGER_AREA_BYTES + (16 * WC_HOST_FLOAT_ARGUMENTS),
};

struct areas {
    unsigned integer, floating; /* the next offsets among the saved registers */
    uint64_t stack;             /* likewise, of what overflows them */
    unsigned alignment;
};

/* The offset of argument `i` in a buffer with the overflow area at `stack_start`. */
static uint64_t assign(struct areas *areas, LLVMValueRef call, unsigned i, uint64_t stack_start)
{
    LLVMModuleRef module = LLVMGetGlobalParent(wc_function_of(call));
    LLVMTypeRef in_memory = wc_byval_type(call, i);
    LLVMTypeRef type = in_memory ? in_memory : LLVMTypeOf(LLVMGetOperand(call, i));
    uint64_t size_bytes = wc_align_up(wc_size_bytes(module, type), 8);
    bool is_integer = wc_int_bits(type) || wc_is_kind(type, LLVMPointerTypeKind);
    if (!in_memory && is_integer && areas->integer + size_bytes <= INTEGER_AREA_BYTES)
        return (areas->integer += size_bytes) - size_bytes;
    /* With AVX, a vector of more than 16 bytes has a register only as a named argument. */
    bool is_unnamed_wide = !in_memory && !is_integer && size_bytes > 16 &&
                           i >= LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
    if (!in_memory && !is_integer && !is_unnamed_wide && areas->floating < REGISTER_AREA_BYTES)
        return (areas->floating += 16) - 16;

    LLVMAttributeRef stated = in_memory ? wc_attribute(call, i + 1, "align") : NULL;
    unsigned alignment = stated            ? LLVMGetEnumAttributeValue(stated)
                         : is_unnamed_wide ? size_bytes
                                           : MIN(size_bytes, 16);
    areas->alignment = MAX(areas->alignment, alignment);
    areas->stack = wc_align_up(areas->stack, MAX(alignment, 8)) + size_bytes;
    return stack_start + areas->stack - size_bytes;
}

LLVMValueRef wc_build_va_list(LLVMBuilderRef builder, LLVMValueRef call, unsigned fixed)
{
    const struct areas empty = {.floating = INTEGER_AREA_BYTES, .alignment = 16};
    unsigned count = LLVMGetNumArgOperands(call);
    struct areas total = empty, areas = empty;
    for (unsigned i = 0; i < count; i++)
        assign(&total, call, i, 0);
    uint64_t stack_start = wc_align_up(REGISTER_AREA_BYTES, total.alignment);
    LLVMValueRef buffer =
        wc_build_alloca(builder, wc_bytes_type(stack_start + total.stack), total.alignment);
    for (unsigned i = 0; i < fixed; i++)
        assign(&areas, call, i, stack_start);

    LLVMValueRef list = wc_build_alloca(builder, wc_bytes_type(WC_HOST_VA_LIST_BYTES), 16);
    wc_build_store(builder, wc_int(32, areas.integer), list, 4);
    wc_build_store(builder, wc_int(32, areas.floating), wc_build_offset(builder, list, 4), 4);
    wc_build_store(builder, wc_build_offset(builder, buffer, stack_start + areas.stack),
                   wc_build_offset(builder, list, 8), 8);
    wc_build_store(builder, buffer, wc_build_offset(builder, list, 16), 8);

    for (unsigned i = fixed; i < count; i++) {
        LLVMValueRef slot = wc_build_offset(builder, buffer, assign(&areas, call, i, stack_start));
        LLVMTypeRef in_memory = wc_byval_type(call, i);
        if (in_memory)
            LLVMBuildMemCpy(builder, slot, 8, LLVMGetOperand(call, i), 1,
                            wc_int(64, wc_size_bytes(wc_builder_module(builder), in_memory)));
        else
            wc_build_store(builder, LLVMGetOperand(call, i), slot, 8);
    }
    return list;
}
