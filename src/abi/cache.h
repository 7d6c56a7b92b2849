/* The cache's files, which `warpc` writes and the runtime reads, and the state of their inputs.
 *
 * An entry is a product, the build's warnings and a NUL, a record and a name for each input, and a
 * trailer. An input is something that the build's tools looked at. Its name is one of
 *   /PATH    a file, or its absence;
 *   *PATH    the list of a folder's names;
 *   $NAME    a variable of the environment. */
#ifndef WC_ABI_CACHE_H
#define WC_ABI_CACHE_H

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

/* Entries of every version share it, as each key covers the warpc that made it. */
#define WC_CACHE_ENTRY_FOLDER "entries-1"

struct wc_cache_input {
    uint64_t stamp;
    uint64_t digest; /* of a file's contents, which then counts if the stamp has changed; or 0 */
};

struct wc_cache_trailer {
    uint64_t product_bytes;
    XXH128_hash_t checksum; /* of all that precedes it */
};

enum wc_stamp {
    WC_STAMP_ABSENT,
    WC_STAMP_FOLDER,
    WC_STAMP_UNSTABLE, /* a pipe or the clock, whose state cannot be recorded */
    WC_STAMP_UNKNOWN,  /* no input has this stamp */
};

/* A number that changes whenever the input does, but for within one tick of a file's clock. */
static inline uint64_t wc_stamp_of(const char *name, struct stat *file)
{
    *file = (struct stat){0};
    if (*name == '$') {
        const char *value = getenv(name + 1);
        return value ? XXH3_64bits(value, strlen(value)) : WC_STAMP_ABSENT;
    }
    if (stat(name + (*name == '*'), file))
        return WC_STAMP_ABSENT;
    if (S_ISDIR(file->st_mode) && *name != '*')
        return WC_STAMP_FOLDER;
    if (!S_ISDIR(file->st_mode) && !S_ISREG(file->st_mode))
        return WC_STAMP_UNSTABLE;
    const int64_t facts[] = {(int64_t)file->st_ino, file->st_size,        file->st_mtim.tv_sec,
                             file->st_mtim.tv_nsec, file->st_ctim.tv_sec, file->st_ctim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts);
}

/* While a build runs, each of its tools appends to the file that this variable names: a sighting,
 * and then the input's name with its NUL. */
#define WC_WATCH_VARIABLE "WARPC_WATCH_LOG"

struct wc_sighting {
    uint64_t stamp;
    uint64_t is_opened;
};

#endif
