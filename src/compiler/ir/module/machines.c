/* LLVM's optimiser and code generators, and their errors. */
#include "compiler/ir/module.h"

#include "abi/host.h"
#include "compiler/ir/assembly.h"
#include "compiler/ir/vocabulary.h"

#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool llvm_has_failed;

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

wc_status wc_fail_with_llvm(const char *what, char *message)
{
    wc_status status = wc_fail("%s: %s", what, g_strchomp(message));
    LLVMDisposeMessage(message);
    return status;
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

wc_status wc_generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine,
                           LLVMCodeGenFileType type, const char *path)
{
    WC_EACH_FUNCTION(function, module)
        if (wc_op_of(function) && LLVMIsDeclaration(function) && LLVMGetFirstUse(function))
            return wc_fail("internal error: the back end for %s does not lower '%s'",
                           LLVMGetTarget(module), wc_name(function));
    char *message;
    if (LLVMTargetMachineEmitToFile(machine, module, path, type, &message))
        return wc_fail_with_llvm("cannot generate device code", message);
    return llvm_has_failed ? WC_FAILED : WC_OK;
}
