/* The library makes the key and reads the entry. `warpc ptx` writes it, and evicts others. */
#define XXH_INLINE_ALL
#include "dropin/cuda/modules/jit_cache.h"

#include "abi/cache.h"
#include "runtime/os/files.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Changes whenever the file does. 0 if there is no such file. */
static uint64_t stamp_of(DIR *folder, const char *name)
{
    struct stat file;
    const int descriptor = dirfd(folder);
    if (descriptor < 0 || fstatat(descriptor, name, &file, 0) || !S_ISREG(file.st_mode))
        return 0;
    const int64_t facts[] = {(int64_t)file.st_ino, file.st_size,        file.st_mtim.tv_sec,
                             file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts);
}

/* Of bin/warpc and the files of lib/warpc, which holds this library's folder. 0 if they are absent.
 */
static uint64_t stamp_of_compiler(void)
{
    char path[PATH_MAX];
    Dl_info self;
    const char *slash = dladdr((void *)wc_jit_key, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (!slash)
        return 0;
    snprintf(path, sizeof path, "%.*s/..", (int)(slash - self.dli_fname), self.dli_fname);
    DIR *files = opendir(path);
    if (!files)
        return 0;
    uint64_t stamp = stamp_of(files, "../../bin/warpc");
    for (const struct dirent *file; stamp && (file = readdir(files));)
        stamp += stamp_of(files, file->d_name);
    closedir(files);
    return stamp;
}

bool wc_jit_key(const char *const *words, const char *text, char key[static WC_JIT_KEY_BYTES])
{
    static uint64_t stamp;
    if (!stamp && !(stamp = stamp_of_compiler()))
        return false;
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, &stamp, sizeof stamp);
    for (; *words; words++)
        XXH3_128bits_update(&state, *words, strlen(*words) + 1);
    XXH3_128bits_update(&state, text, strlen(text));
    const XXH128_hash_t digest = XXH3_128bits_digest(&state);
    snprintf(key, WC_JIT_KEY_BYTES, "%016lx%016lx", digest.high64, digest.low64);
    return true;
}

static bool find_entry(const char *key, char path[static PATH_MAX])
{
    static const struct {
        const char *variable, *folder;
    } places[] = {{"WARPC_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/warpc"}, {"HOME", "/.cache/warpc"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = secure_getenv(places[i].variable);
        if (root && *root)
            return snprintf(path, PATH_MAX, "%s%s/" WC_CACHE_ENTRY_FOLDER "/bundle-%s", root,
                            places[i].folder, key) < PATH_MAX;
    }
    return false;
}

bool wc_jit_cache_load(const char *key, void **bundle, size_t *size_bytes)
{
    char path[PATH_MAX];
    struct wc_cache_trailer trailer;
    if (!find_entry(key, path) || wc_read_whole_file(path, bundle, size_bytes))
        return false;
    if (!wc_cache_read_trailer(*bundle, *size_bytes, &trailer)) {
        free(*bundle);
        *bundle = NULL;
        return false;
    }
    utimensat(AT_FDCWD, path, NULL, 0); /* recently used */
    *size_bytes = trailer.product_bytes;
    return true;
}
