/* The cache's files, which src/cli/cache/cache.c writes and the libcuda of `warpc exec` also reads.
 * An entry is a product, a record of its inputs, and a trailer. */
#ifndef WC_ABI_CACHE_H
#define WC_ABI_CACHE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <xxhash.h>

/* Its name has the version of the format. */
#define WC_CACHE_ENTRY_FOLDER "entries-1"

struct wc_cache_trailer {
    uint64_t product_bytes;
    XXH128_hash_t checksum; /* of all that precedes it */
};

/* Returns false if the entry is damaged. */
static inline bool wc_cache_read_trailer(const char *entry, size_t size_bytes,
                                         struct wc_cache_trailer *trailer)
{
    if (size_bytes < sizeof *trailer)
        return false;
    memcpy(trailer, entry + size_bytes - sizeof *trailer, sizeof *trailer);
    return XXH128_isEqual(trailer->checksum,
                          XXH3_128bits(entry, size_bytes - sizeof trailer->checksum)) &&
           trailer->product_bytes <= size_bytes - sizeof *trailer;
}

#endif
