/* clang assigns to one element of a vector by loading the vector, changing it and storing all of
 * it, which undoes what other threads store in the other elements. Out: IR that stores only the
 * elements that were assigned. */
#include "compiler/ir/vectors.h"
#include "compiler/passes/passes.h"

/* The load of the vector that `store` writes back with some elements changed, else NULL. */
static LLVMValueRef load_behind(LLVMValueRef store)
{
    LLVMValueRef changed = LLVMGetOperand(store, 0);
    if (!LLVMIsAInsertElementInst(changed) && !LLVMIsAShuffleVectorInst(changed))
        return NULL;
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(changed, 0));
    if (!load || wc_accessed_pointer(load) != wc_accessed_pointer(store) ||
        LLVMTypeOf(load) != LLVMTypeOf(changed))
        return NULL;
    for (LLVMValueRef at = LLVMGetPreviousInstruction(store); at != load;
         at = LLVMGetPreviousInstruction(at))
        if (!LLVMIsAInsertElementInst(at) && !LLVMIsAShuffleVectorInst(at))
            return NULL;
    return load;
}

static void store_element(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef value,
                          LLVMValueRef index)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    index = LLVMBuildIntCast2(builder, index, wc_int_type(64), false, "");
    int64_t number = 1;
    wc_is_int(index, &number);
    uint64_t known = LLVMGetAlignment(whole) |
                     (uint64_t)number * wc_size_bytes(wc_builder_module(builder), type);
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(builder, type, wc_accessed_pointer(whole), &index, 1, "");
    LLVMSetVolatile(wc_build_store(builder, value, address, known & -known),
                    LLVMGetVolatile(whole));
}

static void erase_if_unused(LLVMValueRef instruction)
{
    if (!LLVMGetFirstUse(instruction))
        LLVMInstructionEraseFromParent(instruction);
}

static void narrow(LLVMValueRef store, LLVMValueRef load)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(store);
    LLVMValueRef changed = LLVMGetOperand(store, 0);
    unsigned lanes = wc_lane_count(changed);
    if (LLVMIsAInsertElementInst(changed))
        store_element(builder, store, LLVMGetOperand(changed, 1), LLVMGetOperand(changed, 2));
    for (unsigned i = 0; LLVMIsAShuffleVectorInst(changed) && i < lanes; i++) {
        int source = LLVMGetMaskValue(changed, i);
        if (source == (int)i || source == LLVMGetUndefMaskElem())
            continue;
        LLVMValueRef value = LLVMBuildExtractElement(
            builder, LLVMGetOperand(changed, source / lanes), wc_int(32, source % lanes), "");
        store_element(builder, store, value, wc_int(32, i));
    }
    LLVMInstructionEraseFromParent(store);
    erase_if_unused(changed);
    erase_if_unused(load);
}

void wc_narrow_element_stores(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(store, function) {
            LLVMValueRef load = LLVMIsAStoreInst(store) ? load_behind(store) : NULL;
            /* A local vector is one thread's, and stays in registers only if it stays whole. Bits,
             * like adjacent bit-fields, are one location. */
            if (load && !LLVMIsAAllocaInst(wc_base_object(wc_accessed_pointer(store))) &&
                wc_int_bits(wc_element_type(LLVMTypeOf(load))) % 8 == 0)
                narrow(store, load);
        }
}
