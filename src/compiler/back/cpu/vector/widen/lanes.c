/* Runs an instruction once for each running lane, in order. This is right for any instruction, and
 * is what remains when it has no vector form. */
#include "compiler/back/cpu/vector/widen/widen.h"

/* Lanes are read from memory where a vector lies there as an array does. */
static bool is_spilled(LLVMTypeRef type)
{
    unsigned bits = wc_int_bits(type);
    return wc_is_scalar(type) && (!bits || (bits >= 8 && !(bits & (bits - 1))));
}

static LLVMValueRef read_lane(const struct wc_widener *w, LLVMValueRef wide, LLVMTypeRef type,
                              LLVMValueRef lane)
{
    if (wc_is_scalar(type))
        return LLVMBuildExtractElement(w->builder, wide, lane, "");
    LLVMValueRef value = LLVMGetPoison(type);
    for (unsigned i = 0; i < wc_part_count(type); i++) {
        LLVMValueRef part =
            read_lane(w, wc_build_part(w->builder, wide, i), wc_part_type(type, i), lane);
        value = wc_is_kind(type, LLVMVectorTypeKind)
                    ? LLVMBuildInsertElement(w->builder, value, part, wc_int(32, i), "")
                    : LLVMBuildInsertValue(w->builder, value, part, i, "");
    }
    return value;
}

static LLVMValueRef write_lane(const struct wc_widener *w, LLVMValueRef wide, LLVMValueRef value,
                               LLVMValueRef lane)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (wc_is_scalar(type))
        return LLVMBuildInsertElement(w->builder, wide, value, lane, "");
    for (unsigned i = 0; i < wc_part_count(type); i++)
        wide = LLVMBuildInsertValue(w->builder, wide,
                                    write_lane(w, wc_build_part(w->builder, wide, i),
                                               wc_build_part(w->builder, value, i), lane),
                                    i, "");
    return wide;
}

/* Before the loop: the operand's scalar, its vector, or the array that holds that. */
static LLVMValueRef prepare(const struct wc_widener *w, LLVMValueRef operand)
{
    LLVMValueRef value = wc_narrowest_of(w, operand);
    if (wc_is_uniform(w->shapes, operand) || !is_spilled(LLVMTypeOf(operand)))
        return value;
    enum { ALIGNMENT = 64 };
    LLVMValueRef array = wc_build_alloca(w->builder, LLVMTypeOf(value), ALIGNMENT);
    wc_build_store(w->builder, value, array, ALIGNMENT);
    return array;
}

static LLVMValueRef fetch(const struct wc_widener *w, LLVMValueRef operand, LLVMValueRef prepared,
                          LLVMValueRef lane)
{
    LLVMTypeRef type = LLVMTypeOf(operand);
    if (wc_is_uniform(w->shapes, operand))
        return prepared;
    if (!is_spilled(type))
        return read_lane(w, prepared, type, lane);
    return wc_build_load(w->builder, type, LLVMBuildGEP2(w->builder, type, prepared, &lane, 1, ""),
                         1);
}

LLVMValueRef wc_build_each_lane(const struct wc_widener *w, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = w->builder;
    int count = LLVMGetNumOperands(instruction);
    g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, count);
    for (int i = 0; i < count; i++)
        operands[i] = prepare(w, LLVMGetOperand(instruction, i));
    LLVMValueRef all = LLVMBuildZExt(builder, wc_build_mask_bits(w, w->mask), wc_int_type(64), "");
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), loop = wc_new_block(w, "lane"),
                      after = wc_new_block(w, "");
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef left = LLVMBuildPhi(builder, LLVMTypeOf(all), ""), results = NULL;
    if (LLVMGetFirstUse(instruction))
        results = LLVMBuildPhi(builder, wc_wide_type(w, LLVMTypeOf(instruction)), "");
    LLVMValueRef lane = wc_build_intrinsic(builder, "llvm.cttz", WC_TYPES(LLVMTypeOf(all)),
                                           WC_VALUES(left, wc_int(1, true)));
    for (int i = 0; i < count; i++)
        operands[i] = fetch(w, LLVMGetOperand(instruction, i), operands[i], lane);
    LLVMValueRef result = wc_build_copy(w, instruction, operands);
    if (results) {
        result = write_lane(w, results, result, lane);
        wc_add_incoming(results, LLVMConstNull(LLVMTypeOf(results)), before);
        wc_add_incoming(results, result, loop);
    }
    LLVMValueRef rest =
        LLVMBuildAnd(builder, left, LLVMBuildSub(builder, left, wc_int(64, 1), ""), "");
    wc_add_incoming(left, all, before);
    wc_add_incoming(left, rest, loop);
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), loop, after);
    LLVMPositionBuilderAtEnd(builder, after);
    return results ? result : NULL;
}

/* Offsets and extensions are left to each lane, whose address does them for free. */
static bool is_part_of_address(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) || LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) ||
           LLVMGetInstructionOpcode(value) == LLVMShl;
}

/* `arrays` has what prepare() gave for each value so far. */
static LLVMValueRef build_for_lane(const struct wc_widener *w, LLVMValueRef instruction,
                                   GHashTable *arrays, unsigned lane, unsigned depth)
{
    int count = LLVMGetNumOperands(instruction);
    g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, count);
    for (int i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (depth && !wc_is_uniform(w->shapes, operand) && is_part_of_address(operand)) {
            operands[i] = build_for_lane(w, operand, arrays, lane, depth - 1);
            continue;
        }
        if (!g_hash_table_contains(arrays, operand))
            g_hash_table_insert(arrays, operand, prepare(w, operand));
        operands[i] = fetch(w, operand, g_hash_table_lookup(arrays, operand), wc_int(64, lane));
        /* Or LLVM would take it from the register, at twice the cost. */
        if (!wc_is_uniform(w->shapes, operand) && LLVMIsALoadInst(operands[i]))
            LLVMSetVolatile(operands[i], true);
    }
    return wc_build_copy(w, instruction, operands);
}

void wc_build_all_lanes(const struct wc_widener *w, LLVMValueRef instruction)
{
    enum { DEPTH = 3 };
    g_autoptr(GHashTable) arrays = g_hash_table_new(NULL, NULL);
    for (unsigned lane = 0; lane < w->lanes; lane++)
        build_for_lane(w, instruction, arrays, lane, DEPTH);
}
