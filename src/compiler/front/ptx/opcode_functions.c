/* The library has one general function for all forms of an instruction. It is folded once for each
 * opcode that is used, and only the small result is inlined at each use. */
#include "compiler/front/ptx/translate.h"
#include "compiler/ir/module.h"
#include "compiler/passes/passes.h"

#define OPCODE_PREFIX "warpc.opcode."
#define COMBINE "instcombine<no-verify-fixpoint>"

static LLVMTypeRef result_type(const struct ptx_opcode *opcode)
{
    LLVMTypeRef types[PTX_MAX_VALUES];
    unsigned count = 0;
    for (const struct ptx_slot *slot = opcode->slots; slot->is_result; slot++)
        for (unsigned i = 0; i < MAX(slot->length, 1); i++)
            types[count++] = wc_int_type(ptx_bits(slot->type));
    return LLVMStructTypeInContext(wc_context(), types, count, false);
}

/* The call is that of PTX_INSTRUCTION() in devicelib/ptx/library.h. */
static void define(LLVMValueRef function, const struct ptx_opcode *opcode)
{
    enum { WORD_BYTES = 8 };
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    LLVMTypeRef word = wc_int_type(64), words = wc_bytes_type(PTX_MAX_VALUES * WORD_BYTES);
    LLVMValueRef in = LLVMBuildAlloca(builder, words, ""),
                 out = LLVMBuildAlloca(builder, words, "");
    LLVMSetAlignment(in, WORD_BYTES);
    LLVMSetAlignment(out, WORD_BYTES);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        wc_build_store(builder,
                       LLVMBuildZExtOrBitCast(builder, LLVMGetParam(function, i), word, ""),
                       wc_build_offset(builder, in, i * WORD_BYTES), WORD_BYTES);

    const struct ptx_modifiers *how = &opcode->modifiers;
    g_autofree char *name = g_strconcat(PTX_LIBRARY_PREFIX, opcode->function, NULL);
    wc_build_named_call(builder, name, wc_void_type(),
                        WC_VALUES(wc_int(64, how->flags), wc_int(32, how->variant),
                                  wc_int(32, how->types[0]), wc_int(32, how->types[1]),
                                  wc_int(32, how->types[2]), in, out));

    LLVMTypeRef type = result_type(opcode);
    LLVMValueRef results = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
        LLVMValueRef value =
            wc_build_load(builder, word, wc_build_offset(builder, out, i * WORD_BYTES), WORD_BYTES);
        value = LLVMBuildTruncOrBitCast(builder, value, LLVMStructGetTypeAtIndex(type, i), "");
        results = LLVMBuildInsertValue(builder, results, value, i, "");
    }
    LLVMBuildRet(builder, results);
}

LLVMValueRef wc_ptx_build_opcode(LLVMBuilderRef builder, LLVMModuleRef opcodes,
                                 const struct ptx_opcode *opcode, LLVMValueRef *sources,
                                 unsigned count)
{
    g_autofree char *name = g_strconcat(OPCODE_PREFIX, opcode->text, NULL);
    LLVMValueRef call = wc_build_named_call(builder, name, result_type(opcode), sources, count);
    if (!LLVMGetNamedFunction(opcodes, name))
        define(LLVMAddFunction(opcodes, name, LLVMGetCalledFunctionType(call)), opcode);
    return call;
}

/* A vector's elements are loaded or stored one by one, but it must be aligned as a whole. */
static void align_vector(LLVMValueRef function)
{
    if (!g_regex_match_simple("^" OPCODE_PREFIX "(ld|st)\\.(?!param)", wc_name(function), 0, 0))
        return;
    LLVMValueRef first = NULL;
    unsigned size_bytes = 0;
    WC_EACH_INSTRUCTION(instruction, function)
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
            first = first ? first : instruction;
            size_bytes += LLVMGetAlignment(instruction);
        }
    if (first && !(size_bytes & (size_bytes - 1)))
        LLVMSetAlignment(first, size_bytes);
}

/* C has no unordered atomics, which is how wc_ptx_find_polls() knows these accesses. */
static void mark_cache_operator(LLVMValueRef function)
{
    if (!g_regex_match_simple("^" OPCODE_PREFIX
                              "(ld|st)(?!.*\\.(nc|volatile)\\b).*\\.(ca|cg|wb|wt)\\b",
                              wc_name(function), 0, 0))
        return;
    WC_EACH_INSTRUCTION(access, function)
        if (wc_accessed_pointer(access))
            LLVMSetOrdering(access, LLVMAtomicOrderingUnordered);
}

wc_status wc_ptx_inline_opcodes(LLVMModuleRef module, LLVMModuleRef opcodes, bool is_checked)
{
    WC_TRY(wc_link_device_library(opcodes, "ptx"));
    wc_reset_attributes(opcodes);
    /* Loops in the library have fixed counts, and nest two deep. */
    wc_optimise(opcodes, NULL,
                "always-inline,globaldce,function(sroa,sccp,simplifycfg,loop(loop-rotate,"
                "loop-unroll-full),sroa," COMBINE ",simplifycfg,loop(loop-unroll-full),sroa,"
                "early-cse," COMBINE ",simplifycfg," COMBINE ")");
    WC_EACH_FUNCTION(function, opcodes) {
        if (!g_str_has_prefix(wc_name(function), OPCODE_PREFIX))
            continue;
        wc_add_attribute(function, WC_FUNCTION_INDEX, "alwaysinline", 0);
        mark_cache_operator(function);
        if (is_checked)
            align_vector(function);
    }
    WC_TRY(wc_link_library(module, opcodes));
    wc_reset_attributes(module);
    wc_optimise(module, NULL,
                "function(mem2reg),always-inline,function(instsimplify,simplifycfg,sroa)");
    return wc_verify(module, "ptx");
}
