/* warpc run: builds a program for the device that it will use, or finds it in the cache, and then
 * becomes it, so that its input, output, signals and exit status are its own. */
#include "cli/build/cuda_line.h"
#include "cli/build/device_link.h"
#include "cli/build/jobs.h"
#include "cli/build/link_step.h"
#include "cli/build/protect_inputs.h"
#include "cli/build/targets.h"
#include "cli/cache/store.h"
#include "cli/commands/commands.h"
#include "support/process.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static void print_help(void)
{
    wc_print_usage();
    puts("Options:\n"
         "  --on DEVICE      cpu, nvidia[:N] or amd[:N] (default: WARPC_ON, else the best)");
    wc_print_compile_options();
    puts("\nCC_FLAGS are clang's: -I -D -O -g -std -W... -l -L @FILE ... The default is -O2.");
}

static wc_status check_arguments(const wc_cc_line *line)
{
    if (!wc_cc_line_last(line, WC_ROLE_INPUT))
        return wc_fail_usage("no input files");
    WC_EACH_ARGUMENT(argument, line) {
        if (argument->role & (WC_ROLE_OUTPUT | WC_ROLE_NO_LINK | WC_ROLE_NO_OBJECT |
                              WC_ROLE_DEPENDENCY | WC_ROLE_HEADER) ||
            g_strv_contains((const char *[]){"--emit", "--gcc-flags", "-shared", "-r", NULL},
                            argument->name ? argument->name : ""))
            return wc_fail("'%s' is for 'warpc cc': 'warpc run' leaves no file", argument->word);
        if (argument->role == WC_ROLE_LINK_INPUT &&
            !g_file_test(argument->word, G_FILE_TEST_EXISTS))
            return wc_fail("there is no file '%s'; arguments for the program follow --",
                           argument->word);
        if (argument->role & WC_ROLE_INPUT)
            WC_TRY(wc_check_input(argument));
    }
    return WC_OK;
}

/* Sets WARPC_ON for the program, and returns the targets to build for it or NULL. */
static char *choose_device(const wc_cc_line *line)
{
    const char *device = wc_cc_line_value(line, "--on");
    if (wc_cc_line_has(line, "--check")) {
        if (device && !g_str_has_prefix(device, "cpu")) {
            wc_fail("--check runs kernels on the CPU, not on %s", device);
            return NULL;
        }
        device = "cpu";
    }
    if (device)
        g_setenv("WARPC_ON", device, TRUE);
    const char *targets = wc_cc_line_value(line, "--targets");
    return targets ? wc_expand_targets(targets) : wc_current_target();
}

/* The first input, without its suffix. */
static char *program_name(const wc_cc_line *line)
{
    const struct wc_argument *input = (void *)line->arguments->data;
    while (!(input->role & WC_ROLE_INPUT))
        input++;
    return wc_replace_suffix(input->word, "");
}

static struct wc_cache_key key_build(const char *name, const wc_cc_line *line, const char *targets)
{
    struct wc_cache_key key = wc_cache_key(name, WC_THIS_WARPC);
    wc_cache_key_text(&key, targets);
    wc_cache_key_text(&key, wc_messages_have_colour() ? "colour" : NULL);
    g_autofree char *folder = g_get_current_dir();
    wc_cache_key_text(&key, folder);
    WC_EACH_ARGUMENT(argument, line) {
        if (g_strcmp0(argument->name, "--on") == 0)
            continue;
        wc_cache_key_text(&key, argument->word);
        wc_cache_key_text(&key, argument->next_word);
        if (g_str_has_suffix(argument->word, "=native"))
            wc_cache_key_machine(&key);
    }
    return key;
}

/* A tool reads standard input with no call that the watch would see. */
static bool reads_pipe(const wc_cc_line *line)
{
    WC_EACH_ARGUMENT(input, line)
        if ((input->role & WC_ROLE_INPUT) && wc_is_pipe(input->word))
            return true;
    return false;
}

static wc_status build_program(wc_cc_line *line, const char *targets,
                               const struct wc_cache_key *key, GBytes **program)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    g_autoptr(GString) log = g_string_new(NULL);
    struct wc_cc_build build = {line, targets, scratch, log};
    WC_TRY(wc_protect_inputs(line, NULL)); /* from the linker's map, for one */
    g_autoptr(wc_watch) watch = wc_watch_start(scratch);
    g_autofree char *linked_always = wc_installed_path(WC_MARK_ARCHIVE);
    watch->witness_path = linked_always;
    g_autofree char *path = g_build_filename(scratch, "program", NULL);
    WC_TRY(wc_compile_sources(&build));
    WC_TRY(wc_link(&build, path));
    WC_TRY(wc_read_file(path, program));
    if (!reads_pipe(line))
        wc_cache_store(key, *program, log->str, watch);
    return WC_OK;
}

/* Needs no file that would have to be removed afterwards, nor a folder that allows programs. */
static wc_status exec_from_memory(GBytes *program, char *const *arguments)
{
    size_t size_bytes;
    const void *data = g_bytes_get_data(program, &size_bytes);
    int fd = memfd_create("program", MFD_CLOEXEC);
    if (fd >= 0 && write(fd, data, size_bytes) == (ssize_t)size_bytes)
        fexecve(fd, arguments, environ);
    return wc_fail("cannot run %s: %s", arguments[0], g_strerror(errno));
}

int wc_run_main(int argc, char **argv)
{
    int flag_count = 1;
    while (flag_count < argc && !g_str_equal(argv[flag_count], "--"))
        flag_count++;
    argv[flag_count] = NULL;
    g_autoptr(wc_cc_line) line = wc_cc_line_new();
    WC_TRY(wc_cc_line_add(line, (char *[]){"-O2", NULL}));
    WC_TRY(wc_cc_line_add(line, argv + 1));
    if (wc_cc_line_has(line, "--help") || wc_cc_line_has(line, "-h")) {
        print_help();
        return WC_OK;
    }
    WC_TRY(wc_replace_toolkit(line, true) || check_arguments(line));
    g_autofree char *targets = choose_device(line);
    if (!targets)
        return WC_FAILED;

    g_autofree char *path_name = program_name(line);
    g_autofree char *name = g_path_get_basename(path_name);
    g_autoptr(GPtrArray) arguments = wc_command(path_name, NULL);
    wc_command_add_all(arguments, flag_count < argc ? argv + flag_count + 1 : NULL);

    const struct wc_cache_key key = key_build(name, line, targets);
    g_autoptr(GBytes) program = wc_cached_product(&key);
    if (!program)
        WC_TRY(build_program(line, targets, &key, &program));
    /* Debuggers and sanitizers do better with a file. */
    wc_exec_entry(&key, program, (char **)arguments->pdata);
    return exec_from_memory(program, (char **)arguments->pdata);
}
