/* warpc-compiler: the one program of warpc's that links LLVM. The `warpc` command starts it. */
#include "compiler/driver/actions.h"
#include "compiler/front/cuda/cuda.h"
#include "compiler/ir/module.h"
#include "compiler/jobs.h"
#include "compiler/target.h"
#include "support/files.h"

#include <stdio.h>
#include <string.h>

static wc_status list_targets(const struct wc_options *options G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) names = wc_target_names();
    WC_EACH_ITEM(const char *, name, names)
        puts(name);
    return WC_OK;
}

static const struct action {
    const char *name;
    wc_status (*run)(const struct wc_options *options);
    bool needs_files;
} actions[] = {
    {"object", wc_make_object, true},         {"bundle", wc_make_bundle, true},
    {"retarget", wc_retarget, true},          {"pass", wc_run_passes, true},
    {"link", wc_link_objects, true},          {"targets", list_targets, false},
    {"ptx", wc_make_from_ptx, true},          {"ptx-coverage", wc_list_ptx_coverage, false},
    {"preprocess", wc_preprocess_cuda, true},
};

struct request {
    const struct action *action;
    struct wc_options options;
};

static wc_status serve(void *data)
{
    const struct request *request = data;
    wc_start_llvm();
    wc_status status = request->action->run(&request->options);
    return status | wc_wait_for_jobs();
}

/* clang's checks of control flow need the whole program as IR, and objects are machine code. Part
 * of a program checked alone would refuse the rest's functions. */
static void drop_control_flow_checks(struct wc_options *options)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    bool is_asked = false;
    for (char **flag = options->clang_flags; flag && *flag; flag++) {
        if (g_regex_match_simple("^-f(no-)?sanitize=(.*,)?cfi", *flag, 0, 0))
            is_asked = !g_str_has_prefix(*flag, "-fno-");
        g_strv_builder_add(flags, *flag);
    }
    if (!is_asked)
        return;
    wc_warn("-fsanitize=cfi has no effect on this file, since it needs link-time optimisation; "
            "-fsanitize=kcfi and -fcf-protection do work");
    g_strv_builder_add_many(flags, "-fno-sanitize=cfi", "-Qunused-arguments", NULL);
    static GStrv kept;
    options->clang_flags = kept = g_strv_builder_end(flags);
}

int main(int argc, char **argv)
{
    static struct request request;
    WC_TRY(wc_read_options(argc, argv, &request.options));
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        if (strcmp(argv[1], actions[i].name) == 0)
            request.action = &actions[i];
    if (!request.action)
        return wc_fail("warpc-compiler has no action '%s'", argv[1]);
    if (request.action->needs_files && (!request.options.sources || !request.options.output))
        return wc_fail("warpc-compiler %s needs --source and -o", argv[1]);

    drop_control_flow_checks(&request.options);
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    request.options.scratch = scratch;
    /* As a job, so that whatever happens the user gets a message and the folder is removed. */
    g_autofree char *what =
        g_strconcat("compiling ", request.options.sources ? request.options.sources[0] : "", NULL);
    wc_start_job(what, serve, &request);
    return wc_wait_for_jobs();
}
