/* The key of a conversion is the command and the input's bytes, not its path. */
#include "cli/build/convert.h"

#include "cli/build/jobs.h"
#include "cli/cache/cache.h"
#include "support/files.h"
#include "support/outputs.h"
#include "support/process.h"

static wc_status compile(GPtrArray *command, const char *input, GBytes *text,
                         const wc_cache_entry *entry, GBytes **result)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    g_autofree char *output = g_build_filename(scratch, "output.hipfb", NULL);
    g_autoptr(GString) log = g_string_new(NULL);
    wc_command_add(command, "-o", output, "--source", input, NULL);
    WC_TRY(wc_run_job(command, log));
    WC_TRY(wc_read_file(output, result));
    g_autoptr(GBytes) text_now = NULL;
    WC_TRY(wc_read_file(input, &text_now));
    if (g_bytes_equal(text_now, text)) /* else the key is not of what was compiled */
        wc_cache_store(entry, *result, log->str, NULL);
    return WC_OK;
}

wc_status wc_convert_through_cache(GPtrArray *command, const char *input, const char *output,
                                   const char *key)
{
    if (wc_is_pipe(input))
        return wc_fail("cannot read %s: it is not a file", input);
    WC_TRY(wc_protect_input(input, output));
    g_autoptr(GBytes) text = NULL;
    WC_TRY(wc_read_file(input, &text));
    g_autoptr(wc_cache_entry) entry = wc_cache_entry_new("bundle");
    wc_cache_key_compilers(entry);
    for (guint i = 1; i < command->len; i++)
        wc_cache_key_text(entry, command->pdata[i]);
    wc_cache_key_bytes(entry, text);
    if (key)
        wc_cache_key_replace(entry, key);
    g_autoptr(GBytes) result = wc_cache_load(entry);
    if (!result)
        WC_TRY(compile(command, input, text, entry, &result));
    return wc_write_bytes(output, result);
}
