/* warpc-bindgen, the program behind `warpc bindgen`: a header and hints go in, and the files of
 * `outputs` come out. Nothing is written unless all of it could be made. */
#include "bindgen/hints/guess.h"
#include "bindgen/hints/hints.h"
#include "bindgen/hints/prelude.h"
#include "bindgen/parse/exports.h"
#include "bindgen/write/write.h"
#include "support/files.h"
#include "support/outputs.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

#define SYNOPSIS "HEADER --name NAME -o DIR [OPTIONS] [-- CLANG_FLAGS]"

struct bindgen_options {
    char *name, *folder, *match, *hints, *inputs;
    char **libraries;
    gboolean has_loose_hints, wants_tables_only;
    char *header;
    char **clang_flags;
};

static void write_tables(const struct wc_output *output)
{
    const GByteArray *bytes = output->tables->bytes;
    g_string_append_len(output->out, (const char *)bytes->data, bytes->len);
}

static const struct {
    const char *suffix;
    wc_file_writer *write;
} outputs[] = {
    {".api", write_tables},
    {".def", wc_write_def},
    {".json", wc_write_json},
    {"_api.h", wc_write_api_header},
    {"_loader.h", wc_write_loader_header},
    {"_loader.c", wc_write_loader},
    {"_format.h", wc_write_format_header},
    {"_format.c", wc_write_format},
};

static void clear_options(struct bindgen_options *options)
{
    char *strings[] = {options->name,  options->folder, options->match,
                       options->hints, options->inputs, options->header};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
    g_strfreev(options->libraries);
}

static wc_status fail_usage(const char *problem)
{
    return wc_fail("%s\nusage: warpc bindgen " SYNOPSIS, problem);
}

static wc_status parse_options(int argc, char **argv, struct bindgen_options *o)
{
    const GOptionEntry entries[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &o->name, "Starts the names of files and symbols",
         "NAME"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o->folder, "Write into this folder", "DIR"},
        {"match", 0, 0, G_OPTION_ARG_FILENAME, &o->match,
         "Take the functions of these names, from included headers too", "REGEX"},
        {"hints", 0, 0, G_OPTION_ARG_FILENAME, &o->hints, "What the header does not say", "FILE"},
        {"loose-hints", 0, 0, G_OPTION_ARG_NONE, &o->has_loose_hints,
         "Only warn of a hint that matches nothing", NULL},
        {"exports", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->libraries,
         "Add the functions that this library exports and no header declares", "LIB"},
        {"tables-only", 0, 0, G_OPTION_ARG_NONE, &o->wants_tables_only,
         "Write only NAME.api, which the tracer reads", NULL},
        {"list-inputs", 0, 0, G_OPTION_ARG_FILENAME, &o->inputs,
         "Write the path of each header that was read, one to a line", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    for (int i = 1; i < argc; i++) {
        if (g_str_equal(argv[i], "--")) {
            o->clang_flags = argv + i + 1;
            argc = i;
        }
    }
    setlocale(LC_CTYPE, "");
    g_set_prgname("warpc bindgen");
    g_autoptr(GOptionContext) context = g_option_context_new(SYNOPSIS);
    g_option_context_set_summary(context, "Make tables, a loader and formatters from a C header");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return fail_usage(error->message);
    if (argc != 2 || !o->name || !o->folder)
        return fail_usage(argc != 2 ? "name one header"
                          : o->name ? "-o is missing"
                                    : "--name is missing");
    if (!g_regex_match_simple("\\A[A-Za-z_][A-Za-z0-9_]*\\z", o->name, G_REGEX_RAW, 0))
        return wc_fail("--name must be a C identifier, not '%s'", o->name);
    o->header = realpath(argv[1], NULL);
    if (!o->header || !g_file_test(o->header, G_FILE_TEST_IS_REGULAR))
        return wc_fail("cannot read %s: %s", argv[1], o->header ? "not a file" : g_strerror(errno));
    return WC_OK;
}

static wc_status compile_match(const struct bindgen_options *options, const GPtrArray *hints,
                               GRegex **match)
{
    const struct wc_hint *hint = wc_find_hint(hints, "match");
    const char *pattern = options->match ? options->match : hint ? hint->words[0] : NULL;
    g_autoptr(GError) error = NULL;
    if (pattern && !(*match = g_regex_new(pattern, G_REGEX_RAW, 0, &error)))
        return wc_fail("%s", error->message);
    return WC_OK;
}

static wc_status build_model(wc_model *model, const struct bindgen_options *options)
{
    GPtrArray *hints = wc_model_array(model);
    if (options->hints)
        WC_TRY(wc_read_hints(model, options->hints, options->has_loose_hints, hints));
    const struct wc_hint *library = wc_find_hint(hints, "library");
    model->library = library ? library->words[0] : "";
    model->name = options->name;

    g_autoptr(GRegex) match = NULL;
    WC_TRY(compile_match(options, hints, &match));
    struct wc_header_source source = {options->header, match, options->clang_flags, NULL};
    WC_TRY(wc_compose_preludes(model, &source, hints));
    WC_TRY(wc_parse(model, &source));
    wc_guess(model);
    wc_status status = wc_name_functions(model, hints);
    WC_TRY(wc_apply_hints(model, hints) || status);
    for (char **path = options->libraries; path && *path; path++)
        WC_TRY(wc_add_exports(model, *path, match));

    if (!model->functions->len)
        wc_warn(match ? "no function in %s or its includes matches"
                      : "%s declares no functions itself; --match reaches those of its includes",
                options->header);
    model->stem = wc_choose_stem(model);
    if (model->stem != model->name && !options->wants_tables_only)
        wc_warn("the header has names like the generated ones, which so start with %s",
                model->stem);
    return WC_OK;
}

static wc_status protect_inputs(const wc_model *model, const struct bindgen_options *options,
                                const char *output)
{
    WC_TRY(wc_protect_input(options->header, output) || wc_protect_input(options->hints, output));
    for (char **library = options->libraries; library && *library; library++)
        WC_TRY(wc_protect_input(*library, output));
    /* A header may include what an earlier run made of it. */
    if (!wc_file_has_mark(output, WC_GENERATED_MARK))
        WC_EACH_ITEM(char, path, model->inputs)
            WC_TRY(wc_protect_input(path, output));
    return WC_OK;
}

static wc_status write_files(const wc_model *model, const struct bindgen_options *options)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < (options->wants_tables_only ? 1 : G_N_ELEMENTS(outputs)); i++) {
        char *path = g_strconcat(options->folder, "/", model->name, outputs[i].suffix, NULL);
        g_ptr_array_add(paths, path);
        WC_TRY(protect_inputs(model, options, path) ||
               wc_check_outputs_differ(path, options->inputs));
    }
    if (options->inputs)
        WC_TRY(protect_inputs(model, options, options->inputs));

    if (g_mkdir_with_parents(options->folder, 0777))
        return wc_fail("cannot make the folder %s: %s", options->folder, g_strerror(errno));
    g_autoptr(wc_tables) tables = wc_tabulate(model);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < paths->len; i++) {
        outputs[i].write(&(struct wc_output){g_string_truncate(text, 0), model, tables});
        WC_TRY(wc_write_file(paths->pdata[i], text->str, text->len));
    }
    g_string_truncate(text, 0);
    WC_EACH_ITEM(char, path, model->inputs)
        g_string_append_printf(text, "%s\n", path);
    return options->inputs ? wc_write_file(options->inputs, text->str, text->len) : WC_OK;
}

int main(int argc, char **argv)
{
    struct bindgen_options options = {0};
    g_autoptr(wc_model) model = wc_model_new();
    bool has_failed = parse_options(argc, argv, &options) || build_model(model, &options) ||
                      write_files(model, &options);
    clear_options(&options);
    return has_failed;
}
