#include "compiler/back/amd/amd.h"
#include "compiler/ir/module.h"
#include "compiler/jobs.h"
#include "compiler/passes/pipeline.h"
#include "support/files.h"
#include "support/process.h"

static wc_status generate(struct wc_compilation *compilation, LLVMCodeGenFileType type,
                          const char *path)
{
    WC_TRY(wc_run_pipeline(&wc_amd_pipeline, compilation));
    return wc_generate_code(compilation->module, compilation->machine, type, path);
}

static char *path_of(const struct wc_compilation *compilation, const char *suffix)
{
    return wc_scratch_path(compilation->options, "%s.%s", compilation->target->name, suffix);
}

wc_status wc_emit_amdgcn(struct wc_compilation *compilation, const char *output)
{
    g_autofree char *path = path_of(compilation, "s");
    g_autoptr(GBytes) text = NULL;
    WC_TRY(generate(compilation, LLVMAssemblyFile, path) || wc_read_file(path, &text));
    return wc_write_bytes(output, text);
}

static wc_status compile(void *data)
{
    g_autofree char *object = path_of(data, "o"), *code_object = path_of(data, "hsaco");
    WC_TRY(generate(data, LLVMObjectFile, object));
    g_autoptr(GPtrArray) link = wc_command(WC_LLVM_BIN "/ld.lld", "-shared", "--no-undefined",
                                           "--threads=1", "-o", code_object, object, NULL);
    return wc_run(link);
}

static void start(struct wc_compilation *compilation)
{
    g_autofree char *what = g_strconcat("compiling for ", compilation->target->name, NULL);
    wc_start_job(what, compile, compilation);
}

static wc_status collect(const struct wc_compilation *compilation, wc_outputs *outputs)
{
    g_autofree char *path = path_of(compilation, "hsaco");
    GBytes *code_object = NULL;
    WC_TRY(wc_read_file(path, &code_object));
    wc_add_entry(outputs, wc_amd_keep_large_stacks(code_object), WC_ENTRY_AMD,
                 compilation->target->name);
    return WC_OK;
}

const struct wc_code_generator wc_amd_backend = {
    WARPC_TARGET_AMD, wc_amd_list, wc_amd_recognise, NULL, start, collect};
