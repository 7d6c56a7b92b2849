/* warpc trace: checks the options, loads the APIs, and runs the command under the tracer. All that
 * can be refused is refused before the command starts or the output is touched. */
#include "cli/commands/commands.h"
#include "cli/commands/trace_apis.h"
#include "support/files.h"
#include "support/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127 };

static unsigned length_of(char **list)
{
    return list ? g_strv_length(list) : 0;
}

static wc_status choose_format(const char *name, struct wc_trace_options *options)
{
    static const char *const names[] = {"text", "jsonl", "perfetto"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(name, names[i])) {
            options->format = (enum wc_trace_format)i;
            return WC_OK;
        }
    }
    return wc_fail_usage("'%s' is not a format: choose text, jsonl or perfetto", name);
}

static wc_status parse_options(int argc, char **argv, struct wc_trace_options *o)
{
    g_autofree char *format = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o->output, "Write the trace here, not to stderr",
         "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "text, jsonl or perfetto", "FORMAT"},
        {"summary", 'c', 0, G_OPTION_ARG_NONE, &o->wants_summary,
         "Write only a table of counts, errors and times", NULL},
        {"filter", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &o->filters,
         "Show only these functions; !GLOB hides them", "GLOB"},
        {"failed", 0, 0, G_OPTION_ARG_NONE, &o->wants_failed_only,
         "Show only the calls that fail or never return", NULL},
        {"inject", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->injections,
         "Skip the NTH call, or all, and return RESULT", "FUNCTION:RESULT[:NTH]"},
        {"modules", 0, 0, G_OPTION_ARG_FILENAME, &o->modules, "Save each GPU module that is loaded",
         "DIR"},
        {"header", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->headers,
         "Also trace the functions of this header", "HEADER"},
        {"library", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->libraries,
         "The library that has them, by name or path", "LIB"},
        {"hints", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->hints, "Hints for that header", "FILE"},
        {"cflag", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->clang_flags,
         "A flag that the headers need, such as -IDIR", "FLAG"},
        G_OPTION_ENTRY_NULL,
    };
    int own_count = 1;
    while (own_count < argc && !g_str_equal(argv[own_count], "--"))
        own_count++;
    o->command = argv + MIN(own_count + 1, argc);
    WC_TRY(wc_parse_options(entries, &own_count, &argv));
    if (own_count > 1 || !*o->command)
        return wc_fail_usage("name the command to trace, after '--'");
    WC_TRY(choose_format(format ? format : "text", o));
    if (o->wants_summary && o->format == WC_TRACE_PERFETTO)
        return wc_fail_usage("-c writes text or jsonl, not perfetto");
    if (length_of(o->headers) != length_of(o->libraries))
        return wc_fail_usage("each --header needs one --library");
    if (length_of(o->hints) > length_of(o->headers) || (o->clang_flags && !o->headers))
        return wc_fail_usage("--hints and --cflag go with a --header");
    return WC_OK;
}

static int check_command(const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);
    if (path)
        return WC_OK;
    bool exists = strchr(name, '/') && g_file_test(name, G_FILE_TEST_EXISTS);
    wc_fail("cannot run %s: %s", name, g_strerror(exists ? EACCES : ENOENT));
    return exists ? STATUS_NOT_EXECUTABLE : STATUS_NOT_FOUND;
}

/* What the program will open is unknown, but it may well be a file that its arguments name. */
static wc_status protect_inputs(const struct wc_trace_options *options)
{
    struct stat file;
    if (!options->output || stat(options->output, &file) || !file.st_size)
        return WC_OK;
    g_autofree char *program = g_find_program_in_path(options->command[0]);
    WC_TRY(wc_protect_input(program, options->output) || wc_protect_input("-", options->output));
    char **lists[] = {options->command + 1, options->hints, options->libraries};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **path = lists[i]; path && *path; path++)
            WC_TRY(wc_protect_input(*path, options->output));
    return WC_OK;
}

/* In place, not under a temporary name: it is read while it grows, and must survive a kill. */
static wc_status open_outputs(struct wc_trace *trace)
{
    const char *path = trace->options->output, *modules = trace->options->modules;
    if (modules && (g_mkdir_with_parents(modules, 0777) || access(modules, W_OK)))
        return wc_fail("cannot write to the folder %s: %s", modules, g_strerror(errno));
    if (!path || g_str_equal(path, "-"))
        trace->output_fd = fcntl(path ? STDOUT_FILENO : STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    else
        trace->output_fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (trace->output_fd < 0)
        return wc_fail("cannot write %s: %s", path ? path : "the trace", g_strerror(errno));
    return WC_OK;
}

/* So that none of our files takes the number of a closed standard stream. They stay closed for the
 * program. */
static void fill_standard_streams(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR | O_CLOEXEC) < 0)
            return;
}

static void release(struct wc_trace_options *options, struct wc_trace *trace)
{
    for (unsigned i = 0; i < trace->api_count; i++) {
        g_bytes_unref(trace->apis[i].bytes);
        g_free(trace->apis[i].is_shown);
        g_free(trace->apis[i].rules);
    }
    g_clear_pointer(&trace->wanted, g_ptr_array_unref);
    g_clear_pointer(&trace->unwanted, g_ptr_array_unref);
    char **lists[] = {options->filters,   options->injections, options->headers,
                      options->libraries, options->hints,      options->clang_flags};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_free(options->output);
    g_free(options->modules);
}

int wc_trace_main(int argc, char **argv)
{
    struct wc_trace_options options = {0};
    struct wc_trace trace = {.options = &options};
    fill_standard_streams();
    int status = parse_options(argc, argv, &options);
    if (!status)
        status = check_command(options.command[0]);
    if (!status)
        status = protect_inputs(&options) || wc_load_trace_apis(&trace) ||
                 wc_make_trace_rules(&trace) || wc_create_session(&trace) || open_outputs(&trace);
    if (!status)
        status = wc_run_traced(&trace);
    release(&options, &trace);
    return status;
}
