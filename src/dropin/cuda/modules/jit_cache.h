/* Reads what `warpc ptx` has cached without starting it, which would be most of a second load. */
#ifndef WC_DROPIN_JIT_CACHE_H
#define WC_DROPIN_JIT_CACHE_H

#include <stdbool.h>
#include <stddef.h>

enum { WC_JIT_KEY_BYTES = 33 };

/* A digest of warpc's files, the command's words and the PTX, for `warpc ptx --key`. Fails if this
 * library does not lie in an installation. */
bool wc_jit_key(const char *const *words, const char *text, char key[static WC_JIT_KEY_BYTES]);
/* The caller frees *bundle. Whatever goes wrong is a miss. */
bool wc_jit_cache_load(const char *key, void **bundle, size_t *size_bytes);

#endif
