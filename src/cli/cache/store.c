#include "cli/cache/store.h"

#include "abi/cache.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/file.h>

enum {
    DEFAULT_LIMIT_MB = 256,
    BLOCK_BYTES = 4096,  /* what even the smallest entry takes */
    SWEEPS_A_FILL = 256, /* how often the folder is measured while new entries fill it once */
    SPARE_SHARE = 32,    /* of the room, which a sweep frees for the entries before the next */
};

void wc_cache_key_machine(struct wc_cache_key *key)
{
    g_autofree char *boot = NULL;
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
    wc_cache_key_text(key, boot);
    wc_cache_key_text(key, g_get_host_name());
}

GBytes *wc_cached_product(const struct wc_cache_key *key)
{
    size_t size_bytes;
    char *product = wc_cache_load(key, &size_bytes);
    if (!product)
        return NULL;
    fputs(product + size_bytes, stderr);
    return g_bytes_new_take(product, size_bytes);
}

static guint64 limit_bytes(void)
{
    const char *text = g_getenv("WARPC_CACHE_MB");
    guint64 megabytes = DEFAULT_LIMIT_MB;
    if (text && *text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &megabytes, NULL))
        wc_warn("WARPC_CACHE_MB is '%s', not a whole number; using %d", text, DEFAULT_LIMIT_MB);
    return megabytes << 20;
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
        struct stored_file stored = {path,
                                     (file.st_mtim.tv_sec * 1000000000) + file.st_mtim.tv_nsec,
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

/* To measure the folder for each of many small entries would take quadratic time. So the chance of
 * a sweep is in proportion to the entry's size. */
static void make_room(const char *folder, guint64 room_bytes, guint64 new_bytes)
{
    double interval_bytes = (double)room_bytes / SWEEPS_A_FILL;
    if ((double)new_bytes >= interval_bytes)
        evict(folder, room_bytes);
    else if ((double)new_bytes >= g_random_double() * interval_bytes)
        evict(folder, room_bytes - (room_bytes / SPARE_SHARE));
}

/* Returns a descriptor that holds the lock until it is closed, as starting a program does. A file
 * system that has no locks goes without. */
static int lock_folder_of(const char *path, int operation)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const int lock = open(folder, O_RDONLY | O_CLOEXEC);
    flock(lock, operation);
    return lock;
}

static void write_entry(const char *path, const GString *file)
{
    const int lock = lock_folder_of(path, LOCK_EX);
    g_file_set_contents_full(path, file->str, (gssize)file->len,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             0700, NULL);
    close(lock);
}

void wc_cache_store(const struct wc_cache_key *key, GBytes *product, const char *warnings,
                    const wc_watch *watch)
{
    uint64_t product_bytes = g_bytes_get_size(product);
    g_autoptr(GString) file =
        g_string_new_len(g_bytes_get_data(product, NULL), (gssize)product_bytes);
    g_string_append_len(file, warnings, (gssize)strlen(warnings) + 1);
    char path[PATH_MAX];
    if ((watch && !wc_watch_record(watch, file)) || !wc_cache_path(key, path))
        return;
    g_string_append_len(file, (const char *)&product_bytes, sizeof product_bytes);
    XXH128_hash_t checksum = XXH3_128bits(file->str, file->len);
    g_string_append_len(file, (const char *)&checksum, sizeof checksum);

    g_autofree char *folder = g_path_get_dirname(path);
    guint64 room_bytes = limit_bytes();
    if (file->len <= room_bytes && g_mkdir_with_parents(folder, 0700) == 0)
        write_entry(path, file);
    make_room(folder, room_bytes, MAX(file->len, BLOCK_BYTES));
}

/* A run with the same key and other inputs, such as another CPATH, may replace the entry at any
 * time. Starting it by a descriptor would need no lock, but would name the process by a number. */
void wc_exec_entry(const struct wc_cache_key *key, GBytes *program, char *const *arguments)
{
    char path[PATH_MAX];
    if (!wc_cache_path(key, path))
        return;
    const int lock = lock_folder_of(path, LOCK_SH);
    g_autofree char *entry = NULL;
    size_t entry_bytes, program_bytes;
    const void *wanted = g_bytes_get_data(program, &program_bytes);
    if (g_file_get_contents(path, &entry, &entry_bytes, NULL) && entry_bytes > program_bytes &&
        memcmp(entry, wanted, program_bytes) == 0)
        execv(path, arguments);
    close(lock);
}
