#include "compiler/driver/build.h"

#include "compiler/back/amd/amd.h"
#include "compiler/back/cpu/debugger.h"
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/check/check.h"
#include "compiler/ir/module.h"
#include "compiler/jobs.h"
#include "compiler/passes/passes.h"

static void free_compilation(void *data)
{
    struct wc_compilation *compilation = data;
    LLVMDisposeModule(compilation->module);
    LLVMDisposeTargetMachine(compilation->machine);
    g_free(compilation);
}

static void free_entry(void *data)
{
    struct wc_entry *entry = data;
    g_free(entry->id);
    g_bytes_unref(entry->bytes);
    g_free(entry);
}

wc_build *wc_build_new(const struct wc_options *options, wc_program *program)
{
    wc_build *build = g_new(wc_build, 1);
    *build = (wc_build){
        options,
        program,
        g_ptr_array_new_with_free_func(free_compilation),
        {g_ptr_array_new_with_free_func(free_entry), g_ptr_array_new_with_free_func(g_free)}};
    return build;
}

void wc_build_free(wc_build *build)
{
    g_ptr_array_unref(build->outputs.cpu_objects);
    g_ptr_array_unref(build->outputs.entries);
    g_ptr_array_unref(build->compilations);
    g_free(build);
}

/* The checker and a debugger each need what specialising has optimised away. */
static wc_status prepare_for_tools(struct wc_compilation *compilation)
{
    if (compilation->options->check)
        return wc_instrument(compilation);
    if (wc_is_debug_build(compilation->options))
        wc_prepare_for_debugger(compilation);
    return WC_OK;
}

wc_status wc_check_build(wc_build *build)
{
    LLVMModuleRef neutral = build->program->module, previous = NULL;
    struct wc_compilation for_all = {build->options, build->program, .module = neutral};
    WC_TRY(wc_run_pipeline(&wc_neutral_pipeline, &for_all));
    bool depends_on_target = wc_depends_on_target(neutral);
    wc_status status = WC_OK;
    WC_EACH_ITEM(const struct wc_target *, target, build->options->targets) {
        bool is_as_before = previous && !depends_on_target;
        LLVMModuleRef module = LLVMCloneModule(is_as_before ? previous : neutral);
        struct wc_compilation compilation = {build->options, build->program, target, module, NULL};
        g_ptr_array_add(build->compilations, g_memdup2(&compilation, sizeof compilation));
        if (!is_as_before)
            status |= wc_run_pipeline(&wc_target_pipeline, &compilation);
        if (target->backend->check)
            status |= target->backend->check(&compilation);
        previous = module;
    }
    WC_TRY(status);
    WC_EACH_ITEM(struct wc_compilation *, compilation, build->compilations)
        if (compilation->target->backend->kind == WARPC_TARGET_CPU)
            WC_TRY(prepare_for_tools(compilation));
    return WC_OK;
}

void wc_start_build(wc_build *build)
{
    WC_EACH_ITEM(struct wc_compilation *, compilation, build->compilations)
        compilation->target->backend->start(compilation);
}

wc_status wc_finish_build(wc_build *build)
{
    WC_TRY(wc_wait_for_jobs());
    WC_EACH_ITEM(struct wc_compilation *, compilation, build->compilations)
        WC_TRY(compilation->target->backend->collect(compilation, &build->outputs));
    return WC_OK;
}

wc_status wc_emit_text(wc_build *build)
{
    const struct wc_options *options = build->options;
    if (options->emit == WC_EMIT_IR) {
        if (!options->has_debug_info)
            LLVMStripModuleDebugInfo(build->program->module);
        return wc_write_module_text(build->program->module, options->output);
    }
    bool is_ptx = options->emit == WC_EMIT_PTX;
    WC_EACH_ITEM(struct wc_compilation *, compilation, build->compilations)
        if (compilation->target->backend == (is_ptx ? &wc_nvidia_backend : &wc_amd_backend))
            return (is_ptx ? wc_emit_ptx : wc_emit_amdgcn)(compilation, options->output);
    return is_ptx ? wc_fail("--emit=ptx needs an NVIDIA target, such as --targets=sm_90")
                  : wc_fail("--emit=amdgcn needs an AMD target, such as --targets=gfx942");
}
