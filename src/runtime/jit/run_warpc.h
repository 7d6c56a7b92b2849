/* Has an installed warpc turn one file into another. */
#ifndef WC_RUNTIME_RUN_WARPC_H
#define WC_RUNTIME_RUN_WARPC_H

#include <warpc/runtime.h>

enum { WC_MAX_WARPC_WORDS = 8 };

/* `words` are the command and its options, and end in NULL. `input_name` is short, and stands for
 * the input in messages. The caller frees *bytes. Gives WARPC_ERROR_NOT_FOUND if there is no warpc,
 * and WARPC_ERROR_NO_CODE, with its messages as the error, if it fails. */
warpc_status wc_run_warpc(const char *const *words, const char *input_name, const void *input,
                          size_t input_bytes, void **bytes, size_t *size_bytes);

#endif
