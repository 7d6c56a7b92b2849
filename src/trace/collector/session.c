/* Creates the session's shared memory, and the environment that leads programs to it. The file has
 * no name, so nothing is left behind; they open it through /proc. */
#include "support/files.h"
#include "trace/collector/collector.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define AGENT "lib/warpc/libwarpc-trace.so"

/* A path names a file. Otherwise "z", "libz", "libz.so" and "libz.so.1" all name libz.so.1. */
static wc_status describe_library(const struct wc_trace_api *api, struct wc_traced_api *shared)
{
    const char *name = api->library;
    struct stat file;
    bool is_path = strchr(name, '/'), is_whole = strstr(name, ".so");
    if (api->is_users && !stat(name, &file) && S_ISREG(file.st_mode)) {
        shared->device = file.st_dev;
        shared->inode = file.st_ino;
    } else if (is_path) {
        return wc_fail("there is no library %s", name);
    }
    g_autofree char *base = g_path_get_basename(name);
    bool has_prefix = is_path || is_whole || g_str_has_prefix(name, "lib");
    g_snprintf(shared->library, sizeof shared->library, "%s%s%s", has_prefix ? "" : "lib", base,
               is_path || is_whole ? "" : ".so");
    return WC_OK;
}

static size_t rules_bytes(const struct wc_trace_api *api)
{
    return api->tables->functions.count * sizeof *api->rules;
}

static uint64_t share(struct wc_session *session, size_t *used_bytes, const void *data,
                      size_t size_bytes)
{
    uint64_t offset_bytes = *used_bytes;
    memcpy((char *)session + offset_bytes, data, size_bytes);
    *used_bytes += size_bytes;
    return offset_bytes;
}

/* The file is mostly a hole, but the limit on file sizes counts all of it. */
static size_t count_rings(size_t head_bytes)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    size_t room_bytes = limit.rlim_cur - MIN(limit.rlim_cur, head_bytes);
    return MIN(room_bytes / sizeof(struct wc_ring), WC_MAX_CHANNELS);
}

wc_status wc_create_session(struct wc_trace *trace)
{
    g_autofree char *agent = wc_installed_path(AGENT);
    if (access(agent, R_OK) || strchr(agent, ':'))
        return wc_fail("cannot use %s: %s", agent,
                       strchr(agent, ':') ? "LD_AUDIT takes no path with a colon"
                                          : g_strerror(errno));
    size_t head_bytes = sizeof(struct wc_session);
    for (unsigned i = 0; i < trace->api_count; i++)
        head_bytes += trace->apis[i].tables->size_bytes + rules_bytes(&trace->apis[i]);
    head_bytes += -head_bytes % alignof(struct wc_ring);
    size_t ring_count = count_rings(head_bytes);
    if (!ring_count)
        return wc_fail("the limit on file sizes (ulimit -f) leaves the tracer too little memory");
    size_t size_bytes = head_bytes + ring_count * sizeof(struct wc_ring);

    int fd = trace->session_fd = memfd_create("warpc-trace", MFD_CLOEXEC);
    struct wc_session *session = MAP_FAILED;
    if (fd >= 0 && !ftruncate(fd, (off_t)size_bytes))
        session = mmap(NULL, head_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (session == MAP_FAILED)
        return wc_fail("cannot make the tracer's shared memory: %s", g_strerror(errno));
    trace->session = session;
    g_strlcpy(session->magic, WC_SESSION_MAGIC, sizeof session->magic);
    session->rings_offset_bytes = head_bytes;
    session->ring_count = (uint32_t)ring_count;
    session->api_count = trace->api_count;
    wc_start_clock(&trace->clock);
    session->uses_tsc = trace->clock.uses_tsc;
    session->saves_modules = trace->options->modules;
    memcpy(session->injections, trace->injections, sizeof session->injections);
    size_t used_bytes = sizeof *session;
    for (unsigned i = 0; i < trace->api_count; i++) {
        const struct wc_trace_api *api = &trace->apis[i];
        struct wc_traced_api *shared = &session->apis[i];
        shared->tables_offset_bytes =
            share(session, &used_bytes, api->tables, api->tables->size_bytes);
        shared->rules_offset_bytes = share(session, &used_bytes, api->rules, rules_bytes(api));
        WC_TRY(describe_library(api, shared));
    }
    return WC_OK;
}

char **wc_session_environment(const struct wc_trace *trace)
{
    g_autofree char *agent = wc_installed_path(AGENT);
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), trace->session_fd);
    const char *others = g_getenv("LD_AUDIT");
    g_autofree char *auditors =
        others && strstr(others, agent)
            ? g_strdup(others)
            : g_strjoin(":", agent, others && *others ? others : NULL, NULL);
    char **environment = g_environ_setenv(g_get_environ(), "LD_AUDIT", auditors, true);
    return g_environ_setenv(environment, WC_SESSION_VARIABLE, path, true);
}

void wc_warn_of_gaps(const struct wc_trace *trace)
{
    const struct wc_session *session = trace->session;
    for (unsigned i = 0; i < trace->api_count; i++)
        if (trace->apis[i].is_users && !session->apis[i].was_loaded)
            wc_warn("%s was never loaded; a library that is linked statically cannot be traced",
                    trace->apis[i].library);
    if (session->lost_call_count)
        wc_warn("%u calls are missing from the trace: it holds at most %u threads at once, each "
                "with half a megabyte of address space",
                session->lost_call_count, session->ring_count);
    if (session->lost_function_count)
        wc_warn("some functions could not be traced: there were too many, or their library's "
                "symbols could not be changed");
}
