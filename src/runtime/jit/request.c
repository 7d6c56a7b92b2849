#include "runtime/jit/request.h"

void wc_jit_words(const struct wc_jit_request *request,
                  const char *words[static WC_JIT_MAX_WORDS + 1])
{
    const char *const all[WC_JIT_MAX_WORDS] = {request->command,
                                               request->targets ? "--targets" : NULL,
                                               request->targets,
                                               request->kernel ? "--kernel" : NULL,
                                               request->kernel,
                                               request->describes ? "--describe" : NULL,
                                               request->links ? "--link" : NULL,
                                               request->checks ? "--check" : NULL};
    for (size_t i = 0; i < WC_JIT_MAX_WORDS; i++)
        if (all[i])
            *words++ = all[i];
    *words = NULL;
}

struct wc_cache_key wc_jit_key(const struct wc_jit_request *request, const char *warpc_path)
{
    struct wc_cache_key key = wc_cache_key("bundle", warpc_path);
    const char *words[WC_JIT_MAX_WORDS + 1];
    wc_jit_words(request, words);
    for (const char **word = words; *word; word++)
        wc_cache_key_text(&key, *word);
    /* Only the checker's reports have the name in them. */
    wc_cache_key_text(&key, request->checks ? request->input_name : NULL);
    wc_cache_key_bytes(&key, request->input, request->input_bytes);
    return key;
}
