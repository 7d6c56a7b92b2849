#include "cli/build/cc_line.h"

#include "cli/build/response_files.h"
#include "support/process.h"

#include <stdio.h>
#include <string.h>

enum flag_form {
    BARE,     /* -c */
    PREFIX,   /* -Wl,VALUE */
    SEPARATE, /* -Xlinker VALUE */
    EITHER,   /* -oVALUE or -o VALUE */
    LONG,     /* --math=VALUE or --math VALUE */
};

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The first match counts. Flags for both compiling and linking are here only if their value may be
 * a word of its own, or if they would be taken for a later row. */
static const struct flag_group {
    enum wc_argument_role role;
    enum flag_form form;
    const char *const *names;
} flag_groups[] = {
    {WC_ROLE_OWN, BARE,
     NAMES("--no-libdevice", "--remarks", "--check", "--gcc-flags", "--relocatable", "--help",
           "-h")},
    {WC_ROLE_OWN, LONG, NAMES("--targets", "--math", "--emit", "--on", "--debug-kernels")},
    {WC_ROLE_NO_LINK, BARE, NAMES("-c")},
    {WC_ROLE_NO_OBJECT, BARE,
     NAMES("-E", "-S", "-M", "-MM", "-fsyntax-only", "-emit-llvm", "-emit-ast", "--analyze", "-###",
           "--version", "-dumpmachine", "-dumpversion", "-dumpspecs")},
    {WC_ROLE_NO_OBJECT, PREFIX, NAMES("-print-", "--print-")},
    {WC_ROLE_DEPENDENCY, BARE, NAMES("-MD", "-MMD", "-MP")},
    {WC_ROLE_DEPENDENCY, EITHER, NAMES("-MF", "-MT", "-MQ", "-MJ")},
    {WC_ROLE_DEPENDENCY, PREFIX, NAMES("-Wp,-MD,", "-Wp,-MMD,")},
    {WC_ROLE_FLAG, BARE, NAMES("-undef", "-v")},
    {WC_ROLE_FLAG, SEPARATE,
     NAMES("-D", "-U", "-I", "-B", "-include", "-include-pch", "-imacros", "-isystem", "-iquote",
           "-idirafter", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-isysroot",
           "-ivfsoverlay", "-Xclang", "-Xpreprocessor", "-Xassembler", "-mllvm", "-target",
           "-resource-dir", "-dumpdir", "--param", "--sysroot", "--include", "--config", "--std",
           "--define-macro", "--include-directory", "--serialize-diagnostics", "-specs", "-A", "-F",
           "-iframework", "-iwithsysroot", "-isystem-after", "-cxx-isystem", "-imultilib",
           "-Xanalyzer", "-Xarch_host", "-Xarch_device", "-aux-info", "-dumpbase")},
    {WC_ROLE_FLAG, PREFIX, NAMES("--config=", "-ftime-trace=", "-foptimization-record-file=")},
    {WC_ROLE_LINK_FLAG, BARE,
     NAMES("-shared", "-static", "-static-pie", "-pie", "-no-pie", "-rdynamic", "-r", "-s",
           "-nostdlib", "-nostartfiles", "-nodefaultlibs", "-nolibc", "-static-libgcc",
           "-shared-libgcc", "-static-libstdc++")},
    /* Kernels need a real object, so link-time optimisation reaches only others' bitcode. */
    {WC_ROLE_LINK_FLAG, PREFIX,
     NAMES("-Wl,", "-flto",
           "-fuse-ld=", "--ld-path=", "--rtlib=", "-rtlib=", "--unwindlib=", "-unwindlib=")},
    {WC_ROLE_LINK_FLAG, SEPARATE, NAMES("-Xlinker", "-z", "-e", "-rpath")},
    {WC_ROLE_LINK_FLAG, EITHER, NAMES("-l", "-L", "-T", "-u")},
    {WC_ROLE_OUTPUT, EITHER, NAMES("-o")},
    {WC_ROLE_OUTPUT, LONG, NAMES("--output")},
    {WC_ROLE_LANGUAGE, EITHER, NAMES("-x")},
};

static const struct input_kind {
    enum wc_argument_role role;
    const char *const *suffixes;
    const char *const *languages;
} input_kinds[] = {
    {WC_ROLE_C_SOURCE, NAMES(".c", ".i"), NAMES("c", "cpp-output")},
    {WC_ROLE_CUDA_SOURCE, NAMES(".cu", ".hip"), NAMES("cuda", "hip")},
    {WC_ROLE_HEADER, NAMES(".h", ".hh", ".hpp"), NAMES("c-header", "c++-header")},
    {WC_ROLE_OTHER_SOURCE,
     NAMES(".s", ".S", ".sx", ".cc", ".cpp", ".cxx", ".c++", ".C", ".ii", ".m", ".ll", ".bc"),
     NAMES("assembler", "assembler-with-cpp", "c++")},
};

void wc_print_compile_options(void)
{
    puts(
        "  --math=MODE      Device maths: default, fast or portable\n"
        "  --no-libdevice   Use warpc's own maths on NVIDIA even if the CUDA toolkit is installed\n"
        "  --remarks        Say what in a kernel is slow on a CPU\n"
        "  --check          Stop kernels on the CPU at their first fault, and report it");
}

wc_cc_line *wc_cc_line_new(void)
{
    wc_cc_line *line = g_new0(wc_cc_line, 1);
    line->arguments = g_array_new(TRUE, FALSE, sizeof(struct wc_argument));
    line->texts = g_ptr_array_new_with_free_func(g_free);
    line->response_files = g_ptr_array_new_with_free_func(g_free);
    return line;
}

void wc_cc_line_free(wc_cc_line *line)
{
    if (!line)
        return;
    g_array_unref(line->arguments);
    g_ptr_array_unref(line->texts);
    g_ptr_array_unref(line->response_files);
    g_free(line);
}

const char *wc_cc_line_keep(wc_cc_line *line, char *text)
{
    g_ptr_array_add(line->texts, text);
    return text;
}

/* `rest` is what follows the flag's name in the word. */
static bool form_allows(enum flag_form form, const char *rest)
{
    return !*rest || form == PREFIX || form == EITHER || (form == LONG && *rest == '=');
}

/* Fills in the role, name and joined value. Returns whether the next word is the value. */
static bool classify_flag(struct wc_argument *flag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(flag_groups); i++) {
        const struct flag_group *group = &flag_groups[i];
        for (const char *const *name = group->names; *name; name++) {
            if (!g_str_has_prefix(flag->word, *name))
                continue;
            const char *rest = flag->word + strlen(*name);
            if (!form_allows(group->form, rest))
                continue;
            flag->role = group->role;
            flag->name = group->role == WC_ROLE_OUTPUT ? "-o" : *name;
            if (*rest)
                flag->value = group->form == LONG ? rest + 1 : rest;
            return !*rest && group->form != BARE && group->form != PREFIX;
        }
    }
    return false;
}

static enum wc_argument_role classify_input(const char *path, const char *language)
{
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; i < G_N_ELEMENTS(input_kinds); i++) {
        if (language ? g_strv_contains(input_kinds[i].languages, language)
                     : suffix && g_strv_contains(input_kinds[i].suffixes, suffix))
            return input_kinds[i].role;
    }
    return language ? WC_ROLE_OTHER_SOURCE : WC_ROLE_LINK_INPUT;
}

bool wc_flag_takes_next_word(const char *word)
{
    return classify_flag(&(struct wc_argument){.role = WC_ROLE_FLAG, .word = word});
}

void wc_set_input_language(struct wc_argument *input, const char *language)
{
    input->role = classify_input(input->word, language);
    input->value = language;
}

wc_status wc_cc_line_add(wc_cc_line *line, char *const *words)
{
    unsigned next = line->texts->len;
    WC_TRY(wc_expand_response_files(words, line->texts, line->response_files));
    const char *language = NULL;
    while (next < line->texts->len) {
        struct wc_argument argument = {.role = WC_ROLE_FLAG, .word = line->texts->pdata[next++]};
        if (argument.word[0] != '-' || !argument.word[1]) {
            wc_set_input_language(&argument, language);
        } else if (classify_flag(&argument)) {
            if (next == line->texts->len)
                return wc_fail("'%s' needs a value", argument.word);
            argument.value = argument.next_word = line->texts->pdata[next++];
        }
        if (argument.role == WC_ROLE_LANGUAGE)
            language = g_strcmp0(argument.value, "none") ? argument.value : NULL;
        g_array_append_val(line->arguments, argument);
    }
    return WC_OK;
}

unsigned wc_cc_line_count(const wc_cc_line *line, unsigned roles)
{
    unsigned count = 0;
    WC_EACH_ARGUMENT(argument, line)
        count += (argument->role & roles) != 0;
    return count;
}

const struct wc_argument *wc_cc_line_last(const wc_cc_line *line, unsigned roles)
{
    const struct wc_argument *last = NULL;
    WC_EACH_ARGUMENT(argument, line)
        if (argument->role & roles)
            last = argument;
    return last;
}

static const struct wc_argument *find_flag(const wc_cc_line *line, const char *name)
{
    const struct wc_argument *last = NULL;
    WC_EACH_ARGUMENT(argument, line)
        if (g_strcmp0(argument->name, name) == 0)
            last = argument;
    return last;
}

bool wc_cc_line_has(const wc_cc_line *line, const char *name)
{
    return find_flag(line, name) != NULL;
}

const char *wc_cc_line_value(const wc_cc_line *line, const char *name)
{
    const struct wc_argument *flag = find_flag(line, name);
    return flag ? flag->value : NULL;
}

void wc_argument_copy(const struct wc_argument *argument, GPtrArray *command)
{
    wc_command_add(command, argument->word, argument->next_word, NULL);
}

void wc_cc_line_copy(const wc_cc_line *line, unsigned roles, GPtrArray *command)
{
    WC_EACH_ARGUMENT(argument, line)
        if (argument->role & roles)
            wc_argument_copy(argument, command);
}
