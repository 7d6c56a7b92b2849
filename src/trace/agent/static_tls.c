/* Under LD_AUDIT glibc sizes static thread-local storage before it has seen the program's
 * libraries, so one that needs much of it (jemalloc, a sanitizer) would fail to load. Only an
 * environment variable makes more room. None of the program's code has run yet, so it is started
 * again. */
#include "trace/agent/agent.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#define TUNABLE "glibc.rtld.optional_static_tls="

/* The tunable's default, which libraries that are opened later count on. */
enum { DEFAULT_BYTES = 512 };

static size_t needed_bytes;

static size_t granted_bytes(const char *tunables)
{
    size_t bytes = DEFAULT_BYTES;
    for (const char *at = tunables; at && (at = strstr(at, TUNABLE)); at++)
        bytes = strtoul(at + strlen(TUNABLE), NULL, 0);
    return bytes;
}

/* By the name that it was started by, unless that is a script's. */
static void execute_again(char **argv)
{
    const char *name = (const char *)getauxval(AT_EXECFN);
    char path[PATH_MAX];
    struct stat named, running;
    if (!realpath("/proc/self/exe", path) || stat(path, &running))
        return;
    bool is_same = name && !stat(name, &named) && named.st_ino == running.st_ino &&
                   named.st_dev == running.st_dev;
    execv(is_same ? name : path, argv);
}

void wc_make_room_for_tls(const struct link_map *library, char **argv)
{
    const Elf64_Dyn *flags = wc_find_dynamic(library, DT_FLAGS);
    if (!flags || !(flags->d_un.d_val & DF_STATIC_TLS))
        return;
    Elf64_Phdr segments[WC_MAX_SEGMENTS];
    size_t count = wc_read_segments(library, segments);
    for (size_t i = 0; i < count; i++)
        if (segments[i].p_type == PT_TLS)
            needed_bytes += segments[i].p_memsz + segments[i].p_align;

    const char *old = getenv("GLIBC_TUNABLES");
    bool is_run_by_loader = !getauxval(AT_BASE); /* which has taken its own words out of argv */
    char *tunables;
    if (needed_bytes <= granted_bytes(old) || is_run_by_loader ||
        asprintf(&tunables, "%s%s" TUNABLE "%zu", old ? old : "", old ? ":" : "",
                 needed_bytes + DEFAULT_BYTES) < 0)
        return;
    if (!setenv("GLIBC_TUNABLES", tunables, true))
        execute_again(argv);
    free(tunables);
}
