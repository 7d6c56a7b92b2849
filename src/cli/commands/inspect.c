/* warpc inspect: lists the targets, kernels and variables in a file, and extracts its code. Nothing
 * is printed or written until the whole file has been read. */
#include "cli/commands/commands.h"
#include "cli/inspect/bundle_report.h"
#include "cli/inspect/find_bundles.h"
#include "cli/inspect/json.h"
#include "support/files.h"
#include "support/outputs.h"

#include <errno.h>
#include <string.h>

#define EACH_IN(item, report, key) \
    for (size_t i = 0; ((item) = json_array_get(json_object_get(report, key), i)); i++)

struct findings {
    json_t *reports;     /* one for each bundle, with its "place" */
    GPtrArray *contents; /* GBytes of each entry of each bundle, if they are to be extracted */
};

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static wc_status note_bundle(const struct wc_bundle *bundle, const char *place, void *data)
{
    struct findings *findings = data;
    json_t *report = wc_bundle_report(bundle, place);
    if (!report)
        return WC_FAILED;
    json_object_set_new(report, "place", wc_json_text(place));
    json_array_append_new(findings->reports, report);
    struct wc_bundle_entry entry = {0};
    for (size_t i = 0; findings->contents && i < bundle->entry_count; i++) {
        wc_bundle_next(bundle, &entry);
        g_ptr_array_add(findings->contents, g_bytes_new(entry.bytes, entry.size_bytes));
    }
    return WC_OK;
}

/* Names come from the file, and must not steer the terminal. */
static void print_name(const char *name)
{
    for (; *name; name++)
        putchar(g_ascii_iscntrl(*name) ? '?' : *name);
}

static void print_symbol(const json_t *item)
{
    if (g_str_equal(text_at(item, "name"), text_at(item, "symbol")))
        return;
    fputs(" as ", stdout);
    print_name(text_at(item, "symbol"));
}

static void print_parameter(const json_t *parameter)
{
    const char *type = text_at(parameter, "type");
    if (!type) {
        printf("%lld bytes", number_at(parameter, "size_bytes"));
        return;
    }
    print_name(type);
    if (!g_str_has_suffix(type, "*") && *text_at(parameter, "name"))
        putchar(' ');
    print_name(text_at(parameter, "name"));
}

/* Prints those of a kernel's or its code's numbers that are recorded, on one line. */
static void print_numbers(const char *label, const json_t *object)
{
    static const char *const phrases[][2] = {
        {"registers", "registers"},
        {"scalar_registers", "scalar registers"},
        {"spilled_registers", "spilled"},
        {"spilled_scalar_registers", "scalar spilled"},
        {"stack_bytes", "bytes of stack (spills and local arrays)"},
        {"shared_bytes", "bytes of shared memory"},
        {"warp_size", "lanes"},
        {"max_threads", "threads a block at most"},
        {"min_blocks", "blocks a multiprocessor at least"},
    };
    unsigned count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++) {
        if (json_object_get(object, phrases[i][0]))
            printf("%s%lld %s", count++ ? ", " : label, number_at(object, phrases[i][0]),
                   phrases[i][1]);
    }
    if (count)
        putchar('\n');
}

static void print_kernel(const json_t *kernel)
{
    fputs("  kernel ", stdout);
    print_name(text_at(kernel, "name"));
    if (json_object_get(kernel, "parameters")) {
        const json_t *parameter;
        putchar('(');
        EACH_IN(parameter, kernel, "parameters") {
            fputs(i ? ", " : "", stdout);
            print_parameter(parameter);
        }
        putchar(')');
    }
    print_symbol(kernel);
    putchar('\n');
    print_numbers("    ", kernel);
    const char *target;
    json_t *facts;
    json_object_foreach(json_object_get(kernel, "code"), target, facts) {
        g_autofree char *label = g_strdup_printf("    %s: ", target);
        print_numbers(label, facts);
    }
}

static void print_report(const json_t *report)
{
    const json_t *item;
    print_name(text_at(report, "place"));
    fputs("\n  targets:", stdout);
    EACH_IN(item, report, "targets")
        printf("%s %s", i ? "," : "", json_string_value(item));
    putchar('\n');
    EACH_IN(item, report, "kernels")
        print_kernel(item);
    EACH_IN(item, report, "variables") {
        printf("  %s ", json_is_true(json_object_get(item, "constant")) ? "constant" : "variable");
        print_name(text_at(item, "name"));
        print_symbol(item);
        printf(": %lld bytes\n", number_at(item, "size_bytes"));
    }
    EACH_IN(item, report, "entries")
        printf("  entry %s: %s, %lld bytes\n", text_at(item, "id"), text_at(item, "format"),
               number_at(item, "size_bytes"));
}

/* One list of each kind for the whole file, whose items give their bundle's index. */
static void print_json(const json_t *reports)
{
    static const char *const lists[] = {"kernels", "variables", "entries"};
    json_auto_t *whole = json_pack("{si s[] s[] s[] s[] s[]}", "version", 1, "targets", "kernels",
                                   "variables", "entries", "bundles");
    json_auto_t *seen_targets = json_object();
    for (size_t index = 0; index < json_array_size(reports); index++) {
        json_t *report = json_array_get(reports, index), *item;
        EACH_IN(item, report, "targets")
            wc_json_add_once(json_object_get(whole, "targets"), seen_targets,
                             json_string_value(item));
        for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
            EACH_IN(item, report, lists[list]) {
                json_object_set_new(item, "bundle", json_integer((json_int_t)index));
                json_array_append(json_object_get(whole, lists[list]), item);
            }
            json_object_del(report, lists[list]);
        }
        json_array_append(json_object_get(whole, "bundles"), report);
    }
    wc_json_print(whole);
}

/* As "sm_90.cubin", after `prefix`. `taken` holds the names so far, and owns the result. */
static const char *entry_file_name(const json_t *entry, const char *prefix, GHashTable *taken)
{
    const char *id = text_at(entry, "id"), *target = text_at(entry, "target");
    const char *last_part = strrchr(id, '-');
    g_autofree char *stem = g_strdup(target                      ? target
                                     : last_part && last_part[1] ? last_part + 1
                                                                 : id);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-_", '_');
    char *name = g_strdup_printf("%s%.200s.%s", prefix, stem, text_at(entry, "format"));
    if (g_hash_table_contains(taken, name)) {
        g_autofree char *plain = name;
        name = g_strdup_printf("%u.%s", g_hash_table_size(taken), plain);
    }
    g_hash_table_add(taken, name);
    return name;
}

static wc_status extract(const struct findings *findings, const char *input, const char *folder)
{
    if (g_mkdir_with_parents(folder, 0777))
        return wc_fail("cannot make the folder %s: %s", folder, g_strerror(errno));
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t bundle_count = json_array_size(findings->reports);
    GBytes **next = (GBytes **)findings->contents->pdata;
    for (size_t index = 0; index < bundle_count; index++) {
        g_autofree char *prefix = bundle_count > 1 ? g_strdup_printf("%zu-", index) : g_strdup("");
        json_t *entry;
        EACH_IN(entry, json_array_get(findings->reports, index), "entries") {
            size_t size_bytes;
            const char *data = g_bytes_get_data(*next++, &size_bytes);
            if (!size_bytes)
                continue;
            if (g_str_equal(text_at(entry, "format"), "ptx"))
                size_bytes = strnlen(data, size_bytes);
            const char *name = entry_file_name(entry, prefix, taken);
            g_autofree char *path = g_build_filename(folder, name, NULL);
            WC_TRY(wc_protect_input(input, path) || wc_write_file(path, data, size_bytes));
            json_object_set_new(entry, "file", json_string(name));
        }
    }
    return WC_OK;
}

int wc_inspect_main(int argc, char **argv)
{
    gboolean json = FALSE;
    g_autofree char *folder = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Write JSON", NULL},
        {"extract", 0, 0, G_OPTION_ARG_FILENAME, &folder, "Write each entry to a file there",
         "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    WC_TRY(wc_parse_options(options, &argc, &argv));
    if (argc != 2)
        return wc_fail_usage("name one file");

    json_auto_t *reports = json_array();
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    struct findings findings = {reports, folder ? contents : NULL};
    WC_TRY(wc_visit_bundles(argv[1], note_bundle, &findings));
    if (!json_array_size(reports))
        return wc_fail("%s holds no kernels or other device code", argv[1]);
    if (folder)
        WC_TRY(extract(&findings, argv[1], folder));
    if (json)
        print_json(reports);
    for (size_t i = 0; !json && i < json_array_size(reports); i++)
        print_report(json_array_get(reports, i));
    return WC_OK;
}
