/* Adds and replaces instructions and functions. */
#include "compiler/ir/llvm.h"

#include <string.h>

LLVMBuilderRef wc_builder_before(LLVMValueRef instruction)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(wc_context());
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    return builder;
}

LLVMBuilderRef wc_builder_at_end(LLVMBasicBlockRef block)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(wc_context());
    LLVMPositionBuilderAtEnd(builder, block);
    return builder;
}

LLVMBasicBlockRef wc_add_block(LLVMValueRef function, const char *name)
{
    return LLVMAppendBasicBlockInContext(wc_context(), function, name);
}

LLVMModuleRef wc_builder_module(LLVMBuilderRef builder)
{
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
}

LLVMValueRef wc_build_alloca(LLVMBuilderRef builder, LLVMTypeRef type, unsigned alignment)
{
    LLVMBasicBlockRef entry =
        LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    g_auto(LLVMBuilderRef) top = wc_builder_at_end(entry);
    LLVMPositionBuilder(top, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef alloca = LLVMBuildAlloca(top, type, "");
    if (alignment)
        LLVMSetAlignment(alloca, alignment);
    return alloca;
}

LLVMValueRef wc_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t offset_bytes)
{
    if (!offset_bytes)
        return pointer;
    return LLVMBuildGEP2(builder, wc_int_type(8), pointer, WC_VALUES(wc_int(64, offset_bytes)), "");
}

LLVMValueRef wc_build_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer,
                           unsigned alignment)
{
    LLVMValueRef load = LLVMBuildLoad2(builder, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef wc_build_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer,
                            unsigned alignment)
{
    LLVMValueRef store = LLVMBuildStore(builder, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef wc_build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                           size_t count)
{
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}

static LLVMTypeRef type_taking(LLVMTypeRef result, LLVMValueRef *arguments, size_t count)
{
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (size_t i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return LLVMFunctionType(result, types, count, false);
}

LLVMValueRef wc_build_named_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *arguments, size_t count)
{
    LLVMValueRef function = LLVMGetOrInsertFunction(wc_builder_module(builder), name, strlen(name),
                                                    type_taking(result, arguments, count));
    return wc_build_call(builder, function, arguments, count);
}

LLVMValueRef wc_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads,
                                size_t overload_count, LLVMValueRef *arguments, size_t count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    g_assert(id);
    return wc_build_call(
        builder,
        LLVMGetIntrinsicDeclaration(wc_builder_module(builder), id, overloads, overload_count),
        arguments, count);
}

LLVMValueRef wc_build_assembly(LLVMBuilderRef builder, const char *text, const char *constraints,
                               LLVMTypeRef result, LLVMValueRef *arguments, size_t count)
{
    LLVMTypeRef type = type_taking(result, arguments, count);
    LLVMValueRef assembly =
        LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true, false,
                         LLVMInlineAsmDialectATT, false);
    return LLVMBuildCall2(builder, type, assembly, arguments, count, "");
}

void wc_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from)
{
    LLVMAddIncoming(phi, &value, &from, 1);
}

void wc_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    if (value && !wc_is_kind(LLVMTypeOf(instruction), LLVMVoidTypeKind))
        LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef wc_add_successor(LLVMValueRef old, LLVMTypeRef type)
{
    g_autofree char *name = g_strdup(wc_name(old));
    LLVMSetValueName2(old, "", 0);
    LLVMValueRef function = LLVMAddFunction(LLVMGetGlobalParent(old), name, type);
    LLVMSetLinkage(function, LLVMGetLinkage(old));
    wc_copy_attributes(function, old, WC_FUNCTION_INDEX);
    for (unsigned index = 0; index <= LLVMCountParams(old); index++)
        wc_copy_attributes(function, old, index);
    return function;
}

LLVMValueRef wc_add_inline_function(LLVMModuleRef module, LLVMTypeRef result,
                                    LLVMValueRef *arguments, size_t count)
{
    LLVMValueRef function =
        LLVMAddFunction(module, "warpc.inline", type_taking(result, arguments, count));
    wc_make_local(function);
    wc_add_attribute(function, WC_FUNCTION_INDEX, "alwaysinline", 0);
    return function;
}

void wc_move_body(LLVMValueRef to, LLVMValueRef from)
{
    if (LLVMIsDeclaration(from))
        return;
    WC_EACH_BLOCK(block, from) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
    g_auto(LLVMBuilderRef) builder = wc_builder_before(wc_first_instruction(to));
    for (unsigned i = 0; i < LLVMCountParams(from); i++) {
        LLVMValueRef value = LLVMGetParam(to, i);
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(from, i));
        if (LLVMTypeOf(value) != type)
            value = wc_is_kind(type, LLVMPointerTypeKind)
                        ? LLVMBuildAddrSpaceCast(builder, value, type, "")
                        : wc_build_load(builder, type, value, 1);
        LLVMReplaceAllUsesWith(LLVMGetParam(from, i), value);
    }
    LLVMSetSubprogram(to, LLVMGetSubprogram(from));
    LLVMSetSubprogram(from, NULL);
}
