#include "compiler/ir/llvm.h"

#include <llvm-c/Comdat.h>
#include <string.h>

LLVMContextRef wc_context(void)
{
    static LLVMContextRef context;
    if (!context)
        context = LLVMContextCreate();
    return context;
}

static LLVMValueRef first_instruction_from(LLVMBasicBlockRef block)
{
    while (block && !LLVMGetFirstInstruction(block))
        block = LLVMGetNextBasicBlock(block);
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef wc_first_instruction(LLVMValueRef function)
{
    return first_instruction_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef wc_next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next
                : first_instruction_from(
                      LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef wc_next_phi(LLVMValueRef phi)
{
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

LLVMValueRef wc_first_non_phi(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef wc_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMTypeRef wc_int_type(unsigned bits)
{
    return LLVMIntTypeInContext(wc_context(), bits);
}

LLVMTypeRef wc_pointer_type(void)
{
    return LLVMPointerTypeInContext(wc_context(), 0);
}

LLVMTypeRef wc_void_type(void)
{
    return LLVMVoidTypeInContext(wc_context());
}

LLVMTypeRef wc_bytes_type(uint64_t size_bytes)
{
    return LLVMArrayType2(wc_int_type(8), size_bytes);
}

LLVMTypeRef wc_element_type(LLVMTypeRef vector_or_scalar)
{
    return wc_is_kind(vector_or_scalar, LLVMVectorTypeKind) ? LLVMGetElementType(vector_or_scalar)
                                                            : vector_or_scalar;
}

bool wc_is_kind(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

unsigned wc_int_bits(LLVMTypeRef type)
{
    return wc_is_kind(type, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(type) : 0;
}

uint64_t wc_size_bytes(LLVMModuleRef module, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
}

uint64_t wc_align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

LLVMValueRef wc_int(unsigned bits, uint64_t value)
{
    return LLVMConstInt(wc_int_type(bits), bits < 64 ? value & ((1ULL << bits) - 1) : value, false);
}

LLVMValueRef wc_struct(LLVMValueRef *fields, size_t count)
{
    return LLVMConstStructInContext(wc_context(), fields, count, false);
}

bool wc_is_int(LLVMValueRef value, int64_t *number)
{
    unsigned bits = LLVMIsAConstantInt(value) ? wc_int_bits(LLVMTypeOf(value)) : 0;
    if (!bits || bits > 64)
        return false;
    *number = LLVMConstIntGetSExtValue(value);
    return true;
}

const char *wc_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void wc_rename(LLVMValueRef value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    LLVMSetValueName2(value, name, strlen(name));
}

bool wc_is_local(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

void wc_make_local(LLVMValueRef global)
{
    if (!wc_is_local(global))
        LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetComdat(global, NULL);
}

bool wc_in_section(LLVMValueRef global, const char *section)
{
    return LLVMIsAGlobalVariable(global) && g_strcmp0(LLVMGetSection(global), section) == 0;
}

static void erase_body(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        wc_replace(instruction,
                   LLVMGetFirstUse(instruction) ? LLVMGetPoison(LLVMTypeOf(instruction)) : NULL);
    WC_EACH_BLOCK(block, function)
        LLVMDeleteBasicBlock(block);
    LLVMSetPersonalityFn(function, NULL);
}

void wc_make_declaration(LLVMValueRef global)
{
    if (LLVMIsAFunction(global))
        erase_body(global);
    else
        LLVMSetInitializer(global, NULL);
    LLVMGlobalClearMetadata(global);
    LLVMSetComdat(global, NULL);
    LLVMSetLinkage(global, LLVMExternalLinkage);
}

LLVMValueRef wc_add_constant(LLVMModuleRef module, const char *name, LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

LLVMValueRef wc_add_array(LLVMModuleRef module, const char *name, LLVMTypeRef element,
                          const GPtrArray *values)
{
    if (!values->len)
        return LLVMConstNull(wc_pointer_type());
    return wc_add_constant(module, name,
                           LLVMConstArray2(element, (LLVMValueRef *)values->pdata, values->len));
}

LLVMValueRef wc_replace_global(LLVMValueRef global, LLVMTypeRef type, LLVMValueRef value,
                               unsigned address_space)
{
    LLVMModuleRef module = LLVMGetGlobalParent(global);
    g_autofree char *name = g_strdup(wc_name(global));
    LLVMSetValueName2(global, "", 0);
    LLVMValueRef new = LLVMAddGlobalInAddressSpace(module, type, name, address_space);
    LLVMSetInitializer(new, value);
    LLVMSetLinkage(new, LLVMGetLinkage(global));
    LLVMSetVisibility(new, LLVMGetVisibility(global));
    LLVMSetGlobalConstant(new, LLVMIsGlobalConstant(global));
    LLVMSetExternallyInitialized(new, LLVMIsExternallyInitialized(global));
    LLVMSetUnnamedAddress(new, LLVMGetUnnamedAddress(global));
    LLVMSetAlignment(new, LLVMGetAlignment(global));
    if (LLVMGetSection(global))
        LLVMSetSection(new, LLVMGetSection(global));

    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMGlobalAddMetadata(new, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);

    LLVMReplaceAllUsesWith(global, LLVMConstPointerCast(new, LLVMTypeOf(global)));
    LLVMDeleteGlobal(global);
    return new;
}

const char *wc_constant_text(LLVMValueRef pointer)
{
    LLVMValueRef value = LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer)
                             ? LLVMGetInitializer(pointer)
                             : NULL;
    if (value && LLVMIsNull(value))
        return "";
    if (!LLVMIsAConstantDataArray(value) || !LLVMIsConstantString(value))
        return NULL;
    size_t length;
    const char *bytes = LLVMGetAsString(value, &length);
    g_autofree char *text = g_strndup(bytes, length);
    return g_intern_string(text);
}

LLVMValueRef wc_base_object(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer) ||
           (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static unsigned attribute_kind(const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    g_assert(kind);
    return kind;
}

LLVMAttributeRef wc_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name)
{
    return LLVMIsAFunction(holder)
               ? LLVMGetEnumAttributeAtIndex(holder, index, attribute_kind(name))
               : LLVMGetCallSiteEnumAttribute(holder, index, attribute_kind(name));
}

void wc_put_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute)
{
    if (LLVMIsAFunction(holder))
        LLVMAddAttributeAtIndex(holder, index, attribute);
    else
        LLVMAddCallSiteAttribute(holder, index, attribute);
}

void wc_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name,
                      uint64_t value)
{
    wc_put_attribute(holder, index,
                     LLVMCreateEnumAttribute(wc_context(), attribute_kind(name), value));
}

void wc_add_type_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name,
                           LLVMTypeRef type)
{
    wc_put_attribute(holder, index,
                     LLVMCreateTypeAttribute(wc_context(), attribute_kind(name), type));
}

void wc_remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name)
{
    if (LLVMIsAFunction(holder))
        LLVMRemoveEnumAttributeAtIndex(holder, index, attribute_kind(name));
    else
        LLVMRemoveCallSiteEnumAttribute(holder, index, attribute_kind(name));
}

void wc_copy_attributes(LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index)
{
    bool is_function = LLVMIsAFunction(from);
    unsigned count = is_function ? LLVMGetAttributeCountAtIndex(from, index)
                                 : LLVMGetCallSiteAttributeCount(from, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        wc_put_attribute(to, index, attributes[i]);
}

LLVMTypeRef wc_byval_type(LLVMValueRef holder, unsigned parameter)
{
    LLVMAttributeRef byval = wc_attribute(holder, parameter + 1, "byval");
    return byval ? LLVMGetTypeAttributeValue(byval) : NULL;
}

void wc_set_text_attribute(LLVMValueRef function, const char *key, const char *value)
{
    LLVMAddTargetDependentFunctionAttr(function, key, value);
}

bool wc_has_text_attribute(LLVMValueRef function, const char *key)
{
    return LLVMGetStringAttributeAtIndex(function, WC_FUNCTION_INDEX, key, strlen(key));
}

unsigned wc_metadata_kind(const char *name)
{
    return LLVMGetMDKindIDInContext(wc_context(), name, strlen(name));
}

void wc_set_metadata(LLVMValueRef holder, const char *name, LLVMValueRef *values, size_t count)
{
    g_autofree LLVMMetadataRef *operands = g_new(LLVMMetadataRef, count);
    for (size_t i = 0; i < count; i++)
        operands[i] = LLVMValueAsMetadata(values[i]);
    LLVMMetadataRef node = LLVMMDNodeInContext2(wc_context(), operands, count);
    if (LLVMIsAInstruction(holder))
        LLVMSetMetadata(holder, wc_metadata_kind(name), LLVMMetadataAsValue(wc_context(), node));
    else
        LLVMGlobalSetMetadata(holder, wc_metadata_kind(name), node);
}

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
    WC_EACH_BLOCK(block, from) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
    for (unsigned i = 0; i < LLVMCountParams(from); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(from, i), LLVMGetParam(to, i));
    LLVMSetSubprogram(to, LLVMGetSubprogram(from));
    LLVMSetSubprogram(from, NULL);
}

LLVMValueRef wc_callee(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

const char *wc_callee_name(LLVMValueRef instruction)
{
    LLVMValueRef callee = wc_callee(instruction);
    return callee ? wc_name(callee) : "";
}

bool wc_calls_intrinsic(LLVMValueRef instruction, const char *name)
{
    const char *callee = wc_callee_name(instruction);
    size_t length = strlen(name);
    return strncmp(callee, name, length) == 0 && (!callee[length] || callee[length] == '.');
}

static bool is_call_use(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsACallInst(user) && LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1) == use;
}

GPtrArray *wc_calls_of(LLVMModuleRef module, const char *name)
{
    GPtrArray *calls = g_ptr_array_new();
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (function)
        WC_EACH_USE(use, function)
            if (is_call_use(use))
                g_ptr_array_add(calls, LLVMGetUser(use));
    return calls;
}

bool wc_is_address_taken(LLVMValueRef function)
{
    WC_EACH_USE(use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_dead_constant =
            LLVMIsAConstant(user) && !LLVMIsAGlobalValue(user) && !LLVMGetFirstUse(user);
        if (!is_call_use(use) && !is_dead_constant)
            return true;
    }
    return false;
}

LLVMValueRef wc_accessed_pointer(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(instruction, 0);
    case LLVMStore:
        return LLVMGetOperand(instruction, 1);
    default:
        return NULL;
    }
}

LLVMValueRef wc_written_pointer(LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return LLVMGetOperand(instruction, 0);
    return LLVMIsALoadInst(instruction) ? NULL : wc_accessed_pointer(instruction);
}
