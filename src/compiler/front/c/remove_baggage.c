/* In: a copy of the host's IR. Out: the same without what only the host's tools and flags put
 * there, so that neither `CFLAGS` nor glibc's headers decide whether a kernel compiles. */
#include "compiler/front/c/steps.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

/* Only the host's linker knows whether another file overrides a weak definition. So its uses go to
 * a weak declaration that only the host has, and a kernel that reaches one is refused. */
static void divert_if_weak(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if ((linkage != LLVMWeakAnyLinkage && linkage != LLVMWeakODRLinkage) ||
        !LLVMGetFirstUse(global))
        return;
    LLVMModuleRef module = LLVMGetGlobalParent(global);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    g_autofree char *name = g_strconcat(WC_HOST_PREFIX, wc_name(global), NULL);
    LLVMValueRef stand_in = wc_is_kind(type, LLVMFunctionTypeKind)
                                ? LLVMAddFunction(module, name, type)
                                : LLVMAddGlobal(module, type, name);
    LLVMSetLinkage(stand_in, LLVMExternalWeakLinkage);
    LLVMReplaceAllUsesWith(global, stand_in);
}

static void remove_host_structure(LLVMModuleRef module)
{
    LLVMSetModuleInlineAsm2(module, "", 0);
    WC_EACH_GLOBAL(global, module)
        if (LLVMGetLinkage(global) == LLVMAppendingLinkage)
            LLVMDeleteGlobal(global);
        else if (LLVMIsGlobalConstant(global))
            divert_if_weak(global);
    WC_EACH_FUNCTION(function, module)
        divert_if_weak(function);
    WC_EACH_(LLVMValueRef, alias, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias)
    {
        divert_if_weak(alias);
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
    WC_EACH_(LLVMValueRef, ifunc, LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc)
    {
        g_autofree char *name = g_strconcat(WC_HOST_PREFIX, wc_name(ifunc), NULL);
        LLVMReplaceAllUsesWith(ifunc, LLVMAddFunction(module, name, LLVMGlobalGetValueType(ifunc)));
        LLVMEraseGlobalIFunc(ifunc);
    }
}

/* _FORTIFY_SOURCE gives printf a first argument. */
static void unfortify_printf(LLVMModuleRef module)
{
    LLVMTypeRef type = LLVMFunctionType(wc_int_type(32), WC_TYPES(wc_pointer_type()), true);
    g_autoptr(GPtrArray) calls = wc_calls_of(module, "__printf_chk");
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        unsigned count = LLVMGetNumArgOperands(call) - 1;
        g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
        for (unsigned i = 0; i < count; i++)
            arguments[i] = LLVMGetOperand(call, i + 1);
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        wc_replace(call,
                   wc_build_call(builder,
                                 LLVMGetOrInsertFunction(module, "printf", strlen("printf"), type),
                                 arguments, count));
    }
}

/* Drops what is said to the host's compiler or profiler, and means nothing elsewhere. */
static void drop_hint(LLVMValueRef call)
{
    LLVMValueRef assembly = LLVMIsAInlineAsm(LLVMGetCalledValue(call));
    size_t length = 1;
    if (assembly)
        LLVMGetInlineAsmAsmString(assembly, &length);
    if (!length && LLVMGetNumArgOperands(call) == 0 &&
        wc_is_kind(LLVMTypeOf(call), LLVMVoidTypeKind)) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
        LLVMInstructionEraseFromParent(call);
    } else if (wc_calls_intrinsic(call, "llvm.prefetch") ||
               wc_calls_intrinsic(call, "llvm.instrprof")) {
        LLVMInstructionEraseFromParent(call);
    }
}

/* Nothing on a device throws, whatever -fexceptions prepares for. */
static void remove_exceptions(LLVMValueRef function)
{
    if (!LLVMHasPersonalityFn(function))
        return;
    wc_optimise_function(function, NULL, "lower-invoke,unreachableblockelim");
    LLVMSetPersonalityFn(function, NULL);
}

void wc_remove_baggage(LLVMModuleRef module)
{
    remove_host_structure(module);
    /* The device libraries have no wchar_t, but would not link under -fshort-wchar. */
    wc_change_module_flag(module, "wchar_size", sizeof(wchar_t));
    WC_EACH_FUNCTION(function, module) {
        remove_exceptions(function);
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsACallInst(instruction))
                drop_hint(instruction);
    }
    unfortify_printf(module);
}
