/* Kernels alone, as a bundle whose host entry is the CPU's code. */
#include "compiler/driver/actions.h"
#include "compiler/driver/link.h"
#include "compiler/driver/native.h"
#include "compiler/ir/module.h"
#include "compiler/recorded_options.h"
#include "support/files.h"

wc_status wc_write_bundle(const struct wc_options *options, wc_program *program)
{
    /* The CPU's code becomes a shared library, even if the host's was for a program. */
    wc_change_module_flag(program->module, "PIE Level", 0);
    g_autoptr(wc_build) build = wc_build_new(options, program);
    WC_TRY(wc_check_build(build));
    if (options->emit != WC_EMIT_CODE)
        return wc_emit_text(build);
    wc_start_build(build);
    g_autoptr(GBytes) library = NULL;
    WC_TRY(wc_finish_build(build) || wc_link_cpu_library(build, &library));
    g_autoptr(GBytes) bundle = wc_build_bundle(build, library);
    return wc_write_bytes(options->output, bundle);
}

static wc_status add_source(const struct wc_options *options, const char *path, GPtrArray *parts)
{
    g_autoptr(wc_source) source = NULL;
    WC_TRY(wc_parse_file(options, path, &source));
    g_ptr_array_add(parts, g_steal_pointer(&source->program));
    return WC_OK;
}

wc_status wc_make_bundle(const struct wc_options *options)
{
    g_autoptr(GPtrArray) parts = wc_programs_new();
    wc_status status = WC_OK;
    for (char **path = options->sources; *path; path++)
        status |= add_source(options, *path, parts);
    WC_TRY(status || wc_link_programs(parts));
    wc_program *program = parts->pdata[0];
    if (!program->kernels->len)
        wc_warn("the bundle has no kernels: no function is marked WARPC_KERNEL");
    return wc_write_bundle(options, program);
}

wc_status wc_retarget(const struct wc_options *options)
{
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(wc_program) program = NULL;
    WC_TRY(wc_read_file(options->sources[0], &bytes) ||
           wc_read_program(bytes, options->sources[0], &program));
    if (wc_link_flags(program) & WC_MANIFEST_IMPORTS)
        return wc_fail("the bundle uses other files' device code, and has not been linked");
    struct wc_options recorded;
    WC_TRY(wc_recorded_options(program->module, &recorded));
    g_ptr_array_unref(recorded.targets);
    recorded.targets = options->targets;
    recorded.scratch = options->scratch;
    recorded.output = options->output;
    recorded.emit = options->emit;
    return wc_write_bundle(&recorded, program);
}
