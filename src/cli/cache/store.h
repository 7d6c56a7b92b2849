/* The side of the cache (runtime/jit/cache.h) that only `warpc` has: storing entries, and removing
 * the least recently used when it is full. */
#ifndef WC_CLI_STORE_H
#define WC_CLI_STORE_H

#include "cli/cache/watch.h"
#include "runtime/jit/cache.h"

/* For a key of what this program builds. */
#define WC_THIS_WARPC "/proc/self/exe"

/* The product, or NULL. A hit repeats the build's warnings on stderr. */
GBytes *wc_cached_product(const struct wc_cache_key *key);
/* `watch` saw the build, or is NULL if the key alone decides the product. */
void wc_cache_store(const struct wc_cache_key *key, GBytes *product, const char *warnings,
                    const wc_watch *watch);
/* Becomes the program, if the key's entry holds it and may be run. Otherwise returns. */
void wc_exec_entry(const struct wc_cache_key *key, GBytes *program, char *const *arguments);
/* Adds to a key what differs between machines that share a home folder, and between their boots. */
void wc_cache_key_machine(struct wc_cache_key *key);

#endif
