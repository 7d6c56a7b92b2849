#include "cli/cache/watch.h"

#include "abi/cache.h"
#include "runtime/jit/cache.h"

#include <fcntl.h>
#include <unistd.h>

#define WATCHER "lib/warpc/libwatcher.so"

enum {
    MAX_DIGEST_BYTES = 1 << 20, /* a larger input is known by its stamp, if that can be trusted */
    CLOCK_TICK_SECONDS = 2,     /* of the coarsest file systems */
};

/* LD_PRELOAD has no way to quote a path. */
static char *preload_path(wc_watch *watch)
{
    g_autofree char *library = wc_installed_path(WATCHER);
    watch->library_fd = open(library, O_RDONLY | O_CLOEXEC);
    if (!strpbrk(library, " :$"))
        return g_steal_pointer(&library);
    g_autofree char *process = g_file_read_link("/proc/self", NULL);
    return g_strdup_printf("/proc/%s/fd/%d", process, watch->library_fd);
}

wc_watch *wc_watch_start(const wc_scratch *scratch)
{
    wc_watch *watch = g_new0(wc_watch, 1);
    watch->start_ns = g_get_real_time() * 1000;
    g_autofree char *folder = g_canonicalize_filename(scratch, NULL);
    g_autofree char *root = g_path_get_dirname(folder); /* of all scratch folders */
    watch->scratch_mark = g_path_get_basename(root);
    watch->log_path = g_build_filename(folder, "sightings", NULL);
    watch->users_preload = g_strdup(g_getenv("LD_PRELOAD"));
    g_autofree char *library = preload_path(watch);
    if (watch->library_fd >= 0 && g_file_set_contents(watch->log_path, "", 0, NULL)) {
        g_autofree char *preload =
            g_strjoin(" ", watch->users_preload ? watch->users_preload : "", library, NULL);
        g_setenv("LD_PRELOAD", preload, TRUE);
        g_setenv(WC_WATCH_VARIABLE, watch->log_path, TRUE);
    }
    return watch;
}

void wc_watch_free(wc_watch *watch)
{
    if (watch->users_preload)
        g_setenv("LD_PRELOAD", watch->users_preload, TRUE);
    else
        g_unsetenv("LD_PRELOAD");
    g_unsetenv(WC_WATCH_VARIABLE);
    if (watch->library_fd >= 0)
        close(watch->library_fd);
    g_free(watch->log_path);
    g_free(watch->scratch_mark);
    g_free(watch->users_preload);
    g_free(watch);
}

/* What every run has anew, and no result depends on. */
static bool is_incidental(const wc_watch *watch, const char *name)
{
    static const char *const names[] = {"$TMPDIR",  "$LD_PRELOAD",  "/dev/null",
                                        "/dev/tty", "/dev/urandom", NULL};
    name += *name == '*';
    bool is_of_system = g_str_has_prefix(name, "/proc/") || g_str_has_prefix(name, "/sys/");
    return g_strv_contains(names, name) || strstr(name, watch->scratch_mark) ||
           (is_of_system && !g_str_has_prefix(name, "/proc/self/fd/"));
}

static bool is_named(const char *name, const char *path)
{
    if (!path || *name != '/')
        return false;
    g_autofree char *a = g_canonicalize_filename(name, NULL);
    g_autofree char *b = g_canonicalize_filename(path, NULL);
    return g_str_equal(a, b);
}

static bool record_input(const wc_watch *watch, const char *name, uint64_t seen, GString *entry)
{
    struct stat file;
    struct wc_cache_input input = {wc_stamp_of(name, &file), 0};
    gint64 age_ns = watch->start_ns - (file.st_ctim.tv_sec * 1000000000 + file.st_ctim.tv_nsec);
    bool is_file = S_ISREG(file.st_mode);
    /* A tool may set a variable for the tools that it starts. */
    if (*name != '$' && (input.stamp != seen || seen == WC_STAMP_UNSTABLE))
        return false;
    if (is_named(name, watch->keyed_path) ||
        (watch->ignores_searches && !is_file && !g_str_has_prefix(name, "$WARPC_")))
        return true;
    /* Another change within the same tick would leave the stamp as it is. */
    bool is_recent = is_file && age_ns < CLOCK_TICK_SECONDS * G_GINT64_CONSTANT(1000000000);
    if (is_recent || (is_file && file.st_size <= MAX_DIGEST_BYTES)) {
        input.digest = wc_cache_file_digest(name);
        if (age_ns <= 0 || !input.digest || wc_stamp_of(name, &file) != seen)
            return false;
    }
    input.stamp = is_recent ? WC_STAMP_UNKNOWN : input.stamp;
    g_string_append_len(entry, (const char *)&input, sizeof input);
    g_string_append_len(entry, name, (gssize)strlen(name) + 1);
    return true;
}

bool wc_watch_record(const wc_watch *watch, GString *entry)
{
    g_autofree char *log = NULL;
    size_t size_bytes = 0;
    if (!g_file_get_contents(watch->log_path, &log, &size_bytes, NULL) || !size_bytes)
        return false;
    g_autoptr(GHashTable) stamps = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_witness = !watch->witness_path;
    for (char *name = log; (name += sizeof(struct wc_sighting)) < log + size_bytes;
         name += strlen(name) + 1) {
        struct wc_sighting sighting;
        memcpy(&sighting, name - sizeof sighting, sizeof sighting);
        has_witness = has_witness || (sighting.is_opened && is_named(name, watch->witness_path));
        void *earlier, *stamp = GSIZE_TO_POINTER(sighting.stamp);
        if (g_hash_table_lookup_extended(stamps, name, NULL, &earlier)) {
            if (earlier != stamp && *name != '$')
                return false;
        } else if (!is_incidental(watch, name)) {
            g_hash_table_insert(stamps, name, stamp);
            if (!record_input(watch, name, sighting.stamp, entry))
                return false;
        }
    }
    return has_witness;
}
