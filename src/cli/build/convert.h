/* Has warpc-compiler make a bundle from one self-contained file, unless the cache has it. */
#ifndef WC_CLI_CONVERT_H
#define WC_CLI_CONVERT_H

#include "runtime/jit/request.h"
#include "support/status.h"

/* The request's input is read from `input`. */
wc_status wc_convert_through_cache(struct wc_jit_request request, const char *input,
                                   const char *output);

#endif
