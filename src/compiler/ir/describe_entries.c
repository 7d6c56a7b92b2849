/* LLVM writes lines only for a function that has a description, whatever is inlined into it. Out:
 * each kernel's entry has one, with the place of the body that it calls. */
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

static LLVMValueRef body_of(LLVMValueRef entry)
{
    LLVMValueRef body = entry;
    WC_EACH_INSTRUCTION(instruction, entry)
        if (wc_callee(instruction) && LLVMGetSubprogram(wc_callee(instruction)))
            body = wc_callee(instruction);
    return body;
}

static void describe(LLVMValueRef entry, struct wc_location place)
{
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(LLVMGetGlobalParent(entry));
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, place.file, strlen(place.file), ".", 1);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC11, file, "", 0, true, "", 0, 0,
                                   "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0,
                                   "", 0);
    LLVMMetadataRef scope = LLVMDIBuilderCreateFunction(
        builder, file, wc_name(entry), strlen(wc_name(entry)), "", 0, file, place.line,
        LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero), false, true,
        place.line, LLVMDIFlagZero, true);
    LLVMSetSubprogram(entry, scope);
    WC_EACH_INSTRUCTION(instruction, entry)
        LLVMInstructionSetDebugLoc(instruction, LLVMDIBuilderCreateDebugLocation(
                                                    wc_context(), place.line, 0, scope, NULL));
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
}

void wc_describe_entries(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        if (wc_is_kernel(function) && !LLVMGetSubprogram(function))
            describe(function, wc_location_of(body_of(function)));
}
