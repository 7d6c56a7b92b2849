/* The names, linkage and values of functions and variables. */
#include "compiler/ir/llvm.h"

#include <llvm-c/Comdat.h>
#include <string.h>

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
    LLVMValueRef new =
        LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(global), type, "", address_space);
    LLVMSetInitializer(new, value);
    return wc_succeed_global(new, global);
}

LLVMValueRef wc_succeed_global(LLVMValueRef new, LLVMValueRef global)
{
    g_autofree char *name = g_strdup(wc_name(global));
    LLVMSetValueName2(global, "", 0);
    wc_rename(new, "%s", name);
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
