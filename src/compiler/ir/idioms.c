#include "compiler/ir/idioms.h"

#include <string.h>

enum { LIKELY_WEIGHT = 2000 }; /* against 1, as __builtin_expect has it */

bool wc_is_scalar(LLVMTypeRef type)
{
    return !wc_is_kind(type, LLVMStructTypeKind) && !wc_is_kind(type, LLVMArrayTypeKind) &&
           !wc_is_kind(type, LLVMVectorTypeKind);
}

bool wc_is_disjoint_or(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value) == LLVMOr && LLVMGetIsDisjoint(value);
}

LLVMTypeRef wc_accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0));
}

bool wc_may_poll(LLVMValueRef instruction)
{
    return wc_accessed_pointer(instruction) && LLVMGetFirstUse(instruction) &&
           (LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction));
}

bool wc_orders_memory(LLVMValueRef instruction)
{
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return MAX(LLVMGetCmpXchgSuccessOrdering(instruction),
                   LLVMGetCmpXchgFailureOrdering(instruction)) > LLVMAtomicOrderingMonotonic;
    return LLVMIsAtomic(instruction) && LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic;
}

void wc_mark_invariant(LLVMValueRef load)
{
    LLVMSetMetadata(load, wc_metadata_kind("invariant.load"),
                    LLVMMetadataAsValue(wc_context(), LLVMMDNodeInContext2(wc_context(), NULL, 0)));
}

bool wc_is_invariant(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) &&
           LLVMGetMetadata(instruction, wc_metadata_kind("invariant.load"));
}

LLVMTypeRef wc_stored_type(LLVMTypeRef type)
{
    unsigned bits = wc_int_bits(type);
    return bits ? wc_int_type(MAX(8, 1U << g_bit_storage(bits - 1))) : type;
}

LLVMValueRef wc_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == from)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

void wc_mark_pure(LLVMValueRef function)
{
    static const char *const traits[] = {"memory", "speculatable", "willreturn", "nosync",
                                         "nofree", "nocallback",   "nounwind"};
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        wc_add_attribute(function, WC_FUNCTION_INDEX, traits[i], 0);
}

bool wc_touches_no_memory(LLVMValueRef function)
{
    LLVMAttributeRef memory = wc_attribute(function, WC_FUNCTION_INDEX, "memory");
    return memory && LLVMGetEnumAttributeValue(memory) == 0;
}

void wc_set_result_range(LLVMValueRef function, uint64_t low, uint64_t end)
{
    unsigned bits = wc_int_bits(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    unsigned kind = LLVMGetEnumAttributeKindForName("range", strlen("range"));
    wc_put_attribute(function, LLVMAttributeReturnIndex,
                     LLVMCreateConstantRangeAttribute(wc_context(), kind, bits, &low, &end));
}

static void set_weights(LLVMValueRef branch, unsigned first, unsigned second)
{
    const char name[] = "branch_weights";
    LLVMMetadataRef items[] = {LLVMMDStringInContext2(wc_context(), name, strlen(name)),
                               LLVMValueAsMetadata(wc_int(32, first)),
                               LLVMValueAsMetadata(wc_int(32, second))};
    LLVMSetMetadata(branch, wc_metadata_kind("prof"),
                    LLVMMetadataAsValue(wc_context(), LLVMMDNodeInContext2(wc_context(), items,
                                                                           G_N_ELEMENTS(items))));
}

void wc_mark_likely(LLVMValueRef branch)
{
    set_weights(branch, LIKELY_WEIGHT, 1);
}

void wc_mark_unlikely(LLVMValueRef branch)
{
    set_weights(branch, 1, LIKELY_WEIGHT);
}

LLVMBasicBlockRef wc_unlikely_successor(LLVMValueRef branch)
{
    enum { RATIO = 100 };
    LLVMValueRef weights = LLVMGetMetadata(branch, wc_metadata_kind("prof"));
    if (!weights || LLVMGetNumSuccessors(branch) != 2)
        return NULL;
    int count = LLVMGetNumOperands(weights);
    uint64_t first = LLVMConstIntGetZExtValue(LLVMGetOperand(weights, count - 2));
    uint64_t second = LLVMConstIntGetZExtValue(LLVMGetOperand(weights, count - 1));
    return MAX(first, second) > RATIO * MIN(first, second)
               ? LLVMGetSuccessor(branch, first > second)
               : NULL;
}

/* LLVM-C cannot change a phi's block, so each is made again. */
static void rename_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef old,
                               LLVMBasicBlockRef new)
{
    WC_EACH_PHI(phi, block) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(phi);
        LLVMValueRef copy = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            wc_add_incoming(copy, LLVMGetIncomingValue(phi, i),
                            LLVMGetIncomingBlock(phi, i) == old ? new
                                                                : LLVMGetIncomingBlock(phi, i));
        wc_replace(phi, copy);
    }
}

LLVMBasicBlockRef wc_split_block_before(LLVMValueRef instruction)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef rest = wc_add_block(LLVMGetBasicBlockParent(block), "");
    LLVMMoveBasicBlockAfter(rest, block);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(rest);
    WC_EACH_(LLVMValueRef, moved, instruction, LLVMGetNextInstruction)
    {
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(builder, moved);
    }
    LLVMPositionBuilderAtEnd(builder, block);
    LLVMBuildBr(builder, rest);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(rest);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        rename_predecessor(LLVMGetSuccessor(terminator, i), block, rest);
    return rest;
}

LLVMValueRef wc_build_wrapping(LLVMBuilderRef builder, LLVMValueRef original, LLVMValueRef first,
                               LLVMValueRef second)
{
    LLVMOpcode opcode = wc_is_disjoint_or(original) ? LLVMAdd : LLVMGetInstructionOpcode(original);
    if (LLVMIsACastInst(original))
        return LLVMBuildCast(builder, opcode, first, LLVMTypeOf(original), "");
    if (opcode == LLVMGetElementPtr && LLVMGetNumOperands(original) == 2)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(original), first, &second, 1, "");
    return LLVMIsABinaryOperator(original) ? LLVMBuildBinOp(builder, opcode, first, second, "")
                                           : NULL;
}

LLVMValueRef wc_build_select(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef a,
                             LLVMValueRef b)
{
    if (LLVMIsAConstantInt(condition) || a == b)
        return LLVMIsNull(condition) ? b : a;
    return LLVMBuildSelect(builder, condition, a, b, "");
}

LLVMValueRef wc_build_part(LLVMBuilderRef builder, LLVMValueRef whole, unsigned index)
{
    return wc_is_kind(LLVMTypeOf(whole), LLVMVectorTypeKind)
               ? LLVMBuildExtractElement(builder, whole, wc_int(32, index), "")
               : LLVMBuildExtractValue(builder, whole, index, "");
}
