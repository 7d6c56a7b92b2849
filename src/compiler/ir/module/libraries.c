/* Linking other IR into a module. */
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "support/files.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

wc_status wc_open_library(const char *path, LLVMModuleRef *library)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        return wc_fail_with_llvm(path, message);
    if (LLVMGetBitcodeModuleInContext2(wc_context(), buffer, library))
        return wc_fail("%s is not a bitcode library", path);
    return WC_OK;
}

/* The linker takes a linkonce definition only if it is needed. */
static void offer(LLVMValueRef global)
{
    if (!LLVMIsDeclaration(global) && !wc_is_local(global) &&
        LLVMGetLinkage(global) != LLVMAppendingLinkage)
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
}

static void take(LLVMValueRef global)
{
    if (LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage)
        wc_make_local(global);
}

static void each_global_value(LLVMModuleRef module, void (*visit)(LLVMValueRef))
{
    WC_EACH_FUNCTION(function, module)
        visit(function);
    WC_EACH_GLOBAL(global, module)
        visit(global);
}

/* A device link leaves a numbered copy of the function for each file. */
static void prefer_native(LLVMValueRef function, LLVMModuleRef library)
{
    if (!g_str_has_prefix(wc_name(function), WC_DEFAULT_PREFIX))
        return;
    const char *operation = wc_name(function) + strlen(WC_DEFAULT_PREFIX);
    g_autofree char *name =
        g_strdup_printf(WC_NATIVE_PREFIX "%.*s", (int)strcspn(operation, "."), operation);
    if (!LLVMGetNamedFunction(library, name))
        return;
    LLVMReplaceAllUsesWith(function,
                           LLVMGetOrInsertFunction(LLVMGetGlobalParent(function), name,
                                                   strlen(name), LLVMGlobalGetValueType(function)));
    LLVMDeleteFunction(function);
}

wc_status wc_link_library(LLVMModuleRef module, LLVMModuleRef library)
{
    WC_EACH_FUNCTION(function, module)
        prefer_native(function, library);
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
    each_global_value(library, offer);
    if (LLVMLinkModules2(module, library))
        return WC_FAILED;
    each_global_value(module, take);
    return WC_OK;
}

char *wc_device_library_path(const char *name)
{
    g_autofree char *relative = g_strdup_printf("lib/warpc/%s.bc", name);
    return wc_installed_path(relative);
}

wc_status wc_link_device_library(LLVMModuleRef module, const char *name)
{
    g_autofree char *path = wc_device_library_path(name);
    LLVMModuleRef library;
    WC_TRY(wc_open_library(path, &library));
    return wc_link_library(module, library);
}

LLVMValueRef wc_place_if_large(LLVMValueRef variable)
{
    enum { LARGE_BYTES = 16 << 20 };
    LLVMModuleRef module = LLVMGetGlobalParent(variable), holder;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    LLVMValueRef value = LLVMGetInitializer(variable);
    if (!value || !LLVMIsNull(value) || wc_size_bytes(module, type) < LARGE_BYTES)
        return variable;
    /* LLVM-C cannot set a variable's code model. */
    g_autofree char *text = g_strdup_printf("@warpc.large = global [%" G_GUINT64_FORMAT
                                            " x i8] zeroinitializer, code_model \"large\"",
                                            wc_size_bytes(module, type));
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    if (wc_parse_module(bytes, "", &holder) || LLVMLinkModules2(module, holder))
        g_error("cannot place a large variable");
    LLVMSetGlobalConstant(variable, false); /* or the file would hold its zeros */
    return wc_succeed_global(LLVMGetNamedGlobal(module, "warpc.large"), variable);
}
