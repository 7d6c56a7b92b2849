/* Kernels alone, as a bundle whose host entry is the CPU's code. */
#include "compiler/actions.h"
#include "compiler/c/front_end.h"
#include "compiler/native.h"
#include "support/files.h"

static wc_status write_bundle(const struct wc_options *options, wc_program *program)
{
    g_autoptr(wc_build) build = wc_build_new(options, program);
    WC_TRY(wc_check_build(build));
    if (options->emit != WC_EMIT_CODE)
        return wc_emit_text(build);
    wc_start_build(build);
    g_autoptr(GBytes) library = NULL;
    WC_TRY(wc_finish_build(build) || wc_link_cpu_library(build, &library));
    g_autoptr(GBytes) bundle = wc_build_bundle(build, library);
    return wc_write_file(options->output, g_bytes_get_data(bundle, NULL), g_bytes_get_size(bundle));
}

wc_status wc_make_bundle(const struct wc_options *options)
{
    if (options->sources[1])
        return wc_fail("a bundle of several files needs the device link");
    g_autoptr(wc_source) source = NULL;
    WC_TRY(wc_parse_source(options, options->sources[0], &source));
    if (!source->program->kernels->len)
        wc_warn("the bundle has no kernels: no function is marked WARPC_KERNEL");
    return write_bundle(options, source->program);
}

wc_status wc_retarget(const struct wc_options *options)
{
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(wc_program) program = NULL;
    WC_TRY(wc_read_file(options->sources[0], &bytes) ||
           wc_read_program(bytes, options->sources[0], &program));
    return write_bundle(options, program);
}
