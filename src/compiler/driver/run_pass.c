/* Runs passes on textual IR, for their tests. */
#include "compiler/back/amd/amd.h"
#include "compiler/back/cpu/cpu.h"
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/driver/actions.h"
#include "compiler/front/c/front_end.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <string.h>

static const struct wc_pipeline *const pipelines[] = {
    &wc_c_pipeline,         &wc_neutral_pipeline, &wc_target_pipeline,
    &wc_nvidia_pipeline,    &wc_amd_pipeline,     &wc_cpu_pipeline,
    &wc_reference_pipeline, &wc_region_pipeline,  &wc_variant_pipeline,
};

static wc_status run_named(const char *name, struct wc_compilation *compilation)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(pipelines); i++) {
        const struct wc_pass *passes = pipelines[i]->passes;
        if (strcmp(name, pipelines[i]->name) == 0)
            return wc_run_pipeline(pipelines[i], compilation);
        g_string_append_printf(known, "\n%s:", pipelines[i]->name);
        for (size_t j = 0; j < pipelines[i]->count; j++) {
            if (strcmp(name, wc_pass_name(&passes[j])) == 0)
                return wc_run_pass(&passes[j], compilation);
            g_string_append_printf(known, " %s", wc_pass_name(&passes[j]));
        }
    }
    return wc_fail("there is no pass '%s'; the pipelines are:%s", name, known->str);
}

wc_status wc_run_passes(const struct wc_options *options)
{
    g_autoptr(wc_program) program = wc_program_new();
    WC_TRY(wc_read_module(options->sources[0], &program->module));
    WC_EACH_FUNCTION(function, program->module)
        if (wc_is_kernel(function)) {
            struct wc_kernel *kernel = wc_add_kernel(program, g_intern_string(wc_name(function)));
            kernel->symbol = kernel->name;
        }
    if (options->meaning.math != WC_MATH_DEFAULT)
        wc_record_meaning(program->module, options->meaning);

    struct wc_compilation compilation = {options, program, options->targets->pdata[0],
                                         program->module, NULL};
    g_auto(GStrv) names = g_strsplit(options->pass ? options->pass : "?", ",", -1);
    wc_status status = WC_OK;
    for (char **name = names; *name && !status; name++)
        status = run_named(*name, &compilation) || wc_verify(compilation.module, "end");
    program->module = compilation.module;
    LLVMDisposeTargetMachine(compilation.machine);
    return status ? status : wc_write_module_text(program->module, options->output);
}
