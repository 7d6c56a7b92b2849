/* Reading, writing, verifying and printing modules. */
#include "support/files.h"
#include "compiler/ir/module.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>
#include <string.h>

wc_status wc_parse_module(GBytes *bytes, const char *name, LLVMModuleRef *module)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
        g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), name);
    char *message;
    bool failed = LLVMParseIRInContext2(wc_context(), buffer, module, &message);
    LLVMDisposeMemoryBuffer(buffer);
    return failed ? wc_fail_with_llvm("cannot read device IR", message) : WC_OK;
}

wc_status wc_read_module(const char *path, LLVMModuleRef *module)
{
    g_autoptr(GBytes) bytes = NULL;
    WC_TRY(wc_read_file(path, &bytes));
    return wc_parse_module(bytes, path, module);
}

GBytes *wc_bitcode(LLVMModuleRef module)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    GBytes *bytes = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return bytes;
}

wc_status wc_write_module_text(LLVMModuleRef module, const char *path)
{
    char *text = LLVMPrintModuleToString(module);
    wc_status status = wc_write_file(path, text, strlen(text));
    LLVMDisposeMessage(text);
    return status;
}

enum { KEY = 1, VALUE };

static void change_flag(LLVMModuleRef module, const char *key, unsigned part, LLVMMetadataRef to)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.module.flags");
    g_autofree LLVMValueRef *flags = g_new(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, "llvm.module.flags", flags);
    LLVMMetadataRef wanted = LLVMMDStringInContext2(wc_context(), key, strlen(key));
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueAsMetadata(LLVMGetOperand(flags[i], KEY)) == wanted)
            LLVMReplaceMDNodeOperandWith(flags[i], part, to);
}

void wc_change_module_flag(LLVMModuleRef module, const char *key, unsigned value)
{
    change_flag(module, key, VALUE, LLVMValueAsMetadata(wc_int(32, value)));
}

/* LLVM-C cannot remove a flag, but one with another key means nothing. */
void wc_drop_module_flag(LLVMModuleRef module, const char *key)
{
    g_autofree char *other = g_strconcat("dropped.", key, NULL);
    change_flag(module, key, KEY, LLVMMDStringInContext2(wc_context(), other, strlen(other)));
}

wc_status wc_verify(LLVMModuleRef module, const char *stage)
{
    wc_dump_stage(module, stage);
    char *message;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
        g_autofree char *what = g_strdup_printf("internal error: invalid IR at '%s'", stage);
        return wc_fail_with_llvm(what, message);
    }
    LLVMDisposeMessage(message);
    return WC_OK;
}

void wc_dump_stage(LLVMModuleRef module, const char *stage)
{
    const char *wanted = g_getenv("WARPC_DUMP_IR");
    bool wants_all = g_strcmp0(wanted, "all") == 0;
    if (wants_all)
        g_printerr("; After %s\n", stage);
    if (wants_all || g_strcmp0(wanted, stage) == 0)
        LLVMDumpModule(module);
}
