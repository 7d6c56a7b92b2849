/* A code generator moves a small memcpy in halves of 16 bytes, and a large one byte by byte. Out:
 * each memcpy and memset of a constant size moves the widest words that its alignment allows. */
#include "compiler/ir/vectors.h"
#include "compiler/passes/passes.h"

enum {
    MAX_WORD_BYTES = 16,
    /* The loads of a batch are all in flight before its first store. */
    BATCH_WORDS = 8,
    MAX_UNROLLED_BATCHES = 4,
};

struct block_copy {
    LLVMValueRef to, from; /* `from` is a fill's byte */
    unsigned word_bytes;
};

static bool is_fill(struct block_copy copy)
{
    return wc_int_bits(LLVMTypeOf(copy.from));
}

static LLVMTypeRef word_type(unsigned size_bytes)
{
    return size_bytes <= 8 ? wc_int_type(size_bytes * 8)
                           : LLVMVectorType(wc_int_type(32), size_bytes / 4);
}

static LLVMValueRef fetch(LLVMBuilderRef builder, struct block_copy copy, uint64_t offset_bytes)
{
    LLVMTypeRef type = word_type(copy.word_bytes);
    if (!is_fill(copy))
        return wc_build_load(builder, type, wc_build_offset(builder, copy.from, offset_bytes),
                             copy.word_bytes);
    LLVMTypeRef element = wc_element_type(type);
    LLVMValueRef pattern = LLVMBuildMul(builder, LLVMBuildZExt(builder, copy.from, element, ""),
                                        wc_int(wc_int_bits(element), UINT64_MAX / UINT8_MAX), "");
    return type == element ? pattern : wc_build_splat(builder, pattern, LLVMGetVectorSize(type));
}

static void build_unrolled(LLVMBuilderRef builder, struct block_copy copy, uint64_t start,
                           uint64_t end)
{
    while (start < end) {
        while (copy.word_bytes > end - start)
            copy.word_bytes /= 2;
        LLVMValueRef words[BATCH_WORDS];
        unsigned count = MIN((end - start) / copy.word_bytes, BATCH_WORDS);
        for (unsigned i = 0; i < count; i++)
            words[i] = fetch(builder, copy, start + ((uint64_t)i * copy.word_bytes));
        for (unsigned i = 0; i < count; i++, start += copy.word_bytes)
            wc_build_store(builder, words[i], wc_build_offset(builder, copy.to, start),
                           copy.word_bytes);
    }
}

/* In a function of its own, which the inliner puts in place. */
static void build_loop(LLVMBuilderRef caller, struct block_copy copy, uint64_t size_bytes)
{
    uint64_t batch_bytes = (uint64_t)BATCH_WORDS * copy.word_bytes;
    LLVMValueRef function = wc_add_inline_function(wc_builder_module(caller), wc_void_type(),
                                                   WC_VALUES(copy.to, copy.from));
    wc_build_call(caller, function, WC_VALUES(copy.to, copy.from));
    LLVMBasicBlockRef entry = wc_add_block(function, ""), loop = wc_add_block(function, ""),
                      done = wc_add_block(function, "");
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(entry);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef offset = LLVMBuildPhi(builder, wc_int_type(64), "");
    copy.to = LLVMBuildGEP2(builder, wc_int_type(8), LLVMGetParam(function, 0), &offset, 1, "");
    copy.from = LLVMGetParam(function, 1);
    if (!is_fill(copy))
        copy.from = LLVMBuildGEP2(builder, wc_int_type(8), copy.from, &offset, 1, "");
    build_unrolled(builder, copy, 0, batch_bytes);
    LLVMValueRef next = LLVMBuildAdd(builder, offset, wc_int(64, batch_bytes), "");
    wc_add_incoming(offset, wc_int(64, 0), entry);
    wc_add_incoming(offset, next, loop);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, wc_int(64, size_bytes), ""),
                    loop, done);

    LLVMPositionBuilderAtEnd(builder, done);
    LLVMBuildRetVoid(builder);
}

static unsigned alignment_of(LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef stated = wc_attribute(call, argument + 1, "align");
    return stated ? MIN(LLVMGetEnumAttributeValue(stated), MAX_WORD_BYTES) : 1;
}

void wc_expand_copy(LLVMValueRef call)
{
    enum { TO, FROM, SIZE, IS_VOLATILE };
    if (!wc_calls_intrinsic(call, "llvm.memcpy") && !wc_calls_intrinsic(call, "llvm.memset"))
        return;
    int64_t size_bytes;
    if (!wc_is_int(LLVMGetOperand(call, SIZE), &size_bytes) ||
        !LLVMIsNull(LLVMGetOperand(call, IS_VOLATILE)))
        return;
    struct block_copy copy = {LLVMGetOperand(call, TO), LLVMGetOperand(call, FROM),
                              alignment_of(call, TO)};
    if (!is_fill(copy))
        copy.word_bytes = MIN(copy.word_bytes, alignment_of(call, FROM));
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    uint64_t batch_bytes = (uint64_t)BATCH_WORDS * copy.word_bytes;
    uint64_t batches = size_bytes / batch_bytes;
    uint64_t looped_bytes = batches > MAX_UNROLLED_BATCHES ? batches * batch_bytes : 0;
    if (looped_bytes)
        build_loop(builder, copy, looped_bytes);
    build_unrolled(builder, copy, looped_bytes, size_bytes);
    LLVMInstructionEraseFromParent(call);
}

void wc_expand_copies(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            wc_expand_copy(instruction);
}
