/* Only clang knows what a source includes, and it deletes its output even when it fails. So it is
 * asked first, but only if an output exists and might have been written by hand. An ordinary
 * rebuild replaces objects and dependency files, and pays nothing. */
#include "cli/build/protect_inputs.h"

#include "cli/build/compile.h"
#include "cli/build/cuda_line.h"
#include "cli/build/jobs.h"
#include "support/outputs.h"
#include "support/process.h"

#include <string.h>
#include <sys/stat.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const output_flags[] = {"-MF",
                                           "-MJ",
                                           "-Wp,-MD,",
                                           "-Wp,-MMD,",
                                           "-ftime-trace=",
                                           "-foptimization-record-file=",
                                           "--serialize-diagnostics",
                                           NULL};

struct build_files {
    GPtrArray *inputs, *outputs;
    GPtrArray *linker_words; /* any of which may name a script or an archive */
};

static void add_path(GPtrArray *paths, const char *path)
{
    if (path)
        g_ptr_array_add(paths, g_strdup(path));
}

/* What cc names after each source when there is no -o. */
static const char *implied_suffix(const wc_cc_line *line)
{
    if (wc_cc_line_has(line, "-S"))
        return wc_cc_line_has(line, "-emit-llvm") ? ".ll" : ".s";
    if (wc_cc_line_has(line, "-c") && !wc_cc_line_has(line, "-E"))
        return wc_cc_line_has(line, "-emit-llvm") ? ".bc" : ".o";
    return NULL;
}

static void add_implied_outputs(const wc_cc_line *line, const struct wc_argument *source,
                                GPtrArray *outputs)
{
    const char *output = wc_cc_line_value(line, "-o"), *suffix = implied_suffix(line);
    g_autofree char *name = g_path_get_basename(source->word);
    if (!output && suffix)
        g_ptr_array_add(outputs, wc_replace_suffix(name, suffix));
    if ((wc_cc_line_has(line, "-MD") || wc_cc_line_has(line, "-MMD")) &&
        !wc_cc_line_has(line, "-MF"))
        g_ptr_array_add(outputs, wc_replace_suffix(output ? output : name, ".d"));
}

static void add_linker_words(const struct wc_argument *flag, bool *is_output,
                             struct build_files *files)
{
    g_auto(GStrv) words = g_strsplit_set(flag->value, ",=", -1);
    for (char **word = words; *word; word++) {
        add_path(*is_output                      ? files->outputs
                 : g_str_has_suffix(*word, ".o") ? files->inputs
                                                 : files->linker_words,
                 *word + (**word == '@') + (g_str_has_prefix(*word, "-T") ? strlen("-T") : 0));
        *is_output =
            g_strv_contains(NAMES("-o", "--output", "-Map", "--Map", "--dependency-file"), *word);
    }
}

static void add_library(const wc_cc_line *line, const char *name, GPtrArray *paths)
{
    WC_EACH_ARGUMENT(folder, line) {
        if (g_strcmp0(folder->name, "-L") != 0)
            continue;
        g_ptr_array_add(paths, g_strdup_printf("%s/lib%s.a", folder->value, name));
        g_ptr_array_add(paths, *name == ':' ? g_build_filename(folder->value, name + 1, NULL)
                                            : g_strdup_printf("%s/lib%s.so", folder->value, name));
    }
}

static void list_files(const wc_cc_line *line, struct build_files *files)
{
    add_path(files->outputs, wc_cc_line_value(line, "-o"));
    for (unsigned i = 0; i < line->response_files->len; i++)
        add_path(files->inputs, line->response_files->pdata[i]);
    bool is_linkers_output = false;
    WC_EACH_ARGUMENT(argument, line) {
        if (argument->role & WC_ROLE_INPUT)
            add_path(files->inputs, argument->word);
        if (argument->role & WC_ROLE_SOURCE && !g_str_equal(argument->word, "-"))
            add_implied_outputs(line, argument, files->outputs);
        if (!argument->name || !argument->value)
            continue;
        if (g_strv_contains(output_flags, argument->name))
            add_path(files->outputs, argument->value);
        if (g_strv_contains(NAMES("-T", "-include-pch", "--config", "--config="), argument->name))
            add_path(files->inputs, argument->value);
        if (g_str_equal(argument->name, "-l"))
            add_library(line, argument->value, files->linker_words);
        if (g_strv_contains(NAMES("-Wl,", "-Xlinker"), argument->name))
            add_linker_words(argument, &is_linkers_output, files);
    }
}

static wc_status protect_all(const GPtrArray *inputs, const GPtrArray *outputs)
{
    for (unsigned i = 0; i < outputs->len; i++)
        for (unsigned j = 0; j < inputs->len; j++)
            WC_TRY(wc_protect_input(inputs->pdata[j], outputs->pdata[i]));
    return WC_OK;
}

static bool may_be_written_by_hand(const char *path)
{
    /* Objects and programs, bundles, precompiled headers, launchers, and rules for make. */
    static const char *const marks[] = {"\177ELF", "__CLANG_OFFLOAD_BUNDLE__", "CPCH\1",
                                        "!<arch>\n", "/* Made by `warpc pack`"};
    struct stat file;
    if (stat(path, &file) || !S_ISREG(file.st_mode) || !file.st_size)
        return false;
    /* No build writes an archive, and the marks of its first member would show. */
    if (wc_file_has_mark(path, "!<arch>"))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (wc_file_has_mark(path, marks[i]))
            return false;
    return !g_regex_match_simple("\\.(d|Po|Tpo|Plo)$", path, G_REGEX_RAW, 0) ||
           !wc_file_has_mark(path, "o:");
}

/* Adds each match of `pattern` in the file, as `unescape` gives it. */
static void add_listed(const char *list, const char *pattern, char *(*unescape)(const char *),
                       GPtrArray *paths)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(list, &text, NULL, NULL))
        return;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        g_ptr_array_add(paths, unescape(word));
    }
}

static char *unescape_for_make(const char *word)
{
    GString *path = g_string_new(word);
    g_string_replace(path, "\\ ", " ", 0);
    g_string_replace(path, "\\#", "#", 0);
    g_string_replace(path, "$$", "$", 0);
    return g_string_free(path, FALSE);
}

/* Of clang's two lists, the rules lose the backslashes in paths, and the other lacks #embed. */
static wc_status list_included(const wc_cc_line *line, const struct wc_argument *source,
                               GPtrArray *paths)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    WC_TRY(!scratch);
    g_autofree char *rules = g_build_filename(scratch, "rules", NULL);
    g_autofree char *headers = g_build_filename(scratch, "headers", NULL);
    g_autoptr(GPtrArray) command = wc_command(WC_CLANG, NULL);
    const char *language = source->copy ? "c" : source->value;
    if (source->role == WC_ROLE_CUDA_SOURCE) {
        /* Only the user's files matter, and -MG goes past the others. */
        wc_command_add(command, "-D__CUDACC__", NULL);
        language = "c++";
    }
    WC_EACH_ARGUMENT(flag, line)
        if (flag->role == WC_ROLE_FLAG && !wc_is_other_standard(line, flag, source) &&
            !(flag->name && g_strv_contains(output_flags, flag->name)))
            wc_argument_copy(flag, command);
    wc_add_header_flags(command);
    wc_command_add(command, "-w", "-M", "-MG", "-MT", "-", "-o", rules, "-Xclang",
                   "-header-include-file", "-Xclang", headers, "-x", language ? language : "none",
                   wc_source_path(source), NULL);
    /* The compile itself reports whatever is wrong. */
    g_autoptr(GString) messages = g_string_new(NULL);
    wc_run_job_quietly(command, messages);
    add_listed(rules, "(\\\\ |[^ \\n])+", unescape_for_make, paths);
    add_listed(headers, "[^\\n]+", g_strcompress, paths);
    /* Neither has what the assembler includes, here or in a string for `asm`. */
    add_listed(wc_source_path(source), "\\.(incbin|include)\\s*\\\\?\"\\K[^\"\\\\\\n]+",
               g_strcompress, paths);
    return WC_OK;
}

wc_status wc_protect_inputs(const wc_cc_line *line, const char *other_output)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    add_path(outputs, other_output);
    list_files(line, &(struct build_files){inputs, outputs, others});
    for (unsigned i = outputs->len; i--;)
        if (!g_file_test(outputs->pdata[i], G_FILE_TEST_IS_REGULAR))
            g_ptr_array_remove_index_fast(outputs, i);
    WC_TRY(protect_all(inputs, outputs));

    for (unsigned i = outputs->len; i--;)
        if (!may_be_written_by_hand(outputs->pdata[i]))
            g_ptr_array_remove_index_fast(outputs, i);
    WC_EACH_ARGUMENT(source, line)
        if (outputs->len && source->role & (WC_ROLE_SOURCE | WC_ROLE_HEADER) &&
            !wc_is_pipe(wc_source_path(source)))
            WC_TRY(list_included(line, source, others));
    return protect_all(others, outputs);
}
