/* Loads the tables of the libraries to trace: the installed ones, and those of the user's headers,
 * which bindgen makes and the cache keeps. */
#include "cli/commands/trace_apis.h"
#include "cli/build/jobs.h"
#include "cli/cache/store.h"
#include "support/files.h"
#include "support/outputs.h"
#include "support/process.h"

/* Takes `bytes`. */
static wc_status add_api(struct wc_trace *trace, GBytes *bytes, const char *origin,
                         const char *library)
{
    size_t size_bytes;
    const struct wc_api *tables = g_bytes_get_data(bytes, &size_bytes);
    bool is_valid = size_bytes >= sizeof *tables &&
                    !memcmp(tables->magic, WC_API_MAGIC, sizeof tables->magic) &&
                    tables->version == WC_API_VERSION && tables->size_bytes == size_bytes;
    if (!is_valid || trace->api_count == WC_MAX_APIS) {
        g_bytes_unref(bytes);
        return is_valid ? wc_fail("at most %d libraries can be traced", WC_MAX_APIS)
                        : wc_fail("%s is damaged, or of another version of warpc", origin);
    }
    trace->apis[trace->api_count++] = (struct wc_trace_api){
        .bytes = bytes,
        .tables = tables,
        .library = library ? library : wc_api_strings(tables) + tables->library,
        .is_users = library,
    };
    return WC_OK;
}

static char *find_header(const char *name)
{
    static const char *const folders[] = {"/usr/local/include", "/usr/include"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders) && !g_file_test(name, G_FILE_TEST_EXISTS); i++) {
        g_autofree char *path = g_build_filename(folders[i], name, NULL);
        if (!g_path_is_absolute(name) && g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_canonicalize_filename(name, NULL);
}

static size_t tables_offset(const char *header_paths)
{
    return wc_padded(strlen(header_paths) + 1);
}

/* The product is the paths of the headers that were read, a line each, and NULs, then the tables.
 */
static wc_status generate(const struct wc_trace_options *options, const char *header,
                          const char *hints, const struct wc_cache_key *key, GBytes **product)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    WC_TRY(!scratch);
    g_autoptr(wc_watch) watch = wc_watch_start(scratch);
    g_autofree char *bindgen = wc_installed_path("lib/warpc/warpc-bindgen");
    g_autofree char *tables_path = g_build_filename(scratch, "api.api", NULL);
    g_autofree char *inputs_path = g_build_filename(scratch, "inputs", NULL);
    /* Of all the functions that the header brings in, the library's symbols pick its own. */
    g_autoptr(GPtrArray) command =
        wc_command(bindgen, header, "--name=api", "--match=.", "--tables-only", "-o", scratch,
                   "--list-inputs", inputs_path, NULL);
    if (hints)
        wc_command_add(command, "--hints", hints, NULL);
    wc_command_add(command, "--", NULL);
    wc_command_add_all(command, options->clang_flags);
    WC_TRY(wc_run_job(command, NULL));

    g_autoptr(GBytes) list = NULL, tables = NULL;
    WC_TRY(wc_read_file(inputs_path, &list) || wc_read_file(tables_path, &tables));
    g_autofree char *lines = g_strchomp(g_strdup(g_bytes_get_data(list, NULL)));
    GString *bytes = g_string_new(lines);
    while (bytes->len < tables_offset(lines))
        g_string_append_c(bytes, '\0');
    g_string_append_len(bytes, g_bytes_get_data(tables, NULL), (gssize)g_bytes_get_size(tables));
    *product = g_string_free_to_bytes(bytes);
    wc_cache_store(key, *product, "", watch);
    return WC_OK;
}

static wc_status add_users_api(struct wc_trace *trace, unsigned index)
{
    const struct wc_trace_options *options = trace->options;
    g_autofree char *header = find_header(options->headers[index]);
    const char *hints =
        options->hints && index < g_strv_length(options->hints) ? options->hints[index] : NULL;
    g_autofree char *folder = options->clang_flags || hints ? g_get_current_dir() : NULL;
    struct wc_cache_key key = wc_cache_key("trace", WC_THIS_WARPC);
    wc_cache_key_text(&key, header);
    wc_cache_key_text(&key, hints);
    wc_cache_key_text(&key, folder);
    for (char **flag = options->clang_flags; flag && *flag; flag++)
        wc_cache_key_text(&key, *flag);
    g_autoptr(GBytes) product = wc_cached_product(&key);
    if (!product)
        WC_TRY(generate(options, header, hints, &key, &product));

    size_t size_bytes;
    const char *header_paths = g_bytes_get_data(product, &size_bytes);
    g_auto(GStrv) inputs = g_strsplit(header_paths, "\n", -1);
    for (char **input = inputs; *input; input++)
        WC_TRY(wc_protect_input(*input, options->output));
    size_t offset = tables_offset(header_paths);
    GBytes *tables = g_bytes_new_from_bytes(product, offset, size_bytes - offset);
    return add_api(trace, tables, header, options->libraries[index]);
}

wc_status wc_load_trace_apis(struct wc_trace *trace)
{
    for (unsigned i = 0; trace->options->headers && trace->options->headers[i]; i++)
        WC_TRY(add_users_api(trace, i));
    g_autofree char *folder = wc_installed_path("lib/warpc/apis");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GBytes *tables;
        if (g_str_has_suffix(name, ".api"))
            WC_TRY(wc_read_file(path, &tables) || add_api(trace, tables, path, NULL));
    }
    if (!trace->api_count)
        wc_warn("nothing is traced: warpc was built without the GPU libraries' headers, and there "
                "is no --header");
    return WC_OK;
}
