/* Gives instructions their lines, for the reports of --check: those of the source if the PTX has
 * .loc directives, else its own. */
#include "compiler/front/ptx/translate.h"

#include <string.h>

struct ptx_lines {
    LLVMDIBuilderRef builder;
    const ptx_module *source;
    LLVMMetadataRef own_file;
};

static LLVMMetadataRef add_file(const struct ptx_lines *lines, const char *path)
{
    return LLVMDIBuilderCreateFile(lines->builder, path, strlen(path), "", 0);
}

struct ptx_lines *wc_ptx_begin_lines(LLVMModuleRef module, const ptx_module *source,
                                     const char *path)
{
    static const char flag[] = "Debug Info Version";
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorWarning, flag, strlen(flag),
                      LLVMValueAsMetadata(wc_int(32, LLVMDebugMetadataVersion())));
    struct ptx_lines *lines = g_new(struct ptx_lines, 1);
    *lines = (struct ptx_lines){.builder = LLVMCreateDIBuilder(module), .source = source};
    /* The folder is a temporary one, and the code outlives it in the cache. */
    g_autofree char *name = g_path_get_basename(path);
    lines->own_file = add_file(lines, name);
    LLVMDIBuilderCreateCompileUnit(lines->builder, LLVMDWARFSourceLanguageC11, lines->own_file, "",
                                   0, true, "", 0, 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0,
                                   false, false, "", 0, "", 0);
    return lines;
}

void wc_ptx_end_lines(struct ptx_lines *lines)
{
    if (!lines)
        return;
    LLVMDIBuilderFinalize(lines->builder);
    LLVMDisposeDIBuilder(lines->builder);
    g_free(lines);
}

void wc_ptx_set_line(const struct ptx_lines *lines, LLVMBuilderRef builder, struct ptx_line line)
{
    if (!lines)
        return;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMMetadataRef file = lines->own_file, scope = LLVMGetSubprogram(function);
    if (!scope) {
        const char *name = wc_name(function);
        scope = LLVMDIBuilderCreateFunction(
            lines->builder, file, name, strlen(name), "", 0, file, line.own,
            LLVMDIBuilderCreateSubroutineType(lines->builder, file, NULL, 0, LLVMDIFlagZero), true,
            true, line.own, LLVMDIFlagZero, true);
        LLVMSetSubprogram(function, scope);
    }
    const char *path =
        line.source ? g_hash_table_lookup(lines->source->files, GUINT_TO_POINTER(line.file)) : NULL;
    if (path)
        scope =
            LLVMDIBuilderCreateLexicalBlockFile(lines->builder, scope, add_file(lines, path), 0);
    LLVMSetCurrentDebugLocation2(
        builder, LLVMDIBuilderCreateDebugLocation(wc_context(), path ? line.source : line.own, 1,
                                                  scope, NULL));
}
