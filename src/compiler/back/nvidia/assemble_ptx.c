/* Runs ptxas. Without a cubin the driver compiles the PTX, so only a fault in the code is fatal. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/assembly.h"
#include "support/cuda_toolkit.h"
#include "support/files.h"
#include "support/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool succeeds(const GPtrArray *command, const char *log_path)
{
    int log_fd = open(log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    GPid pid;
    bool failed = wc_start_redirected(command, log_fd, log_fd, &pid) || wc_wait(command, pid);
    close(log_fd);
    return !failed;
}

/* Whether any complaint is about a line that the user wrote. */
static bool blame_assembly(const char *log, const char *ptx_path)
{
    g_autofree char *ptx = NULL;
    if (!g_file_get_contents(ptx_path, &ptx, NULL, NULL))
        return false;
    g_auto(GStrv) lines = g_strsplit(ptx, "\n", -1);
    unsigned line_count = g_strv_length(lines);
    g_autoptr(GRegex) complaint =
        g_regex_new(", line (\\d+); (?:error|fatal) *: (.*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool found = false;
    for (g_regex_match(complaint, log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        /* A statement that does not end is noticed after the comment that closes the assembly. */
        unsigned long line = MIN(strtoul(groups[1], NULL, 10), line_count);
        bool blamed = false;
        for (unsigned back = 1; !blamed && back <= MIN(line, 4); back++)
            blamed = wc_blame_assembly(lines[line - back], groups[2]);
        found |= blamed;
    }
    return found;
}

wc_status wc_assemble_ptx(const struct wc_compilation *compilation, const char *ptx_path,
                          const char *cubin_path)
{
    g_autofree char *ptxas = wc_find_ptxas(), *log_path = g_strconcat(cubin_path, ".log", NULL);
    if (!ptxas)
        return WC_OK;
    const char *chip = compilation->target->name;
    g_autoptr(GPtrArray) command =
        wc_command(ptxas, "--gpu-name", chip, "-o", cubin_path, ptx_path, NULL);
    if (compilation->options->has_debug_info)
        wc_command_add(command, "--generate-line-info", NULL);
    if (succeeds(command, log_path))
        return WC_OK;

    unlink(cubin_path);
    g_autoptr(GBytes) log = NULL;
    WC_TRY(wc_read_file(log_path, &log));
    const char *text = g_bytes_get_data(log, NULL);
    if (strstr(text, "option 'gpu-name'") || strstr(text, "Unsupported .version")) {
        wc_warn(
            "%s is too old for this code for %s, so the driver will compile its PTX at run time",
            ptxas, chip);
        return WC_OK;
    }
    return blame_assembly(text, ptx_path)
               ? WC_FAILED
               : wc_fail("ptxas refused the code for %s:\n%s", chip, text);
}
