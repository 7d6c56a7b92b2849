#include "runtime/jit/cache.h"

#include "abi/cache.h"

#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

void wc_cache_key_bytes(struct wc_cache_key *key, const void *bytes, size_t size_bytes)
{
    const XXH128_hash_t added = XXH3_128bits(bytes, size_bytes);
    const uint64_t both[] = {key->digest[0], key->digest[1], added.high64, added.low64};
    const XXH128_hash_t digest = XXH3_128bits(both, sizeof both);
    key->digest[0] = digest.high64;
    key->digest[1] = digest.low64;
}

void wc_cache_key_text(struct wc_cache_key *key, const char *text)
{
    wc_cache_key_bytes(key, text ? text : "", text ? strlen(text) + 1 : 0);
}

void wc_cache_key_file(struct wc_cache_key *key, const char *path)
{
    struct stat file;
    wc_cache_key_bytes(key, &(uint64_t){wc_stamp_of(path, &file)}, sizeof(uint64_t));
}

struct wc_cache_key wc_cache_key(const char *name, const char *warpc_path)
{
    struct wc_cache_key key = {0};
    wc_cache_key_file(&key, warpc_path);
    snprintf(key.name, sizeof key.name, "%s", name);
    wc_cache_key_text(&key, WC_VERSION);
    return key;
}

static bool path_under(const char *root, const char *folder, const struct wc_cache_key *key,
                       char path[static PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s%s/" WC_CACHE_ENTRY_FOLDER "/%s-%016lx%016lx", root, folder,
                    key->name, key->digest[0], key->digest[1]) < PATH_MAX;
}

bool wc_cache_path(const struct wc_cache_key *key, char path[static PATH_MAX])
{
    static const struct {
        const char *variable, *folder;
    } places[] = {{"WARPC_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/warpc"}, {"HOME", "/.cache/warpc"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = secure_getenv(places[i].variable);
        if (root && *root)
            return path_under(root, places[i].folder, key, path);
    }
    struct passwd storage, *user;
    char texts[PATH_MAX];
    return !getpwuid_r(geteuid(), &storage, texts, sizeof texts, &user) && user &&
           path_under(user->pw_dir, "/.cache/warpc", key, path);
}

/* Not mapped, as an editor may truncate it meanwhile. NULL unless it is read whole. */
static char *read_file(const char *path, size_t *size_bytes)
{
    struct stat file;
    FILE *stream = stat(path, &file) || !S_ISREG(file.st_mode) ? NULL : fopen(path, "rbe");
    if (!stream)
        return NULL;
    *size_bytes = (size_t)file.st_size;
    char *bytes = malloc(*size_bytes + 1);
    if (bytes && fread(bytes, 1, *size_bytes + 1, stream) != *size_bytes) {
        free(bytes);
        bytes = NULL;
    }
    fclose(stream);
    return bytes;
}

uint64_t wc_cache_file_digest(const char *path)
{
    size_t size_bytes;
    char *bytes = read_file(path, &size_bytes);
    const uint64_t digest = bytes ? XXH3_64bits(bytes, size_bytes) : 0;
    free(bytes);
    return digest;
}

static bool inputs_are_unchanged(const char *next, const char *end)
{
    while (next < end) {
        struct wc_cache_input input;
        struct stat file;
        memcpy(&input, next, sizeof input);
        const char *name = next + sizeof input;
        if (wc_stamp_of(name, &file) != input.stamp &&
            !(input.digest && wc_cache_file_digest(name) == input.digest))
            return false;
        next = name + strlen(name) + 1;
    }
    return true;
}

static bool is_valid(const char *entry, size_t size_bytes, size_t *product_bytes)
{
    struct wc_cache_trailer trailer;
    if (size_bytes < sizeof trailer)
        return false;
    const char *end = entry + size_bytes - sizeof trailer;
    memcpy(&trailer, end, sizeof trailer);
    if (!XXH128_isEqual(trailer.checksum,
                        XXH3_128bits(entry, size_bytes - sizeof trailer.checksum)))
        return false;
    *product_bytes = trailer.product_bytes;
    const char *warnings = entry + trailer.product_bytes;
    return inputs_are_unchanged(warnings + strlen(warnings) + 1, end);
}

char *wc_cache_load(const struct wc_cache_key *key, size_t *size_bytes)
{
    char path[PATH_MAX];
    size_t entry_bytes;
    char *entry = wc_cache_path(key, path) ? read_file(path, &entry_bytes) : NULL;
    if (!entry || !is_valid(entry, entry_bytes, size_bytes)) {
        free(entry);
        return NULL;
    }
    utimensat(AT_FDCWD, path, NULL, 0); /* recently used */
    return entry;
}
