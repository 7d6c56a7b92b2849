/* Attributes and metadata, by name. */
#include "compiler/ir/llvm.h"

#include <string.h>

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

LLVMValueRef wc_global_metadata(LLVMValueRef global, const char *name)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == wc_metadata_kind(name))
            node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    LLVMDisposeValueMetadataEntries(entries);
    return node ? LLVMMetadataAsValue(wc_context(), node) : NULL;
}

void wc_set_number(LLVMValueRef global, const char *key, uint64_t number)
{
    wc_set_metadata(global, key, WC_VALUES(wc_int(64, number)));
}

uint64_t wc_number_of(LLVMValueRef global, const char *key)
{
    LLVMValueRef node = wc_global_metadata(global, key);
    return node ? LLVMConstIntGetZExtValue(LLVMGetOperand(node, 0)) : 0;
}
