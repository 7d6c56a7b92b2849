#include "cli/build/archive.h"

#include "cli/build/jobs.h"
#include "cli/build/response_files.h"
#include "support/outputs.h"
#include "support/process.h"

wc_status wc_make_archive(const struct wc_cc_build *build, const char *output)
{
    g_autofree char *path = g_build_filename(build->scratch, "archive.a", NULL);
    g_autoptr(GPtrArray) command = wc_command("ar", "qcsD", path, NULL);
    WC_EACH_ARGUMENT(input, build->line) {
        if (input->role == WC_ROLE_LINK_INPUT && !wc_file_has_mark(input->word, "\177ELF"))
            return wc_fail("-lib takes sources and objects, and %s is neither", input->word);
        if (input->role & (WC_ROLE_SOURCE | WC_ROLE_LINK_INPUT))
            wc_command_add(command, input->object ? input->object : input->word, NULL);
    }
    g_autofree char *response_path = g_build_filename(build->scratch, "archive.rsp", NULL);
    g_autoptr(GBytes) archive = NULL;
    return wc_shorten_command(command, response_path) || wc_run_job(command, build->log) ||
           wc_read_file(path, &archive) || wc_write_bytes(output, archive);
}
