#include "cli/cache/cache.h"

#include "abi/cache.h"
#include "support/cuda_toolkit.h"
#include "support/files.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

/* The warnings, and each input's path, stamp and digest. */
#define RECORD_TYPE "(aya(ayayay))"

enum {
    DEFAULT_LIMIT_MB = 256,
    MAX_DIGEST_BYTES = 1 << 20, /* a larger input is known by its stamp, if that can be trusted */
    BLOCK_BYTES = 4096,         /* what even the smallest entry takes */
    CLOCK_TICK_SECONDS = 2,     /* of the coarsest file systems */
};

struct wc_cache_entry {
    char *name;
    char *digest; /* stands for the key, unless it is NULL */
    GString *key;
    gint64 start_ns;
};

static gint64 nanoseconds(struct timespec time)
{
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static char *digest_of(const void *data, size_t size_bytes)
{
    XXH128_hash_t hash = XXH3_128bits(data, size_bytes);
    return g_strdup_printf("%016lx%016lx", hash.high64, hash.low64);
}

/* Not mapped, as an editor may truncate it meanwhile. */
static char *digest_of_file(const char *path)
{
    g_autofree char *data = NULL;
    size_t size_bytes;
    return g_file_get_contents(path, &data, &size_bytes, NULL) ? digest_of(data, size_bytes) : NULL;
}

/* Changes whenever the file does, but for within one tick of its clock. "" if there is no file. */
static char *stamp_of(const char *path, struct stat *file)
{
    if (!path || stat(path, file) || !S_ISREG(file->st_mode))
        return g_strdup("");
    return g_strdup_printf("%lx %lx %lx %lx", file->st_ino, file->st_size,
                           nanoseconds(file->st_mtim), nanoseconds(file->st_ctim));
}

void wc_cache_key_text(wc_cache_entry *entry, const char *text)
{
    g_string_append_c(entry->key, text ? '+' : '-');
    if (text)
        g_string_append_len(entry->key, text, (gssize)strlen(text) + 1);
}

void wc_cache_key_bytes(wc_cache_entry *entry, GBytes *bytes)
{
    g_autofree char *digest = digest_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    wc_cache_key_text(entry, digest);
}

void wc_cache_key_file(wc_cache_entry *entry, const char *path)
{
    struct stat file;
    g_autofree char *stamp = stamp_of(path, &file);
    wc_cache_key_text(entry, path);
    wc_cache_key_text(entry, stamp);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool variable_affects_builds(const char *name)
{
    static const char *const of_clang[] = {"CPATH",
                                           "C_INCLUDE_PATH",
                                           "CPLUS_INCLUDE_PATH",
                                           "COMPILER_PATH",
                                           "LIBRARY_PATH",
                                           "LD_RUN_PATH",
                                           "SOURCE_DATE_EPOCH",
                                           "CCC_OVERRIDE_OPTIONS",
                                           "CLANG_NO_DEFAULT_CONFIG",
                                           NULL};
    if (g_str_has_prefix(name, "WARPC_"))
        return !g_str_equal(name, "WARPC_ON") && !g_str_has_prefix(name, "WARPC_CACHE_");
    return g_strv_contains(of_clang, name);
}

void wc_cache_key_compilers(wc_cache_entry *entry)
{
    g_autofree char *ptxas = wc_find_ptxas();
    g_autofree char *libdevice = wc_find_libdevice();
    wc_cache_key_file(entry, ptxas);
    wc_cache_key_file(entry, libdevice);
    wc_cache_key_file(entry, WC_CLANG);

    g_autofree char *folder = wc_installed_path("lib/warpc");
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        wc_cache_key_file(entry, path);
    }

    g_auto(GStrv) names = g_listenv();
    qsort(names, g_strv_length(names), sizeof *names, compare_texts);
    for (char **name = names; *name; name++) {
        if (variable_affects_builds(*name)) {
            wc_cache_key_text(entry, *name);
            wc_cache_key_text(entry, g_getenv(*name));
        }
    }
}

wc_cache_entry *wc_cache_entry_new(const char *name)
{
    wc_cache_entry *entry = g_new(wc_cache_entry, 1);
    *entry =
        (wc_cache_entry){g_strndup(name, 64), NULL, g_string_new(NULL), g_get_real_time() * 1000};
    g_autofree char *runtime = wc_installed_path(WC_RUNTIME);
    wc_cache_key_text(entry, WC_VERSION);
    wc_cache_key_file(entry, "/proc/self/exe");
    wc_cache_key_file(entry, runtime);
    return entry;
}

void wc_cache_key_replace(wc_cache_entry *entry, const char *digest)
{
    g_free(entry->digest);
    entry->digest = g_strdup(digest);
}

void wc_cache_entry_free(wc_cache_entry *entry)
{
    if (!entry)
        return;
    g_free(entry->name);
    g_free(entry->digest);
    g_string_free(entry->key, TRUE);
    g_free(entry);
}

char *wc_cache_path(const wc_cache_entry *entry)
{
    const char *chosen = g_getenv("WARPC_CACHE_DIR");
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "warpc", NULL);
    g_autofree char *digest = digest_of(entry->key->str, entry->key->len);
    return g_strdup_printf("%s/" WC_CACHE_ENTRY_FOLDER "/%s-%s", chosen && *chosen ? chosen : usual,
                           entry->name, entry->digest ? entry->digest : digest);
}

static guint64 limit_bytes(void)
{
    const char *text = g_getenv("WARPC_CACHE_MB");
    guint64 megabytes = DEFAULT_LIMIT_MB;
    if (text && *text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &megabytes, NULL))
        wc_warn("WARPC_CACHE_MB is '%s', not a whole number; using %d", text, DEFAULT_LIMIT_MB);
    return megabytes << 20;
}

static bool inputs_are_unchanged(GVariantIter *inputs)
{
    const char *path, *old_stamp, *old_digest;
    while (g_variant_iter_next(inputs, "(^&ay^&ay^&ay)", &path, &old_stamp, &old_digest)) {
        struct stat file;
        g_autofree char *stamp = stamp_of(path, &file);
        if (g_str_equal(stamp, old_stamp))
            continue;
        g_autofree char *digest = *stamp && *old_digest ? digest_of_file(path) : NULL;
        if (g_strcmp0(digest, old_digest))
            return false;
    }
    return true;
}

GBytes *wc_cache_load(const wc_cache_entry *entry)
{
    g_autofree char *path = wc_cache_path(entry);
    char *data;
    size_t size_bytes;
    if (!g_file_get_contents(path, &data, &size_bytes, NULL))
        return NULL;
    g_autoptr(GBytes) file = g_bytes_new_take(data, size_bytes);
    struct wc_cache_trailer trailer;
    if (!wc_cache_read_trailer(data, size_bytes, &trailer))
        return NULL;
    size_t body_bytes = size_bytes - sizeof trailer;

    g_autoptr(GBytes) record_bytes =
        g_bytes_new_from_bytes(file, trailer.product_bytes, body_bytes - trailer.product_bytes);
    g_autoptr(GVariant) record = g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(RECORD_TYPE), record_bytes, TRUE));
    const char *warnings;
    g_autoptr(GVariantIter) inputs = NULL;
    g_variant_get(record, "(^&aya(ayayay))", &warnings, &inputs);
    if (!inputs_are_unchanged(inputs))
        return NULL;
    utimensat(AT_FDCWD, path, NULL, 0); /* recently used */
    fputs(warnings, stderr);
    return g_bytes_new_from_bytes(file, 0, trailer.product_bytes);
}

/* NULL if the build may have seen another state of an input than the present one. */
static GVariant *make_record(const wc_cache_entry *entry, const char *warnings, char *const *inputs)
{
    g_auto(GVariantBuilder) states = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayayay)"));
    for (; inputs && *inputs; inputs++) {
        struct stat file = {0};
        g_autofree char *stamp = stamp_of(*inputs, &file);
        gint64 age_ns = entry->start_ns - nanoseconds(file.st_ctim);
        bool is_recent = *stamp && age_ns < CLOCK_TICK_SECONDS * G_GINT64_CONSTANT(1000000000);
        bool needs_digest = is_recent || (*stamp && file.st_size <= MAX_DIGEST_BYTES);
        g_autofree char *digest = needs_digest ? digest_of_file(*inputs) : g_strdup("");
        g_autofree char *stamp_after = stamp_of(*inputs, &file);
        if (!digest || (*stamp && age_ns <= 0) || !g_str_equal(stamp, stamp_after))
            return NULL;
        g_variant_builder_add(&states, "(^ay^ay^ay)", *inputs, is_recent ? "recent" : stamp,
                              digest);
    }
    return g_variant_ref_sink(g_variant_new("(^aya(ayayay))", warnings, &states));
}

struct stored_file {
    char *path;
    gint64 used_ns;
    guint64 size_bytes;
};

static int compare_last_use(const void *a, const void *b)
{
    const struct stored_file *x = a, *y = b;
    return (x->used_ns < y->used_ns) - (x->used_ns > y->used_ns);
}

/* What a killed process left half written counts, and ages, like any entry. */
static void evict(const char *folder, guint64 room_bytes)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct stored_file));
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
    for (const char *name; names && (name = g_dir_read_name(names));) {
        struct stat file = {0};
        char *path = g_build_filename(folder, name, NULL);
        lstat(path, &file);
        struct stored_file stored = {path, nanoseconds(file.st_mtim),
                                     MAX(file.st_size, BLOCK_BYTES)};
        g_array_append_val(files, stored);
    }
    g_array_sort(files, compare_last_use);
    guint64 newer_bytes = 0;
    for (unsigned i = 0; i < files->len; i++) {
        struct stored_file *stored = &g_array_index(files, struct stored_file, i);
        newer_bytes += stored->size_bytes;
        if (newer_bytes > room_bytes)
            g_unlink(stored->path);
        g_free(stored->path);
    }
}

bool wc_cache_store(const wc_cache_entry *entry, GBytes *product, const char *warnings,
                    char *const *inputs)
{
    g_autoptr(GVariant) record = make_record(entry, warnings, inputs);
    if (!record)
        return false;
    uint64_t product_bytes = g_bytes_get_size(product);
    g_autoptr(GString) file =
        g_string_new_len(g_bytes_get_data(product, NULL), (gssize)product_bytes);
    g_string_append_len(file, g_variant_get_data(record), (gssize)g_variant_get_size(record));
    g_string_append_len(file, (const char *)&product_bytes, sizeof product_bytes);
    XXH128_hash_t checksum = XXH3_128bits(file->str, file->len);
    g_string_append_len(file, (const char *)&checksum, sizeof checksum);

    g_autofree char *path = wc_cache_path(entry);
    g_autofree char *folder = g_path_get_dirname(path);
    guint64 room_bytes = limit_bytes();
    bool stored =
        file->len <= room_bytes && g_mkdir_with_parents(folder, 0700) == 0 &&
        g_file_set_contents_full(path, file->str, (gssize)file->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                 0700, NULL);
    evict(folder, room_bytes);
    return stored;
}
