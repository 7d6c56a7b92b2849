/* The cache of built programs and bundles. It never fails: whatever goes wrong is a miss.
 *
 * An entry is found by a key, which covers what is known before a build, and holds the state of the
 * files that the build then read or looked for. It is one file, renamed into place and ended by a
 * checksum, so no lock is needed. The least recently used entries go when the cache is full. */
#ifndef WC_CLI_CACHE_H
#define WC_CLI_CACHE_H

#include <glib.h>
#include <stdbool.h>

typedef struct wc_cache_entry wc_cache_entry;

/* Call it before the build: a file that changes later keeps the result out of the cache. The key
 * starts with `name` and the identity of warpc's own files. */
wc_cache_entry *wc_cache_entry_new(const char *name);
void wc_cache_entry_free(wc_cache_entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_cache_entry, wc_cache_entry_free)

/* These add to the key. A text or a path may be NULL. */
void wc_cache_key_text(wc_cache_entry *entry, const char *text);
void wc_cache_key_bytes(wc_cache_entry *entry, GBytes *bytes);
/* Its size, times and inode, without reading it. */
void wc_cache_key_file(wc_cache_entry *entry, const char *path);
/* Clang, the CUDA toolkit, and the variables that they and warpc-compiler read. */
void wc_cache_key_compilers(wc_cache_entry *entry);
/* Takes a digest that the caller has made in place of the whole key. */
void wc_cache_key_replace(wc_cache_entry *entry, const char *digest);

/* The product, or NULL. A hit repeats the build's warnings on stderr. */
GBytes *wc_cache_load(const wc_cache_entry *entry);
/* `inputs` are paths, or NULL for none. One that is absent must stay absent. Returns
 * whether the entry was stored. */
bool wc_cache_store(const wc_cache_entry *entry, GBytes *product, const char *warnings,
                    char *const *inputs);
/* The entry's file. It starts with the product, so a program can run from it. Free it. */
char *wc_cache_path(const wc_cache_entry *entry);

#endif
