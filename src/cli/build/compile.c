#include "cli/build/compile.h"

#include "cli/build/cuda_line.h"
#include "cli/build/jobs.h"
#include "cli/inspect/elf_file.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

wc_status wc_check_input(const struct wc_argument *input)
{
    if (g_str_equal(input->word, "-"))
        return input->value ? WC_OK : wc_fail("standard input needs a language, as in '-x c -'");
    struct stat from;
    if (stat(input->word, &from))
        return wc_fail("cannot read %s: %s", input->word, g_strerror(errno));
    if (S_ISDIR(from.st_mode))
        return wc_fail("cannot read %s: %s", input->word, g_strerror(EISDIR));
    return WC_OK;
}

GPtrArray *wc_compiler_command(const struct wc_cc_build *build, const char *action,
                               const char *output)
{
    g_autofree char *compiler = wc_installed_path(WC_COMPILER);
    GPtrArray *command = wc_command(compiler, action, "-o", output, NULL);
    g_ptr_array_add(command, g_strconcat("--targets=", build->targets, NULL));
    WC_EACH_ARGUMENT(option, build->line) {
        if (option->role != WC_ROLE_OWN ||
            g_strv_contains((const char *[]){"--targets", "--on", "--gcc-flags", NULL},
                            option->name))
            continue;
        g_ptr_array_add(command, g_strjoin("=", option->name, option->value, NULL));
    }
    return command;
}

void wc_add_header_flags(GPtrArray *command)
{
    wc_command_add(command, "--start-no-unused-arguments", "-D__WARPC__=1", NULL);
    g_autofree char *folder = wc_installed_path("include");
    g_autofree char *libc_fixes = g_build_filename(folder, "warpc", "libc", NULL);
    wc_command_add(command, "-isystem", libc_fixes, NULL);
    /* clang searches these anyway. Naming one would put it ahead of clang's own headers. */
    if (!g_str_equal(folder, "/usr/include") && !g_str_equal(folder, "/usr/local/include"))
        wc_command_add(command, "-isystem", folder, NULL);
    wc_command_add(command, "--end-no-unused-arguments", NULL);
}

/* The user's flags for compiling, and warpc's. */
static void add_clang_flags(const wc_cc_line *line, const struct wc_argument *source,
                            GPtrArray *command)
{
    if (wc_messages_have_colour())
        wc_command_add(command, "-fcolor-diagnostics", NULL);
    /* Clang alone precompiles a header, without the options that warpc-compiler adds to a parse. */
    wc_command_add(command, "-Xclang", "-fno-validate-pch", NULL);
    wc_copy_source_flags(line, source, command);
    wc_add_header_flags(command);
}

/* What cc calls the result of `source`, for the user and in dependency files. */
static char *visible_output(const wc_cc_line *line, const struct wc_argument *source)
{
    const char *output = wc_cc_line_value(line, "-o");
    if (output)
        return g_strdup(output);
    g_autofree char *name = g_path_get_basename(source->word);
    return wc_replace_suffix(name, ".o");
}

/* The dependency file of `source`, or NULL. The caller frees it. */
static char *dependency_file(const wc_cc_line *line, const struct wc_argument *source)
{
    static const char *const flags[] = {"-MF", "-Wp,-MD,", "-Wp,-MMD,"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (wc_cc_line_has(line, flags[i]))
            return g_strdup(wc_cc_line_value(line, flags[i]));
    if (!wc_cc_line_has(line, "-MD") && !wc_cc_line_has(line, "-MMD"))
        return NULL;
    g_autofree char *output = visible_output(line, source);
    return wc_replace_suffix(output, ".d");
}

/* clang writes somewhere else than the user's output, so it is told what it would have derived. */
static void add_dependency_flags(const wc_cc_line *line, const struct wc_argument *source,
                                 GPtrArray *flags)
{
    if (!wc_cc_line_last(line, WC_ROLE_DEPENDENCY))
        return;
    /* The sources of one link share a file, and as with cc the last has it. */
    if (wc_cc_line_has(line, "-o") && source != wc_cc_line_last(line, WC_ROLE_SOURCE))
        return;
    wc_cc_line_copy(line, WC_ROLE_DEPENDENCY, flags);
    bool through_wp = wc_cc_line_has(line, "-Wp,-MD,") || wc_cc_line_has(line, "-Wp,-MMD,");
    if (!through_wp && !wc_cc_line_has(line, "-MD") && !wc_cc_line_has(line, "-MMD"))
        return;
    g_autofree char *output = visible_output(line, source);
    g_autofree char *file = dependency_file(line, source);
    if (!through_wp && !wc_cc_line_has(line, "-MF"))
        wc_command_add(flags, "-MF", file, NULL);
    if (!wc_cc_line_has(line, "-MT") && !wc_cc_line_has(line, "-MQ"))
        wc_command_add(flags, "-MQ", output, NULL);
}

static GPtrArray *word_list_new(void)
{
    return g_ptr_array_new_null_terminated(8, g_free, TRUE);
}

/* Ends warpc-compiler's options. Clang's flags follow. */
static void end_options(const GPtrArray *dependency_flags, GPtrArray *command)
{
    for (unsigned i = 0; i < dependency_flags->len; i++)
        g_ptr_array_add(command,
                        g_strconcat("--dependency-flag=", dependency_flags->pdata[i], NULL));
    wc_command_add(command, "--", NULL);
}

static bool is_preprocessed(const struct wc_argument *source)
{
    return source->value ? g_str_equal(source->value, "cpp-output")
                         : g_str_has_suffix(source->word, ".i");
}

static GPtrArray *kernel_command(const struct wc_cc_build *build, const char *action,
                                 const struct wc_argument *source,
                                 const GPtrArray *dependency_flags)
{
    GPtrArray *command = wc_compiler_command(build, action, source->object);
    wc_command_add(command, "--language", wc_kernel_language(source), "--source",
                   wc_source_path(source), NULL);
    end_options(dependency_flags, command);
    if (source->role == WC_ROLE_C_SOURCE && (source->value || source->copy))
        wc_command_add(command, "-x", is_preprocessed(source) ? "cpp-output" : "c", NULL);
    /* gcc says nothing of -D and -I for a source that has been preprocessed. */
    if (is_preprocessed(source))
        wc_command_add(command, "-Qunused-arguments", NULL);
    if (g_str_equal(source->word, "-"))
        wc_command_add(command, "-iquote", ".", NULL);
    add_clang_flags(build->line, source, command);
    return command;
}

static GPtrArray *other_command(const struct wc_cc_build *build, const struct wc_argument *source,
                                const GPtrArray *dependency_flags)
{
    GPtrArray *command =
        wc_command(WC_CLANG, "-c", "-o", source->object, "-Qunused-arguments", NULL);
    wc_command_add_all(command, (char *const *)dependency_flags->pdata);
    add_clang_flags(build->line, source, command);
    if (source->value)
        wc_command_add(command, "-x", source->value, NULL);
    else if (source->copy)
        wc_command_add(command, "-x", "c", NULL);
    wc_command_add(command, wc_source_path(source), NULL);
    return command;
}

/* Objects record a source's path, so the copy's is the same each time: that of a descriptor. */
static wc_status save_pipe(wc_cc_line *line, struct wc_argument *source)
{
    enum { FIRST_DESCRIPTOR = 100 };
    const char *path = source->word;
    g_autoptr(GBytes) contents = NULL;
    WC_TRY(wc_read_file(path, &contents));
    size_t size_bytes;
    const char *text = g_bytes_get_data(contents, &size_bytes);
    size_t mark_bytes = wc_byte_order_mark_bytes(contents);
    g_autofree char *name = g_strescape(g_str_equal(path, "-") ? "<stdin>" : path, NULL);
    g_autoptr(GString) named = g_string_new(NULL);
    g_string_printf(named, "#line 1 \"%s\"\n", name);
    g_string_append_len(named, text + mark_bytes, (gssize)(size_bytes - mark_bytes));
    int file = memfd_create("source", MFD_CLOEXEC);
    if (file < 0 || (source->copy_fd = fcntl(file, F_DUPFD, FIRST_DESCRIPTOR)) < 0)
        return wc_fail("cannot keep a copy of %s: %s", path, g_strerror(errno));
    close(file);
    source->copy = wc_cc_line_keep(line, g_strdup_printf("/dev/fd/%d", source->copy_fd));
    return wc_write_file(source->copy, named->str, named->len);
}

wc_status wc_save_pipes(wc_cc_line *line)
{
    WC_EACH_ARGUMENT(source, line)
        if (source->role & WC_ROLE_KERNEL_SOURCE && !source->copy && wc_is_pipe(source->word))
            WC_TRY(save_pipe(line, source));
    return WC_OK;
}

static char *object_path(const struct wc_cc_build *build, const struct wc_argument *source,
                         unsigned number)
{
    if (wc_cc_line_has(build->line, "--emit") && !wc_cc_line_has(build->line, "-o"))
        return g_strdup("-");
    if (wc_cc_line_has(build->line, "--emit") || wc_cc_line_has(build->line, "-c"))
        return visible_output(build->line, source);
    /* The linker's messages name it. */
    g_autofree char *name = g_path_get_basename(source->word);
    return g_strdup_printf("%s/%u-%.200s.o", build->scratch, number, name);
}

static void add_job(const struct wc_cc_build *build, struct wc_argument *source, GPtrArray *jobs)
{
    source->object = wc_cc_line_keep(build->line, object_path(build, source, jobs->len));
    g_autoptr(GPtrArray) dependency_flags = word_list_new();
    add_dependency_flags(build->line, source, dependency_flags);

    g_ptr_array_add(jobs, source->role & WC_ROLE_KERNEL_SOURCE
                              ? kernel_command(build, "object", source, dependency_flags)
                              : other_command(build, source, dependency_flags));
}

/* It also leaves the dependency file, or make would miss it. */
static wc_status drop_copy(const wc_cc_line *line, const struct wc_argument *source)
{
    close(source->copy_fd);
    g_autofree char *path = dependency_file(line, source);
    g_autofree char *text = NULL;
    if (!path || wc_is_pipe(path) || !g_file_get_contents(path, &text, NULL, NULL))
        return WC_OK;
    g_autoptr(GString) rules = g_string_new(text);
    g_string_replace(rules, source->copy, "", 1);
    return wc_write_file(path, rules->str, rules->len);
}

/* For such a section, see WARPC_KERNEL in <warpc/kernel.h>. */
static wc_status refuse_misplaced_kernels(const struct wc_argument *source)
{
    g_autofree char *place = wc_elf_section_after(source->object, ".warpc.misplaced ");
    if (!place)
        return WC_OK;
    unlink(source->object);
    return wc_fail("%s: a kernel must be defined in a C file, and %s is not compiled as C; move "
                   "the kernel to a .c file, and keep only its declaration here",
                   place, source->word);
}

wc_status wc_compile_sources(const struct wc_cc_build *build)
{
    WC_TRY(wc_save_pipes(build->line));
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    WC_EACH_ARGUMENT(argument, build->line)
        if (argument->role & WC_ROLE_SOURCE)
            add_job(build, argument, jobs);
    bool share_stdout = wc_cc_line_has(build->line, "--emit");
    wc_status status = wc_run_jobs(jobs, share_stdout ? 1 : g_get_num_processors(), build->log);
    WC_EACH_ARGUMENT(source, build->line) {
        if (source->role == WC_ROLE_OTHER_SOURCE)
            status |= refuse_misplaced_kernels(source);
        else if (source->copy)
            status |= drop_copy(build->line, source);
    }
    return status;
}

wc_status wc_compile_bundle(const struct wc_cc_build *build, const char *output)
{
    g_autoptr(GPtrArray) command = wc_compiler_command(build, "bundle", output);
    g_autoptr(GPtrArray) dependency_flags = word_list_new();
    WC_EACH_ARGUMENT(source, build->line) {
        if (source->role & WC_ROLE_KERNEL_SOURCE) {
            wc_command_add(command, "--source", source->word, NULL);
            add_dependency_flags(build->line, source, dependency_flags);
        }
    }
    const struct wc_argument *last = wc_cc_line_last(build->line, WC_ROLE_KERNEL_SOURCE);
    wc_command_add(command, "--language", wc_kernel_language(last), NULL);
    end_options(dependency_flags, command);
    add_clang_flags(build->line, last, command);
    return wc_run_job(command, build->log);
}

static wc_status preprocess(const struct wc_cc_build *build, struct wc_argument *source)
{
    const char *output = wc_cc_line_value(build->line, "-o");
    source->object = output ? output : "-";
    g_autoptr(GPtrArray) steps = word_list_new();
    wc_cc_line_copy(build->line, WC_ROLE_NO_OBJECT | WC_ROLE_DEPENDENCY, steps);
    g_autoptr(GPtrArray) command = source->role == WC_ROLE_CUDA_SOURCE
                                       ? kernel_command(build, "preprocess", source, steps)
                                       : other_command(build, source, steps);
    return wc_run_job(command, build->log);
}

wc_status wc_preprocess_sources(const struct wc_cc_build *build)
{
    WC_EACH_ARGUMENT(source, build->line) {
        if (!(source->role & WC_ROLE_SOURCE))
            continue;
        WC_TRY(preprocess(build, source));
    }
    return WC_OK;
}
