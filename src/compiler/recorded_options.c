#include "compiler/recorded_options.h"

#include "compiler/target.h"

char *wc_options_text(const struct wc_options *options)
{
    GString *text = g_string_new("--targets=");
    WC_EACH_ITEM(const struct wc_target *, target, options->targets)
        g_string_append_printf(text, "%s%s", target_index ? "," : "", target->name);
    if (options->check)
        g_string_append(text, " --check");
    if (options->has_debug_info)
        g_string_append(text, wc_is_debug_build(options) ? " -- -g -O0" : " -- -g -O2");
    return g_string_free(text, false);
}

void wc_record_options(LLVMModuleRef module, const struct wc_options *options)
{
    g_autofree char *text = wc_options_text(options);
    wc_add_record(module, WC_OPTIONS_RECORD, text);
}

wc_status wc_recorded_options(LLVMModuleRef module, struct wc_options *options)
{
    *options = (struct wc_options){0};
    const char *record = wc_last_record(module, WC_OPTIONS_RECORD);
    if (!record)
        return wc_fail("the device IR does not say how it is to be compiled");
    g_autofree char *line = g_strconcat("warpc-compiler action ", record, NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    guint count = g_strv_length(words);
    g_autofree char **parsed = g_memdup2(words, (count + 1) * sizeof *words);
    wc_status status = wc_read_options((int)count, parsed, options);
    options->clang_flags = NULL;
    return status;
}
