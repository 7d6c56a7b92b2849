#include "compiler/options.h"

#include "compiler/target.h"

#include <string.h>

char *wc_scratch_path(const struct wc_options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_build_filename(options->scratch, name, NULL);
}

/* `choices` follow the order of an enumeration. */
static wc_status choose(const char *flag, const char *word, const char *const *choices,
                        unsigned *choice)
{
    for (*choice = 0; word && choices[*choice]; ++*choice)
        if (strcmp(word, choices[*choice]) == 0)
            return WC_OK;
    if (!word)
        return WC_OK;
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return wc_fail("%s=%s is none of: %s", flag, word, list);
}

static void read_clang_flags(struct wc_options *options)
{
    for (char **flag = options->clang_flags; flag && *flag; flag++)
        if (g_str_has_prefix(*flag, "-O"))
            options->host_is_optimised = strcmp(*flag, "-O0") != 0;
        else if (g_regex_match_simple("^-g(gdb|lldb|dwarf(-.)?|line-tables-only)?[0-3]?$", *flag, 0,
                                      0))
            options->has_debug_info = !g_str_has_suffix(*flag, "0");
}

wc_status wc_read_options(int argc, char **argv, struct wc_options *options)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--") == 0) {
            options->clang_flags = argv + i + 1;
            argc = i;
        }
    g_autofree char *targets = NULL, *math = NULL, *emit = NULL, *language = NULL, *debug = NULL;
    gboolean no_libdevice = false;
    const GOptionEntry entries[] = {
        {"targets", 0, 0, G_OPTION_ARG_FILENAME, &targets, "What to compile for", "LIST"},
        {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->sources, "An input", "FILE"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, "The output", "FILE"},
        {"dependency-flag", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->dependency_flags,
         "A flag that has clang write a dependency file", "FLAG"},
        {"language", 0, 0, G_OPTION_ARG_FILENAME, &language, "c, cuda or hip", "NAME"},
        {"relocatable", 0, 0, G_OPTION_ARG_NONE, &options->is_relocatable, "As nvcc's -rdc", NULL},
        {"debug-kernels", 0, 0, G_OPTION_ARG_FILENAME, &debug, "Overrule -g and -O", "yes|no"},
        {"math", 0, 0, G_OPTION_ARG_FILENAME, &math, "default, fast or portable", "MODE"},
        {"no-libdevice", 0, 0, G_OPTION_ARG_NONE, &no_libdevice, "Use libclc", NULL},
        {"remarks", 0, 0, G_OPTION_ARG_NONE, &options->remarks, "Say what is slow on a CPU", NULL},
        {"check", 0, 0, G_OPTION_ARG_NONE, &options->check, "Check kernels on a CPU", NULL},
        {"emit", 0, 0, G_OPTION_ARG_FILENAME, &emit, "Write ir, ptx or amdgcn instead", "KIND"},
        {"pass", 0, 0, G_OPTION_ARG_FILENAME, &options->pass, "What `pass` runs", "NAME"},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &options->kernel, "What `ptx` compiles", "NAME"},
        {"describe", 0, 0, G_OPTION_ARG_NONE, &options->describe, "Have `ptx` only check", NULL},
        {"link", 0, 0, G_OPTION_ARG_NONE, &options->link, "Give `ptx` inputs of a link", NULL},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new("ACTION [-- CLANG_FLAGS]");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return wc_fail("%s", error->message);
    if (argc != 2)
        return wc_fail("warpc-compiler is run by the warpc command");

    unsigned math_choice, emit_choice, language_choice, debug_choice;
    if (choose("--debug-kernels", debug, (const char *[]){"auto", "no", "yes", NULL},
               &debug_choice) ||
        choose("--language", language, (const char *[]){"c", "cuda", "hip", NULL},
               &language_choice) ||
        choose("--math", math, wc_math_names, &math_choice) ||
        choose("--emit", emit, (const char *[]){"code", "ir", "ptx", "amdgcn", NULL},
               &emit_choice) ||
        wc_parse_targets(targets ? targets : "cpu,sm_75", &options->targets))
        return WC_FAILED;
    options->meaning = (struct wc_meaning){.math = math_choice, .no_libdevice = no_libdevice};
    options->kernel_debug = debug_choice;
    options->emit = emit_choice;
    options->language = language_choice;
    read_clang_flags(options);
    return WC_OK;
}
