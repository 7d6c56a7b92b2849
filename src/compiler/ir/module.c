#include "compiler/ir/module.h"

#include "abi/host.h"
#include "compiler/ir/assembly.h"
#include "compiler/ir/vocabulary.h"
#include "support/files.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool llvm_has_failed;

static wc_status fail_with(const char *what, char *llvm_message)
{
    wc_status status = wc_fail("%s: %s", what, g_strchomp(llvm_message));
    LLVMDisposeMessage(llvm_message);
    return status;
}

static void on_fatal_error(const char *reason)
{
    wc_fail("cannot generate device code: %s", reason);
    _exit(EXIT_FAILURE);
}

/* Its warnings are about loops that it did not unroll, and the like. */
static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused G_GNUC_UNUSED)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    if (!wc_blame_assembly(description, description))
        wc_fail("in device code: %s", g_strchomp(description));
    LLVMDisposeMessage(description);
    llvm_has_failed = true;
}

void wc_start_llvm(void)
{
    LLVMResetFatalErrorHandler();
    LLVMInstallFatalErrorHandler(on_fatal_error);
    LLVMContextSetDiagnosticHandler(wc_context(), on_diagnostic, NULL);
}

void wc_set_llvm_options(const char *const *options, size_t count)
{
    g_autofree const char **words = g_new(const char *, count + 1);
    words[0] = "warpc";
    memcpy(words + 1, options, count * sizeof *options);
    LLVMParseCommandLineOptions((int)count + 1, words, NULL);
}

wc_status wc_parse_module(GBytes *bytes, const char *name, LLVMModuleRef *module)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
        g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), name);
    char *message;
    bool failed = LLVMParseIRInContext2(wc_context(), buffer, module, &message);
    LLVMDisposeMemoryBuffer(buffer);
    return failed ? fail_with("cannot read device IR", message) : WC_OK;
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

void wc_change_module_flag(LLVMModuleRef module, const char *key, unsigned value)
{
    enum { KEY = 1, VALUE };
    unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.module.flags");
    g_autofree LLVMValueRef *flags = g_new(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, "llvm.module.flags", flags);
    LLVMMetadataRef wanted = LLVMMDStringInContext2(wc_context(), key, strlen(key));
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueAsMetadata(LLVMGetOperand(flags[i], KEY)) == wanted)
            LLVMReplaceMDNodeOperandWith(flags[i], VALUE, LLVMValueAsMetadata(wc_int(32, value)));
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
        on_fatal_error("cannot place a large variable");
    LLVMSetGlobalConstant(variable, false); /* or the file would hold its zeros */
    return wc_succeed_global(LLVMGetNamedGlobal(module, "warpc.large"), variable);
}

wc_status wc_open_library(const char *path, LLVMModuleRef *library)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        return fail_with(path, message);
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

#define START_PART(name, part) LLVMInitialize##name##part()
#define START_TARGET(name)                                                               \
    (START_PART(name, TargetInfo), START_PART(name, Target), START_PART(name, TargetMC), \
     START_PART(name, AsmPrinter))
#define START_WITH_PARSER(name) (START_TARGET(name), START_PART(name, AsmParser))

LLVMTargetMachineRef wc_target_machine(const char *triple, const char *processor,
                                       const char *features, LLVMCodeGenOptLevel level)
{
    if (g_str_has_prefix(triple, "nvptx"))
        START_TARGET(NVPTX);
    else if (g_str_has_prefix(triple, "amdgcn"))
        START_WITH_PARSER(AMDGPU);
    else
        START_WITH_PARSER(WC_HOST_LLVM_TARGET);
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        on_fatal_error(message);
    return LLVMCreateTargetMachine(target, triple, processor, features, level, LLVMRelocPIC,
                                   LLVMCodeModelDefault);
}

void wc_set_target(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMSetTarget(module, triple);
    LLVMDisposeMessage(triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
}

static LLVMPassBuilderOptionsRef pass_options(void)
{
    static LLVMPassBuilderOptionsRef options;
    if (!options) {
        options = LLVMCreatePassBuilderOptions();
        /* Threads are the vector dimension, on every device. */
        LLVMPassBuilderOptionsSetLoopVectorization(options, false);
        LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    }
    return options;
}

static void expect_success(LLVMErrorRef error)
{
    if (error)
        on_fatal_error(LLVMGetErrorMessage(error));
}

void wc_optimise(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline)
{
    expect_success(LLVMRunPasses(module, pipeline, machine, pass_options()));
}

void wc_optimise_function(LLVMValueRef function, LLVMTargetMachineRef machine, const char *pipeline)
{
    expect_success(LLVMRunPassesOnFunction(function, pipeline, machine, pass_options()));
}

wc_status wc_verify(LLVMModuleRef module, const char *stage)
{
    wc_dump_stage(module, stage);
    char *message;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
        g_autofree char *what = g_strdup_printf("internal error: invalid IR at '%s'", stage);
        return fail_with(what, message);
    }
    LLVMDisposeMessage(message);
    return WC_OK;
}

void wc_dump_stage(LLVMModuleRef module, const char *stage)
{
    if (g_strcmp0(g_getenv("WARPC_DUMP_IR"), stage) == 0)
        LLVMDumpModule(module);
}

wc_status wc_generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine,
                           LLVMCodeGenFileType type, const char *path)
{
    char *message;
    if (LLVMTargetMachineEmitToFile(machine, module, path, type, &message))
        return fail_with("cannot generate device code", message);
    return llvm_has_failed ? WC_FAILED : WC_OK;
}
