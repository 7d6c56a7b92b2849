/* Whole files, in and out of memory. */
#ifndef WC_RUNTIME_FILES_H
#define WC_RUNTIME_FILES_H

#include <stdbool.h>
#include <warpc/runtime.h>

/* The caller frees *bytes, which has a NUL after its end. */
warpc_status wc_read_whole_file(const char *path, void **bytes, size_t *size_bytes);
/* Returns false and sets errno on failure. */
bool wc_write_all(int file, const void *bytes, size_t size_bytes);

#endif
