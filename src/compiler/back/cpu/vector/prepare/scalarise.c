/* Each lane's values must be scalars. LLVM's scalarizer splits the user's vectors, and these two
 * passes do what it leaves: copies of whole structs and arrays, and casts that pack a vector. */
#include "compiler/back/cpu/vector/prepare/kernel.h"

enum { MAX_UNROLLED_WORDS = 32 };

static unsigned stated_alignment(LLVMValueRef call, unsigned operand)
{
    LLVMAttributeRef alignment = wc_attribute(call, operand + 1, "align");
    return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

struct copy {
    LLVMValueRef to, from; /* `from` is the word to store if it is no pointer */
    LLVMTypeRef word;
    unsigned word_bytes;
};

static LLVMValueRef read_word(LLVMBuilderRef builder, const struct copy *copy, LLVMValueRef index)
{
    if (LLVMTypeOf(copy->from) == copy->word)
        return copy->from;
    return wc_build_load(builder, copy->word,
                         LLVMBuildGEP2(builder, copy->word, copy->from, &index, 1, ""),
                         copy->word_bytes);
}

static void write_word(LLVMBuilderRef builder, const struct copy *copy, LLVMValueRef index,
                       LLVMValueRef word)
{
    wc_build_store(builder, word, LLVMBuildGEP2(builder, copy->word, copy->to, &index, 1, ""),
                   copy->word_bytes);
}

static void build_loop(LLVMBuilderRef builder, LLVMValueRef call, const struct copy *copy,
                       uint64_t count)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(call), rest = wc_split_block_before(call);
    LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(wc_context(), rest, "copy");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, loop);
    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef index = LLVMBuildPhi(builder, wc_int_type(64), "");
    write_word(builder, copy, index, read_word(builder, copy, index));
    LLVMValueRef next = LLVMBuildNUWAdd(builder, index, wc_int(64, 1), "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, wc_int(64, count), ""), loop,
                    rest);
    wc_add_incoming(index, wc_int(64, 0), before);
    wc_add_incoming(index, next, loop);
}

static void expand_copy(LLVMValueRef call, uint64_t size_bytes)
{
    bool fills = LLVMIsAMemSetInst(call);
    /* Most data is in words of four bytes, and a private array is laid out by its narrowest access.
     */
    unsigned word_bytes =
        MIN(4, MIN(stated_alignment(call, 0), fills ? 4 : stated_alignment(call, 1)));
    while (size_bytes % word_bytes)
        word_bytes /= 2;
    uint64_t count = size_bytes / word_bytes;
    if (count > MAX_UNROLLED_WORDS && LLVMIsAMemMoveInst(call))
        return;

    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    struct copy copy = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                        wc_int_type(8 * word_bytes), word_bytes};
    if (fills)
        copy.from = LLVMBuildMul(builder, LLVMBuildZExt(builder, copy.from, copy.word, ""),
                                 wc_int(8 * word_bytes, 0x01010101), "");
    if (count > MAX_UNROLLED_WORDS) {
        build_loop(builder, call, &copy, count);
    } else {
        LLVMValueRef words[MAX_UNROLLED_WORDS];
        for (unsigned i = 0; i < count; i++)
            words[i] = read_word(builder, &copy, wc_int(64, i));
        for (unsigned i = 0; i < count; i++)
            write_word(builder, &copy, wc_int(64, i), words[i]);
    }
    LLVMInstructionEraseFromParent(call);
}

void wc_expand_block_copies(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function) {
        int64_t size_bytes;
        if (LLVMIsAMemIntrinsic(instruction) && LLVMIsNull(LLVMGetOperand(instruction, 3)) &&
            wc_is_int(LLVMGetOperand(instruction, 2), &size_bytes))
            expand_copy(instruction, size_bytes);
    }
}

static unsigned bits_of(LLVMBuilderRef builder, LLVMTypeRef type)
{
    return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(wc_builder_module(builder)), type);
}

static LLVMValueRef pack(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value), whole = wc_int_type(bits_of(builder, type));
    if (!wc_is_kind(type, LLVMVectorTypeKind))
        return LLVMBuildBitCast(builder, value, whole, "");
    unsigned step = bits_of(builder, LLVMGetElementType(type));
    LLVMValueRef bits = LLVMConstNull(whole);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef element = LLVMBuildExtractElement(builder, value, wc_int(32, i), "");
        /* One element that is poison must not spoil the others. */
        element =
            LLVMBuildZExt(builder, pack(builder, LLVMBuildFreeze(builder, element, "")), whole, "");
        bits = LLVMBuildOr(builder, bits,
                           LLVMBuildShl(builder, element, LLVMConstInt(whole, i * step, false), ""),
                           "");
    }
    return bits;
}

static LLVMValueRef unpack(LLVMBuilderRef builder, LLVMValueRef bits, LLVMTypeRef type)
{
    if (!wc_is_kind(type, LLVMVectorTypeKind))
        return LLVMBuildBitCast(builder, bits, type, "");
    unsigned step = bits_of(builder, LLVMGetElementType(type));
    LLVMValueRef vector = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef part =
            LLVMBuildLShr(builder, bits, LLVMConstInt(LLVMTypeOf(bits), i * step, false), "");
        part = unpack(builder, LLVMBuildTrunc(builder, part, wc_int_type(step), ""),
                      LLVMGetElementType(type));
        vector = LLVMBuildInsertElement(builder, vector, part, wc_int(32, i), "");
    }
    return vector;
}

void wc_expand_vector_casts(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(cast, function)
        if (LLVMIsABitCastInst(cast) &&
            (wc_is_kind(LLVMTypeOf(cast), LLVMVectorTypeKind) ||
             wc_is_kind(LLVMTypeOf(LLVMGetOperand(cast, 0)), LLVMVectorTypeKind))) {
            g_auto(LLVMBuilderRef) builder = wc_builder_before(cast);
            wc_replace(cast,
                       unpack(builder, pack(builder, LLVMGetOperand(cast, 0)), LLVMTypeOf(cast)));
        }
}
