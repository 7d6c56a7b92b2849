/* Learns what a build depends on by watching its tools. Their own lists of dependencies leave out
 * response files, members of thin archives, files that the assembler includes, and every search
 * that found nothing. So watcher.c is preloaded into each tool, and logs all that it looks at. */
#ifndef WC_CLI_WATCH_H
#define WC_CLI_WATCH_H

#include "support/files.h"

typedef struct wc_watch {
    /* The caller may set these two. The first is a file that the key covers. The second is one that
     * the last tool must open, which shows that it was watched: a static program is not. */
    const char *keyed_path, *witness_path;
    /* And this, if it does not matter which linker or library is found, but only that those which
     * were used stay the same. The entry is then quicker to check. */
    bool ignores_searches;
    gint64 start_ns;
    char *log_path, *scratch_mark, *users_preload;
    int library_fd;
} wc_watch;

/* Watches the programs that are started from now on, until wc_watch_free(). Files in scratch
 * folders are no inputs. */
wc_watch *wc_watch_start(const wc_scratch *scratch);
void wc_watch_free(wc_watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_watch, wc_watch_free)

/* Appends the inputs as abi/cache.h lays them out. Returns false if they do not decide the result:
 * one has changed since a tool saw it, or is a pipe or the clock. */
bool wc_watch_record(const wc_watch *watch, GString *entry);

#endif
