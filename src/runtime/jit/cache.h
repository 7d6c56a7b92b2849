/* The cache of built programs and bundles: its keys, and how an entry is found and trusted. Only
 * `warpc` stores entries (cli/cache/store.h). It never fails: whatever goes wrong is a miss.
 *
 * A key describes what is to be built. Its entry also holds the state of all that the build then
 * looked at, and is used only while that is unchanged. It is one file, renamed into place and ended
 * by a checksum, so reading it needs no lock. */
#ifndef WC_RUNTIME_JIT_CACHE_H
#define WC_RUNTIME_JIT_CACHE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct wc_cache_key {
    char name[65];
    uint64_t digest[2];
};

/* A key starts with a name for people, and the identity of the `warpc` program that builds. */
struct wc_cache_key wc_cache_key(const char *name, const char *warpc_path);
void wc_cache_key_bytes(struct wc_cache_key *key, const void *bytes, size_t size_bytes);
/* The state of a file, without reading it. */
void wc_cache_key_file(struct wc_cache_key *key, const char *path);
/* Accepts NULL, which differs from "". */
void wc_cache_key_text(struct wc_cache_key *key, const char *text);

/* The entry's file, which starts with the product, so that a program can run from it. Returns false
 * if the cache has no folder. */
bool wc_cache_path(const struct wc_cache_key *key, char path[static PATH_MAX]);
/* The product, which the caller frees, or NULL. The build's warnings follow it, as a C string. */
char *wc_cache_load(const struct wc_cache_key *key, size_t *size_bytes);
/* Of a file's contents, as an entry records it. 0 if it cannot be read. */
uint64_t wc_cache_file_digest(const char *path);

#endif
