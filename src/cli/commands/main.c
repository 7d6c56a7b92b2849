/* The warpc program: picks a command from the table in commands.h, and gives help. */
#include "cli/build/cc_line.h"
#include "cli/build/keeper.h"
#include "cli/commands/commands.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    const char *synopsis;
    const char *summary;
    int (*main)(int argc, char **argv);
} commands[] = {
#define X(name, synopsis, summary) {#name, synopsis, summary, wc_##name##_main},
    WC_COMMANDS(X)
#undef X
};

static const struct command *running;

void wc_print_usage(void)
{
    printf("Usage:\n  warpc %s %s\n\n%s\n\n", running->name, running->synopsis, running->summary);
}

wc_status wc_fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return wc_fail("%s\nusage: warpc %s %s", message, running->name, running->synopsis);
}

wc_status wc_parse_options(const GOptionEntry *entries, int *argc, char ***argv)
{
    setlocale(LC_CTYPE, ""); /* GOption converts from the user's encoding */
    g_autofree char *name = g_strconcat("warpc ", running->name, NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(running->synopsis);
    g_option_context_set_summary(context, running->summary);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error))
        return wc_fail_usage("%s", error->message);
    return WC_OK;
}

static void print_commands(FILE *stream)
{
    fputs("Usage:\n  warpc COMMAND [ARGUMENTS]\n\nGPU programming in plain C\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs(
        "\n'warpc COMMAND --help' lists a command's options, and 'warpc --version' the version.\n",
        stream);
}

static int run_command(const char *name, int argc, char **argv)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(name, commands[i].name)) {
            running = &commands[i];
            return running->main(argc, argv);
        }
    }
    if (wc_matches("\\.(c|cu|hip)$", name))
        return wc_fail("'%s' is not a command; try 'warpc run %s'", name, name);
    return wc_fail("'%s' is not a command; 'warpc --help' lists them", name);
}

static int dispatch(int argc, char **argv)
{
    /* For build systems that want the compiler in one word. */
    const char *name = program_invocation_short_name;
    if (wc_matches("^(warpc-(cc|ptxas)|(warpc-)?(nv|hip)cc)$", name))
        return run_command(strchr(name, '-') ? strchr(name, '-') + 1 : name, argc, argv);
    if (argc < 2) {
        print_commands(stderr);
        return WC_FAILED;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("warpc " WC_VERSION);
        return WC_OK;
    }
    if (!g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1]))
        return run_command(argv[1], argc - 1, argv + 1);
    if (argc > 2)
        return run_command(argv[2], 2, (char *[]){argv[2], "--help", NULL});
    print_commands(stdout);
    return WC_OK;
}

int main(int argc, char **argv)
{
    wc_clean_up_on_signals();
    int status = dispatch(argc, argv);
    if (fflush(stdout) || ferror(stdout))
        return wc_fail("cannot write to standard output: %s", g_strerror(errno));
    return status;
}
