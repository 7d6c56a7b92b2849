/* All that decides what `warpc retarget` or `warpc ptx` builds. Those commands and the runtime both
 * describe their work in this way, so they share their entries in the cache. */
#ifndef WC_RUNTIME_JIT_REQUEST_H
#define WC_RUNTIME_JIT_REQUEST_H

#include "runtime/jit/cache.h"

struct wc_jit_request {
    const char *command;          /* "retarget" or "ptx" */
    const char *targets, *kernel; /* or NULL */
    bool describes, links, checks;
    const char *input_name; /* a file's name without its folder, for messages and reports */
    const void *input;
    size_t input_bytes;
};

enum { WC_JIT_MAX_WORDS = 8 };

/* The command and its options, which `warpc` and `warpc-compiler` both take, and then NULL. */
void wc_jit_words(const struct wc_jit_request *request,
                  const char *words[static WC_JIT_MAX_WORDS + 1]);
struct wc_cache_key wc_jit_key(const struct wc_jit_request *request, const char *warpc_path);

#endif
