/* Files of warpc's tools: its own installed ones, scratch folders and outputs. */
#ifndef WC_SUPPORT_FILES_H
#define WC_SUPPORT_FILES_H

#include "support/status.h"

#include <glib.h>
#include <stdbool.h>

#define WC_CLANG WC_LLVM_BIN "/clang"
#define WC_COMPILER "lib/warpc/warpc-compiler"
#define WC_RUNTIME "lib/libwarpc.so"

/* The path of an installed file, such as "lib/warpc/warpc-compiler". The build tree has the same
 * layout, and both may be moved. The caller frees it. */
char *wc_installed_path(const char *relative_path);

/* The path with `suffix` in place of its own, if it has one. The caller frees it. */
char *wc_replace_suffix(const char *path, const char *suffix);

/* A temporary folder's path. wc_scratch_free() removes the folder with all that is in it, and so
 * does the end of this process and of its forks, whatever the cause. */
typedef char wc_scratch;
wc_scratch *wc_scratch_new(void); /* NULL after a failure, which is reported */
void wc_scratch_free(wc_scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_scratch, wc_scratch_free)
/* For a signal's handler: waits for this process's forks to end, and removes every folder. */
void wc_remove_all_scratch(void);

/* Whether the path exists but is no regular file, or is "-": a pipe, a terminal, /dev/null. */
bool wc_is_pipe(const char *path);
/* "-" is standard input. A NUL follows the contents, which their size does not count. */
wc_status wc_read_file(const char *path, GBytes **contents);
/* The size of the UTF-8 byte-order mark at the start of a text, or 0. */
size_t wc_byte_order_mark_bytes(GBytes *text);
/* Replaces the file whole or not at all. "-" is standard output. */
wc_status wc_write_file(const char *path, const void *data, size_t size_bytes);
wc_status wc_write_bytes(const char *path, GBytes *contents);

#endif
