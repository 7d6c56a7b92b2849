/* One source file becomes one object: the host's code with its launch stubs, the bundle, and the
 * CPU's kernels. A file with no device code is left to clang. */
#include "compiler/driver/actions.h"
#include "compiler/driver/native.h"
#include "compiler/front/cuda/cuda.h"
#include "compiler/jobs.h"

static enum wc_code_linkage linkage_of(const wc_program *program)
{
    uint32_t flags = wc_link_flags(program);
    if (flags & WC_MANIFEST_IMPORTS)
        return WC_CODE_MISSING;
    return flags & WC_MANIFEST_EXPORTS ? WC_CODE_DEFAULT : WC_CODE_LOCAL;
}

struct host_job {
    wc_source *source;
    const char *output;
};

static wc_status compile_host(void *data)
{
    const struct host_job *job = data;
    bool is_c = job->source->options->language == WC_LANGUAGE_C;
    return (is_c ? wc_compile_host : wc_compile_cuda_host)(job->source, job->output);
}

wc_status wc_parse_file(const struct wc_options *options, const char *path, wc_source **source)
{
    bool is_c = options->language == WC_LANGUAGE_C;
    return (is_c ? wc_parse_source : wc_parse_cuda)(options, path, source);
}

wc_status wc_make_object(const struct wc_options *options)
{
    g_autoptr(wc_source) source = NULL;
    WC_TRY(wc_parse_file(options, options->sources[0], &source));
    if (!wc_has_device_code(source) && options->emit == WC_EMIT_CODE)
        return compile_host(&(struct host_job){source, options->output});

    g_autoptr(wc_build) build = wc_build_new(options, source->program);
    WC_TRY(wc_check_build(build));
    if (options->emit != WC_EMIT_CODE)
        return wc_emit_text(build);

    enum wc_code_linkage linkage = linkage_of(source->program);
    g_autofree char *host_object = wc_scratch_path(options, "host.o");
    if (linkage != WC_CODE_MISSING)
        wc_start_build(build);
    wc_start_job("compiling for the host", compile_host, &(struct host_job){source, host_object});
    WC_TRY(linkage == WC_CODE_MISSING ? wc_wait_for_jobs() : wc_finish_build(build));
    return wc_write_object(build, linkage, host_object, options->output);
}
