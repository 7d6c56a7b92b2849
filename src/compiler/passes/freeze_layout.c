/* In: IR with the host's data layout. Out: IR that means the same under any target's, since no
 * offset or size follows from a type other than a plain scalar or an array of them. */
#include "compiler/passes/passes.h"

struct freezer {
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    GHashTable *constants; /* expression -> its frozen form */
};

static bool is_portable(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMArrayTypeKind:
        return is_portable(LLVMGetElementType(type));
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        return bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
    }
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind:
        return true;
    default:
        return false;
    }
}

static LLVMTypeRef frozen_type(const struct freezer *f, LLVMTypeRef type)
{
    return is_portable(type) ? type : wc_bytes_type(LLVMABISizeOfType(f->layout, type));
}

static LLVMValueRef freeze_expression(struct freezer *f, LLVMValueRef value);

/* One step for each index. The builder folds those of a constant expression. */
static LLVMValueRef freeze_gep(struct freezer *f, LLVMBuilderRef builder, LLVMValueRef gep)
{
    LLVMValueRef pointer = freeze_expression(f, LLVMGetOperand(gep, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = freeze_expression(f, LLVMGetOperand(gep, i));
        LLVMTypeRef step = wc_int_type(8);
        if (i > 1 && wc_is_kind(type, LLVMStructTypeKind)) {
            unsigned field = LLVMConstIntGetZExtValue(index);
            index = wc_int(64, LLVMOffsetOfElement(f->layout, type, field));
            type = LLVMStructGetTypeAtIndex(type, field);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            step = frozen_type(f, type);
        }
        if (!LLVMIsNull(index))
            pointer = LLVMBuildGEPWithNoWrapFlags(builder, step, pointer, &index, 1, "",
                                                  LLVMGEPGetNoWrapFlags(gep));
    }
    return pointer;
}

static LLVMValueRef freeze_expression(struct freezer *f, LLVMValueRef value)
{
    if (!LLVMIsAConstantExpr(value))
        return value;
    LLVMValueRef frozen = g_hash_table_lookup(f->constants, value);
    if (frozen)
        return frozen;
    g_auto(LLVMBuilderRef) folder = LLVMCreateBuilderInContext(wc_context());
    LLVMOpcode opcode = LLVMGetConstOpcode(value);
    LLVMValueRef first = freeze_expression(f, LLVMGetOperand(value, 0));
    if (opcode == LLVMGetElementPtr)
        frozen = freeze_gep(f, folder, value);
    else if (LLVMGetNumOperands(value) == 1)
        frozen = LLVMBuildCast(folder, opcode, first, LLVMTypeOf(value), "");
    else if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMXor)
        frozen = LLVMBuildBinOp(folder, opcode, first,
                                freeze_expression(f, LLVMGetOperand(value, 1)), "");
    else
        frozen = value;
    g_hash_table_insert(f->constants, value, frozen);
    return frozen;
}

static void pad(GPtrArray *pieces, uint64_t size_bytes)
{
    if (size_bytes)
        g_ptr_array_add(pieces, LLVMConstNull(wc_bytes_type(size_bytes)));
}

/* An array if the pieces are alike, else a packed struct. */
static LLVMValueRef join(GPtrArray *pieces)
{
    LLVMValueRef *values = (LLVMValueRef *)pieces->pdata;
    bool alike = pieces->len > 0;
    for (guint i = 1; i < pieces->len; i++)
        alike &= LLVMTypeOf(values[i]) == LLVMTypeOf(values[0]);
    return alike ? LLVMConstArray2(LLVMTypeOf(values[0]), values, pieces->len)
                 : LLVMConstStructInContext(wc_context(), values, pieces->len, true);
}

/* The bytes of a number that some back end cannot print. */
static LLVMValueRef bytes_of(const struct freezer *f, LLVMValueRef value)
{
    g_auto(LLVMBuilderRef) folder = LLVMCreateBuilderInContext(wc_context());
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned size_bytes = LLVMABISizeOfType(f->layout, type);
    LLVMValueRef bits =
        LLVMBuildBitCast(folder, value, wc_int_type(LLVMSizeOfTypeInBits(f->layout, type)), "");
    bits = LLVMBuildZExt(folder, bits, wc_int_type(size_bytes * 8), "");
    g_autoptr(GPtrArray) bytes = g_ptr_array_new();
    for (unsigned i = 0; i < size_bytes; i++)
        g_ptr_array_add(
            bytes,
            LLVMBuildTrunc(folder, LLVMBuildLShr(folder, bits, wc_int(size_bytes * 8, i * 8), ""),
                           wc_int_type(8), ""));
    return join(bytes);
}

/* A vector of _Bool has a bit for each element, from the lowest bit of its first byte on. */
static LLVMValueRef bytes_of_bits(const struct freezer *f, LLVMValueRef vector)
{
    LLVMTypeRef type = LLVMTypeOf(vector);
    size_t size_bytes = LLVMABISizeOfType(f->layout, type);
    g_autofree guchar *bytes = g_malloc0(size_bytes);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        bytes[i / 8] |= (LLVMGetAggregateElement(vector, i) == wc_int(1, true)) << i % 8;
    return LLVMConstStringInContext2(wc_context(), (char *)bytes, size_bytes, true);
}

static LLVMValueRef freeze_value(struct freezer *f, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsUndef(value))
        return LLVMGetUndef(frozen_type(f, type));
    if (LLVMIsNull(value))
        return LLVMConstNull(frozen_type(f, type));
    if (LLVMIsAConstantDataArray(value))
        return value;
    if (wc_is_kind(type, LLVMVectorTypeKind) && wc_int_bits(LLVMGetElementType(type)) == 1)
        return bytes_of_bits(f, value);

    LLVMTypeKind kind = LLVMGetTypeKind(type);
    uint64_t count = kind == LLVMStructTypeKind   ? LLVMCountStructElementTypes(type)
                     : kind == LLVMArrayTypeKind  ? LLVMGetArrayLength2(type)
                     : kind == LLVMVectorTypeKind ? LLVMGetVectorSize(type)
                                                  : 0;
    if (!count)
        return is_portable(type) ? freeze_expression(f, value) : bytes_of(f, value);

    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    uint64_t end = 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef element = LLVMGetAggregateElement(value, i);
        uint64_t offset =
            kind == LLVMStructTypeKind ? LLVMOffsetOfElement(f->layout, type, i) : end;
        pad(pieces, offset - end);
        g_ptr_array_add(pieces, freeze_value(f, element));
        end = offset + LLVMABISizeOfType(f->layout, LLVMTypeOf(element));
    }
    pad(pieces, LLVMABISizeOfType(f->layout, type) - end);
    return join(pieces);
}

static void freeze_attributes(const struct freezer *f, LLVMValueRef holder, unsigned count)
{
    static const char *const typed[] = {"byval", "sret"};
    for (unsigned index = 1; index <= count; index++)
        for (size_t i = 0; i < G_N_ELEMENTS(typed); i++) {
            LLVMAttributeRef attribute = wc_attribute(holder, index, typed[i]);
            if (attribute)
                wc_add_type_attribute(holder, index, typed[i],
                                      frozen_type(f, LLVMGetTypeAttributeValue(attribute)));
        }
}

/* How wide a mask is depends on the address space, and inferring that crashes LLVM. */
static void mask_by_offset(LLVMValueRef call)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    LLVMValueRef pointer = LLVMGetOperand(call, 0), mask = LLVMGetOperand(call, 1);
    LLVMValueRef excess =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, pointer, LLVMTypeOf(mask), ""),
                     LLVMBuildNot(builder, mask, ""), "");
    wc_replace(call, LLVMBuildGEP2(builder, wc_int_type(8), pointer,
                                   WC_VALUES(LLVMBuildNeg(builder, excess, "")), ""));
}

static void freeze_instruction(struct freezer *f, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (LLVMIsAConstantExpr(LLVMGetOperand(instruction, i)))
            LLVMSetOperand(instruction, i, freeze_expression(f, LLVMGetOperand(instruction, i)));

    if (wc_calls_intrinsic(instruction, "llvm.ptrmask")) {
        mask_by_offset(instruction);
    } else if (LLVMIsACallInst(instruction)) {
        freeze_attributes(f, instruction, LLVMGetNumArgOperands(instruction));
    } else if (LLVMIsAGetElementPtrInst(instruction) &&
               !is_portable(LLVMGetGEPSourceElementType(instruction))) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
        wc_replace(instruction, freeze_gep(f, builder, instruction));
    } else if (LLVMIsAAllocaInst(instruction) && !is_portable(LLVMGetAllocatedType(instruction))) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
        LLVMValueRef alloca =
            LLVMBuildArrayAlloca(builder, frozen_type(f, LLVMGetAllocatedType(instruction)),
                                 LLVMGetOperand(instruction, 0), "");
        LLVMSetAlignment(alloca, LLVMGetAlignment(instruction));
        wc_replace(instruction, alloca);
    }
}

static void freeze_global(struct freezer *f, LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    if (!LLVMTypeIsSized(type))
        return;
    if (!LLVMGetAlignment(global))
        LLVMSetAlignment(global, LLVMPreferredAlignmentOfGlobal(f->layout, global));
    LLVMValueRef value = LLVMGetInitializer(global);
    value = value ? freeze_value(f, value) : NULL;
    LLVMTypeRef frozen = value ? LLVMTypeOf(value) : frozen_type(f, type);
    if (frozen == type) {
        LLVMSetInitializer(global, value);
        return;
    }
    wc_replace_global(global, frozen, value, 0);
    g_hash_table_remove_all(f->constants); /* some of them went with the old variable */
}

void wc_freeze_layout(LLVMModuleRef module)
{
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    struct freezer f = {module, LLVMGetModuleDataLayout(module), constants};
    WC_EACH_FUNCTION(function, module) {
        freeze_attributes(&f, function, LLVMCountParams(function));
        WC_EACH_INSTRUCTION(instruction, function)
            freeze_instruction(&f, instruction);
    }
    g_autoptr(GPtrArray) globals = g_ptr_array_new();
    WC_EACH_GLOBAL(global, module)
        g_ptr_array_add(globals, global);
    WC_EACH_ITEM(LLVMValueRef, global, globals)
        freeze_global(&f, global);
}
