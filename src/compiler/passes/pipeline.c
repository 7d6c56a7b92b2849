#include "compiler/passes/pipeline.h"

#include "compiler/ir/module.h"

#include <string.h>

const char *wc_pass_name(const struct wc_pass *pass)
{
    return pass->name + (g_str_has_prefix(pass->name, "wc_") ? strlen("wc_") : 0);
}

wc_status wc_run_pass(const struct wc_pass *pass, struct wc_compilation *compilation)
{
    bool verifies = g_getenv("WARPC_VERIFY_IR");
    if (pass->on_module) {
        pass->on_module(compilation->module);
    } else if (pass->on_function) {
        WC_EACH_FUNCTION(function, compilation->module)
            if (!LLVMIsDeclaration(function))
                pass->on_function(function);
    } else if (pass->on_compilation) {
        WC_TRY(pass->on_compilation(compilation));
    } else if (pass->llvm_passes) {
        wc_optimise(compilation->module, compilation->machine, pass->llvm_passes);
    } else {
        verifies = true;
    }
    if (verifies)
        return wc_verify(compilation->module, wc_pass_name(pass));
    wc_dump_stage(compilation->module, wc_pass_name(pass));
    return WC_OK;
}

wc_status wc_run_pipeline(const struct wc_pipeline *pipeline, struct wc_compilation *compilation)
{
    for (size_t i = 0; i < pipeline->count; i++)
        WC_TRY(wc_run_pass(&pipeline->passes[i], compilation));
    return WC_OK;
}
