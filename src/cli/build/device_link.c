/* Only the host's linker knows which objects make up a program, as it searches archives and reads
 * scripts. So it goes first, and its output holds the bundles of just those objects. If one of them
 * imports device code, warpc-compiler links them into an object whose symbols override the units'
 * own, and the host's linker runs again. */
#include "cli/build/device_link.h"

#include "abi/unit.h"
#include "cli/build/jobs.h"
#include "cli/build/targets.h"
#include "cli/inspect/elf_file.h"
#include "cli/inspect/find_bundles.h"
#include "support/process.h"

#include <unistd.h>

struct units {
    GString *bundles; /* of those that import or export, end to end */
    bool have_imports;
};

static wc_status gather(const struct wc_bundle *bundle, G_GNUC_UNUSED const char *place, void *data)
{
    struct units *units = data;
    uint32_t flags = wc_manifest_of(bundle).header.flags;
    if (flags & (WC_MANIFEST_IMPORTS | WC_MANIFEST_EXPORTS))
        g_string_append_len(units->bundles, (const char *)bundle->bytes,
                            (gssize)bundle->size_bytes);
    units->have_imports |= flags & WC_MANIFEST_IMPORTS;
    return WC_OK;
}

/* An object that exports device code was compiled alone too, and may have had the same remarks. */
static void pass_on_new_lines(const GString *messages, GString *log)
{
    g_auto(GStrv) old_lines = g_strsplit(log ? log->str : "", "\n", -1);
    g_auto(GStrv) lines = g_strsplit(messages->str, "\n", -1);
    g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = old_lines; *line; line++)
        g_hash_table_add(printed, *line);
    g_autoptr(GString) news = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (**line && !g_hash_table_contains(printed, *line))
            g_string_append_printf(news, "%s\n", *line);
    wc_pass_on_messages(news, log);
}

static wc_status compile(const struct wc_cc_build *build, const GString *bundles,
                         const char *object)
{
    g_autofree char *input = g_build_filename(build->scratch, "device-link.bundles", NULL);
    WC_TRY(wc_write_file(input, bundles->str, bundles->len));
    /* The targets that count are those that the units record. */
    struct wc_cc_build own = {.line = build->line, .targets = WC_DEFAULT_TARGETS};
    g_autoptr(GPtrArray) command = wc_compiler_command(&own, "link", object);
    wc_command_add(command, "--source", input, NULL);
    g_autoptr(GString) messages = g_string_new(NULL);
    wc_status status = wc_run_job_quietly(command, messages);
    pass_on_new_lines(messages, build->log);
    return status;
}

wc_status wc_link_with_device_code(const struct wc_cc_build *build, GPtrArray *command,
                                   guint libraries_index, const char *output)
{
    g_ptr_array_add(command, wc_installed_path(WC_MARK_ARCHIVE));
    /* A second link would repeat them. */
    g_autoptr(GString) messages = g_string_new(NULL);
    wc_status status = wc_run_job_quietly(command, messages);

    g_autoptr(GString) bundles = g_string_new(NULL);
    struct units units = {bundles, false};
    g_autofree char *mark = status ? NULL : wc_elf_section_after(output, WC_LINK_MARK_SECTION);
    if (mark && !*mark) {
        status = wc_visit_own_bundles(output, gather, &units);
        if (status || units.have_imports) /* --whole-archive leaves the mark without them */
            unlink(output);
    }
    if (status || !units.have_imports) {
        wc_pass_on_messages(messages, build->log);
        return status;
    }

    g_autofree char *object = g_build_filename(build->scratch, "device-link.o", NULL);
    WC_TRY(compile(build, bundles, object));
    g_ptr_array_insert(command, (int)libraries_index, g_strdup(object));
    return wc_run_job(command, build->log);
}

/* The archive that the linker would take for -l, or NULL. The caller frees it. */
static char *find_archive(const wc_cc_line *line, const char *name)
{
    WC_EACH_ARGUMENT(folder, line) {
        if (g_strcmp0(folder->name, "-L") != 0)
            continue;
        g_autofree char *path = *name == ':' ? g_build_filename(folder->value, name + 1, NULL)
                                             : g_strdup_printf("%s/lib%s.a", folder->value, name);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* A shared library's device code has been linked already, and an archive may be named twice. */
static wc_status gather_from_inputs(const wc_cc_line *line, struct units *units)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    WC_EACH_ARGUMENT(input, line) {
        g_autofree char *path = NULL;
        if (input->role & (WC_ROLE_SOURCE | WC_ROLE_LINK_INPUT))
            path = g_strdup(input->object ? input->object : input->word);
        else if (input->role == WC_ROLE_LINK_FLAG && g_strcmp0(input->name, "-l") == 0)
            path = find_archive(line, input->value);
        if (path && !wc_matches("\\.so[.0-9]*$", path) &&
            g_hash_table_add(seen, g_canonicalize_filename(path, NULL)))
            WC_TRY(wc_visit_own_bundles(path, gather, units));
    }
    return WC_OK;
}

wc_status wc_link_device_code_alone(const struct wc_cc_build *build, const char *output)
{
    /* The mark without its section, so that the final link finds nothing left to do. */
    static const char mark[] =
        "__attribute__((weak, visibility(\"hidden\"))) const char " WC_LINK_MARK_SYMBOL " = 0;\n";
    g_autoptr(GString) bundles = g_string_new(NULL);
    struct units units = {bundles, false};
    g_autofree char *source = g_build_filename(build->scratch, "mark.c", NULL);
    g_autofree char *linked = g_build_filename(build->scratch, "device-link.o", NULL);
    WC_TRY(gather_from_inputs(build->line, &units) ||
           wc_write_file(source, mark, units.have_imports ? sizeof mark - 1 : 0) ||
           (units.have_imports && compile(build, bundles, linked)));
    g_autoptr(GPtrArray) join =
        wc_command(WC_CLANG, "-r", "-o", output, source, units.have_imports ? linked : NULL, NULL);
    return wc_run_job(join, build->log);
}
