/* The wide forms of scalar values, and masks. */
#include "compiler/back/cpu/vector/widen/widen.h"
#include "compiler/ir/diagnostic.h"

unsigned wc_part_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    default:
        return 0;
    }
}

LLVMTypeRef wc_part_type(LLVMTypeRef type, unsigned part)
{
    return wc_is_kind(type, LLVMStructTypeKind) ? LLVMStructGetTypeAtIndex(type, part)
                                                : LLVMGetElementType(type);
}

LLVMTypeRef wc_wide_type(const struct wc_widener *w, LLVMTypeRef type)
{
    if (wc_is_scalar(type))
        return LLVMVectorType(type, w->lanes);
    unsigned count = wc_part_count(type);
    if (!wc_is_kind(type, LLVMStructTypeKind))
        return LLVMArrayType2(wc_wide_type(w, LLVMGetElementType(type)), count);
    g_autofree LLVMTypeRef *parts = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = wc_wide_type(w, wc_part_type(type, i));
    return LLVMStructTypeInContext(wc_context(), parts, count, false);
}

struct wc_wide wc_wide_of(const struct wc_widener *w, LLVMValueRef value)
{
    const struct wc_wide *wide = g_hash_table_lookup(w->values, value);
    g_assert(wide || !LLVMIsAInstruction(value));
    return wide ? *wide : (struct wc_wide){value, wc_int(1, true), NULL};
}

void wc_set_wide(struct wc_widener *w, LLVMValueRef value, struct wc_wide wide)
{
    if (!wide.guard)
        wide.guard = wc_int(1, !wide.vector);
    g_hash_table_insert(w->values, value, g_memdup2(&wide, sizeof wide));
}

LLVMValueRef wc_scalar_of(const struct wc_widener *w, LLVMValueRef value)
{
    return wc_wide_of(w, value).scalar;
}

static LLVMValueRef broadcast(const struct wc_widener *w, LLVMValueRef scalar)
{
    LLVMTypeRef type = LLVMTypeOf(scalar);
    if (wc_is_scalar(type))
        return wc_build_splat(w->builder, scalar, w->lanes);
    LLVMValueRef wide = LLVMGetPoison(wc_wide_type(w, type));
    for (unsigned i = 0; i < wc_part_count(type); i++)
        wide = LLVMBuildInsertValue(w->builder, wide,
                                    broadcast(w, wc_build_part(w->builder, scalar, i)), i, "");
    return wide;
}

LLVMValueRef wc_build_strided(const struct wc_widener *w, LLVMValueRef base, int64_t stride)
{
    unsigned bits = wc_int_bits(LLVMTypeOf(base));
    if (!stride)
        return broadcast(w, base);
    if (bits)
        return LLVMBuildAdd(w->builder, broadcast(w, base), wc_series(bits, w->lanes, 0, stride),
                            "");
    return LLVMBuildGEP2(w->builder, wc_int_type(8), base,
                         WC_VALUES(wc_series(64, w->lanes, 0, stride)), "");
}

LLVMValueRef wc_vector_of(const struct wc_widener *w, LLVMValueRef value)
{
    struct wc_wide wide = wc_wide_of(w, value);
    return wide.guard == wc_int(1, true)
               ? wc_build_strided(w, wide.scalar, wc_shape_of(w->shapes, value).stride)
               : wide.vector;
}

LLVMValueRef wc_narrowest_of(const struct wc_widener *w, LLVMValueRef value)
{
    return wc_is_uniform(w->shapes, value) ? wc_scalar_of(w, value) : wc_vector_of(w, value);
}

LLVMValueRef wc_build_blend(const struct wc_widener *w, LLVMValueRef condition, LLVMValueRef a,
                            LLVMValueRef b)
{
    LLVMTypeRef type = LLVMTypeOf(a);
    if (wc_is_kind(type, LLVMVectorTypeKind))
        return LLVMBuildSelect(w->builder, condition, a, b, "");
    LLVMValueRef blend = LLVMGetPoison(type);
    for (unsigned i = 0; i < wc_part_count(type); i++)
        blend = LLVMBuildInsertValue(w->builder, blend,
                                     wc_build_blend(w, condition, wc_build_part(w->builder, a, i),
                                                    wc_build_part(w->builder, b, i)),
                                     i, "");
    return blend;
}

/* Most of it holds only within one thread, or only in lanes that run. */
static void drop_metadata(LLVMValueRef instruction)
{
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned i = 0; i < count; i++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        if (kind != wc_metadata_kind("invariant.load") && kind != wc_metadata_kind("tbaa"))
            LLVMSetMetadata(instruction, kind, NULL);
    }
    LLVMDisposeValueMetadataEntries(entries);
    LLVMInstructionSetDebugLoc(instruction, NULL);
}

LLVMValueRef wc_build_copy(const struct wc_widener *w, LLVMValueRef instruction,
                           const LLVMValueRef *operands)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(w->builder, copy);
    drop_metadata(copy);
    return copy;
}

LLVMValueRef wc_build_scalar_copy(const struct wc_widener *w, LLVMValueRef instruction)
{
    int count = LLVMGetNumOperands(instruction);
    g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, count);
    for (int i = 0; i < count; i++)
        operands[i] = wc_scalar_of(w, LLVMGetOperand(instruction, i));
    return wc_build_copy(w, instruction, operands);
}

LLVMValueRef wc_build_both(const struct wc_widener *w, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef all = LLVMConstAllOnes(LLVMTypeOf(a));
    if (a == all || b == all || a == b)
        return a == all ? b : a;
    return wc_build_select(w->builder, a, b, LLVMConstNull(LLVMTypeOf(a)));
}

LLVMValueRef wc_build_mask_bits(const struct wc_widener *w, LLVMValueRef mask)
{
    if (mask == LLVMConstAllOnes(LLVMTypeOf(mask)))
        return LLVMConstAllOnes(wc_int_type(w->lanes));
    return LLVMBuildBitCast(w->builder, mask, wc_int_type(w->lanes), "");
}

LLVMValueRef wc_build_any(const struct wc_widener *w, LLVMValueRef mask)
{
    return LLVMBuildIsNotNull(w->builder, wc_build_mask_bits(w, mask), "");
}

LLVMValueRef wc_build_is_full(const struct wc_widener *w)
{
    return LLVMBuildNot(w->builder, wc_build_any(w, LLVMBuildNot(w->builder, w->mask, "")), "");
}

LLVMValueRef wc_build_all(const struct wc_widener *w, LLVMValueRef condition)
{
    LLVMValueRef failing = wc_build_both(w, w->mask, LLVMBuildNot(w->builder, condition, ""));
    return LLVMBuildIsNull(w->builder, wc_build_mask_bits(w, failing), "");
}

LLVMBasicBlockRef wc_new_block(const struct wc_widener *w, const char *name)
{
    return wc_add_block(LLVMGetBasicBlockParent(LLVMGetInsertBlock(w->builder)), name);
}

void wc_build_expectation(const struct wc_widener *w, LLVMValueRef condition,
                          LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef next = wc_new_block(w, "");
    wc_mark_likely(LLVMBuildCondBr(w->builder, condition, next, otherwise));
    LLVMPositionBuilderAtEnd(w->builder, next);
}

void wc_remark(const struct wc_widener *w, LLVMValueRef instruction, const char *text)
{
    if (w->remarks && LLVMGetDebugLocLine(instruction))
        wc_remark_at(wc_location_of(instruction), "%s", text);
}
