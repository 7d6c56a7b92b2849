/* The state, shared memory and what a kernel's arguments point to never overlap. Saying so, in the
 * form of type-based alias information, lets LLVM lift loads out of the loop over threads. */
#include "compiler/back/cpu/vector/prepare/kernel.h"

#include <string.h>

static LLVMMetadataRef text(const char *string)
{
    return LLVMMDStringInContext2(wc_context(), string, strlen(string));
}

static LLVMMetadataRef node(LLVMMetadataRef *items, size_t count)
{
    return LLVMMDNodeInContext2(wc_context(), items, count);
}

static LLVMValueRef tag_for(const char *kind)
{
    LLVMMetadataRef zero = LLVMValueAsMetadata(wc_int(64, 0));
    LLVMMetadataRef root = node(WC_LIST(LLVMMetadataRef, text("warpc memory")));
    LLVMMetadataRef type = node(WC_LIST(LLVMMetadataRef, text(kind), root, zero));
    return LLVMMetadataAsValue(wc_context(), node(WC_LIST(LLVMMetadataRef, type, type, zero)));
}

void wc_tag_memory_kinds(LLVMValueRef region)
{
    if (!wc_is_region(region))
        return;
    unsigned tbaa = wc_metadata_kind("tbaa");
    WC_EACH_INSTRUCTION(instruction, region) {
        LLVMValueRef pointer = wc_accessed_pointer(instruction);
        const char *kind = pointer ? wc_memory_kind_of(region, pointer) : NULL;
        LLVMSetMetadata(instruction, tbaa, kind ? tag_for(kind) : NULL);
    }
}
