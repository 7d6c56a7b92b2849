/* Clang reads an element of a vector, as in `p->x`, by loading the whole vector. In: such code,
 * before its variables are in registers. Out: code that loads only the elements that the source
 * names, since another thread may be writing the others. */
#include "compiler/check/steps.h"

/* `type` is the load's element, or a shorter vector of them. */
static LLVMValueRef build_part(LLVMBuilderRef builder, LLVMValueRef load, LLVMTypeRef type,
                               LLVMValueRef index)
{
    LLVMTypeRef element = wc_element_type(type);
    uint64_t offsets = wc_size_bytes(wc_builder_module(builder), element);
    int64_t number;
    if (wc_is_int(index, &number))
        offsets *= (uint64_t)number;
    offsets |= LLVMGetAlignment(load);
    LLVMValueRef part = wc_build_load(
        builder, type, LLVMBuildGEP2(builder, element, LLVMGetOperand(load, 0), &index, 1, ""),
        offsets & -offsets);
    LLVMSetVolatile(part, LLVMGetVolatile(load));
    return part;
}

/* Elements in a row stay one load, which like any vector may be copied with some unwritten. */
static LLVMValueRef build_swizzle(LLVMBuilderRef builder, LLVMValueRef load, LLVMValueRef swizzle)
{
    LLVMTypeRef type = LLVMTypeOf(swizzle);
    const int first = LLVMGetMaskValue(swizzle, 0), count = (int)LLVMGetVectorSize(type);
    const int size = (int)LLVMGetVectorSize(LLVMTypeOf(load));
    bool is_row = first >= 0 && first + count <= size;
    for (int i = 1; i < count; i++)
        is_row &= LLVMGetMaskValue(swizzle, i) == first + i;
    if (is_row)
        return build_part(builder, load, type, wc_int(64, first));
    LLVMValueRef vector = LLVMConstNull(type);
    for (int i = 0; i < count; i++) {
        const int source = LLVMGetMaskValue(swizzle, i);
        if (source >= 0 && source < size)
            vector = LLVMBuildInsertElement(
                builder, vector,
                build_part(builder, load, wc_element_type(type), wc_int(64, source)), wc_int(32, i),
                "");
    }
    return vector;
}

static bool is_whole_load_for(LLVMValueRef user)
{
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(user, 0));
    return load && wc_only_user(load) == user && !LLVMIsAtomic(load) &&
           wc_int_bits(wc_element_type(LLVMTypeOf(load))) % CHAR_BIT == 0 &&
           !LLVMIsAAllocaInst(wc_base_object(LLVMGetOperand(load, 0)));
}

static bool ends_in_padding(LLVMValueRef shuffle)
{
    const unsigned last = (unsigned)LLVMGetMaskValue(shuffle, LLVMGetNumMaskElements(shuffle) - 1);
    return LLVMIsUndef(LLVMGetOperand(shuffle, 1)) &&
           last >= LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(shuffle, 0)));
}

/* A vector of three is stored as one of four. Threads that store the same must agree in all four.
 */
static void define_padding(LLVMValueRef store)
{
    LLVMValueRef value = LLVMIsAShuffleVectorInst(LLVMGetOperand(store, 0));
    if (!value || LLVMGetNumMaskElements(value) != 4 || !ends_in_padding(value))
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(store);
    LLVMValueRef zero = LLVMConstNull(wc_element_type(LLVMTypeOf(value)));
    LLVMSetOperand(store, 0, LLVMBuildInsertElement(builder, value, zero, wc_int(32, 3), ""));
}

/* An address that is folded into a constant no longer shows how it was reached. */
static void note_element(LLVMValueRef load)
{
    LLVMModuleRef module = LLVMGetGlobalParent(wc_function_of(load));
    if (wc_is_element(module, LLVMGetOperand(load, 0),
                      wc_int(64, wc_size_bytes(module, LLVMTypeOf(load)))))
        wc_set_metadata(load, WC_LOADS_ELEMENT, NULL, 0);
}

void wc_expose_elements(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(user, function) {
        if (LLVMIsALoadInst(user))
            note_element(user);
        if (LLVMIsAStoreInst(user))
            define_padding(user);
        bool is_swizzle = LLVMIsAShuffleVectorInst(user) && LLVMIsUndef(LLVMGetOperand(user, 1)) &&
                          !ends_in_padding(user);
        if (!(is_swizzle || LLVMIsAExtractElementInst(user)) || !is_whole_load_for(user))
            continue;
        LLVMValueRef load = LLVMGetOperand(user, 0);
        /* The index is computed after the load. C leaves their order open. */
        g_auto(LLVMBuilderRef) builder = wc_builder_before(is_swizzle ? load : user);
        wc_replace(user, is_swizzle ? build_swizzle(builder, load, user)
                                    : build_part(builder, load, LLVMTypeOf(user),
                                                 LLVMBuildZExt(builder, LLVMGetOperand(user, 1),
                                                               wc_int_type(64), "")));
        LLVMInstructionEraseFromParent(load);
    }
}
