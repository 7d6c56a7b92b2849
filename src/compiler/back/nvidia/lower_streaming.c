/* LLVM writes a non-temporal access as a plain one. In: optimised IR with its address spaces
 * inferred. Out: assembly with PTX's .cs operator for each that one instruction can do. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/passes/passes.h"

/* The value's bits, as PTX has them in one register or two. */
static const struct streaming_form {
    unsigned size_bytes;
    const char *suffix, *letter;
    unsigned register_bits;
} forms[] = {
    {1, "b8", "h", 16},  {2, "b16", "h", 16},     {4, "b32", "r", 32},
    {8, "b64", "l", 64}, {16, "v2.b64", "l", 64},
};

static LLVMValueRef reinterpret(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (wc_is_kind(type, LLVMPointerTypeKind))
        return LLVMBuildIntToPtr(builder, value, type, "");
    return wc_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind)
               ? LLVMBuildPtrToInt(builder, value, type, "")
               : LLVMBuildBitCast(builder, value, type, "");
}

static LLVMValueRef build_load(LLVMBuilderRef builder, const struct streaming_form *form,
                               const char *space, LLVMValueRef pointer)
{
    bool is_pair = form->size_bytes == 16;
    LLVMTypeRef word = wc_int_type(form->register_bits), bits = wc_int_type(form->size_bytes * 8);
    g_autofree char *text = g_strdup_printf("ld%s.cs.%s %s;", space, form->suffix,
                                            is_pair ? "{$0, $1}, [$2]" : "$0, [$1]");
    g_autofree char *constraints = g_strconcat(is_pair ? "=l,=" : "=", form->letter, ",l", NULL);
    LLVMValueRef words = wc_build_assembly(
        builder, text, constraints,
        is_pair ? LLVMStructTypeInContext(wc_context(), WC_TYPES(word, word), false) : word,
        &pointer, 1);
    if (!is_pair)
        return LLVMBuildTrunc(builder, words, bits, "");
    LLVMValueRef pair = LLVMGetPoison(LLVMVectorType(word, 2));
    for (unsigned i = 0; i < 2; i++)
        pair = LLVMBuildInsertElement(builder, pair, LLVMBuildExtractValue(builder, words, i, ""),
                                      wc_int(32, i), "");
    return pair;
}

static void build_store(LLVMBuilderRef builder, const struct streaming_form *form,
                        const char *space, LLVMValueRef pointer, LLVMValueRef value)
{
    bool is_pair = form->size_bytes == 16;
    LLVMTypeRef word = wc_int_type(form->register_bits);
    LLVMValueRef operands[3] = {pointer};
    value = reinterpret(builder, value,
                        is_pair ? LLVMVectorType(word, 2) : wc_int_type(form->size_bytes * 8));
    for (unsigned i = 0; i <= is_pair; i++)
        operands[1 + i] = is_pair ? LLVMBuildExtractElement(builder, value, wc_int(32, i), "")
                                  : LLVMBuildZExt(builder, value, word, "");
    g_autofree char *text =
        g_strdup_printf("st%s.cs.%s [$0], %s;", space, form->suffix, is_pair ? "{$1, $2}" : "$1");
    g_autofree char *constraints = g_strconcat(is_pair ? "l,l," : "l,", form->letter, NULL);
    wc_build_assembly(builder, text, constraints, wc_void_type(), operands, 2 + is_pair);
}

static const struct streaming_form *form_of(LLVMModuleRef module, LLVMTypeRef type,
                                            unsigned alignment)
{
    LLVMTypeRef element = wc_element_type(type);
    if (wc_is_kind(type, LLVMStructTypeKind) || wc_is_kind(type, LLVMArrayTypeKind) ||
        (element != type && wc_is_kind(element, LLVMPointerTypeKind)))
        return NULL;
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), type);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (bits == forms[i].size_bytes * UINT64_C(8) && alignment >= forms[i].size_bytes)
            return &forms[i];
    return NULL;
}

static void lower(LLVMModuleRef module, LLVMValueRef access)
{
    LLVMValueRef pointer = wc_accessed_pointer(access);
    LLVMValueRef value = LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0);
    unsigned address_space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    const struct streaming_form *form =
        form_of(module, LLVMTypeOf(value), LLVMGetAlignment(access));
    if (!form || address_space > WC_GLOBAL_SPACE || LLVMGetVolatile(access) || LLVMIsAtomic(access))
        return;
    const char *space = address_space ? ".global" : "";
    g_auto(LLVMBuilderRef) builder = wc_builder_before(access);
    if (value == access) {
        wc_replace(access, reinterpret(builder, build_load(builder, form, space, pointer),
                                       LLVMTypeOf(access)));
    } else {
        build_store(builder, form, space, pointer, value);
        LLVMInstructionEraseFromParent(access);
    }
}

void wc_nvidia_lower_streaming(LLVMModuleRef module)
{
    unsigned streaming = wc_metadata_kind("nontemporal");
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMGetMetadata(instruction, streaming) && wc_accessed_pointer(instruction))
                lower(module, instruction);
}
