#include "cli/build/convert.h"

#include "cli/build/jobs.h"
#include "cli/cache/store.h"
#include "support/files.h"
#include "support/outputs.h"
#include "support/process.h"

#include <string.h>

static wc_status compile(const struct wc_jit_request *request, const struct wc_cache_key *key,
                         const char *input, GBytes *text, GBytes **result)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    g_autofree char *output = g_build_filename(scratch, "output.hipfb", NULL);
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(wc_watch) watch = wc_watch_start(scratch);
    watch->keyed_path = input;
    /* Only code for NVIDIA depends on a search, which is for the CUDA toolkit. */
    watch->ignores_searches = !request->targets || !strstr(request->targets, "sm_");
    const char *words[WC_JIT_MAX_WORDS + 1];
    wc_jit_words(request, words);
    g_autofree char *compiler = wc_installed_path(WC_COMPILER);
    g_autoptr(GPtrArray) command = wc_command(compiler, NULL);
    wc_command_add_all(command, (char *const *)words);
    wc_command_add(command, "-o", output, "--source", input, NULL);
    WC_TRY(wc_run_job(command, log));
    WC_TRY(wc_read_file(output, result));
    g_autoptr(GBytes) text_now = NULL;
    WC_TRY(wc_read_file(input, &text_now));
    if (g_bytes_equal(text_now, text)) /* else the key is not of what was compiled */
        wc_cache_store(key, *result, log->str, watch);
    return WC_OK;
}

wc_status wc_convert_through_cache(struct wc_jit_request request, const char *input,
                                   const char *output)
{
    if (wc_is_pipe(input))
        return wc_fail("cannot read %s: it is not a file", input);
    WC_TRY(wc_protect_input(input, output));
    g_autoptr(GBytes) text = NULL;
    WC_TRY(wc_read_file(input, &text));
    g_autofree char *name = g_path_get_basename(input);
    request.input_name = name;
    request.input = g_bytes_get_data(text, &request.input_bytes);
    const struct wc_cache_key key = wc_jit_key(&request, WC_THIS_WARPC);
    g_autoptr(GBytes) result = wc_cached_product(&key);
    if (!result)
        WC_TRY(compile(&request, &key, input, text, &result));
    return wc_write_bytes(output, result);
}
