/* libwatcher.so, which watch.c preloads into a build's tools. It stands in front of the C library's
 * functions that look at a file, a variable or the date, and logs each such input with its stamp.
 */
#include "abi/cache.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/uio.h>
#include <unistd.h>

/* Noting an input calls the same functions. */
static _Thread_local __attribute__((tls_model("initial-exec"))) bool is_noting;

static char *find_variable(const char *name)
{
    const size_t length = strlen(name);
    for (char **setting = environ; setting && *setting; setting++)
        if (strncmp(*setting, name, length) == 0 && (*setting)[length] == '=')
            return *setting + length + 1;
    return NULL;
}

/* A log that lacks a sighting must not be trusted, so it is removed. */
static void log_sighting(const char *name, struct wc_sighting sighting)
{
    const char *path = find_variable(WC_WATCH_VARIABLE);
    if (!path)
        return;
    const struct iovec parts[] = {{&sighting, sizeof sighting}, {(void *)name, strlen(name) + 1}};
    const int log = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (log < 0 || writev(log, parts, 2) != (ssize_t)(parts[0].iov_len + parts[1].iov_len))
        unlink(path);
    if (log >= 0)
        close(log);
}

static void log_unstable(void)
{
    log_sighting("/", (struct wc_sighting){.stamp = WC_STAMP_UNSTABLE});
}

enum look { ASKS, OPENS, LISTS, READS_VARIABLE, READS_DATE };

static void log_file(enum look look, const char *path)
{
    char folder[PATH_MAX] = "", name[2 * PATH_MAX];
    struct stat file;
    if (*path != '/' && !getcwd(folder, sizeof folder)) {
        log_unstable();
        return;
    }
    snprintf(name, sizeof name, "%s%s%s%s", look == LISTS ? "*" : "", folder, *folder ? "/" : "",
             path);
    log_sighting(name, (struct wc_sighting){wc_stamp_of(name, &file), look == OPENS});
}

/* The tool itself, its libraries and its plug-ins, which the loader opens with no call of ours. */
static int log_code(struct dl_phdr_info *object, size_t size_bytes, void *has_news)
{
    static unsigned long long loads_logged;
    (void)size_bytes;
    if (!*(bool *)has_news) {
        if (object->dlpi_adds == loads_logged)
            return 1;
        loads_logged = object->dlpi_adds;
        *(bool *)has_news = true;
        log_file(ASKS, (const char *)getauxval(AT_EXECFN));
    }
    if (strchr(object->dlpi_name, '/'))
        log_file(ASKS, object->dlpi_name);
    return 0;
}

static void note(enum look look, int folder, const char *text)
{
    if (is_noting || !text || !*text)
        return;
    const int users_errno = errno;
    is_noting = true;
    dl_iterate_phdr(log_code, &(bool){false});
    if (look == READS_VARIABLE) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "$%s", text);
        log_sighting(name, (struct wc_sighting){0});
    } else if (look == READS_DATE || (folder != AT_FDCWD && *text != '/')) {
        log_unstable();
    } else {
        log_file(look, text);
    }
    is_noting = false;
    errno = users_errno;
}

char *getenv(const char *name)
{
    note(READS_VARIABLE, AT_FDCWD, name);
    return find_variable(name);
}

/* Each of these functions takes at most five integers or pointers, and gives one. All of them
 * travel in registers, so one type serves, and no header's prototype is needed. */
typedef void *any_function(void *, void *, void *, void *, void *);

#define WATCH(name, look, folder, text)                             \
    any_function watch_##name __asm__(#name);                       \
    void *watch_##name(void *a, void *b, void *c, void *d, void *e) \
    {                                                               \
        static any_function *_Atomic next;                          \
        if (!next)                                                  \
            next = (any_function *)dlsym(RTLD_NEXT, #name);         \
        note(look, folder, text);                                   \
        return next(a, b, c, d, e);                                 \
    }
#define WATCH_PATH(name, look) WATCH(name, look, AT_FDCWD, a)
#define WATCH_PATH_AT(name, look) WATCH(name, look, (int)(intptr_t)a, b)
#define WITH_64(watch, name, look) watch(name, look) watch(name##64, look)

WITH_64(WATCH_PATH, open, OPENS)
WITH_64(WATCH_PATH, fopen, OPENS)
WITH_64(WATCH_PATH, freopen, OPENS)
WITH_64(WATCH_PATH, stat, ASKS)
WITH_64(WATCH_PATH, lstat, ASKS)
WITH_64(WATCH_PATH, scandir, LISTS)
WITH_64(WATCH_PATH_AT, openat, OPENS)
WITH_64(WATCH_PATH_AT, fstatat, ASKS)
WATCH_PATH(access, ASKS)
WATCH_PATH(eaccess, ASKS)
WATCH_PATH(opendir, LISTS)
WATCH_PATH_AT(faccessat, ASKS)
WATCH_PATH_AT(statx, ASKS)
/* What _FORTIFY_SOURCE calls, and what programs for a glibc before 2.33 do. */
WATCH_PATH(__open_2, OPENS)
WATCH_PATH(__open64_2, OPENS)
WATCH_PATH_AT(__openat_2, OPENS)
WATCH_PATH_AT(__openat64_2, OPENS)
WATCH(__xstat, ASKS, AT_FDCWD, b)
WATCH(__xstat64, ASKS, AT_FDCWD, b)
WATCH(__lxstat, ASKS, AT_FDCWD, b)
WATCH(__lxstat64, ASKS, AT_FDCWD, b)
/* For __DATE__, __TIME__ and __TIMESTAMP__. */
WATCH(localtime, READS_DATE, AT_FDCWD, "date")
